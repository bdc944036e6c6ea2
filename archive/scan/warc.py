"""One record of a WARC file, checked as it is read."""

import hashlib
import io
import re
from base64 import b32encode
from collections.abc import Iterator

from ..reader import is_capture
from .source import BLOCK, CUT, DamageError, skip_blank_lines

NOT_WARC = "it is not a WARC record"
_VERSIONS = (b"WARC/1.1", b"WARC/1.0", b"WARC/0.18", b"WARC/0.17")
_MAX_HEADER_BYTES = 1024 * 1024
_ALGORITHMS = ("md5", "sha1", "sha256", "sha512")
_UNREPEATABLE = ("warc-type", "warc-record-id", "content-length")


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

    START = re.compile(b"WARC/")

    def __init__(self, stream: io.BufferedReader, offset: int, *, strict: bool, is_gzip: bool) -> None:
        self._stream, self._strict, self._is_gzip = stream, strict, is_gzip
        self.offset = offset  # in a gzip file, that of the record's member
        self.fields: dict[str, str] = {}  # as far as they can be read, with names in lower case
        self.fault: str | None = None
        self.wrong_digest: str | None = None
        self.parts: Iterator[bytes] = iter(())
        try:
            if skip_blank_lines(stream) or strict:
                self.parts = self._begin()
        except DamageError as damage:
            self.fault = str(damage)

    @property
    def url(self) -> str:
        return self.fields.get("warc-target-uri", "").strip("<>")

    @property
    def is_capture(self) -> bool:
        return is_capture(lambda name: self.fields.get(name.lower()))

    def read_to_end(self) -> None:
        for _ in self.parts:
            pass

    def _begin(self) -> Iterator[bytes]:
        """Sets `fields`, and returns the parts."""
        return self._parts(self._read_header())

    def _read_header(self) -> bytes:
        header = bytearray(self._stream.readline(len(b"WARC/0.18\r\n")))
        if header.rstrip(b"\r\n") not in _VERSIONS:
            raise DamageError(NOT_WARC)
        while True:
            header += (line := self._stream.readline(_MAX_HEADER_BYTES - len(header)))
            if not line.endswith(b"\n"):
                raise DamageError(CUT)
            if not line.strip():
                break
            if line[:1].strip():  # an indented line continues the previous field
                name, colon, value = line.decode(errors="backslashreplace").partition(":")
                if not colon or ((name := name.strip().lower()) in self.fields and name in _UNREPEATABLE):
                    raise DamageError(CUT)  # the next record's header has run into this one
                self.fields[name] = value.strip()
        length = self.fields.get("content-length", "")
        if not (length.isdecimal() and len(length) < 20 and self.fields.get("warc-record-id")):
            raise DamageError("its header gives no length or no id")
        return bytes(header)

    def _parts(self, header: bytes) -> Iterator[bytes]:
        try:
            yield header
            yield from self._block()
            self._read_ending()
            yield b"\r\n\r\n"
        except DamageError as damage:
            self.fault = str(damage)

    def _block(self) -> Iterator[bytes]:
        left, digests = int(self.fields["content-length"]), self._digests()
        in_head = "payload" in digests and self.fields.get("content-type", "").startswith("application/http")
        while left:
            read = self._stream.readline if in_head else self._stream.read
            if not (part := read(min(left, BLOCK))):
                raise DamageError(CUT)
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
            names = ("block",) if kind == "response" or (kind == "resource" and self.is_capture) else ()
        stated = {name: _Digest(field) for name in names if (field := self.fields.get(f"warc-{name}-digest"))}
        return {name: digest for name, digest in stated.items() if self._strict or digest.is_known}

    def _read_ending(self) -> None:
        is_ended = self._stream.peek(1)[:1] in (b"\r", b"\n", b"")
        # Reading past the blank lines reaches the end of the gzip member, where zlib checks its CRC.
        if not is_ended or (skip_blank_lines(self._stream) and self._strict):
            fault = "it is longer than its header says" if self._is_gzip else "its length is wrong"
            raise DamageError(fault)
        # Where gzip's CRC is right, a wrong digest is the writer's mistake. Without gzip, it means damage.
        if self.wrong_digest and not self._is_gzip:
            raise DamageError(self.wrong_digest)
