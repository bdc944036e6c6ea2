"""The world's countries and its towns of 15,000 people or more, from GeoNames (CC BY 4.0).

tools/make_gazetteer.py writes the extract that is read here.
"""

import gzip
import math
import re
import unicodedata
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import orjson

EXTRACT = Path(__file__).with_name("places.json.gz")
EARTH_RADIUS_KM = 6371.0
_MARKS = re.compile("[\u0300-\u036f.'’]")
_WORD = re.compile(r"[^\W\d_]+")
_SHORT_FORMS = {"saint": "st", "fort": "ft", "mount": "mt"}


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
class Gazetteer:
    """Each folded name gives the places that have it, the likeliest first."""

    towns: dict[str, list[Place]]
    areas: dict[str, list[Place]]
    countries: dict[str, Place]  # by ISO code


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
    towns, areas = (
        {name: [places[row] for row in rows] for name, rows in extract[kind].items()}
        for kind in ("towns", "areas")
    )
    return Gazetteer(towns, areas, {code: places[row] for code, row in extract["countries"].items()})
