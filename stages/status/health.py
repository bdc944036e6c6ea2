"""Whether a collection is being kept up: each stage's last run, what is due, what fails, and disk use."""

import os
import shutil
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from ...archive.files import finished_warcs
from ...archive.reader import OPEN_SUFFIX
from ...core.events import present
from ...core.files import modified_at
from ...core.folder import Folder
from ...core.models.recrawl import QueuedRecrawl
from ...core.settings.schedules import Interval
from ...store.database import Row
from ...store.opening import lost_since
from ...store.queries.runs import last_runs, standing_failures
from ..collection import Collection, loss_events
from ..collection.schedule import ScheduledJob, due_times, is_served, scheduled_jobs
from ..events.blogs import HarvestEvent
from ..events.upkeep import CollectionEvent
from ..notify.state import undelivered
from .recrawl_queue import recrawl_queue

_GRACE = timedelta(hours=1)
_LEEWAY = 1.05  # so that a month of 31 days passes for 30
_FETCHING, _LONGEST_SILENCE = ("score", "capture", "harvest"), timedelta(hours=6)


@dataclass(frozen=True, slots=True, kw_only=True)
class StageHealth:
    status: str | None
    started_at: datetime | None
    finished_at: datetime | None
    last_success_at: datetime | None
    schedule: str | None
    due_at: datetime | None
    overdue: bool


@dataclass(frozen=True, slots=True)
class Failing:
    stage: str
    message: str
    since: datetime


@dataclass(frozen=True, slots=True)
class Finding:
    """A seed or blog in trouble, which is for the curator to judge and no fault of the run."""

    kind: str
    url: str
    flag: str | None
    problem: str | None
    since: datetime | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Health:
    checked_at: datetime
    healthy: bool
    served: bool | None
    stages: dict[str, StageHealth]
    due: dict[str, int]
    failing: list[Failing]
    findings: list[Finding]
    disk: dict[str, int]


def health(collection: Collection, now: datetime) -> Health:
    folder = collection.folder
    disk = _disk_use(folder)  # before the first query, which locks the database for the rest of a visit
    planned = scheduled_jobs(collection)
    last = {run["stage"]: run for run in last_runs(folder)}
    wordings = {stage: job.wording for job in planned for stage in job.stages}
    due, served = due_times(folder, planned, now), is_served(folder)
    waiting = {stage: _had_work_by(folder, stage) for stage in due.keys() - last.keys()}
    expected = due | _expected_after(planned, _starts(last) | waiting, served)
    due |= {stage: min(due[stage], expected[stage]) for stage in waiting}
    is_busy = any(
        run["status"] == "running" for run in last.values()
    )  # then a stage that is due is only waiting
    stages = {
        stage: StageHealth(
            **{
                name: last.get(stage, {}).get(name)
                for name in ("status", "started_at", "finished_at", "last_success_at")
            },
            schedule=wordings.get(stage),
            due_at=due.get(stage),
            overdue=not is_busy and now - expected.get(stage, now) > _GRACE,
        )
        for stage in {**wordings, **last}
    }
    # Only scheduled stages count. A failed import, which is not repeated, would be failing for ever.
    failing = [Failing(**row) for row in standing_failures(folder) if row["stage"] in wordings]
    if lost := lost_since(folder):
        failing += [Failing("verify", event.lines[0], lost) for event in loss_events(folder)]
    failing += [
        Failing("notify", outbox.as_event().lines[0], outbox.waiting[0].made_at)
        for outbox in undelivered(folder, now)
    ]
    visits, named = recrawl_queue(collection, now), set(map(str.strip, collection.settings.blogs))
    troubled = [visit for visit in visits if visit.flag or visit.failing_since]
    failed_blogs = [visit for visit in troubled if visit.kind == "blog" and visit.url in named]
    failing = _with_blogs(failing + _stalled(folder, last, now), failed_blogs)
    return Health(
        checked_at=now,
        healthy=not failing and not any(stage.overdue for stage in stages.values()),
        served=served,
        stages=stages,
        due={
            f"{kind}s": sum(visit.due for visit in visits if visit.kind == kind) for kind in ("blog", "seed")
        },
        failing=failing,
        findings=[
            Finding(visit.kind, visit.url, visit.flag, visit.problem, visit.failing_since)
            for visit in sorted(troubled, key=lambda visit: not visit.flag)
            if visit.kind == "seed" or visit.url not in named
        ],
        disk=disk,
    )


def _starts(last: dict[str, Row]) -> dict[str, datetime]:
    return {stage: run["started_at"] for stage, run in last.items() if run["status"] != "interrupted"}


def _had_work_by(folder: Folder, stage: str) -> datetime:
    """When a stage last got new work: from the settings or, for seeds, from the curator's decisions."""
    files = [folder.settings, *([folder.decisions] if stage in ("score", "capture") else [])]
    return max(modified_at(file) for file in files if file.exists())


def _expected_after(
    planned: list[ScheduledJob], starts: dict[str, datetime], served: bool | None
) -> dict[str, datetime]:
    """When each stage should have run again. Cron keeps the intervals of `serve`, but not its times."""
    return {
        stage: starts[stage] + schedule.every * _LEEWAY
        if isinstance(schedule, Interval) and not served
        else schedule.next_after(starts[stage])
        for job in planned
        if (schedule := job.schedule)
        for stage in starts.keys() & job.stages
    }


def _stalled(folder: Folder, last: dict[str, Row], now: datetime) -> list[Failing]:
    """Runs that seem to hang. One holds up the other stages, which then never show as overdue."""
    (message,) = present(CollectionEvent.STALLED).lines
    at_work = [run for stage, run in last.items() if stage in _FETCHING and run["status"] == "running"]
    signs = {run["stage"]: max([run["started_at"], *_warcs_written_at(folder)]) for run in at_work}
    return [Failing(stage, message, at) for stage, at in signs.items() if now - at > _LONGEST_SILENCE]


def _warcs_written_at(folder: Folder) -> list[datetime]:
    times = []
    for file in [*folder.staging.glob(f"*{OPEN_SUFFIX}"), *finished_warcs(folder)]:
        with suppress(OSError):  # the run may rename it meanwhile
            times.append(modified_at(file))
    return times


def _with_blogs(of_runs: list[Failing], blogs: list[QueuedRecrawl]) -> list[Failing]:
    """Add the failing blogs. They are tried less and less often, so the last run may have skipped them."""
    urls = {blog.url for blog in blogs}
    # A run's failures are stored as sentences. Those that name such a blog give way to its own state.
    failing = [
        fault
        for fault in of_runs
        if fault.stage != "harvest" or urls.isdisjoint(word.rstrip(":") for word in fault.message.split())
    ]
    failing += [
        Failing(
            "harvest", present(HarvestEvent.FAILING, blog.url, problem=blog.problem or "").lines[0], since
        )
        for blog in blogs
        if (since := blog.failing_since)
    ]
    return sorted(failing, key=lambda fault: fault.since)


def _disk_use(folder: Folder) -> dict[str, int]:
    parts = {"warc": _bytes(folder.warc), "database": _bytes(folder.database), "index": _bytes(folder.index)}
    counted_apart = (folder.warc, folder.database, folder.index)
    parts["other"] = sum(_bytes(path) for path in folder.root.iterdir() if path not in counted_apart)
    return {"total": sum(parts.values()), **parts, "free": shutil.disk_usage(folder.root).free}


def _bytes(path: Path) -> int:
    total = 0
    for file in [Path(place, name) for place, _, names in os.walk(path) for name in names] or [path]:
        with suppress(OSError):  # a run may rename it meanwhile
            total += file.stat().st_size if file.is_file() else 0
    return total
