"""What a quality proxy is, and ways to bring a count or a distance into [0, 1]."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from ...core.models.reference_data import ReferenceData, TopicSpec
from ...core.models.seeds import Candidate, Measure

_NO_SITE = Measure(None, "its site is not known")


class Direction(Enum):
    HIGHER_IS_BETTER = auto()
    LOWER_IS_BETTER = auto()


class Missing(Enum):
    """What a null counts as in a score. A proxy that is null for every seed is always left out."""

    LEFT_OUT = auto()  # the seed is scored by its other proxies
    ZERO = auto()
    HALF = auto()  # for a proxy known only for a few unusual seeds, whose mean would mislead
    MEAN = auto()


class Scale(Enum):
    LINEAR = auto()
    LOG = auto()  # for values that are near 0 for most seeds, which a weight would otherwise hardly move


@dataclass(frozen=True)
class Inputs:
    """All that a proxy may look at."""

    seeds: Sequence[Candidate]
    relevance_measures: Sequence[Measure]
    topic: TopicSpec
    reference: ReferenceData

    @cached_property
    def relevance(self) -> list[float | None]:
        """One value for each seed."""
        return [measure.value for measure in self.relevance_measures]

    def by_site(self, measure: Callable[[str], Measure]) -> list[Measure]:
        """Measure each registered domain once, and give the result to all its seeds."""
        found = {site: measure(site) if site else _NO_SITE for site in {seed.site for seed in self.seeds}}
        return [found[seed.site] for seed in self.seeds]


@dataclass(frozen=True, slots=True)
class Proxy:
    name: str  # stored with each score, and used in collection.toml
    label: str  # shown in the notebook
    measure: Callable[[Inputs], Iterable[Measure]]  # one for each seed, in order
    direction: Direction = Direction.HIGHER_IS_BETTER
    missing: Missing = Missing.LEFT_OUT
    scale: Scale = Scale.LINEAR


def min_max(value: float, least: float, most: float) -> float:
    return (value - least) / (most - least)


def saturating(amount: float, half: float) -> float:
    """0 at 0 and 0.5 at `half`. It approaches 1."""
    return amount / (amount + half)


def logarithmic(amount: float, most: float) -> float:
    """0 at 0 and 1 from `most` up, on a log scale."""
    return min(1.0, math.log1p(amount) / math.log1p(most))
