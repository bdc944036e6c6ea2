"""Seeds for people and for programs: a row or a line each."""

import codecs
import io

from ...core.wording import counted
from ...store.curation.exports import seeds_as_parquet
from ..seed_list import SeedList
from .common import Written, as_lines, cell, safe_line, write_csv, write_jsonl

_SHEET_COLUMNS = (
    *("url", "title", "score", "decision", "scope", "tags", "note", "liveness", "times_shared"),
    *("post_classes", "site", "description", "language", "published", "flags", "duplicate_of", "blog"),
    *("variants", "recovered_from", "crawl_scope", "crawl_prefix", "needs_browser"),
    *("flag_reason", "flagged_since", "rank", "kinds", "suggested_site", "revision"),
)
_NOMINATION_COLUMNS = ("url", "title", "description", "language", "tags", "crawl_scope", "crawl_prefix")
_LONGEST_NOMINATED_URL = 300
_LONGEST_NOMINATED_VALUE = 305


def txt(seeds: SeedList) -> Written:
    return Written(as_lines(row["url"] for row in seeds.rows), len(seeds.rows))


def jsonl(seeds: SeedList) -> Written:
    count = write_jsonl(seeds.rows_for_readers, file := io.BytesIO())
    return Written(file.getvalue(), count)


def parquet(seeds: SeedList) -> Written:
    return Written(seeds_as_parquet(seeds.rows_for_readers), len(seeds.rows))


def csv(seeds: SeedList, mark: bytes = b"") -> Written:
    rows = (
        row | {name: safe_line(row[name]) for name in ("title", "description")}
        for row in seeds.rows_for_readers
    )
    count = write_csv(rows, _SHEET_COLUMNS, file := io.BytesIO())
    return Written(mark + file.getvalue(), count)


def csv_with_bom(seeds: SeedList) -> Written:
    """Without a byte-order mark, Excel misreads every accent and saves the garbled text."""
    return csv(seeds, codecs.BOM_UTF8)


def nomination(seeds: SeedList) -> Written:
    """The UNT Nomination Tool takes every column but `url` as an attribute."""
    rows, warnings = [], []
    for row in seeds.rows_for_readers:
        if len(row["url"].rstrip("/")) <= _LONGEST_NOMINATED_URL:
            rows.append({name: _attribute(row[name]) for name in _NOMINATION_COLUMNS} | {"url": row["url"]})
    if left_out := len(seeds.rows) - len(rows):
        warnings.append(
            f"Left out {counted(left_out, 'seed')}: the Nomination Tool holds URLs of up to "
            f"{_LONGEST_NOMINATED_URL} characters."
        )
    count = write_csv(rows, _NOMINATION_COLUMNS, file := io.BytesIO())
    return Written(file.getvalue(), count, warnings, "accepted seed")


def _attribute(value: str | list[str] | None) -> str:
    text = cell(safe_line(cell(value)), prose=True)  # before cutting, since this can lengthen it
    return text if len(text) <= _LONGEST_NOMINATED_VALUE else f"{text[: _LONGEST_NOMINATED_VALUE - 1]}…"
