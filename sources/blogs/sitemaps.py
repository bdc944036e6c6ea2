"""Sitemaps: found through robots.txt or the usual paths, with indexes, gzip, plain text and feeds."""

import html
import re
from collections import deque
from collections.abc import AsyncIterator
from dataclasses import dataclass

from ...archive.http_messages import decode_body
from ...core.decoding import decode_saved
from ...core.urls import fetchable, navigable, on_origin, path_of
from ...fetch.fetcher import Fetcher, if_backing_off
from .feeds.parse import parse_feed
from .scope import Scope

_USUAL_PATHS = (
    *("sitemap.xml", "sitemap_index.xml", "wp-sitemap.xml"),
    *("sitemap-index.xml", "sitemap.xml.gz", "sitemap.txt"),
)
_MOST_SITEMAPS = 2000
# Read by pattern, since real sitemaps are often ill-formed and no entity should ever be expanded.
_ITEM = re.compile(r"<(?:\w+:)?(url|sitemap)[\s>]")
_LOC = re.compile(r"<(?!image:|video:)(?:\w+:)?loc>\s*+(?:<!\[CDATA\[)?([^<]*)<")
_LASTMOD = re.compile(r"<(?:\w+:)?lastmod>\s*(?:<!\[CDATA\[)?([^<\]]*)")
_OF_POSTS = re.compile(r"(/post-sitemap\d*|/wp-sitemap-posts-post-\d+|/sitemap-posts(-\d+)?)\.xml")


@dataclass(frozen=True, slots=True)
class Location:
    url: str
    lastmod: str | None = None
    is_sitemap: bool = False
    is_of_feed: bool = False


def parse_sitemap(url: str, body: bytes) -> list[Location]:
    body = decode_body(body, "gzip") if body.startswith(b"\x1f\x8b") else body
    if feed := parse_feed(url, body):
        links = ((navigable(entry.url or ""), entry.updated) for entry in feed.entries)
        return [Location(link, updated, is_of_feed=True) for link, updated in links if link]
    text = decode_saved(body)
    if not text.lstrip().startswith("<"):
        return [Location(found) for line in text.split() if (found := fetchable(line))]
    locations = []
    _, *parts = _ITEM.split(text)
    for kind, item in zip(parts[::2], parts[1::2], strict=True):
        if (loc := _LOC.search(item)) is None:
            continue
        if found := navigable(html.unescape(loc[1].strip().removesuffix("]]>").rstrip()), url):
            lastmod = _LASTMOD.search(item)
            locations.append(Location(found, lastmod[1].strip() if lastmod else None, kind == "sitemap"))
    return locations


async def walk_sitemaps(fetcher: Fetcher, scope: Scope) -> AsyncIterator[tuple[Location, bool]]:
    """Each page of the blog that a sitemap lists, and whether that sitemap is one of posts alone."""
    if not scope.has_own_sitemaps:
        return
    named = [fetchable(url, scope.home) for url in (await fetcher.robots(scope.home)).sitemaps]
    guesses = [*(scope.home + path for path in _USUAL_PATHS), f"{scope.origin}/{_USUAL_PATHS[0]}"]
    seen: set[str] = set()
    for roots in ([url for url in named if url], *([guess] for guess in guesses)):
        queue, found = deque(roots), False
        while queue and len(seen) < _MOST_SITEMAPS:
            url = queue.popleft()
            url = on_origin(url, scope.home) if scope.shares_host(url) else url
            if url in seen:
                continue
            seen.add(url)
            response = await fetcher.get(url, if_backing_off)
            for location in parse_sitemap(response.url, response.body()) if response.ok else []:
                if location.is_sitemap:
                    queue.append(location.url.partition("#")[0])
                elif scope.own(location.url):
                    found |= not location.is_of_feed  # a feed may have only the newest pages
                    yield location, bool(_OF_POSTS.search(path_of(url)))
        if found:
            return
