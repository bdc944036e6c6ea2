"""Archiving chosen seeds, with what they need in order to replay."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

from ...core.events import FAILURE, WARNING
from ...core.folder import Folder
from ...core.models.captures import SEEDS, History, Provenance, Purpose, Requisites
from ...core.models.recrawl import SeedRecrawl, is_due
from ...core.progress import SILENT, Outcome, Progress
from ...core.urls import bare_host, fetchable
from ...engine.job import Job, Plan, Planning, Save, Split, Task, fetch_settings, unreadable
from ...engine.run import run_job
from ...fetch.client import each_by_host
from ...fetch.fetcher import Fetcher, never
from ...sources.pages import get_page
from ...sources.requisites import requisites_of
from ...store.database import visit
from ...store.queries.fetches import capture_problems, requisite_figures
from ...store.queries.provenance import provenance, recovered_seeds, seeds_marked_noarchive
from ...store.queries.recrawl import captured_seeds, seed_recrawls
from ..collection import open_collection, running
from ..events.seeds import CaptureEvent
from ..steps.requisites import fetch_requisites
from ..steps.seed_pages import PAGES_WORTH_A_PROCESS
from ..steps.selection import chosen_seeds
from .dead_seeds import recover_dead
from .recapture import ChangeDetector, recapture

# A page fetched for scoring will do if its images are fetched this soon after it.
_FRESH = timedelta(hours=24)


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

    Seeds captured earlier are recrawled. `due` leaves out those whose recrawl interval has not yet passed.
    `render` and `cookies` stand in for the settings of those names.
    """
    collection = open_collection(directory)
    folder, settings = collection.folder, fetch_settings(collection.settings, delay, render, cookies)
    detector = ChangeDetector.of(collection.settings)
    with running(folder, "capture", progress) as outcome:
        with visit(folder):
            chosen, earlier = chosen_seeds(collection, top, min_score), captured_seeds(folder)
            if not (chosen or earlier):
                return outcome.add(CaptureEvent.NONE_CHOSEN)
            waiting = _backing_off(folder, detector) if due else set()
            trying = {url: reason for url, reason in chosen.items() if url not in waiting}
        if wanted := _not_captured(folder, trying):
            progress.begin("Capturing seeds", len(wanted))
            split = Split(partial(_plan, detector, wanted), "Capture the seeds on")
            run_job(Job(folder, Purpose.CAPTURE, split, settings, Requisites), progress)
        archive = collection.settings.capture.recover_dead and collection.settings.capture.recover_from
        if archive and (missed := _not_captured(folder, trying)):
            recover_dead(folder, settings, archive, missed, progress)
        findings = recapture(folder, settings, detector, earlier, progress, due=due)
        fetch_requisites(folder, settings, {SEEDS: math.inf}, progress)
        if chosen:
            sum_up_capture(folder, list(chosen), outcome)
        outcome.counts |= findings.counts
        outcome.extend(findings.events)
    return outcome


def _backing_off(folder: Folder, detector: ChangeDetector) -> set[str]:
    now, states = datetime.now(UTC), seed_recrawls(folder).values()
    return {state.url for state in states if state.failures and not is_due(state, detector.bounds, now)}


def _not_captured(folder: Folder, chosen: dict[str, str]) -> list[Provenance]:
    with visit(folder):
        done = {url for url, problem in capture_problems(folder).items() if not problem}
        return provenance(folder, {url: reason for url, reason in chosen.items() if url not in done})


def _plan(detector: ChangeDetector, wanted: list[Provenance], planning: Planning) -> Plan:
    folder = planning.job.folder
    if planning.cut_off:
        wanted = _not_captured(folder, {why.seed: why.chosen_by for why in wanted})
    failed = {url: state for url, state in seed_recrawls(folder).items() if not state.record_id}

    def task(seeds: list[Provenance]) -> Task:
        return partial(_capture_pages, detector, seeds, failed)

    return Plan.of(wanted, lambda why: bare_host(why.seed), task, PAGES_WORTH_A_PROCESS)


def _is_fresh(history: History) -> bool:
    latest = history.latest
    return latest.settled and not latest.truncated and datetime.now(UTC) - latest.fetched_at < _FRESH


async def _capture_pages(
    detector: ChangeDetector,
    seeds: Sequence[Provenance],
    tried: Mapping[str, SeedRecrawl],
    fetcher: Fetcher,
    save: Save,
) -> None:
    began = datetime.now(UTC)

    async def visit(why: Provenance) -> None:
        state = tried.get(why.seed) or SeedRecrawl(url=why.seed, checked_at=began)
        needs = requisites_of(SEEDS, why.seed, None)
        # Do not reuse the failed response: it would count as a second visit, and double the wait.
        reuse = never if state.failures and is_due(state, detector.bounds, began) else _is_fresh
        try:
            response, document = await get_page(fetcher, fetchable(why.seed) or why.seed, reuse)
            seen = detector.seen(state, began, response, document)
            if not seen.problem:
                needs = requisites_of(SEEDS, why.seed, document)
                fetcher.note_provenance(response.record, why)
        except Exception as error:  # one odd page must not cost the others their capture
            seen = state.failed(began, unreadable(error))
        save(replace(needs, problem=seen.problem))
        save(seen)

    await each_by_host(seeds, lambda why: why.seed, visit)


def sum_up_capture(folder: Folder, chosen: list[str], outcome: Outcome) -> None:
    with visit(folder):
        problems = capture_problems(folder)
        missed = {url: problems[url] for url in chosen if problems.get(url)}
        held, needed = requisite_figures(folder, [SEEDS])
        outcome.counts = {"chosen": len(chosen), "captured": len(chosen) - len(missed), "requisites": held}
        captured = outcome.counts["captured"]
        outcome.add(CaptureEvent.CAPTURED, count=captured, chosen=len(chosen), held=held, needed=needed)
        if recovered := len(recovered_seeds(folder).intersection(chosen)):
            outcome.counts["recovered"] = recovered
            outcome.add(CaptureEvent.RECOVERED, count=recovered)
        if unwilling := seeds_marked_noarchive(folder, chosen):
            outcome.add(CaptureEvent.NOARCHIVE, count=unwilling)
    for url, problem in missed.items():
        # Dead links among many are findings. When nothing at all was captured, the job was not done.
        outcome.add(CaptureEvent.MISSED, url, WARNING if captured else FAILURE, problem=problem)
