"""One record of an ARC file, as a WARC record with the same block.

warcio's conversion gives each record a random id, misreads version 2, and stops at the first damage.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from tempfile import SpooledTemporaryFile
from typing import IO, NamedTuple
from urllib.parse import quote
from uuid import NAMESPACE_URL, uuid5

from ..compression import GZIP, zlib
from ..reader import digest_of, read_head
from .source import BLOCK, CUT, GZIP_MAGIC, LONGEST_START, DamageError
from .warc import RawRecord

_HEADER_FIELD = "Seedloft-ARC-Header"  # the line that began the record, with the columns that WARC lacks

# A URL and a type may have spaces, so the line is split at the address and the date between them.
_ADDRESS_AND_DATE = re.compile(r" ([0-9a-fA-F.:]{1,45}|-) (\d{12,17}) ")
_SCHEME = re.compile(rb"[a-z]{2,10}:")
_MAY_BEGIN = re.compile(rb"[a-z]{0,10}\Z|(?:https?|dns|ftp|filedesc):")  # however little of it is buffered
_VERSION_2_COLUMNS = 7  # after the date: type, status, checksum, location, offset, file name and length
_PRINTABLE = "".join(map(chr, range(33, 127)))
_HTTP = "application/http; msgtype=response"
_KEPT_IN_MEMORY = 1 << 24
_MEMBERS_TRIED = 5


class _Header(NamedTuple):
    line: str
    url: str
    address: str
    date: str
    type: str
    length: int


class ArcRecord(RawRecord):
    START = re.compile(rb"(?<=\n)[a-z]{2,10}:(?=[^\n]{1,16000} \d{12,17} )")

    def _begin(self) -> Iterator[bytes]:
        header = self._read_line()
        block = SpooledTemporaryFile(_KEPT_IN_MEMORY)  # noqa: SIM115
        try:
            self._copy_block(header.length, block)
        except BaseException:
            block.close()
            raise
        fields = _warc_fields(header, block)
        self.fields = {name.lower(): value for name, value in fields.items()}
        return _record(fields, block)

    def _read_line(self) -> _Header:
        line = self._stream.readline(LONGEST_START)
        if not line.endswith(b"\n") and len(line) < LONGEST_START:
            raise DamageError(CUT)
        if not (header := _parsed(line)):
            raise DamageError("it is not an ARC record")
        return header

    def _copy_block(self, length: int, block: IO[bytes]) -> None:
        has_another_start, last = False, b""
        while left := length - block.tell():
            if not (part := self._stream.read(min(left, BLOCK))):
                raise DamageError(CUT)
            block.write(part)
            has_another_start = has_another_start or _has_a_response(last + part)
            last = part[-LONGEST_START:]
        self._read_ending()
        # ARC has no digests. If bytes were lost, a block runs into later records, and may stop at a line end.
        ahead = self._stream.peek(1)[:11]
        if (has_another_start or _has_a_response(last + b"\n" + ahead)) and not _MAY_BEGIN.match(ahead):
            raise DamageError("its length is wrong")


def _has_a_response(data: bytes) -> bool:
    return any(_parsed(before.rpartition(b"\n")[2]) for before in data.split(b"\nHTTP/")[:-1])


def is_arc(head: bytes) -> bool:
    """By the first records, since the very first may be damaged."""
    starts = [head]
    if head.startswith(GZIP_MAGIC):
        starts = [_inflated(GZIP_MAGIC + rest) for rest in head.split(GZIP_MAGIC)[1 : _MEMBERS_TRIED + 1]]
    text = b"\n".join(starts)
    return not text.lstrip().startswith(b"WARC/") and any(map(_parsed, text.split(b"\n")))


def _inflated(member: bytes) -> bytes:
    with suppress(zlib.error):
        return zlib.decompressobj(GZIP).decompress(member, LONGEST_START)
    return b""


def _parsed(raw: bytes) -> _Header | None:
    line = quote(raw.strip(), safe=f" {_PRINTABLE}") if _SCHEME.match(raw) else ""
    if not (found := _ADDRESS_AND_DATE.search(line)):
        return None
    columns = line[found.end() :].split(" ")
    if not (columns[-1].isdecimal() and len(columns[-1]) < 20):
        return None
    try:
        date = datetime.strptime(found[2].ljust(14, "0")[:14], "%Y%m%d%H%M%S").replace(tzinfo=UTC)
    except ValueError:
        return None
    kind = " ".join(columns[: 1 - _VERSION_2_COLUMNS if len(columns) >= _VERSION_2_COLUMNS else -1])
    url = line[: found.start()].replace(" ", "%20")
    return _Header(line, url, found[1], f"{date:%Y-%m-%dT%H:%M:%SZ}", kind, int(columns[-1]))


def _warc_fields(header: _Header, block: IO[bytes]) -> dict[str, str]:
    block.seek(0)
    is_http = header.url.startswith(("http:", "https:")) and block.read(5) == b"HTTP/"
    block.seek(0)
    content = digest_of(block)
    # ARC has no ids. One made from the record itself is the same whenever the record is imported.
    fields = {
        "WARC-Type": "response" if is_http else "resource",
        "WARC-Record-ID": f"<{uuid5(NAMESPACE_URL, f'{header.url} {header.date} {content}').urn}>",
        "WARC-Date": header.date,
    }
    if header.url.startswith("filedesc:"):
        fields |= {"WARC-Type": "warcinfo", "WARC-Filename": header.url.removeprefix("filedesc:").lstrip("/")}
    else:
        fields["WARC-Target-URI"] = header.url
    if is_http:
        block.seek(0)
        read_head(block)
        fields["WARC-Payload-Digest"] = digest_of(block)
    if header.address.strip("0.-"):
        fields["WARC-IP-Address"] = header.address
    stated_type = header.type if "/" in header.type else "application/octet-stream"
    return fields | {
        _HEADER_FIELD: header.line,
        "WARC-Block-Digest": content,
        "Content-Type": _HTTP if is_http else stated_type,
        "Content-Length": str(header.length),
    }


def _record(fields: dict[str, str], block: IO[bytes]) -> Iterator[bytes]:
    with block:
        yield "\r\n".join(["WARC/1.0", *map(": ".join, fields.items()), "\r\n"]).encode()
        block.seek(0)
        yield from iter(partial(block.read, BLOCK), b"")
        yield b"\r\n\r\n"
