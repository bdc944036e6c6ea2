"""The rows of the database tables in a Ghost export, one at a time."""

from collections.abc import Iterator
from typing import IO, Any

import ijson

from ....core.decoding import open_saved
from ..base import Member

Row = dict[str, Any]  # nulls, lists and objects are left out

_TABLES_AT = (["db", None, "data"], ["data"])  # the second is the form of the first versions
_BLOCK = 1 << 18
_DEEPEST = 100


class BrokenError(Exception):
    """Its message says where the JSON stops being readable."""

    def __init__(self, table: str, rows: int) -> None:
        place = f"after row {rows:,} of" if rows else "at the start of"
        super().__init__(f"{place} the table “{table}”" if table else "before its first table")


class _InUtf8:
    def __init__(self, text: IO[str]) -> None:
        self._text = text

    def read(self, size: int) -> bytes:
        return self._text.read(size).rstrip("\x1a").encode()


def rows(member: Member) -> Iterator[tuple[str, Row]]:
    """Each whole row, with the name of its table."""
    table, count, row = "", 0, Row()
    with open_saved(member.open) as text:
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
    # The C backends refuse or alter half a surrogate pair, which JavaScript writes when it cuts a text.
    parser = ijson.get_backend("python")
    for event, value in parser.basic_parse(_InUtf8(text), buf_size=_BLOCK, use_float=True):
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
    return whole_characters(str(next(values, "")))


def is_set(row: Row, *names: str) -> bool:
    return any(row.get(name) in (True, "1", "true") for name in names)


def whole_characters(text: str) -> str:
    """The text with a replacement character for each half of a surrogate pair, which UTF-8 cannot hold."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
