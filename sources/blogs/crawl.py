"""One harvest of one blog: read its feeds, API and sitemaps, and visit each page that may be new."""

import asyncio
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from ...core.errors import SeedloftError
from ...core.models.blogs import FeedEntry
from ...core.models.harvests import BlogPage, PageState, Route
from ...core.settings import HarvestSettings
from ...core.urls.identity import page_key
from ...core.wording import counted
from ...extract.posts.read import looks_like_post
from ...extract.rules.model import SiteRules
from ...fetch.fetcher import Fetcher, if_backing_off, if_held, never
from ..pages import document_or_refusal
from .feeds.paging import feed_pages
from .frontier import Frontier, Urgency
from .listings import Listings
from .locate import Located
from .readings import PostReader
from .rechecks import CAPTURED, MISSED, MISSED_ON, has_work_left, longest_unchecked, met_before, read_since
from .scope import Bounds
from .traps import skip_reason
from .visit import Visitor

_OF_TAGS = {
    "nofollow": "a nofollow tag, whose links were not followed. See fetch.ignore_robots.",
    "noarchive": "a noarchive tag: see captures.robots, and withhold any that you may not publish.",
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Assignment:
    blog: str
    site: Located
    rules: SiteRules
    known: Sequence[BlogPage]
    settings: HarvestSettings
    cut_off: datetime | None = None  # start of the interrupted harvest that this one finishes, if any


class Crawl:
    """`resuming`: the blog is new, or its last harvest did not end. `full`: ask again for every page."""

    def __init__(
        self, fetcher: Fetcher, work: Assignment, save: Callable[[Any], None], *, resuming: bool, full: bool
    ) -> None:
        self.stopped: str | None = None
        done = read_since(work.known, fetcher.histories, work.cut_off)  # these count against the limits
        self._pages, self.stored_bytes = len(done), sum(fetch.warc_length for fetch in done)
        self._fetcher, self._work, self._site = fetcher, work, work.site
        self._resuming, self._full = resuming, full
        self._bounds = bounds = Bounds(work.settings)
        self._frontier = Frontier(
            work.blog,
            work.known,
            is_post_shaped=lambda url: looks_like_post(url, work.rules) and not skip_reason(url),
            skip_reason=lambda page: bounds.refusal(page) or (None if page.listed else skip_reason(page.url)),
            save=save,
        )
        reader = PostReader(work.blog, work.site.scope, work.rules, work.settings.all_markup)
        self._listings = Listings(fetcher, work.site, self._frontier, reader, self._bounds, save)
        met = met_before(work.known, fetcher.histories, work.cut_off)
        self._visitor = Visitor(
            work.site, self._frontier, reader, self._bounds, save, met, ignore_robots=fetcher.ignores_robots
        )
        self._entries: dict[str, FeedEntry] = {}
        self._began = datetime.now(UTC)

    async def run(self, also: Iterable[str] = ()) -> None:
        """`also` has further URLs to visit if they belong to the blog, even if nothing links to them."""
        everything = self._resuming or self._full
        reuse = if_held if self._resuming and not (self._full or self._work.cut_off) else if_backing_off
        self._site.drop_sample_trees()
        self._queue_known_pages()
        await self._listings.read_comment_feed(if_backing_off, everything=everything)
        async for feed, record in feed_pages(self._fetcher, self._site, self._site.feed, reuse):
            self._entries, reached_known = self._listings.take_feed(feed, record)
            await self._drain(Urgency.IN_FEED)  # at once, so that only one page of the feed is in memory
            for key, entry in self._entries.items():
                if (page := self._frontier.pages[key]).state == PageState.FAILED and page.lost:
                    self._listings.keep_entry(key, page.url, entry, record)
            if self.stopped or (reached_known and not everything):
                break
        self._entries = {}
        await self._listings.read_api(everything=everything)
        await self._listings.read_sitemaps(everything=everything)
        for url in (self._site.scope.home, self._site.start, *self._work.rules.listing_pages, *also):
            if own := self._site.scope.own(url):
                self._frontier.recheck(self._frontier.link(own))
        await self._drain(Urgency.QUERY)

    @property
    def warnings(self) -> list[str]:
        tags = self._visitor.robots_tags
        return [f"{counted(tags[tag], 'page')} with {text}" for tag, text in _OF_TAGS.items() if tags[tag]]

    def _queue_known_pages(self) -> None:
        known, histories = self._work.known, self._fetcher.histories
        for page in known:
            if self._full:
                self._frontier.recheck(page)
            elif has_work_left(page, histories.get(page.url), self._began):
                self._frontier.queue(page)
        if not (self._resuming or self._work.cut_off):
            for page in longest_unchecked(known, histories, self._work.settings.recheck_share):
                self._frontier.recheck(page)

    async def _drain(self, at_least: Urgency) -> None:
        while not self.stopped and (page := self._frontier.next(at_least)):
            self.stopped = self._limit_reached()
            is_only_linked = page.state == PageState.PENDING and page.routes == (Route.LINK,)
            if is_only_linked and self._visitor.traps.refuses(page.url):
                reason = "a trap: pages like it showed nothing new"
                self._frontier.update(page, state=PageState.TRAP, reason=reason)
            elif not self.stopped:
                await self._visit(page)

    def _limit_reached(self) -> str | None:
        settings = self._work.settings
        if self._pages >= settings.max_pages:
            return f"it reached harvest.max_pages ({settings.max_pages:,})"
        if settings.max_megabytes and self.stored_bytes >= settings.max_megabytes * 1_000_000:
            return f"it reached harvest.max_megabytes ({settings.max_megabytes:g})"
        return None

    async def _visit(self, page: BlogPage) -> None:
        await asyncio.sleep(0)  # reading from the WARCs never waits, and would starve the other blogs
        response = await self._fetcher.get(
            page.url,
            never if self._full else if_backing_off if page.due else if_held,
            follow=lambda url: page_key(url) == page.page_key and url not in self._bounds.excluded,
        )
        is_read = response.record.record_id == page.record_id and page.state in CAPTURED
        may_have_links_left = self._fetcher.ignores_robots and "nofollow" in (response.record.robots or "")
        if response.ok and is_read and not may_have_links_left:
            reason = None if page.state == PageState.POST or page.flag else page.reason
            self._frontier.update(page, due=False, reason=reason, flag=None)
            return
        if page.state not in (PageState.SKIPPED, *MISSED) or response.record.fetched_at >= self._began:
            self._pages += 1
            self.stored_bytes += response.record.warc_length
        try:
            document = self._site.opened.pop(response.record.record_id, None) or document_or_refusal(response)
            self._visitor.take(page, response, document, self._entries.get(page.page_key))
        except (SeedloftError, OSError):
            raise
        except Exception as error:  # one unreadable page is reported, and must not end the harvest
            self._visitor.missed(page, f"captured, but it could not be read ({error!r})")
        if (page := self._frontier.pages[page.page_key]).state in MISSED and response.ok:
            self._frontier.update(page, stamps={**page.stamps, MISSED_ON: response.record.record_id})
