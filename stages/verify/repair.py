"""Mending what an inspection found. Every step can be cut off and done again."""

from datetime import UTC, datetime
from pathlib import Path

from ...archive.files import finish
from ...archive.manifest import read_manifest, update_manifest
from ...archive.reader import OPEN_SUFFIX, read_fetches
from ...archive.scan import RecordRange
from ...core.errors import DamagedFile
from ...core.events import Event, present
from ...core.files import move, replacing
from ...core.folder import Folder
from ...core.privacy.redaction import redact
from ...core.progress import SILENT
from ...core.wording import printable
from ...store import consistency
from ...store.database import write_ahead_log
from ...store.opening import open_store
from ...store.queries.social import save_posts
from ..collection.recovery import recover
from ..collection.versions import check_new_versions
from ..events.upkeep import VerifyEvent
from .inspection import Findings, stray_indexes

_BLOCK = 1024 * 1024


def mend(folder: Folder, found: Findings, *, database_is_whole: bool) -> list[Event]:
    """Needs the collection lock. Returns what was done."""
    listed = read_manifest(folder)
    gone = [*found.broken, *found.missing]
    _log(
        folder, [*found.problems, *(f"The manifest had: {listed[n]}  warc/{n}" for n in gone if n in listed)]
    )
    done = [] if database_is_whole else _set_database_aside(folder)
    done += [_salvage(folder, name, parts) for name, parts in found.broken.items()]
    done += [present(VerifyEvent.MISSING_DROPPED, name) for name in found.missing]
    update_manifest(folder, {**found.misdescribed, **dict.fromkeys(gone)})
    for path in stray_indexes(folder):
        path.unlink()
    done += _update_tables(folder, [*gone, *found.misdescribed])
    _log(folder, [line for event in done for line in event.lines])
    return done


def _salvage(folder: Folder, name: str, parts: list[RecordRange]) -> Event:
    """The whole records go, byte for byte, into a file with a new name: a finished one never changes."""
    path, whole = folder.warc / name, [part for part in parts if not part.fault]
    copy = folder.staging / f"{name.removesuffix('.warc.gz')}-repaired.warc.gz{OPEN_SUFFIX}"
    if whole:
        with replacing(copy, like=[path]) as scratch, scratch.open("wb") as target, path.open("rb") as source:
            for part in whole:
                source.seek(part.offset)
                for start in range(0, part.length, _BLOCK):
                    target.write(source.read(min(_BLOCK, part.length - start)))
        finish(folder, copy, read_fetches(copy))
    return present(VerifyEvent.SALVAGED, name, count=len(whole), aside=_set_aside(folder, path))


def _set_database_aside(folder: Folder) -> list[Event]:
    paths = [path for path in (folder.database, write_ahead_log(folder)) if path.exists()]
    return [*(_moved_aside(folder, path) for path in paths), present(VerifyEvent.NEW_DATABASE)]


def _update_tables(folder: Folder, outdated: list[str]) -> list[Event]:
    """Damage to a batch, to saved posts or to the database's own indexes may show only now."""
    try:
        open_store(folder)
        consistency.drop_warcs(folder, outdated)
        recover(folder, SILENT)
    except DamagedFile as error:
        if error.path.parent == folder.warc:
            raise
        is_database = error.path == folder.database
        done = _set_database_aside(folder) if is_database else [_moved_aside(folder, error.path)]
        return done + _update_tables(folder, outdated)
    consistency.drop_unresolved_rows(folder)
    check_new_versions(folder)
    if not consistency.posts_are_saved(folder):
        save_posts(folder)
    return []


def _moved_aside(folder: Folder, path: Path) -> Event:
    return present(VerifyEvent.SET_ASIDE, path.name, aside=_set_aside(folder, path))


def _set_aside(folder: Folder, path: Path) -> Path:
    folder.damaged.mkdir(exist_ok=True)
    target = folder.damaged / f"{datetime.now(UTC):%Y%m%d%H%M%S%f}-{path.name}"
    move(path, target)
    return target


def _log(folder: Folder, lines: list[str]) -> None:
    if lines:
        folder.damaged.mkdir(exist_ok=True)
        with folder.repairs.open("a", encoding="utf-8") as log:
            for line in lines:
                inside = printable(redact(line)).replace(f"{folder.root}/", "")
                log.write(f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ} {inside}\n")
