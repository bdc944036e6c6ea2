"""Profiling sites: those of the best seeds from the web, and harvested blogs from what was captured."""

from collections import ChainMap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any, cast

from ...core.folder import Folder
from ...core.models.captures import History, Purpose
from ...core.models.harvests import Blog
from ...core.models.sites import SiteProfile, site_key
from ...core.progress import Outcome, Progress
from ...core.settings import FetchSettings
from ...core.urls import bare_host, fetchable
from ...engine.job import Job, Save, Task, unreadable
from ...engine.run import run_job
from ...fetch.client import each_by_host
from ...fetch.fetcher import Fetcher
from ...fetch.offline import OfflineFetcher
from ...sources.rendering.browsing import open_browsers
from ...sources.rendering.renderer import Renderer
from ...sources.site_pages import profile_site, unreadable_site
from ...store.capture_index import histories
from ...store.database import visit
from ...store.privacy.withholdings import withheld
from ...store.queries import sites
from ...store.queries.blogs import earlier_harvests
from ..collection import Collection
from ..events.seeds import ScoreEvent

_LIFETIME = timedelta(days=30)


def profile_sites(
    collection: Collection, fetching: FetchSettings, outcome: Outcome, progress: Progress
) -> bool:
    """Profile those of the best seeds' sites that have no recent profile. Returns whether any is new."""
    folder, most = collection.folder, collection.settings.ranking.site_profiles
    if not most:
        return False
    with visit(folder):
        before = sites.profiled(folder)
        recent = {site_key(url) for url, checked_at in before.items() if _is_recent(checked_at)}
        held = withheld(folder)
        due = [
            home for home in _seed_homes(folder, most) if site_key(home) not in recent and home not in held
        ]
    if not due:
        return False
    progress.begin("Profiling sites", len(due))
    run_job(Job(folder, Purpose.SITES, partial(_from_the_web, folder, due), fetching, SiteProfile), progress)
    if new := len(sites.profiled(folder).items() - before.items()):
        outcome.add(ScoreEvent.PROFILED, count=new)
    return bool(new)


def rebuild_profiles(folder: Folder, progress: Progress) -> None:
    """Make every profile again from the WARCs, those that were lost with a database included."""
    with visit(folder):
        visited = {bare_host(url) for url in site_visits(folder)}
        urls = [
            *(home for home in (_seed_homes(folder) if visited else ()) if bare_host(home) in visited),
            *(blog.blog for blog in earlier_harvests(folder) if blog.ever_reached),
            *sites.profiled(folder),
        ]
    if urls := list({site_key(address): address for address in urls}.values()):
        progress.begin("Profiling sites")
        task = partial(_from_the_warcs, folder, urls, {})
        run_job(Job(folder, Purpose.SITES, task, unit=SiteProfile, offline=True), progress)


def site_visits(folder: Folder) -> dict[str, History]:
    visits = histories(folder, [Purpose.SITES])
    return {url: past for url, past in visits.items() if not url.endswith("/robots.txt")}


@dataclass(frozen=True, slots=True)
class ProfilingHarvest:
    """A worker's harvest, and then the profiles of the blogs that it reached."""

    folder: Folder
    harvest: Task
    visited: Mapping[str, History]  # by `profile_sites`, which may go outside a blog's folder

    async def __call__(self, fetcher: Fetcher, save: Save) -> None:
        homes: set[str] = set()

        def save_and_note(row: Any) -> None:
            if isinstance(row, Blog) and row.ever_reached:
                homes.add(row.blog)
            save(row)

        await self.harvest(fetcher, save_and_note)
        await _from_the_warcs(self.folder, sorted(homes), self.visited, fetcher, save)


def _seed_homes(folder: Folder, most: int | None = None) -> list[str]:
    return [url for home in sites.best_homes(folder, most) if (url := fetchable(home))]


def _is_recent(moment: datetime) -> bool:
    return datetime.now(UTC) - moment < _LIFETIME


def _will_do(history: History) -> bool:
    return history.latest.settled and _is_recent(history.latest.fetched_at)


async def _from_the_web(folder: Folder, urls: Sequence[str], fetcher: Fetcher, save: Save) -> None:
    archive = OfflineFetcher(folder, fetcher.histories)
    async with open_browsers(fetcher.settings) as browsers:
        await each_by_host(urls, str, partial(_profile, Renderer(fetcher, browsers), archive, save))


async def _from_the_warcs(
    folder: Folder, urls: Sequence[str], also: Mapping[str, History], fetcher: Fetcher, save: Save
) -> None:
    held = ChainMap[str, History](cast(Any, fetcher.histories), dict(also))
    # With no earlier capture to fall back on, a site that has gone stays gone.
    as_last_seen, archive = OfflineFetcher(folder, held, fall_back=False), OfflineFetcher(folder, held)
    for url in urls:
        await _profile(Renderer(as_last_seen), archive, save, url)


async def _profile(renderer: Renderer, archive: Fetcher, save: Save, url: str) -> None:
    try:
        profile = await profile_site(url, renderer, _will_do, archive)
    except Exception as error:  # one site must not cost the others their profiles
        profile = unreadable_site(url, renderer.fetcher, unreadable(error))
    if profile:
        save(profile)
