"""How far a seed's authors and its site are from the event."""

import math
from collections.abc import Iterable
from functools import cache, lru_cache

from ...core.models.seeds import Candidate, Measure
from ..geo.gazetteer import EARTH_RADIUS_KM, Place, kilometres
from ..geo.places import country_of, find_place
from .base import Direction, Inputs, Missing, Proxy, logarithmic

# Distances are counted in units of this size, so that those within one town make little difference.
_TOWN_KM = 25
_FARTHEST_KM = math.pi * EARTH_RADIUS_KM
_NO_AUTHOR_PLACE = Measure(None, "no author who shared it gives a place that could be found")
_NO_SITE_PLACE = Measure(None, "its site has no known address or telling country code")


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
        if place := find_place(inputs.reference.site_addresses.get(site, "")):
            return _distance(event, place, "its site's address is in")
        if place := country_of(site):
            return _distance(event, place, "its domain's ending stands for")
        return _NO_SITE_PLACE

    return inputs.by_site(of_site)


def _no_event(inputs: Inputs) -> Measure:
    why = "was not found" if inputs.topic.place.strip() else "is not set"
    return Measure(None, f"the event's place {why}")


@lru_cache(maxsize=4096)
def _distance(event: Place, place: Place, whose: str) -> Measure:
    if event.contains(place):
        return Measure(0.0, f"{whose} {place.name}, where the event took place")
    # "Somewhere in a large country" is not near, even if the event is at that country's centre.
    km = max(kilometres(event, place), place.spread_km or 0)
    value = logarithmic(km / _TOWN_KM, _FARTHEST_KM / _TOWN_KM)
    return Measure(value, f"{whose} {place.name}, about {km:,.0f} km from {event.name}")


AUTHOR_DISTANCE = Proxy(
    "author_distance", "Sharer's distance", _of_authors, Direction.LOWER_IS_BETTER, Missing.HALF
)
DOMAIN_DISTANCE = Proxy(
    "domain_distance", "Site's distance", _of_sites, Direction.LOWER_IS_BETTER, Missing.HALF
)
