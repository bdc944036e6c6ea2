"""Reading WARC records with warcio: the fetch that a record describes, and the body that it holds."""

import re
from base64 import b32encode
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from hashlib import sha1
from itertools import islice
from pathlib import Path
from typing import IO, Any

from ..core.errors import StorageError
from ..core.folder import Folder
from ..core.models.captures import EXPORT_URN, IMPORT, Failure, Fetch, indexed_url
from ..core.urls import fetchable
from ..core.wording import for_shell
from .http_messages import MAX_DECODED_BYTES, HttpHeaders, decode_body, retry_after, usual_method

OPEN_SUFFIX = ".open"
FAILURE_FIELD = "Seedloft-Failure"
ADDED_FIELD = "Seedloft-Scripts-Added"  # "text", "links" or both, on a conversion record
CERTIFICATE_FIELD = "Seedloft-Certificate-Fault"
DETAIL_FIELD = "Seedloft-Failure-Detail"
METHOD_FIELD = "Seedloft-Method"  # left out for a GET with no body, and for a POST with one
POSTED_FIELD = "Seedloft-Posted"  # "?" and the request body, percent-encoded
ROBOTS_FIELD = "Seedloft-Robots"
SEED_FIELD = "Seedloft-Seed"
RESTRICTED_FIELD = "Seedloft-Restricted"
SOURCE_FIELD = "WARC-Source-URI"  # pywb's field for a record taken from another archive
# A 304 is stored as Heritrix stores it: a revisit with no block, and these HTTP headers as WARC fields.
VALIDATOR_FIELDS = {"ETag": "WARC-Etag", "Last-Modified": "WARC-Last-Modified"}
# The target of a conversion record. Under the page's own URL, pywb would replay it in place of the response.
DOM_URN = "urn:dom:"
EMPTY_DIGEST = "sha1:3I42H3S6NNFQ2MSVX7XZKYAYSCX5QBYJ"

_BLOCK = 64 * 1024
_MAX_HEAD_BYTES = 1024 * 1024
_MAX_RETRY_AFTER = 86_400
_IMPORTED_FIELDS = ("WARC-Type", "WARC-Record-ID", "WARC-Payload-Digest", "WARC-Refers-To", "WARC-Truncated")
# Release 0.1.0 gave no rows to resource records, and its files must still agree with their indexes.
_IMPORTED_BY_FIRST_RELEASE = re.compile(rf"{IMPORT}-.*-[0-9a-f]{{8}}\.warc\.gz")

Field = Callable[[str], Any]  # looks up a WARC header field by name


@dataclass(frozen=True, slots=True)
class Span:
    """Where a record's gzip member lies in its file."""

    record_id: str
    offset: int
    length: int


def describe(field: Field, head: HttpHeaders | None, file: str, offset: int, length: int) -> Fetch:
    """A record's row. It uses only the record, so that the tables can be rebuilt from the WARCs."""
    url = field("WARC-Target-URI").strip("<>").removeprefix(DOM_URN)
    body = None if (posted := field(POSTED_FIELD)) is None else posted[1:].encode()
    method = usual_method(body) if (stated := field(METHOD_FIELD)) is None else stated
    header = head.get if head else {}.get
    location = fetchable(target, url) if head and (target := head.forwards_to) else None
    date = datetime.fromisoformat(field("WARC-Date"))
    pause = retry_after(head.get("Retry-After"), date) if head and head.own_status in (429, 503) else 0
    return Fetch(
        record_id=field("WARC-Record-ID"),
        record_type=field("WARC-Type"),
        url=indexed_url(url, method, body),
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
        detail=field(DETAIL_FIELD) or field(ADDED_FIELD),
        robots=field(ROBOTS_FIELD),
        retry_after=float(min(pause, _MAX_RETRY_AFTER)) or None,
        recovered_from=field(SOURCE_FIELD),
        restricted=True if field(RESTRICTED_FIELD) else None,
        certificate_fault=field(CERTIFICATE_FIELD),
    )


def warc_records(file: IO[bytes]) -> Any:
    """The records from the file's position on. HTTP heads are left unparsed, since warcio alters them."""
    from warcio.archiveiterator import WARCIterator  # slow to import, and `status` reads no record

    return WARCIterator(file, no_record_parse=True)


def read_fetches(path: Path) -> Iterator[Fetch]:
    """Every fetch that a WARC file records."""
    name = path.name.removesuffix(OPEN_SUFFIX)
    read = _read_imported if name.startswith(f"{IMPORT}-") else _read_own
    unindexed = "resource" if _IMPORTED_BY_FIRST_RELEASE.fullmatch(name) else None
    with path.open("rb") as file:
        records = warc_records(file)
        for record in records:
            if record.rec_type == unindexed:
                continue
            if found := read(record.rec_headers.get_header, record.raw_stream):
                yield describe(*found, name, records.get_record_offset(), records.get_record_length())


def _read_own(field: Field, block: IO[bytes]) -> tuple[Field, HttpHeaders | None] | None:
    """The fields and HTTP head of a record that Seedloft wrote, or None if it describes no fetch."""
    if field("WARC-Type") in ("response", "revisit"):
        head = read_head(block)
        return field, head if head.raw else not_modified_head(field)
    is_exported = (field("WARC-Target-URI") or "").startswith(EXPORT_URN)
    has_row = is_exported or field("WARC-Type") == "conversion" or field(FAILURE_FIELD) or field(SEED_FIELD)
    return (field, None) if has_row else None


def is_capture(field: Field) -> bool:
    """Whether another crawler's record holds what a URL gave.

    A resource record does, with no HTTP head, unless it was made from another record, as a screenshot is.
    """
    if field("WARC-Type") != "resource":
        return field("WARC-Type") in ("response", "revisit")
    is_on_the_web = (field("WARC-Target-URI") or "").lstrip("<").lower().startswith(("http://", "https://"))
    return is_on_the_web and not (field("WARC-Concurrent-To") or field("WARC-Refers-To"))


def _read_imported(field: Field, block: IO[bytes]) -> tuple[Field, HttpHeaders] | None:
    """The same for another crawler's record, put in Seedloft's form. The record itself is never rewritten."""
    kind = field("WARC-Type")
    url = fetchable((field("WARC-Target-URI") or "").strip("<>"))
    date = _in_utc(field("WARC-Date") or "")
    if not (is_capture(field) and url and date):
        return None
    head = _head_of(field, block)
    if kind == "revisit" and not head.raw.strip():  # Heritrix may leave the HTTP head out
        is_304 = "not-modified" in (field("WARC-Profile") or "")
        head = not_modified_head(field) if is_304 else HttpHeaders(b"HTTP/1.1 200")
    if not 200 <= head.status < 1000:
        return None
    fields = {name: value for name in _IMPORTED_FIELDS if (value := field(name))}
    if kind != "revisit":
        fields["WARC-Type"] = "response"  # the row of a resource is used as that of any response
        fields["WARC-Payload-Digest"] = field("WARC-Payload-Digest") or digest_of(block)
    return (fields | {"WARC-Target-URI": url, "WARC-Date": date}).get, head


def _in_utc(date: str) -> str | None:
    try:
        moment = datetime.fromisoformat(date)
        return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC).isoformat()
    except (ValueError, OverflowError):
        return None


def not_modified_head(field: Field) -> HttpHeaders:
    """The head of a 304 response, rebuilt from the WARC fields of its revisit record."""
    lines = [f"{header}: {value}" for header, name in VALIDATOR_FIELDS.items() if (value := field(name))]
    return HttpHeaders("\r\n".join(["HTTP/1.1 304", *lines]).encode())


def _head_of(field: Field, block: IO[bytes]) -> HttpHeaders:
    """As `read_head`. A resource record has none, and gets the one with which replay tools serve it."""
    if field("WARC-Type") != "resource":
        return read_head(block)
    content_type = f"\r\nContent-Type: {stated}" if (stated := field("Content-Type")) else ""
    return HttpHeaders(f"HTTP/1.1 200{content_type}".encode(errors="replace"))


def read_head(block: IO[bytes]) -> HttpHeaders:
    """Read the HTTP head at the start of a record's block, and leave `block` at the payload."""
    raw = bytearray()
    while (room := _MAX_HEAD_BYTES - len(raw)) > 0:
        raw += (line := block.readline(room))
        if not line.strip():
            break
    return HttpHeaders(bytes(raw))


def digest_of(stream: IO[bytes], head: bytes = b"") -> str:
    """The WARC digest of `head` and the rest of `stream`."""
    digest = sha1(head, usedforsecurity=False)
    while part := stream.read(_BLOCK):
        digest.update(part)
    return f"sha1:{b32encode(digest.digest()).decode()}"


def read_body(folder: Folder, fetch: Fetch) -> bytes:
    """A response record's body, with its Content-Encoding undone."""
    from warcio.bufferedreaders import ChunkedDataReader

    with _opened(folder, fetch) as record:
        stream = record.raw_stream
        head = _head_of(record.rec_headers.get_header, stream)
        if "chunked" in (head.get("Transfer-Encoding") or "").lower():  # as other crawlers store it
            stream = ChunkedDataReader(stream)
        return decode_body(stream.read(MAX_DECODED_BYTES), head.get("Content-Encoding"))


def read_block(folder: Folder, fetch: Fetch) -> bytes:
    """The content of a record that is no HTTP message."""
    with _opened(folder, fetch) as record:
        return record.raw_stream.read()


def read_resources(folder: Folder, conversion: Fetch) -> dict[str, bytes]:
    """The resource records that were written with a conversion record, by content type."""
    found = {}
    with _records_from(folder, conversion) as records:
        for record in islice(records, 1, None):
            if record.rec_headers.get_header("WARC-Concurrent-To") != conversion.record_id:
                break
            found[record.content_type] = record.raw_stream.read()
    return found


def stored_head(folder: Folder, fetch: Fetch) -> HttpHeaders:
    with _opened(folder, fetch) as record:
        return _head_of(record.rec_headers.get_header, record.raw_stream)


def stored_field(folder: Folder, fetch: Fetch, name: str) -> str:
    with _opened(folder, fetch) as record:
        return record.rec_headers.get_header(name, "")


@contextmanager
def _opened(folder: Folder, fetch: Fetch) -> Iterator[Any]:
    with _records_from(folder, fetch) as records:
        yield next(records)


@contextmanager
def _records_from(folder: Folder, fetch: Fetch) -> Iterator[Any]:
    from warcio.exceptions import ArchiveLoadFailed

    path = folder.warc / fetch.warc_file
    unfinished = folder.staging / f"{fetch.warc_file}{OPEN_SUFFIX}"
    try:
        with (unfinished if unfinished.exists() else path).open("rb") as file:
            file.seek(fetch.warc_offset)
            yield warc_records(file)
    except (OSError, ArchiveLoadFailed, StopIteration) as error:
        raise StorageError(
            f"Cannot read the capture of {fetch.url} at byte {fetch.warc_offset} of {path}. "
            f"Restore that file from a backup, or run: seedloft verify {for_shell(folder.root)} --repair"
        ) from error
