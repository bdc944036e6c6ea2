"""Parsing a source as the curator wrote it: a file, a post's URL or a search."""

import difflib
import re
from dataclasses import dataclass
from pathlib import Path

from ...core.errors import UsageError
from ...core.urls import typed_url, web_url
from .base import Source
from .registry import SOURCES

EVERYWHERE = "all"
_PREFIX = re.compile(r"([A-Za-z]{2,}):(?!//)(.*)", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Search:
    source: type[Source] | None  # None is every source that can be used
    query: str


@dataclass(frozen=True, slots=True)
class PostUrl:
    source: type[Source]
    url: str


def parse_request(text: str, relative_to: Path) -> Search | PostUrl | Path:
    path = relative_to / Path(text).expanduser()
    if "://" not in text and _exists(path):
        return path
    if prefixed := _PREFIX.fullmatch(text.strip()):
        return _search(prefixed[1].lower(), " ".join(prefixed[2].split()))
    url = web_url(text.strip()) or typed_url(text)
    if url and (source := source_of(url)):
        return PostUrl(source, url)
    if "://" in text:
        raise UsageError(
            f"{text} is not the URL of a post on {_names(', ')}. To have it as a seed, "
            "put it in a text file and collect that; for a blog, use `seedloft harvest`."
        )
    return path


def are_bare_words(path: Path) -> bool:
    """Whether what was taken for a file is more likely a search that lacks its prefix."""
    return len(path.parts) == 1 and not path.suffix and not _exists(path)


def source_of(url: str) -> type[Source] | None:
    return next((source for source in SOURCES if source.is_post(url)), None)


def _exists(path: Path) -> bool:
    try:
        return path.exists()
    except OSError:  # a long query is too long for a file's name
        return False


def _names(separator: str) -> str:
    return separator.join(sorted(source.name for source in SOURCES))


def _search(name: str, query: str) -> Search:
    sources = {source.name: source for source in SOURCES}
    if name == EVERYWHERE:
        return Search(None, query)
    if name in ("twitter", "x"):
        raise UsageError("Twitter/X cannot be searched. Give a twarc file or an account's archive.")
    if name not in sources:
        guess = "".join(f"Did you mean {close}:? " for close in difflib.get_close_matches(name, sources, n=1))
        raise UsageError(f"There is no source called “{name}”. {guess}Use {_names(':, ')}: or {EVERYWHERE}:.")
    if not query:
        raise UsageError(
            f'“{name}:” has nothing to search for. Put the whole in quotes: "{name}:river flood".'
        )
    return Search(sources[name], query)
