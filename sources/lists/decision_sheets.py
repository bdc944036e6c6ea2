"""A curator's decisions from a seeds CSV, however a spreadsheet saved it."""

import re
from collections.abc import Callable, Iterator
from itertools import islice

from ...core.decoding import NotText, decode_list
from ...core.errors import UsageError
from ...core.models.decisions import SCOPES, Marks, SheetRow, tidy_tags, tidy_text
from ...core.text import without_invisible
from ..tabular import find_separator, read_rows

Problem = Callable[[int, str], None]  # told of a line, and what is wrong with it

_MOST_ROWS_ABOVE_HEADINGS = 20
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_HYPERLINK = re.compile(r'=HYPERLINK\(\s*"([^"]+)".*|="([^"]+)"', re.IGNORECASE | re.DOTALL)
_FORMULA_GUARD = re.compile(r"^'(?=\s*[=+\-@＝＋－＠])")
_REVISION = re.compile(r"(\d{1,9}|\d{1,3}(?:[,.'\s]\d{3}){1,2})(?:[.,]00?)?")

_COLUMNS = {
    "url": ("url", "address", "link"),
    "decision": ("decision",),
    "note": ("note", "notes"),
    "tags": ("tags", "tag"),
    "scope": ("scope",),
    "revision": ("revision",),
}
_DECISION_WORDS = {
    "accept": "accept accepted yes y x keep true 1 ✓ ✔ ja oui sí si sim wahr vrai verdadero",
    "reject": "reject rejected no n drop false 0 nein non não nee falsch faux falso",
    "reset": "reset undecided",
}
_DECISIONS = {word: decision for decision, words in _DECISION_WORDS.items() for word in words.split()}


def read_sheet(
    name: str, data: bytes, problem: Problem, note: Callable[[str], None] = lambda _: None
) -> Iterator[SheetRow]:
    """`note` is told of an encoding that had to be assumed."""
    if data.startswith(_WORKBOOKS):
        raise UsageError(f"{name} is a workbook. In the spreadsheet, save it as CSV, and name that file.")
    try:
        text = decode_list(data, lambda rest: note(f"{name} {rest}"))
    except NotText as error:
        raise UsageError(f"{name} {error}") from None
    separator = find_separator(text, _has_headings)
    if not (separator and _has_headings(text, separator)):
        raise UsageError(
            f"{name} has no row of headings with url and one of decision, note, tags and scope. "
            "Start from `seedloft export DIR seeds -o seeds.csv`, and keep its first row."
        )
    rows = read_rows(text, separator)
    headings = next(row.cells for row in rows if _are_headings(row.cells))
    places = _places(headings)
    for line, cells, _, has_open_quote in rows:
        if _places(cells) == places or not any(map(_plain, cells)):
            continue
        named = {column: cells[place] for column, place in places.items() if place < len(cells)}
        try:
            if has_open_quote:
                raise ValueError("a quotation mark is not closed.")
            if any(map(_plain, cells[len(headings) :])):
                raise ValueError(
                    f"it has more cells than headings. Put quotes around a cell that holds “{separator}”."
                )
            yield SheetRow(line=line, url=_url(named), marks=_marks(named), revision=_revision(named))
        except ValueError as error:
            problem(line, str(error))


def _has_headings(sample: str, separator: str) -> bool:
    """Whether one of the first rows is the headings. A title or blank lines may come before them."""
    rows = islice(read_rows(sample, separator), _MOST_ROWS_ABOVE_HEADINGS)
    return any(_are_headings(row.cells) for row in rows)


def _are_headings(cells: list[str]) -> bool:
    places = _places(cells)
    return "url" in places and bool(places.keys() - {"url", "revision"})


def _places(headings: list[str]) -> dict[str, int]:
    names = [_plain(heading).strip('"').lower() for heading in headings]
    return {
        column: names.index(name)
        for column, spellings in _COLUMNS.items()
        for name in reversed(spellings)
        if name in names
    }


def _plain(cell: str) -> str:
    return without_invisible(cell).removeprefix("ï»¿").strip()  # a byte-order mark that was saved as text


def _url(cells: dict[str, str]) -> str:
    text = _plain(cells.get("url", "")).removeprefix("'")
    if not text:
        raise ValueError("it has no url.")
    return found[1] or found[2] if (found := _HYPERLINK.fullmatch(text)) else text


def _marks(cells: dict[str, str]) -> Marks:
    marks: Marks = {}
    if "decision" in cells:
        word = _plain(cells["decision"]).lower().strip("'.!\ufe0f") or "reset"
        if word not in _DECISIONS:
            raise ValueError(f"“{word[:40]}” is not a decision. Write yes or no, or leave the cell empty.")
        marks["decision"] = _DECISIONS[word]
    if "scope" in cells:
        marks["scope"] = scope = _plain(cells["scope"]).lower()
        if scope and scope not in SCOPES:
            raise ValueError(f"“{scope[:40]}” is not a crawl scope. Write page, prefix, host or domain.")
    if "note" in cells:
        marks["note"] = tidy_text(_FORMULA_GUARD.sub("", cells["note"]))
    if "tags" in cells:
        marks["tags"] = tidy_tags(_FORMULA_GUARD.sub("", cells["tags"]))
    return marks


def _revision(cells: dict[str, str]) -> int:
    text = _plain(cells.get("revision", "")).removeprefix("'") or "0"
    if not (found := _REVISION.fullmatch(text)):
        raise ValueError(f"its revision, “{text[:40]}”, is not the number that was exported.")
    return int(re.sub(r"\D", "", found[1]))
