"""Finding the place that a person's own words, a postal address or a domain name stands for.

Countries, and towns of 15,000 people or more, are from GeoNames (CC BY 4.0), by tools/make_gazetteer.py.
"""

import gzip
import math
import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import orjson

EXTRACT = Path(__file__).with_name("places.json.gz")
EARTH_RADIUS_KM = 6371.0
_MARKS = re.compile("[\u0300-\u036f.'’]")
_WORD = re.compile(r"[^\W\d_]+")
_SHORT_FORMS = {"saint": "st", "fort": "ft", "mount": "mt"}
_DEGREES = r"([-+−]?\d{1,3}(?:[.,]\d+)?)\s{0,9}(?:°\s{0,9})?"
_COORDINATES = re.compile(rf"\(?{_DEGREES}([NS]?)(?:\s*[,;]\s*|\s+){_DEGREES}([EW]?)\)?", re.IGNORECASE)
_ALTERNATIVES = re.compile(r"[|/•·→]|->")
_PARTS = re.compile(r"[,;:()\n，、]| [-–—] |\S{0,100}\d\S*")
_ZIP_CODE = re.compile(r"(?<=\b[A-Z]{2}) \d{5}(?:-\d{4})?\s*$")
_PADDING = re.compile(
    r"^(?:(?:based|living|born|somewhere|currently|in|near|from|the|greater|metro|downtown) )+"
    r"|(?: (?:bay|metro|metropolitan))? area$"
)
_LONGEST_TEXT = 300
_LONGEST_NAME = 5  # words
_METROPOLIS = 1_000_000
# Country codes that anyone can register, and that are chosen for their spelling.
_VANITY_CODES = """
    ac ad ag ai am as bz cc cd cf co cx dj fm ga gd gg gl gq gs gy im io is la li ly md me ml mn ms mu nu pm
    ps pw re sc sh so sr st su sx tc tk tl tm to tv vc vu ws
"""
# Domains whose ending is part of a word, and Blogger's per-country copies of one blog.
_NOT_NATIONAL = re.compile(r"youtu\.be|redd\.it|lnkd\.in|flic\.kr|instagr\.am|(?s:(?:.*\.)?blogspot\..*)")
# Under these second-level domains even a vanity code means the country, as in gov.co.
_NATIONAL_LEVELS = frozenset({"ac", "co", "com", "edu", "gob", "gouv", "gov", "mil", "net", "org"})


@dataclass(frozen=True, slots=True)
class Place:
    """A town or a point; or, with a spread, a region or a country around its centre of population."""

    name: str
    latitude: float
    longitude: float
    country: str = ""
    region: str = ""
    population: int = 0
    spread_km: float | None = None  # how far its people typically live from that centre

    def contains(self, other: "Place") -> bool:
        is_area = self.spread_km is not None
        return is_area and self.country == other.country and self.region in ("", other.region)


@dataclass(frozen=True, slots=True)
class _Names(Mapping[str, list[Place]]):
    """Searched in place, since a dict of lists would take several times the memory."""

    lines: Sequence[str]  # sorted; each has a name, a tab and the numbers of its places
    places: Sequence[Place]

    def __getitem__(self, name: str) -> list[Place]:
        at = bisect_left(self.lines, start := f"{name}\t")
        if at == len(self.lines) or not self.lines[at].startswith(start):
            raise KeyError(name)
        return [self.places[int(row)] for row in self.lines[at].removeprefix(start).split()]

    def __iter__(self) -> Iterator[str]:
        return (line.partition("\t")[0] for line in self.lines)

    def __len__(self) -> int:
        return len(self.lines)


@dataclass(frozen=True, slots=True)
class Gazetteer:
    """Each folded name gives the places that have it, the likeliest first."""

    towns: Mapping[str, list[Place]]
    areas: Mapping[str, list[Place]]
    countries: Mapping[str, Place]  # by ISO code
    places: Sequence[Place] = ()


def fold(name: str) -> str:
    """A name as it is looked up. The extract holds folded names: write it again if this changes."""
    plain = _MARKS.sub("", unicodedata.normalize("NFKD", name.casefold()))
    return " ".join(_SHORT_FORMS.get(word) or word for word in _WORD.findall(plain))


def kilometres(one: Place, other: Place) -> float:
    """The haversine distance."""
    north, other_north = math.radians(one.latitude), math.radians(other.latitude)
    east = math.radians(other.longitude - one.longitude)
    across = math.cos(north) * math.cos(other_north) * math.sin(east / 2) ** 2
    haversine = math.sin((other_north - north) / 2) ** 2 + across
    return 2 * EARTH_RADIUS_KM * math.asin(min(1, math.sqrt(haversine)))


@cache
def gazetteer() -> Gazetteer:
    extract = orjson.loads(gzip.decompress(EXTRACT.read_bytes()))
    places = [Place(*fields) for fields in extract["places"]]
    towns, areas = (_Names(extract[kind].split("\n"), places) for kind in ("towns", "areas"))
    return Gazetteer(towns, areas, {code: places[row] for code, row in extract["countries"].items()}, places)


def find_place(text: str) -> Place | None:
    """The first place in a text such as "Flint, Michigan", "Liberia", "43.01, -83.69" or a postal address."""
    if not (text := text.strip()[-_LONGEST_TEXT:]):
        return None  # without loading the gazetteer
    if match := _COORDINATES.fullmatch(text):
        return _point(match)
    found = (_named(_ZIP_CODE.sub(", USA", each)) for each in _ALTERNATIVES.split(text))
    return next(filter(None, found), None)


def country_of(site: str) -> Place | None:
    """The country of a registered domain's top-level domain, if that is a reliable sign of it."""
    *labels, ending = site.split(".")
    is_national = len(labels) > 1 and labels[-1] in _NATIONAL_LEVELS
    if (ending in _VANITY_CODES.split() and not is_national) or _NOT_NATIONAL.fullmatch(site):
        return None
    return gazetteer().countries.get({"uk": "GB", "gov": "US", "mil": "US"}.get(ending, ending.upper()))


def _point(match: re.Match[str]) -> Place | None:
    north, east = (
        float(number.replace("−", "-").replace(",", ".")) * (-1 if side.upper() in ("S", "W") else 1)
        for number, side in (match.group(1, 2), match.group(3, 4))
    )
    return Place(f"{north:g}, {east:g}", north, east) if abs(north) <= 90 and abs(east) <= 180 else None


def _named(text: str) -> Place | None:
    known = gazetteer()
    parts = [piece for part in _PARTS.split(text) for piece in _pieces(part)]
    areas = [known.areas.get(part, []) for part in parts]
    # In "Milano, MI, Italia" the code is not Michigan's.
    outermost = next(filter(None, reversed(areas)), [])
    areas = [
        [] if len(p) == 2 and not _within(a, [outermost]) else a for p, a in zip(parts, areas, strict=True)
    ]
    if town := _town_in_area(parts, areas):
        return town
    if any(areas):
        return _area(parts, areas, text)
    return next((known.towns[part][0] for part in parts if part in known.towns), None)


def _pieces(part: str) -> list[str]:
    """Folded names. "Flint Michigan" is read as if it had its comma."""
    known = gazetteer()
    for name in (folded := fold(part), bare := _PADDING.sub("", folded)):
        if name in known.towns or name in known.areas:
            return [name]
    words = bare.split()
    for cut in range(max(1, len(words) - _LONGEST_NAME), len(words)):
        head, tail = " ".join(words[:cut]), " ".join(words[cut:])
        if tail in known.areas and _town_in_area([head, tail], [[], known.areas[tail]]):
            return [head, tail]
    return [bare] if bare else []


def _town_in_area(parts: list[str], areas: list[list[Place]]) -> Place | None:
    """A town that lies in every area named after it."""
    for index, part in enumerate(parts):
        around = [meanings for meanings in areas[index + 1 :] if meanings]
        # In "Oregon, USA" the state is meant, and not a town of that name.
        if not around or (_within(areas[index], around) and areas[index] != around[0]):
            continue
        words = part.split()[-_LONGEST_NAME:]
        # A street's name may run into the town's. Try its last words only if an area comes next,
        # or the street "Via Roma" would be taken for Rome.
        for start in range(len(words) if areas[index + 1] else 1):
            if town := _within(gazetteer().towns.get(" ".join(words[start:]), []), around):
                return town
    return None


def _within(places: list[Place], around: list[list[Place]]) -> Place | None:
    inside = (p for p in places if all(any(area.contains(p) for area in meanings) for meanings in around))
    return next(inside, None)


def _area(parts: list[str], areas: list[list[Place]], text: str) -> Place | None:
    index = next(index for index, meanings in enumerate(areas) if meanings)
    name, meanings = parts[index], areas[index]
    around = [later for later in areas[index + 1 :] if later]
    if around and (area := _within(meanings, around)):
        return area
    # "me" and "in" are words, and DE is Delaware or Germany.
    if len(name) == 2 and name.isascii() and name != "uk":
        is_plain = len(meanings) == 1 and name.upper() in text.replace(".", "")
        return meanings[0] if is_plain and (meanings[0].region or name == "us") else None
    namesake = _within(gazetteer().towns.get(name, []), [meanings])
    # "New York" alone is the city.
    if namesake and len(parts) == 1 and meanings[0].region and namesake.population > _METROPOLIS:
        return namesake
    return meanings[0]
