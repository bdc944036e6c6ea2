"""Genres of site, and the boilerplate filter that each genre's pages are read with."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationInfo, field_validator

from ..urls import hostname, path_of, typed_url


class Genre(StrEnum):
    NEWS = "news"
    BLOG = "blog"
    FORUM = "forum"
    SHOP = "shop"
    REFERENCE = "reference"  # wikis and manuals
    OTHER = "other"


class TextFilter(BaseModel):
    """Settings for removing boilerplate. The defaults suit every genre but forums."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    link_ratio: float = Field(default=1, ge=0, le=1)
    remove_clutter: bool = False
    trust_markup: bool = False
    comments: bool = False
    tables: bool = True
    favor: Literal["balance", "precision", "recall"] = "recall"

    @cached_property
    def key(self) -> str:
        """Stored with a page's text, to tell later whether it would now be read differently."""
        return " ".join(f"{name}={value}" for name, value in self.model_dump(exclude_defaults=True).items())


UNFILTERED = TextFilter()


def place_of(url: str) -> tuple[str, str]:
    """The host without www or port, and the path as a folder. The SQL macro `genre_of` does the same."""
    return hostname(url).removeprefix("www."), path_of(url).rstrip("/") + "/"


def _named_sites(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    sites = {}
    for name, genre in _dotted(value).items():
        if not (url := typed_url(name)):
            raise ValueError(f'“{name}” is no site. Write one as "example.org" or "example.org/forum"')
        if not isinstance(genre, str) or genre.strip().lower() not in list(Genre):
            raise ValueError(f"the genre of {name} must be one of: {', '.join(Genre)}")
        sites["".join(place_of(url))] = genre.strip().lower()
    return sites


def _dotted(table: dict[str, Any]) -> dict[str, Any]:
    """TOML reads a host without quotes as tables within tables."""
    flat = {}
    for name, value in table.items():
        inner = _dotted(value) if isinstance(value, dict) else {}
        flat |= {f"{name}.{rest}": genre for rest, genre in inner.items()} or {name: value}
    return flat


class GenreSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    sites: Annotated[dict[str, Genre], BeforeValidator(_named_sites)] = {}
    news: TextFilter = UNFILTERED
    blog: TextFilter = UNFILTERED
    # Only forums measured better with a filter of their own.
    forum: TextFilter = TextFilter(trust_markup=True, comments=True)
    shop: TextFilter = UNFILTERED
    reference: TextFilter = UNFILTERED
    other: TextFilter = UNFILTERED

    @field_validator(*Genre, mode="before")
    @classmethod
    def _over_the_defaults(cls, value: Any, about: ValidationInfo) -> Any:
        usual = cls.model_fields[about.field_name or ""].default
        return usual.model_dump() | value if isinstance(value, dict) else value

    def chosen_for(self, host: str, folder: str) -> Genre | None:
        """The genre that the curator set for the nearest folder or host above this place."""
        if not self.sites:
            return None
        labels = host.split(".")
        folders = [folder[: at + 1] for at, letter in enumerate(folder) if letter == "/"]
        names = [host + each for each in reversed(folders)]
        names += (".".join(labels[start:]) + "/" for start in range(1, len(labels)))
        return next((self.sites[name] for name in names if name in self.sites), None)


@dataclass(frozen=True, slots=True)
class SiteGenre:
    host: str
    folder: str  # "/" for the whole host
    genre: Genre
    evidence: str


@dataclass(frozen=True, slots=True)
class Genres:
    """All that it takes to choose a page's filter."""

    settings: GenreSettings
    of_hosts: Mapping[str, Genre] = field(default_factory=dict)

    def filter_for(self, url: str, stated: Genre | None) -> TextFilter:
        """The genre that a page states outranks its site's, since a newspaper may have a forum or a shop."""
        host, folder = place_of(url)
        genre = self.settings.chosen_for(host, folder) or stated or self.of_hosts.get(host, Genre.OTHER)
        return getattr(self.settings, genre)
