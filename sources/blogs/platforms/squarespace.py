"""Squarespace: any page as JSON, although its usual robots.txt forbids that."""

import re
from collections.abc import AsyncIterator
from typing import Any

from ....core.urls import hostname
from ....extract.html.document import Document
from ....fetch.fetcher import Fetcher
from .base import BlogPlatform, ListError, ListPage, PostList, Site
from .reading import CHANGED, ask, assigned_to, at, json_of, posts_in

_PICTURE_HOSTS = ("images.squarespace-cdn.com", "static1.squarespace.com", "static.squarespace.com")
_WIDTH = re.compile(r"(?<=[?&]format=)\d{1,4}w(?=&|$)")
_FURNITURE = re.compile(r"^/(?:cart|checkout|account|commerce|config|api)(?:[/?]|$)|[?&]reversePaginate=")


def _made(page: Document) -> bool:
    return bool(assigned_to(page, "Static.SQUARESPACE_CONTEXT"))


def _post(item: dict) -> tuple[Any, Any]:
    return item.get("fullUrl"), item.get("updatedOn")


async def _pages(fetcher: Fetcher, site: Site) -> AsyncIterator[ListPage]:
    """The total is counted, since `itemCount` takes in drafts."""
    # A site may have several blogs, and a front page that is none of them. A feed is its blog's page as RSS.
    is_own_feed = site.feed and "format=rss" in site.feed.url and site.scope.shares_host(site.feed.url)
    blog = site.feed.url.partition("?")[0] if site.feed and is_own_feed else site.scope.home
    url = first = f"{blog if blog == f'{site.scope.origin}/' else blog.rstrip('/')}?format=json"
    while True:
        answer = json_of(await ask(fetcher, url))
        yield ListPage(posts_in(at(answer, "items"), _post, site.scope.home))
        if not at(answer, "pagination", "nextPage"):
            return
        if not (offset := str(at(answer, "pagination", "nextPageOffset"))).isdecimal():
            raise ListError(CHANGED)
        url = f"{first}&offset={offset}"


def _full_size(url: str) -> str | None:
    """The widest that is offered."""
    return _WIDTH.sub("2500w", url) if hostname(url) in _PICTURE_HOSTS else None


PLATFORM = BlogPlatform(
    name="Squarespace",
    made=_made,
    runs=lambda site: bool(site.feed and "squarespace" in (site.feed.generator or "").lower()),
    post_lists=(PostList(_pages),),
    furniture=_FURNITURE,
    full_size=_full_size,
)
