"""What the rules that were written by hand or taught say of a post."""

from dataclasses import replace

from ...core.models.blogs import FailedCheck
from ...core.text import one_line
from ..html.document import Document
from ..posts.fields import Chosen, agree, by_origin
from .model import FieldRule, SiteRules
from .values import ValueReader, Values
from .vocabulary import LEARNED


def overrule(chosen: Chosen, document: Document, rules: SiteRules, body_source: str) -> Values:
    """Put their values in `chosen`, above even the feed's. Returns the custom fields and all failed checks.

    A check fails though another source makes up for it, since that is how a change of theme shows.
    """
    reader, failed = ValueReader(document, rules), []
    own_body = [rule for rule in rules.body if rule.origin != LEARNED]
    if any(rule.required for rule in own_body) and all(rule.origin != body_source for rule in own_body):
        failed.append(FailedCheck("body", "required"))
    for name, picks in rules.picks.items():
        own = [_suited(name, pick) for pick in picks if pick.origin != LEARNED]
        found: list[str] = []
        for picks_of_a_file in by_origin(own):
            for alternatives in [[pick] for pick in picks_of_a_file] if name == "tags" else [picks_of_a_file]:
                value, pick, checks = reader.read(name, alternatives, document.tree)
                failed += checks
                texts = [one_line(text) for text in (value if isinstance(value, list) else [value or ""])]
                if pick and (texts := list(filter(None, texts))):
                    found += texts if name == "tags" else [", ".join(texts)]
                    _put(chosen, name, tuple(dict.fromkeys(found)), pick.origin)
            if found:
                break
    custom = reader.read_all(rules.fields, document.tree)
    return Values(custom.values, (*failed, *custom.failed))


def _suited(name: str, pick: FieldRule) -> FieldRule:
    return replace(pick, type="date" if name == "published" else "text", many=name == "tags")


def _put(chosen: Chosen, name: str, value: tuple[str, ...], origin: str) -> None:
    before, source = chosen.values.get(name), chosen.sources.get(name, origin)
    if before and name == "published" and before[0].startswith(value[0]):
        value = before  # the same day, told more exactly
    others = chosen.disagreements.pop(name, {}) | ({source: ", ".join(before)} if before else {})
    others = {s: text for s, text in others.items() if s not in (LEARNED, origin)}
    if others := {s: t for s, t in others.items() if not agree(name, _as_value(name, t), value)}:
        chosen.disagreements[name] = others
    chosen.values[name], chosen.sources[name] = value, origin


def _as_value(name: str, text: str) -> tuple[str, ...]:
    return tuple(text.split(", ")) if name == "tags" else (text,)
