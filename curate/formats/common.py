"""What the writers share: crawl plans, ZIP files, and rows as CSV and JSON lines."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import IO, Any

import orjson

from ...core.errors import UsageError
from ...core.text import one_line
from ...core.urls import origin
from ...core.urls.scopes import covers
from ...core.wording import counted, printable
from ...store.database import Row
from ..scopes import Target, targets
from ..seed_list import SeedList

_MOST_NAMED = 20
_NOT_IN_XML = re.compile("[\ud800-\udfff\ufffe\uffff]")

_STARTS_A_FORMULA = ("=", "+", "-", "@")
# Where the list separator is a semicolon, a spreadsheet starts a new cell at one, even within quotes.
_FORMULA_AFTER_A_SPLIT = re.compile(r'(?<=[;\t])(?="?[=+\-@])')
_PROSE = {"title", "description", "text", "author", "reason", "note", "curator"}
# These are valid in JSON, but some control a terminal and some readers take others as line ends.
_UNSAFE_IN_JSON = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


@dataclass(frozen=True, slots=True)
class Written:
    """One file, or several by name, and how many seeds or blogs they hold."""

    content: bytes | Mapping[str, bytes]
    count: int
    warnings: list[str] = field(default_factory=list)
    noun: str = "seed"


def safe_line(text: str | None) -> str:
    """Text from the web on one line, without characters that XML, YAML or a terminal cannot take."""
    return one_line(_NOT_IN_XML.sub("", printable(one_line(text or ""))))


def as_lines(lines: Iterable[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()


def zipped(files: Mapping[str, bytes]) -> bytes:
    """The same files give the same bytes. OpenDocument wants its `mimetype` left uncompressed."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            member = zipfile.ZipInfo(name)
            member.external_attr = 0o100644 << 16
            method = zipfile.ZIP_STORED if name == "mimetype" else zipfile.ZIP_DEFLATED
            archive.writestr(member, content, method)
    return buffer.getvalue()


def crawl_plan(seeds: SeedList) -> tuple[list[Target], list[str]]:
    """The targets for a crawler, and what its operator should know of them."""
    if not seeds.rows:
        causes = " ".join(line for note in seeds.notes for line in note.lines)
        remedy = causes or "Ask for more, or see `seedloft status`."
        raise UsageError(f"No seeds were chosen, and a crawler needs at least one. {remedy}")
    planned, warnings = targets(seeds.rows), []
    if blogs := [target.url for target in planned if target.seed is None]:
        warnings.append(
            f"{counted(len(blogs), 'blog')} will be crawled whole: {_some(blogs)}. "
            "To take a post alone, give it the scope “page”."
        )
    if wide := [target.url for target in planned if _takes_its_whole_host(target)]:
        warnings.append(
            f"The scope “prefix” takes the whole host of {counted(len(wide), 'page')} "
            f"with no folder above it: {_some(wide)}. If that is too much, change it to “page”."
        )
    warnings += [
        f"The scope of {target.url} includes withheld pages. Exclude them in the crawler, or narrow it."
        for target in planned
        if any(covers(target.scope, url) for url in seeds.withheld)
    ]
    return planned, warnings


def _takes_its_whole_host(target: Target) -> bool:
    scope, seed = target.scope, target.seed
    is_chosen = seed is not None and seed["scope"] == "prefix" and not seed["blog"]
    return is_chosen and target.url != scope.prefix == f"{origin(target.url)}/"


def _some(urls: list[str]) -> str:
    more = len(urls) - _MOST_NAMED
    return ", ".join(urls[:_MOST_NAMED]) + (f" and {more:,} more" if more > 0 else "")


def write_jsonl(rows: Iterable[Row], file: IO[bytes]) -> int:
    """Returns the number of rows, as `write_csv` does."""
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
