"""A WARC file is written as `.open` in staging/ under a lease, then indexed and moved to warc/ for good."""

import os
from collections.abc import Iterable
from contextlib import suppress
from itertools import takewhile
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from ..core.files import move, write_whole
from ..core.folder import Folder
from ..core.models.captures import Fetch, WarcFile
from .cdxj import cdxj
from .manifest import checksum, update_manifest
from .reader import OPEN_SUFFIX, read_fetches
from .scan import record_ranges

_SECONDS_FOR_ORPHANS_TO_EXIT = 3


def lease(unfinished: Path) -> BaseFileLock:
    """The lock that shows a file's writer to be alive. The system releases it however the writer dies."""
    return FileLock(unfinished.with_suffix(".lease"), thread_local=False)


def release_lease(held: BaseFileLock) -> None:
    held.release()
    with suppress(PermissionError):  # Windows cannot delete it while another process waits for it
        Path(held.lock_file).unlink(missing_ok=True)


def finish(folder: Folder, unfinished: Path, fetches: Iterable[Fetch]) -> WarcFile:
    """Index a file, add it to the manifest, and only then move it, so that warc/ has no file without both."""
    name = unfinished.name.removesuffix(OPEN_SUFFIX)
    with unfinished.open("rb+") as file:
        os.fsync(file.fileno())
    finished = WarcFile(name, unfinished.stat().st_size, checksum(unfinished))
    write_whole(index_path(folder, name), cdxj(fetches))
    update_manifest(folder, {name: finished.sha256})
    move(unfinished, folder.warc / name)
    return finished


def index_path(folder: Folder, name: str) -> Path:
    return folder.index / f"{name.removesuffix('.warc.gz')}.cdxj"


def finished_warcs(folder: Folder) -> list[Path]:
    """The WARC files in warc/, without the hidden `._` files that macOS leaves on other systems' disks."""
    return sorted(folder.warc.glob("[!.]*.warc.gz"))


def salvage_abandoned(folder: Folder, patience: float = _SECONDS_FOR_ORPHANS_TO_EXIT) -> None:
    """Finish each `.open` file whose writer has died, keeping the records up to the first damaged one."""
    for unfinished in sorted(folder.staging.glob(f"*{OPEN_SUFFIX}")):
        held = lease(unfinished)
        try:
            held.acquire(timeout=patience)
        except Timeout:
            continue
        if unfinished.exists():
            _salvage(folder, unfinished)
        release_lease(held)


def _salvage(folder: Folder, unfinished: Path) -> None:
    # The list reads to the end and so closes the file, which Windows needs before a rename or a delete.
    ranges = list(record_ranges(unfinished, digests=False))
    whole = list(takewhile(lambda part: not part.fault, ranges))
    os.truncate(unfinished, sum(part.length for part in whole))
    if (fetches := list(read_fetches(unfinished))) or len(
        whole
    ) > 1:  # a warcinfo record alone is not worth keeping
        finish(folder, unfinished, fetches)
    else:
        unfinished.unlink()
