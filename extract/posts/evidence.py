"""Weighing what a post's page says against its feed entry, and a curator's rules above both."""

from datetime import datetime

from ...core.models.blogs import FailedCheck, FeedEntry
from ...core.text import one_line
from ..html.document import Document
from ..metadata.markup import Markup
from ..rules.model import LEARNED, SiteRules
from ..rules.values import ValueReader, Values, typed_for
from .fields import Chosen, FieldCandidates, agree, by_origin, choose, entry_candidates


def weigh(
    markup: Markup,
    offers: FieldCandidates,
    rules: SiteRules,
    entry: FeedEntry | None,
    text: str,
    fetched_at: datetime | None = None,
) -> Chosen:
    """The post's fields. `offers` are the page's, and `text` is the post's body."""
    return choose(_with_entry(offers, entry) if entry else offers, rules, text)


def unread_markup(rules: SiteRules) -> tuple[str, ...]:
    """The kinds of markup that a curator has ruled out. A kind that the training pages lacked is read."""
    return rules.absent_markup if "absent_markup" in rules.declared else ()


def _with_entry(offers: FieldCandidates, entry: FeedEntry) -> FieldCandidates:
    offers = offers | {
        name: offers[name] | {"feed": value} for name, value in entry_candidates(entry).items()
    }
    if entry.html and not entry.title:
        offers["title"] = {source: title for source, title in offers["title"].items() if source == "rule"}
    return offers


def overrule(chosen: Chosen, document: Document, rules: SiteRules, body_source: str) -> Values:
    """Put the values of hand-written and taught rules in `chosen`, above even the feed's.

    Returns the custom fields and all failed checks. A check fails even if another source supplies
    the value, since that is how a change of theme shows.
    """
    reader, failed = ValueReader(document, rules), []
    own_body = [rule for rule in rules.body if rule.origin != LEARNED]
    if any(rule.required for rule in own_body) and all(rule.origin != body_source for rule in own_body):
        failed.append(FailedCheck("body", "required"))
    for name, picks in rules.picks.items():
        own = [typed_for(name, pick) for pick in picks if pick.origin != LEARNED]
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
