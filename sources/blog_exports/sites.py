"""Which blog each part of an export belongs to, and the absolute URL that it had there."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from ...core.errors import SourceError
from ...core.models.blog_exports import (
    Damage,
    ExportedPost,
    ExportedSite,
    ExportedThread,
    LeftOut,
    Part,
    Reason,
)
from ...core.urls import bare_host, fetchable, origin, path_of

_BEFORE_THE_DATE = re.compile(r"(.*?/)(?:19|20)\d\d/\d\d/")

Placed = tuple[ExportedSite, ExportedPost | ExportedThread]


def placed(parts: Iterable[Part], given: Sequence[str]) -> Iterator[Placed | LeftOut | Damage]:
    """`given` has the home pages that the curator named. One counts only where the file names no other."""
    site, homes = ExportedSite(url=None), list(given)
    for part in parts:
        if isinstance(part, ExportedSite):
            site = replace(part, url=part.url and (url := fetchable(part.url)) and as_home(url))
        elif isinstance(part, LeftOut | Damage):
            yield part
        elif site.url or isinstance(part, ExportedPost):
            site = site if site.url else replace(site, url=_home_of(part.url, given))
            yield _checked(site, part)
        else:  # a comment service may serve several sites
            if (url := fetchable(part.url)) and not _home_among(homes, url):
                homes.append(f"{origin(url)}/")
            yield _checked(replace(site, url=_home_of(part.url, homes)), part)


def as_home(url: str) -> str:
    """With a closing slash, so that relative permalinks lie beneath it."""
    return f"{origin(url)}{path_of(url).rstrip('/')}/"


def _home_of(permalink: str, given: Sequence[str]) -> str:
    if not (url := fetchable(permalink)):
        if len(given) != 1:
            raise SourceError(
                "It does not name its blog. Import it again with one --blog URL, the blog's home page."
            )
        return given[0]
    dated = _BEFORE_THE_DATE.match(path_of(url))
    return _home_among(given, url) or origin(url) + (dated[1] if dated else "/")


def _home_among(homes: Sequence[str], url: str) -> str | None:
    on_host = [home for home in homes if bare_host(home) == bare_host(url)]
    above = [home for home in on_host if path_of(url).startswith(path_of(home))]
    return max(above or on_host, key=len, default=None)


def _checked(site: ExportedSite, part: ExportedPost | ExportedThread) -> Placed | LeftOut:
    if not (url := fetchable(part.url, site.url)):
        return LeftOut("thread" if isinstance(part, ExportedThread) else "post", Reason.NO_URL)
    return site, replace(part, url=url)
