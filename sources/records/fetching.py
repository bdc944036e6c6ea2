"""Fetching the pages of a site's records, within the bounds of a harvest."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from typing import Any

from w3lib.encoding import html_to_unicode

from ...core.errors import SourceError
from ...core.models.captures import History
from ...core.settings import HarvestSettings
from ...extract.html.forms import Request
from ...extract.pages.interstitials import find_interstitial
from ...extract.rules.model import RecordRule
from ...fetch.fetcher import Fetcher, if_backing_off, if_held
from ...fetch.responses import Response
from ..blogs.scope import EXCLUDED, Exclusions
from ..pages import document_of
from ..requisites import requisites_of
from .walk import Page, RecordSite, Walk, named_starts


def owner_of_requisites(site: RecordSite) -> str:
    return f"records of {site.site}"


def page_of(response: Response) -> Page:
    document = document_of(response)
    if document and (interstitial := find_interstitial(document, response.status or 0)):
        raise SourceError(f"blocked by a {interstitial}")
    if response.redirects_to and not response.failure:
        raise SourceError(f"redirects to {response.redirects_to}")
    if not response.ok or response.record.truncated:
        raise SourceError(response.problem)
    if document is None:
        raise SourceError(f"it is {response.record.mime or 'a file'}, not a web page")
    encoding, _ = html_to_unicode(response.record.content_type, response.body())  # forms are submitted in it
    return Page(document, response.record, encoding)


class _LimitError(Exception):
    pass


class RecordFetching:
    """Fetches listings in every harvest, and details pages only if they are new or the harvest is `full`."""

    def __init__(
        self,
        fetcher: Fetcher,
        save: Callable[[Any], None],
        site: RecordSite,
        settings: HarvestSettings,
        began: datetime,
        full: bool,
    ) -> None:
        self._fetcher, self._save, self._site, self._settings = fetcher, save, site, settings
        self._began, self._full = began, full
        self._excluded, self._crawled = Exclusions(settings.exclude), set(site.crawled)
        self._held = set(fetcher.histories)
        self._new_pages = self._new_bytes = 0

    async def run(self) -> None:
        with suppress(_LimitError):  # `SetReader` reports the pages that were not fetched
            for rule in self._site.rules.records.values():
                await self._walk(rule)

    async def _walk(self, rule: RecordRule) -> None:
        left_to_the_crawl = self._crawled - set(named_starts(self._site, rule)) if rule.pages else set()

        async def get(request: Request, is_listing: bool) -> Page:
            return await self._get(request, afresh=is_listing and request.url not in left_to_the_crawl)

        walk = Walk(self._site, rule, get)
        async for _, records in walk.listings():
            for record in records:
                await walk.details(record)

    async def _get(self, request: Request, *, afresh: bool) -> Page:
        def will_do(history: History) -> bool:
            usual = if_backing_off if afresh or self._full else if_held
            return history.latest.fetched_at >= self._began or usual(history)

        if request.url in self._excluded:
            raise SourceError(EXCLUDED)
        most_bytes = self._settings.max_megabytes * 1_000_000
        if self._new_pages >= self._settings.max_pages or 0 < most_bytes <= self._new_bytes:
            raise _LimitError
        await asyncio.sleep(0)  # reading from the WARCs never waits, and would starve the other sites
        response = await self._fetcher.get(
            request.url, will_do, follow=lambda url: url not in self._excluded, post=request.post
        )
        if response.url not in self._held:  # only new pages count against the limits
            self._held.add(response.url)
            self._new_pages += 1
            self._new_bytes += response.record.warc_length
        page = page_of(response)
        self._save(requisites_of(owner_of_requisites(self._site), response.url, page.document))
        return page
