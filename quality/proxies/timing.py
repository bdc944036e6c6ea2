"""How far in time a seed lies from the start of the event."""

from collections.abc import Sequence
from datetime import date
from functools import cache

from ...core.models.seeds import Candidate, Measure
from ...core.wording import counted
from ..ranking.scales import logarithmic

_FARTHEST_DAYS = 3650
# Earlier dates are placeholders, such as 1970-01-01, far more often than they are true.
_EARLIEST_CREDIBLE = date(1971, 1, 1)
_FEWEST_FOR_ESTIMATE = 5
_RELEVANT_SHARE = 0.25
# A few of the best seeds are background from long before, so the very earliest would mislead.
_EARLY_SHARE = 0.1
_UNDATED = Measure(None, "neither the page nor a post that shared it has a date")
_NO_START = Measure(None, "the event's start is not set, and too few seeds are dated to estimate it")


class TimeGap:
    def __init__(
        self, seeds: Sequence[Candidate], relevance: Sequence[float | None], began: date | None
    ) -> None:
        self._start = began or _estimate(seeds, relevance)
        self._start_words = f"the event's {'start' if began else 'estimated start'}, {self._start}"
        self._measure = cache(self._gap)

    def __call__(self, seed: Candidate) -> Measure:
        appeared = _appeared(seed)
        return self._measure(*appeared) if appeared else _UNDATED

    def _gap(self, day: date, how: str) -> Measure:
        if not self._start:
            return _NO_START
        days = day.toordinal() - self._start.toordinal()
        gap = f"{counted(abs(days), 'day')} {'before' if days < 0 else 'after'}" if days else "the day of"
        return Measure(logarithmic(abs(days), _FARTHEST_DAYS), f"{how} {day}, {gap} {self._start_words}")


def _appeared(seed: Candidate) -> tuple[date, str] | None:
    """A page that claims a date after it was shared is giving that of an update."""
    days = [(share.shared_at.date(), "shared") for share in seed.shares if share.shared_at]
    if seed.published and (published := _date(seed.published)):
        days.append((published, "published"))
    return min(days) if days else None


def _date(text: str) -> date | None:
    try:
        day = date.fromisoformat(text[:10])
    except ValueError:
        return None
    return day if day >= _EARLIEST_CREDIBLE else None


def _estimate(seeds: Sequence[Candidate], relevance: Sequence[float | None]) -> date | None:
    """The day by which a tenth of the most relevant seeds had appeared."""
    pairs = zip(seeds, relevance, strict=True)
    dated = sorted((-(value or 0), found[0]) for seed, value in pairs if (found := _appeared(seed)))
    if len(dated) < _FEWEST_FOR_ESTIMATE:
        return None
    wanted = max(_FEWEST_FOR_ESTIMATE, round(len(dated) * _RELEVANT_SHARE))
    days = sorted(day for value, day in dated if value <= dated[wanted - 1][0])
    return days[int(len(days) * _EARLY_SHARE)]
