"""What feeds and pages say about blog posts.

Dates are ISO 8601 text that is exactly as precise as its source: a day, a time with no zone, or a
time with the author's offset.
"""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True, slots=True, kw_only=True)
class FeedEntry:
    url: str | None
    guid: str | None = None
    title: str | None = None
    html: str | None = None  # the whole post or an excerpt; feeds do not reliably say which
    published: str | None = None
    published_raw: str | None = None
    updated: str | None = None
    # The feed says only when the post was last changed. Stored stamps are hashes of the repr without this.
    is_date_of_edit: bool = field(default=False, repr=False)
    author: str | None = None  # joint authors are in one text
    tags: tuple[str, ...] = ()
    enclosures: tuple[str, ...] = ()
    comments_feed: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Feed:
    url: str
    entries: tuple[FeedEntry, ...]
    title: str | None = None
    home: str | None = None
    generator: str | None = None
    older: str | None = None  # RFC 5005 `next` or `prev-archive`, or JSON Feed's `next_url`
    total: int | None = None  # the number of posts that the feed claims the blog has
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Comment:
    id: str
    text: str
    parent: str | None = None
    author: str | None = None
    published: str | None = None
    pingback: bool = False


@dataclass(frozen=True, slots=True)
class FailedCheck:
    field: str
    kind: str  # required, pattern or type
    found: str | None = None  # the text that did not pass


@dataclass(frozen=True, slots=True, kw_only=True)
class BlogPost:
    url: str  # the permalink
    text: str
    html: str
    title: str | None = None
    published: str | None = None
    author: str | None = None
    tags: tuple[str, ...] = ()
    language: str | None = None
    links: tuple[str, ...] = ()
    media: tuple[str, ...] = ()
    sources: dict[str, str] = field(default_factory=dict)  # field -> where its value came from
    disagreements: dict[str, dict[str, str]] = field(default_factory=dict)  # field -> source -> value
    markup: dict[str, Any] | None = None  # extruct's raw items, where it ran
    warnings: tuple[str, ...] = ()
    fields: dict[str, Any] | None = None  # custom fields
    failed_checks: tuple[FailedCheck, ...] = ()
