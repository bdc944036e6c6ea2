"""Blogger: feeds that page by position, and serve fewer entries than are asked for."""

import re

from ..locate import Located
from .base import BlogPlatform, FeedPosition

_COMMENT_LINK = re.compile(r"[?&]showComment=\d+$")


def _runs(site: Located) -> bool:
    feed = site.feed
    return bool(feed and ("blogger" in (feed.generator or "").lower() or "/feeds/posts/" in feed.url))


def _next_feed_page(site: Located, position: FeedPosition) -> str:
    kind = "posts" if position.first is site.feed else "comments"
    return f"{site.scope.origin}/feeds/{kind}/default?start-index={position.entries + 1}&max-results=150"


PLATFORM = BlogPlatform(
    runs=_runs,
    next_feed_page=_next_feed_page,
    comment_feed=lambda site, _advertised: f"{site.scope.origin}/feeds/comments/default",
    post_of_comment_link=lambda url: (match := _COMMENT_LINK.search(url)) and url[: match.start()],
)
