"""A WARC's life: `.open` under a lease in staging/, then indexed and moved to warc/ for good."""

import os
from collections.abc import Iterable
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from ..core.files import move, write_whole
from ..core.folder import Folder
from ..core.models.captures import Fetch, WarcFile
from .cdxj import cdxj
from .integrity import record_ranges
from .manifest import checksum, update_manifest
from .reader import OPEN_SUFFIX, scan, whole_length

_SECONDS_FOR_ORPHANS_TO_EXIT = 3


def lease(unfinished: Path) -> BaseFileLock:
    """The system releases it when its holder dies, however that happens."""
    return FileLock(unfinished.with_suffix(".lease"), thread_local=False)


def release_lease(held: BaseFileLock) -> None:
    held.release()
    Path(held.lock_file).unlink(missing_ok=True)


def finish(folder: Folder, unfinished: Path, fetches: Iterable[Fetch]) -> WarcFile:
    """The move comes last, so that whatever is in warc/ has its index and its line in the manifest."""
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
    """Not the hidden `._` companions that macOS leaves on other systems' disks."""
    return sorted(folder.warc.glob("[!.]*.warc.gz"))


def salvage_abandoned(folder: Folder, patience: float = _SECONDS_FOR_ORPHANS_TO_EXIT) -> None:
    """Keep the whole records of each `.open` file whose writer has died, as a finished WARC."""
    for unfinished in sorted(folder.staging.glob(f"*{OPEN_SUFFIX}")):
        held = lease(unfinished)
        try:
            held.acquire(timeout=patience)
        except Timeout:
            continue
        if unfinished.exists():
            with unfinished.open("rb+") as file:
                file.truncate(whole_length(unfinished))
            if sum(1 for _ in record_ranges(unfinished)) > 1:  # more than its warcinfo
                finish(folder, unfinished, scan(unfinished))
            else:
                unfinished.unlink()
        release_lease(held)
