"""The one way to get a page: robots.txt, redirects and the WARC, and no request for what is already held."""

import asyncio
from collections.abc import Callable, Container, Iterable
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from weakref import WeakValueDictionary

from ..archive.http_messages import HttpExchange, HttpHeaders, decode_body
from ..archive.reader import stored_head
from ..archive.writer import WarcWriter
from ..core.folder import Folder
from ..core.models.captures import Failure, Fetch, History, Provenance, posted_address
from ..core.privacy.withholding import WITHHELD
from ..core.urls import origin
from .client import Client
from .response_checks import check_response
from .responses import Response, stored_answer, unrecorded
from .robots import Robots, read_robots

MAX_REDIRECTS = 10
_ROBOTS_LIFETIME = timedelta(hours=24)
_KEPT_IN_MEMORY_BYTES = 1024 * 1024

# Says whether what an earlier run got for an address will do, with no new request.
Reuse = Callable[[History], bool]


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


class Fetcher:
    withheld: Container[str] = ()
    ignores_robots = False

    def __init__(
        self,
        folder: Folder,
        client: Client,
        writer: WarcWriter,
        earlier: dict[str, History],
        recorded: Callable[[Fetch], None],
        *,
        withheld: Container[str] = (),
        ignore_robots: bool = False,
    ) -> None:
        self.histories, self.withheld, self.ignores_robots = earlier, withheld, ignore_robots
        self._folder, self._client, self._writer, self._recorded = folder, client, writer, recorded
        self._asked: set[str] = set()
        self._asking: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._robots: dict[str, tuple[Robots, datetime]] = {}  # each with the time when it expires
        self._led_by: dict[str, tuple[str, ...]] = {}  # the redirects up to one that was left to the caller
        self.heed_rests(earlier)

    def heed_rests(self, earlier: dict[str, History]) -> None:
        """Keep to the pauses that hosts asked earlier runs for."""
        now = datetime.now(UTC)
        for url, history in earlier.items():
            if history.rest_until and history.rest_until > now:
                self._client.let_rest(url, (history.rest_until - now).total_seconds())

    async def get(
        self,
        url: str,
        reuse: Reuse = never,
        *,
        follow: Callable[[str], bool] = lambda _url: True,
        max_bytes: int | None = None,
        post: bytes | None = None,
    ) -> Response:
        """Fetch `url`, and the redirects that `follow` approves. No address is requested twice in a run.

        `post` is a form's encoded values. The answer then goes by its `posted_address`.
        """
        return await self._chase(url, reuse, follow, max_bytes, post, obey_robots=not self.ignores_robots)

    def count_as_asked(self, urls: Iterable[str]) -> None:
        """Take what is held for these as this run's own answers."""
        self._asked.update(urls)

    def head_of(self, record: Fetch) -> HttpHeaders:
        return stored_head(self._folder, record)

    def note_provenance(self, capture: Fetch, why: Provenance) -> None:
        self._recorded(self._writer.write_provenance(capture, why))

    def note_recovered(self, url: str, date: datetime, copy: Fetch) -> Fetch:
        """Record that a web archive's `copy` shows `url` as it was at `date`."""
        fetch = self._writer.write_recovered(url, date, copy, self.head_of(copy))
        self._recorded(fetch)
        return fetch

    def note_failure(self, url: str, failure: Failure, detail: str) -> Response:
        """Record a failure that no single exchange shows."""
        exchange = HttpExchange(url=url, started_at=datetime.now(UTC), failure=failure, detail=detail)
        return self._record(exchange, self.histories.get(url))

    async def robots(self, url: str) -> Robots:
        site = origin(url)
        if (known := self._robots.get(site)) and datetime.now(UTC) < known[1]:
            return known[0]
        async with self._asking.setdefault(site, asyncio.Lock()):
            if self._robots.get(site) is known:
                self._robots[site] = await self._fetch_robots(f"{site}/robots.txt", known and known[0])
        return self._robots[site][0]

    async def _fetch_robots(self, url: str, expired: Robots | None) -> tuple[Robots, datetime]:
        def recent(history: History) -> bool:
            return history.latest.settled and datetime.now(UTC) - history.latest.fetched_at < _ROBOTS_LIFETIME

        def follow(target: str) -> bool:
            if expired:
                self._asked.discard(target)
            return target not in self.withheld

        if expired:
            self._asked.discard(url)
        robots = read_robots(await self._chase(url, recent, follow, None, obey_robots=False))
        if robots.closed and expired:  # the old rules hold while the new are out of reach
            robots = expired
        if not self.ignores_robots:
            self._client.honour_crawl_delay(url, robots.crawl_delay)
        return robots, self.histories[url].latest.fetched_at + _ROBOTS_LIFETIME

    async def _chase(
        self,
        url: str,
        reuse: Reuse,
        follow: Callable[[str], bool],
        max_bytes: int | None,
        post: bytes | None = None,
        *,
        obey_robots: bool,
    ) -> Response:
        hops: list[str] = []
        first = posted_address(url, post)
        before = self._led_by.pop(first, ())  # a crawl takes redirects one at a time, like links
        while True:
            if url in self.withheld and (hops or not url.endswith("/robots.txt")):
                answer = stored_answer(self._folder, unrecorded(url, Failure.WITHHELD, WITHHELD))
            else:
                answer = await self._one_hop(url, reuse, max_bytes, post, obey_robots=obey_robots)
            target, chain = answer.redirects_to, (*before, *hops, answer.url)
            if target and (target in chain or len(chain) > MAX_REDIRECTS):
                return self.note_failure(first, Failure.REDIRECT_LOOP, "the redirects never end")
            if not (target and follow(target)):
                break
            hops.append(answer.url)
            url, post = target, post if answer.status in (307, 308) else None
        if target:
            self._led_by[target] = chain
        return replace(answer, hops=tuple(hops)) if hops else answer

    async def _one_hop(
        self, url: str, reuse: Reuse, max_bytes: int | None, post: bytes | None, *, obey_robots: bool
    ) -> Response:
        address = posted_address(url, post)
        if (history := self.histories.get(address)) and (address in self._asked or reuse(history)):
            return stored_answer(self._folder, history)
        refusal = (await self.robots(url)).refusal(address) if obey_robots else None
        async with self._asking.setdefault(address, asyncio.Lock()):
            history = self.histories.get(address)
            still_forbidden = (
                refusal and history and history.latest.failure == refusal.failure == Failure.ROBOTS
            )
            if history and (address in self._asked or still_forbidden):
                return stored_answer(self._folder, history)
            if refusal:
                now = datetime.now(UTC)
                exchange = HttpExchange(
                    url=url, started_at=now, failure=refusal.failure, detail=refusal.detail
                )
            else:
                exchange = await self._client.send(
                    url, _validators(history) if post is None else {}, max_bytes, post
                )
            exchange.post = post
            try:
                return self._record(exchange, history)
            finally:
                exchange.close()

    def _record(self, exchange: HttpExchange, earlier: History | None) -> Response:
        markup = check_response(exchange, obey_robots=not self.ignores_robots)
        fetch = self._writer.write(exchange, earlier and earlier.original)
        history = self.histories[fetch.url] = (earlier or History(fetch)).after(fetch)
        self._asked.add(fetch.url)
        self._recorded(fetch)
        answer = stored_answer(self._folder, history)
        head, body = exchange.head, exchange.body
        if markup and len(markup) <= _KEPT_IN_MEMORY_BYTES:
            return replace(answer, body=lambda: markup)
        if head and body and not answer.unchanged and body.seek(0, 2) <= _KEPT_IN_MEMORY_BYTES:
            body.seek(0)
            payload = body.read()  # the bytes just written, which saves reading them back
            return replace(answer, body=lambda: decode_body(payload, head.get("Content-Encoding")))
        return answer


def _validators(history: History | None) -> dict[str, str]:
    if not (history and history.original):
        return {}
    # A revisit may carry newer validators than the original that it refers to.
    newest = history.latest if history.latest.record_type == "revisit" else history.original
    known = {
        "If-None-Match": newest.etag or history.original.etag,
        "If-Modified-Since": newest.last_modified or history.original.last_modified,
    }
    return {name: value for name, value in known.items() if value and value.isprintable()}
