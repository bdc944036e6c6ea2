"""Offering the frontier what a blog's feeds, API and sitemaps list."""

import hashlib
from collections.abc import Callable
from typing import Any

from ...core.models.blogs import Feed, FeedEntry
from ...core.models.captures import Fetch, Requisites
from ...core.models.harvests import FeedComment, Route
from ...core.urls.identity import page_key
from ...extract.comments.reading import comments_from_feed
from ...extract.posts.read import looks_like_post
from ...fetch.fetcher import Fetcher, Reuse, if_backing_off
from .feeds.entries import lasting, sort_entries
from .feeds.paging import by_post, feed_pages, site_comment_feed
from .frontier import Frontier
from .locate import Located
from .platforms import post_lists
from .readings import PostReader
from .scope import Bounds
from .sitemaps import walk_sitemaps
from .traps import is_file


def _stamp(value: object) -> str:
    """Stamps are stored. If `repr(FeedEntry)` changes, the next harvest rechecks every listed post."""
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]


class Listings:
    """With `everything`, each list is read to its end; otherwise only until it reaches a known post."""

    def __init__(
        self,
        fetcher: Fetcher,
        site: Located,
        frontier: Frontier,
        reader: PostReader,
        bounds: Bounds,
        save: Callable[[Any], None],
    ) -> None:
        self._fetcher, self._site, self._frontier = fetcher, site, frontier
        self._reader, self._bounds, self._save = reader, bounds, save

    def take_feed(self, feed: Feed, record: Fetch) -> tuple[dict[str, FeedEntry], bool]:
        """Offer a feed's posts. Returns the entries by page key, and whether a feed had listed any before."""
        paired, pageless = sort_entries(self._site, feed)
        entries, reached_known = {}, False
        for url, entry in paired.items():
            earlier = self._frontier.pages.get(page_key(url))
            reached_known |= bool(earlier and Route.FEED in earlier.routes)
            page = self._frontier.offer(
                url, Route.FEED, listed=True, stamp=_stamp(entry), entry=lasting(entry)
            )
            entries[page.page_key] = entry
        if feed is self._site.feed:
            self._frontier.note_latest(entries)
        for item in pageless:
            self.keep_entry(item.key, item.url, item.entry, record)
        return entries, reached_known

    def keep_entry(self, key: str, url: str, entry: FeedEntry, feed: Fetch) -> None:
        """Save a post from its feed entry, because it has no page that can be read."""
        is_wanted = url not in self._bounds.excluded and self._bounds.spans(entry.published)
        if is_wanted and (reading := self._reader.of_entry(key, url, entry, feed)):
            self._save(reading)
            self._save(Requisites(owner=reading.blog, url=key, needs=reading.post.media))

    async def read_api(self, *, everything: bool) -> None:
        for list_posts in post_lists(self._site):
            async for posts in list_posts(self._fetcher, self._site, everything):
                reached_known = False
                for url, edited in posts:
                    if own := self._site.scope.own(url):
                        earlier = self._frontier.pages.get(page_key(own))
                        reached_known |= bool(earlier and earlier.stamps.get(Route.API) == edited)
                        self._frontier.offer(own, Route.API, listed=True, stamp=edited)
                if reached_known and not everything:
                    break

    async def read_sitemaps(self, *, everything: bool) -> None:
        """With no sitemap, try the /archive page, whose link may be in a menu that a script draws."""
        found = False
        async for location, of_posts in walk_sitemaps(self._fetcher, self._site.scope):
            found = True
            if (url := self._site.scope.own(location.url)) and not is_file(url):
                listed = of_posts and looks_like_post(url, self._reader.rules)
                self._frontier.offer(url, Route.SITEMAP, listed=listed, stamp=location.lastmod)
        archive = f"{self._site.scope.home}archive"
        is_known = page_key(archive) in self._frontier.pages
        if found or is_known or not everything or archive in self._bounds.excluded:
            return
        if (await self._fetcher.get(archive, if_backing_off, follow=lambda to: to == f"{archive}/")).ok:
            self._frontier.link(archive)

    async def read_comment_feed(self, reuse: Reuse, *, everything: bool) -> None:
        """Recheck the posts that have new comments. If pages show no comments, save those of the feed."""
        first = await site_comment_feed(self._fetcher, self._site, reuse)
        is_only_source, seen = self._reader.rules.comments_in_feed_only, set()
        async for feed, record in feed_pages(self._fetcher, self._site, first, reuse):
            reached_known = False
            for url, entries in by_post(self._site, feed).items():
                if url not in seen:
                    seen.add(url)
                    reached_known |= not self._frontier.note_comment(url, _stamp(entries[0]))
                for comment in comments_from_feed(entries) if is_only_source else ():
                    self._save(
                        FeedComment(self._reader.blog, page_key(url), comment.id, comment, record.record_id)
                    )
            if (reached_known and not everything) or (everything and not is_only_source):
                return
