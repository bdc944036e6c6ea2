"""The TOML file that holds a site's rules."""

import re
from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from typing import Any

from .checks import check_rules
from .model import BodyRule, CleanupStep, CommentRule, FieldRule, Follow, Form, Picks, RecordRule, SiteRules
from .vocabulary import FIELDS

_HEADER = """\
# How Seedloft reads this site. Selectors are CSS or XPath. After an edit, run `seedloft extract`.
# What you change here outranks what is learned, and Seedloft then never writes to this file again.
# Of several [[body]], [[title]], [[author]] or [[published]] blocks, the first that matches is used.
# All [[tags]] blocks are used."""
_SETTINGS = {
    "home": "The front page, which is never a post.",
    "site_names": "Taken off the ends of titles.",
    "listing_pages": "With no feed, the pages where new posts show. Every harvest reads them again.",
    "post_urls": "The addresses of posts. {n} is a number and * is any text without a slash.",
    "post_marks": "Found on posts and not on the front page. A doubtful page needs half of them.",
    "posts_have": 'Any of "date", "title" (<title> repeats the heading) and "one body".',
    "ignored_classes": "Classes of <body> that mean a listing elsewhere, but that posts have here.",
    "absent_markup": "Kinds of markup that the template lacks, and that are not looked for.",
    "use_canonical": "Whether <link rel=canonical> gives the permalink.",
    "comments_in_feed_only": "Whether the pages load comments by script, so that they come from a feed.",
    "date_order": "How to read 01/02/03: dmy, mdy or ymd.",
    "decimal_mark": "What stands before the decimals of a number.",
    "records_only": "Whether a harvest fetches only what [records] lead to.",
    "usual_author": "The author of a post that names none.",
    "learned_from": "The posts that these rules were learned from.",
    "taught_from": "The pages that each harvest checks taught rules on.",
    "fit": "How well the rules reproduced the feed then, from 0 to 1.",
}
_COMMENTS = """\
# `select` matches each comment once. Inside it, `text`, `author` and `published` say where those are,
# and `remove` lists what is not the commenter's. A part that is not given is found by its markup.
[comments]"""
_TABLES = {
    "author_names": "An author's name on the page, and the same author's name in the feed.",
    "trust": "How often each source agreed with the feed. Where no rule matches, the best is used.",
}


def rules_to_toml(rules: SiteRules, header: str = _HEADER) -> str:
    parts, stated = [header], _stated(rules)
    parts += [
        f"# {comment}\n{name} = {_toml(stated[name])}"
        for name, comment in _SETTINGS.items()
        if name in stated
    ]
    custom = {f"fields.{_key(name)}": picks for name, picks in rules.fields.items()}
    for name, blocks in {"body": rules.body, **rules.picks, **custom}.items():
        parts += [section(f"[[{name}]]", block) for block in blocks]
    if rules.comments:
        parts.append(section(_COMMENTS, rules.comments))
    for name, rule in rules.records.items():
        parts += _nested_sections(f"records.{_key(name)}", _stated(rule))
    parts += [
        section(f"# {note}\n[{name}]", stated[name]) for name, note in _TABLES.items() if name in stated
    ]
    return "\n\n".join(parts) + "\n"


def rules_from_toml(text: str, filename: str) -> SiteRules:
    return rules_from_values(check_rules(text, filename))


def rules_from_values(values: dict[str, Any]) -> SiteRules:
    """From what `check_rules` has passed."""
    data = {key: value for key, value in values.items() if key != "as_learned"}
    data["body"] = tuple(BodyRule(**block) for block in data.get("body", ()))
    data["picks"] = _picks({name: data.pop(name) for name in FIELDS if name in data})
    data["fields"] = _picks(data.get("fields", {}))
    data["records"] = {name: _record_rule(block) for name, block in data.get("records", {}).items()}
    if block := data.get("comments"):
        parts = {name: _pick(block[name]) for name in ("author", "published") if name in block}
        data["comments"] = CommentRule(**block | parts)
    return SiteRules(**data)


def _pick(block: dict[str, Any]) -> FieldRule:
    steps: dict[str, Any] = {"clean": tuple(CleanupStep(**step) for step in block.get("clean", ()))}
    return FieldRule(**block | steps)


def _picks(blocks: dict[str, Any]) -> Picks:
    return {name: tuple(map(_pick, each)) for name, each in blocks.items() if each}


def _record_rule(block: dict[str, Any]) -> RecordRule:
    parts: dict[str, Any] = {"fields": _picks(block.get("fields", {}))}
    if form := block.get("form"):
        parts["form"] = Form(**form)
    if follow := block.get("follow"):
        parts["follow"] = Follow(follow["select"], _picks(follow.get("fields", {})))
    return RecordRule(**block | parts)


def section(heading: str, table: Any) -> str:
    return "\n".join([heading, *_pairs(table)])


def _nested_sections(name: str, table: dict[str, Any]) -> Iterator[str]:
    inner = {key: value for key, value in table.items() if isinstance(value, dict | Form | Follow)}
    yield section(f"[{name}]", {key: value for key, value in table.items() if key not in inner})
    for key, value in inner.items():
        yield from _nested_sections(f"{name}.{key}", _stated(value))


def _stated(table: Any) -> dict[str, Any]:
    """Of a rule, the parts that are not as they would be if left out."""
    if not is_dataclass(table):
        return table
    parts = ((part, getattr(table, part.name)) for part in fields(table) if part.name != "origin")
    return {part.name: value for part, value in parts if value not in (part.default, {})}


def _pairs(table: Any) -> Iterator[str]:
    return (f"{_key(key)} = {_toml(value)}" for key, value in _stated(table).items())


def _key(key: str) -> str:
    return key if re.fullmatch("[a-z_-]+", key) else _toml(key)


def _toml(value: Any) -> str:
    if isinstance(value, dict) or is_dataclass(value):
        return f"{{ {', '.join(_pairs(value))} }}"
    if isinstance(value, tuple):
        items = [_toml(item) for item in value]
        is_short = sum(map(len, items)) < 70
        return f"[{', '.join(items)}]" if is_short else "[\n" + "".join(f"    {i},\n" for i in items) + "]"
    if not isinstance(value, str):
        return str(value).lower()
    if re.search(r'["\\]', value) and "'" not in value and value.isprintable():
        return f"'{value}'"
    return '"' + re.sub(r'["\\\x00-\x1f\x7f]', lambda unsafe: f"\\u{ord(unsafe[0]):04x}", value) + '"'
