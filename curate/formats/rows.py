"""Rows as CSV and as JSON lines. Each writer returns the number of rows."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from typing import IO, Any

import orjson

from ...core.wording import printable
from ...store.database import Row

_STARTS_A_FORMULA = ("=", "+", "-", "@")
# Where the list separator is a semicolon, a spreadsheet starts a new cell at one, even within quotes.
_FORMULA_AFTER_A_SPLIT = re.compile(r'(?<=[;\t])(?="?[=+\-@])')
_PROSE = {"title", "description", "text", "author"}
# These are valid in JSON, but some control a terminal and some readers take others as line ends.
_UNSAFE_IN_JSON = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def write_jsonl(rows: Iterable[Row], file: IO[bytes]) -> int:
    count = 0
    for row in rows:
        line = _UNSAFE_IN_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", orjson.dumps(row).decode())
        file.write(f"{line}\n".encode())
        count += 1
    return count


def write_csv(
    rows: Iterable[Row], columns: Sequence[str], file: IO[bytes], fields: Sequence[str] = ()
) -> int:
    """`fields` are custom fields, each of which gets a column. A web page may have named them."""
    text = io.TextIOWrapper(file, encoding="utf-8", newline="")  # pyright: ignore[reportArgumentType]
    writer = csv.writer(text)
    writer.writerow([*columns, *(_field(f"fields.{name}" if name in columns else name) for name in fields)])
    count = 0
    for row in rows:
        usual = (cell(row[column], prose=column in _PROSE) for column in columns)
        writer.writerow([*usual, *(_field((row["fields"] or {}).get(name)) for name in fields)])
        count += 1
    text.detach()
    return count


def _field(value: Any) -> Any:
    """A custom field's cell. Numbers are not rounded, and nested values are written as JSON."""
    if isinstance(value, dict) or (isinstance(value, list) and not all(isinstance(v, str) for v in value)):
        value = orjson.dumps(value).decode()
    return value if isinstance(value, float) else cell(value, prose=True)


def cell(value: Any, *, prose: bool = False) -> Any:
    if isinstance(value, list):
        value = " | ".join(filter(None, value))
    if not isinstance(value, str):
        return round(value, 4) if isinstance(value, float) else value
    value = printable(value)
    if prose:
        value = _FORMULA_AFTER_A_SPLIT.sub(" ", value)
    return f"'{value}" if value.lstrip().startswith(_STARTS_A_FORMULA) else value
