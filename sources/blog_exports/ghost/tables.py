"""The rows of the database tables in a Ghost export, one at a time."""

import re
from collections.abc import Iterator
from typing import IO, Any

import ijson

from ..base import Member

Row = dict[str, Any]  # nulls, lists and objects are left out

_TABLES_AT = (["db", None, "data"], ["data"])  # the second is the form of the first versions
_ESCAPE = re.compile(r"\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w|(\\ud[89a-f]\w\w)", re.IGNORECASE)
_BLOCK = 1 << 18
_DEEPEST = 100


class BrokenError(Exception):
    """Its message says where the JSON stops being readable."""

    def __init__(self, table: str, rows: int) -> None:
        place = f"after row {rows:,} of" if rows else "at the start of"
        super().__init__(f"{place} the table “{table}”" if table else "before its first table")


class _InUtf8:
    """The text for ijson, which refuses the half of a surrogate pair that JavaScript leaves in a cut text."""

    def __init__(self, text: IO[str]) -> None:
        self._text = text

    def read(self, size: int) -> bytes:
        blocks = [self._text.read(size)]
        # An escape must stay whole. So should a long string, since ijson starts it again at each read.
        while blocks[-1] and ("\\" in blocks[-1][-6:] or '"' not in blocks[-1]):
            blocks.append(self._text.read(size))
        text = "".join(blocks).rstrip("\x1a")
        if "\\ud" in text or "\\uD" in text:
            text = _ESCAPE.sub(lambda found: "\ufffd" if found[1] else found[0], text)
        return text.encode()


def rows(member: Member) -> Iterator[tuple[str, Row]]:
    """Each whole row, with the name of its table."""
    table, count, row = "", 0, Row()
    with member.open_text() as text:
        try:
            for path, event, value in _events(text):
                if event == "start_array" and path[:-1] in _TABLES_AT:
                    table, count = str(path[-1])[:40], 0
                elif event == "end_map" and path[:-2] in _TABLES_AT:
                    yield table, row
                    count, row = count + 1, Row()
                elif value is not None and path[:-3] in _TABLES_AT:
                    row[path[-1]] = value
        except (ijson.JSONError, ValueError):  # their messages quote the file
            raise BrokenError(table, count) from None


def _events(text: IO[str]) -> Iterator[tuple[list[Any], str, Any]]:
    """Each comes with the keys of the objects around it, and None for each list around it."""
    path: list[Any] = []
    for event, value in ijson.basic_parse(_InUtf8(text), buf_size=_BLOCK, use_float=True):
        if event == "map_key":
            path[-1] = value
            continue
        if event in ("end_map", "end_array"):
            path.pop()
        yield path, event, value
        if event in ("start_map", "start_array"):
            path.append(None)
        if len(path) > _DEEPEST:
            raise ValueError("nested too deeply")


def text_of(row: Row, *names: str) -> str:
    """The first of these values that is not empty. Ghost's versions name some columns differently."""
    values = (value for name in names if type(value := row.get(name)) in (str, int) and value != "")
    return str(next(values, ""))


def is_set(row: Row, *names: str) -> bool:
    return any(row.get(name) in (True, "1", "true") for name in names)
