"""Medium: many blogs on one host, a feed of ten posts, and no list of the rest."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ....core.urls import bare_host, fetchable, origin, path_of
from ....extract.html.document import Document
from ..scope import Scope
from .base import BlogPlatform
from .reading import at, json_after, assigned_to

if TYPE_CHECKING:
    from ..locate import Located

_SHARED_HOST = "medium.com"
_STATE = "window.__APOLLO_STATE__"
_POST_ID = re.compile(r"[-/]([0-9a-f]{8,12})/?$")
_RESIZED = re.compile(
    r"https?://(?:miro|cdn-images-\d)\.medium\.com/"
    r"(?:v2/(?:[a-z]{1,20}:[^/]{1,60}/){1,6}|(?:freeze/)?(?:max/\d{1,5}|fit/[a-z]/\d{1,5}/\d{1,5})/)([^/?]{1,200})"
)
_FURNITURE = re.compile(
    r"^/(?:m|_|me|p|plans|membership|search|sitemap)(?:[/?]|$)|/(?:followers|following|activity|lists?)(?:[/?]|$)"
    r"|[?&]responsesOpen="
)


@dataclass(frozen=True, slots=True)
class _Scope(Scope):
    """Medium adds to each link a parameter that says where the link stands."""

    def own(self, url: str) -> str | None:
        path, _, query = url.partition("?")
        kept = "&".join(pair for pair in query.split("&") if not pair.startswith(("source=", "gi=")))
        return Scope.own(self, f"{path}?{kept}" if kept else path)


def _made(page: Document) -> bool:
    return page.tree.css_first('meta[property="al:android:package"][content="com.medium.reader"]') is not None


def _name(url: str) -> str:
    """The author or the publication that a URL on the shared host belongs to."""
    return path_of(url).removeprefix("/feed/").lstrip("/").partition("/")[0]


def _feed_url(page: Document) -> str:
    name = f"/{_name(page.url)}" if bare_host(page.url) == _SHARED_HOST else ""
    return f"{origin(page.url)}/feed{name}"


def _scope(site: "Located") -> Scope:
    """An author's feed also lists what they wrote for publications, which are other blogs."""
    is_shared = bare_host(site.scope.home) == _SHARED_HOST
    if not is_shared:
        return _Scope(site.scope.origin, "/")
    named = (site.start, site.feed and fetchable(site.feed.home or ""), site.scope.home)
    name = next(_name(url) for url in named if url and bare_host(url) == _SHARED_HOST)
    return _Scope(site.scope.origin, f"/{name}/" if name else "/")


def _is_preview(page: Document, _text: str, logged_in: bool) -> bool | None:
    """The page's state also describes the other posts that it recommends."""
    code = assigned_to(page, _STATE)
    if not (code and (match := _POST_ID.search(path_of(page.url)))):
        return None
    state, key = json_after(code), f"Post:{match[1]}"
    if not isinstance(post := at(state, key), dict):
        return None
    contents = [part for name, part in post.items() if name.startswith("content")]
    contents += [part for name, part in state.items() if name.startswith(f"${key}.content")]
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
    runs=lambda site: (
        bool(site.feed and site.feed.generator == "Medium") or bare_host(site.scope.home) == _SHARED_HOST
    ),
    scope=_scope,
    hides_older_posts=True,
    furniture=_FURNITURE,
    full_size=lambda url: (match := _RESIZED.match(url)) and f"https://miro.medium.com/v2/{match[1]}",
)
