"""Archiving chosen seeds, with what they need in order to replay."""

import math
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from ...core.folder import Folder
from ...core.models.captures import SEEDS, Provenance, Purpose, Requisites
from ...core.models.recrawl import SeedRecrawl, is_due
from ...core.progress import SILENT, Outcome, Progress
from ...core.urls import bare_host
from ...engine.job import Job, Plan, Planning, Save, Split, Task, fetch_settings
from ...engine.run import run_job
from ...fetch.client import each_by_host
from ...fetch.fetcher import Fetcher, never
from ...sources.rendering.browsing import open_browsers
from ...sources.rendering.renderer import Renderer
from ...store.database import visit
from ...store.queries.provenance import provenance
from ...store.queries.recrawl import captured_seeds, seed_recrawls
from ..collection import open_collection, running
from ..collection.login import log_in
from ..events.seeds import CaptureEvent
from ..steps.gaps import note_special_captures, sum_up_gaps
from ..steps.requisites import fetch_requisites
from ..steps.seed_pages import PAGES_WORTH_A_PROCESS
from ..steps.selection import chosen_seeds
from .dead_seeds import recover_dead
from .pages import is_fresh
from .recapture import ChangeDetector, recapture
from .scopes import capture_scopes
from .summary import sum_up_capture, sum_up_scopes


def capture(
    directory: str | Path,
    *,
    top: int | None = None,
    min_score: float | None = None,
    due: bool = False,
    render: str | None = None,
    cookies: str | Path | None = None,
    delay: float | None = None,
    progress: Progress = SILENT,
) -> Outcome:
    """Archive the accepted seeds, and also the best `top` of those that reach `min_score`.

    A seed that the curator gave a wider scope is captured with the pages in that scope.
    Seeds captured earlier are recrawled. `due` leaves out those whose recrawl interval has not yet passed.
    `render` and `cookies` stand in for the settings of those names.
    """
    collection = open_collection(directory)
    folder, settings = collection.folder, fetch_settings(collection.settings, delay, render, cookies)
    detector = ChangeDetector.of(collection.settings)
    with running(folder, "capture", progress) as outcome:
        began, max_pages = datetime.now(UTC), collection.settings.capture.max_pages
        with visit(folder):
            chosen, earlier = chosen_seeds(collection, top, min_score), captured_seeds(folder)
            if not (chosen or earlier):
                return outcome.add(CaptureEvent.NONE_CHOSEN)
            waiting = _backing_off(folder, detector) if due else set()
            trying = {url: reason for url, reason in chosen.items() if url not in waiting}
        log_in(folder, settings, [*chosen, *earlier], outcome)
        if wanted := _not_captured(folder, trying):
            progress.begin("Capturing seeds", len(wanted))
            split = Split(partial(_plan, detector, wanted), "Capture the seeds on")
            run_job(Job(folder, Purpose.CAPTURE, split, settings, Requisites), progress)
        archive = collection.settings.capture.recover_dead and collection.settings.capture.recover_from
        if archive and (missed := _not_captured(folder, trying)):
            recover_dead(folder, settings, archive, missed, progress)
        findings = recapture(folder, settings, detector, earlier, progress, due=due)
        capture_scopes(folder, settings, max_pages, began, progress)
        fetch_requisites(folder, settings, {SEEDS: math.inf}, progress)
        if chosen:
            sum_up_capture(folder, list(chosen), outcome)
        sum_up_scopes(folder, settings, max_pages, outcome)
        sum_up_gaps(folder, [*chosen, *earlier], settings, outcome)
        note_special_captures(folder, began, outcome)
        outcome.counts |= findings.counts
        outcome.extend(findings.events)
    return outcome


def _backing_off(folder: Folder, detector: ChangeDetector) -> set[str]:
    now, states = datetime.now(UTC), seed_recrawls(folder).values()
    return {state.url for state in states if state.failures and not is_due(state, detector.bounds, now)}


def _not_captured(folder: Folder, chosen: dict[str, str]) -> list[Provenance]:
    with visit(folder):
        done = set(captured_seeds(folder))
        return provenance(folder, {url: reason for url, reason in chosen.items() if url not in done})


def _plan(detector: ChangeDetector, wanted: list[Provenance], planning: Planning) -> Plan:
    folder = planning.job.folder
    if planning.cut_off:
        wanted = _not_captured(folder, {why.seed: why.chosen_by for why in wanted})
    failed = {url: state for url, state in seed_recrawls(folder).items() if not state.record_id}

    def task(seeds: list[Provenance]) -> Task:
        return partial(_capture_pages, detector, seeds, failed)

    return Plan.of(wanted, lambda why: bare_host(why.seed), task, PAGES_WORTH_A_PROCESS)


async def _capture_pages(
    detector: ChangeDetector,
    seeds: Sequence[Provenance],
    tried: Mapping[str, SeedRecrawl],
    fetcher: Fetcher,
    save: Save,
) -> None:
    began = datetime.now(UTC)

    async def visit(renderer: Renderer, why: Provenance) -> None:
        state = tried.get(why.seed) or SeedRecrawl(url=why.seed, checked_at=began)
        # Do not reuse the failed response: it would count as a second visit, and double the wait.
        reuse = never if state.failures and is_due(state, detector.bounds, began) else is_fresh
        seen, page = await detector.visit(renderer, save, state, began, reuse=reuse)
        if page.response:
            fetcher.note_provenance(page.response.source, why)
        # The seed counts as captured only once this is saved, so its provenance cannot be lost.
        save(seen)

    async with open_browsers(fetcher.settings) as browsers:
        await each_by_host(seeds, lambda why: why.seed, partial(visit, Renderer(fetcher, browsers)))
