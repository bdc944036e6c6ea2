"""Takedowns and embargoes: which addresses must be neither fetched nor exported."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from datetime import date, datetime
from typing import Any

from .identity import page_key
from .urls import web_url

EXTENTS = ("page", "prefix", "site")
WITHHELD = "withheld by the curator"
ADDRESS_IN_TEXT = re.compile(r"""https?://(?:\[[^\s\[\]]*\]|[^\s<>"“”\]])+(?<![.,;:!?)'…])""", re.IGNORECASE)


@dataclass(frozen=True, slots=True, kw_only=True)
class Withholding:
    """A line of decisions.jsonl. The latest about a page, prefix or site is the one that holds."""

    withhold: str  # an address
    extent: str
    until: date | None  # the first day, in UTC, on which it is free
    reason: str
    curator: str
    decided_at: datetime


@dataclass(frozen=True, slots=True, kw_only=True)
class Lifting:
    lift: str
    extent: str
    reason: str | None
    curator: str
    decided_at: datetime


LINE_FIELDS = frozenset(field.name for line in (Withholding, Lifting) for field in fields(line))


def log_row(entry: Mapping[str, Any]) -> dict[str, Any]:
    """A line of decisions.jsonl as a row of `withholding_log`. A line that makes no sense raises."""
    url = web_url(entry["lift" if "lift" in entry else "withhold"].strip())
    if url is None or entry["extent"] not in EXTENTS:
        raise ValueError
    return {
        "url": url,
        "target": target_of(url, entry["extent"]),
        "until": date.fromisoformat(entry["until"]) if entry.get("until") else None,
        "lifted": "lift" in entry,
    }


def target_of(url: str, extent: str) -> str:
    """What a withholding names: a page's key, or the part of it that a prefix or a site shares."""
    key = page_key(url)
    if extent == "page":
        return key
    path = key.partition("#")[0].partition("?")[0]
    return path if extent == "prefix" else path.partition("/")[0]


def extent_in_words(url: str, extent: str) -> str:
    target = target_of(url, extent)
    return {"page": f"the page {url}", "prefix": f"{target} and all below it", "site": f"the site {target}"}[
        extent
    ]


def targets_over(key: str) -> set[tuple[str, str]]:
    """Every extent and target that would cover a page. The macro `covers` says the same in SQL."""
    steps = key.partition("#")[0].partition("?")[0].split("/")
    hosts = [host.split(".") for host in (steps[0], steps[0].rpartition(":")[0]) if host]
    return {
        ("page", key),
        *(("prefix", "/".join(steps[:end])) for end in range(1, len(steps) + 1)),
        *(("site", ".".join(labels[start:])) for labels in hosts for start in range(len(labels))),
    }


class Withheld:
    """`url in withheld`, for any spelling of the address."""

    def __init__(self, targets: Iterable[tuple[str, str]] = ()) -> None:
        self._targets = frozenset(targets)

    def __bool__(self) -> bool:
        return bool(self._targets)

    def __contains__(self, url: str) -> bool:
        return bool(self._targets) and not self._targets.isdisjoint(targets_over(page_key(url)))

    def masked(self, text: str) -> str:
        """With `[withheld]` for each withheld address in it."""

        def mask(found: re.Match[str]) -> str:
            # An address may itself end in a bracket, which the pattern takes for the sentence's.
            url = web_url(found[0])
            return "[withheld]" if url and (url in self or f"{url})" in self) else found[0]

        return ADDRESS_IN_TEXT.sub(mask, text) if self else text


NOTHING_WITHHELD = Withheld()
