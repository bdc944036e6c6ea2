"""Capturing the further pages of seeds to which the curator gave a scope wider than the page.

No frontier is stored. Each run walks from the seed again, and reads what is held from the WARCs. So one
walk serves a first capture, a run that carries on, a widened scope, a recrawl and a rebuild.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial

from ...core.folder import Folder
from ...core.models.captures import SEEDS, Failure, History, Purpose, Requisites
from ...core.models.renderings import Rendering
from ...core.models.seeds import Liveness
from ...core.progress import Progress
from ...core.settings import FetchSettings
from ...core.urls import fetchable, hostname, origin, path_of, registered_domain
from ...core.urls.identity import page_key
from ...core.urls.scopes import NOT_REACHED, TRAPPED, covers
from ...engine.job import Job, Plan, Planning, Save, Split, Task, grouped
from ...engine.run import run_job
from ...extract.html.document import Document
from ...fetch.client import all_of
from ...fetch.fetcher import Fetcher, Reuse, if_held
from ...fetch.responses import Response
from ...sources.blogs.scope import Scope
from ...sources.blogs.sitemaps import walk_sitemaps
from ...sources.rendering.browsing import open_browsers
from ...sources.rendering.renderer import Renderer
from ...sources.scope_frontier import ScopeFrontier
from ...store.curation.overview import rejected_keys
from ...store.queries.provenance import SeedScope, drop_misses_outside, held_pages, page_rows, seed_scopes
from ...store.queries.recrawl import seed_recrawls
from ..steps.seed_pages import verdict_on
from .pages import capture_page, is_fresh

_SCOPES_WORTH_A_PROCESS = 8
_MOST_FROM_SITEMAPS = 50_000


def capture_scopes(
    folder: Folder, settings: FetchSettings, max_pages: int, since: datetime, progress: Progress
) -> None:
    """A scope's pages are recrawled if its seed has been visited `since` then."""
    scopes = seed_scopes(folder)
    drop_misses_outside(folder, scopes)
    if live := [scope for scope in scopes if scope.is_live]:
        progress.begin("Capturing pages in the seeds' scopes")
        split = Split(partial(_plan, live, max_pages, since), "Capture the scopes on")
        run_job(Job(folder, Purpose.CAPTURE, split, settings), progress)


def read_held_scopes(folder: Folder) -> None:
    """Make the rows of the pages in scope from the WARCs, with no request."""
    if scopes := seed_scopes(folder):
        task = _task(folder, scopes, 0, datetime.now(UTC), held_pages(folder))
        run_job(Job(folder, Purpose.CAPTURE, task, offline=True))


def _plan(scopes: list[SeedScope], max_pages: int, since: datetime, planning: Planning) -> Plan:
    task = partial(_task, planning.job.folder, max_pages=max_pages, since=since)
    return Plan.of(scopes, _domain, task, _SCOPES_WORTH_A_PROCESS)


def _domain(scope: SeedScope) -> str:
    """Scopes on one domain may overlap, so they take turns."""
    return registered_domain(hostname(scope.prefix))


def _task(
    folder: Folder,
    scopes: list[SeedScope],
    max_pages: int,
    since: datetime,
    held: Sequence[str] | None = None,
) -> Task:
    states = seed_recrawls(folder)
    crawl = _Crawl(
        rows={page_key(row.url): row for row in page_rows(folder, scopes)},
        seeds=set(states),
        visited={url for url, state in states.items() if state.checked_at >= since and not state.failures},
        rejected=rejected_keys(folder),
        max_pages=max_pages,
        since=since,
        held=held,
    )
    return partial(_walk_all, crawl, scopes)


@dataclass(frozen=True, slots=True, kw_only=True)
class _Crawl:
    """What the walks of one batch share."""

    rows: dict[str, Requisites]  # by page key
    seeds: Collection[str]  # these have visits and rows of their own
    visited: Collection[str]  # the seeds that this run has captured or recrawled
    rejected: Collection[str]  # page keys
    max_pages: int
    since: datetime
    held: Sequence[str] | None  # in a rebuild, the pages in the WARCs


async def _walk_all(crawl: _Crawl, scopes: Sequence[SeedScope], fetcher: Fetcher, save: Save) -> None:
    async def in_turn(renderer: Renderer, group: Sequence[SeedScope]) -> None:
        for scope in group:
            await _Walk(crawl, scope, renderer, save).run()

    async with open_browsers(fetcher.settings) as browsers:
        await all_of(
            in_turn(Renderer(fetcher, browsers), group) for group in grouped(scopes, _domain).values()
        )


class _Walk:
    def __init__(self, crawl: _Crawl, scope: SeedScope, renderer: Renderer, save: Save) -> None:
        self._crawl, self._scope, self._save_row = crawl, scope, save
        self._renderer, self._fetcher = renderer, renderer.fetcher
        self._frontier = ScopeFrontier(scope.scope, self._is_barred)
        self._known = [row for row in crawl.rows.values() if covers(scope.scope, row.url)]
        self._asked: Counter[bool] = Counter()  # by whether the page was held before
        self._is_seed_visited = any(seed in crawl.visited for seed in scope.seeds)
        # A first pass is finished before any page is requested again.
        self._is_recrawl = self._is_seed_visited and self._is_finished()

    async def run(self) -> None:
        for seed in self._scope.seeds:  # a seed may itself lie outside its scope, or be a file
            await self._visit(seed)
        await self._drain()
        # Crawlers start from the folder too. Nothing links to it, so it is no gap if the site has none.
        if self._frontier.offer([self._scope.prefix]):
            await self._visit(next(iter(self._frontier)), is_guess=True)
            await self._drain()
        # The site may have dropped its links to pages that were met before.
        self._frontier.offer(row.url for row in self._known if row.problem != TRAPPED)
        self._frontier.offer(self._crawl.held or ())
        await self._drain()
        if self._wants_sitemaps():
            await self._offer_sitemaps()
            await self._drain()

    async def _drain(self) -> None:
        for url in self._frontier:
            await self._visit(url)

    async def _visit(self, url: str, *, is_guess: bool = False) -> None:
        row = self._crawl.rows.get(page_key(url))
        url = row.url if row and url not in self._crawl.seeds else url
        is_seed, was_held = url in self._crawl.seeds, row is not None and not row.problem
        if not (is_seed or was_held) and self._frontier.is_trap(url):
            self._note(url, TRAPPED)
            return
        if (reuse := _always if is_seed else self._reuse(url, was_held=was_held)) is None:
            return

        def save(new: Requisites | Rendering) -> None:
            if isinstance(new, Rendering):
                self._save_row(new)
            elif not (is_seed or (is_guess and new.problem)):
                self._save(new)

        page = await capture_page(self._renderer, save, url, reuse, partial(_problem, url), row)
        past = self._history(url)
        if past and not is_seed and self._is_of_this_run(past) and past.latest.failure != Failure.ROBOTS:
            self._asked[was_held] += 1
        for found in self._frontier.follow(url, page.document, page.links, page.needs):
            self._note(found, NOT_REACHED)

    def _reuse(self, url: str, *, was_held: bool) -> Reuse | None:
        """Which earlier response will do. None if there is none, and the limit forbids a request."""
        may_ask = self._asked[was_held] < self._crawl.max_pages
        if was_held:
            return self._is_of_this_run if self._is_recrawl and may_ask else _always
        if may_ask:
            return self._if_tried
        return _always if self._crawl.held is not None and self._history(url) else None

    def _if_tried(self, history: History) -> bool:
        if not history.latest.is_from(Purpose.CAPTURE):
            return is_fresh(history)
        if self._is_recrawl and history.latest.succeeded:  # it may have been a notice or a wall
            return self._is_of_this_run(history)
        return if_held(history)

    def _is_of_this_run(self, history: History) -> bool:
        return history.latest.fetched_at >= self._crawl.since

    def _is_finished(self) -> bool:
        rows = self._crawl.rows.values()
        return not any(row.problem == NOT_REACHED and covers(self._scope.scope, row.url) for row in rows)

    def _wants_sitemaps(self) -> bool:
        """A large site's sitemaps take thousands of requests, so they wait until its links have run out."""
        if path_of(self._scope.prefix) != "/":
            return False
        if self._crawl.held is not None:
            return True
        may_have_changed = (
            self._is_seed_visited or self._asked.total() > 0 or len(self._known) <= len(self._scope.seeds)
        )
        return may_have_changed and self._is_finished()

    async def _offer_sitemaps(self) -> None:
        offered = 0
        async for location, _ in walk_sitemaps(self._fetcher, Scope(origin(self._scope.prefix), "/")):
            for found in self._frontier.offer([location.url]):
                self._note(found, NOT_REACHED)
                offered += 1
            if offered >= _MOST_FROM_SITEMAPS:
                break

    def _note(self, url: str, problem: str) -> None:
        """Give a row to a page that has not been requested, so that it counts as missing."""
        row = self._crawl.rows.get(page_key(url))
        if row is None or (row.problem in (NOT_REACHED, TRAPPED) and row.problem != problem):
            self._save(Requisites(owner=SEEDS, url=row.url if row else url, needs=(), problem=problem))

    def _save(self, row: Requisites) -> None:
        self._crawl.rows[page_key(row.url)] = row
        self._save_row(row)

    def _history(self, url: str) -> History | None:
        return self._fetcher.histories.get(url) or self._fetcher.histories.get(fetchable(url) or url)

    def _is_barred(self, url: str) -> bool:
        return url in self._fetcher.withheld or page_key(url) in self._crawl.rejected


def _always(_history: History) -> bool:
    return True


def _problem(url: str, response: Response, document: Document | None) -> str | None:
    verdict = verdict_on(url, response, document, is_seed=False)
    if verdict.liveness != Liveness.LIVE:
        return verdict.detail
    return response.problem if response.record.truncated else None
