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
from ...sources.rendering.renderer import Renderer
from ...store.capture_index import AsOf, Timeline
from ...store.queries import blogs as blog_tables
from ...store.queries.recrawl import captured_seeds, save_blog_recrawls
from ...store.queries.runs import restore_failed_run
from ...store.queries.versions import spilled_newest_posts
from ..capture.recapture import ChangeDetector
from ..capture.summary import sum_up_capture
from ..collection import Collection
from ..harvest.summary import sum_up_harvest
from ..steps.blog_task import BlogClaims, BlogTask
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
    urls = [url.strip() for url in every_blog(folder, settings)]
    with TemporaryDirectory(prefix="plan-", dir=folder.staging) as scratch:
        task = _Reaching(
            folder=folder,
            urls=(),
            settings=settings.harvest,
            earlier=blog_tables.earlier_harvests(folder),
            known=blog_tables.known_pages(folder),
            newest=spilled_newest_posts(folder, Path(scratch)),
        )
        failing = run_to_end(_failing_blogs(task, to_crawl(folder, urls), timeline))
    load_rows(folder, (blog for blog, _ in failing))
    save_blog_recrawls(folder, (state for _, state in failing))
    reached = [b for b in blog_tables.earlier_harvests(folder) if b.address in urls and not b.problem]
    sum_up_harvest(folder, reached, record_sites(folder, urls), run := Outcome(), settings.fetch)
    sum_up_rules(folder, run, no_record=FAILURE)
    restore_failed_run(folder, "harvest", ended, run)


class _Reaching(BlogTask):
    """A harvest that ends once it has found the blog at its URL."""

    async def _crawl(self, blog: Blog, *_: Any) -> Blog:  # pyright: ignore[reportIncompatibleMethodOverride]
        return blog


async def _failing_blogs(
    task: BlogTask, urls: Iterable[str], timeline: Timeline
) -> list[tuple[Blog, BlogRecrawl]]:
    found = []
    for url in urls:
        # Each harvest requests the blog's URL first and writes its own WARCs, so one WARC is one visit.
        visits = {fetch.warc_file: fetch for fetch in timeline.attempts_at(typed_url(url) or url)}
        failed: list[Blog] = []
        for visit in reversed(visits.values()):
            rows: list[Blog] = []
            then = OfflineFetcher(task.folder, AsOf(timeline, visit))
            await replace(task, urls=[url], claims=BlogClaims())(then, rows.append)
            if not rows[-1].problem:
                break
            failed.insert(0, replace(rows[-1], harvested_at=visit.fetched_at))
        if failed:
            state = BlogRecrawl(url=url, checked_at=failed[0].harvested_at)
            for blog in failed:
                state = state.failed(blog.harvested_at, blog.problem or "")
            found.append((failed[-1], state))
    return found


def _of_captures(collection: Collection) -> None:
    folder, detector = collection.folder, ChangeDetector.of(collection.settings)
    timeline = Timeline(folder, Purpose.CAPTURE.reuses, only_theirs=True)
    if not (ended := _last_at(timeline, Purpose.CAPTURE)):
        return
    chosen, captured = chosen_seeds(collection), set(captured_seeds(folder))

    async def state_of(url: str) -> SeedRecrawl:
        asked = timeline.attempts_at(fetchable(url) or url)
        # If `capture` made no request, it reused a fresh response from `score`.
        visits = [visit for visit in asked if visit.is_from(Purpose.CAPTURE)]
        state = SeedRecrawl(url=url, checked_at=ended)
        for visit in visits or [visit for visit in asked if visit.fetched_at <= ended][-1:]:
            then = Renderer(OfflineFetcher(folder, AsOf(timeline, visit)))
            state, _ = await detector.visit(then, lambda _row: None, state, visit.fetched_at)
        return state

    async def states() -> list[SeedRecrawl]:
        return [await state_of(url) for url in chosen if url not in captured]

    failed = [state for state in run_to_end(states()) if state.problem and not state.record_id]
    load_rows(
        folder, [*failed, *(Requisites(owner=SEEDS, url=w.url, needs=(), problem=w.problem) for w in failed)]
    )
    if failed and not captured:
        sum_up_capture(folder, [state.url for state in failed], run := Outcome())
        restore_failed_run(folder, "capture", ended, run)


def _last_at(timeline: Timeline, purpose: Purpose) -> datetime | None:
    fetches = (fetch for url in timeline.by_url for fetch in timeline.attempts_at(url))
    return max((fetch.fetched_at for fetch in fetches if fetch.is_from(purpose)), default=None)
