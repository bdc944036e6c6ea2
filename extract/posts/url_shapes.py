"""What a URL says about its page: the shapes that posts have, and those that listings have."""

import re
from collections.abc import Sequence
from functools import lru_cache
from urllib.parse import parse_qsl

from ...core.patterns import with_wildcards
from ...core.urls import origin, path_of, route_as_path
from ..rules.model import SiteRules

_INDEX = re.compile(r"(/(index|default))?\.(s?html?|php|aspx?)$")
_GROUPS = (
    "tags?|categor(?:y|ies|ia|ias|ie)|kategorie|labels?|authors?|taxonomy|search|tagged|comments?"
    "|wp-admin|cgi-bin"
)
_LISTINGS = [
    re.compile(pattern)
    for pattern in (
        rf"^(/[^/\d]+)*/({_GROUPS})(/|$)",
        r"/attachment/",
        r"/(page[/-]?|pagina/|seite/|index)\d+$",
        r"/(archives?|feed|rss|atom|embed|trackback|404|sitemap|login)$",
        r"[?&](s|q|cat|tag|author|paged|attachment_id|page_id|updated-max)=",
    )
]
_OTHER_WORKS = re.compile(
    r"/(pages?|proje[ck]t[es]?|projets|pro[yj]e[ct]+os|portfolio|works?|case-studies|talks?|publications?|papers"
    r"|teaching|courses?|events?|calendar|agenda|docs?|documentation|manual|wiki|forums?|shop|store|products?"
    r"|software|people|team|members|jobs|legal|about|series|topics?)/"
)
_BY_DATE = re.compile(r"(^|/archives?|/blog|/date|/posts?)/(19|20)\d\d([/_-]?\d\d?){0,2}(_archive)?$")
_IDENTIFYING_KEYS = re.compile(
    r"p|(post|entry|article|item|story)?_?id|post|entry|article|slug|q", re.IGNORECASE
)


def shape_of(url: str) -> list[str]:
    """The path's segments with numbers made alike, then any parameter that names a post."""
    url = route_as_path(url)
    segments = ["{n}" if part.isdecimal() else part for part in _path(url).split("/")[1:]]
    query = parse_qsl(url.partition("#")[0].partition("?")[2]) if "?" in url else ()
    return segments + [f"?{key}=" for key, _ in query if _IDENTIFYING_KEYS.fullmatch(key)][:1]


def learn_shapes(urls: Sequence[str]) -> tuple[str, ...]:
    """Segments that the posts share stay as they are. The others, and the last, become wildcards."""
    groups: dict[tuple[str, ...], list[list[str]]] = {}
    for shape in map(shape_of, urls):
        kinds = [part if part == "{n}" or part.startswith("?") else "*" for part in shape]
        groups.setdefault(tuple(kinds), []).append(shape)
    shapes = []
    for kinds, members in groups.items():
        parts = list(kinds)
        for at, kind in enumerate(kinds[:-1]):
            if kind == "*" and len({member[at] for member in members}) == 1:
                parts[at] = members[0][at]
        if kinds and kinds[-1] == "*" and all(re.match(r"\d{4}-\d\d-\d\d", member[-1]) for member in members):
            parts[-1] = "{n}-{n}-{n}*"
        shapes.append("/" + "/".join(parts))
    return tuple(shape for shape in shapes if shape != "/")


@lru_cache(maxsize=64)
def matching_shape(url: str, shapes: tuple[str, ...]) -> str | None:
    own = "/" + "/".join(shape_of(url))
    return next((shape for shape in shapes if _compiled(shape).fullmatch(own)), None)


def is_listing_url(url: str, rules: SiteRules) -> bool:
    """Patterns that match a known post are ignored, since some blogs keep posts under /category/."""
    local = _within(url, rules.home)
    if not local or any(p.search(local) for p in _listing_patterns(rules.home, rules.learned_from)):
        return True
    path = _path(url)
    if "?" not in url and any(shape.startswith(f"{path}/") for shape in rules.post_urls):
        return True
    if not _BY_DATE.search(local):
        return False
    # Post number 2005, or a post named 14.html, only looks like a date.
    shape = matching_shape(url, rules.post_urls)
    return not (shape and (shape.endswith("{n}") or re.search(r"/\d\d?\.\w+$", path_of(url))))


def has_post_slug(url: str, rules: SiteRules) -> bool:
    """Whether the URL ends where a post has its name, which the author may choose freely."""
    shapes = (*rules.post_urls, *(shape for kind in rules.kinds for shape in kind.post_urls))
    shape = matching_shape(url, shapes)
    if "?" in url or not (shape and shape.endswith("*")):
        return False
    # Beneath a post are its feed and its form for printing.
    above = folder_above(url)
    return is_listing_url(above, rules) or not matching_shape(above, shapes)


def folder_above(url: str) -> str:
    return f"{origin(url)}{_path(url).rpartition('/')[0]}/"


def section_of(url: str) -> str:
    """The URL's shape less its own name, which the pages of one kind share."""
    *folders, last = shape_of(url) or [""]
    return "/" + "/".join([*folders, last if last.startswith("?") else "*"])


def is_of_other_works(url: str, rules: SiteRules) -> bool:
    """Whether it lies in a folder for what may be dated and is no post, and that has none of the posts."""
    found = _OTHER_WORKS.search(_within(url, rules.home))
    return found is not None and not any(found[0] in shape.lower() for shape in rules.post_urls)


def is_set_apart(url: str, rules: SiteRules) -> bool:
    """Whether its shape gives posts a folder or a date, which the blog's other pages do not share."""
    folder = _path(rules.home) if rules.home else ""
    return bool((matching_shape(url, rules.post_urls) or "").removeprefix(folder).strip("/*"))


def is_dated(url: str) -> bool:
    """Whether the URL has a year and month, and then a name."""
    return bool(re.search(r"/(19|20)\d\d[/-]\d\d?([/-]\d\d?)?[/-](?!\d\d?$)[^/]+$", _path(url)))


@lru_cache(maxsize=256)
def _listing_patterns(home: str | None, posts: tuple[str, ...]) -> list[re.Pattern[str]]:
    # One post that is named "search" says nothing of the blog's other URLs.
    places = [re.sub(r"/[a-z]+$", "/x", _within(url, home)) for url in posts]
    return [pattern for pattern in _LISTINGS if not any(map(pattern.search, places))]


@lru_cache(maxsize=64)
def _path(url: str) -> str:
    return _INDEX.sub("", path_of(route_as_path(url))).rstrip("/")


def _within(url: str, home: str | None) -> str:
    """Path and query, from the blog's own folder on."""
    path, folder = _path(url), _path(home) if home else ""
    _, mark, query = route_as_path(url).partition("#")[0].partition("?")
    return (path[len(folder) :] if f"{path}/".startswith(f"{folder}/") else path).lower() + mark + query


@lru_cache(maxsize=256)
def _compiled(shape: str) -> re.Pattern[str]:
    pattern = re.escape(_INDEX.sub("", shape).rstrip("/")).replace(r"\{n\}", r"(?:\{n\}|\d{1,40}?)")
    return re.compile(with_wildcards(pattern.split(r"\*"), "[^/?]"))
