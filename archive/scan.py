"""The damage scanner: it splits a WARC file into records, checks each, and carries on after a damaged one.

warcio cannot do this. It refuses a file that was gzipped whole, and reads a cut record without complaint.
"""

import hashlib
import io
from base64 import b32encode
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Any

from .compression import GZIP, zlib

_GZIP_MAGIC, _WARC_MAGIC = b"\x1f\x8b\x08", b"WARC/"
_VERSIONS = (b"WARC/1.1", b"WARC/1.0", b"WARC/0.18", b"WARC/0.17")
_BLOCK = 64 * 1024
_MAX_HEADER_BYTES = 1024 * 1024
_ALGORITHMS = ("md5", "sha1", "sha256", "sha512")
_UNREPEATABLE = ("warc-type", "warc-record-id", "content-length")
_CUT = "it is cut short"


class _DamageError(Exception):
    pass


class _Digest:
    """Compares bytes with the digest that a header field states, in base 32 or hexadecimal."""

    def __init__(self, field: str) -> None:
        algorithm, _, self._stated = field.partition(":")
        algorithm = algorithm.lower().replace("-", "")
        self.is_known = algorithm in _ALGORITHMS
        self.hash = hashlib.new(algorithm if self.is_known else "sha1", usedforsecurity=False)

    def matches(self) -> bool:
        spellings = (self.hash.hexdigest().upper(), b32encode(self.hash.digest()).decode().rstrip("="))
        return self._stated.upper().rstrip("=") in spellings


class RawRecord:
    """A record as its exact bytes, or damaged bytes where a record should be.

    `fault` and `wrong_digest` are final only once `parts` has been read to its end.
    """

    def __init__(self, stream: io.BufferedReader, offset: int, *, strict: bool, is_gzip: bool) -> None:
        self._stream, self._strict, self._is_gzip = stream, strict, is_gzip
        self.offset = offset  # in a gzip file, that of the record's member
        self.fields: dict[str, str] = {}  # as far as they can be read, with names in lower case
        self.fault: str | None = None
        self.wrong_digest: str | None = None
        self.parts: Iterator[bytes] = iter(())
        try:
            if _skip_blank_lines(stream) or strict:
                self.parts = self._parts(self._read_header())
        except _DamageError as damage:
            self.fault = str(damage)

    @property
    def url(self) -> str:
        return self.fields.get("warc-target-uri", "").strip("<>")

    def read_to_end(self) -> None:
        for _ in self.parts:
            pass

    def _read_header(self) -> bytes:
        header = bytearray(self._stream.readline(len(b"WARC/0.18\r\n")))
        if header.rstrip(b"\r\n") not in _VERSIONS:
            raise _DamageError("it is not a WARC record")
        while True:
            header += (line := self._stream.readline(_MAX_HEADER_BYTES - len(header)))
            if not line.endswith(b"\n"):
                raise _DamageError(_CUT)
            if not line.strip():
                break
            if line[:1].strip():  # an indented line continues the previous field
                name, colon, value = line.decode(errors="backslashreplace").partition(":")
                if not colon or ((name := name.strip().lower()) in self.fields and name in _UNREPEATABLE):
                    raise _DamageError(_CUT)  # the next record's header has run into this one
                self.fields[name] = value.strip()
        length = self.fields.get("content-length", "")
        if not (length.isdecimal() and len(length) < 20 and self.fields.get("warc-record-id")):
            raise _DamageError("its header gives no length or no id")
        return bytes(header)

    def _parts(self, header: bytes) -> Iterator[bytes]:
        try:
            yield header
            yield from self._block()
            self._read_ending()
            yield b"\r\n\r\n"
        except _DamageError as damage:
            self.fault = str(damage)

    def _block(self) -> Iterator[bytes]:
        left, digests = int(self.fields["content-length"]), self._digests()
        in_head = "payload" in digests and self.fields.get("content-type", "").startswith("application/http")
        while left:
            read = self._stream.readline if in_head else self._stream.read
            if not (part := read(min(left, _BLOCK))):
                raise _DamageError(_CUT)
            left -= len(part)
            for name, digest in digests.items():
                if name == "block" or not in_head:
                    digest.hash.update(part)
            in_head = in_head and bool(part.strip())
            yield part
        wrong = (f"its {name} digest is wrong" for name, digest in digests.items() if not digest.matches())
        self.wrong_digest = next(wrong, None)

    def _digests(self) -> dict[str, _Digest]:
        """The digests to check, by the part of the record that each covers."""
        kind = self.fields.get("warc-type")
        if self._strict:  # a revisit's payload digest is that of its original
            names = ("block",) if kind == "revisit" else ("block", "payload")
        else:  # other crawlers are careless with the rest
            names = ("block",) if kind == "response" else ()
        stated = {name: _Digest(field) for name in names if (field := self.fields.get(f"warc-{name}-digest"))}
        return {name: digest for name, digest in stated.items() if self._strict or digest.is_known}

    def _read_ending(self) -> None:
        is_ended = self._stream.peek(1)[:1] in (b"\r", b"\n", b"")
        # Reading past the blank lines reaches the end of the gzip member, where zlib checks its CRC.
        if not is_ended or (_skip_blank_lines(self._stream) and self._strict):
            fault = "it is longer than its header says" if self._is_gzip else "its length is wrong"
            raise _DamageError(fault)
        # Where gzip's CRC is right, a wrong digest is the writer's mistake. Without gzip, it means damage.
        if self.wrong_digest and not self._is_gzip:
            raise _DamageError(self.wrong_digest)


def raw_records(file: IO[bytes], *, strict: bool = False) -> Iterator[RawRecord]:
    """Each record of a plain or gzipped WARC, whole or damaged. After damage, it tries each possible start.

    `strict` is for a collection's own files: each record is one gzip member, and every digest is checked.
    """
    is_gzip = strict or file.read(len(_GZIP_MAGIC)) == _GZIP_MAGIC
    file.seek(0)
    source = _Source(file, is_gzip)
    while source.has_more():
        # A small buffer lets verify read a record's URL before it meets damage later in the record.
        stream: io.BufferedReader = io.BufferedReader(source, 512 if strict else _BLOCK)
        start = source.tell()
        try:
            while True:
                offset = start if is_gzip else stream.tell()
                record = RawRecord(stream, offset, strict=strict, is_gzip=is_gzip)
                if record.fields or record.fault:  # with neither, there were only blank lines
                    yield record
                record.read_to_end()
                if record.fault or not stream.peek(1):
                    break
        finally:
            stream.detach()
        if record.fault:
            source.seek_magic(record.offset + 1)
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


class _Source(io.RawIOBase):
    """The bytes of one gzip member at a time, or of a whole plain file."""

    def __init__(self, file: IO[bytes], is_gzip: bool) -> None:
        self._file, self._is_gzip = file, is_gzip
        self._pending = b""  # read from the file, but not yet used
        self.begin_member()

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._file.tell() - len(self._pending)

    def has_more(self) -> bool:
        self._pending = self._pending or self._file.read(_BLOCK)
        return bool(self._pending)

    def begin_member(self) -> None:
        self._member = zlib.decompressobj(GZIP)

    def seek_magic(self, offset: int) -> None:
        """Go to the first place at or after `offset` where a record could begin."""
        magic = _GZIP_MAGIC if self._is_gzip else _WARC_MAGIC
        if (ahead := offset - self.tell()) >= 0:  # avoid seeking back, which rereads a whole ZIP member
            self._file.seek(max(offset, self._file.tell()))
            self._pending = self._pending[ahead:]
        else:
            self._file.seek(offset)
            self._pending = b""
        while (at := self._pending.find(magic)) < 0 and (more := self._file.read(_BLOCK)):
            self._pending = self._pending[1 - len(magic) :] + more
        self._pending = self._pending[at:] if at >= 0 else b""

    def readinto(self, buffer: Any) -> int:
        data = self._inflate(len(buffer)) if self._is_gzip else self._take(len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def _take(self, most: int) -> bytes:
        self.has_more()
        data, self._pending = self._pending[:most], self._pending[most:]
        return data

    def _inflate(self, most: int) -> bytes:
        while not self._member.eof:
            had_more = self.has_more()
            try:
                data = self._member.decompress(self._pending, most)
            except zlib.error:
                raise _DamageError("its bytes have changed") from None
            self._pending = self._member.unused_data if self._member.eof else self._member.unconsumed_tail
            if data:
                return data
            if not (had_more or self._member.eof):
                raise _DamageError(_CUT)
        return b""


def _skip_blank_lines(stream: io.BufferedReader) -> bool:
    """Returns whether anything follows them."""
    while (ahead := stream.peek(1)) and (blank := len(ahead) - len(ahead.lstrip(b"\r\n"))):
        stream.read(blank)
    return bool(ahead)
