"""What ranking knows besides the seeds themselves."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date


@dataclass(frozen=True, slots=True, kw_only=True)
class TopicSpec:
    """What the collection is about."""

    topic: str = ""
    description: str = ""
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    examples: tuple[str, ...] = ()  # the texts of the example pages and of the Wikipedia article
    place: str = ""
    began: date | None = None


@dataclass(frozen=True, slots=True)
class Citations:
    """How often each registered domain is cited, out of how many."""

    by_domain: Mapping[str, int]
    total: int


@dataclass(frozen=True, slots=True, kw_only=True)
class ReferenceData:
    """None, or a missing key, means that it is not known."""

    event_references: Citations | None = None  # of the event's Wikipedia article
    subject_articles: Citations | None = None  # articles on the wider subject that cite each domain
    ratings: Mapping[str, float] = field(default_factory=dict)  # a host, perhaps with a path -> 0 to 1
    site_addresses: Mapping[str, str] = field(default_factory=dict)  # registered domain -> postal address
    archived: Mapping[str, bool] = field(default_factory=dict)  # seed -> whether a web archive has it
