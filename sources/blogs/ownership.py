"""Whether the site at a blog's URL is still that blog, or its domain has changed hands."""

import re
from collections.abc import Sequence

from ...core.models.blogs import FeedEntry
from ...core.models.harvests import Blog, HeldPost
from ...core.text import one_line
from ...core.urls import navigable, on_origin, path_of, route_as_path
from ...extract.html.render import render_html
from ...extract.pages.text import visible_text
from ...extract.words import letters, words
from ...fetch.fetcher import Fetcher, if_backing_off
from ..rendering.renderer import Renderer
from .feeds.entries import feed_pages
from .locate import Located
from .scope import Exclusions
from .sitemaps import walk_sitemaps

_PROBES = 4
_TELLING = 20  # fewer letters than this may be the same by chance
_TITLE_SEPARATOR = re.compile(r" [-–—|·»] ")
_SHORTEST_NAME = 9
_NO_NAMES = set(words("admin administrator author editor staff team unknown anonymous user the"))


async def is_same_blog(
    fetcher: Fetcher, site: Located, held: Sequence[HeldPost], excluded: Exclusions
) -> bool:
    """Whether the site shows any of `held`, the blog's newest stored posts, or their authors.

    Requests are made only if the feed and the home page do not settle it. The site's title proves nothing,
    since a buyer of the domain may keep it.
    """
    if not held or _lists_any(site, held) or _has_its_authors(site, held):
        return True
    is_served = await serves_any(fetcher, site, held, excluded)
    return is_served or await _has_them_elsewhere(fetcher, site, held, excluded)


async def serves_any(fetcher: Fetcher, site: Located, held: Sequence[HeldPost], excluded: Exclusions) -> bool:
    for post in held[:_PROBES]:
        url = navigable(post.url) or ""
        for place in dict.fromkeys([url, on_origin(url, site.scope.home)] if url else ()):
            if place not in excluded and await _is_served(site.renderer, place, post):
                return True
    return False


async def _has_them_elsewhere(
    fetcher: Fetcher, site: Located, held: Sequence[HeldPost], excluded: Exclusions
) -> bool:
    """Look for the posts under new URLs, as after a move to another platform with no redirects."""
    pages = 0
    async for feed, _ in feed_pages(fetcher, site, site.feed, if_backing_off):
        if any(_is_entry_of(entry, held) for entry in feed.entries):
            return True
        if (pages := pages + 1) == _PROBES:
            break
    by_slug = {slug: post for post in held[:_PROBES] if (slug := _slug(post.url))}
    async for location, _ in walk_sitemaps(fetcher, site.scope):
        url = site.scope.own(location.url)
        post = by_slug.pop(_slug(url), None) if url and url not in excluded else None
        if url and post and await _is_served(site.renderer, url, post):
            return True
    return False


def _slug(url: str) -> str:
    return path_of(route_as_path(url)).rstrip("/").rpartition("/")[2].partition(".")[0]


def _lists_any(site: Located, held: Sequence[HeldPost]) -> bool:
    if site.feed and any(_is_entry_of(entry, held) for entry in site.feed.entries):
        return True
    text = letters(visible_text(site.home)) if site.home else ""
    return any(_is_in(post.opening, text) or _is_in(post.title, text) for post in held)


def _is_entry_of(entry: FeedEntry, held: Sequence[HeldPost]) -> bool:
    """Compares title and day, or text. URLs prove nothing: two blogs may both have a /hello-world/."""
    title, day = _title_and_day(entry)
    if title and any(_title_and_day(post) == (title, day) for post in held):
        return True
    text = letters(render_html(entry.html or "", entry.url or "").text)
    return any(_is_in(post.opening, text) for post in held)


def _title_and_day(post: FeedEntry | HeldPost) -> tuple[str, str]:
    return letters(post.title or ""), (post.published or "")[:10]


def _has_its_authors(site: Located, held: Sequence[HeldPost]) -> bool:
    """Part of a name is enough, since a new platform may show only first names."""
    then = {frozenset(words(post.author or "")) - _NO_NAMES for post in held}
    entries = site.feed.entries if site.feed else ()
    now = {frozenset(words(entry.author or "")) - _NO_NAMES for entry in entries}
    return any(old and new and (old <= new or new <= old) for old in then for new in now)


def keeps_title(site: Located, last: Blog) -> bool:
    return not names_in(last.title).isdisjoint(names_in(title_of(site)))


def names_in(title: str | None) -> set[str]:
    """The whole title, and those of its parts that are more than "Home" or "Blog"."""
    parts = map(letters, _TITLE_SEPARATOR.split(title or ""))
    return {letters(title or ""), *(part for part in parts if len(part) >= _SHORTEST_NAME)} - {""}


def title_of(site: Located) -> str | None:
    if site.feed:
        return site.feed.title
    title = site.home and site.home.tree.css_first("title")
    return one_line(title.text()) if title else None


async def _is_served(renderer: Renderer, url: str, post: HeldPost) -> bool:
    shown = await renderer.get(url, if_backing_off)
    # Offline, a URL that fails gives its last good response, which does not show that it is still served.
    past = renderer.fetcher.histories.get(url)
    is_up = past is None or past.latest.succeeded or shown.response.record.is_conversion
    page = shown.document if shown.response.ok and is_up else None
    # Prefer the text to the title: a spam site makes up a page for any URL, with a title from its words.
    telling = post.opening if len(letters(post.opening)) >= _TELLING else post.title
    return page is not None and bool(telling) and letters(telling or "") in letters(visible_text(page))


def _is_in(part: str | None, text: str) -> bool:
    return len(found := letters(part or "")) >= _TELLING and found in text
