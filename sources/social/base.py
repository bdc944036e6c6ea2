"""What a platform's module is built from: a `Reader` for saved files, and a `Source` for the network."""

import re
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from ...core.errors import SourceError
from ...core.models.social import Post, Window
from ...core.settings import CollectSettings
from .checks import Check

if TYPE_CHECKING:
    from ...fetch.api import Api

_SMALLEST_FULL_PAGE = 10  # no service has a smaller default


class Reading(NamedTuple):
    """What one JSON value held."""

    posts: Sequence[Post] = ()
    skipped: int = 0  # entries that should have been posts
    refusal: str | None = None  # the service's words, if it sent an error instead


# Takes a parsed JSON value, and whether it is the only one in its file. None means "not this platform's".
Reader = Callable[[Any, bool], Reading | None]


@dataclass(slots=True)
class Coverage:
    """What the running search says about how much of its window it read. Its hits are kept in any case.

    A search may be stopped at any hit, so it says these things as soon as it knows them.
    """

    is_partial: bool = False
    end: datetime | None = None
    remarks: list[str] = field(default_factory=list)
    # Of a search that chooses where to look: it passes over those that are here, and adds those it chooses.
    communities: set[str] = field(default_factory=set)

    def missed(self, remark: str) -> None:
        """Some of the window was not read, so the next run asks for all of it again."""
        self.is_partial = True
        self.remark(remark)

    def ends_at(self, moment: datetime) -> None:
        """Nothing after this moment was searched, so the next run starts there. The earliest one counts."""
        self.end = min(moment, self.end or moment)

    def remark(self, remark: str) -> None:
        """Add a clause to the search's summary line."""
        if remark not in self.remarks:
            self.remarks.append(remark)

    def clear(self) -> None:
        self.is_partial, self.end, self.remarks, self.communities = False, None, [], set()


@dataclass(frozen=True, slots=True, kw_only=True)
class Session:
    api: "Api"
    settings: CollectSettings
    server: str  # of a federated platform: where to search when a query names none
    user_agent: str
    secrets: Mapping[str, str]  # each of the platform's `env_vars`; empty if it is not set
    note: Callable[[str], None]  # for what the curator should know, such as a thread that was cut short
    coverage: Coverage = field(default_factory=Coverage)  # cleared before each search
    communities: Callable[[], Sequence[str]] = tuple  # of the platform's threads that are held, best first
    place: str = ""  # the setting about.place
    contact: str = ""  # the setting fetch.contact
    say: Callable[[str], None] = lambda _: None  # for what cannot wait, such as why a source is slow


@dataclass(frozen=True, slots=True)
class Thread:
    """A thread as fetched.

    `whole` means that no reply is missing, so a stored reply that is absent has been deleted. Otherwise
    `look_up` asks for an absent post by its URL, and raises Gone if it has been deleted.
    """

    posts: Sequence[Post]
    whole: bool = False
    look_up: Callable[[str], Awaitable[object]] | None = None
    is_interrupted: bool = False  # its server gave the post, but failed to give the replies


class Gone(SourceError):
    """The platform says that the post has been deleted. Not for a post that an archive merely lacks."""


class Unusable(SourceError):
    """With these keys and settings, the source cannot do that. The message says what it would need."""


class Source(ABC):
    """Raises SourceError with a clause that gives the cause, such as "x.example is blocked"."""

    post_url: ClassVar[re.Pattern[str]]  # or override `is_post`
    post_noun: ClassVar[str] = "post"
    is_federated: ClassVar[bool] = False  # its posts are on many servers, each of which may fail alone

    def __init__(self, session: Session) -> None:
        self.session, self.api, self.note = session, session.api, session.note
        self.coverage = session.coverage
        self.copies: dict[str, str] = {}  # if federated: by a hit's id, its URL on the searched server
        self.chosen: set[str] = (
            set()
        )  # if federated: the servers that the curator named, which are waited for

    @classmethod
    def is_post(cls, url: str) -> bool:
        """Whether a normalized URL is that of one of the platform's posts."""
        return bool(cls.post_url.fullmatch(url))

    def parts_of(self, url: str) -> re.Match[str]:
        if not (found := self.post_url.fullmatch(url)):
            raise SourceError(f"{url} is not the URL of a {self.post_noun}")
        return found

    @abstractmethod
    async def thread(self, url: str) -> Thread:
        """The whole thread that the post is in."""

    def search(self, query: str, window: Window) -> AsyncIterator[Post]:
        """Hits within the window, up to its limit, each with a `url` that `thread` takes.

        A repeated search has no limit. Its caller stops once it has enough new hits, so fetch pages lazily.
        """
        return _hits_in(self.pages(query, window), window, self.coverage)

    def pages(self, query: str, window: Window) -> AsyncIterator[Sequence[Post]]:
        """A search's results, page by page. A source overrides either this or `search`."""
        raise NotImplementedError

    def posts_linking(self, url: str, limit: int) -> AsyncIterator[Post]:
        """Up to `limit` posts that may link to an outside page, each with a `url` that `thread` takes."""
        raise Unusable("it cannot be searched by URL")

    def topic_query(self, topic: str) -> str:
        """The query that looks for a topic here. Raises Unusable if there is none."""
        return topic

    def checks(self) -> Sequence[Check]:
        """What `doctor` asks. With none, it asks for one hit of a search."""
        return ()


async def _hits_in(
    pages: AsyncIterator[Sequence[Post]], window: Window, coverage: Coverage
) -> AsyncIterator[Post]:
    """The hits within the window, once each. Paging stops at the limit, or at a page of repeats."""
    seen: set[str] = set()
    found = 0
    async for page in pages:
        if page and all(post.id in seen for post in page):
            if len(page) >= _SMALLEST_FULL_PAGE:
                coverage.missed("the service sent the same page again, so there may be more")
            return
        for post in page:
            if post.id not in seen and not post.deleted and window.holds(post.created_at):
                yield post
                found += 1
                if found == window.limit:
                    return
            seen.add(post.id)


def all_too_old(page: Sequence[Post], window: Window) -> bool:
    """Whether a whole page is before the window. One old post is not enough: pinned posts are unsorted."""
    since = window.since
    return bool(since and page and all(post.created_at and post.created_at < since for post in page))
