"""Going over the WARCs' visits to captured seeds, to make their watches again."""

from collections import defaultdict
from collections.abc import AsyncIterator, Iterable, Mapping
from typing import Any

from ...core.folder import Folder
from ...core.models.captures import SEEDS, Fetch, History, Requisites
from ...core.models.recrawl import RECAPTURE, SeedRecrawl
from ...core.settings.file import read_settings
from ...core.urls import fetchable
from ...fetch.client import run_to_end
from ...fetch.offline import StoredFetcher
from ...fetch.responses import Response
from ...sources.pages import document_of
from ...store.batches import BatchWriter
from ...store.loader import load_batches
from ...store.queries.fetches import as_fetch, attempts
from ..capture.recapture import ChangeDetector


def rebuild_change_history(
    folder: Folder, captured: Iterable[Requisites], first_captures: Mapping[str, Response]
) -> None:
    watcher, batch = ChangeDetector.of(read_settings(folder)), BatchWriter(folder)
    fetches = [*map(as_fetch, attempts(folder, ["score", "capture", RECAPTURE], "fetched_at, warc_offset"))]
    by_id, by_url = {fetch.record_id: fetch for fetch in fetches}, defaultdict[str, list[History]](list)
    for fetch in fetches:
        by_url[fetch.url].append(History(fetch, by_id.get(fetch.refers_to or "")))

    async def rows_of(seed: Requisites) -> AsyncIterator[SeedRecrawl | Requisites]:
        first, needs = first_captures[seed.url], seed.needs
        watch = SeedRecrawl(url=seed.url, checked_at=first.record.fetched_at)
        if not first.record.recovered_from:
            watch = watcher.seen(watch, watch.checked_at, first, document_of(first))
        for visit in (past.latest for past in by_url[fetchable(seed.url) or seed.url]):
            if visit.is_from(RECAPTURE):
                fetcher = StoredFetcher(folder, AsOf(by_url, visit))
                watch, needs = await watcher.revisit(fetcher, watch, needs, visit.fetched_at)
        yield Requisites(owner=SEEDS, url=seed.url, needs=tuple(needs))
        yield watch

    async def run() -> None:
        for seed in captured:
            async for row in rows_of(seed):
                batch.add(row)

    run_to_end(run())
    batch.flush()
    load_batches(folder)


class AsOf(dict[str, History]):
    """What each address answered in the course of one visit, which may have followed redirects."""

    def __init__(self, by_url: Mapping[str, list[History]], visit: Fetch) -> None:
        self._by_url, self._visit = by_url, visit

    def get(self, url: str, default: Any = None) -> Any:
        held, visit = self._by_url.get(url, []), self._visit
        in_its_run = [past for past in held if past.latest.warc_file == visit.warc_file]
        next_after = (past for past in held if past.latest.fetched_at >= visit.fetched_at)
        return in_its_run[-1] if in_its_run else next(next_after, held[-1] if held else default)
