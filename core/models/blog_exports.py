"""What an owner's export of a blog holds, in one shape for every platform.

These classes have no field for anything private, so a reader cannot pass it on. Dates are as in `blogs`.
"""

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum

from .blogs import Comment


@dataclass(frozen=True, slots=True, kw_only=True)
class ExportedSite:
    """The blog to which the parts after it belong."""

    url: str | None  # its home page, if the file names it
    title: str | None = None
    language: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class ExportedPost:
    """A published post or standing page."""

    url: str  # the permalink; a reader may give it relative to the blog's home page
    html: str  # as the platform would show it, with paragraphs and captions as elements
    is_page: bool = False
    guid: str | None = None
    title: str | None = None
    published: str | None = None
    updated: str | None = None
    author: str | None = None
    tags: tuple[str, ...] = ()
    restricted: bool = False  # only paying or signed-in readers could read it
    comments: tuple[Comment, ...] = ()  # the approved ones, each after its parent


@dataclass(frozen=True, slots=True, kw_only=True)
class ExportedThread:
    """The approved comments that a service, such as Disqus, kept for one page."""

    url: str
    service: str
    comments: tuple[Comment, ...]
    title: str | None = None


class Reason(StrEnum):
    """Why something in an export is not stored."""

    DRAFT = "draft"
    SCHEDULED = "scheduled"
    PRIVATE = "private"
    PASSWORD = "password-protected"
    EMAIL_ONLY = "sent only by e-mail"
    DELETED = "deleted"
    SPAM = "spam"
    UNAPPROVED = "not approved"
    ON_UNPUBLISHED = "on an unpublished post"
    ON_OTHER = "not on a post or page"
    MEMBERS_ONLY = "shown only to members"
    NO_POST = "the export lacks its post"
    NOT_CONTENT = "not a post or page"
    NO_BODY = "the export lacks its text"
    NO_URL = "the export lacks its URL"


@dataclass(frozen=True, slots=True)
class LeftOut:
    """One item that is not stored. It says nothing of the item's title, text or author."""

    what: str  # a singular noun, such as post, page, comment or attachment
    reason: Reason


@dataclass(frozen=True, slots=True)
class Damage:
    """A part of the file that cannot be read. The cause says where, and never quotes the file."""

    cause: str


Part = ExportedSite | ExportedPost | ExportedThread | LeftOut | Damage


@dataclass(frozen=True, slots=True, kw_only=True)
class ExportFile:
    """The file that a record was taken from."""

    name: str  # with no folder
    sha256: str
    format: str  # such as "WordPress"


@dataclass(frozen=True, slots=True, kw_only=True)
class ExportSummary:
    """The last record of an import for one blog."""

    site: ExportedSite
    posts: int | None  # the published posts that the export lists; None for a comment service's export
    is_whole: bool  # the file was read to its end, and gave every published post


@dataclass(frozen=True, slots=True, kw_only=True)
class ExportRecord:
    """What one WARC record holds. Its URLs are absolute, and the rows of its blog are made from it alone."""

    site: str  # the blog's home page
    file: ExportFile
    content: ExportedPost | ExportedThread | ExportSummary


@dataclass
class Tally:
    """What one export gave a blog."""

    site: ExportedSite
    file: ExportFile
    kept: Counter[str] = field(default_factory=Counter)  # posts, pages, threads, comments and restricted
    repeats: int = 0  # posts, pages and threads that an earlier import had stored

    def count(self, content: ExportedPost | ExportedThread, is_repeat: bool) -> None:
        if isinstance(content, ExportedThread):
            self.kept["threads"] += 1
        else:
            self.kept["pages" if content.is_page else "posts"] += 1
            self.kept["restricted"] += content.restricted
        self.kept["comments"] += len(content.comments)
        self.repeats += is_repeat
