"""Compression by zlib-ng, which is a faster zlib."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # zlib-ng's own type stubs are wrong
    import zlib
else:
    from zlib_ng import zlib_ng as zlib

__all__ = ["GZIP", "LEVEL", "gzip_member", "zlib"]

GZIP = 31  # zlib's `wbits` for the gzip format
LEVEL = 6


def gzip_member(parts: Iterable[bytes]) -> Iterator[bytes]:
    """Compress a record as one gzip member, so that an index can point at it."""
    member = zlib.compressobj(LEVEL, zlib.DEFLATED, GZIP)
    yield from map(member.compress, parts)
    yield member.flush()
