"""Making again, with no network, the tables that are read from captures."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from ...archive.reader import SEED_FIELD, stored_field
from ...core.events import SUMMARY, Event, present
from ...core.folder import Folder
from ...core.models.captures import SEEDS, Fetch, History, Purpose, Requisites
from ...core.models.recrawl import SeedRecrawl
from ...core.models.renderings import Rendering
from ...core.progress import Progress
from ...core.settings.file import read_settings
from ...core.urls import fetchable
from ...engine.job import Job, Save
from ...engine.run import run_job
from ...extract.requisites.pages import requisites
from ...fetch.fetcher import Fetcher, never
from ...fetch.offline import OfflineFetcher
from ...fetch.responses import Response, stored_response
from ...fetch.robots import RobotsExemptions
from ...sources.pages import document_of
from ...sources.rendering.renderer import Renderer
from ...sources.requisites import needs_of_style
from ...store import consistency
from ...store.capture_index import AsOf, Timeline
from ...store.database import visit
from ...store.opening import lost_since, note_rebuilt
from ...store.queries.fetches import finished_captures
from ...store.queries.runs import seed_figures
from ...store.registrations import load_registrations
from ..capture.pages import read_page
from ..capture.recapture import ChangeDetector
from ..capture.scopes import read_held_scopes
from ..collection import open_collection, running
from ..events.seeds import ScoreEvent
from ..events.upkeep import VerifyEvent
from ..extract import extract
from ..score import score
from ..steps.requisites import read_held_styles
from .past_failures import restore_failures


def rebuild(folder: Folder, progress: Progress) -> list[Event]:
    """Returns what was done."""
    done = [event for event in extract(folder.root, progress=progress).events if event.level == SUMMARY]
    with running(folder, "repair", progress):
        captured, pages = _captured_seeds(folder)
        consistency.replace_captured_seeds(folder, captured)
        rebuild_change_history(folder, captured, pages)
    if seed_figures(folder)["seeds"]:
        scored = score(folder.root, offline=True, progress=progress)
        done += scored.of(ScoreEvent.RANKED, ScoreEvent.RANKED_WITH_DECISIONS)
    with running(folder, "repair", progress):  # after scoring, which tells a seed's URL and its blog
        load_registrations(folder)
        read_held_scopes(folder)
        read_held_styles(folder, consistency.owners(folder), progress)
    if is_lost := lost_since(folder):  # after scoring, since the ranking may choose the seeds to capture
        with running(folder, "repair", progress):
            restore_failures(open_collection(folder.root))
    if is_lost and any(folder.warc.glob("score-*")) and not any(folder.social.glob("*.parquet")):
        done.append(present(VerifyEvent.POSTS_LOST, folder.social))
    note_rebuilt(folder)
    return done


def _captured_seeds(folder: Folder) -> tuple[list[Requisites], dict[str, Response]]:
    """Find the captured seeds by their provenance records, each of which refers to the page's record."""
    with visit(folder):
        held = {capture.record_id: capture for capture in finished_captures(folder)}
        recovered = {capture.url: capture for capture in held.values() if capture.recovered_from}
        pages = {
            stored_field(folder, note, SEED_FIELD): held[note.refers_to]
            for note in consistency.provenance_notes(folder)
            if note.refers_to in held
        }
    rows, opened = [], {seed: _opened(folder, page, held) for seed, page in pages.items()}
    for seed, page in opened.items():
        document = document_of(page) if pages[seed].recovered_from else None  # the others are read later
        needs = requisites(document) if document else []
        for url in needs:  # its style sheets' needs count as its own
            if (
                url in recovered
                and (style := _opened(folder, recovered[url], held)).record.mime == "text/css"
            ):
                needs += [inner for inner in needs_of_style(style) if inner not in needs]
        rows.append(Requisites(owner=SEEDS, url=seed, needs=tuple(needs)))
    return rows, opened


def _opened(folder: Folder, capture: Fetch, held: Mapping[str, Fetch]) -> Response:
    """The first release wrote a recovered copy as a revisit, whose original does not say that it is one."""
    response = stored_response(folder, History(capture, held.get(capture.refers_to or "")))
    return replace(response, record=replace(response.record, recovered_from=capture.recovered_from))


def rebuild_change_history(
    folder: Folder, captured: Iterable[Requisites], first_captures: Mapping[str, Response]
) -> None:
    settings, timeline = read_settings(folder), Timeline(folder, Purpose.RECAPTURE.reuses)
    detector, exempt = ChangeDetector.of(settings), RobotsExemptions(settings.fetch)

    async def task(_fetcher: Fetcher, save: Save) -> None:
        for seed in captured:
            await revisit(seed, first_captures[seed.url], save)

    async def revisit(seed: Requisites, first: Response, save: Save) -> None:
        state = SeedRecrawl(url=seed.url, checked_at=first.record.fetched_at)
        rows = [seed]

        def keep(row: Requisites | Rendering) -> None:
            if isinstance(row, Requisites):
                rows.append(row)
            else:
                save(row)

        then = Renderer(OfflineFetcher(folder, AsOf(timeline, first.record)))
        shown = await then.show(seed.url, first, document_of(first), never)
        if not first.record.recovered_from:
            state = detector.seen(state, state.checked_at, shown.response, shown.document)
            ignores_robots = first.url in exempt
            keep(read_page(seed.url, shown.response, shown.document, ignores_robots=ignores_robots)[1])
        if shown.rendering:
            keep(replace(shown.rendering, url=seed.url))
        for recrawl in timeline.attempts_at(fetchable(seed.url) or seed.url):
            if recrawl.is_from(Purpose.RECAPTURE):
                then = Renderer(OfflineFetcher(folder, AsOf(timeline, recrawl)))
                state, _ = await detector.visit(then, keep, state, recrawl.fetched_at, rows[-1])
        save(rows[-1])
        save(state)

    run_job(Job(folder, Purpose.RECAPTURE, task, offline=True, captures={}))
