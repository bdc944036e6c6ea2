"""WordPress: `?paged=` feeds and the REST API's list of posts."""

import re
from collections.abc import AsyncIterator
from dataclasses import replace
from itertools import count
from typing import Any

from ....core.models.blogs import Feed
from ....core.urls import fetchable, path_of
from ....extract.html.document import Document
from ....fetch.fetcher import Fetcher, Reuse, if_backing_off, never
from .base import BlogPlatform, FeedPosition, ListError, ListPage, PostList, Site
from .reading import ask, generator, json_of, number, posts_in

_PER_PAGE = 100
_USUAL_FEED_LENGTH = 10
_FEED_URL = re.compile(r"/feed(/(rss2?|atom))?/?$|[?&]feed=")
_THEME = ':is(link[href*="/wp-content/themes/"], script[src*="/wp-content/themes/"])'
_API = 'link[rel="https://api.w.org/"][href]'
_SIZE_IN_NAME = re.compile(r"-\d{2,4}x\d{2,4}(?=\.(?:jpe?g|png|gif|webp|avif)$)", re.IGNORECASE)
_PHOTON = re.compile(r"^https?://i\d\.wp\.com/")
_SIZE_IN_QUERY = re.compile(r"(?:^|&)(?:w|h|resize|fit)=")


def _advertised_api(site: Site) -> str | None:
    link = site.home and site.home.tree.css_first(_API)
    return fetchable(link.attrs["href"] or "", site.scope.home) if link else None


def api_root(site: Site) -> str:
    return _advertised_api(site) or f"{site.scope.home}wp-json/"


def _made(page: Document) -> bool:
    return "wordpress" in generator(page) or page.tree.css_first(f"{_THEME}, {_API}") is not None


def _may_be_its_feed(feed: Feed) -> bool:
    return len(feed.entries) >= _USUAL_FEED_LENGTH and bool(_FEED_URL.search(feed.url))


def _with(url: str, parameters: str) -> str:
    return f"{url}{'&' if '?' in url else '?'}{parameters}"


def _next_feed_page(_site: Site, position: FeedPosition) -> str | None:
    return None if position.latest.older else _with(position.first.url, f"paged={position.pages + 1}")


def _post(row: dict) -> tuple[Any, Any]:
    return row.get("link"), row.get("modified_gmt")


async def rest_pages(fetcher: Fetcher, posts_url: str, reuse: Reuse = never) -> AsyncIterator[ListPage]:
    """The latest edits, and then all posts by id: those edited in the same second have no stable order."""

    async def page(place: int, order: str) -> ListPage:
        query = f"per_page={_PER_PAGE}&page={place}&{order}&_fields=link,modified_gmt"
        response = await ask(fetcher, _with(posts_url, query), reuse)
        total = number(fetcher.head_of(response.record).get("X-WP-Total"))
        return ListPage(posts_in(json_of(response), _post, posts_url), total)

    yield (latest := await page(1, "orderby=modified"))
    received = 0
    for place in count(1):
        try:
            listed = await page(place, "orderby=id&order=asc")
        except ListError as error:
            if place > 1 and error.status == 400:  # how WordPress says that there is no such page
                return
            raise
        if listed == latest and not latest.total and len(latest.posts) < _PER_PAGE:
            return
        yield replace(listed, is_newest_first=False)
        received += len(listed.posts)
        if not listed.posts or received >= (listed.total or received + 1):
            return


def _pages(fetcher: Fetcher, site: Site) -> AsyncIterator[ListPage]:
    reuse = never if _advertised_api(site) else if_backing_off
    return rest_pages(fetcher, f"{api_root(site)}wp/v2/posts", reuse)


def _full_size(url: str) -> str | None:
    """Jetpack's servers, and those of WordPress.com, resize by the query; WordPress itself by the name."""
    if not ("/wp-content/uploads/" in path_of(url) or ".files.wordpress.com/" in url or _PHOTON.match(url)):
        return None
    path, _, query = url.partition("?")
    if query and not (_SIZE_IN_QUERY.search(query) or query == "ssl=1"):
        return None
    original = _SIZE_IN_NAME.sub("", path)
    return f"{original}?ssl=1" if "ssl=1" in query and _PHOTON.match(url) else original


PLATFORM = BlogPlatform(
    name="WordPress",
    made=_made,
    runs=lambda site: bool(site.feed and "wordpress" in (site.feed.generator or "").lower()),
    next_feed_page=_next_feed_page,
    comment_feed=lambda site, advertised: advertised or f"{site.scope.home}comments/feed/",
    post_lists=(PostList(_pages, is_optional=lambda site: _advertised_api(site) is None),),
    may_be_its_feed=_may_be_its_feed,
    full_size=_full_size,
)
