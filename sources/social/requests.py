"""Parsing a source as the curator wrote it: a file, a post's URL or a search."""

import difflib
import re
from dataclasses import dataclass
from pathlib import Path

from ...core.errors import UsageError
from ...core.urls import typed_url, web_url
from .registry import Platform, live_platforms, platform_named

EVERYWHERE = "all"
_PREFIX = re.compile(r"([A-Za-z]{2,}):(?!//)(.*)", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Search:
    platform: Platform | None  # None is every platform that can be searched
    query: str


@dataclass(frozen=True, slots=True)
class PostUrl:
    platform: Platform
    url: str


def parse_request(text: str, relative_to: Path) -> Search | PostUrl | Path:
    path = relative_to / Path(text).expanduser()
    if "://" not in text and _exists(path):
        return path
    if prefixed := _PREFIX.fullmatch(text.strip()):
        return _search(prefixed[1].lower(), " ".join(prefixed[2].split()))
    url = web_url(text.strip()) or typed_url(text)
    for platform in live_platforms():
        if url and platform.source_class().is_post(url):
            return PostUrl(platform, url)
    if "://" in text:
        raise UsageError(
            f"{text} is not the URL of a post on {', '.join(_searchable())}. To have it as a seed, "
            "put it in a text file and collect that; for a blog, use `seedloft harvest`."
        )
    return path


def are_bare_words(path: Path) -> bool:
    """Whether what was taken for a file is more likely a search that lacks its prefix."""
    return len(path.parts) == 1 and not path.suffix and not _exists(path)


def search_prefixes() -> str:
    return f"{':, '.join(_searchable())}: or {EVERYWHERE}:"


def _searchable() -> list[str]:
    return sorted(platform.name for platform in live_platforms())


def _exists(path: Path) -> bool:
    try:
        return path.exists()
    except OSError:  # a long query is too long for a file's name
        return False


def _search(name: str, query: str) -> Search:
    if name == EVERYWHERE:
        return Search(None, query)
    if not (platform := platform_named(name)):
        similar = difflib.get_close_matches(name, _searchable(), n=1)
        guess = f"Did you mean {similar[0]}:? " if similar else ""
        raise UsageError(f"There is no source called “{name}”. {guess}Use {search_prefixes()}.")
    if not platform.source:
        raise UsageError(f"{platform.name.title()} cannot be searched. Give {platform.saved_as}.")
    if not query:
        raise UsageError(
            f'“{name}:” has nothing to search for. Put the whole in quotes: "{name}:river flood".'
        )
    return Search(platform, query)
