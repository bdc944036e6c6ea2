"""Reading a blog's comments from where they are kept apart from its pages."""

from collections.abc import Callable
from typing import Any

from ....core.models.harvests import FeedComment
from ....core.settings import HarvestSettings
from ....core.urls.identity import page_key
from ....extract.comments.structured import comments_from_feed
from ....fetch.fetcher import Fetcher, if_backing_off
from ..feeds.entries import by_post, feed_pages, site_comment_feed, stamp_of
from ..frontier import Frontier
from ..locate import Located
from ..readings import PostReader


class CommentSources:
    def __init__(
        self,
        fetcher: Fetcher,
        reader: PostReader,
        site: Located,
        frontier: Frontier,
        save: Callable[[Any], None],
    ) -> None:
        self._fetcher, self._reader, self._site, self._frontier, self._save = (
            fetcher,
            reader,
            site,
            frontier,
            save,
        )

    async def read_feed(self, *, everything: bool) -> None:
        """Recheck the posts that have new comments. If pages show no comments, save those of the feed."""
        first = await site_comment_feed(self._fetcher, self._site, if_backing_off)
        is_only_source, seen = self._reader.rules.comments_in_feed_only, set()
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

    async def read_threads(self, settings: HarvestSettings, *, full: bool) -> None:
        """Read the comments that services keep for the posts."""
