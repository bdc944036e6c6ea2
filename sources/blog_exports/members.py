"""The files of an export, as delivered: alone, compressed, in a folder, or in a ZIP or tar file."""

import io
import posixpath
import tarfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

from ..unpacking import unpacked
from .base import Member
from .cut_zip import ZIP_MAGIC, readable_entries

_PIECE = 1 << 12  # small, since a tar file that is cut short loses the piece that was being read
_TAR_MAGIC = slice(257, 262)
_UNPACKING_ERRORS = (BadZipFile, tarfile.TarError, EOFError, NotImplementedError, OSError, zlib.error)

Pieces = Callable[[], Iterator[bytes]]


class Delivery:
    """One path that the user named. Reading never raises: a stream ends early, and `damage` says why."""

    def __init__(self) -> None:
        self.members: list[Member] = []
        self.damage: dict[str, str] = {}  # a member's name, or "" for the container -> the cause
        self.consulted: set[str] = set()  # the members that a reader took by `beside`

    def member(self, name: str, find: Callable[[str], Pieces | None]) -> Member | None:
        if not (pieces := find(name)):
            return None

        def beside(path: str) -> Member | None:
            other = self.member(posixpath.normpath(posixpath.join(posixpath.dirname(name), path)), find)
            if not other:
                return None
            self.consulted.add(other.name)
            with other.open() as file:  # a reader could not tell half of a post's body from the whole
                while file.read(_PIECE):
                    pass
            return None if other.name in self.damage else other

        return Member(name, lambda: self._open(name, pieces), beside)

    def _open(self, name: str, pieces: Pieces) -> IO[bytes]:
        damaged = partial(self.damage.setdefault, name)

        def until_damage() -> Iterator[bytes]:
            try:
                yield from pieces()
            except _UNPACKING_ERRORS as error:
                damaged(str(error) or "it is cut short")
            except RuntimeError:
                damaged("it needs a password; unzip it first")

        return _stream(unpacked(_stream(until_damage()), damaged))


@contextmanager
def delivered(path: Path) -> Iterator[Delivery]:
    """Nothing is unpacked to disk, so nothing private is left there."""
    delivery = Delivery()
    with ExitStack() as stack:
        if path.is_dir():
            names = [file.relative_to(path).as_posix() for file in path.rglob("*") if file.is_file()]
            names, find = sorted(filter(_is_content, names)), partial(_on_disk, path)
        elif (packed := _contents(path, stack, delivery)) is None:
            names, find = [path.name], partial(_on_disk, path.parent)
        else:
            names, find = list(filter(_is_content, packed)), packed.get
        delivery.members = [member for name in names if (member := delivery.member(name, find))]
        yield delivery


def on_disk(path: Path) -> Member:
    member = Delivery().member(path.name, partial(_on_disk, path.parent))
    assert member
    return member


def _is_content(name: str) -> bool:
    return not any(part.startswith((".", "__MACOSX")) for part in PurePosixPath(name).parts)


def _on_disk(folder: Path, name: str) -> Pieces | None:
    return _pieces(partial(path.open, "rb")) if (path := folder / name).is_file() else None


def _contents(path: Path, stack: ExitStack, delivery: Delivery) -> Mapping[str, Pieces] | None:
    """None unless the file is a ZIP or tar file."""
    head = on_disk(path).head
    if head.startswith(ZIP_MAGIC):
        try:
            zipped = stack.enter_context(ZipFile(path))
        except (*_UNPACKING_ERRORS, ValueError):
            delivery.damage[""] = "the ZIP file is cut short"
            return {_clean(name): pieces for name, pieces in readable_entries(path)}
        files = (entry for entry in zipped.infolist() if not entry.is_dir())
        return {_clean(entry.filename): _pieces(partial(zipped.open, entry)) for entry in files}
    if head[_TAR_MAGIC] != b"ustar":
        return None
    found: dict[str, Pieces] = {}
    try:
        tar = stack.enter_context(tarfile.open(path))  # noqa: SIM115
        for entry in filter(tarfile.TarInfo.isfile, tar):
            found[_clean(entry.name)] = _pieces(partial(tar.extractfile, entry))
    except _UNPACKING_ERRORS:
        delivery.damage[""] = "the tar file is cut short"
    return found


def _clean(name: str) -> str:
    return posixpath.normpath(name.replace("\\", "/"))


def _pieces(opened: Callable[[], Any]) -> Pieces:
    def pieces() -> Iterator[bytes]:
        with opened() as file:
            yield from iter(partial(file.read1, _PIECE), b"")

    return pieces


class _Raw(io.RawIOBase):
    def __init__(self, pieces: Iterator[bytes]) -> None:
        self._pieces, self._left = filter(None, pieces), memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._left = self._left or memoryview(next(self._pieces, b""))
        size = min(len(buffer), len(self._left))
        buffer[:size], self._left = self._left[:size], self._left[size:]
        return size


def _stream(pieces: Iterator[bytes]) -> IO[bytes]:
    return io.BufferedReader(_Raw(pieces))
