"""How far a seed lies from the event: its authors and its site in space, and the seed itself in time."""

import math
from collections.abc import Iterable, Sequence
from datetime import date
from functools import cache, lru_cache

from ...core.models.seeds import Candidate, Measure
from ...core.wording import counted
from ..geo.event_place import site_place
from ..geo.places import EARTH_RADIUS_KM, Place, find_place, kilometres
from ..scales import logarithmic
from .base import Inputs, Missing, Proxy

# Distances are counted in units of this size, so that those within one town make little difference.
_TOWN_KM = 25
_FARTHEST_KM = math.pi * EARTH_RADIUS_KM
_NO_AUTHOR_PLACE = Measure(None, "no author who shared it gives a place that could be found")
_NO_SITE_PLACE = Measure(None, "its site has no known address, local name or telling country code")

_FARTHEST_DAYS = 3650
# Earlier dates are placeholders, such as 1970-01-01, far more often than they are true.
_EARLIEST_CREDIBLE = date(1971, 1, 1)
_FEWEST_FOR_ESTIMATE = 5
_RELEVANT_SHARE = 0.25
# A few of the best seeds are background from long before, so the earliest date is not taken as the start.
_EARLY_SHARE = 0.1
_UNDATED = Measure(None, "neither the page nor a post that shared it has a date")
_NO_START = Measure(None, "the event's start is not set, and too few seeds are dated to estimate it")


def _of_authors(inputs: Inputs) -> Iterable[Measure]:
    """The nearest author counts, so that distant ones do not cancel out a local one."""
    if not (event := find_place(inputs.topic.place)):
        return [_no_event(inputs)] * len(inputs.seeds)
    find = cache(find_place)

    def nearest(seed: Candidate) -> Measure:
        places = (find(share.location) for share in seed.shares if share.location)
        measures = (_distance(event, place, "its nearest author is in") for place in places if place)
        return min(measures, key=lambda measure: measure.value or 0, default=_NO_AUTHOR_PLACE)

    return map(nearest, inputs.seeds)


def _of_sites(inputs: Inputs) -> list[Measure]:
    event = find_place(inputs.topic.place)

    def of_site(site: str) -> Measure:
        if not event:
            return _no_event(inputs)
        found = site_place(site, inputs.reference.site_addresses.get(site, ""), event)
        return _distance(event, *found) if found else _NO_SITE_PLACE

    return inputs.by_site(of_site)


def _no_event(inputs: Inputs) -> Measure:
    why = "was not found" if inputs.topic.place.strip() else "is not set"
    return Measure(None, f"the event's place {why}")


@lru_cache(maxsize=4096)
def _distance(event: Place, place: Place, whose: str) -> Measure:
    if event.contains(place):
        return Measure(0.0, f"{whose} {place.name}, within the event's place")
    # "Somewhere in a large country" is not near, even if the event is at that country's centre.
    km = max(kilometres(event, place), place.spread_km or 0)
    value = logarithmic(km / _TOWN_KM, _FARTHEST_KM / _TOWN_KM)
    how = "about" if place.spread_km is None else "which as a whole counts as"
    return Measure(value, f"{whose} {place.name}, {how} {km:,.0f} km from {event.name}")


AUTHOR_DISTANCE = Proxy(
    "author_distance", "Sharer's distance", _of_authors, Missing.HALF, lower_is_better=True
)
DOMAIN_DISTANCE = Proxy("domain_distance", "Site's distance", _of_sites, Missing.HALF, lower_is_better=True)


def _time_gaps(inputs: Inputs) -> list[Measure]:
    appeared = list(map(first_known, inputs.seeds))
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


def first_known(seed: Candidate) -> tuple[date, str] | None:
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


TIME_GAP = Proxy("time_gap", "Time from the event", _time_gaps, Missing.MEAN, lower_is_better=True)
