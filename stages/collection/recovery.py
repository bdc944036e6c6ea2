"""Bringing the tables level with the folder after a crash, or after the database was lost."""

from ...archive.files import salvage_abandoned
from ...core.folder import Folder
from ...core.progress import Outcome, Progress
from ...core.wording import counted
from ...engine.recovery import sweep, take_up_warcs
from ...store.loader import load_batches
from ...store.queries.runs import close_dead_runs, has_loose_ends
from .grouping import regroup
from .versions import check_new_versions


def recover(folder: Folder, progress: Progress) -> None:
    """Call with the collection's work lock held."""
    sweep(folder)
    salvage_abandoned(folder)
    load_batches(folder)
    if not has_loose_ends(folder):
        return
    if kept := take_up_warcs(folder):
        progress.say(f"Took up {counted(kept, 'record')} from an earlier run's WARC files.")
    regroup(folder, erased := Outcome())
    for line in (*erased.summary, *erased.warnings, *erased.failures):
        progress.say(line)
    check_new_versions(folder)
    close_dead_runs(folder)
