"""Which rule holds, part by part: one written by hand, then one that was taught, then the learned one.

A part is a top-level key of the file, or one custom field or set of records, such as `fields.price`.
"""

import hashlib
import json
from dataclasses import dataclass, field, replace
from typing import Any

from .file import parse_rules, rules_to_toml, section
from .model import FIELDS, LEARNED, BodyRule, SiteRules

_NAMED = ("fields", "records")
_AS_LEARNED = "How Seedloft knows which parts you have changed. Delete a line to keep that part for good."


@dataclass(frozen=True, slots=True)
class Layer:
    origin: str
    rules: SiteRules = field(default_factory=SiteRules)
    parts: frozenset[str] = frozenset()  # the parts that this layer sets or disables


def learned_to_toml(rules: SiteRules) -> str:
    """The file, with a hash of each part, by which `layer_from_toml` tells the edited parts from the rest."""
    text = rules_to_toml(rules)
    _, values = parse_rules(text, "The learned rules")
    return f"{text}\n{section(_AS_LEARNED, 'as_learned', _fingerprints(values))}"


def layer_from_toml(text: str, filename: str, origin: str) -> Layer:
    """The parts of a file that are not as they were learned: added, changed or deleted."""
    rules, values = parse_rules(text, filename)
    now, learned = _fingerprints(values), values.get("as_learned", {})
    changed = (part for part in now | learned if now.get(part) != learned.get(part))
    return Layer(origin, rules, frozenset(filter(_is_part, changed)))


def _is_part(name: str) -> bool:
    key = name.partition(".")[0]
    return key in FIELDS or (key in SiteRules.__slots__ and key not in ("picks", "declared"))


def _fingerprints(values: dict[str, Any]) -> dict[str, str]:
    parts = {key: value for key, value in values.items() if key not in (*_NAMED, "as_learned")}
    parts |= {f"{key}.{name}": value for key in _NAMED for name, value in values.get(key, {}).items()}
    return {
        part: hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:8]
        for part, value in parts.items()
    }


def layered(learned: SiteRules, *layers: Layer) -> SiteRules:
    """Each layer outranks those before it."""
    rules = learned
    for layer in layers:
        top = layer.rules
        fields = {name: _over(layer, picks, rules.fields.get(name, ())) for name, picks in top.fields.items()}
        changes: dict[str, Any] = {
            "declared": rules.declared | layer.parts,
            "picks": dict(rules.picks),
            "fields": rules.fields | fields,
            "records": rules.records | top.records,
        }
        for part in layer.parts:
            if part in FIELDS:
                changes["picks"][part] = _over(layer, top.picks.get(part, ()), rules.picks.get(part, ()))
            elif part == "body":
                changes[part] = _over(layer, tuple(_own(rule, learned) for rule in top.body), rules.body)
            elif part == "comments" and top.comments:
                changes[part] = replace(top.comments, origin=layer.origin, weaker=rules.comments)
            elif part.partition(".")[0] not in _NAMED:
                changes[part] = getattr(top, part)
        changes["picks"] = {name: picks for name, picks in changes["picks"].items() if picks}
        rules = replace(rules, **changes)
    return rules


def with_edits_on_top(edited: Layer, original: SiteRules) -> SiteRules:
    """The rules when the learned file itself was edited. `original`, an unedited copy, is the fallback."""
    rules, parts = edited.rules, edited.parts
    below = {part: getattr(original, part) for part in parts & {"body", "comments"}}
    picks = rules.picks | {name: original.picks.get(name, ()) for name in parts.intersection(FIELDS)}
    return layered(replace(rules, picks=picks, fields={}, **below), edited)


def learned_blocks(rules: SiteRules) -> SiteRules:
    """The rules without the body and field rules that were written by hand or taught."""
    picks = {name: tuple(p for p in each if p.origin == LEARNED) for name, each in rules.picks.items()}
    body = tuple(rule for rule in rules.body if rule.origin == LEARNED)
    return replace(rules, body=body, picks={name: each for name, each in picks.items() if each})


def _own(rule: BodyRule, learned: SiteRules) -> BodyRule:
    """A block whose `select` was edited still has what followed the learned element. That does not apply."""
    sources = [each.select for each in learned.body if each.followed_by == rule.followed_by]
    return replace(rule, followed_by=None) if sources and rule.select not in sources else rule


def _over(layer: Layer, blocks: tuple[Any, ...], below: tuple[Any, ...]) -> tuple[Any, ...]:
    """`blocks`, then the weaker ones as a fallback. An empty `blocks` disables the weaker ones too."""
    return (*(replace(block, origin=layer.origin) for block in blocks), *below) if blocks else ()
