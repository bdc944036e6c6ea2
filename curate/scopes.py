"""Where a crawler should start, and which seeds need a browser. No I/O."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from ..core.urls import hostname
from ..core.urls.identity import page_key
from ..core.urls.scopes import PAGE, CrawlScope
from ..quality.pages.liveness import hidden_without_browser

# These need scripts, but also refuse robots, so fetching a page cannot show that they do.
_SCRIPT_PLATFORMS = re.compile(
    r"(?:^|\.)(?:(?:facebook|instagram|linkedin|soundcloud|tiktok|twitter|vimeo|x|youtube)\.com"
    r"|bsky\.app|threads\.(?:net|com)|twitch\.tv|youtu\.be)$"
)


@dataclass(frozen=True, slots=True)
class Target:
    """Where a crawler starts, and how far it goes. `seed` is None for a blog's home that is no seed."""

    url: str
    scope: CrawlScope
    seed: Mapping[str, Any] | None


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
