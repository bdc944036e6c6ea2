"""The damage scanner: it splits a WARC or ARC file into records, checks each, and goes on after damage.

warcio cannot do this. It refuses a file that was gzipped whole, and reads a cut record without complaint.
"""

import io
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO

from .arc import ArcRecord, is_arc
from .source import BLOCK, GZIP_MAGIC, Source
from .warc import NOT_WARC, RawRecord

__all__ = ["NOT_WARC", "RawRecord", "RecordRange", "raw_records", "record_ranges"]


def raw_records(file: IO[bytes], *, strict: bool = False) -> Iterator[RawRecord]:
    """Each record of a plain or gzipped file, whole or damaged. After damage, it tries each possible start.

    `strict` is for a collection's own files: each record is one gzip member, and every digest is checked.
    """
    head = b"" if strict else file.read(BLOCK)
    is_gzip = strict or head.startswith(GZIP_MAGIC)
    kind = ArcRecord if is_arc(head) else RawRecord
    file.seek(0)
    source = Source(file, is_gzip)
    while source.has_more():
        # A small buffer lets verify read a record's URL before it meets damage later in the record.
        stream: io.BufferedReader = io.BufferedReader(source, 512 if strict else BLOCK)
        start = source.tell()
        try:
            while True:
                offset = start if is_gzip else stream.tell()
                record = kind(stream, offset, strict=strict, is_gzip=is_gzip)
                if record.fields or record.fault:  # with neither, there were only blank lines
                    yield record
                record.read_to_end()
                if record.fault or not stream.peek(1):
                    break
        finally:
            stream.detach()
        if record.fault:
            source.seek_start(record.offset + 1, kind.START)
        source.begin_member()


@dataclass(frozen=True, slots=True)
class RecordRange:
    """A whole record or, with a `fault`, the bytes from a damaged record up to the next record."""

    offset: int
    length: int
    url: str | None
    fault: str | None


def record_ranges(
    path: Path, *, digests: bool = True, lengths: Mapping[int, int] = {}
) -> Iterator[RecordRange]:
    """Ranges that cover one of a collection's WARC files from end to end.

    `lengths` gives the indexed length of the record at each offset. If a damaged record's payload is itself
    a WARC, this keeps the inner records from being taken for the file's own.
    """
    size, warcinfo, damaged_until = path.stat().st_size, None, None
    last: RecordRange | None = None
    with path.open("rb") as file:
        for record in raw_records(file, strict=True):
            record.read_to_end()
            if damaged_until is not None:
                is_own = record.offset >= damaged_until or _warcinfo_id(record) == warcinfo
                if not (is_own and "warc-record-id" in record.fields):
                    continue
            if last:
                yield replace(last, length=record.offset - last.offset)
            fault = record.fault or (record.wrong_digest if digests else None)
            last = RecordRange(record.offset, size - record.offset, record.url or None, fault)
            damaged_until = record.offset + lengths.get(record.offset, 0) if record.fault else None
            warcinfo = warcinfo if fault else _warcinfo_id(record)
    if last:
        yield last


def _warcinfo_id(record: RawRecord) -> str | None:
    is_warcinfo = record.fields.get("warc-type") == "warcinfo"
    return record.fields.get("warc-record-id" if is_warcinfo else "warc-warcinfo-id")
