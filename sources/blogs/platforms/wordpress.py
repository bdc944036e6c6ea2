"""WordPress: `?paged=` feeds and the REST API's list of posts."""

import re
from collections.abc import AsyncIterator

import orjson

from ....core.models.blogs import Feed
from ....core.urls import fetchable
from ....fetch.fetcher import Fetcher, if_backing_off
from ..locate import Located
from .base import BlogPlatform, FeedPosition

_PER_PAGE = 100
_USUAL_FEED_LENGTH = 10
_FEED_URL = re.compile(r"/feed(/(rss2?|atom))?/?$|[?&]feed=")


def _advertised_api(site: Located) -> str | None:
    link = site.home and site.home.tree.css_first('link[rel="https://api.w.org/"][href]')
    return fetchable(link.attrs["href"] or "", site.scope.home) if link else None


def _runs(site: Located) -> bool:
    generator = (site.feed and site.feed.generator) or ""
    return "wordpress" in generator.lower() or bool(site.home and b"/wp-content/themes/" in site.home.source)


def _may_be_its_feed(feed: Feed) -> bool:
    return len(feed.entries) >= _USUAL_FEED_LENGTH and bool(_FEED_URL.search(feed.url))


def _with(url: str, parameters: str) -> str:
    return f"{url}{'&' if '?' in url else '?'}{parameters}"


def _next_feed_page(_site: Located, position: FeedPosition) -> str | None:
    return None if position.latest.older else _with(position.first.url, f"paged={position.pages + 1}")


async def _list_posts(
    fetcher: Fetcher, site: Located, everything: bool
) -> AsyncIterator[list[tuple[str, str]]]:
    api = _advertised_api(site) or f"{site.scope.home}wp-json/"
    # Posts that were edited at the same time have no stable order, so paging by that time could miss one.
    order = "orderby=id&order=asc" if everything else "orderby=modified"
    seen: set[str] = set()
    for number in range(1, 100_000):
        query = f"per_page={_PER_PAGE}&page={number}&{order}&_fields=link,modified_gmt"
        response = await fetcher.get(_with(f"{api}wp/v2/posts", query), if_backing_off)
        posts = [post for post in _posts(response.body() if response.ok else b"") if post[0] not in seen]
        if not posts:
            return
        seen.update(url for url, _ in posts)
        yield posts


def _posts(body: bytes) -> list[tuple[str, str]]:
    try:
        items = orjson.loads(body.removeprefix(b"\xef\xbb\xbf"))
    except orjson.JSONDecodeError:
        return []
    return [
        (url, str(item.get("modified_gmt")))
        for item in (items if isinstance(items, list) else [])
        if isinstance(item, dict) and (url := fetchable(str(item.get("link"))))
    ]


PLATFORM = BlogPlatform(
    runs=_runs,
    next_feed_page=_next_feed_page,
    comment_feed=lambda site, advertised: advertised or f"{site.scope.home}comments/feed/",
    list_posts=_list_posts,
    may_be_its_feed=_may_be_its_feed,
)
