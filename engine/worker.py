"""A worker's side of a job: running one batch with a fetcher, and handing its rows to the loader."""

import asyncio
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from types import UnionType
from typing import Any

from ..archive.writer import WarcWriter
from ..core.folder import Folder
from ..core.models.captures import Fetch, History, Purpose
from ..core.models.harvests import BlogPage, PageState
from ..core.privacy.withholding import Withheld
from ..core.settings import FetchSettings
from ..core.urls import typed_url
from ..fetch.client import run_to_end, software, user_agent
from ..fetch.cookies.jar import CookieJar
from ..fetch.fetcher import Halted
from ..fetch.live import LiveFetcher
from ..fetch.offline import OfflineFetcher
from ..fetch.session import Session
from ..store.batches import BatchWriter
from ..store.capture_index import CaptureIndex
from .job import RunSettings, Save, Task, stand_in_of

_SECONDS_BETWEEN_CHECKS = 0.5
_LONGEST_PAUSE = timedelta(days=1)


@dataclass(frozen=True, slots=True, kw_only=True)
class Live:
    """What a batch needs in order to fetch from the web."""

    purpose: Purpose
    settings: FetchSettings
    cookies: CookieJar
    captures: CaptureIndex
    withheld: Withheld
    cut_off: datetime | None = None
    url_limit: float = math.inf  # on those held or waiting. Past it, the batch ends unfinished


@dataclass(frozen=True, slots=True)
class Batch:
    """All that a worker is given. It never opens the database."""

    folder: Folder
    task: Task
    unit: type | UnionType
    source: Live | Mapping[str, History]  # the web, or else these captures

    def counts(self, row: Any) -> bool:
        return isinstance(row, self.unit) and not (isinstance(row, Fetch) and row.url.endswith("/robots.txt"))


def work(
    batch: Batch, after_rows: Callable[[], None] = lambda: None, is_wanted: Callable[[], bool] = lambda: True
) -> bool:
    """Returns whether the batch was finished. If it was not, what it had done is kept all the same."""
    if isinstance(batch.source, Live):
        return run_to_end(_fetch(batch, batch.source, after_rows, is_wanted))
    return run_to_end(_read(batch, batch.source, after_rows))


async def _read(batch: Batch, captures: Mapping[str, History], after_rows: Callable[[], None]) -> bool:
    rows = BatchWriter(batch.folder, counts=batch.counts, after=after_rows)
    await batch.task(OfflineFetcher(batch.folder, captures), rows.add)
    rows.flush()
    return True


async def _fetch(
    batch: Batch, live: Live, after_rows: Callable[[], None], is_wanted: Callable[[], bool]
) -> bool:
    folder, settings = batch.folder, live.settings
    # No row may reach the database before the record that it names is safely on disk.
    rows = BatchWriter(folder, counts=batch.counts, before=lambda: writer.sync(), after=after_rows)
    writer = WarcWriter(folder, live.purpose, _crawl_info(folder, live), rows.add, settings.warc_megabytes)
    client = Session(settings, folder.staging, live.cookies)
    client.retries_after_429 = not isinstance(settings, RunSettings) or settings.retries_after_429
    try:
        fetcher = (stand_in.fetcher if (stand_in := stand_in_of(settings)) else LiveFetcher)(
            folder, settings, client, writer, live.captures, rows.add, withheld=live.withheld
        )
        is_finished = await _within_limit(batch.task, live, fetcher, rows.add, is_wanted)
        writer.finish()
        rows.flush()
        return is_finished
    except Halted:
        writer.finish()
        rows.flush()
        raise
    finally:
        writer.abandon()
        await client.close()


async def _within_limit(
    task: Task, live: Live, fetcher: LiveFetcher, save: Save, is_wanted: Callable[[], bool]
) -> bool:
    waiting: set[str] = set()  # a sitemap can fill a frontier long before its pages are fetched

    def save_and_count(row: Any) -> None:
        if isinstance(row, BlogPage):
            (waiting.add if row.state == PageState.PENDING else waiting.discard)(row.page_key)
        save(row)

    def meet_host(earlier: Mapping[str, History]) -> None:
        fetcher.honour_retry_after(earlier)
        if live.cut_off:
            fetcher.count_as_asked(_fetched_since(earlier, live.cut_off, datetime.now(UTC)))

    async def watch() -> None:
        while len(live.captures.loaded) + len(waiting) <= live.url_limit and is_wanted():
            await asyncio.sleep(_SECONDS_BETWEEN_CHECKS)
        limit.reschedule(0)

    live.captures.on_load = meet_host
    limit = asyncio.timeout(None)
    try:
        async with limit:
            watching = asyncio.create_task(watch())
            try:
                await task(fetcher, save_and_count)
            finally:
                watching.cancel()
    except TimeoutError:
        if not limit.expired():
            raise
    return not limit.expired()


def _fetched_since(histories: Mapping[str, History], cut_off: datetime, now: datetime) -> list[str]:
    """The URLs that a resumed job need not request again. After a day's pause, they are out of date."""
    fetches = [past.latest for past in histories.values() if past.latest.fetched_at >= cut_off]
    if not any(now - fetch.fetched_at < _LONGEST_PAUSE for fetch in fetches):
        return []
    return [fetch.url for fetch in fetches if fetch.settled]


def _robots_policy(settings: FetchSettings) -> str:
    if settings.ignore_robots:
        return "ignore"
    sites = " ".join(filter(None, map(typed_url, settings.ignore_robots_on)))
    return f"ignore on {sites} and obey elsewhere" if sites else "obey"


def warcinfo(folder: Folder, purpose: str) -> dict[str, str]:
    return {
        "software": software(),
        "format": "WARC File Format 1.1",
        "conformsTo": "https://iipc.github.io/warc-specifications/specifications/warc-format/warc-1.1/",
        "isPartOf": folder.root.name,
        "description": f"seedloft {purpose}",
    }


def _crawl_info(folder: Folder, live: Live) -> dict[str, str]:
    return warcinfo(folder, live.purpose) | {
        "operator": live.settings.contact,
        "robots": _robots_policy(live.settings),
        "http-header-user-agent": user_agent(live.settings.contact),
    }
