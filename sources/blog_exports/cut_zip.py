"""The files in a ZIP that was cut short. zipfile needs the list at its end, which is then missing."""

import mmap
import struct
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from zipfile import ZIP_DEFLATED

ZIP_MAGIC = b"PK\x03\x04"
_LOCAL_HEADER = struct.Struct("<8xH8xI4xHH")  # method, packed size, and the lengths of two fields
_PIECE = 1 << 13  # small, because each is unpacked whole
_IN_ZIP64_FIELD = 0xFFFFFFFF


def readable_entries(path: Path) -> Iterator[tuple[str, Callable[[], Iterator[bytes]]]]:
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        at = 0
        while 0 <= (at := data.find(ZIP_MAGIC, at)) <= len(data) - _LOCAL_HEADER.size:
            method, size, name_length, extra_length = _LOCAL_HEADER.unpack_from(data, at)
            at += _LOCAL_HEADER.size
            name = data[at : at + name_length].decode(errors="replace")
            at += name_length + extra_length
            size = 0 if size == _IN_ZIP64_FIELD else size
            if method == ZIP_DEFLATED and not name.endswith("/"):
                yield name, partial(_inflated, path, at)
            elif method == 0 and size:
                yield name, partial(_stored, path, at, size)
            at += size  # 0 if the size comes after the data, and then the next header is searched for


def _inflated(path: Path, start: int) -> Iterator[bytes]:
    inflater = zlib.decompressobj(-zlib.MAX_WBITS)
    for piece in _stored(path, start, path.stat().st_size):
        yield inflater.decompress(piece)
        if inflater.eof:
            return


def _stored(path: Path, start: int, size: int) -> Iterator[bytes]:
    with path.open("rb") as file:
        file.seek(start)
        while size > 0:
            if not (piece := file.read(min(size, _PIECE))):
                raise EOFError
            size -= len(piece)
            yield piece
