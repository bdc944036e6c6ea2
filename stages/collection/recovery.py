"""Bringing the tables up to date with the folder after a crash, or after the database was lost."""

from ...archive.files import salvage_abandoned
from ...core.events import present
from ...core.folder import Folder
from ...core.progress import Outcome, Progress, say
from ...engine.recovery import sweep, take_up_warcs
from ...store.loader import load_batches
from ...store.queries.runs import close_dead_runs, has_loose_ends
from ..events.upkeep import CollectionEvent
from .grouping import regroup
from .versions import check_new_versions


def recover(folder: Folder, progress: Progress) -> None:
    """Call with the collection lock held."""
    sweep(folder)
    salvage_abandoned(folder)
    load_batches(folder)
    if not has_loose_ends(folder):
        return
    if kept := take_up_warcs(folder):
        say(progress, present(CollectionEvent.RECOVERED, count=kept))
    regroup(folder, erased := Outcome())
    say(progress, *erased.events)
    check_new_versions(folder)
    close_dead_runs(folder)
