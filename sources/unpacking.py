"""A file as a stream of UTF-8 pieces, however it was compressed and encoded."""

import bz2
import codecs
import lzma
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from typing import IO, Any

import zstandard

from ..core.files import marked_encoding

_PLAIN_PIECE = 1 << 18
_PACKED_PIECE = 1 << 13  # small, because each is unpacked whole


def _zstd() -> Any:
    # Reddit dumps are packed with a 2 GB window, which the library refuses by default.
    return zstandard.ZstdDecompressor(max_window_size=1 << 31).decompressobj()


_UNPACKERS: dict[bytes, Callable[[], Any]] = {
    b"\x1f\x8b": partial(zlib.decompressobj, wbits=31),
    b"\x28\xb5\x2f\xfd": _zstd,
    b"\x50\x2a\x4d\x18": _zstd,  # the skippable frame with which pzstd begins
    b"BZh": bz2.BZ2Decompressor,
    b"\xfd7zXZ\x00": lzma.LZMADecompressor,
}


def utf8_pieces(file: IO[bytes], damaged: Callable[[str], None]) -> Iterator[bytes]:
    """All that can be read of the file. If that is not the whole of it, `damaged` is told why."""
    head, rest = peek(unpacked(file, damaged), 4)
    pieces = chain([head.removeprefix(codecs.BOM_UTF8)], rest)
    if (encoding := marked_encoding(head)) in (None, "utf-8-sig"):
        return pieces
    return (text.encode() for text in codecs.iterdecode(pieces, encoding, "replace"))


def peek(pieces: Iterator[bytes], size: int) -> tuple[bytes, Iterator[bytes]]:
    """At least `size` bytes, if there are that many, and the pieces after them."""
    head = bytearray()
    while len(head) < size and (piece := next(pieces, None)) is not None:
        head += piece
    return bytes(head), pieces


def unpacked(file: IO[bytes], damaged: Callable[[str], object]) -> Iterator[bytes]:
    head = file.read(8)
    new_unpacker = next((new for magic, new in _UNPACKERS.items() if head.startswith(magic)), None)
    pieces = chain([head], iter(partial(file.read, _PACKED_PIECE if new_unpacker else _PLAIN_PIECE), b""))
    try:
        yield from _unpack_members(pieces, new_unpacker) if new_unpacker else pieces
    except EOFError:
        damaged("the archive is cut short")
    except (OSError, zlib.error, lzma.LZMAError, zstandard.ZstdError) as error:
        damaged(f"the file is damaged ({error})")


def _unpack_members(pieces: Iterator[bytes], new_unpacker: Callable[[], Any]) -> Iterator[bytes]:
    """Archives may be joined end to end, with zeros between them."""
    unpacker = new_unpacker()
    for piece in pieces:
        while piece := piece.lstrip(b"\0") if unpacker.eof else piece:
            if unpacker.eof:
                unpacker = new_unpacker()
            yield unpacker.decompress(piece)
            piece = unpacker.unused_data if unpacker.eof else b""
    if not unpacker.eof:
        raise EOFError
