"""The worker's task in `qa`: opening captured pages in a browser that is answered from the WARCs."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from ...core.models.captures import History
from ...core.models.renderings import Check, Rendering
from ...core.settings import FetchSettings
from ...core.urls import bare_host, fetchable, route_of
from ...engine.job import Save, unreadable
from ...extract.scripts.additions import without_cache_busters
from ...fetch.browser.model import BrowserUnavailable, Clicks
from ...fetch.browser.pool import Browsers
from ...fetch.client import all_of
from ...fetch.fetcher import Fetcher
from ...fetch.responses import stored_response
from ...sources.pages import document_of, get_page
from ...sources.rendering.answers import Answers
from ...sources.rendering.browsing import SiteBrowser, open_browsers
from ...sources.rendering.records import last_rendered


def if_whole(history: History) -> bool:
    """A patch asks again for whatever failed, however lately."""
    return history.latest.is_whole


@dataclass(frozen=True)
class ReplayTask:
    urls: Sequence[str]
    settings: FetchSettings
    excluded: Container[str]
    is_patch: bool
    recovered: Container[str] = ()  # opened from their copies, whatever the live web has given since

    async def __call__(self, fetcher: Fetcher, save: Save) -> None:
        async with open_browsers(self.settings) as browsers:
            if browsers:
                replayer, urls = _Replayer(self, fetcher, browsers, save), iter(self.urls)
                await all_of(replayer.run(urls) for _ in range(self.settings.browsers))


@dataclass
class _Replayer:
    task: ReplayTask
    fetcher: Fetcher
    browsers: Browsers
    save: Save

    def __post_init__(self) -> None:
        # Only a patch stores the DOM, and so has a use for the routes that clicks find.
        self._sites = defaultdict[str, SiteBrowser](
            lambda: SiteBrowser(self.fetcher, self.browsers, Clicks() if self.task.is_patch else None)
        )

    async def run(self, urls: Iterator[str]) -> None:
        for url in urls:
            try:
                row = await self._replay(url)
            except BrowserUnavailable:
                raise
            except Exception as error:  # one odd page must not cost the others their check
                row = Rendering(url=url, checked_by=Check.BROWSER, problem=unreadable(error))
            if row:
                self.save(row)

    async def _replay(self, url: str) -> Rendering | None:
        def is_held(history: History) -> bool:
            return bool(history.original or history.conversion or history.latest.location)

        past = self.fetcher.histories.get(fetchable(url) or url)
        if past and past.latest.restricted and self.fetcher.is_outdated(past):
            return None  # without the login, another page would be fetched and checked in its place
        if (fetchable(url) or url) in self.task.recovered:
            copies = [copy for copy in (past.copies if past else ()) if not copy.is_earlier_copy]
            if not copies:
                return None
            page = document_of(response := stored_response(self.fetcher.folder, History(copies[-1])))
        else:
            response, page = await get_page(self.fetcher, fetchable(url) or url, is_held)
        if page is None:
            return None
        shown = response.url + route_of(url)
        answers = Answers(self.fetcher, response, self.task.excluded, reuse=if_whole, as_held=self._as_held)
        site, last = self._sites[bare_host(shown)], last_rendered(self.fetcher, shown)
        info, conversion = await site.render(
            shown, response, page, answers, last if self.task.is_patch else None
        )
        return info.row(url, (record := conversion or (last and last.record)) and record.record_id)

    def _as_held(self, url: str) -> str:
        """Replay tools overlook a time or a random number in a query, so it is no gap."""
        (plain,) = without_cache_busters([url])
        return url if plain == url else self._busted.get(plain, url)

    @cached_property
    def _busted(self) -> dict[str, str]:
        held = (url for url, history in self.fetcher.histories.items() if "?" in url and history.original)
        return {plain: url for url in held for plain in without_cache_busters([url]) if plain != url}
