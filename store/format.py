"""The format version of a collection's folder, which is known even when its database is lost."""

import os
import re

from ..core.decoding import decode_saved
from ..core.errors import StorageError
from ..core.files import write_whole
from ..core.folder import Folder
from .schema import MIGRATIONS, refuse_newer

VERSION = len(MIGRATIONS)
_WORDS = "Seedloft collection, format"


def check_format(folder: Folder) -> int | None:
    """The folder's version, if it states one. A newer one is refused."""
    if not folder.format.exists():
        return None
    if not (stated := re.search(rf"{_WORDS}\s+(\d{{1,9}})", decode_saved(folder.format.read_bytes()))):
        raise StorageError(
            f"{folder.format} states no format version. Restore it, or delete it to have it made again."
        )
    refuse_newer(folder, int(stated[1]), VERSION)
    return int(stated[1])


def mark_format(folder: Folder) -> None:
    if check_format(folder) != VERSION and os.access(folder.root, os.W_OK):
        write_whole(folder.format, f"{_WORDS} {VERSION}\n".encode())
