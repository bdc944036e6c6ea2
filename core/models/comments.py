"""Comments that a service keeps apart from a post's page."""

from dataclasses import dataclass
from datetime import datetime

from .blogs import Comment


@dataclass(frozen=True, slots=True, kw_only=True)
class ThreadReading:
    """One attempt to read a post's comments from a service, or only the count that its page states."""

    blog: str
    page_key: str
    service: str  # empty if there is none to ask
    fetched_at: datetime  # of its newest record, which stays the same while the responses do
    record_id: str  # the capture of the post's page
    urls: tuple[str, ...] = ()  # all that were requested
    stated: int | None = None  # how many comments there should be
    is_whole: bool = False  # and so any earlier comment that it lacks is gone
    cause: str | None = None  # why it is not, as a key of the view gap_causes
    detail: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class ServiceComment:
    """One version of a comment, as its service last showed it."""

    blog: str
    page_key: str
    digest: str  # of its id and text
    service: str
    fetched_at: datetime  # that of its ThreadReading
    record_id: str
    place: int
    comment: Comment
