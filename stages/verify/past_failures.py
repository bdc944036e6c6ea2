"""Finding again in the WARCs what was failing when the database was lost, so that `status` still says so."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ...core.events import FAILURE
from ...core.models.captures import SEEDS, Purpose, Requisites
from ...core.models.harvests import Blog
from ...core.models.recrawl import BlogRecrawl, SeedRecrawl
from ...core.progress import Outcome
from ...core.urls import fetchable, typed_url
from ...engine.loader import load_rows
from ...fetch.client import run_to_end
from ...fetch.offline import OfflineFetcher
from ...store.capture_index import AsOf, Timeline
from ...store.queries import blogs as blog_tables
from ...store.queries.recrawl import captured_seeds, save_blog_recrawls
from ...store.queries.runs import restore_failed_run
from ...store.queries.versions import spilled_newest_posts
from ..capture import sum_up_capture
from ..capture.recapture import ChangeDetector
from ..collection import Collection
from ..harvest.summary import sum_up_harvest
from ..steps.blog_claims import BlogClaims
from ..steps.blog_task import BlogTask
from ..steps.declared_records import record_sites, to_crawl
from ..steps.rule_reports import sum_up_rules
from ..steps.selection import chosen_seeds, every_blog


def restore_failures(collection: Collection) -> None:
    """Call once blogs and captured seeds have been read again."""
    _of_harvests(collection)
    _of_captures(collection)


def _of_harvests(collection: Collection) -> None:
    folder, settings = collection.folder, collection.settings
    timeline = Timeline(folder, [Purpose.HARVEST], only_theirs=True)
    if not (ended := _last_at(timeline, Purpose.HARVEST)):
        return
    addresses = [address.strip() for address in every_blog(folder, settings)]
    with TemporaryDirectory(prefix="plan-", dir=folder.staging) as scratch:
        task = _Reaching(
            folder=folder,
            addresses=(),
            settings=settings.harvest,
            earlier=blog_tables.earlier_harvests(folder),
            known=blog_tables.known_pages(folder),
            newest=spilled_newest_posts(folder, Path(scratch)),
        )
        failing = run_to_end(_failing_blogs(task, to_crawl(folder, addresses), timeline))
    load_rows(folder, (blog for blog, _ in failing))
    save_blog_recrawls(folder, (watch for _, watch in failing))
    reached = [b for b in blog_tables.earlier_harvests(folder) if b.address in addresses and not b.problem]
    declaring, run = record_sites(folder, addresses), Outcome()
    sum_up_harvest(
        folder, [b.blog for b in reached], run, {b.blog for b in reached if b.address in declaring}
    )
    sum_up_rules(folder, run, no_record=FAILURE)
    restore_failed_run(folder, "harvest", ended, run)


class _Reaching(BlogTask):
    """A harvest that ends once it has found the blog at its address."""

    async def _crawl(self, blog: Blog, *_: Any) -> Blog:  # pyright: ignore[reportIncompatibleMethodOverride]
        return blog


async def _failing_blogs(
    task: BlogTask, addresses: Iterable[str], timeline: Timeline
) -> list[tuple[Blog, BlogRecrawl]]:
    found = []
    for address in addresses:
        # A harvest asks for the address first, and writes WARCs of its own.
        visits = {fetch.warc_file: fetch for fetch in timeline.attempts_at(typed_url(address) or address)}
        failed: list[Blog] = []
        for visit in reversed(visits.values()):
            rows: list[Blog] = []
            then = OfflineFetcher(task.folder, AsOf(timeline, visit))
            await replace(task, addresses=[address], claims=BlogClaims())(then, rows.append)
            if not rows[-1].problem:
                break
            failed.insert(0, replace(rows[-1], harvested_at=visit.fetched_at))
        if failed:
            watch = BlogRecrawl(url=address, checked_at=failed[0].harvested_at)
            for blog in failed:
                watch = watch.failed(blog.harvested_at, blog.problem or "")
            found.append((failed[-1], watch))
    return found


def _of_captures(collection: Collection) -> None:
    folder, watcher = collection.folder, ChangeDetector.of(collection.settings)
    timeline = Timeline(folder, Purpose.CAPTURE.reuses, only_theirs=True)
    if not (ended := _last_at(timeline, Purpose.CAPTURE)):
        return
    chosen, captured = chosen_seeds(collection), set(captured_seeds(folder))

    async def watch_on(url: str) -> SeedRecrawl:
        asked = timeline.attempts_at(fetchable(url) or url)
        # A capture takes a fresh answer from scoring, and then asks for nothing.
        visits = [visit for visit in asked if visit.is_from(Purpose.CAPTURE)]
        watch = SeedRecrawl(url=url, checked_at=ended)
        for visit in visits or [visit for visit in asked if visit.fetched_at <= ended][-1:]:
            then = OfflineFetcher(folder, AsOf(timeline, visit))
            watch, _ = await watcher.revisit(then, watch, (), visit.fetched_at)
        return watch

    async def watches() -> list[SeedRecrawl]:
        return [await watch_on(url) for url in chosen if url not in captured]

    failed = [watch for watch in run_to_end(watches()) if watch.problem and not watch.record_id]
    load_rows(
        folder, [*failed, *(Requisites(owner=SEEDS, url=w.url, needs=(), problem=w.problem) for w in failed)]
    )
    if failed and not captured:
        sum_up_capture(folder, [watch.url for watch in failed], run := Outcome())
        restore_failed_run(folder, "capture", ended, run)


def _last_at(timeline: Timeline, purpose: Purpose) -> datetime | None:
    fetches = (fetch for url in timeline.by_url for fetch in timeline.attempts_at(url))
    return max((fetch.fetched_at for fetch in fetches if fetch.is_from(purpose)), default=None)
