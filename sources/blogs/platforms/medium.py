"""Medium: many blogs on one host, a feed of ten posts, and no list of the rest."""

import re
from typing import Any

from ....core.errors import SourceError
from ....core.urls import bare_host, fetchable, origin, path_of
from ....extract.html.document import Document
from .base import BlogPlatform, Site
from .reading import assigned_to, at, json_after, number

_SHARED_HOST = "medium.com"
_STATE = "window.__APOLLO_STATE__"
_POST_ID = re.compile(r"[-/]([0-9a-f]{8,12})/?$")
_RESIZED = re.compile(
    r"https?://(?:miro|cdn-images-\d)\.medium\.com/"
    r"(?:v2/(?:[a-z]{1,20}:[^/]{1,60}/){1,6}|(?:freeze/)?(?:max/\d{1,5}|fit/[a-z]/\d{1,5}/\d{1,5})/)([^/?]{1,200})"
)
_FURNITURE = re.compile(
    r"^/(?:m|_|me|plans|membership|search)(?:[/?]|$)|/(?:followers|following|activity|lists?)(?:[/?]|$)"
)


def _made(page: Document) -> bool:
    return page.tree.css_first('meta[property="al:android:package"][content="com.medium.reader"]') is not None


def _name(url: str) -> str:
    """The author or the publication that a URL on the shared host belongs to."""
    return path_of(url).removeprefix("/feed/").lstrip("/").partition("/")[0]


def _feed_url(page: Document) -> str:
    name = f"/{_name(page.url)}" if bare_host(page.url) == _SHARED_HOST else ""
    return f"{origin(page.url)}/feed{name}"


def _folder(site: Site) -> str | None:
    """An author's feed also lists what they wrote for publications, which are other blogs."""
    if bare_host(site.scope.home) != _SHARED_HOST:
        return None
    urls = (site.start, site.feed and fetchable(site.feed.home or ""), site.scope.home)
    name = next(
        (name for url in urls if url and bare_host(url) == _SHARED_HOST and (name := _name(url))), None
    )
    if name is None:
        raise SourceError("it is the whole of Medium: give the URL of an author or of a publication")
    return f"/{name}/"


def _records(page: Document) -> tuple[dict, dict[str, Any]]:
    """The page's own post in its state, and the parts of that. The state has recommended posts too."""
    code = assigned_to(page, _STATE)
    if not (code and (match := _POST_ID.search(path_of(page.url)))):
        return {}, {}
    state, key = json_after(code), f"Post:{match[1]}"
    if not isinstance(post := at(state, key), dict):
        return {}, {}
    apart = {
        name.removeprefix(f"${key}."): part for name, part in state.items() if name.startswith(f"${key}.")
    }
    return post, post | apart


def _comment_count(page: Document) -> int | None:
    """Medium calls them responses, and shows them only by script."""
    if shown := page.tree.css_first(".pw-responses-count"):
        return number(shown.text(strip=True))
    return number(at(_records(page)[1], "postResponses", "count"))


def _is_preview(page: Document, _text: str, logged_in: bool) -> bool | None:
    post, parts = _records(page)
    contents = [part for name, part in parts.items() if name.startswith("content")]
    flags = [flag for part in (post, *contents) if (flag := at(part, "isLockedPreviewOnly")) is not None]
    if flags:
        return any(flags)
    if post.get("isLocked"):
        return None if logged_in else True
    return False if "isLocked" in post else None


PLATFORM = BlogPlatform(
    name="Medium",
    made=_made,
    feed_url=_feed_url,
    is_preview=_is_preview,
    comment_count=_comment_count,
    runs=lambda site: (
        bool(site.feed and site.feed.generator == "Medium") or bare_host(site.scope.home) == _SHARED_HOST
    ),
    folder_on_shared_host=_folder,
    hides_older_posts=True,
    furniture=_FURNITURE,
    needless_parameters=("source", "gi", "responsesOpen", "sortBy"),
    full_size=lambda url: (match := _RESIZED.match(url)) and f"https://miro.medium.com/v2/{match[1]}",
)
