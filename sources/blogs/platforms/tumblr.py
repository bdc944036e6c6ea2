"""Tumblr: its first API, which needs no key, and wraps its JSON in a script."""

import re
from collections.abc import AsyncIterator
from typing import Any

from ....core.urls import bare_host, hostname
from ....extract.html.document import Document
from ....fetch.fetcher import Fetcher
from .base import BlogPlatform, ListPage, PostList, Site
from .reading import ask, at, digest, is_on_site, json_of, number, posts_in

_SHARED_HOST = "tumblr.com"  # it shows each blog in a folder, and has no API for it
_MARKS = 'script[src*="assets.tumblr.com/"][src*=pre_tumblelog], link[href^="android-app://com.tumblr/"]'
# A row's other fields, such as its count of notes, change while the post does not.
_CONTENT = (
    *("slug", "tags", "regular-title", "regular-body", "photo-caption", "quote-text", "quote-source"),
    *("link-text", "link-url", "link-description", "conversation-text", "video-caption", "audio-caption"),
    *("question", "answer"),
)
_SIZE_IN_NAME = re.compile(r"_(?:75sq|100|250|400|500|540|640)(?=\.[a-z]{3,4}$)")
_SIZE_AS_FOLDER = re.compile(r"/s\d{1,5}x\d{1,5}(?:u?_[a-z0-9]{1,3}){0,3}/")
_FURNITURE = re.compile(
    r"^/(?:notes|like|reblog|image)/\d|^/(?:ask_form|submit_form|random|mobile|api|archive/filter-by)(?:[/?]|$)"
    r"|^/post/\d{1,25}/[^/?]{1,200}/(?:amp|embed|mobile)/?$"
)


def _made(page: Document) -> bool:
    return b"tumblr" in page.source and page.tree.css_first(_MARKS) is not None


async def _pages(fetcher: Fetcher, site: Site) -> AsyncIterator[ListPage]:
    def post(row: dict) -> tuple[Any, str]:
        url = row.get("url-with-slug") or row.get("url")
        # The URL may be that of Tumblr's own view of the post.
        is_elsewhere = row.get("id") and not is_on_site(url, site)
        return f"/post/{row['id']}" if is_elsewhere else url, digest(*map(row.get, _CONTENT))

    received = 0
    while True:
        response = await ask(fetcher, f"{site.scope.origin}/api/read/json/?num=50&start={received}")
        answer = json_of(response, "tumblr_api_read") or json_of(response)
        rows, total = at(answer, "posts"), number(at(answer, "posts-total"))
        yield ListPage(posts_in(rows, post, site.scope.home), total)
        if not rows:
            return
        received += len(rows)


def _full_size(url: str) -> str | None:
    if not f".{hostname(url)}".endswith(".media.tumblr.com"):
        return None
    return _SIZE_IN_NAME.sub("_1280", _SIZE_AS_FOLDER.sub("/s99999x99999/", url))


PLATFORM = BlogPlatform(
    name="Tumblr",
    made=_made,
    feed_url=lambda page: None if bare_host(page.url) == _SHARED_HOST else page.resolve("/rss"),
    runs=lambda site: bool(site.feed and (site.feed.generator or "").startswith("Tumblr")),
    folder_on_shared_host=lambda site: site.scope.folder if bare_host(site.start) == _SHARED_HOST else None,
    post_lists=(PostList(_pages),),
    furniture=_FURNITURE,
    needless_parameters=("source", "route", "is_related_post", "is_highlighted_post"),
    full_size=_full_size,
)
