"""Ghost: a sitemap of posts alone. Its Content API lies under /ghost/, which its robots.txt forbids."""

import re
from collections.abc import AsyncIterator
from itertools import count

from ....core.models.harvests import Route
from ....extract.html.document import Document
from ....fetch.fetcher import Fetcher
from ..sitemaps import parse_sitemap
from .base import BlogPlatform, ListError, ListPage, PostList, Site
from .reading import CHANGED, ask, generator

_GENERATOR = re.compile(r"^ghost(?: \d|$)", re.MULTILINE)
_POSTS_A_SITEMAP = 50_000
_RESIZED = re.compile(r"(?<=/content/images/)size/(?:[wh]\d{1,5}){1,2}/(?:format/[a-z]{3,4}/)?")
# Ghost's own call to subscribe, and those that its themes put in its place at the end of the text.
_CALL = ".gh-post-upgrade-cta, .gh-content > :is(.gh-cta, .single-cta):last-child"
_GATED = ":is(body, article:has(h1)):is(.post-access-members, .post-access-paid, .post-access-tiers)"


async def _pages(fetcher: Fetcher, site: Site) -> AsyncIterator[ListPage]:
    locations = []
    for part in count(1):
        response = await ask(fetcher, f"{site.scope.home}sitemap-posts{f'-{part}' if part > 1 else ''}.xml")
        if b"</urlset>" not in response.body():
            raise ListError(CHANGED)
        locations += (found := parse_sitemap(response.url, response.body()))
        if len(found) != _POSTS_A_SITEMAP or len(set(locations)) < len(locations):
            break
    yield ListPage([(each.url, each.lastmod or "undated") for each in locations], len(locations))


def _is_preview(page: Document, _text: str, logged_in: bool) -> bool | None:
    if b"-cta" in page.source and page.tree.css_first(_CALL):
        return True
    if logged_in or b"post-access-" not in page.source or b"<!--members-only-->" in page.source:
        return None  # that comment marks the end of the preview, and only members are sent it
    return True if page.tree.css_first(_GATED) else None


PLATFORM = BlogPlatform(
    name="Ghost",
    made=lambda page: _GENERATOR.search(generator(page)) is not None,
    is_preview=_is_preview,
    runs=lambda site: bool(site.feed and _GENERATOR.search((site.feed.generator or "").lower())),
    post_lists=(PostList(_pages, Route.SITEMAP),),
    furniture=re.compile(r"^/(?:ghost|members/api|webmentions/receive)/"),
    needless_parameters=("ref",),
    full_size=lambda url: _RESIZED.sub("", url) if "/content/images/size/" in url else None,
)
