"""The records that one page lists, and where its links lead."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ...core.models.blogs import FailedCheck
from ..html.document import Document
from ..html.matching import Scope, matches
from ..html.tables import row_value, rows_of, tables_at
from .model import RecordRule, SiteRules
from .values import ValueReader, Values, url_in


@dataclass(frozen=True, slots=True)
class Record:
    fields: dict[str, Any]
    failed: tuple[FailedCheck, ...]
    link: str | None  # to its details page


def read_records(document: Document, rule: RecordRule, rules: SiteRules) -> list[Record]:
    """Elements with no value and no link, such as a list's heading, are skipped."""
    records = []
    for scope, read in _candidates(document, rule, ValueReader(document, rules)):
        link = link_at(document, scope, rule.follow.select) if rule.follow else None
        has_value = any(value is not None for value in read.values.values())
        if rule.table or link or has_value or any(check.found for check in read.failed):
            records.append(Record(read.values, read.failed, link))
    return records


def _candidates(document: Document, rule: RecordRule, reader: ValueReader) -> Iterator[tuple[Scope, Values]]:
    matched = matches(document.tree, rule.table or rule.select or "")
    found = [node for node in matched if not isinstance(node, str)]
    if not rule.table:
        yield from ((node, reader.read_all(rule.fields, node)) for node in found)
        return
    for table in tables_at(found):
        for row, cells in rows_of(table, rule.header_rows):
            if rule.fields:
                yield row, reader.read_all(rule.fields, row, cells)
            else:
                yield row, Values(row_value(cells, document.base))


def with_details(record: Record, details: Document | None, rule: RecordRule, rules: SiteRules) -> Record:
    """Add the fields of the record's details page. Without one, they are null and required ones fail."""
    if rule.follow is None:
        return record
    page = details or Document("", b"")
    more = ValueReader(page, rules).read_all(rule.follow.fields, page.tree)
    values = more.values if details else dict.fromkeys(more.values)
    known = {name: value for name, value in record.fields.items() if value is not None}
    return Record(record.fields | values | known, record.failed + more.failed, record.link)


def link_at(document: Document, scope: Scope, selector: str) -> str | None:
    """The first match that leads to another page."""
    written = (found if isinstance(found, str) else url_in(found) for found in matches(scope, selector))
    urls = (document.resolve(href) for href in written if href and not href.startswith("#"))
    return next((url for url in urls if url and url != document.url), None)
