"""A blog's feed of comments."""

from collections import defaultdict

from ....core.models.blogs import Feed, FeedEntry
from ....core.urls import fetchable
from ....fetch.fetcher import Fetcher, Reuse
from ..locate import Located, feed_of
from ..platforms import comment_feed_url, post_of_comment_link, post_of_comment_page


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
