"""The part of a file that is in memory, as UTF-8."""

import codecs
import re
from collections.abc import Iterator
from functools import partial
from typing import IO

from w3lib.encoding import html_body_declared_encoding, read_bom

_CHUNK = 1 << 20
_LONGEST_MARK = 256  # a match may straddle two chunks


def encoding_of(head: bytes) -> str:
    declared = html_body_declared_encoding(head) or "utf-8"
    # A declaration that can be read as ASCII is not in UTF-16, whatever it says.
    return read_bom(head)[0] or ("utf-8" if declared.startswith(("utf-16", "utf-32")) else declared)


class Window:
    """Positions count from the start of the file."""

    def __init__(self, file: IO[bytes], encoding: str) -> None:
        self._chunks: Iterator[bytes] = iter(partial(file.read, _CHUNK), b"")
        if encoding != "utf-8":
            self._chunks = map(str.encode, codecs.iterdecode(self._chunks, encoding, "replace"))
        self._data = bytearray()
        self._start = self._needed_from = self._lines_before = 0

    @property
    def end(self) -> int:
        return self._start + len(self._data)

    def find(self, mark: re.Pattern[bytes], position: int, limit: int | None = None) -> tuple[int, bytes]:
        """The next match and its place; an empty one at `limit` or the end.

        With no limit, what lies before the match is forgotten.
        """
        while not (found := mark.search(self._data, position - self._start)):
            position = max(position, self.end - _LONGEST_MARK)
            if limit is None:
                self._needed_from = position
            if (limit is not None and self.end > limit) or not self._read():
                return self.end, b""
        if limit is None:
            self._needed_from = self._start + found.start()
        return self._start + found.start(), bytes(found[0])

    def between(self, start: int, end: int) -> bytes:
        return bytes(self._data[start - self._start : end - self._start])

    def line_of(self, position: int) -> int:
        """Forgets what lies before it."""
        self._forget(position)
        return self._lines_before + 1

    def _read(self) -> bool:
        self._forget(self._needed_from)
        self._data += (chunk := next(self._chunks, b""))
        return bool(chunk)

    def _forget(self, position: int) -> None:
        if (length := position - self._start) > 0:
            self._lines_before += self._data.count(b"\n", 0, length)
            del self._data[:length]
            self._start = position
