"""Recrawling captured seeds, and telling the curator what has become of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial

from ...core.events import first_few, present
from ...core.folder import Folder
from ...core.models.captures import Failure, Fetch, History, Purpose, Requisites
from ...core.models.recrawl import SeedRecrawl, is_due
from ...core.models.seeds import Liveness
from ...core.progress import Outcome, Progress
from ...core.settings import FetchSettings, RevisitSettings, Settings
from ...core.urls import bare_host
from ...engine.job import Job, Plan, Planning, Save, Split, Task
from ...engine.run import run_job
from ...extract.html.document import Document
from ...extract.pages.text import PageText
from ...fetch.client import each_by_host
from ...fetch.fetcher import Fetcher, Reuse, never
from ...fetch.responses import Response, stored_response
from ...quality.pages.changes import PageVisit, after_visit, read_anew
from ...quality.relevance.terms import terms
from ...sources.pages import document_of
from ...sources.rendering.browsing import open_browsers
from ...sources.rendering.renderer import Renderer
from ...store.queries.fetches import last_good_captures
from ...store.queries.recrawl import seed_recrawls, seeds_to_visit
from ..events.seeds import CaptureEvent
from ..steps.seed_pages import PAGES_WORTH_A_PROCESS, content_of, verdict_on
from .pages import Page, capture_page

# These may be faults of this machine's own network, so they do not say that the page is gone.
_DOUBTFUL: dict[str | None, Liveness] = {Failure.DNS: Liveness.UNREACHABLE, Failure.PROXY: Liveness.BLOCKED}
_MOST_NAMED = 20


@dataclass(frozen=True, slots=True)
class ChangeDetector:
    topic: frozenset[str]
    bounds: RevisitSettings

    @classmethod
    def of(cls, settings: Settings) -> "ChangeDetector":
        return cls(frozenset(terms(" ".join((settings.topic, *settings.about.include)))), settings.revisit)

    def seen(
        self,
        state: SeedRecrawl,
        at: datetime,
        response: Response,
        document: Document | None,
        last: Response | None = None,
    ) -> SeedRecrawl:
        """`last` is the last good capture. It is read again before a change is believed."""
        sight = _sight(state.url, at, response, document)
        seen = after_visit(state, sight, self.topic, self.bounds)
        seems_changed = sight.liveness == Liveness.LIVE and (
            seen.failures or seen.changed_at != state.changed_at
        )
        if last and seems_changed:
            state = read_anew(state, _sight(state.url, at, last, document_of(last)))
            return after_visit(state, sight, self.topic, self.bounds)
        return seen

    async def visit(
        self,
        renderer: Renderer,
        save: Save,
        state: SeedRecrawl,
        at: datetime,
        earlier: Requisites | None = None,
        reuse: Reuse = never,
        last: Response | None = None,
    ) -> tuple[SeedRecrawl, Page]:
        """Capture a seed's page. Returns its new state, which is for the caller to save."""
        seen = state

        def judge(response: Response, document: Document | None) -> str | None:
            nonlocal seen
            seen = self.seen(state, at, response, document, last)
            return seen.problem

        page = await capture_page(renderer, save, state.url, reuse, judge, earlier)
        if page.problem and seen.failures <= state.failures:  # it could not be read
            seen = state.failed(at, page.problem)
        return seen, page


def _sight(url: str, at: datetime, response: Response, document: Document | None) -> PageVisit:
    verdict, record = verdict_on(url, response, document), response.record
    sight = PageVisit(
        at=at, liveness=_DOUBTFUL.get(response.failure, verdict.liveness), detail=verdict.detail
    )
    if sight.liveness != Liveness.LIVE:
        return sight
    if record.truncated:
        return replace(sight, liveness=Liveness.BLOCKED, detail=response.problem)
    page, digest = content_of(response, document) or PageText(), record.payload_digest or ""
    title, text = page.title or "", page.text or ""
    return replace(sight, record_id=response.source.record_id, title=title, text=text, digest=digest)


def recapture(
    folder: Folder,
    settings: FetchSettings,
    detector: ChangeDetector,
    captured: Sequence[str],
    progress: Progress,
    *,
    due: bool,
) -> Outcome:
    """Visit the captured seeds that are `due`; or else all that have not just been visited."""
    before, began = seed_recrawls(folder), datetime.now(UTC)
    bounds = (
        detector.bounds if due else detector.bounds.model_copy(update={"longest": detector.bounds.shortest})
    )
    if wanted := [url for url in captured if is_due(before.get(url), bounds, began)]:
        progress.begin("Recrawling seeds", len(wanted))
        split = Split(partial(_plan, detector, wanted), "Recrawl the seeds on")
        run_job(Job(folder, Purpose.RECAPTURE, split, settings, SeedRecrawl), progress)
    return _findings(captured, wanted, before, seed_recrawls(folder), bounds)


def _plan(detector: ChangeDetector, wanted: Sequence[str], planning: Planning) -> Plan:
    seeds, cut_off = seeds_to_visit(planning.job.folder, wanted), planning.cut_off
    captures = last_good_captures(planning.job.folder)
    left = [url for url, (state, _) in seeds.items() if not (cut_off and state.checked_at >= cut_off)]

    def task(urls: list[str]) -> Task:
        return partial(_recrawl, detector, {url: (*seeds[url], captures.get(url)) for url in urls})

    return Plan.of(left, bare_host, task, PAGES_WORTH_A_PROCESS)


async def _recrawl(
    detector: ChangeDetector,
    seeds: Mapping[str, tuple[SeedRecrawl, Requisites, Fetch | None]],
    fetcher: Fetcher,
    save: Save,
) -> None:
    began = datetime.now(UTC)

    async def visit(renderer: Renderer, url: str) -> None:
        state, earlier, capture = seeds[url]
        last = capture and stored_response(fetcher.folder, History(capture))
        state, _ = await detector.visit(renderer, save, state, began, earlier, last=last)
        save(state)

    async with open_browsers(fetcher.settings) as browsers:
        await each_by_host(list(seeds), lambda url: url, partial(visit, Renderer(fetcher, browsers)))


def _findings(
    captured: Sequence[str],
    visited: Sequence[str],
    before: Mapping[str, SeedRecrawl],
    now: Mapping[str, SeedRecrawl],
    bounds: RevisitSettings,
) -> Outcome:
    outcome, states = Outcome(), [now[url] for url in captured if url in now]
    pairs = [(before[url], now[url]) for url in visited if url in before and url in now]
    if visited:
        changed = sum(old.changed_at != new.changed_at for old, new in pairs)
        outcome.counts |= {"revisited": len(visited), "changed": changed}
        outcome.add(CaptureEvent.RECRAWLED, count=len(visited), changed=changed)
    if waiting := [before[url] for url in {*captured} - {*visited}]:
        outcome.add(
            CaptureEvent.NOT_DUE, count=len(waiting), at=min(state.due_at(bounds) for state in waiting)
        )
    outcome.extend(
        present(CaptureEvent.UNFLAGGED, new.url) for old, new in pairs if old.flag and not new.flag
    )
    if flagged := [state for state in states if state.flag]:
        outcome.counts["flagged"] = len(flagged)
        outcome.add(CaptureEvent.FLAGGED_IN_ALL, count=len(flagged))
    newest_first = sorted(flagged, key=lambda state: state.flagged_since or state.checked_at, reverse=True)
    notes = [
        present(
            CaptureEvent.FLAGGED, seed.url, flag=seed.flag, since=seed.flagged_since, reason=seed.flag_reason
        )
        for seed in newest_first
    ]
    notes += [
        present(CaptureEvent.RECRAWL_FAILED, new.url, problem=new.problem)
        for _, new in pairs
        if new.problem and new.record_id and not new.flag
    ]
    return outcome.extend(first_few(notes, _MOST_NAMED, CaptureEvent.MORE))
