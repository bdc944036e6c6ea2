"""The `Fetcher` protocol, by which every job gets its pages, and the policies for reusing a capture."""

from collections.abc import Callable, Container, Mapping
from datetime import UTC, datetime
from typing import Protocol

from ..archive.http_messages import HttpHeaders, Request, usual_method
from ..core.models.captures import Failure, Fetch, History, Provenance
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


class Fetcher(Protocol):
    """`LiveFetcher` asks the web and writes WARCs. `OfflineFetcher` reads WARCs and writes nothing."""

    histories: Mapping[str, History]  # by indexed URL
    withheld: Container[str]
    ignores_robots: bool

    async def send(self, request: Request, reuse: Reuse = never, follow: Follow = anywhere) -> Response:
        """Make the request, and follow the redirects that `follow` approves.

        No request is made twice in a run. Two count as one if their method, URL and body are the same.
        """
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
        return await self.send(
            Request(url, usual_method(post), body=post, max_bytes=max_bytes), reuse, follow
        )

    async def robots(self, url: str) -> Robots: ...

    def head_of(self, record: Fetch) -> HttpHeaders: ...

    def note_failure(self, url: str, failure: Failure, detail: str) -> Response:
        """Record a failure that no single exchange shows."""
        ...

    def note_provenance(self, capture: Fetch, why: Provenance) -> None:
        """Record why a seed was captured."""

    def note_resource(self, url: str, content_type: str, body: bytes, capture: Fetch | None = None) -> None:
        """Store content that did not come by HTTP, such as a screenshot of `capture`."""

    def note_recovered(self, url: str, date: datetime, copy: Fetch) -> Fetch:
        """Record that a web archive's `copy` shows `url` as it was at `date`."""
        ...
