"""Jobs: what a worker is given, and how it does it while the loader takes in what it produces."""

import asyncio
import math
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import Any

from ..archive.writer import WarcWriter
from ..core.errors import UsageError
from ..core.folder import Folder
from ..core.models.captures import Fetch, History
from ..core.models.harvests import BlogPage, PageState
from ..core.privacy.withholding import NOTHING_WITHHELD, Withheld
from ..core.progress import Progress
from ..core.settings import FetchSettings, Settings
from ..fetch.client import Client, run_to_end, software, user_agent
from ..fetch.fetcher import Fetcher
from ..store.batches import BatchWriter
from ..store.privacy.withholdings import withheld
from ..store.snapshots import LazyHistories
from .loader import BatchLoader

Save = Callable[[Any], None]
Task = Callable[[Fetcher, Save], Awaitable[None]]

_SECONDS_BETWEEN_CHECKS = 0.5
_LONGEST_PAUSE = timedelta(days=1)


@dataclass(frozen=True, slots=True, kw_only=True)
class Job:
    """All that a worker is given. It never opens the database."""

    folder: Folder
    purpose: str  # begins the names of its WARC files
    settings: FetchSettings
    earlier: dict[str, History]
    task: Task
    unit: type = Fetch  # the kind of row by which its progress is counted
    withheld: Withheld = NOTHING_WITHHELD  # filled in when it is run, so that no stage can forget to
    cut_off: datetime | None = None  # what has been answered since then is not asked again
    room: float = math.inf  # for addresses, held or waiting. Past it, the job ends unfinished

    def counts(self, row: Any) -> bool:
        return isinstance(row, self.unit) and not (isinstance(row, Fetch) and row.url.endswith("/robots.txt"))


def fetch_settings(settings: Settings, delay: float | None) -> FetchSettings:
    if delay is not None and not 0 <= delay < float("inf"):
        raise UsageError(f"The delay cannot be {delay}: give the seconds to pause, 0 or more.")
    fetching = settings.fetch.allowing(*settings.blogs)
    return fetching if delay is None else fetching.model_copy(update={"delay": delay})


def share_out(sizes: Mapping[str, int], count: int, most_each: float = math.inf) -> list[list[str]]:
    """The names in at most `count` shares of like size, the largest first."""
    shares: list[list[str]] = [[] for _ in range(min(count, len(sizes)))]
    loads = dict.fromkeys(range(len(shares)), 0)
    for name in sorted(sizes, key=lambda name: -sizes[name]):
        lightest = min(loads, key=loads.__getitem__)
        shares[lightest].append(name)
        loads[lightest] += max(1, sizes[name])
        if len(shares[lightest]) == most_each:
            del loads[lightest]
    return shares


def run_here(job: Job, progress: Progress) -> None:
    """In this process, so its task may be a closure. Work that can grow large goes to `run_phase`."""
    intake = BatchLoader(job.folder, progress)
    work(replace(job, withheld=withheld(job.folder)), intake.look)
    intake.look(load_now=True)


def work(
    job: Job, after_batch: Callable[[], None] = lambda: None, is_wanted: Callable[[], bool] = lambda: True
) -> bool:
    """Returns whether the job was finished. If it was not, what it had done is kept all the same."""

    async def run() -> bool:
        async with _equipment(job, after_batch) as (fetcher, save):
            return await _while_there_is_room(job, fetcher, save, is_wanted)

    return run_to_end(run())


async def _while_there_is_room(job: Job, fetcher: Fetcher, save: Save, is_wanted: Callable[[], bool]) -> bool:
    waiting: set[str] = set()  # a sitemap can fill a frontier long before its pages are fetched

    def save_and_count(row: Any) -> None:
        if isinstance(row, BlogPage):
            (waiting.add if row.state == PageState.PENDING else waiting.discard)(row.page_key)
        save(row)

    def take_in(earlier: dict[str, History]) -> None:
        fetcher.heed_rests(earlier)
        if job.cut_off:
            fetcher.count_as_asked(already_answered(earlier, job.cut_off, datetime.now(UTC)))

    async def watch() -> None:
        while len(job.earlier) + len(waiting) <= job.room and is_wanted():
            await asyncio.sleep(_SECONDS_BETWEEN_CHECKS)
        limit.reschedule(0)

    if isinstance(job.earlier, LazyHistories):
        job.earlier.on_reading = take_in
    limit = asyncio.timeout(None)
    try:
        async with limit:
            watching = asyncio.create_task(watch())
            try:
                await job.task(fetcher, save_and_count)
            finally:
                watching.cancel()
    except TimeoutError:
        if not limit.expired():
            raise
    return not limit.expired()


@asynccontextmanager
async def _equipment(job: Job, after_batch: Callable[[], None]) -> AsyncIterator[tuple[Fetcher, Save]]:
    # No row may reach the database before the record that it names is safely on disk.
    batch = BatchWriter(job.folder, counts=job.counts, before=lambda: writer.sync(), after=after_batch)
    info = {
        "software": software(),
        "format": "WARC File Format 1.1",
        "conformsTo": "https://iipc.github.io/warc-specifications/specifications/warc-format/warc-1.1/",
        "isPartOf": job.folder.root.name,
        "description": f"seedloft {job.purpose}",
        "operator": job.settings.contact,
        "robots": "ignore" if job.settings.ignore_robots else "obey",
        "http-header-user-agent": user_agent(job.settings.contact),
    }
    writer = WarcWriter(job.folder, job.purpose, info, batch.add, job.settings.warc_megabytes)
    client = Client(job.settings, job.folder.staging)
    try:
        yield (
            Fetcher(
                job.folder,
                client,
                writer,
                job.earlier,
                batch.add,
                ignore_robots=job.settings.ignore_robots,
                withheld=job.withheld,
            ),
            batch.add,
        )
        writer.finish()
        batch.flush()
    finally:
        writer.abandon()
        await client.close()


def already_answered(histories: Mapping[str, History], cut_off: datetime, now: datetime) -> list[str]:
    """What a harvest that was cut off need not ask again. After a day's pause its lists are out of date."""
    answers = [past.latest for past in histories.values() if past.latest.fetched_at >= cut_off]
    if not any(now - answer.fetched_at < _LONGEST_PAUSE for answer in answers):
        return []
    return [answer.url for answer in answers if answer.settled]
