"""How far a seed's authors and its site are from the event."""

import math
from collections.abc import Mapping
from functools import cache

from ...core.models.seeds import Candidate, Measure
from ..geo.gazetteer import EARTH_RADIUS_KM, Place, kilometres
from ..geo.places import country_of, find_place
from ..ranking.scales import logarithmic

# Distances within a town tell nothing, so the scale only begins to bend beyond one.
_TOWN_KM = 25
_FARTHEST_KM = math.pi * EARTH_RADIUS_KM
_NO_AUTHOR_PLACE = Measure(None, "no author who shared it gives a place that could be found")
_NO_SITE_PLACE = Measure(None, "its site has no known address or telling country code")


class Distances:
    """The gazetteer is loaded only if the event has a place."""

    def __init__(self, place: str, site_addresses: Mapping[str, str]) -> None:
        self._event = find_place(place) if place.strip() else None
        why = "was not found" if place.strip() else "is not set"
        self._no_event = Measure(None, f"the event's place {why}")
        self._addresses = site_addresses
        self._find = cache(find_place)
        self._measure = cache(_distance)

    def of_author(self, seed: Candidate) -> Measure:
        """That of the nearest: one local voice is not cancelled by others far away."""
        if not self._event:
            return self._no_event
        places = (self._find(share.location) for share in seed.shares if share.location)
        measures = [
            self._measure(self._event, place, "its nearest author is in") for place in places if place
        ]
        return min(measures, key=lambda measure: measure.value or 0, default=_NO_AUTHOR_PLACE)

    def of_domain(self, site: str) -> Measure:
        if not self._event:
            return self._no_event
        if site in self._addresses and (place := self._find(self._addresses[site])):
            return self._measure(self._event, place, "its site's address is in")
        if place := country_of(site):
            return self._measure(self._event, place, "its domain's ending stands for")
        return _NO_SITE_PLACE


def _distance(event: Place, place: Place, whose: str) -> Measure:
    if event.contains(place):
        return Measure(0.0, f"{whose} {place.name}, where the event took place")
    # "Somewhere in a large country" is not near, even if the event is at that country's centre.
    km = max(kilometres(event, place), place.spread_km or 0)
    value = logarithmic(km / _TOWN_KM, _FARTHEST_KM / _TOWN_KM)
    return Measure(value, f"{whose} {place.name}, about {km:,.0f} km from {event.name}")
