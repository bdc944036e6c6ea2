"""Walking back through a feed's older pages."""

from collections.abc import AsyncIterator

from ....core.models.blogs import Feed
from ....core.models.captures import Fetch
from ....fetch.fetcher import Fetcher, Reuse, if_held
from ..locate import Located, feed_of
from ..platforms import next_feed_page
from ..platforms.base import FeedPosition


async def feed_pages(
    fetcher: Fetcher, site: Located, first: Feed | None, reuse: Reuse
) -> AsyncIterator[tuple[Feed, Fetch]]:
    """A feed and its older pages, each with its capture, until one is missing or holds nothing new."""
    if first is None:
        return
    seen: set[tuple[str | None, ...]] = set()
    feed, response, pages, entries = first, await fetcher.get(first.url, if_held), 0, 0
    while feed and (new := {(entry.url, entry.guid, entry.title) for entry in feed.entries} - seen):
        yield feed, response.record
        seen |= new
        pages, entries = pages + 1, entries + len(feed.entries)
        if (url := next_feed_page(site, FeedPosition(first, feed, pages, entries))) is None:
            return
        earlier, response = response, await fetcher.get(url, reuse)
        feed = feed_of(response) if response.record.payload_digest != earlier.record.payload_digest else None
