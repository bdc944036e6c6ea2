"""One family of errors. Each message is a sentence with the cause and the remedy."""

import errno
import os
from pathlib import Path

from .wording import for_shell

NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class SeedloftError(Exception):
    """A problem that the user can fix."""


class UsageError(SeedloftError):
    """A wrong argument or setting."""


class SourceError(SeedloftError):
    """A file, thread or blog that cannot be read."""


class StorageError(SeedloftError):
    """A collection that cannot be opened or written."""


class LocalError(StorageError):
    """A fault of this machine or its proxy that stops every request. Like a full disk, it ends the run."""


class DamagedFile(StorageError):
    """A part of a collection that `seedloft verify --repair` can set aside."""

    def __init__(self, path: Path, collection: Path, cause: str = "") -> None:
        self.path, self.finding = path, f"{path} is damaged{f' ({cause})' if cause else ''}."
        repair = f"seedloft verify {for_shell(collection)} --repair"
        super().__init__(f"{self.finding} Restore it from a backup, or run: {repair}")


def no_room(number: int, path: object = None) -> StorageError:
    where = f"for {path}" if path else "on the disk"
    return StorageError(
        f"There is no room {where} ({os.strerror(number).lower()}): free some space, "
        "and run the same command to carry on."
    )
