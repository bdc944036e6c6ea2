"""Keeping what a crashed run or a lost worker had written."""

import shutil
from pathlib import Path

from ..archive.cdxj import cdxj
from ..archive.files import finished_warcs, index_path, salvage_abandoned
from ..archive.manifest import checksum, read_manifest, update_manifest
from ..archive.reader import read_fetches
from ..archive.scan import record_ranges
from ..core.errors import DamagedFile
from ..core.files import write_whole
from ..core.folder import Folder
from ..core.models.captures import Fetch, WarcFile
from ..store.batches import BatchWriter
from ..store.consistency import drop_orphan_revisits
from ..store.loader import load_batches
from ..store.queries.fetches import known_warcs


def take_up_abandoned(folder: Folder) -> None:
    """Keep what a lost worker had written, while the others work on."""
    salvage_abandoned(folder, patience=0.2)
    take_up_warcs(folder)


def sweep(folder: Folder) -> None:
    """Remove half-written files, which waste space and may hold posts that are later forgotten."""
    for place in (folder.staging, folder.index, folder.social):
        for scrap in place.glob(".*.part"):
            scrap.unlink(missing_ok=True)
    for plan in folder.staging.glob("plan-*"):
        shutil.rmtree(plan, ignore_errors=True)


def take_up_warcs(folder: Folder) -> int:
    known, manifest = known_warcs(folder), read_manifest(folder)
    batch, kept = BatchWriter(folder), 0
    unknown = [path for path in finished_warcs(folder) if path.name not in known]
    for path in unknown:
        fetches, file = _read_warc(folder, path, manifest.get(path.name))
        for row in (*fetches, file):
            batch.add(row)
        kept += len(fetches)
    batch.flush()
    load_batches(folder)
    if unknown:
        drop_orphan_revisits(folder)
    return kept


def _read_warc(folder: Folder, path: Path, listed: str | None) -> tuple[list[Fetch], WarcFile]:
    """A checksum in the manifest is never replaced here, since that would hide damage."""
    file = WarcFile(path.name, path.stat().st_size, checksum(path))
    if listed != file.sha256 and (listed or any(part.fault for part in record_ranges(path, digests=False))):
        raise DamagedFile(path, folder.root)
    fetches = list(read_fetches(path))
    write_whole(index_path(folder, path.name), cdxj(fetches))
    if not listed:
        update_manifest(folder, {path.name: file.sha256})
    return fetches, file
