"""Seeds: the pages that people shared, what was found there, and how and by what they rank."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, datetime
from enum import StrEnum
from typing import TYPE_CHECKING

from .sites import Registration

if TYPE_CHECKING:  # `--help` lists the enums below, and genres would make it load pydantic
    from .genres import Genre


class Liveness(StrEnum):
    LIVE = "live"
    DEAD = "dead"  # not found, gone, or the host no longer exists
    SOFT_404 = "soft-404"  # responds, but with something other than the page
    PARKED = "parked"  # the domain is for sale, or shows a placeholder
    BLOCKED = "blocked"  # robots.txt, a login, a bot check or a rate limit hides the page
    UNREACHABLE = "unreachable"  # a fault that may be temporary


class SourceKind(StrEnum):
    """Who published a seed, or in what medium. A seed may be of several kinds."""

    OFFICIAL = "official"
    RESEARCH = "research"
    LOCAL = "local"
    NEWS = "news"
    PERSONAL = "personal"
    VIDEO = "video"
    DOCUMENT = "document"
    OTHER = "other"


@dataclass(frozen=True, slots=True, kw_only=True)
class Share:
    """One link in one post."""

    post_id: str
    thread_id: str
    author: str | None
    url: str
    anchor: str
    context: str
    thread_title: str | None
    platform: str = ""  # "curator" for a line of the curator's own list
    shared_at: datetime | None = None
    post_classes: tuple[str, ...] = ()
    furniture: bool = False  # a GIF, a signature, or a link in a bot's or a moderator's post
    post_length: int = 0  # characters of the post's text
    votes: int | None = None
    replies: int | None = None
    shares: int | None = None
    followers: int | None = None
    following: int | None = None
    location: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Candidate:
    """All that ranking knows of a seed. `liveness` is None until it has been fetched."""

    seed: str
    url: str
    shares: tuple[Share, ...]
    title: str | None = None
    site: str = ""  # its registered domain
    description: str | None = None
    published: str | None = None
    terms: str | None = None  # this and the next three are worked out from the text when the page is read
    sketch: str | None = None
    spam: float | None = None
    spam_evidence: str | None = None
    decision: str | None = None  # "accepted" or "rejected"
    liveness: Liveness | None = None
    liveness_detail: str | None = None  # such as "HTTP 404"
    content_type: str | None = None
    genre: str | None = None  # its site's
    stated_kind: str | None = None  # by its own markup


@dataclass(frozen=True, slots=True)
class Measure:
    """A quality proxy's value in [0, 1], or None if it could not be measured, with the evidence in words."""

    value: float | None
    evidence: str


@dataclass(frozen=True, slots=True, kw_only=True)
class SeedScore:
    seed: str
    rank: int
    score: float
    proxies: dict[str, float | None]
    evidence: dict[str, str]
    profile_score: float  # before any learning from decisions
    learned: str | None = None
    flags: tuple[str, ...] = ()
    duplicate_of: str | None = None
    telling: int | None = None  # 1 for the seed from whose verdict the ranking would learn the most
    event_site: dict[str, str] | None = None  # the home, key, scope and reason of a site about the event
    kinds: tuple[SourceKind, ...] = ()
    kind_evidence: str | None = None
    plain_rank: int | None = None  # its place by score alone
    variety: str | None = None  # what it repeats of the seeds above it


@dataclass(frozen=True, slots=True, kw_only=True)
class SeedPage:
    """What fetching a shared page found. `landed_key` is set if the redirects led to the same page."""

    page_key: str
    url: str
    site: str
    landed_key: str | None
    liveness: Liveness
    liveness_detail: str
    settled: bool  # False if the next run should fetch it again
    record_id: str
    ended_key: str | None = None  # where the redirects ended, whatever was there
    stated_key: str | None = None  # the page that its canonical link names, or that it is a copy of
    static_digest: str | None = None  # of the payload, if no script could change what the page shows
    title: str | None = None
    description: str | None = None
    text: str | None = None
    language: str | None = None
    published: str | None = None
    blog: str | None = None
    terms: str | None = None
    sketch: str | None = None
    spam: float | None = None
    spam_evidence: str | None = None
    adult: bool | None = None  # whether it labels itself so
    stated_genre: "Genre | None" = None
    stated_kind: SourceKind | None = None
    traits: str | None = None  # features of its markup, by which its site's genre is inferred
    read_with: str | None = None  # the key of its boilerplate filter, if one affected the text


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
    title: str = field(default="", compare=False)  # of the article, if they are one article's


@dataclass(frozen=True, slots=True, kw_only=True)
class ReferenceData:
    """None, or a missing key, means that it is not known."""

    event_references: Citations | None = None  # of the event's Wikipedia article
    subject_articles: Citations | None = None  # articles on the wider subject that cite each domain
    ratings: Mapping[str, float] = field(default_factory=dict)  # a host, perhaps with a path -> 0 to 1
    site_addresses: Mapping[str, str] = field(default_factory=dict)  # registered domain -> postal address
    home_pages: Mapping[str, tuple[str, str]] = field(default_factory=dict)  # site key -> title, description
    archived: Mapping[str, bool] = field(default_factory=dict)  # seed -> whether a web archive has it
    registrations: Mapping[str, Registration] = field(default_factory=dict)  # by registered domain
