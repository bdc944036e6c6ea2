"""Offering the posts of all of a blog's feeds to a crawl. One feed speaks for each post."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any

from ....core.models.blogs import Feed, FeedEntry
from ....core.models.captures import Failure, Fetch, Requisites
from ....core.models.harvests import BlogPage, PageState, Route
from ....core.urls import route_of
from ....core.urls.identity import page_key
from ....extract.posts.url_shapes import matching_shape
from ....fetch.fetcher import Reuse, if_backing_off
from ..feeds.copies import copies_of_posts, entry_name
from ..feeds.entries import Pageless, feed_pages, lasting, sort_entries, stamp_of
from ..feeds.side import side_entries
from ..frontier import SIDE_FEED, UNREAD, Frontier, Urgency
from ..locate import Located, advertised_feeds, feed_of
from ..platforms import with_full_sizes
from ..readings import PostReader
from ..scope import Bounds
from .kinds import KindLearning

_MOST_SECTION_FEEDS = 20


class FeedListing:
    """`drain` visits the queued pages, and says whether the harvest may go on.

    In the methods, `side` is the URL of a side feed's first page, and None for the main feed.
    """

    def __init__(
        self,
        site: Located,
        frontier: Frontier,
        reader: PostReader,
        bounds: Bounds,
        kinds: KindLearning,
        save: Callable[[Any], None],
        drain: Callable[[Urgency], Awaitable[bool]],
        *,
        everything: bool,
    ) -> None:
        self.entries: dict[str, FeedEntry] = {}  # of the feed's page that is being read, by page key
        self._site, self._frontier, self._reader, self._bounds = site, frontier, reader, bounds
        self._kinds, self._save, self._drain, self._everything = kinds, save, drain, everything
        self._fetcher = site.renderer.fetcher
        self._done: set[str] = set()
        self._pageless: dict[str, str | None] = {}  # the feed that first listed each such entry, by its URL
        self._met: set[object] = set()  # the keys and names of the entries read so far
        self._may_go_on = True

    async def read_all(self, reuse: Reuse) -> None:
        self._done = set(advertised_feeds(self._site.home) if self._site.home else ())
        self._met = set()
        for feed in (self._site.feed, *self._site.side_feeds):
            if feed and self._may_go_on:
                await self._read(feed, reuse)
            if self._may_go_on:
                await self._read_copies(feed.url if feed and feed is not self._site.feed else None)
        await self.read_sections(reuse)

    async def read_sections(self, reuse: Reuse) -> None:
        """Read the further feeds that the pages captured so far advertise."""
        for url in self._kinds.survey.section_feeds(self._reader.rules)[:_MOST_SECTION_FEEDS]:
            if self._may_go_on and url not in self._done and url not in self._bounds.excluded:
                feed = feed_of(await self._fetcher.get(url, if_backing_off))
                if feed and feed.url not in self._done:
                    await self._read(feed, reuse)
                self._done.add(url)

    async def _read(self, first: Feed, reuse: Reuse) -> None:
        self._done.add(first.url)
        side = None if first is self._site.feed else first.url
        async for feed, record in feed_pages(self._fetcher, self._site, first, reuse):
            paired, pageless = self._sorted(feed, side)
            new = {url: entry for url, entry in paired.items() if not self._was_in_feed(url)}
            await self._kinds.learn_from_entries(self._unfamiliar(new, side))
            reached_known = len(new) < len(paired) and not self._everything
            await self._take(paired, pageless, record, side, is_latest=feed is self._site.feed)
            if reached_known or not self._may_go_on or (side and not (paired or pageless)):
                break

    async def _read_copies(self, side: str | None) -> None:
        """A post is described by the newest copy that has it. Their themes are learned after the crawl."""
        async for feed, record in copies_of_posts(self._site, side):
            if not self._may_go_on:
                break
            paired, pageless = self._sorted(feed, side)
            paired = {url: entry for url, entry in paired.items() if self._lacks_entry(url, entry)}
            pageless = [each for each in pageless if self._met.isdisjoint([each.key, entry_name(each.entry)])]
            await self._take(paired, pageless, record, side)

    def _lacks_entry(self, url: str, entry: FeedEntry) -> bool:
        """A post that a later copy has at another URL is not listed twice."""
        if not self._met.isdisjoint([page_key(url), entry_name(entry)]):
            return False
        page = self._frontier.pages.get(page_key(url))
        return self._everything or not page or Route.FEED not in page.routes or UNREAD in page.stamps

    async def _take(
        self,
        paired: Mapping[str, FeedEntry],
        pageless: Sequence[Pageless],
        record: Fetch,
        side: str | None,
        *,
        is_latest: bool = False,
    ) -> None:
        self.entries = {self._offer(url, entry, side): entry for url, entry in paired.items()}
        if is_latest:
            self._frontier.note_latest(self.entries)
        for key, entry in (*self.entries.items(), *((each.key, each.entry) for each in pageless)):
            self._met |= {key, entry_name(entry)}
        for key, url, entry in pageless:
            if self._pageless.setdefault(url, side) == side:
                self._keep_entry(key, url, entry, record)
        self._may_go_on = await self._drain(Urgency.IN_FEED)  # at once, to hold one page in memory
        for key, entry in self.entries.items():
            page = self._frontier.pages[key]
            if page.state == PageState.FAILED and (
                page.lost or route_of(page.url) or self._has_no_copy(page)
            ):
                self._keep_entry(key, page.url, entry, record)
        self.entries = {}

    def _sorted(self, feed: Feed, side: str | None) -> tuple[dict[str, FeedEntry], list[Pageless]]:
        if side is None:
            return sort_entries(self._site, feed)
        paired, pageless, others = side_entries(self._site, feed, self._reader.rules)
        for url in others:
            self._frontier.link(url)
        return {url: entry for url, entry in paired.items() if self._speaks_for(side, url)}, pageless

    def _has_no_copy(self, page: BlogPage) -> bool:
        past = self._fetcher.histories.get(page.url)
        return past is not None and past.latest.failure == Failure.NOT_ARCHIVED

    def _was_in_feed(self, url: str) -> bool:
        page = self._frontier.pages.get(page_key(url))
        return page is not None and Route.FEED in page.routes

    def _is_usual(self, url: str) -> bool:
        return matching_shape(url, self._reader.rules.post_urls) is not None

    def _speaks_for(self, side: str, url: str) -> bool:
        """A side feed leaves alone what another feed has listed, and the usual posts that have been read."""
        if (page := self._frontier.pages.get(page_key(url))) is None:
            return True
        if Route.FEED in page.routes:
            return page.stamps.get(SIDE_FEED) == side
        return not (page.state == PageState.POST and self._is_usual(url))

    def _unfamiliar(self, entries: Mapping[str, FeedEntry], side: str | None) -> dict[str, FeedEntry]:
        """Those that may be of a kind of post that the rules do not know."""
        wanted = ((url, entry) for url, entry in entries.items() if self._bounds.spans(entry.published))
        return {url: entry for url, entry in wanted if side or not self._is_usual(url)}

    def _offer(self, url: str, entry: FeedEntry, side: str | None) -> str:
        """Returns the page's key."""
        earlier = self._frontier.pages.get(page_key(url))
        if side and earlier and earlier.state == PageState.POST and Route.FEED not in earlier.routes:
            self._frontier.read_again(earlier)
        page = self._frontier.offer(url, Route.FEED, listed=True, stamp=stamp_of(entry), entry=lasting(entry))
        self._frontier.note_feed(page, side)
        return page.page_key

    def _keep_entry(self, key: str, url: str, entry: FeedEntry, feed: Fetch) -> None:
        """Save a post from its feed entry, because it has no page that can be read."""
        is_wanted = url not in self._bounds.excluded and self._bounds.spans(entry.published)
        if is_wanted and (reading := self._reader.of_entry(key, url, entry, feed)):
            self._save(reading)
            requisites = Requisites(owner=reading.blog, url=key, needs=reading.post.media)
            self._save(with_full_sizes(requisites, reading.full_sizes))
