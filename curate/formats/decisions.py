"""The appraisal record as a file."""

import codecs
import json
from typing import IO

from ...store.curation.exports import decisions_as_parquet
from ...store.database import Row
from ..appraisal import appraisal_rows
from .common import write_csv, write_jsonl
from .tables import Table

_COLUMNS = (
    *("url", "title", "decision", "note", "curator", "decided_at", "tags", "scope", "added"),
    *("site", "variants", "history"),
)


def jsonl(table: Table, file: IO[bytes]) -> int:
    return write_jsonl(appraisal_rows(table.folder), file)


def parquet(table: Table, file: IO[bytes]) -> int:
    rows = list(appraisal_rows(table.folder))
    file.write(decisions_as_parquet(rows))
    return len(rows)


def csv(table: Table, file: IO[bytes]) -> int:
    rows = (row | {"history": _as_cell(row["history"])} for row in appraisal_rows(table.folder))
    return write_csv(rows, _COLUMNS, file)


def csv_with_bom(table: Table, file: IO[bytes]) -> int:
    file.write(codecs.BOM_UTF8)
    return csv(table, file)


def _as_cell(history: list[Row]) -> str:
    """JSON in ASCII, which any encoding keeps, and with no semicolon for a spreadsheet to split it at."""
    return json.dumps(history).replace(";", r"\u003b")
