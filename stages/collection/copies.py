"""Taking erased posts out of the copies that Seedloft has made besides the database and social/."""

import re
import shutil
from datetime import UTC, datetime
from pathlib import Path

from ...core.errors import DamagedFile, StorageError
from ...core.files import meant_by
from ...core.folder import Folder
from ...core.progress import Outcome
from ...core.scratch import remove_abandoned
from ...store.batches import SUFFIX
from ...store.privacy.erasure import anything_is_erased, erase_in_copy
from ..events.curation import ErasureEvent


def erase_in_copies(folder: Folder, outcome: Outcome) -> None:
    """Needs the collection lock. It is safe to interrupt and repeat."""
    if not anything_is_erased(folder):
        return
    scraps = _scraps(folder)
    for scrap in scraps:
        _remove(scrap)
    if count := len(scraps) + remove_abandoned():
        outcome.add(ErasureEvent.SCRATCH_REMOVED, count=count)
    if folder.notebook_cache.exists():
        _remove(folder.notebook_cache)
        outcome.add(ErasureEvent.CACHE_REMOVED, folder.notebook_cache.name)
    ours = (path for path in folder.root.iterdir() if re.fullmatch(r"collection\.v\d+\.duckdb", path.name))
    for copy in sorted([*ours, *folder.damaged.glob("*.duckdb")]):
        _erase_in_database(folder, copy, outcome)
    for path in sorted(folder.damaged.glob("*")):
        if path.suffix in (".wal", ".parquet") or (
            path.name.endswith(SUFFIX) and b'"thread_id"' in path.read_bytes()
        ):
            _give_up(folder, path, outcome)


def remove_database_scraps(folder: Folder) -> None:
    """Remove half-written copies of the database, which are large. Needs the collection lock."""
    for scrap in folder.root.glob(".collection.*duckdb*.part*"):
        _remove(scrap)


def _scraps(folder: Folder) -> list[Path]:
    """Half-written files, except decisions and settings: those hold no posts, and may be in use."""
    found = []
    for path in folder.root.rglob(".*.part*"):
        scratch = path.with_suffix("") if path.suffix in (".wal", ".tmp") else path
        if meant_by(scratch) not in (scratch, folder.decisions, folder.settings):
            found.append(path)
    return found


def _erase_in_database(folder: Folder, copy: Path, outcome: Outcome) -> None:
    name = copy.relative_to(folder.root)
    try:
        if erased := erase_in_copy(folder, copy):
            outcome.add(ErasureEvent.ERASED_IN_COPY, name, count=erased)
    except DamagedFile as error:
        if error.path == folder.database:
            raise
        _remove(copy.with_name(f"{copy.name}.wal"))
        _give_up(folder, copy, outcome)
    except StorageError as error:
        outcome.add(ErasureEvent.COPY_REMAINS, name, error=error)


def _give_up(folder: Folder, path: Path, outcome: Outcome) -> None:
    path.unlink()
    outcome.add(ErasureEvent.COPY_REMOVED, path.relative_to(folder.root))
    if folder.repairs.exists():
        with folder.repairs.open("a", encoding="utf-8") as log:
            log.write(f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ} {outcome.warnings[-1]}\n")


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
