"""Checking a WARC file record by record, and finding the whole records that follow a damaged one."""

import hashlib
import re
from base64 import b32encode
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from io import BufferedReader, RawIOBase
from pathlib import Path
from typing import IO, Any

from .compression import zlib

_GZIP_START = b"\x1f\x8b\x08"
_INPUT, _OUTPUT = 16 * 1024, 1024 * 1024
_LONGEST_LINE = 1024 * 1024
_FIELD = re.compile(rb"([\w-]+):[ \t]*((?:.*\S)?)\s*", re.DOTALL)


@dataclass(frozen=True, slots=True)
class RecordRange:
    """A whole record or, with a `fault`, the bytes from a damaged record to the next one."""

    offset: int
    length: int
    url: str | None
    fault: str | None


class _Fault(Exception):
    pass


class _Member(RawIOBase):
    """The content of the gzip member that begins at the file's position."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._inflater = file, zlib.decompressobj(31)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while not self._inflater.eof:
            packed = self._inflater.unconsumed_tail or self._file.read(_INPUT)
            try:
                data = self._inflater.decompress(packed, len(buffer))
            except zlib.error:
                raise _Fault("its bytes have changed") from None
            if data:
                buffer[: len(data)] = data
                return len(data)
            if not packed and not self._inflater.eof:
                raise _Fault("it is cut short")
        return 0

    @property
    def end(self) -> int:
        return self._file.tell() - len(self._inflater.unused_data)


def record_ranges(
    path: Path, *, digests: bool = True, lengths: Mapping[int, int] = {}
) -> Iterator[RecordRange]:
    """The file from end to end. `lengths` gives, by offset, what an index knows of its records.

    They keep a WARC that was itself captured from passing as records, when the record around it is damaged.
    """
    size, offset, origin = path.stat().st_size, 0, None
    with path.open("rb") as file:
        while offset < size:
            fields, end, fault = _check(file, offset, digests)
            if end is None:
                end = _next_record(file, offset, offset + lengths.get(offset, 0), origin) or size
            if not fault:
                origin = _origin(fields)
            yield RecordRange(
                offset, end - offset, fields.get("warc-target-uri", "").strip("<>") or None, fault
            )
            offset = end


def _origin(fields: Mapping[str, str]) -> str | None:
    return fields.get("warc-record-id" if fields.get("warc-type") == "warcinfo" else "warc-warcinfo-id")


def _check(file: IO[bytes], offset: int, digests: bool) -> tuple[dict[str, str], int | None, str | None]:
    """The record's header fields as far as they can be read, where it ends if that is sure, and its fault."""
    file.seek(offset)
    member, fields = _Member(file), {}
    record = BufferedReader(member, 512)  # small, so that the header is read before later damage is met
    try:
        if not record.readline(16).startswith(b"WARC/"):
            raise _Fault("it is not a WARC record")
        while (line := record.readline(_LONGEST_LINE)).strip():
            if field := _FIELD.fullmatch(line):
                fields[field[1].decode().lower()] = field[2].decode(errors="replace")
        wrong = _wrong_digest(record, fields)
        if record.read(_OUTPUT).strip() or record.read(1):
            raise _Fault("it is longer than its header says")
    except _Fault as fault:
        return fields, None, str(fault)
    return fields, member.end, wrong if digests else None


def _wrong_digest(record: IO[bytes], fields: Mapping[str, str]) -> str | None:
    if not (length := fields.get("content-length", "")).isdecimal():
        raise _Fault("its header gives no length")
    left, is_revisit = int(length), fields.get("warc-type") == "revisit"  # whose digest is its original's
    stated = {part: fields.get(f"warc-{part}-digest") for part in ("block", "payload")}
    block, payload = _hasher(stated["block"]), _hasher(stated["payload"])
    in_head = fields.get("content-type", "").startswith("application/http")
    while left:
        data = record.readline(min(left, _LONGEST_LINE)) if in_head else record.read(min(left, _OUTPUT))
        if not data:
            raise _Fault("it is shorter than its header says")
        left -= len(data)
        block.update(data)
        if in_head:
            in_head = bool(data.strip())
        else:
            payload.update(data)
    if not _agrees(stated["block"], block.digest()):
        return "its block digest is wrong"
    return (
        None if is_revisit or _agrees(stated["payload"], payload.digest()) else "its payload digest is wrong"
    )


def _hasher(stated: str | None) -> "hashlib._Hash":
    name = (stated or "").partition(":")[0].lower().replace("-", "")
    return hashlib.new(name if name in ("md5", "sha256", "sha512") else "sha1", usedforsecurity=False)


def _agrees(stated: str | None, digest: bytes) -> bool:
    spellings = (digest.hex().upper(), b32encode(digest).decode().rstrip("="))
    return stated is None or stated.partition(":")[2].upper().rstrip("=") in spellings


def _next_record(file: IO[bytes], damaged: int, supposed_end: int, origin: str | None) -> int | None:
    for offset in _gzip_starts(file, damaged + 1):
        fields, _, _ = _check(file, offset, digests=False)
        if "warc-record-id" in fields and (offset >= supposed_end or _origin(fields) == origin):
            return offset
    return None


def _gzip_starts(file: IO[bytes], position: int) -> Iterator[int]:
    while True:
        file.seek(position)
        data = file.read(_OUTPUT)
        yield from (position + found.start() for found in re.finditer(_GZIP_START, data))
        if len(data) < _OUTPUT:
            return
        position += _OUTPUT - len(_GZIP_START) + 1
