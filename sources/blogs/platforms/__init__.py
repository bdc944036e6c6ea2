"""The registry of blog platforms, and the questions that a harvest asks of it.

To add a platform, write a module here that defines a `BlogPlatform` named `PLATFORM`, and add a line below.
"""

import re
from importlib import import_module

from ....core.urls import fetchable
from ..locate import Located, advertised_feeds
from .base import BlogPlatform, FeedPosition, ListPosts

_MODULES = (  # where two platforms give a URL, the earlier one wins
    "blogger",
    "substack",
    "wordpress",
)
PLATFORMS: list[BlogPlatform] = [import_module(f".{name}", __package__).PLATFORM for name in _MODULES]

_COMMENT_PAGE = re.compile(
    r"comment-page-\d+/?$|comments/page/\d+/?$|[?&](cpage|comment_?page)=\d+$", re.IGNORECASE
)


def next_feed_page(site: Located, position: FeedPosition) -> str | None:
    """The URL of the feed's next older page, by the platform's scheme or else by the feed's own link."""
    likely = (p for p in PLATFORMS if p.runs(site) or p.may_be_its_feed(position.first))
    urls = (p.next_feed_page(site, position) for p in likely)
    return next(filter(None, urls), None) or fetchable(position.latest.older or "")


def comment_feed_url(site: Located) -> str | None:
    advertised = next(iter(advertised_feeds(site.home, of_comments=True)), None) if site.home else None
    urls = (p.comment_feed(site, advertised) for p in PLATFORMS if p.runs(site))
    return next(filter(None, urls), advertised)


def post_lists(site: Located) -> list[ListPosts]:
    return [p.list_posts for p in PLATFORMS if p.list_posts and p.runs(site)]


def post_of_comment_page(url: str) -> str | None:
    """The URL of the post whose comments continue at `url`, if it is such a page."""
    posts = (p.post_of_comment_page(url) for p in PLATFORMS)
    match = _COMMENT_PAGE.search(url)
    return next(filter(None, posts), match and url[: match.start()])


def post_of_comment_link(url: str) -> str | None:
    """The URL of the post that holds the comment, if `url` is a link to one comment."""
    return next(filter(None, (p.post_of_comment_link(url) for p in PLATFORMS)), None)
