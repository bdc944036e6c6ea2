"""Reading and writing the TOML file that holds a site's rules."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import fields, is_dataclass
from typing import Any

import tomlkit

from ...core.errors import UsageError
from .model import SiteRules

_HEADER = """\
# How Seedloft reads this site. Selectors are CSS or XPath. After an edit, run `seedloft extract`.
# What you change here outranks what is learned, and Seedloft then never writes to this file again.
# Of several [[body]], [[title]], [[author]] or [[published]] blocks, the first that matches is used.
# All [[tags]] blocks are used."""
_SETTINGS = {
    "home": "The front page, which is never a post.",
    "site_names": "Taken off the ends of titles.",
    "listing_pages": "With no feed, the pages where new posts show. Every harvest reads them again.",
    "post_urls": "The URLs of posts. {n} is a number and * is any text without a slash.",
    "post_marks": "Found on posts and not on the front page. A doubtful page needs half of them.",
    "posts_have": 'Any of "date", "title" (<title> repeats the heading) and "one body".',
    "ignored_classes": "Classes of <body> that mean a listing elsewhere, but that posts have here.",
    "absent_markup": "Kinds of markup that are not to be read. It counts only if written by hand.",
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
`select` matches each comment once. Inside it, `text`, `author` and `published` say where those are,
# and `remove` lists what is not the commenter's. A part that is not given is found by its markup."""
_KIND = "Another kind of post or theme. It is used on pages that have its `post_urls`, `post_marks` and body."
_TABLES = {
    "author_names": "An author's name on the page, and the same author's name in the feed.",
    "trust": "How often each source agreed with the feed. Where no rule matches, the best is used.",
}
# Spaces that come with text pasted from a web page or a word processor. Quoted text is left alone.
_ODD_SPACE = re.compile(r"""((?<!\\)"(?:\\.|[^"\\\n])*"|'[^'\n]*')|[\xa0\u200b\u202f\u3000\ufeff]""")
_LONGEST_ARRAY = 80  # characters on one line


def rules_from_toml(text: str, filename: str) -> SiteRules:
    return parse_rules(text, filename)[0]


def parse_rules(text: str, filename: str) -> tuple[SiteRules, dict[str, Any]]:
    """The rules, and the validated values of the keys that the file sets."""
    from .schema import MistakeError, as_rules, validated

    text = _ODD_SPACE.sub(lambda found: found[1] or " ", text)
    lines = text.rstrip().split("\n")
    try:
        values = validated(tomllib.loads(text))
        return as_rules(values), values
    except tomllib.TOMLDecodeError as error:
        cause, _, where = str(error).partition(" (at ")
        line = min(int(number[0]), len(lines)) if (number := re.search(r"\d+", where)) else len(lines)
        advice = f"this is not valid TOML ({cause}). {_syntax_remedy(lines[:line])}"
    except MistakeError as mistake:
        line, advice = _line_of(lines, mistake.keys), mistake
    raise UsageError(f"{filename}, line {line}: {advice}.")


def _valid_starts(lines: list[str]) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each number of first lines that make valid TOML, with what they hold."""
    for end in range(1, len(lines) + 1):
        with suppress(tomllib.TOMLDecodeError):
            yield end, tomllib.loads("\n".join(lines[:end]) + "\n")


def _syntax_remedy(lines: list[str]) -> str:
    """`lines` end with the faulty one."""
    line = lines[-1]
    if line.startswith(("{\\rtf", "PK\x03")):
        return "Save it as plain text"
    if line.startswith("```"):
        return "Remove the lines of backticks"
    if re.search(r"[=\[,]\s*[“”‘’„«]|[“”‘’]\s*$", line):
        return 'Use straight quotes (") in place of curly ones'
    statement = lines[max(dict(_valid_starts(lines)), default=0) :]
    if len(statement) in dict(_valid_starts(statement)):  # valid alone, so it clashes with an earlier one
        return "It is set twice: remove one of the two"
    if "\\" in line or line.count('"') > 2:
        return "Check its brackets, and put text that holds \\ or \" in 'single quotes'"
    return "Check its quotes and brackets"


def _line_of(lines: list[str], keys: tuple[str | int, ...]) -> int:
    """TOML readers keep no line numbers, so read ever more of the file until the value appears."""
    start, name = 0, next(key for key in reversed(keys) if isinstance(key, str))
    for end, data in _valid_starts(lines):
        if (value := _at(data, keys)) is not None:
            mark = value if isinstance(value, str) and isinstance(keys[-1], int) else name
            return next((at for at in range(start, end) if mark in lines[at]), start) + 1
        start = end
    return 1


def _at(value: Any, keys: tuple[str | int, ...]) -> Any:
    for key in keys:
        if isinstance(key, int):
            value = dict(enumerate(value if isinstance(value, list) else [value])).get(key)
        elif isinstance(value, dict):  # otherwise it is a block written as its selector alone
            value = value.get(key)
    return value


def rules_to_toml(rules: SiteRules, header: str = _HEADER) -> str:
    stated = _stated(rules)
    parts = [f"{header}\n"]
    parts += [
        f"# {note}\n{tomlkit.dumps({name: _item(stated[name])})}"
        for name, note in _SETTINGS.items()
        if name in stated
    ]
    for name, blocks in {"body": rules.body, **rules.picks}.items():
        parts += [tomlkit.dumps({name: [_table(block)]}) for block in blocks]
    for name, blocks in rules.fields.items():
        parts += [tomlkit.dumps({"fields": {name: [_table(block)]}}) for block in blocks]
    if rules.comments:
        parts.append(section(_COMMENTS, "comments", rules.comments))
    parts += [tomlkit.dumps({"records": {name: _nested(rule)}}) for name, rule in rules.records.items()]
    parts += [section(note, name, stated[name]) for name, note in _TABLES.items() if name in stated]
    for kind in rules.kinds:
        parts.append(f"# {_KIND}\n{tomlkit.dumps({'kinds': [tomllib.loads(rules_to_toml(kind))]})}")
    return "\n".join(parts)


def section(comment: str, name: str, values: Any) -> str:
    return f"# {comment}\n{tomlkit.dumps({name: _table(values)})}"


def _stated(rule: Any) -> dict[str, Any]:
    """The values of a dataclass that differ from its defaults. A dict is returned whole."""
    if not is_dataclass(rule):
        return rule
    parts = ((part, getattr(rule, part.name)) for part in fields(rule) if part.name != "origin")
    return {part.name: value for part, value in parts if value not in (part.default, {})}


def _is_table(value: Any) -> bool:
    return isinstance(value, dict) or is_dataclass(value)


def _table(rule: Any) -> dict[str, Any]:
    """Inner tables are written inline."""
    return {key: _item(value) for key, value in _stated(rule).items()}


def _nested(rule: Any) -> dict[str, Any]:
    """Inner tables get headings of their own."""
    return {key: _nested(value) if _is_table(value) else _item(value) for key, value in _stated(rule).items()}


def _item(value: Any) -> Any:
    if _is_table(value):
        table = tomlkit.inline_table()
        table.update(_table(value))
        return table
    if isinstance(value, tuple):
        array = tomlkit.array()
        array.extend(map(_item, value))
        return array.multiline(len(array.as_string()) > _LONGEST_ARRAY)
    # Selectors and patterns are easier to edit in single quotes, which need no escapes.
    if isinstance(value, str) and re.search(r'["\\]', value) and "'" not in value and value.isprintable():
        return tomlkit.string(value, literal=True)
    return value
