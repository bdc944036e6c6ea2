"""Where an event took place if the curator has not said, and the names by which its local sites are known."""

from collections.abc import Iterable, Sequence
from functools import cache

from .places import Place, country_of, find_place, fold, gazetteer, kilometres

_NEAR_KM = 150
# Smaller towns often share a name with a person, a storm or an everyday word.
_NOTED_TOWN = 50_000
_LARGE_TOWN = 250_000
_SHORTEST_NAME = 4
_LONGEST_NAME = 3  # words
_FEWEST_TITLES, _SHARE_OF_TITLES = 3, 0.03  # of those that have the name
_IN = ("in", "across", "en", "au", "aux", "em", "no", "na", "im", "i", "di", "w", "v", "в", "у")


def place_in_topic(topic: str, titles: Iterable[str]) -> Place | None:
    """The one place that the topic names, if seeds' titles use the name as a place's.

    That is "in Jordan", or "Salem" with its region or country. "Michael Jordan" is neither.
    """
    if not (names := _phrases(words := fold(topic).split())):
        return None
    known = gazetteer()
    names = [name for name in names if name in known.towns or name in known.areas]
    # "York" is not meant in "New York".
    names = [name for name in names if not any(f" {name} " in f" {other} " for other in {*names} - {name})]
    folded = [f" {fold(title)} " for title in titles] if names else []
    found = [place for name in names if (place := _meant(name, words, folded))]
    inner = {one for one in found if not any(one != other and one.contains(other) for other in found)}
    return inner.pop() if len(inner) == 1 else None


def _phrases(words: Sequence[str]) -> list[str]:
    spans = (words[at : at + size] for size in range(1, _LONGEST_NAME + 1) for at in range(len(words)))
    return [name for name in dict.fromkeys(map(" ".join, spans)) if len(name) >= _SHORTEST_NAME]


def _meant(name: str, topic_words: Sequence[str], titles: Sequence[str]) -> Place | None:
    known, naming = gazetteer(), [title for title in titles if f" {name} " in title]
    enough = max(_FEWEST_TITLES, _SHARE_OF_TITLES * len(naming))
    towns = [town for town in known.towns.get(name, ()) if town.population >= _NOTED_TOWN]
    if areas := known.areas.get(name):
        # Georgia is a country and a state, and Washington a state and a city far from it.
        large = (town for town in towns if town.population >= _LARGE_TOWN)
        if len(areas) > 1 or any(t.country == areas[0].country and not areas[0].contains(t) for t in large):
            return None
        return areas[0] if sum(_is_setting(name, topic_words, title) for title in naming) >= enough else None

    def support(town: Place) -> int:
        around = [f" {fold(area)} " for area in town.name.split(", ")[1:]]
        return sum(any(area in title for area in around) for title in naming)

    best = max(towns, key=support, default=None)
    return best if best and support(best) >= enough else None


def _is_setting(name: str, topic_words: Sequence[str], title: str) -> bool:
    """Whether the title says that something is in that place. "In Panama Papers" does not."""
    before, _, after = title.partition(f" {name} ")
    is_continued = f" {name} {after.partition(' ')[0]} " in f" {' '.join(topic_words)} "
    return before.rpartition(" ")[2] in _IN and not is_continued


def site_place(site: str, address: str, event: Place) -> tuple[Place, str] | None:
    """Where a site is, and the words that say how that is known, to be followed by the place's name."""
    if place := find_place(address):
        return place, "its site's address is in"
    if place := _place_in_name(site, event):
        return place, "its site's name suggests"
    return (place, "its domain's ending stands for") if (place := country_of(site)) else None


def _place_in_name(site: str, event: Place) -> Place | None:
    """The name must begin or end a word of the domain: "comparison" has nothing of Paris."""
    country, labels = country_of(site), site.split(".")
    words = [*(label.replace("-", "") for label in labels), *"-".join(labels).split("-")]
    words = [word.removeprefix("the") for word in words] + words
    for name, place in _local_names(event).items():
        if any(word.startswith(name) or word.endswith(name) for word in words):
            is_other = any(longer in word for longer in _longer_names(name, place) for word in words)
            return None if is_other or (country and not country.contains(place)) else place
    return None


@cache
def _longer_names(name: str, place: Place) -> list[str]:
    """Those of other countries and regions, as Nigeria is to Niger."""
    areas = gazetteer().areas.items()
    return [other for other, found in areas if other.startswith(name) and other != name and found[0] != place]


@cache
def _local_names(event: Place) -> dict[str, Place]:
    """The event's place, its region and the large towns near it, as a domain would spell them."""
    places = gazetteer().places
    regions = (area for area in places if area.region and area.contains(event))
    large = (town for town in places if town.spread_km is None and town.population >= _LARGE_TOWN)
    towns = (town for town in large if is_near(town, event))
    names: dict[str, Place] = {}
    for place in (event, *regions, *towns):
        names.setdefault(fold(place.name.partition(", ")[0]).replace(" ", ""), place)
    # A short name is found inside too many other words.
    return {name: place for name, place in names.items() if len(name) > _SHORTEST_NAME}


def is_near(place: Place, event: Place) -> bool:
    """Whether a place lies within the event's area, is the region around it, or is a short journey away."""
    if event.contains(place) or (place.region and place.contains(event)):
        return True
    return event.spread_km is None and max(kilometres(event, place), place.spread_km or 0) <= _NEAR_KM
