"""What the reader of an export format is given, and what it provides."""

import io
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import IO

from ...core.decoding import STRAY_BYTES
from ...core.files import marked_encoding
from ...core.models.blog_exports import Part

_HEAD_BYTES = 1 << 16


@dataclass(frozen=True)
class Member:
    """A file of an export: on its own, in a folder, or in a ZIP file."""

    name: str
    open: Callable[[], IO[bytes]]  # each call starts again, so that a reader can make two passes
    beside: Callable[[str], "Member | None"]  # another file, by its path from this one's folder

    @cached_property
    def head(self) -> bytes:
        with self.open() as file:
            return file.read(_HEAD_BYTES)

    def open_text(self) -> IO[str]:
        """Platforms write UTF-8. An editor that saves it otherwise adds a byte-order mark."""
        return io.TextIOWrapper(self.open(), marked_encoding(self.head) or "utf-8", STRAY_BYTES)

    def text(self) -> str:
        with self.open_text() as file:
            return file.read().rstrip("\x1a")


@dataclass(frozen=True, slots=True)
class ExportFormat:
    """`read` gives the site first. It raises `SourceError` only if nothing in the file can be used."""

    name: str
    recognises: Callable[[Member], bool]  # by content, never by name
    read: Callable[[Member], Iterator[Part]]
