"""Walking back through a feed's older pages."""

from collections.abc import AsyncIterator

from ....core.models.blogs import Feed
from ....core.models.captures import Fetch
from ....core.urls import fetchable
from ....fetch.fetcher import Fetcher, Reuse, if_held
from ..locate import Located, feed_of
from ..platforms import blogger, wordpress


async def feed_pages(
    fetcher: Fetcher, site: Located, first: Feed | None, reuse: Reuse
) -> AsyncIterator[tuple[Feed, Fetch]]:
    """A feed and its older pages, each with its capture, until one is missing or holds nothing new."""
    if first is None:
        return
    seen: set[tuple[str | None, ...]] = set()
    feed, answer, number, received = first, await fetcher.get(first.url, if_held), 1, 0
    while feed and (new := {(entry.url, entry.guid, entry.title) for entry in feed.entries} - seen):
        yield feed, answer.record
        seen |= new
        number, received = number + 1, received + len(feed.entries)
        if blogger.runs(site):
            url = blogger.feed_page(site, received, of_comments=first is not site.feed)
        elif feed.older or not wordpress.may_page(site, first):
            url = fetchable(feed.older or "")
        else:
            url = wordpress.feed_page(first, number)
        if url is None:
            return
        earlier, answer = answer, await fetcher.get(url, reuse)
        feed = feed_of(answer) if answer.record.payload_digest != earlier.record.payload_digest else None
