"""Writing files atomically, so that a crash never leaves half of one."""

import codecs
import os
import re
import stat
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from functools import reduce
from operator import and_
from pathlib import Path
from uuid import uuid4

OWNER_ONLY = 0o600
_PAUSES = (0.02, 0.1, 0.3, 0.6)  # seconds, between attempts to move a file

_MARKS = [
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
]


def marked_encoding(head: bytes) -> str | None:
    """The encoding that a byte-order mark announces."""
    return next((name for mark, name in _MARKS if head.startswith(mark)), None)


def modified_at(path: Path) -> datetime:
    return datetime.fromtimestamp(path.stat().st_mtime, UTC)


@contextmanager
def replacing(path: Path, *, like: Iterable[Path] = (), secret: bool = False) -> Iterator[Path]:
    """Yields a scratch path, which replaces `path` once the block has written it.

    Its permissions are no wider than those of `path` or of the files in `like`. If there are permissions
    to keep, the scratch file already exists, empty: write into it.
    """
    scratch = path.with_name(f".{path.name}.{uuid4().hex[:8]}.part")
    models = [model.stat() for model in (path, *like) if model.exists()]
    modes = [OWNER_ONLY] if secret else [stat.S_IMODE(model.st_mode) for model in models]
    try:
        if modes:
            scratch.touch(OWNER_ONLY, exist_ok=False)
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        if modes:
            _set_access(scratch, reduce(and_, modes), models[0] if models else None)
        move(scratch, path)
    finally:
        scratch.unlink(missing_ok=True)


def _set_access(path: Path, mode: int, model: os.stat_result | None) -> None:
    if model and hasattr(os, "chown"):
        for owner, group in ((-1, model.st_gid), (model.st_uid, -1)):
            with suppress(OSError):  # only root may give a file away
                os.chown(path, owner, group)
    with suppress(OSError):  # some file systems have no modes
        path.chmod(mode)


def keep_secret(path: Path) -> None:
    """Make a file private to its owner, if it exists and its mode can be changed."""
    with suppress(OSError):
        if path.stat().st_mode & 0o077:
            path.chmod(OWNER_ONLY)


def meant_by(scratch: Path) -> Path:
    """The final path for a scratch path of `replacing`. Any other path is returned as it is."""
    name = re.fullmatch(r"\.(.+)\.[0-9a-f]{8}\.part", scratch.name)
    return scratch.with_name(name[1]) if name else scratch


def move(source: Path, target: Path) -> None:
    """A rename that a power cut cannot undo, on the systems that can sync a folder."""
    for pause in _PAUSES:
        with suppress(PermissionError):  # Windows refuses while another process has the target open
            source.replace(target)
            break
        time.sleep(pause)
    else:
        source.replace(target)
    with suppress(OSError):
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def write_whole(path: Path, data: bytes, *, like: Iterable[Path] = (), secret: bool = False) -> None:
    with replacing(path, like=like, secret=secret) as scratch:
        scratch.write_bytes(data)
