"""Which URLs belong to a blog, and the curator's bounds on a harvest: URLs to leave out, and dates."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from urllib.parse import unquote

from ...core.models.harvests import BlogPage
from ...core.patterns import is_in_url
from ...core.settings import HarvestSettings
from ...core.urls import bare_host, on_origin, origin, path_of

EXCLUDED = "excluded by harvest.exclude"
OUT_OF_SPAN = "outside the dates asked for"
_DATED = re.compile(r"/((?:19|20)\d\d)[/-](0[1-9]|1[0-2])[/-]")


@dataclass(frozen=True, slots=True)
class Scope:
    origin: str
    folder: str  # begins and ends with a slash

    @property
    def home(self) -> str:
        return self.origin + self.folder

    @property
    def has_own_sitemaps(self) -> bool:
        """False where the host's sitemaps list a whole platform."""
        return True

    def shares_host(self, url: str) -> bool:
        return bare_host(url) == bare_host(self.home)

    def own(self, url: str) -> str | None:
        """The URL with the blog's own scheme and host, or None if it lies outside the blog."""
        if url.startswith(self.home):
            return url
        if self.shares_host(url) and _is_under(url, self.folder):
            return on_origin(url, self.home)
        return None


def scope_of(start: str, posts: Sequence[str], declared_home: str | None) -> Scope:
    """The scope of the blog that holds `start`, given its posts on that host and its feed's home link."""
    given = _as_folder(start)
    if not posts:
        return Scope(origin(start), _above_dates(given))
    choices = [] if any(_as_folder(post) == given != "/" for post in posts) else [_above_dates(given)]
    if declared_home and bare_host(declared_home) == bare_host(start):
        choices.append(_as_folder(declared_home))
    for folder in choices:
        if _is_under(start, folder) and all(_is_under(post, folder) for post in posts):
            return Scope(origin(start), folder)
    parents = [path_of(post).rstrip("/").split("/")[:-1] for post in posts]
    shared = takewhile(lambda names: len(set(names)) == 1, zip(given.split("/"), *parents, strict=False))
    return Scope(origin(start), _above_dates("/".join(names[0] for names in shared) + "/"))


def _is_under(url: str, folder: str) -> bool:
    return (path_of(url) + "/").startswith(folder)


def _as_folder(url: str) -> str:
    folder, _, last = path_of(url).rpartition("/")
    is_page = re.search(r"\.(\w?html?|php|aspx?|xml|cgi)$", last)
    return f"{folder}/{last}/" if last and not is_page else f"{folder}/"


def _above_dates(folder: str) -> str:
    return re.split(r"(?<=/)(?:19|20)\d\d/", folder)[0]


@dataclass(frozen=True, slots=True)
class Exclusions:
    patterns: Sequence[str]

    def __contains__(self, url: str) -> bool:
        return any(is_in_url(pattern, form) for pattern in self.patterns for form in {url, unquote(url)})


class Bounds:
    def __init__(self, settings: HarvestSettings) -> None:
        self.excluded = Exclusions(settings.exclude)
        self._since = settings.since.isoformat() if settings.since else "0000-00-00"
        self._until = settings.until.isoformat() if settings.until else "9999-99-99"

    def spans(self, published: str | None) -> bool:
        """Whether a day or a month overlaps the span of dates. A post with no date is kept."""
        when = (published or "")[:10]
        return self._since[: len(when)] <= when <= self._until[: len(when)]

    def refusal(self, page: BlogPage) -> str | None:
        """The reason not to fetch a page, judged by its URL and its feed entry. None if it may be fetched."""
        if page.url in self.excluded:
            return EXCLUDED
        dated = _DATED.search(path_of(page.url)) if page.post_shaped else None
        published = (page.entry and page.entry.published) or (dated and f"{dated[1]}-{dated[2]}")
        return None if self.spans(published) else OUT_OF_SPAN


def may_come_back(page: BlogPage, status: int | None, target: str) -> bool:
    """Whether a redirect may be a detour. Following short links too would archive other sites."""
    names_the_way_back = bare_host(page.url) in unquote(target.partition("?")[2])
    is_temporary = status in (302, 303, 307)
    is_wanted = page.listed or page.post_shaped or bare_host(target) == bare_host(page.url)
    return names_the_way_back or (is_temporary and is_wanted)
