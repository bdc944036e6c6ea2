"""What a site showed on one day, and whether two such pages are of one site. No I/O."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum, auto

from ...core.urls import bare_host, fetchable, hostname, origin, path_of
from ...core.urls.identity import page_key
from ...extract.html.document import Document
from ...extract.pages.interstitials import unparsed_title
from ...extract.pages.text import visible_text
from ...extract.words import letters
from ...fetch.responses import Response
from ..blogs.locate import advertised_feeds, feed_of
from ..blogs.ownership import names_in
from ..pages import document_of
from .faults import PARKED, fault_in

IsSpam = Callable[[str, str], bool]  # is given a page's title and text

_SHORTEST_TELLING_PATH, _SHORTEST_TELLING_NAME = 12, 10
_FEWEST_POSTS_OF_A_BLOG = 3
_FEWEST_IN_COMMON = 2
# Unrelated sites have these too.
_COMMON_PATH = re.compile(
    r"hello-world|sample-page|privacy|cookie|terms|contact|about|uncategori|sitemap|disclaimer|impressum"
    r"|/wp-|/feeds?\b|/author/admin|/page/\d|/(?:tags?|category|categories)/|\.xml$"
    r"|/(?:archives?|blog|now|20\d\d(?:/\d\d)?)(?:/|\.html)?$"
)


class Shows(StrEnum):
    SITE = auto()
    SPAM = auto()
    NOBODY = auto()  # the domain is parked, or sends its visitors elsewhere
    NOTHING = auto()  # an error or a wall, which may pass and so tells nothing of the owner


@dataclass(frozen=True, slots=True)
class Sighting:
    date: datetime
    shows: Shows
    what: str = ""  # in words
    url: str = ""
    names: frozenset[str] = frozenset()  # the parts of its title
    posts: Mapping[str, tuple[str, str]] = field(default_factory=dict)  # by key, a link's URL and its letters
    has_feed: bool = False
    styles: frozenset[str] = frozenset()
    menu: frozenset[str] = frozenset()  # the keys of its links, less those that any site may have

    @property
    def is_site(self) -> bool:
        return self.shows in (Shows.SITE, Shows.SPAM)

    @property
    def is_blog(self) -> bool:
        return self.has_feed or len(self.posts) >= _FEWEST_POSTS_OF_A_BLOG

    def is_like(self, other: "Sighting") -> bool:
        """Those who buy a domain for spam may keep its title, so that alone does not tie spam to a site."""
        if not (self.is_site and other.is_site):
            return False
        has_its_name = self.shows == other.shows and not self.names.isdisjoint(other.names)
        return has_its_name or self.has_posts_of(other)

    def has_posts_of(self, other: "Sighting") -> bool:
        return not self.posts.keys().isdisjoint(other.posts)

    def resumes(self, other: "Sighting") -> bool:
        """Whether it is like one from before a lapse, after which the title alone is weak evidence."""
        return self.has_posts_of(other) if named_posts(other) else self.is_like(other)

    def has_theme_of(self, other: "Sighting") -> bool:
        has_its_styles = bool(self.styles) and self.styles == other.styles
        return has_its_styles or len(self.menu & other.menu) >= _FEWEST_IN_COMMON


def sighting_of(response: Response, date: datetime, is_spam: IsSpam) -> Sighting:
    if target := response.redirects_to:
        return Sighting(date, Shows.NOBODY, f"a redirect to {hostname(target)}", target)
    if response.status is None:
        return Sighting(date, Shows.NOTHING, f"nothing ({response.problem})")
    if fault := fault_in(response):
        return Sighting(date, Shows.NOBODY if fault == PARKED else Shows.NOTHING, fault)
    styles: frozenset[str] = frozenset()
    if feed := feed_of(response):
        title, text, has_feed = feed.title or "", "", True
        links = [(fetchable(entry.url or "") or "", entry.title or "") for entry in feed.entries]
    elif page := document_of(response):
        title, text, has_feed = unparsed_title(page), visible_text(page), bool(advertised_feeds(page))
        links = _links_on(page)
        styles = _styles_of(page)
    else:
        return Sighting(date, Shows.NOTHING, "no web page")
    posts: dict[str, tuple[str, str]] = {}
    for url, name in links:
        if url and bare_host(url) == bare_host(response.url) and _is_telling(url, response.url):
            key = page_key(url)
            posts[key] = max((url, letters(name)), posts.get(key, ("", "")), key=lambda link: len(link[1]))
    paths = ((url, path_of(url)) for url, _ in links if url)
    menu = frozenset(page_key(url) for url, path in paths if path != "/" and not _COMMON_PATH.search(path))
    shows = Shows.SPAM if is_spam(title, text) else Shows.SITE
    what = "spam" if shows == Shows.SPAM else "another site"
    what += f", “{title[:80]}”" if title else ""
    return Sighting(
        date, shows, what, response.url, frozenset(names_in(title)), posts, has_feed, styles, menu
    )


def _links_on(page: Document) -> list[tuple[str, str]]:
    return [
        (page.resolve(node.attrs.get("href") or "") or "", node.text()) for node in page.tree.css("a[href]")
    ]


def _styles_of(page: Document) -> frozenset[str]:
    sheets = (node.attrs.get("href") or "" for node in page.tree.css("link[rel~=stylesheet][href]"))
    return frozenset(page_key(page.resolve(href.partition("?")[0]) or "") for href in sheets)


def _is_telling(url: str, page: str) -> bool:
    path = url.removeprefix(origin(url))
    return len(path.removeprefix(path_of(page))) >= _SHORTEST_TELLING_PATH and not _COMMON_PATH.search(path)


def moved_like(url: str, new: Sighting) -> str | None:
    """Where a post would be, had it kept its slug when the permalinks took the form that `new` shows."""
    if not (posts := named_posts(new)):
        return None
    (old_folder, slug, _), (folder, _, ending) = _around_slug(url), _around_slug(posts[0][0])
    is_dated = any(map(str.isdigit, folder))
    return f"{origin(posts[0][0])}{old_folder if is_dated else folder}/{slug}{ending}" if slug else None


def _around_slug(url: str) -> tuple[str, str, str]:
    path = path_of(url)
    folder, _, name = path.rstrip("/").rpartition("/")
    slug = name.partition(".")[0]
    return folder, slug, path[len(f"{folder}/{slug}") :]


def named_posts(sighting: Sighting) -> list[tuple[str, str]]:
    """The links whose text is long enough to know their page by, the longest first."""
    named = (link for link in sighting.posts.values() if len(link[1]) >= _SHORTEST_TELLING_NAME)
    return sorted(named, key=lambda link: -len(link[1]))
