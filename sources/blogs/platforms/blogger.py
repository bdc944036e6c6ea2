"""Blogger: feeds that page by position, and serve fewer entries than are asked for."""

import re
from collections.abc import AsyncIterator
from typing import Any

from ....core.urls import hostname
from ....extract.html.document import Document
from ....fetch.fetcher import Fetcher
from .base import BlogPlatform, FeedPosition, ListError, ListPage, PostList, Site
from .reading import CHANGED, ask, at, generator, json_of, number, posts_in

_COMMENT_LINK = re.compile(r"[?&]showComment=\d+$")
_FEED_OF_ALL = re.compile(r"/feeds/(posts|comments)/(?:default|full|summary)/?(?:\?|$)")
_PICTURE_HOST = re.compile(
    r"(?:\d\.bp\.blogspot|bp\d\.blogger|(?:blogger|lh\d)\.(?:googleusercontent|ggpht))\.com"
)
_SIZE = r"[swh]\d{1,5}(?:-[a-z][a-z0-9]{0,11}){0,9}"
_SIZE_AS_FOLDER = re.compile(rf"/{_SIZE}(?=/[^/]{{0,500}}$)")
_SIZE_AT_END = re.compile(rf"={_SIZE}$")


def _made(page: Document) -> bool:
    return "blogger" in generator(page).split()


def _runs(site: Site) -> bool:
    feed = site.feed
    return bool(
        feed and ((feed.generator or "").lower().startswith("blogger") or "/feeds/posts/" in feed.url)
    )


def _next_feed_page(site: Site, position: FeedPosition) -> str | None:
    match = _FEED_OF_ALL.search(position.first.url)
    is_handed_over = position.first is site.feed and not site.scope.shares_host(position.first.url)
    if not (match or position.first is site.feed):
        return None
    kind = match[1] if match else "posts"
    url = f"{site.scope.origin}/feeds/{kind}/default?start-index={position.entries + 1}&max-results=150"
    # A feed that was handed to FeedBurner redirects there, and FeedBurner has only its first page.
    return f"{url}&redirect=false" if is_handed_over else url


def _post(entry: dict) -> tuple[Any, Any]:
    links = entry.get("link")
    pages = (
        at(link, "href")
        for link in (links if isinstance(links, list) else ())
        if at(link, "rel") == "alternate"
    )
    return next(pages, None), at(entry, "updated", "$t")


async def _pages(fetcher: Fetcher, site: Site) -> AsyncIterator[ListPage]:
    received = 0
    while True:
        query = f"alt=json&orderby=updated&redirect=false&start-index={received + 1}&max-results=150"
        feed = at(json_of(await ask(fetcher, f"{site.scope.origin}/feeds/posts/default?{query}")), "feed")
        if (total := number(at(feed, "openSearch$totalResults", "$t"))) is None:
            raise ListError(CHANGED)
        rows = feed.get("entry", [])
        yield ListPage(posts_in(rows, _post, site.scope.home), total)
        if not rows or (received := received + len(rows)) >= total:
            return


def _full_size(url: str) -> str | None:
    if not _PICTURE_HOST.fullmatch(hostname(url)):
        return None
    return _SIZE_AT_END.sub("=s0", _SIZE_AS_FOLDER.sub("/s0", url))


PLATFORM = BlogPlatform(
    name="Blogger",
    made=_made,
    runs=_runs,
    next_feed_page=_next_feed_page,
    comment_feed=lambda site, _advertised: f"{site.scope.origin}/feeds/comments/default",
    post_lists=(PostList(_pages),),
    furniture=re.compile(r"^/(?:b/|share-widget|view/)|[?&]action="),
    needless_parameters=("m", "spref"),
    post_of_comment_link=lambda url: (match := _COMMENT_LINK.search(url)) and url[: match.start()],
    full_size=_full_size,
)
