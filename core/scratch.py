"""Temporary folders. They may hold posts, so those left by a killed process are found and removed."""

import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir

from filelock import FileLock

_PREFIX = "seedloft-"
_LOCK = ".seedloft-scratch.lock"
_UNLOCKED_FILES = (["rows.jsonl"], ["rows.parquet"], ["seeds.parquet"])  # as the first release left them
_UNLOCKED_SECONDS = 60


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A private folder, locked while in use. A folder whose lock is free has been abandoned."""
    with TemporaryDirectory(prefix=_PREFIX) as name, FileLock(Path(name, _LOCK), thread_local=False):
        yield Path(name)


def remove_abandoned() -> int:
    """Returns how many scratch folders were removed."""
    removed = 0
    for folder in Path(gettempdir()).glob(f"{_PREFIX}{'?' * 8}"):
        with suppress(OSError):  # it is in use, or is another user's
            if _is_abandoned(folder):
                shutil.rmtree(folder)
                removed += 1
    return removed


def _is_abandoned(folder: Path) -> bool:
    names = [path.name for path in folder.iterdir()]
    if _LOCK not in names:
        return names in _UNLOCKED_FILES and time.time() - folder.stat().st_mtime > _UNLOCKED_SECONDS
    if names == [_LOCK]:  # its owner may be about to lock it
        return False
    with FileLock(folder / _LOCK, timeout=0):
        return True
