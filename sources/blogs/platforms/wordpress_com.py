"""WordPress.com: WordPress, but most of its sites have their API on one shared host."""

import re
from collections.abc import AsyncIterator
from typing import Any
from urllib.parse import quote

from ....core.urls import hostname
from ....extract.html.document import Document
from ....fetch.fetcher import Fetcher
from .base import BlogPlatform, ListPage, PostList, Site
from .reading import ask, at, generator, json_of, number, posts_in
from .wordpress import rest_pages

_API = "https://public-api.wordpress.com"
_GATES = """.wp-block-jetpack-subscriber-paywall, .jetpack-subscribe-paywall,
    .wp-block-premium-content-logged-out-view"""


def _runs(site: Site) -> bool:
    named = (site.feed and site.feed.generator) or ""
    return "wordpress.com" in named.lower() or hostname(site.scope.home).endswith(".wordpress.com")


def _post(row: dict) -> tuple[Any, Any]:
    return row.get("URL"), row.get("modified")


async def _pages(fetcher: Fetcher, site: Site) -> AsyncIterator[ListPage]:
    query = "number=100&order_by=modified&fields=ID,URL,modified"
    url = first = f"{_API}/rest/v1.1/sites/{hostname(site.scope.home)}/posts?{query}"
    while True:
        answer = json_of(await ask(fetcher, url))
        posts = posts_in(at(answer, "posts"), _post, site.scope.home)
        yield ListPage(posts, number(at(answer, "found")))
        if not (posts and (handle := at(answer, "meta", "next_page"))):
            return
        url = f"{first}&page_handle={quote(str(handle), safe='')}"


def _rest_pages(fetcher: Fetcher, site: Site) -> AsyncIterator[ListPage]:
    return rest_pages(fetcher, f"{_API}/wp/v2/sites/{hostname(site.scope.home)}/posts")


def _is_preview(page: Document, _text: str, _logged_in: bool) -> bool | None:
    has_sign = b"-paywall" in page.source or b"logged-out-view" in page.source
    return True if has_sign and page.tree.css_first(_GATES) else None


PLATFORM = BlogPlatform(
    name="WordPress.com",
    made=lambda page: "wordpress.com" in generator(page),
    is_preview=_is_preview,
    runs=_runs,
    post_lists=(PostList(_pages), PostList(_rest_pages)),
    furniture=re.compile(r"^/(?:remote-login\.php|wp-signup\.php|public\.api/)|[?&](?:_wpnonce|blogsub)="),
    needless_parameters=("relatedposts_hit", "relatedposts_origin", "relatedposts_position"),
)
