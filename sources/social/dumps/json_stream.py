"""JSON values from a stream of any length: one to a line, pretty-printed, or in one long array.

Streaming parsers such as ijson stop at the first fault. This goes on to the next value.
"""

import json
import re
from collections.abc import Callable, Iterator
from enum import Enum
from itertools import chain, pairwise
from typing import Any, NamedTuple

import orjson

from ....core.decoding import STRAY_BYTES

_LARGEST_VALUE = 1 << 26
_ARRAY_PART = 1 << 22
_DEEPEST_INDENT = 80
_PADDING = b" \t\r\n\0\x1a"
_BETWEEN_VALUES = re.compile(r"[\s,\0\x1a\xef\xbb\xbf]*")  # the last three are a byte-order mark
_OPEN_STRING = re.compile(r'"[^"\\]*+(?>(?:\\.[^"\\]*+)*)\\?\Z', re.DOTALL)
# Unlike orjson, this accepts lone surrogates, NaN and control characters, all of which dumps contain.
_LENIENT = json.JSONDecoder(strict=False)


class Unreadable(Enum):
    """Stands in for a value that could not be parsed. Each member is a cause and a remedy."""

    BROKEN = "the JSON is broken or cut short", "Mend it, or download the file again."
    TOO_BIG = "this JSON value is over 64 MB or nested too deeply", "Save it with one post to a line."


class Entry(NamedTuple):
    value: Any  # or Unreadable
    line: int
    last_line: int


def entries(
    head: bytes, rest: Iterator[bytes], keep: Callable[[bytes], bool] | None = None
) -> Iterator[Entry]:
    """The values in `head` and `rest`. `head` decides the layout. A long array comes as several shorter ones.

    If each line is an object, those that `keep` refuses are not parsed, unless they are truncated.
    """
    pieces = chain([head], rest)
    if b"\r" in head and b"\n" not in head:
        head, pieces = head.replace(b"\r", b"\n"), (piece.replace(b"\r", b"\n") for piece in pieces)
    if _has_one_value_a_line(head):
        return _by_line(pieces, keep)
    return _Scanner(piece.decode("latin-1") for piece in pieces).entries()


def _has_one_value_a_line(head: bytes) -> bool:
    lines = [line for line in head.split(b"\n", 50)[:50] if line.strip(_PADDING)]
    return any(
        following.lstrip().startswith((b"{", b"[")) and isinstance(_parse(line), dict | list)
        for line, following in pairwise(lines)
    )


def _by_line(pieces: Iterator[bytes], keep: Callable[[bytes], bool] | None) -> Iterator[Entry]:
    for number, line in enumerate(_lines(pieces), 1):
        if keep and line.startswith(b"{") and line.endswith((b"}", b"}\r")) and not keep(line):
            continue
        if line := line.strip(_PADDING):
            yield Entry(_parse(line.removesuffix(b",")), number, number)


def _lines(pieces: Iterator[bytes]) -> Iterator[bytes]:
    unfinished = bytearray()
    for piece in pieces:
        first, *others = piece.split(b"\n")
        if len(unfinished) < _LARGEST_VALUE:
            unfinished += first
        if others:
            yield bytes(unfinished)
            unfinished = bytearray(others.pop())
            yield from others
    yield bytes(unfinished)


def _parse(data: bytes) -> Any:
    try:
        return orjson.loads(data)
    except orjson.JSONDecodeError:
        pass
    try:
        return _LENIENT.decode(data.decode(errors=STRAY_BYTES))
    except (ValueError, RecursionError) as error:
        too_big = isinstance(error, RecursionError) or len(data) >= _LARGEST_VALUE
        return Unreadable.TOO_BIG if too_big else Unreadable.BROKEN


class _Scanner:
    """Reads values that span lines, holding little more than one of them at a time.

    Its text has one character for each byte, so a value that is not ASCII is parsed again from its bytes.
    """

    def __init__(self, pieces: Iterator[str]) -> None:
        self._pieces = pieces
        self._text = ""
        self._at = 0
        self._line = 1
        self._indent: str | None = ""  # of the next value, if it begins a line

    def entries(self) -> Iterator[Entry]:
        while character := self._next_character():
            if character == "[":
                yield from self._array()
            else:
                yield self._value()[0]

    def _array(self) -> Iterator[Entry]:
        self._advance(self._at + 1)
        part, part_size, line, broken = [], 0, self._line, False
        while (character := self._next_character()) not in ("]", ""):
            # Never split after the first element: a Reddit thread is an array of two that belong together.
            if part_size > _ARRAY_PART and len(part) > 1:
                yield Entry(part, line, self._line)
                part, part_size, line = [], 0, self._line
            entry, size = self._value()
            if broken := isinstance(entry.value, Unreadable):
                yield entry
            else:
                part.append(entry.value)
                part_size += size
        if part or (character and not broken):
            yield Entry(part, line, self._line)
        if character:
            self._advance(self._at + 1)
        elif not broken:
            yield Entry(Unreadable.BROKEN, self._line, self._line)

    def _value(self) -> tuple[Entry, int]:
        """The next value and its size."""
        line = self._line
        while True:
            try:
                value, end = _LENIENT.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                unfinished = len(self._text) - error.pos < 16 or _OPEN_STRING.match(self._text, error.pos)
                if unfinished and len(self._text) - self._at > _LARGEST_VALUE:
                    return self._give_up(Unreadable.TOO_BIG, self._at), 0
                if not (unfinished and self._read_more()):
                    return self._give_up(Unreadable.BROKEN, error.pos), 0
            except (ValueError, RecursionError):
                return self._give_up(Unreadable.TOO_BIG, self._at), 0
            else:
                raw = self._text[self._at : end]
                self._advance(end)
                value = value if raw.isascii() else _parse(raw.encode("latin-1"))
                return Entry(value, line, self._line), len(raw)

    def _give_up(self, why: Unreadable, fault_at: int) -> Entry:
        """Moves on to the next value that is indented as this one was, or else to the end."""
        line = self._line + self._text.count("\n", self._at, fault_at)
        indent = self._indent
        sibling = None if indent is None else re.compile(rf"\n{indent}(?=[{{\[])")
        while not (found := sibling and sibling.search(self._text, self._at)):
            self._advance(max(self._at, len(self._text) - 2 * _DEEPEST_INDENT))
            if not self._read_more():
                self._advance(len(self._text))
                return Entry(why, line, line)
        self._advance(found.end())
        self._indent = indent
        line = min(line, self._line - 1)
        return Entry(why, line, line)

    def _next_character(self) -> str:
        """The first character of the next value, or a closing bracket. Empty at the end."""
        while True:
            gap = _BETWEEN_VALUES.match(self._text, self._at)
            assert gap
            indent = self._indent
            if "\n" in gap[0] or indent is not None:
                indent = f"{indent or ''}{gap[0]}".rpartition("\n")[2][:_DEEPEST_INDENT]
            self._advance(gap.end())
            self._indent = indent
            if self._at < len(self._text) or not self._read_more():
                return self._text[self._at : self._at + 1]

    def _advance(self, to: int) -> None:
        self._line += self._text.count("\n", self._at, to)
        self._at = to
        self._indent = None

    def _read_more(self) -> bool:
        """Doubles the buffer, so that a long value is parsed only a few times."""
        held, added = [self._text[self._at :]], 0
        while added <= len(held[0]) and (piece := next(self._pieces, None)) is not None:
            held.append(piece)
            added += len(piece)
        if added:
            self._text, self._at = "".join(held), 0
        return added > 0
