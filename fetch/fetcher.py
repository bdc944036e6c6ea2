"""The `Fetcher` protocol, by which every job gets its pages, and the policies for reusing a capture."""

from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Protocol

from ..archive.http_messages import HttpHeaders
from ..core.models.captures import Failure, Fetch, History, Provenance, posted_address
from ..core.urls import origin
from .responses import Response
from .robots import Robots

MAX_REDIRECTS = 10

# Says whether what an earlier run got for a URL will do, with no new request.
Reuse = Callable[[History], bool]
Follow = Callable[[str], bool]  # says whether a redirect to this URL is to be followed


def never(_history: History) -> bool:
    return False


def if_settled(history: History) -> bool:
    return history.latest.settled


def if_held(history: History) -> bool:
    """Ask only for what failed, and whose wait is over."""
    return not history.retry_is_due(datetime.now(UTC))


def if_backing_off(history: History) -> bool:
    """Ask afresh, except for what failed and is still waiting."""
    return not history.latest.succeeded and if_held(history)


def anywhere(_url: str) -> bool:
    return True


@dataclass(frozen=True, slots=True)
class Request:
    url: str
    headers: Mapping[str, str] = field(default_factory=dict)
    post: bytes | None = None  # a form's encoded values
    max_bytes: int | None = None

    @property
    def indexed_url(self) -> str:
        return posted_address(self.url, self.post)

    def redirected(self, url: str, status: int | None) -> "Request":
        """Only 307 and 308 keep the body. Headers may hold credentials, so they stay with their origin."""
        headers = self.headers if self.headers and origin(url) == origin(self.url) else {}
        return Request(url, headers, self.post if status in (307, 308) else None, self.max_bytes)


class Fetcher(Protocol):
    """`LiveFetcher` asks the web and writes WARCs. `OfflineFetcher` reads WARCs and writes nothing."""

    withheld: Container[str]
    ignores_robots: bool

    @property
    def histories(self) -> Mapping[str, History]: ...

    async def send(self, request: Request, reuse: Reuse = never, follow: Follow = anywhere) -> Response:
        """Make the request, and follow the redirects that `follow` approves. None is made twice in a run."""
        ...

    async def get(
        self,
        url: str,
        reuse: Reuse = never,
        *,
        follow: Follow = anywhere,
        max_bytes: int | None = None,
        post: bytes | None = None,
    ) -> Response:
        return await self.send(Request(url, post=post, max_bytes=max_bytes), reuse, follow)

    async def robots(self, url: str) -> Robots: ...

    def head_of(self, record: Fetch) -> HttpHeaders: ...

    def note_failure(self, url: str, failure: Failure, detail: str) -> Response:
        """Record a failure that no single exchange shows."""
        ...

    def note_provenance(self, capture: Fetch, why: Provenance) -> None:
        """Record why a seed was captured."""

    def note_recovered(self, url: str, date: datetime, copy: Fetch) -> Fetch:
        """Record that a web archive's `copy` shows `url` as it was at `date`."""
        ...
