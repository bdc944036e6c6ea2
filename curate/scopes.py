"""How far a crawler should go from each seed, and which seeds need a browser. No I/O."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from ..core.urls import bare_host, hostname, origin, path_of
from ..core.urls.identity import page_key
from ..quality.pages.liveness import hidden_without_browser

_FILE_NAME = re.compile(r"\.[a-z][a-z0-9]{1,4}$", re.IGNORECASE)
# These need scripts, but also refuse robots, so fetching a page cannot show that they do.
_SCRIPT_PLATFORMS = re.compile(
    r"(?:^|\.)(?:(?:facebook|instagram|linkedin|soundcloud|tiktok|twitter|vimeo|x|youtube)\.com"
    r"|bsky\.app|threads\.(?:net|com)|twitch\.tv|youtu\.be)$"
)


@dataclass(frozen=True, slots=True)
class CrawlScope:
    kind: str  # page, prefix, host or domain
    prefix: str | None = None  # the folder that a wider scope covers, ending with a slash


PAGE = CrawlScope("page")


@dataclass(frozen=True, slots=True)
class Target:
    """Where a crawler starts, and how far it goes. `seed` is None for a blog's home that is no seed."""

    url: str
    scope: CrawlScope
    seed: Mapping[str, Any] | None


def scope_of(url: str, chosen: str | None = None, blog: str | None = None) -> CrawlScope:
    """The curator's choice, or else the whole blog for a page of one, or else the page alone."""
    kind = chosen or ("prefix" if blog else "page")
    if kind == "page":
        return PAGE
    if kind == "prefix":
        return CrawlScope(kind, _named_folder(blog or url))
    return CrawlScope(kind, f"{origin(url)}/")


def folder_of(url: str) -> str:
    """The URL up to the last slash of its path, which crawlers take as a seed's scope."""
    return origin(url) + path_of(url).rpartition("/")[0] + "/"


def _named_folder(url: str) -> str:
    """`/flood` means `/flood/`. Cut at the last slash, it would mean the whole site."""
    path = path_of(url)
    return folder_of(url) if path.endswith("/") or _FILE_NAME.search(path) else f"{origin(url)}{path}/"


def covers(scope: CrawlScope, url: str) -> bool:
    """Whether a wider scope reaches a URL, whatever its scheme and with or without www."""
    if scope.prefix is None:
        return False
    own, other = bare_host(scope.prefix), bare_host(url)
    if scope.kind == "domain" and other.endswith(f".{own}"):
        return True
    return own == other and f"{path_of(url)}/".startswith(path_of(scope.prefix))


def needs_browser(url: str, liveness_detail: str | None) -> bool:
    has_route = "#" in url  # a seed keeps a fragment only if it is a script's route, such as `#!/map`
    return (
        has_route or hidden_without_browser(liveness_detail) or bool(_SCRIPT_PLATFORMS.search(hostname(url)))
    )


def targets(seeds: Iterable[Mapping[str, Any]]) -> list[Target]:
    """A target for each seed, in order. A blog is crawled once, from its home page."""
    seeds = list(seeds)
    started = {page_key(seed["url"]) for seed in seeds if seed["crawl_scope"] != "page"}
    found = []
    for seed in seeds:
        url, scope = seed["url"], CrawlScope(seed["crawl_scope"], seed["crawl_prefix"])
        home = seed["blog"] if scope.kind == "prefix" else None
        if home is None or page_key(home) == page_key(url):
            found.append(Target(url, scope, seed))
            continue
        found.append(Target(url, PAGE, seed))
        if page_key(home) not in started:
            started.add(page_key(home))
            found.append(Target(home, scope, None))
    return found
