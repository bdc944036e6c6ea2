"""Reading from a collection what is failing and what is dead."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime

from ...core.errors import SeedloftError
from ...core.folder import Folder
from ...core.models.recrawl import Flag
from ...core.progress import Outcome
from ...store.database import visit
from ...store.queries.blogs import earlier_harvests
from ...store.queries.recrawl import captured_seeds, seed_recrawls
from ...store.queries.runs import last_runs
from ..collection import loss_events, open_collection
from ..events.notify import NotifyEvent
from ..events.upkeep import VerifyEvent
from ..status.recrawl_queue import recrawl_queue
from .changes import NETWORK, NEVER, STARTING, Changes, failure_of, is_cut_off
from .state import State


def find_changes(folder: Folder, state: State, outcomes: Mapping[str, Outcome], now: datetime) -> Changes:
    """What has changed since `state`, which is brought up to date."""
    changes, since = Changes(), state.checked_at or NEVER
    try:
        collection = open_collection(folder.root)
        with visit(folder):
            queue, blogs, runs = recrawl_queue(collection, now), earlier_harvests(folder), last_runs(folder)
            changes.held = {*captured_seeds(folder), *(blog.address for blog in blogs if blog.ever_reached)}
            seeds = seed_recrawls(folder).values()
            losses = [line for event in loss_events(folder) for line in event.lines]
    except Exception as error:
        # Every job then fails for the one reason, which is one change.
        failed = next((outcome for outcome in outcomes.values() if outcome.failures), failure_of(error))
        state.failing = changes.note_jobs(state.failing, {STARTING: failed}, ())
        return changes
    unmended = {
        page.url
        for page in queue
        if page.kind == "blog" and (page.failing_since or (page.checked_at or now) < since)
    }
    unmended |= {blog.blog for blog in blogs if blog.address in unmended}
    silent = {
        seed.url for seed in seeds if seed.failures and not seed.times_gone and seed.flag in (None, Flag.DIED)
    }
    latest = {STARTING: Outcome(), NETWORK: Outcome(), **outcomes}
    if is_cut_off(queue, silent):
        latest[NETWORK], state.cut_off_at = Outcome().add(NotifyEvent.CUT_OFF), now
    # `run` does not verify, so a check that was typed counts too. A new database passes before its repair.
    checks = [run for run in runs if run["stage"] == "verify" and (run["finished_at"] or NEVER) > since]
    if damage := losses or [line for run in checks for line in run["failures"] or ()]:
        latest["verify"] = Outcome().add(VerifyEvent.PROBLEMS, problems=damage)
    elif any(run["status"] == "done" for run in checks):
        latest.setdefault("verify", Outcome())
    state.failing = changes.note_jobs(state.failing, latest, unmended)
    judged = [page for page in queue if page.url not in silent or (page.checked_at or now) > state.cut_off_at]
    state.dead = changes.note_pages(state.dead, judged, set(map(str.strip, collection.settings.blogs)))
    state.checked_at = now
    return changes


def killed_stages(folder: Folder) -> set[str]:
    """Those whose last run has no end. Ctrl-C records one."""
    with suppress(SeedloftError):  # the run that follows reports an unreadable collection
        last = last_runs(open_collection(folder.root).folder)
        return {run["stage"] for run in last if run["status"] == "interrupted" and not run["finished_at"]}
    return set()
