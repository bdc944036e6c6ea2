"""WordPress: `?paged=` feeds and the REST API's list of posts."""

import re
from collections.abc import AsyncIterator

import orjson

from ....core.models.blogs import Feed
from ....core.urls import fetchable
from ....fetch.fetcher import Fetcher, if_backing_off
from ..locate import Located

_PER_PAGE = 100
_USUAL_FEED_LENGTH = 10
_FEED_ADDRESS = re.compile(r"/feed(/(rss2?|atom))?/?$|[?&]feed=")


def _advertised_api(site: Located) -> str | None:
    link = site.home and site.home.tree.css_first('link[rel="https://api.w.org/"][href]')
    return fetchable(link.attrs["href"] or "", site.scope.home) if link else None


def runs(site: Located) -> bool:
    generator = (site.feed and site.feed.generator) or ""
    return "wordpress" in generator.lower() or bool(site.home and b"/wp-content/themes/" in site.home.source)


def may_page(site: Located, feed: Feed) -> bool:
    """Many sites hide what they run on, so a full feed at WordPress's address is worth a try too."""
    return runs(site) or (len(feed.entries) >= _USUAL_FEED_LENGTH and bool(_FEED_ADDRESS.search(feed.url)))


def _with(url: str, parameters: str) -> str:
    return f"{url}{'&' if '?' in url else '?'}{parameters}"


def comment_feed(site: Located) -> str:
    return f"{site.scope.home}comments/feed/"


def feed_page(first: Feed, number: int) -> str:
    return _with(first.url, f"paged={number}")


async def api_pages(
    fetcher: Fetcher, site: Located, *, everything: bool
) -> AsyncIterator[list[tuple[str, str]]]:
    """Pages of (address, time of last edit): the latest edits first, unless `everything` is wanted."""
    api = _advertised_api(site) or f"{site.scope.home}wp-json/"
    order = "orderby=id&order=asc" if everything else "orderby=modified"  # ties make the second unstable
    seen: set[str] = set()
    for number in range(1, 100_000):
        query = f"per_page={_PER_PAGE}&page={number}&{order}&_fields=link,modified_gmt"
        answer = await fetcher.get(_with(f"{api}wp/v2/posts", query), if_backing_off)
        posts = [post for post in _posts(answer.body() if answer.ok else b"") if post[0] not in seen]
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
