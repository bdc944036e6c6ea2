"""Checking that a collection is what was written, and repairing it."""

import os
from collections.abc import Collection
from contextlib import nullcontext
from pathlib import Path

from ...core.errors import DamagedFile
from ...core.events import WARNING, Event
from ...core.folder import Folder
from ...core.progress import SILENT, Outcome, Progress
from ...store import consistency
from ...store.opening import open_store
from ...store.schema import bring_up_to_date
from ..collection import collection_lock, disk_errors_explained, find_collection, loss_events, recorded
from ..collection.recovery import recover
from ..events.upkeep import VerifyEvent
from .inspection import Findings, inspect
from .repair import mend


def verify(directory: str | Path, *, repair: bool = False, progress: Progress = SILENT) -> Outcome:
    """Check record digests, the manifest, the index and the tables. Each fault is one of the `failures`.

    With `repair`, they are mended and become `warnings`, and `failures` has what a second check still finds.
    """
    folder = find_collection(directory)
    with disk_errors_explained():
        with collection_lock(folder, progress) if repair or _is_writable(folder) else nullcontext():
            found, database_is_whole = _check(folder, progress)
            if not repair:
                return _outcome(directory, found).extend([] if found.problems else loss_events(folder))
            progress.begin("Repairing")
            done = mend(folder, found, database_is_whole=database_is_whole)
        from .rebuild import rebuild

        done += rebuild(folder, progress)
        with collection_lock(folder, progress):
            again, _ = _check(folder, progress, skip=found.whole)
    return _outcome_of_repair(directory, found, done, again)


def _is_writable(folder: Folder) -> bool:
    return os.access(folder.root, os.W_OK)


def _check(folder: Folder, progress: Progress, skip: Collection[str] = ()) -> tuple[Findings, bool]:
    """Returns the findings, and whether the database is whole."""
    troubles, database_is_whole = _get_ready(folder, progress)
    can_record = database_is_whole and _is_writable(folder)
    with recorded(folder, "verify") if can_record else nullcontext(Outcome()) as run:
        found = inspect(folder, progress, tables=database_is_whole, skip=skip)
        found.problems[:0] = troubles
        run.counts = _counts(found)
        found.problems = run.add(
            VerifyEvent.PROBLEMS, problems=found.problems
        ).failures  # redacted at the end
    return found, database_is_whole


def _get_ready(folder: Folder, progress: Progress) -> tuple[list[str], bool]:
    """Recover from any crash first, since unfinished work is no damage. Returns the problems met."""
    if not folder.database.exists():
        return [f"{folder.database} is missing."], False
    try:
        consistency.read_every_table(folder)
        if _is_writable(folder):
            open_store(folder)
            recover(folder, progress)
        else:
            bring_up_to_date(folder, views=False)
        if not consistency.posts_are_saved(folder):
            return [f"{folder.social} does not hold the posts that the tables do."], True
    except DamagedFile as error:
        is_inspected_next = error.path.parent == folder.warc
        return [] if is_inspected_next else [error.finding], error.path != folder.database
    return [], True


def _counts(found: Findings) -> dict[str, int]:
    warcs = len(found.whole) + len(found.misdescribed) + len(found.broken)
    return {"warcs": warcs, "records": found.records, "problems": len(found.problems)}


def _outcome(directory: str | Path, found: Findings) -> Outcome:
    outcome = Outcome(counts=_counts(found))
    if not found.problems:
        return outcome.add(VerifyEvent.WHOLE, **outcome.counts)
    outcome.add(VerifyEvent.DAMAGED, **outcome.counts).add(VerifyEvent.TO_REPAIR, directory=directory)
    return outcome.add(VerifyEvent.PROBLEMS, problems=found.problems)


def _outcome_of_repair(directory: str | Path, found: Findings, done: list[Event], again: Findings) -> Outcome:
    counts = _counts(found) | {"problems": len(again.problems), "repaired": len(found.problems)}
    outcome = (
        Outcome(counts=counts).add(VerifyEvent.PROBLEMS, None, WARNING, problems=found.problems).extend(done)
    )
    if found.broken or found.missing:
        outcome.add(VerifyEvent.LOSSES_LISTED, Folder(Path(directory)).repairs)
    if again.problems:
        return outcome.add(VerifyEvent.PROBLEMS, problems=again.problems)
    return outcome.add(VerifyEvent.REPAIRED)
