"""Fetching a blog's further feeds: a feed's older pages, and the feed of comments."""

from collections import defaultdict
from collections.abc import AsyncIterator

from ....core.models.blogs import Feed, FeedEntry
from ....core.models.captures import Fetch
from ....core.urls import fetchable
from ....fetch.fetcher import Fetcher, Reuse, if_held
from ..locate import Located, feed_of
from ..platforms import comment_feed_url, next_feed_page, post_of_comment_link, post_of_comment_page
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


async def site_comment_feed(fetcher: Fetcher, site: Located, reuse: Reuse) -> Feed | None:
    """The feed of the latest comments on the whole blog."""
    url = comment_feed_url(site)
    feed = feed_of(await fetcher.get(url, reuse)) if url else None
    # Some sites serve the feed of posts at every feed URL.
    posts = {entry.url for entry in site.feed.entries} if site.feed else set()
    return feed if feed and not posts.issuperset(entry.url for entry in feed.entries) else None


def by_post(site: Located, feed: Feed) -> dict[str, list[FeedEntry]]:
    posts: defaultdict[str, list[FeedEntry]] = defaultdict(list)
    for entry in feed.entries:
        if (url := fetchable(entry.url or "")) and (own := site.scope.own(post_of_comment_link(url) or url)):
            posts[post_of_comment_page(own) or own].append(entry)
    return posts
