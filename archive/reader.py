"""Reading WARC records: what a record says about a fetch, and the body that it holds."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import IO, Any

from warcio.archiveiterator import WARCIterator
from warcio.bufferedreaders import ChunkedDataReader
from warcio.exceptions import ArchiveLoadFailed

from ..core.errors import StorageError
from ..core.folder import Folder
from ..core.models.captures import IMPORT, Failure, Fetch, posted_address
from ..core.urls import fetchable
from ..core.wording import for_shell
from .compression import zlib
from .foreign import read_foreign
from .http_messages import MAX_DECODED_BYTES, HttpHeaders, decode_body
from .not_modified import not_modified_head
from .rate_limits import retry_after

OPEN_SUFFIX = ".open"
FAILURE_FIELD = "Seedloft-Failure"
DETAIL_FIELD = "Seedloft-Failure-Detail"
POSTED_FIELD = "Seedloft-Posted"
ROBOTS_FIELD = "Seedloft-Robots"
SEED_FIELD = "Seedloft-Seed"
SOURCE_FIELD = "WARC-Source-URI"  # as pywb marks what it takes from another archive
EMPTY_DIGEST = "sha1:3I42H3S6NNFQ2MSVX7XZKYAYSCX5QBYJ"
_BLOCK = 64 * 1024
_LONGEST_REST = 86_400


def describe(
    field: Callable[[str], Any], head: HttpHeaders | None, file: str, offset: int, length: int
) -> Fetch:
    """The row for a record, from the record alone, so that the tables can be rebuilt from the WARCs."""
    url = field("WARC-Target-URI").strip("<>")
    header, posted = head.get if head else {}.get, field(POSTED_FIELD)
    location = fetchable(head.forwards_to, url) if head and head.forwards_to else None
    date = datetime.fromisoformat(field("WARC-Date"))
    rest = retry_after(head.get("Retry-After"), date) if head and head.status in (429, 503) else 0
    return Fetch(
        record_id=field("WARC-Record-ID"),
        record_type=field("WARC-Type"),
        url=url if posted is None else posted_address(url, posted[1:].encode()),
        fetched_at=date,
        warc_file=file,
        warc_offset=offset,
        warc_length=length,
        status=head.status if head else None,
        content_type=header("Content-Type"),
        payload_digest=field("WARC-Payload-Digest") if head else None,
        location=None if location == url and head and head.status == 200 else location,
        etag=header("ETag"),
        last_modified=header("Last-Modified"),
        refers_to=field("WARC-Refers-To"),
        truncated=field("WARC-Truncated") if field("WARC-Type") == "response" else None,
        failure=Failure(field(FAILURE_FIELD)) if field(FAILURE_FIELD) else None,
        detail=field(DETAIL_FIELD),
        robots=field(ROBOTS_FIELD),
        retry_after=float(min(rest, _LONGEST_REST)) or None,
        recovered_from=field(SOURCE_FIELD),
    )


def scan(path: Path) -> Iterator[Fetch]:
    """Every fetch that a WARC file records."""
    name = path.name.removesuffix(OPEN_SUFFIX)
    with path.open("rb") as file:
        records = WARCIterator(file)
        records.no_record_parse = True
        for record in records:
            field = record.rec_headers.get_header
            if name.startswith(f"{IMPORT}-"):
                if foreign := read_foreign(field, record.raw_stream):
                    place = records.get_record_offset(), records.get_record_length()
                    yield describe(foreign[0].get, foreign[1], name, *place)
                continue
            has_head = record.rec_type in ("response", "revisit")
            if has_head or field(FAILURE_FIELD) or field(SEED_FIELD):
                head = _read_head(record.raw_stream) if has_head else None
                if record.rec_type == "revisit" and not record.length:
                    head = not_modified_head(field)
                yield describe(field, head, name, records.get_record_offset(), records.get_record_length())


def read_body(folder: Folder, fetch: Fetch) -> bytes:
    """A response record's body, with its Content-Encoding undone."""
    with _opened(folder, fetch) as record:
        stream = record.raw_stream
        head = _read_head(stream)
        if "chunked" in (head.get("Transfer-Encoding") or "").lower():  # as other crawlers store it
            stream = ChunkedDataReader(stream)
        return decode_body(stream.read(MAX_DECODED_BYTES), head.get("Content-Encoding"))


def stored_head(folder: Folder, fetch: Fetch) -> HttpHeaders:
    with _opened(folder, fetch) as record:
        return _read_head(record.raw_stream)


def stored_field(folder: Folder, fetch: Fetch, name: str) -> str:
    with _opened(folder, fetch) as record:
        return record.rec_headers.get_header(name, "")


@contextmanager
def _opened(folder: Folder, fetch: Fetch) -> Iterator[Any]:
    path = folder.warc / fetch.warc_file
    unfinished = folder.staging / f"{fetch.warc_file}{OPEN_SUFFIX}"
    try:
        with (unfinished if unfinished.exists() else path).open("rb") as file:
            file.seek(fetch.warc_offset)
            records = WARCIterator(file)
            records.no_record_parse = True
            yield next(records)
    except (OSError, ArchiveLoadFailed, StopIteration) as error:
        raise StorageError(
            f"Cannot read the capture of {fetch.url} at byte {fetch.warc_offset} of {path}. "
            f"Restore that file from a backup, or run: seedloft verify {for_shell(folder.root)} --repair"
        ) from error


def _read_head(stream: IO[bytes]) -> HttpHeaders:
    lines = [stream.readline()]
    while lines[-1].strip():
        lines.append(stream.readline())
    return HttpHeaders(b"".join(lines))


def whole_length(path: Path) -> int:
    """How many bytes at the start of a file are complete gzip members, and so complete records."""
    whole = position = 0
    member = zlib.decompressobj(31)
    with path.open("rb") as file:
        while block := file.read(_BLOCK):
            position += len(block)
            while block:
                try:
                    member.decompress(block)
                except zlib.error:
                    return whole
                block = member.unused_data
                if member.eof:
                    whole, member = position - len(block), zlib.decompressobj(31)
    return whole
