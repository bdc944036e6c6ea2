"""How two collections differ: in what they hold, and in their measures."""

from collections.abc import Sequence
from math import sqrt
from typing import Any

from .collection import Measures, Member

_HIGHEST_GRADE = 20
_VECTOR = {
    "content_diversity": ("words", "names"),
    "source_diversity": ("pages", "hosts", "domains"),
    "exposure": ("archived", "shared_again"),
}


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
