"""Takedowns and embargoes: which URLs must be neither fetched nor exported."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from datetime import date, datetime
from functools import lru_cache
from itertools import islice
from typing import Any
from urllib.parse import unquote

from ..urls import web_url
from ..urls.identity import page_key
from ..urls.wrappers import wrapper_of

PLACES = ("page", "prefix", "site")
EXTENTS = (*PLACES, "comment", "commenter")
WITHHELD = "withheld by the curator"

# Where a page's URL begins inside that of a web archive, a proxy or a share button.
_CARRIED = re.compile(r"https?:/+|/\d{14}(?:[a-z]{2}_)?/(?!https?:)", re.I)
_MOST_CARRIED = 8
# What blogs add to a post's URL for its comments, its later pages and its other forms.
_VIEW_PARAMETER = re.compile(r"(?:showComment|replytocom|commentPage|cpage|like_comment|share|print)=")
_VIEW_STEP = re.compile(r"comment-page-\d+|amp|embed|feed|print|trackback")
_SLUG = re.compile(r"/[^/-]*+-[^/]*+$|/\d{4}/\d\d/(?:\d\d/)?[^/\d][^/]*+$")


@dataclass(frozen=True, slots=True, kw_only=True)
class Withholding:
    """A line of decisions.jsonl. The latest line about a URL or a comment is the one in force."""

    withhold: str | None  # a URL; none for a commenter on every blog
    extent: str
    name: str | None = None  # a comment's id, or a commenter's name
    until: date | None  # the first day, in UTC, on which it is free
    reason: str
    curator: str
    signs: Sequence[str] = ()  # see renames.py
    decided_at: datetime


@dataclass(frozen=True, slots=True, kw_only=True)
class Lifting:
    lift: str | None
    extent: str
    name: str | None = None
    reason: str | None
    curator: str
    decided_at: datetime


LINE_FIELDS = frozenset(field.name for line in (Withholding, Lifting) for field in fields(line))


def log_row(entry: Mapping[str, Any]) -> dict[str, Any]:
    """A line of decisions.jsonl as a row of `withholding_log`. A line that makes no sense raises."""
    written = entry["lift" if "lift" in entry else "withhold"]
    extent, name = entry["extent"], entry.get("name")
    url = None if written is None else web_url(written.strip())
    if url is None and not (written is None and extent == "commenter"):
        raise ValueError("it does not give the URL that is withheld")
    if extent not in PLACES and not (name and name.strip()):
        raise ValueError(f"it does not name the {extent}")
    if extent in PLACES and name is not None:
        raise ValueError("only a comment or a commenter has a name")
    return {
        "url": url,
        "target": target_of(url, extent),
        "until": date.fromisoformat(entry["until"]) if entry.get("until") else None,
        "lifted": "lift" in entry,
    }


def target_of(url: str | None, extent: str) -> str:
    """What a withholding names: a page's key, or the part of it that a prefix or a site shares."""
    key = page_key(url) if url else ""
    if extent in ("page", "comment"):
        return key
    path = key.partition("#")[0].partition("?")[0]
    return path.partition("/")[0] if extent == "site" else path


def extent_in_words(url: str | None, extent: str, name: str | None = None) -> str:
    target = target_of(url, extent)
    return {
        "page": f"the page {url}",
        "prefix": f"{target} and all below it",
        "site": f"the site {target}",
        "comment": f"the comment {name} on {url}",
        "commenter": f"the comments of “{name}” on {url or 'every blog'}",
    }[extent]


def targets_over(key: str) -> set[tuple[str, str]]:
    """Every extent and target that would cover a page, the post that it shows, or a URL that it carries.

    The macro `covers` is the same rule in SQL.
    """
    return {target for each in (key, *_carried_keys(key)) for target in _targets_at(each)}


@lru_cache(maxsize=4096)  # a sidebar's links are on every page
def _targets_of_url(url: str) -> frozenset[tuple[str, str]]:
    """Also looks in the fragment and the tracking parameters, which the key lacks and may carry a URL."""
    keys = (page_key(url), *_carried_keys(url.partition("//")[2]))
    if (normal := web_url(url)) and (wrapper := wrapper_of(normal)):
        keys += (page_key(wrapper.original),)
    return frozenset(target for key in keys for target in targets_over(key))


def _carried_keys(key: str) -> Iterator[str]:
    plain = unquote(key)
    for start in islice(_CARRIED.finditer(plain), _MOST_CARRIED):
        url = plain[start.end() :]
        yield from (page_key(f"https://{each}") for each in {url, re.split(r"[&\s]", url, maxsplit=1)[0]})


def _post_key(key: str) -> str:
    path, _, query = key.partition("?")
    above, _, step = path.rpartition("/")
    is_later_page = re.fullmatch(r"\d\d?", step) and _SLUG.search(above)
    if is_later_page or ("/" in above and _VIEW_STEP.fullmatch(step)):
        path = above
    query = "&".join(pair for pair in query.split("&") if not _VIEW_PARAMETER.match(pair))
    return f"{path}?{query}" if query else path


def _targets_at(key: str) -> set[tuple[str, str]]:
    steps = key.partition("#")[0].partition("?")[0].split("/")
    hosts = [host.split(".") for host in (steps[0], steps[0].rpartition(":")[0]) if host]
    return {
        ("page", key),
        ("page", _post_key(key)),
        *(("prefix", "/".join(steps[:end])) for end in range(1, len(steps) + 1)),
        *(("site", ".".join(labels[start:])) for labels in hosts for start in range(len(labels))),
    }


class Withheld:
    """`url in withheld`, for any spelling of the URL."""

    def __init__(self, targets: Iterable[tuple[str, str]] = ()) -> None:
        self._targets = frozenset(targets)

    def __bool__(self) -> bool:
        return bool(self._targets)

    def __contains__(self, url: object) -> bool:
        return bool(self._targets) and not self._targets.isdisjoint(_targets_of_url(str(url)))


NOTHING_WITHHELD = Withheld()
