"""Declared fields: from what a selector matches to a value of the right type, or to a failed check."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from selectolax.lexbor import LexborNode

from ...core.models.blogs import FailedCheck
from ...core.text import one_line
from ...core.urls import web_url
from ..html.document import Document
from ..html.matching import Scope, elements, matches
from ..html.render import image_source, render
from ..html.tables import NamedCells, table_value, tables_at
from ..metadata.dates import date_on_page
from ..metadata.language import declared_language
from ..words import letters
from .apply import cleaned, kept_by, written_value
from .model import FieldRule, FieldRules, SiteRules

_LONGEST_QUOTE = 200
_MOST_DIGITS = 18  # what a 64-bit integer always holds


@dataclass(frozen=True, slots=True)
class Values:
    values: dict[str, Any] = field(default_factory=dict)
    failed: tuple[FailedCheck, ...] = ()


class ValueReader:
    """Reads the declared fields of one page."""

    def __init__(self, document: Document, rules: SiteRules) -> None:
        self._document, self._rules = document, rules
        self._language = declared_language(document.tree)

    def read_all(self, fields: FieldRules, scope: Scope, cells: NamedCells | None = None) -> Values:
        read = {name: self.read(name, picks, scope, cells) for name, picks in fields.items()}
        failed = tuple(check for _, _, checks in read.values() for check in checks)
        return Values({name: value for name, (value, _, _) in read.items()}, failed)

    def read(
        self, name: str, picks: Sequence[FieldRule], scope: Scope, cells: NamedCells | None = None
    ) -> tuple[Any, FieldRule | None, list[FailedCheck]]:
        """The value of the first rule that finds one, that rule, and the checks that failed."""
        refused: list[FailedCheck] = []
        for pick in picks:
            within = _cell(cells or {}, pick.column) if pick.column else scope
            values, failed = [], []
            for value, kind, found in self._attempts(within, pick) if within is not None else ():
                if kind:
                    failed.append(FailedCheck(name, kind, found[:_LONGEST_QUOTE]))
                elif pick.many or pick.split:
                    values.append(value)
                else:
                    return value, pick, []
            if values:
                return values, pick, failed[:1]
            refused += failed
        if not refused and any(pick.required for pick in picks):
            refused.append(FailedCheck(name, "required"))
        return None, None, refused[:1]

    def value(self, picks: Sequence[FieldRule], scope: Scope | None = None) -> Any:
        """The value alone, from `scope` or else the whole page."""
        return self.read("", picks, scope or self._document.tree)[0]

    def _attempts(self, scope: Scope, pick: FieldRule) -> Iterator[tuple[Any, str | None, str]]:
        """For each text: its value, or else the kind of check that it fails; and the text."""
        if pick.type == "table":
            tables = tables_at(elements(scope, pick.select))
            yield from ((rows, None, "") for t in tables if (rows := table_value(t, self._document.base)))
            return
        for found in matches(scope, pick.select):
            whole = self._written(found, pick)
            for text in (part.strip() for part in (whole.split(pick.split) if pick.split else [whole])):
                if not (text := cleaned(text, pick.clean)):
                    continue
                if not (kept := kept_by(pick.pattern, text) if pick.pattern else text):
                    yield None, "pattern", text
                else:
                    value = self._typed(kept, pick.type)
                    yield value, "type" if value is None else None, kept

    def _written(self, found: LexborNode | str, pick: FieldRule) -> str:
        if isinstance(found, str) or pick.attribute:
            return written_value(found, pick)
        if pick.type == "url":
            return url_in(found) or (text if "://" in (text := written_value(found, pick)) else "")
        if pick.type == "date":
            stated = found.tag == "time" and found.attributes.get("datetime")
            return stated or written_value(found, pick, " ")
        left_out = {node.mem_id for node in elements(found, pick.without)} if pick.without else ()
        content = render(found, self._document.base, left_out)
        return content.html if pick.type == "html" else content.text or written_value(found, pick)

    def _typed(self, text: str, kind: str) -> Any:
        if kind == "date":
            return date_on_page(one_line(text), self._document.url, self._rules.date_order, self._language)
        if kind == "url":
            return web_url(text, self._document.base)
        if kind in ("integer", "number"):
            number = number_in(text, self._rules.decimal_mark)
            if number is None or kind == "number":
                return None if number is None else float(number)
            return int(number) if number == int(number) else None
        return text


def typed_for(name: str, pick: FieldRule) -> FieldRule:
    """The rule with the type that a post's title, author, date or tags always have."""
    return replace(pick, type="date" if name == "published" else "text", many=name == "tags")


def url_in(node: LexborNode) -> str:
    """Where a link or a picture leads, or else the first one inside the element, as it is written."""
    inner = node if "href" in node.attributes else node.css_first("a[href], img, [src]")
    return (inner.attributes.get("href") or image_source(inner.attributes)).strip() if inner else ""


def number_in(text: str, decimal_mark: str) -> int | float | None:
    """The number that the whole text is. Digit groups must be of three, so `1,5` is never read as 15."""
    mark, gap = re.escape(decimal_mark), f"[\\s'’{'.' if decimal_mark == ',' else ','}]"
    whole = rf"\d*|[1-9]\d{{0,2}}(?:{gap}\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}}"  # the last is India's way
    match = re.fullmatch(rf"([-+−–]?)({whole})(?:{mark}(\d+))?", text)
    if not match or not (match[2] or match[3]) or len(digits := re.sub(r"\D", "", match[2])) > _MOST_DIGITS:
        return None
    sign = 1 if match[1] in ("", "+") else -1
    return sign * (float(f"{digits}.{match[3]}") if match[3] else int(digits))


def _cell(cells: NamedCells, column: str) -> LexborNode | None:
    if column in cells:
        return cells[column]
    return next((cell for name, cell in cells.items() if letters(name) == letters(column)), None)
