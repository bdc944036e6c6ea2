"""Reading a blog's comments from where they are kept apart from its pages."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from ....core.models.blogs import Comment, Feed
from ....core.models.captures import Fetch
from ....core.models.comments import ThreadReading
from ....core.models.harvests import BlogPage, FeedComment, PageState
from ....core.settings import HarvestSettings
from ....core.urls.identity import page_key
from ....extract.comments.structured import comments_from_feed
from ....fetch.fetcher import Fetcher, if_backing_off
from ..feeds.copies import feed_copies
from ..feeds.entries import by_post, feed_pages, site_comment_feed, stamp_of
from ..frontier import Frontier
from ..locate import Located
from ..platforms import post_of_comment_page
from ..readings import PostReader
from ..scope import Exclusions
from .rechecks import due, stamps_after
from .requests import Requests
from .threads import documents_of, read_thread, stated_count, threads_of, unasked


class CommentSources:
    def __init__(
        self,
        fetcher: Fetcher,
        reader: PostReader,
        site: Located,
        frontier: Frontier,
        save: Callable[[Any], None],
    ) -> None:
        self._fetcher, self._reader, self._site = fetcher, reader, site
        self._frontier, self._save = frontier, save
        self._began = datetime.now(UTC)

    async def read_feed(self, *, everything: bool) -> None:
        """Recheck the posts that have new comments. If pages show no comments, save those of the feed."""
        first = await site_comment_feed(self._fetcher, self._site, if_backing_off)
        is_only_source, seen = self._reader.rules.comments_in_feed_only, set()
        if first and is_only_source:
            await self._read_copies(first)
        async for feed, record in feed_pages(self._fetcher, self._site, first, if_backing_off):
            reached_known = False
            for url, entries in by_post(self._site, feed).items():
                if url not in seen:
                    seen.add(url)
                    reached_known |= not self._frontier.note_comment(url, stamp_of(entries[0]))
                for comment in comments_from_feed(entries) if is_only_source else ():
                    self._save(
                        FeedComment(self._reader.blog, page_key(url), comment.id, comment, record.record_id)
                    )
            if (reached_known and not everything) or (everything and not is_only_source):
                return

    async def _read_copies(self, latest: Feed) -> None:
        """Save the comments that only a web archive's earlier copies of the feed have."""
        known = {(page_key(url), comment.id) for url, comment in self._comments_in(latest)}
        dated = [(date, latest.url) for date in await self._fetcher.copy_dates(latest.url)]
        async for feed, record in feed_copies(self._fetcher, dated):
            for url, comment in self._comments_in(feed):
                if (key := page_key(url), comment.id) not in known:
                    known.add((key, comment.id))
                    self._save(FeedComment(self._reader.blog, key, comment.id, comment, record.record_id))

    def _comments_in(self, feed: Feed) -> list[tuple[str, Comment]]:
        posts = by_post(self._site, feed).items()
        return [(url, comment) for url, entries in posts for comment in comments_from_feed(entries)]

    async def read_threads(self, settings: HarvestSettings, *, full: bool) -> None:
        """Read the comments that services keep for the posts. Call once the posts' pages have been read."""
        requests = Requests(self._fetcher, Exclusions(settings.exclude))
        posts = [page for page in self._frontier.pages.values() if page.state == PageState.POST]
        for page in posts if full else due(posts, self._is_fresh):
            await asyncio.sleep(0)  # reading from the WARCs never waits, and would starve the other blogs
            past = self._fetcher.histories.get(page.url)
            held = (past.original, past.conversion) if past else ()
            capture = next((each for each in held if each and each.record_id == page.record_id), None)
            if capture and page.url not in self._fetcher.withheld and not post_of_comment_page(page.url):
                readings = await self._read_threads_of(page, capture, past and past.conversion, requests)
                self._frontier.update(page, stamps=stamps_after(page, readings, self._began))

    def _is_fresh(self, page: BlogPage) -> bool:
        """Whether the post is recent, or this harvest has had some reason to ask for its page."""
        past = self._fetcher.histories.get(page.url)
        return self._frontier.is_in_feed(page) or bool(past and past.latest.fetched_at >= self._began)

    async def _read_threads_of(
        self, page: BlogPage, capture: Fetch, dom: Fetch | None, requests: Requests
    ) -> list[ThreadReading]:
        before, readings, threads, stated = unasked(page.blog, page.page_key, capture), [], [], None
        for document in documents_of(self._fetcher.folder, capture, dom):
            if threads := threads_of(document, self._reader.rules):
                break
            stated = stated or stated_count(document)
        for service, thread in threads:
            reading, comments = await read_thread(before, service, thread, requests)
            for comment in comments:
                self._save(comment)
            self._save(reading)  # last, since it makes those that are not saved count as gone
            readings.append(reading)
        if stated and not threads:
            self._save(replace(before, stated=stated))
        return readings
