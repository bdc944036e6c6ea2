"""Blogger: feeds that page by position, and serve fewer entries than are asked for."""

from ..locate import Located


def runs(site: Located) -> bool:
    feed = site.feed
    return bool(feed and ("blogger" in (feed.generator or "").lower() or "/feeds/posts/" in feed.url))


def comment_feed(site: Located) -> str:
    return f"{site.scope.origin}/feeds/comments/default"


def feed_page(site: Located, entries_received: int, *, of_comments: bool) -> str:
    feed = comment_feed(site) if of_comments else f"{site.scope.origin}/feeds/posts/default"
    return f"{feed}?start-index={entries_received + 1}&max-results=150"
