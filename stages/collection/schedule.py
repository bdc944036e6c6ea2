"""Which stages a collection has work for, their schedules, and when each is next due."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from hashlib import blake2b
from pathlib import Path

from filelock import FileLock, Timeout
from tzlocal import get_localzone_name

from ...core.errors import SeedloftError, UsageError
from ...core.events import Message
from ...core.folder import Folder
from ...core.progress import SILENT
from ...core.settings.schedules import Cron, Interval, read_schedule
from ...store.queries.runs import last_runs, social_figures
from . import Collection, disk_errors_explained, open_collection, running

# Each setting under [schedule], and its stages. Those that are due together run in this order.
JOB_STAGES = {
    "collect": ("collect", "score"),
    "capture": ("capture",),
    "harvest": ("harvest",),
    "verify": ("verify",),
}
_EPOCH = datetime(2020, 1, 1, tzinfo=UTC)
_SERVE_LOCK = "serve.lock"


@dataclass(frozen=True, slots=True)
class ScheduledJob:
    name: str
    stages: tuple[str, ...]  # those that the collection has work for
    wording: str
    schedule: Interval | Cron | None


def scheduled_jobs(collection: Collection) -> list[ScheduledJob]:
    """The jobs that the collection has work for, scheduled or not."""
    settings, with_work = collection.settings.schedule, {*stages_with_work(collection), "verify"}
    found = []
    for name, stages in JOB_STAGES.items():
        if wanted := tuple(stage for stage in stages if stage in with_work):
            wording = getattr(settings, name)
            found.append(
                ScheduledJob(name, wanted, wording, _schedule(wording, settings.timezone, collection.folder))
            )
    return found


def _schedule(wording: str, zone: str, folder: Folder) -> Interval | Cron | None:
    match read_schedule(wording):
        case timedelta() as every:
            # A minute of the day that the path picks, so that collections do not all wake on the hour.
            return Interval(every, _EPOCH + timedelta(minutes=int(path_mark(folder), 16) % 1440))
        case str(expression):
            return Cron(expression, zone or _local_zone())
    return None


def _local_zone() -> str:
    try:
        return get_localzone_name() or "UTC"
    except (LookupError, ValueError):
        raise UsageError(
            "This machine's time zone has no name. Set `timezone` under [schedule] in collection.toml."
        ) from None


def path_mark(folder: Folder) -> str:
    """Tells apart two collections whose folders have the same name."""
    return blake2b(bytes(folder.root.resolve()), digest_size=3).hexdigest()


def due_times(folder: Folder, among: list[ScheduledJob], now: datetime) -> dict[str, datetime]:
    """When each scheduled stage is next to run. One that never ran, or was cut off, is due at once."""
    last = {run["stage"]: run for run in last_runs(folder)}
    times = {}
    for job in among:
        if not job.schedule:
            continue
        for stage in job.stages:
            if not (run := last.get(stage)):
                times[stage] = now
            elif run["status"] == "interrupted":
                times[stage] = run["started_at"]
            else:
                times[stage] = job.schedule.next_after(run["started_at"])
    return times


def has_run_since(folder: Folder, stage: str, moment: datetime) -> bool:
    return any(
        run["stage"] == stage and run["started_at"] >= moment and run["status"] in ("done", "failed")
        for run in last_runs(folder)
    )


def record_refusal(directory: Path, stage: str, began: datetime, reason: str) -> None:
    """Record a failed run for a scheduled stage that refused to start, so that `status` shows why."""
    with suppress(SeedloftError):  # then `status` meets the same error
        folder = open_collection(directory).folder
        if not has_run_since(folder, stage, began):
            with running(folder, stage, SILENT) as outcome:
                outcome.add(Message.ERROR, text=reason)


@contextmanager
def being_served(folder: Folder) -> Iterator[None]:
    lock = FileLock(folder.staging / _SERVE_LOCK)
    with disk_errors_explained():
        folder.create()
        try:
            lock.acquire(timeout=2)  # `is_served` holds it for an instant
        except Timeout:
            raise UsageError(
                f"Another `seedloft serve` already runs the schedules of {folder.root}. Stop that one first."
            ) from None
    try:
        yield
    finally:
        lock.release()


def is_served(folder: Folder) -> bool | None:
    """None if the folder may not be written, for then the lock cannot be tried."""
    path = folder.staging / _SERVE_LOCK
    try:
        if path.exists():
            with FileLock(path, timeout=0):
                pass
    except Timeout:
        return True
    except OSError:
        return None
    return False


def stages_to_run(directory: str | Path) -> list[str]:
    collection = open_collection(directory)
    if not (stages := stages_with_work(collection)):
        raise UsageError(
            f"{directory} has no topic, no sources and no blogs. List some in {collection.folder.settings}, "
            "or add them with `seedloft collect` or `seedloft harvest`."
        )
    return stages


def stages_with_work(collection: Collection) -> list[str]:
    settings = collection.settings
    has_sources = bool(settings.sources or (settings.topic and not settings.blogs))
    has_seeds = bool(has_sources or social_figures(collection.folder)["seeds"])
    wanted = {
        "collect": has_sources,
        "score": has_seeds,
        "capture": has_seeds,
        "harvest": settings.blogs or (has_seeds and settings.harvest.accepted_blogs),
    }
    return [stage for stage, has_work in wanted.items() if has_work]
