"""How far in time a seed lies from the start of the event."""

from collections.abc import Sequence
from datetime import date
from functools import cache

from ...core.models.seeds import Candidate, Measure
from ...core.wording import counted
from .base import Direction, Inputs, Missing, Proxy, logarithmic

_FARTHEST_DAYS = 3650
# Earlier dates are placeholders, such as 1970-01-01, far more often than they are true.
_EARLIEST_CREDIBLE = date(1971, 1, 1)
_FEWEST_FOR_ESTIMATE = 5
_RELEVANT_SHARE = 0.25
# A few of the best seeds are background from long before, so the earliest date is not taken as the start.
_EARLY_SHARE = 0.1
_UNDATED = Measure(None, "neither the page nor a post that shared it has a date")
_NO_START = Measure(None, "the event's start is not set, and too few seeds are dated to estimate it")


def _time_gaps(inputs: Inputs) -> list[Measure]:
    appeared = list(map(_appeared, inputs.seeds))
    start = inputs.topic.began or _estimated_start(appeared, inputs.relevance)
    start_words = f"the event's {'start' if inputs.topic.began else 'estimated start'}, {start}"

    @cache
    def gap(day: date, how: str) -> Measure:
        if not start:
            return _NO_START
        days = (day - start).days
        words = f"{counted(abs(days), 'day')} {'before' if days < 0 else 'after'}" if days else "the day of"
        return Measure(logarithmic(abs(days), _FARTHEST_DAYS), f"{how} {day}, {words} {start_words}")

    return [gap(*found) if found else _UNDATED for found in appeared]


def _appeared(seed: Candidate) -> tuple[date, str] | None:
    """The earliest date known. A publication date after the first share is that of an update."""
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


def _estimated_start(
    appeared: Sequence[tuple[date, str] | None], relevance: Sequence[float | None]
) -> date | None:
    """The day by which a tenth of the most relevant seeds had appeared."""
    pairs = zip(appeared, relevance, strict=True)
    dated = sorted((-(value or 0), found[0]) for found, value in pairs if found)
    if len(dated) < _FEWEST_FOR_ESTIMATE:
        return None
    wanted = max(_FEWEST_FOR_ESTIMATE, round(len(dated) * _RELEVANT_SHARE))
    days = sorted(day for value, day in dated if value <= dated[wanted - 1][0])
    return days[int(len(days) * _EARLY_SHARE)]


TIME_GAP = Proxy("time_gap", "Time from the event", _time_gaps, Direction.LOWER_IS_BETTER, Missing.MEAN)
