"""The `Fetcher` protocol, by which every job gets its pages, with the policies for reuse and redirects."""

from collections.abc import Awaitable, Callable, Container, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import Protocol

from ..archive.http_messages import HttpHeaders, Request, referer_for, usual_method
from ..core.errors import LocalError
from ..core.folder import Folder
from ..core.models.captures import Failure, Fetch, History, Provenance
from ..core.models.renderings import Conversion
from ..core.settings import FetchSettings
from ..core.urls import origin
from .responses import Response, stored_response, unrecorded
from .robots import Robots

MAX_REDIRECTS = 10
_MOST_VISITS = 3  # to one URL in a chain of redirects

# Says whether what an earlier run got for a URL will do, with no new request.
Reuse = Callable[[History], bool]
Follow = Callable[[str], bool]  # says whether a redirect to this URL is to be followed
Hop = Callable[[Request, bool], Awaitable[Response]]  # makes one request; is told if a redirect led to it


class Halted(LocalError):
    """The source of a job's responses will give no more for now. What the job has done is kept."""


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
    folder: Folder
    settings: FetchSettings

    async def send(self, request: Request, reuse: Reuse = never, follow: Follow = anywhere) -> Response:
        """Make the request, and follow the redirects that `follow` approves.

        No request is made twice in a run, unless its redirects lead back to it with a cookie. Two count
        as one if their method, URL and body are the same.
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
        referrer: str | None = None,
    ) -> Response:
        return await self.send(
            Request(url, usual_method(post), body=post, max_bytes=max_bytes, referrer=referrer), reuse, follow
        )

    def held_copies(self, url: str) -> dict[datetime, Fetch]:
        """The URL's copies that have been recovered from a web archive, by their dates."""
        past = None if url in self.withheld else self.histories.get(url)
        return {copy.fetched_at: copy for copy in past.copies} if past else {}

    async def copy_dates(self, url: str) -> Sequence[datetime]:
        """The dates, oldest first, for which `get_copy` can show the URL."""
        return sorted(self.held_copies(url))

    async def get_copy(self, url: str, date: datetime) -> Response:
        """A web archive's copy of that date. It does not replace what `get` gives."""
        if copy := self.held_copies(url).get(date):
            return stored_response(self.folder, History(copy))
        return unrecorded(url, Failure.ERROR, "it is not in the WARC files")

    async def robots(self, url: str) -> Robots: ...

    def ignores_robots(self, url: str) -> bool:
        """Whether robots.txt and robots tags may be ignored for this URL."""
        return False

    def is_outdated(self, history: History) -> bool:
        """Whether it will be requested again whatever `reuse` says, as for a login or a new permission."""
        return False

    def head_of(self, record: Fetch) -> HttpHeaders: ...

    def note_failure(self, url: str, failure: Failure, detail: str) -> Response:
        """Record a failure that no single exchange shows."""
        ...

    def note_provenance(self, capture: Fetch, why: Provenance) -> None:
        """Record why a seed was captured."""

    def note_conversion(self, conversion: Conversion) -> Fetch | None:
        """Store a rendered page."""


class Redirects:
    """Follows redirects, in the same way on the web and in the WARCs."""

    def __init__(
        self, fetcher: Fetcher, ask_again: Callable[[Sequence[str]], bool] = lambda _cycle: False
    ) -> None:
        """`ask_again` is given the URLs of a cycle, and says whether they will be requested afresh."""
        self._fetcher, self._ask_again = fetcher, ask_again
        # A crawl takes redirects one at a time, like links, so loops show only in the chain that led to each.
        self._chains: dict[str, tuple[str, ...]] = {}

    async def follow(self, request: Request, hop: Hop, follow: Follow) -> Response:
        hops: list[str] = []
        first = request.indexed_url
        chain = self._chains.pop(first, ())
        while True:
            response = await hop(request, bool(hops))
            target, chain = response.redirects_to, (*chain, response.url)
            if target and self._is_endless(chain, target):
                return self._fetcher.note_failure(first, Failure.REDIRECT_LOOP, "the redirects never end")
            if not (target and (target == response.url or follow(target))):
                break
            hops.append(response.url)
            if target in hops:  # a bounce leaves no hop, as when the WARCs are read
                del hops[hops.index(target) :]
            request = _redirected(request, target, response.status)
        if target:
            self._chains[target] = chain
        return replace(response, hops=tuple(hops)) if hops else response

    def _is_endless(self, chain: tuple[str, ...], target: str) -> bool:
        if len(chain) > MAX_REDIRECTS or chain.count(target) >= _MOST_VISITS:
            return True
        return target in chain and not self._ask_again(chain[chain.index(target) :])


def _redirected(request: Request, url: str, status: int | None) -> Request:
    """The next request, as a browser makes it. Headers may hold credentials, so they stay at their origin."""
    headers = request.headers if origin(url) == origin(request.url) else {}
    is_repeated = status in (307, 308) or (status in (301, 302) and request.method != "POST")
    referrer = referer_for(request.header("Referer") or request.referrer, request.url)
    request = replace(request, url=url, headers=headers, referrer=referrer)
    return request if is_repeated or request.method == "HEAD" else replace(request, method="GET", body=None)
