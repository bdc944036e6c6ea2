"""Spreading the order over sites, kinds of source and time.

A seed is placed as if its score were lower, by a share that grows with the number of better seeds that have
the same site, kind or period. The share is bounded, so only seeds of like merit change places.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from ...core.models.seeds import Candidate, Liveness, SourceKind
from ...core.wording import listed
from ..pages.spam import FLAGGED
from ..proxies.distances import first_known
from ..scales import saturating

# The most that each kind of repetition can cost, and the number of better seeds at which it costs half that.
_SITE, _KIND, _PERIOD = (0.22, 4), (0.03, 15), (0.02, 15)
_SEEDS_FOR_SPAN = 200
_FEWEST_PERIODS = 6
_UNDATED = "undated"
_GONE = (Liveness.DEAD, Liveness.SOFT_404, Liveness.PARKED)
_ABOVE = "of the seeds above it by score, rejected ones and near-duplicates aside"
_VOID = "a page that is gone or looks like spam adds no variety"
_PERIODS: list[tuple[int, Callable[[date], str]]] = [  # by their length in days
    (365, lambda day: f"from {day.year}"),
    (30, lambda day: f"from {day:%Y-%m}"),
    (7, lambda day: f"from the week of {day - timedelta(days=day.weekday())}"),
    (0, lambda day: f"from {day}"),
]


@dataclass(frozen=True, slots=True)
class Repetition:
    kept: float  # the share of its score by which the seed is placed
    evidence: str


def repetitions(
    seeds: Sequence[Candidate], kinds: Sequence[SourceKind], variety: float
) -> Iterator[Repetition]:
    """For seeds that are given best first. A rejected one is in no list, so it counts against no other."""
    days = [found and found[0] for found in map(first_known, seeds)]
    period_of = _period_for(sorted(filter(None, days[:_SEEDS_FOR_SPAN])))
    earlier: Counter[str] = Counter()
    for seed, kind, day in zip(seeds, kinds, days, strict=True):
        groups = {
            f"on {seed.site or seed.seed}": _SITE,
            f"mainly of the kind “{kind}”": _KIND,
            period_of(day) if day else _UNDATED: _PERIOD,
        }
        # A page that is gone or is spam must not rise merely for being unlike the rest.
        is_void = seed.liveness in _GONE or (seed.spam or 0) >= FLAGGED
        cost = sum(
            most * saturating(max(earlier[group], half * is_void), half)
            for group, (most, half) in groups.items()
        )
        said = f"{_ABOVE}, {listed([_count(earlier[group], group) for group in groups])}"
        yield Repetition((1 - cost) ** variety, f"{_VOID}; {said}" if is_void else said)
        if seed.decision != "rejected":
            earlier.update(groups.keys())


def _period_for(days: Sequence[date]) -> Callable[[date], str]:
    """The longest period that still divides the event. A few very early or late seeds are passed over."""
    outliers = len(days) // 10
    span = (days[-1 - outliers] - days[outliers]).days if days else 0
    return next(name for length, name in _PERIODS if span >= length * _FEWEST_PERIODS)


def _count(count: int, group: str) -> str:
    return f"{count:,} {'is' if count == 1 else 'are'} {group}" if count else f"none is {group}"
