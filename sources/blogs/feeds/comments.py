"""Comment feeds, and the further pages on which a post's comments continue."""

import re
from collections import defaultdict

from ....core.models.blogs import Feed, FeedEntry
from ....core.urls import fetchable
from ....fetch.fetcher import Fetcher, Reuse
from ..locate import Located, advertised_feeds, feed_of
from ..platforms import blogger, wordpress

_COMMENT_PAGE = re.compile(
    r"comment-page-\d+/?$|comments/page/\d+/?$|[?&](cpage|comment_?page)=\d+$", re.IGNORECASE
)
_SUBSTACK_COMMENTS = re.compile(r"(.*/p/[^/?]+)/comments$")
_ONE_COMMENT = re.compile(r"[?&]showComment=\d+$")


def continued_post(url: str) -> str | None:
    """The post whose comments continue at this address, if it is such an address."""
    if url.endswith("/comments") and (match := _SUBSTACK_COMMENTS.match(url)):
        return match[1]
    return url[: match.start()] if (match := _COMMENT_PAGE.search(url)) else None


async def site_comment_feed(fetcher: Fetcher, site: Located, reuse: Reuse) -> Feed | None:
    """The feed of the latest comments on the whole blog."""
    if blogger.runs(site):
        urls = [blogger.comment_feed(site)]
    else:
        urls = advertised_feeds(site.home, of_comments=True)[:1] if site.home else []
        urls = urls or ([wordpress.comment_feed(site)] if wordpress.runs(site) else [])
    feed = feed_of(await fetcher.get(urls[0], reuse)) if urls else None
    # Some sites answer every feed's address with the posts.
    posts = {entry.url for entry in site.feed.entries} if site.feed else set()
    return feed if feed and not posts.issuperset(entry.url for entry in feed.entries) else None


def by_post(site: Located, feed: Feed) -> dict[str, list[FeedEntry]]:
    posts: defaultdict[str, list[FeedEntry]] = defaultdict(list)
    for entry in feed.entries:
        if (url := fetchable(entry.url or "")) and (own := site.scope.own(_ONE_COMMENT.sub("", url))):
            posts[continued_post(own) or own].append(entry)
    return posts
