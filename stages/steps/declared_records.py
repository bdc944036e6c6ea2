"""The records that sites' rules declare: fetching their pages, and reading them from the WARCs."""

import math
from collections.abc import Collection, Container, Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from itertools import chain
from operator import attrgetter

from ...core.errors import UsageError
from ...core.folder import Folder
from ...core.models.captures import Fetch, History, Purpose
from ...core.models.harvests import PageState
from ...core.progress import Progress
from ...core.settings import FetchSettings, HarvestSettings
from ...core.urls import bare_host, on_origin, typed_url
from ...engine.job import Job, Save, grouped
from ...engine.run import run_job
from ...fetch.client import all_of
from ...fetch.fetcher import Fetcher
from ...fetch.responses import Response, stored_response
from ...sources.records.fetching import RecordFetching, owner_of_requisites
from ...sources.records.reading import SetReader
from ...sources.records.walk import RecordSite
from ...store.capture_index import histories
from ...store.queries.blogs import earlier_harvests, known_pages
from ...store.queries.declared_records import drop_stale_records
from ...store.queries.fetches import whole_pages
from .requisites import fetch_requisites
from .rule_files import load_rules, place_of_records, places_above, rule_path


def record_sites(
    folder: Folder, blog_urls: Sequence[str], idle: Container[str] = ()
) -> dict[str, RecordSite]:
    """For each URL, the nearest site at or above it that declares records, if there is one.

    The `idle` URLs have no part in this run, so a mistake in their rules does not stop it.
    """
    homes = {blog.address: blog.blog for blog in earlier_harvests(folder) if blog.ever_reached}
    sites: dict[str, RecordSite] = {}
    files: dict[str, str] = {}
    for address in blog_urls:
        url, home = typed_url(address) or address, homes.get(address)
        if home and bare_host(home) == bare_host(url):
            url = on_origin(url, home)  # use the scheme that the crawl found to work
        try:
            place = place_of_records(folder, [*places_above(url), *places_above(home or url)])
        except UsageError:
            if address in idle:
                continue
            raise
        if place:
            name = files[address] = rule_path(folder, place).name
            site = sites.get(name) or RecordSite(site=place, urls=(), rules=load_rules(folder, place))
            sites[name] = replace(site, urls=(*site.urls, url))
    if any(rule.pages for site in sites.values() for rule in site.rules.records.values()):
        pages = known_pages(folder)
        for address, name in files.items():
            held = pages.get(homes.get(address, ""), ())
            urls = [page.url for page in held if page.state in (PageState.POST, PageState.PAGE)]
            sites[name] = replace(sites[name], crawled=(*sites[name].crawled, *urls))
    return {address: sites[name] for address, name in files.items()}


def to_crawl(folder: Folder, urls: Sequence[str]) -> list[str]:
    """The blogs whose rules do not say `records_only`. A mistake in a rules file is raised here."""
    only = {url for url, site in record_sites(folder, urls).items() if site.rules.records_only}
    return [url for url in urls if url not in only]


def harvest_records(
    folder: Folder,
    sites: Collection[RecordSite],
    fetching: FetchSettings,
    bounds: HarvestSettings,
    progress: Progress,
    *,
    began: datetime,
    full: bool,
) -> None:
    """What was fetched since the harvest `began` is not asked for again."""

    async def task(fetcher: Fetcher, save: Save) -> None:
        await all_of(RecordFetching(fetcher, save, site, bounds, began, full).run() for site in sites)

    if not sites:
        return
    progress.begin("Fetching the pages of records")
    run_job(Job(folder, Purpose.RECORDS, task, fetching), progress)
    allowances = dict.fromkeys(map(owner_of_requisites, sites), bounds.max_megabytes * 1_000_000 or math.inf)
    fetch_requisites(folder, fetching, allowances, progress, bounds.exclude)
    read_records(folder, sites, progress, are_all=False)


def read_records(folder: Folder, sites: Collection[RecordSite], progress: Progress, *, are_all: bool) -> None:
    began = datetime.now(UTC)
    if sites:
        progress.begin("Reading records")
        captures = grouped(chain(*whole_pages(folder).values()), attrgetter("url"))
        earlier = histories(folder, [*Purpose.RECORDS.reuses, Purpose.IMPORT])
        task = partial(_read, folder, sites, captures)
        run_job(Job(folder, Purpose.RECORDS, task, offline=True, captures=earlier), progress)
    drop_stale_records(folder, began, None if are_all else [site.site for site in sites])


async def _read(
    folder: Folder,
    sites: Collection[RecordSite],
    captures: dict[str, list[Fetch]],
    fetcher: Fetcher,
    save: Save,
) -> None:
    def captures_of(url: str) -> Iterator[Response]:
        return (stored_response(folder, History(capture)) for capture in reversed(captures.get(url, ())))

    # Withheld pages are read too, since their links may lead to other pages. The views leave them out.
    for site in sites:
        for name in site.rules.records:
            async for row in SetReader(fetcher, site, name, captures_of).rows():
                save(row)


def distinct(sites: dict[str, RecordSite], urls: Collection[str]) -> list[RecordSite]:
    return list({site.site: site for url, site in sites.items() if url in urls}.values())
