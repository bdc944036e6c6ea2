"""The state of a blog's harvest: every URL met, and each reading of a post or a declared record."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import Any

from ..urls.identity import page_key
from .blogs import BlogPost, Comment, FailedCheck, FeedEntry
from .captures import EXPORT_URN

SOFT_404 = "a soft 404"  # stored: it begins the reason of each such page


class Route(StrEnum):
    """How a URL became known."""

    FEED = "feed"
    API = "api"
    SITEMAP = "sitemap"
    LINK = "link"
    ARCHIVE = "archive"  # only a web archive lists it
    EXPORT = "export"


class PageState(StrEnum):
    PENDING = "pending"
    POST = "post"
    PAGE = "page"  # captured, and not a post
    MOVED = "moved"
    FAILED = "failed"
    GONE = "gone"  # was a post, and no longer responds
    SKIPPED = "skipped"  # by a rule about its URL
    TRAP = "trap"  # a crawler trap: URLs of its pattern had stopped leading to posts


class PostFlag(StrEnum):
    """What a blog served in place of a post's own text."""

    TEASER = "teaser"
    NOTICE = "notice"
    SPAM = "spam"
    STUB = "stub"
    REPLACED = "replaced"
    WALL = "wall"
    SHORT = "short"  # a doubt about the reading: it is empty, or far shorter than the page suggests


class ListState(StrEnum):
    """How a platform's list of posts was read."""

    WHOLE = "whole"
    SHARED = "shared"  # read whole, but it lists the posts of a wider site
    FAILED = "failed"
    NONE = "none"  # the platform has no list of all posts


@dataclass(frozen=True, kw_only=True)
class BlogPage:
    blog: str
    page_key: str
    url: str
    state: PageState = PageState.PENDING
    routes: tuple[Route, ...] = ()
    listed: bool = False  # a feed, an API or a sitemap of posts says that it is a post
    post_shaped: bool = False
    due: bool = False  # it needs a recrawl, as a feed or sitemap says that it has changed
    stamps: dict[str, str] = field(default_factory=dict)  # route -> what that route last said of it
    record_id: str | None = None  # the capture that was last read
    reason: str | None = None
    lost: bool = False  # it failed because the blog no longer has it, and not because it was withheld
    moved_to: str | None = None
    entry: FeedEntry | None = None  # kept for its date, author and tags after the feed has dropped it
    flag: str | None = None  # what its last response was, if that gave no version of the post
    interstitial: str | None = None  # what stood in front of it then, such as a login wall
    part_of: str | None = None  # the page key of the post that goes on here


def exported_pages_key(home: str) -> str:
    """Among pages by blog, the key of those that only an export names. A harvest may name the blog anew."""
    return EXPORT_URN + page_key(home)


@dataclass(frozen=True, slots=True, kw_only=True)
class Blog:
    address: str  # the URL as the curator gave it
    blog: str  # its home page when it was first harvested, which names it from then on
    harvested_at: datetime
    ever_reached: bool = False
    alias: bool = False  # another URL led to the same blog, and that URL's row describes the harvest
    title: str | None = None
    feed: str | None = None
    generator: str | None = None
    claimed_posts: int | None = None
    listing: str | None = None  # a ListState
    stored_bytes: int = 0  # of pages, in the last harvest
    stopped: str | None = None  # why the harvest ended before the blog did
    problem: str | None = None  # why the harvest failed
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class AsExported:
    """What an owner's export says of a post, beside its content."""

    url: str  # the reading takes the URL of the same post in a harvest, if there is one
    guid: str | None
    updated: str | None
    restricted: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class PostReading:
    """A post as one capture shows it. Readings of a post with different digests are its versions."""

    blog: str
    page_key: str
    post_key: str
    digest: str
    named: bool  # a feed, an API or its canonical link names this URL, so it is not a duplicate
    record_id: str
    fetched_at: datetime
    read_at: datetime
    post: BlogPost
    normal_tags: tuple[str, ...]
    comments: tuple[Comment, ...] = ()
    suspected: PostFlag | None = None  # judged from the page around the text
    comment_widget: str | None = None  # the service that keeps comments which the page did not show
    full_sizes: dict[str, str] = field(default_factory=dict)  # a resized picture's URL -> its original's
    # Of a post over several pages, a digest of each by its key. A page that could not be had has None.
    page_digests: dict[str, str | None] | None = None
    exported: AsExported | None = None  # its record is of an export, and is no capture


@dataclass(frozen=True, slots=True, kw_only=True)
class StandingPage:
    """A page such as About or CV, as one capture shows it."""

    blog: str
    page_key: str
    record_id: str
    fetched_at: datetime
    read_at: datetime
    url: str
    title: str | None
    text: str
    html: str
    language: str | None
    links: tuple[str, ...]
    media: tuple[str, ...]
    suspected: PostFlag | None = None
    is_exported: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class ExportedComment:
    """It belongs to whichever blog has a post or a page with its key."""

    page_key: str
    digest: str  # of its service, id and text
    url: str
    title: str | None  # of that page
    service: str  # empty if the blog itself kept it
    record_id: str
    read_at: datetime
    place: int
    comment: Comment


@dataclass(frozen=True, slots=True, kw_only=True)
class ExportReading:
    """Saved after the rows of one record of an export, so a record without one is still to be read."""

    record_id: str
    blog: str  # the name of the harvested blog, or else the home page in the blog's first export
    site: str  # the home page in this export
    file: str
    format: str
    fetched_at: datetime
    read_at: datetime
    is_of_service: bool  # it has only a service's comments, and so makes no blog
    title: str | None = None  # this and the next are set for a summary
    is_whole: bool | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class HeldPost:
    """Enough of a stored post to recognise it on a later visit."""

    url: str
    title: str | None
    published: str | None
    author: str | None
    opening: str


@dataclass(frozen=True, slots=True)
class FeedComment:
    """A comment from a comment feed, for a blog whose pages load theirs by script."""

    blog: str
    post_key: str
    id: str
    comment: Comment
    record_id: str


@dataclass(frozen=True, slots=True, kw_only=True)
class RecordReading:
    site: str
    name: str  # of its set
    read_at: datetime
    place: int
    url: str  # the page that lists it
    page_key: str
    record_id: str
    details_url: str | None = None
    details_key: str | None = None
    details_record_id: str | None = None
    fields: dict[str, Any]
    failed_checks: tuple[FailedCheck, ...]
    gone: bool  # only an earlier capture shows it


@dataclass(frozen=True, slots=True, kw_only=True)
class RecordSet:
    """Saved after its records. Only those with its `read_at` count, so an interrupted run changes nothing."""

    site: str
    name: str
    read_at: datetime
    pages: int
    problems: tuple[str, ...]
