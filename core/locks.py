"""File locks that tell the user when a command has to wait for one."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

QUIET_SECONDS = 2  # most waits are shorter, and need no message

_log = logging.getLogger(__name__)


@contextmanager
def locked(path: Path) -> Iterator[None]:
    lock = FileLock(path)
    try:
        lock.acquire(timeout=QUIET_SECONDS)
    except Timeout:
        _log.warning("Waiting for another Seedloft command, which holds %s.", path)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
