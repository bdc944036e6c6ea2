"""Substack: an archive that pages by offset, and pages that carry their post's facts in a script."""

import re
from collections.abc import AsyncIterator
from typing import Any
from urllib.parse import unquote

from ....core.urls import hostname
from ....extract.html.document import Document
from ....fetch.fetcher import Fetcher
from .base import BlogPlatform, ListPage, PostList, Site
from .reading import ask, assigned_to, at, digest, is_on_site, json_after, json_of, number, posts_in

_COMMENT_PAGE = re.compile(r"/p/[^/?]+(/comments)$")
_COMMENT_LINK = re.compile(r"/p/[^/]+(/comment/\d+)$", re.IGNORECASE)
_PRELOADS = "window._preloads"
_BUNDLE = ':is(link[href*="//substackcdn.com/bundle/"], script[src*="//substackcdn.com/bundle/"])'
_RESIZED = re.compile(
    r"https?://(?:substackcdn|cdn\.substack)\.com/image/fetch/(?:[^/]{1,300}/)??(?=https?[:%])"
)
_OLD_BUCKET = re.compile(r"^https://bucketeer-[0-9a-f-]{36}\.s3\.amazonaws\.com/")
_WHOLE = 0.8  # of the words that Substack counts. It counts some that are no text, such as those of buttons
_FURNITURE = re.compile(
    r"^/(?:subscribe|sign-in|account|action|api|app-link|embed|publish|chat|notes|leaderboard|refer|i)(?:[/?]|$)"
)


def preloads(page: Document) -> dict[str, Any]:
    """What the page tells its scripts of the publication and the post. Empty if it tells nothing."""
    code = assigned_to(page, _PRELOADS)
    facts = json_after(code) or json_after(str(json_after(code, "JSON.parse(")))
    return facts if isinstance(facts, dict) else {}


def _made(page: Document) -> bool:
    return (
        hostname(page.url).endswith(".substack.com")
        or (b"substackcdn.com/bundle/" in page.source and page.tree.css_first(_BUNDLE) is not None)
        or bool(assigned_to(page, _PRELOADS))
    )


async def _pages(fetcher: Fetcher, site: Site) -> AsyncIterator[ListPage]:
    """A page may be short, so only an empty one is the end."""

    def post(row: dict) -> tuple[Any, str]:
        stamp = digest(*map(row.get, ("title", "subtitle", "audience", "wordcount", "updated_at")))
        url, slug = row.get("canonical_url"), row.get("slug")
        # The canonical URL may name the publication's other host, or another publication that was quoted.
        is_elsewhere = slug and row.get("type") != "restack" and not is_on_site(url, site)
        return f"/p/{slug}" if is_elsewhere else url, stamp

    received = 0
    while True:
        url = f"{site.scope.origin}/api/v1/archive?sort=new&offset={received}&limit=25"
        rows = json_of(await ask(fetcher, url))
        yield ListPage(posts_in(rows, post, site.scope.home))
        if not rows:
            return
        received += len(rows)


def _is_preview(page: Document, text: str, logged_in: bool) -> bool | None:
    if not _made(page):
        return None
    post = preloads(page).get("post")
    if (audience := at(post, "audience")) == "everyone":
        return False
    if page.tree.css_first(".paywall, [data-testid=paywall]"):
        return True
    if not isinstance(audience, str):
        return None
    words = number(at(post, "wordcount"))
    return len(text.split()) < _WHOLE * words if words else not logged_in


def _full_size(url: str) -> str | None:
    if not (match := _RESIZED.match(url)):
        return None
    original = url[match.end() :]
    original = original if "://" in original[:8] else unquote(original)
    return _OLD_BUCKET.sub("https://substack-post-media.s3.amazonaws.com/", original)


PLATFORM = BlogPlatform(
    name="Substack",
    made=_made,
    is_preview=_is_preview,
    runs=lambda site: bool(site.feed and site.feed.generator == "Substack"),
    post_lists=(PostList(_pages),),
    furniture=_FURNITURE,
    needless_parameters=("r", "s", "sort", "open", "triedRedirect", "showWelcomeOnShare"),
    post_of_comment_page=lambda url: (match := _COMMENT_PAGE.search(url)) and url[: match.start(1)],
    post_of_comment_link=lambda url: (match := _COMMENT_LINK.search(url)) and url[: match.start(1)],
    full_size=_full_size,
)
