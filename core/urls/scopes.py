"""Which URLs a seed's scope covers, for `capture` and for the crawlers that seeds are exported to."""

import re
from dataclasses import dataclass

from . import bare_host, origin, path_of

# These are stored, as the problem of a page in scope that was never requested.
NOT_REACHED = "it is in a seed's scope, but capture has not reached it yet"
TRAPPED = "it was left out as a crawler trap, since pages like it showed nothing new"

_FILE_NAME = re.compile(r"\.[a-z][a-z0-9]{1,4}$", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class CrawlScope:
    kind: str  # page, prefix, host or domain
    prefix: str | None = None  # the folder that a wider scope covers, ending with a slash


PAGE = CrawlScope("page")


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
