"""Finding again in the WARCs what was failing when the database was lost, so that `status` still says so."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ...core.folder import Folder
from ...core.models.captures import SEEDS, Fetch, History, Requisites
from ...core.models.harvests import Blog
from ...core.models.recrawl import BlogRecrawl, SeedRecrawl
from ...core.progress import Outcome
from ...core.urls import fetchable, typed_url
from ...fetch.client import run_to_end
from ...fetch.fetcher import Fetcher
from ...fetch.offline import StoredFetcher
from ...store.batches import BatchWriter
from ...store.loader import load_batches
from ...store.queries import blogs as blog_tables
from ...store.queries.fetches import as_fetch, attempts
from ...store.queries.recrawl import captured_seeds, save_blog_recrawls
from ...store.queries.runs import restore_failed_run
from ...store.queries.versions import spilled_newest_posts
from ..capture import chosen_seeds, sum_up_capture
from ..capture.recapture import ChangeDetector
from ..collection import Collection
from ..steps.blog_claims import BlogClaims
from ..steps.blog_task import BlogTask
from ..steps.completeness import sum_up_harvest
from ..steps.declared_records import record_sites, to_crawl
from ..steps.rule_reports import sum_up_rules
from ..steps.wanted_blogs import every_blog
from .change_history import AsOf

Attempts = Mapping[str, list[History]]  # by URL, oldest first


def restore_failures(collection: Collection) -> None:
    """Call once blogs and captured seeds have been read again."""
    _of_harvests(collection)
    _of_captures(collection)


def _of_harvests(collection: Collection) -> None:
    folder, settings = collection.folder, collection.settings
    by_url = _attempts(folder, "harvest")
    if not (ended := _last_at(by_url, "harvest")):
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
        failing = run_to_end(_failing_blogs(task, to_crawl(folder, addresses), by_url))
    _load(folder, (blog for blog, _ in failing))
    save_blog_recrawls(folder, (watch for _, watch in failing))
    reached = [b for b in blog_tables.earlier_harvests(folder) if b.address in addresses and not b.problem]
    declaring, run = record_sites(folder, addresses), Outcome()
    sum_up_harvest(
        folder, [b.blog for b in reached], run, {b.blog for b in reached if b.address in declaring}
    )
    run.failures += sum_up_rules(folder, run)
    restore_failed_run(folder, "harvest", ended, run)


class _Reaching(BlogTask):
    """A harvest that ends once it has found the blog at its address."""

    async def _crawl(self, blog: Blog, *_: Any) -> Blog:  # pyright: ignore[reportIncompatibleMethodOverride]
        return blog


async def _failing_blogs(
    task: BlogTask, addresses: Iterable[str], by_url: Attempts
) -> list[tuple[Blog, BlogRecrawl]]:
    found = []
    for address in addresses:
        # A harvest asks for the address first, and writes WARCs of its own.
        visits = {
            past.latest.warc_file: past.latest for past in by_url.get(typed_url(address) or address, ())
        }
        failed: list[Blog] = []
        for visit in reversed(visits.values()):
            rows: list[Blog] = []
            await replace(task, addresses=[address], claims=BlogClaims())(
                _as_of(task.folder, by_url, visit), rows.append
            )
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
    by_url = _attempts(folder, "score", "capture")
    if not (ended := _last_at(by_url, "capture")):
        return
    chosen, captured = chosen_seeds(collection), set(captured_seeds(folder))

    async def watch_on(url: str) -> SeedRecrawl:
        asked = [past.latest for past in by_url.get(fetchable(url) or url, ())]
        # A capture takes a fresh answer from scoring, and then asks for nothing.
        visits = [visit for visit in asked if visit.is_from("capture")]
        watch = SeedRecrawl(url=url, checked_at=ended)
        for visit in visits or [visit for visit in asked if visit.fetched_at <= ended][-1:]:
            watch, _ = await watcher.revisit(_as_of(folder, by_url, visit), watch, (), visit.fetched_at)
        return watch

    async def watches() -> list[SeedRecrawl]:
        return [await watch_on(url) for url in chosen if url not in captured]

    failed = [watch for watch in run_to_end(watches()) if watch.problem and not watch.record_id]
    _load(
        folder, [*failed, *(Requisites(owner=SEEDS, url=w.url, needs=(), problem=w.problem) for w in failed)]
    )
    if failed and not captured:
        sum_up_capture(folder, [watch.url for watch in failed], run := Outcome())
        restore_failed_run(folder, "capture", ended, run)


def _attempts(folder: Folder, *purposes: str) -> Attempts:
    fetches = [*map(as_fetch, attempts(folder, purposes, "fetched_at, warc_offset"))]
    by_id, by_url = {fetch.record_id: fetch for fetch in fetches}, defaultdict[str, list[History]](list)
    for fetch in fetches:
        if fetch.is_from(*purposes):
            by_url[fetch.url].append(History(fetch, by_id.get(fetch.refers_to or "")))
    return by_url


def _last_at(by_url: Attempts, purpose: str) -> datetime | None:
    fetches = (past.latest for held in by_url.values() for past in held)
    return max((fetch.fetched_at for fetch in fetches if fetch.is_from(purpose)), default=None)


def _as_of(folder: Folder, by_url: Attempts, visit: Fetch) -> Fetcher:
    return StoredFetcher(folder, AsOf(by_url, visit))


def _load(folder: Folder, rows: Iterable[Any]) -> None:
    batch = BatchWriter(folder)
    for row in rows:
        batch.add(row)
    batch.flush()
    load_batches(folder)
