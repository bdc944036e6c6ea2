"""One harvest of one blog: read its feeds, API and sitemaps, and visit each page that may be new."""

import asyncio
from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any

from ...core.errors import SeedloftError
from ...core.models.blogs import Feed, FeedEntry
from ...core.models.captures import Fetch, Requisites
from ...core.models.harvests import BlogPage, PageState, Route
from ...core.settings import HarvestSettings
from ...core.urls import route_of
from ...core.urls.identity import page_key
from ...core.wording import counted
from ...extract.posts.read import looks_like_post
from ...extract.rules.model import SiteRules
from ...fetch.fetcher import Fetcher, Reuse, if_backing_off, if_held, never
from ...fetch.responses import Response
from ..pages import document_or_refusal
from .comments.sources import CommentSources
from .feeds.entries import feed_pages, lasting, sort_entries, stamp_of
from .frontier import Frontier, Urgency
from .locate import Located
from .platforms.listing import ApiListing
from .readings import UNREADABLE, PostReader
from .rechecks import (
    CAPTURED,
    MISSED,
    MISSED_ON,
    drawn_listings,
    has_new_html,
    has_work_left,
    longest_unchecked,
    met_before,
    read_since,
)
from .scope import Bounds, may_come_back
from .sitemaps import walk_sitemaps
from .traps import is_file, skip_reason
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
    unrendered: Container[str] = ()  # the URLs of pages that an earlier harvest had no browser for
    keep_kind: Callable[[SiteRules], SiteRules] | None = None  # saves a kind of post, and gives the new rules


class Crawl:
    """`resuming`: the blog is new, or its last harvest did not end. `full`: ask again for every page.

    With either, each feed and API list is read to its end; otherwise only until it reaches a known post.
    """

    def __init__(
        self, fetcher: Fetcher, work: Assignment, save: Callable[[Any], None], *, resuming: bool, full: bool
    ) -> None:
        self.stopped: str | None = None
        done = read_since(work.known, fetcher.histories, work.cut_off)  # these count against the limits
        self._pages, self._page_bytes = len(done), sum(fetch.warc_length for fetch in done)
        self._fetcher, self._work, self._site, self._save = fetcher, work, work.site, save
        self._resuming, self._full = resuming, full
        self._everything = resuming or full
        self._bounds = bounds = Bounds(work.settings)
        self._frontier = Frontier(
            work.blog,
            work.known,
            is_post_shaped=lambda url: looks_like_post(url, work.rules) and not skip_reason(url),
            skip_reason=lambda page: bounds.refusal(page) or (None if page.listed else skip_reason(page.url)),
            save=save,
        )
        self._reader = reader = PostReader(work.blog, work.site.scope, work.rules, work.settings.all_markup)
        met = met_before(work.known, fetcher.histories, work.cut_off)
        self._visitor = Visitor(
            work.site, self._frontier, reader, bounds, save, met, ignores_robots=fetcher.ignores_robots
        )
        self.api = ApiListing(fetcher, work.site, self._frontier)
        self._comments = CommentSources(fetcher, reader, work.site, self._frontier, save)
        self._entries: dict[str, FeedEntry] = {}
        self._began = datetime.now(UTC)

    async def run(self, also: Iterable[str] = ()) -> None:
        """`also` has further URLs to visit if they belong to the blog, even if nothing links to them."""
        reuse = if_held if self._resuming and not (self._full or self._work.cut_off) else if_backing_off
        self._site.drop_sample_trees()
        self._queue_known_pages()
        await self._comments.read_feed(everything=self._everything)
        async for feed, record in feed_pages(self._fetcher, self._site, self._site.feed, reuse):
            self._entries, reached_known = self._take_feed(feed, record)
            await self._drain(Urgency.IN_FEED)  # at once, so that only one page of the feed is in memory
            for key, entry in self._entries.items():
                if (page := self._frontier.pages[key]).state == PageState.FAILED and (
                    page.lost or route_of(page.url)
                ):
                    self._keep_entry(key, page.url, entry, record)
            if self.stopped or (reached_known and not self._everything):
                break
        self._entries = {}
        await self.api.read(everything=self._everything)
        await self._read_sitemaps()
        for url in (self._site.scope.home, self._site.start, *self._work.rules.listing_pages):
            self._recheck(url)
        await self._drain(Urgency.QUERY)
        for url in also:
            if url not in self._site.renderer.embedded:
                self._recheck(url)
        await self._drain(Urgency.QUERY)
        await self._comments.read_threads(self._work.settings, full=self._full)

    def _recheck(self, url: str) -> None:
        if own := self._site.scope.own(url):
            self._frontier.recheck(self._frontier.link(own))

    @property
    def stored_bytes(self) -> int:
        return self._page_bytes + self._site.renderer.stored_bytes

    @property
    def warnings(self) -> list[str]:
        tags = self._visitor.robots_tags
        notes = [f"{counted(tags[tag], 'page')} with {text}" for tag, text in _OF_TAGS.items() if tags[tag]]
        if outdated := self._site.renderer.outdated:
            cause = next(iter(outdated.values()))
            notes.append(
                f"{counted(len(outdated), 'page')} could not be rendered again, since {cause}. "
                "New posts and edits may have been missed."
            )
        return notes

    def _queue_known_pages(self) -> None:
        known, histories = self._work.known, self._fetcher.histories
        for page in known:
            past = histories.get(page.url)
            # A page that was fetched without the login may be a teaser or a refusal.
            if self._full or (past and not past.latest.restricted and self._fetcher.is_outdated(past)):
                self._frontier.recheck(page)
            elif (
                has_new_html(page, histories)
                or page.url in self._work.unrendered
                or has_work_left(page, past, self._began)
            ):
                self._frontier.queue(page)
        if not (self._resuming or self._work.cut_off):
            for page in longest_unchecked(known, histories, self._work.settings.recheck_share):
                self._frontier.recheck(page)
            for page in () if self._site.feed else drawn_listings(known, histories):
                self._frontier.recheck(page)

    def _take_feed(self, feed: Feed, record: Fetch) -> tuple[dict[str, FeedEntry], bool]:
        """Offer a feed's posts. Returns the entries by page key, and whether a feed had listed any before."""
        paired, pageless = sort_entries(self._site, feed)
        entries, reached_known = {}, False
        for url, entry in paired.items():
            earlier = self._frontier.pages.get(page_key(url))
            reached_known |= bool(earlier and Route.FEED in earlier.routes)
            page = self._frontier.offer(
                url, Route.FEED, listed=True, stamp=stamp_of(entry), entry=lasting(entry)
            )
            entries[page.page_key] = entry
        if feed is self._site.feed:
            self._frontier.note_latest(entries)
        for key, url, entry in pageless:
            self._keep_entry(key, url, entry, record)
        return entries, reached_known

    def _keep_entry(self, key: str, url: str, entry: FeedEntry, feed: Fetch) -> None:
        """Save a post from its feed entry, because it has no page that can be read."""
        is_wanted = url not in self._bounds.excluded and self._bounds.spans(entry.published)
        if is_wanted and (reading := self._reader.of_entry(key, url, entry, feed)):
            self._save(reading)
            self._save(Requisites(owner=reading.blog, url=key, needs=reading.post.media))

    async def _read_sitemaps(self) -> None:
        """With no sitemap, try the /archive page, whose link may be in a menu that a script draws."""
        found = False
        async for location, of_posts in walk_sitemaps(self._fetcher, self._site.scope):
            found = True
            if (url := self._site.scope.own(location.url)) and not is_file(url):
                listed = of_posts and looks_like_post(url, self._reader.rules)
                self._frontier.offer(url, Route.SITEMAP, listed=listed, stamp=location.lastmod)
        archive = f"{self._site.scope.home}archive"
        is_known = page_key(archive) in self._frontier.pages
        if found or is_known or not self._everything or archive in self._bounds.excluded:
            return
        if (await self._fetcher.get(archive, if_backing_off, follow=lambda to: to == f"{archive}/")).ok:
            self._frontier.link(archive)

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
        reuse = never if self._full else if_backing_off if page.due else if_held
        response = await self._get(page, reuse)
        if self._is_read(page, response):
            return
        if page.state not in (PageState.SKIPPED, *MISSED) or response.record.fetched_at >= self._began:
            self._pages += 1
            self._page_bytes += response.record.warc_length
        try:
            document = self._site.opened.pop(response.record.record_id, None) or document_or_refusal(response)
            shown = await self._site.renderer.show(page.url, response, document, reuse)
            response = shown.response
            self._site.opened.pop(response.record.record_id, None)
            if shown.rendering:
                self._save(shown.rendering)
            if not self._is_read(page, response):
                self._visitor.take(page, response, shown.document, self._entries.get(page.page_key))
        except (SeedloftError, OSError):
            raise
        except Exception as error:  # one unreadable page is reported, and must not end the harvest
            self._visitor.missed(page, f"{UNREADABLE} ({error!r})")
        if page.url in self._site.renderer.outdated:
            self._frontier.update(page, due=True)
        if (page := self._frontier.pages[page.page_key]).state in MISSED and response.ok:
            self._frontier.update(page, stamps={**page.stamps, MISSED_ON: response.record.record_id})

    async def _get(self, page: BlogPage, reuse: Reuse) -> Response:
        """Follows the redirects that stay on the page, and a detour that sets a cookie and comes back.

        Any other redirect is for the visitor to judge.
        """
        renderer, own, excluded = self._site.renderer, self._site.scope.own, self._bounds.excluded
        response = await renderer.fetch(
            page.url, reuse, follow=lambda url: page_key(url) == page.page_key and url not in excluded
        )
        if not ((away := response.redirects_to) and may_come_back(page, response.status, away)):
            return response
        back = await renderer.fetch(page.url, if_held, follow=lambda url: url not in excluded)
        if page_key(back.url) == page.page_key:
            return back
        # It has moved within the blog, by way of another site.
        moved = replace(response, record=replace(response.record, location=back.url))
        return moved if own(back.url) and not own(away) else response

    def _is_read(self, page: BlogPage, response: Response) -> bool:
        """Whether this very record has been read before. If so, the page is no longer due."""
        is_nofollow = "nofollow" in (response.record.robots or "")
        has_work = page.url in self._work.unrendered or (
            is_nofollow and self._fetcher.ignores_robots(page.url)
        )
        if has_work or not (
            response.ok and response.record.record_id == page.record_id and page.state in CAPTURED
        ):
            return False
        reason = None if page.state == PageState.POST or page.flag else page.reason
        self._frontier.update(page, due=False, reason=reason, flag=None)
        return True
