"""The bytes of a plain or gzipped file, and the search for the next record after damage."""

import io
import re
from typing import IO, Any

from ..compression import GZIP, zlib

GZIP_MAGIC = b"\x1f\x8b\x08"
BLOCK = 64 * 1024
CUT = "it is cut short"
LONGEST_START = 16 * 1024


class DamageError(Exception):
    pass


class Source(io.RawIOBase):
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
        self._pending = self._pending or self._file.read(BLOCK)
        return bool(self._pending)

    def begin_member(self) -> None:
        self._member = zlib.decompressobj(GZIP)

    def seek_start(self, offset: int, start: re.Pattern[bytes]) -> None:
        """Go to the first place at or after `offset` where a record could begin."""
        start = re.compile(GZIP_MAGIC) if self._is_gzip else start
        if (ahead := offset - self.tell()) >= 0:  # avoid seeking back, which rereads a whole ZIP member
            self._file.seek(max(offset, self._file.tell()))
            self._pending = self._pending[ahead:]
        else:
            self._file.seek(offset)
            self._pending = b""
        while not (found := start.search(self._pending)) and (more := self._file.read(BLOCK)):
            self._pending = self._pending[-LONGEST_START:] + more
        self._pending = self._pending[found.start() :] if found else b""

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
                raise DamageError("its bytes have changed") from None
            self._pending = self._member.unused_data if self._member.eof else self._member.unconsumed_tail
            if data:
                return data
            if not (had_more or self._member.eof):
                raise DamageError(CUT)
        return b""


def skip_blank_lines(stream: io.BufferedReader) -> bool:
    """Returns whether anything follows them."""
    while (ahead := stream.peek(1)) and (blank := len(ahead) - len(ahead.lstrip(b"\r\n"))):
        stream.read(blank)
    return bool(ahead)
