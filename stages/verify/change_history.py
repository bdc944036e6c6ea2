"""Rebuilding each captured seed's change history from the recrawls in the WARCs."""

from collections.abc import Iterable, Mapping

from ...core.folder import Folder
from ...core.models.captures import SEEDS, Purpose, Requisites
from ...core.models.recrawl import SeedRecrawl
from ...core.settings.file import read_settings
from ...core.urls import fetchable
from ...engine.job import Job, Save
from ...engine.run import run_job
from ...fetch.fetcher import Fetcher
from ...fetch.offline import OfflineFetcher
from ...fetch.responses import Response
from ...sources.pages import document_of
from ...store.capture_index import AsOf, Timeline
from ..capture.recapture import ChangeDetector


def rebuild_change_history(
    folder: Folder, captured: Iterable[Requisites], first_captures: Mapping[str, Response]
) -> None:
    detector, timeline = ChangeDetector.of(read_settings(folder)), Timeline(folder, Purpose.RECAPTURE.reuses)

    async def task(_fetcher: Fetcher, save: Save) -> None:
        for seed in captured:
            first, needs = first_captures[seed.url], seed.needs
            state = SeedRecrawl(url=seed.url, checked_at=first.record.fetched_at)
            if not first.record.recovered_from:
                state = detector.seen(state, state.checked_at, first, document_of(first))
            for visit in timeline.attempts_at(fetchable(seed.url) or seed.url):
                if visit.is_from(Purpose.RECAPTURE):
                    then = OfflineFetcher(folder, AsOf(timeline, visit))
                    state, needs = await detector.recrawl(then, state, needs, visit.fetched_at)
            save(Requisites(owner=SEEDS, url=seed.url, needs=tuple(needs)))
            save(state)

    run_job(Job(folder, Purpose.RECAPTURE, task, offline=True, captures={}))
