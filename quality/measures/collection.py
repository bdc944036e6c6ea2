"""The Collection Characterizing Suite's measures (None where not known), and how two collections differ."""

import heapq
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from math import sqrt
from statistics import median
from typing import Any

from ...core.models.social import PostClass
from ...core.urls import hostname
from .text import TextStatistics, content_diversity, frequent_phrases, name_diversity

Measures = dict[str, Any]

PAGES_SAMPLED = 500
CHARACTERS_READ = 5_000
_LISTED = 10
_HIGHEST_GRADE = 20
_VECTOR = {
    "content_diversity": ("words", "names"),
    "source_diversity": ("pages", "hosts", "domains"),
    "exposure": ("archived", "shared_again"),
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Member:
    """A seed. For a line of a seed list, only the first three fields are known."""

    url: str
    site: str
    keys: Sequence[str]  # its own key, then those of the pages that redirect to it
    posts: Sequence[Sequence[str]] = ()  # the classes of each post that shares it
    published: str | None = None
    has_text: bool = False
    archived: bool | None = None

    @property
    def seed(self) -> str:
        return self.keys[0]


def by_post_class(members: Sequence[Member]) -> dict[str, list[Member]]:
    """A seed is in every class that it was seen in."""
    groups = {name.value: [m for m in members if any(name in post for post in m.posts)] for name in PostClass}
    return {name: group for name, group in groups.items() if group}


def text_sample(members: Iterable[Member]) -> list[str]:
    """The seeds whose keys hash lowest: as good as random, and the same on every run."""
    seeds = (member.seed for member in members if member.has_text)
    return heapq.nsmallest(PAGES_SAMPLED, seeds, key=lambda seed: blake2b(seed.encode()).digest())


def measure(
    members: Sequence[Member], statistics: Mapping[str, TextStatistics], post_class: str = ""
) -> Measures:
    """`statistics` covers the members' `text_sample`. With a `post_class`, only its posts count as shares."""
    pages = [statistics[seed] for seed in text_sample(members) if seed in statistics]
    hosts = Counter(hostname(member.url).removeprefix("www.") for member in members)
    shares = [sum(not post_class or post_class in post for post in member.posts) for member in members]
    shares = [count for count in shares if count]
    looked_up = [member.archived for member in members if member.archived is not None]
    grades = [page.grade for page in pages if page.grade is not None]
    return {
        "seeds": len(members),
        "pages_with_text": sum(member.has_text for member in members),
        "pages_sampled": len(pages),
        "topic_distribution": frequent_phrases(pages) if pages[1:] else None,
        "source_distribution": _commonest(hosts, len(members)),
        "content_diversity": {
            "words": content_diversity([page.terms for page in pages]),
            "names": name_diversity([page.names for page in pages]),
        },
        "temporal_distribution": _temporal(members, pages),
        "source_diversity": {
            "pages": source_diversity(len(shares), sum(shares)),
            "hosts": source_diversity(len(hosts), len(members)),
            "domains": source_diversity(len({member.site for member in members}), len(members)),
        },
        "exposure": {
            "looked_up": len(looked_up),
            "archived": _ratio(sum(looked_up), len(looked_up)),
            "shared_again": _ratio(sum(count > 1 for count in shares), len(shares)),
        },
        "audience": {"graded": len(grades), "grade": median(grades) if grades else None},
    }


def source_diversity(distinct: int, total: int) -> float | None:
    return (distinct - 1) / max(total - 1, 1) if total else None


def _temporal(members: Sequence[Member], pages: Sequence[TextStatistics]) -> Measures:
    days = sorted(member.published[:10] for member in members if member.published)
    years = Counter(day[:4] for day in days)
    return {
        "dated": len(days),
        "earliest": days[0] if days else None,
        "median": days[(len(days) - 1) // 2] if days else None,
        "latest": days[-1] if days else None,
        "published": {year: count / len(days) for year, count in years.items()} or None,
        "mentioned": _commonest(Counter(year for page in pages for year in page.years), len(pages)),
    }


def _commonest(counts: Counter[str], total: int) -> dict[str, float] | None:
    top = heapq.nsmallest(_LISTED, counts, key=lambda name: (-counts[name], name))
    return {name: counts[name] / total for name in top} if total else None


def page_overlap(here: Sequence[Member], there: Sequence[Member]) -> dict[str, Any]:
    """Two URLs count as one page if either collection saw one redirect to the other."""
    leads_to = {key: member.seed for member in (*there, *here) for key in member.keys[1:]}
    for member in here:  # if the two saw a redirect in opposite directions, keep this collection's
        if member.keys[1:] and leads_to.get(member.seed) in member.keys:
            del leads_to[member.seed]
    ours, theirs = ({leads_to.get(m.seed, m.seed): m.url for m in side} for side in (here, there))
    return _overlap(ours, theirs)


def site_overlap(here: Sequence[Member], there: Sequence[Member]) -> dict[str, Any]:
    ours, theirs = ({member.site: member.site for member in side} for side in (here, there))
    return _overlap(ours, theirs)


def _overlap(here: dict[str, str], there: dict[str, str]) -> dict[str, Any]:
    both = len(here.keys() & there.keys())
    return {
        "here": len(here),
        "there": len(there),
        "both": both,
        "jaccard": _ratio(both, len(here) + len(there) - both),
        "overlap": _ratio(both, min(len(here), len(there))),
        "novelty_here": _ratio(len(here) - both, len(here)),
        "novelty_there": _ratio(len(there) - both, len(there)),
        "only_here": [name for key, name in here.items() if key not in there],
        "only_there": [name for key, name in there.items() if key not in here],
    }


def distance(here: Measures, there: Measures) -> dict[str, Any]:
    """The Euclidean distance over the measures that both sides know, scaled to lie from 0 to 1."""
    ours, theirs = _vector(here), _vector(there)
    over = [name for name in ours if name in theirs]
    squares = sum((ours[name] - theirs[name]) ** 2 for name in over)
    return {"value": sqrt(squares / len(over)) if over else None, "over": over}


def _vector(measures: Measures) -> dict[str, float]:
    values = {f"{name}.{part}": measures[name][part] for name, parts in _VECTOR.items() for part in parts}
    if (grade := measures["audience"]["grade"]) is not None:
        values["audience.grade"] = min(max(grade / _HIGHEST_GRADE, 0), 1)
    return {name: value for name, value in values.items() if value is not None}


def _ratio(part: int, whole: int) -> float | None:
    return part / whole if whole else None
