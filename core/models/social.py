"""Social posts and their groups, the same for every platform."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum


class PostClass(StrEnum):
    """P counts posts and A authors. All but P1A1 are micro-collections."""

    P1A1 = "P1A1"
    PNA1 = "PnA1"
    P1AN = "P1An"
    PNAN = "PnAn"


class PostKind(StrEnum):
    ROOT = "root"
    REPLY = "reply"
    WIKI = "wiki"
    LISTED = "listed"  # a line of the curator's own list, which belongs to no post class


@dataclass(frozen=True, slots=True)
class Link:
    url: str
    anchor: str = ""
    context: str = ""  # the sentence around the link
    on_platform: bool = False  # leads to the platform's own pages, so it is no seed
    furniture: bool = False  # a reaction GIF, a signature or the like: a seed, but no recommendation


@dataclass(frozen=True, slots=True, kw_only=True)
class Post:
    """Ids begin with the platform, as in `reddit:t3_abc`. None means that the source did not say."""

    id: str
    platform: str
    kind: PostKind
    thread_id: str
    parent_id: str | None = None
    url: str | None = None
    community: str | None = None
    author: str | None = None
    created_at: datetime | None = None
    title: str | None = None
    text: str | None = None
    links: tuple[Link, ...] = ()
    votes: int | None = None
    replies: int | None = None  # as the platform advertises it
    shares: int | None = None
    followers: int | None = None  # this and the next two are the author's
    following: int | None = None
    location: str | None = None
    boilerplate: bool = False  # by a bot, or a moderator's notice
    deleted: bool = False  # the store keeps nothing of such a post but its place in the thread
    standalone: bool = False  # a reply that was found on its own, as a search hit is
    hides_replies: bool | None = None  # the source left out replies below this post


@dataclass(frozen=True, slots=True, kw_only=True)
class PostGroup:
    """The posts of one thread that make up one post class."""

    id: str
    thread_id: str
    post_class: PostClass
    post_ids: tuple[str, ...]  # in reading order
    authors: int
    links: int  # distinct outside pages
    curated: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class SharedLink:
    """A seed's provenance: an outside link in a post, with the classes of the groups that hold the post."""

    page_key: str
    post_id: str
    thread_id: str
    url: str
    anchor: str
    context: str
    post_classes: tuple[PostClass, ...]
    furniture: bool  # the link is a GIF, a signature or the like, or its post is boilerplate


@dataclass(frozen=True, slots=True, kw_only=True)
class Window:
    """Which posts are wanted. `until` is the first instant that is not."""

    since: datetime | None = None
    until: datetime | None = None
    limit: int | None = None

    def holds(self, moment: datetime | None) -> bool:
        """A post with no time is wanted."""
        if moment is None:
            return True
        return (self.since is None or moment >= self.since) and (self.until is None or moment < self.until)


@dataclass(frozen=True, slots=True)
class SourceMark:
    """When a source was last collected without fault.

    `fingerprint` is what a file was like then, the communities that a search chose or, for a federated
    thread, the URL of its copy.
    """

    source: str
    collected_at: datetime
    fingerprint: str | None = None


@dataclass(frozen=True, slots=True)
class ThreadVisit:
    thread_id: str
    source: str
    visited_at: datetime
    followed: bool  # reached by another post's link, so its own links are not followed
