"""Fetching from the web: robots.txt, takedowns and the WARC, and no request for what is already held."""

import asyncio
from collections.abc import Callable, Container, Iterable, Mapping, MutableMapping, Sequence
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Protocol, runtime_checkable
from weakref import WeakValueDictionary

from ..archive.http_messages import (
    LOOKS_LIKE_HTML,
    MAX_DECODED_BYTES,
    HttpExchange,
    HttpHeaders,
    Request,
    decode_body,
)
from ..archive.reader import stored_head
from ..archive.writer import WarcWriter
from ..core.folder import Folder
from ..core.markup_limits import excess
from ..core.models.captures import Failure, Fetch, History, Provenance
from ..core.models.renderings import Conversion
from ..core.privacy.withholding import WITHHELD
from ..core.settings import FetchSettings
from ..core.urls import origin
from .cookies.action_links import changes_state
from .cookies.jar import CookieJar
from .fetcher import Fetcher, Follow, Redirects, Reuse, anywhere, never
from .responses import Response, stored_response, unrecorded
from .robots import Robots, RobotsExemptions, page_directives, read_robots
from .session import Session

_ROBOTS_LIFETIME = timedelta(hours=24)
_KEPT_IN_MEMORY_BYTES = 1024 * 1024
_OPENING_BYTES = 64 * 1024
_NOT_WITH_A_LOGIN = "it looks like an action, such as logging out, so it is not requested with a login"
_MEDIA = ("image/", "video/", "audio/", "font/", "application/pdf")


class LiveFetcher(Fetcher):
    def __init__(
        self,
        folder: Folder,
        settings: FetchSettings,
        client: Session,
        writer: WarcWriter,
        histories: MutableMapping[str, History],
        recorded: Callable[[Fetch], None],
        *,
        withheld: Container[str] = (),
    ) -> None:
        self.histories = self._histories = histories  # only this class may write to it
        self.folder, self.settings, self.withheld = folder, settings, withheld
        self._client, self._writer, self._recorded = client, writer, recorded
        self._exempt = RobotsExemptions(settings)
        self._cookies = client.cookies
        self._asked: set[str] = set()
        self._bounced: set[str] = set()  # whose stored redirects were given for want of a cookie
        self._asking: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._robots: dict[str, tuple[Robots, datetime]] = {}  # each with the time when it expires
        self._redirects = Redirects(self, self._ask_again)

    def honour_retry_after(self, earlier: Mapping[str, History]) -> None:
        """Keep to the pauses that hosts asked earlier runs for."""
        now = datetime.now(UTC)
        for url, history in earlier.items():
            if history.paused_until and history.paused_until > now:
                self._client.pause_host(url, (history.paused_until - now).total_seconds())

    async def send(self, request: Request, reuse: Reuse = never, follow: Follow = anywhere) -> Response:
        return await self._redirects.follow(request, partial(self._hop, reuse), follow)

    def ignores_robots(self, url: str) -> bool:
        return url in self._exempt

    def count_as_asked(self, urls: Iterable[str]) -> None:
        """Take the captures of these URLs for this run's own, so that they are not requested again."""
        self._asked.update(url for url in urls if not self.is_outdated(self.histories[url]))

    def head_of(self, record: Fetch) -> HttpHeaders:
        return stored_head(self.folder, record)

    def note_provenance(self, capture: Fetch, why: Provenance) -> None:
        self._recorded(self._writer.write_provenance(capture, why))

    def note_conversion(self, conversion: Conversion) -> Fetch:
        fetch = self._writer.write_conversion(conversion)
        self._histories[fetch.url] = (self.histories.get(fetch.url) or History(fetch)).after(fetch)
        self._recorded(fetch)
        return fetch

    def note_failure(self, url: str, failure: Failure, detail: str) -> Response:
        return self._record(self._failed(Request(url), failure, detail), self.histories.get(url))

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
        hop = partial(self._hop, recent, is_for_robots=True)
        robots = read_robots(await self._redirects.follow(Request(url), hop, follow))
        if robots.closed and expired:  # the old rules hold while the new are out of reach
            robots = expired
        return robots, self.histories[url].latest.fetched_at + _ROBOTS_LIFETIME

    async def _hop(
        self, reuse: Reuse, request: Request, is_redirect: bool, *, is_for_robots: bool = False
    ) -> Response:
        url, key = request.url, request.indexed_url
        if url in self.withheld and (is_redirect or not url.endswith("/robots.txt")):
            return unrecorded(url, Failure.WITHHELD, WITHHELD)
        if self._cookies.logs_in(url) and changes_state(request):
            return unrecorded(url, Failure.ACTION, _NOT_WITH_A_LOGIN)
        history = self.histories.get(key)
        if history and (key in self._asked or (reuse(history) and not self.is_outdated(history))):
            return stored_response(self.folder, history)
        ruled = url if request.body is None else key  # robots.txt's rules see a form's values as a query
        robots = Robots() if is_for_robots or url in self._exempt else await self.robots(url)
        refusal = robots.refusal(ruled)
        async with self._asking.setdefault(key, asyncio.Lock()):
            history = self.histories.get(key)
            forbidden = refusal and history and history.latest.failure == refusal.failure == Failure.ROBOTS
            if history and (key in self._asked or forbidden):
                return stored_response(self.folder, history)
            if refusal:
                exchange = self._failed(request, refusal.failure, refusal.detail)
            else:
                if not is_for_robots:
                    self._client.honour_crawl_delay(url, robots.crawl_delay)
                exchange = await self._ask(request, history)
            with closing(exchange):
                return self._record(exchange, history)

    async def _ask(self, request: Request, history: History | None) -> HttpExchange:
        url = request.url
        if request.indexed_url == url and (validators := _validators(history, self._cookies.logs_in(url))):
            request = replace(request, headers={**validators, **request.headers})
        return await self._client.request(request)

    def is_outdated(self, history: History) -> bool:
        return history.latest.url in self._bounced or is_outdated(history.latest, self._exempt, self._cookies)

    def _ask_again(self, cycle: Sequence[str]) -> bool:
        """A cycle may end if there is a cookie to send, or if an earlier run's redirect would set one."""
        if self._asked.issuperset(cycle) and not any(map(self._cookies.matching, cycle)):
            return False
        self._asked.difference_update(cycle)
        self._bounced.update(cycle)
        return True

    def _failed(self, request: Request, failure: Failure, detail: str) -> HttpExchange:
        return HttpExchange(
            request, failure=failure, detail=detail, restricted=self._cookies.logs_in(request.url)
        )

    def _record(self, exchange: HttpExchange, earlier: History | None) -> Response:
        markup = _check_response(exchange, obey_robots=exchange.request.url not in self._exempt)
        fetch = self._writer.write(exchange, earlier and earlier.original)
        history = self._histories[fetch.url] = (earlier or History(fetch)).after(fetch)
        self._asked.add(fetch.url)
        self._bounced.discard(fetch.url)
        self._recorded(fetch)
        history = History(fetch) if fetch.is_earlier_copy else history
        return stored_response(self.folder, history, _body_in_memory(exchange, fetch, markup))


@runtime_checkable
class StandIn(Protocol):
    """What answers a job's requests in place of the web, such as a web archive. It must pickle."""

    @property
    def fetcher(self) -> Callable[..., LiveFetcher]:
        """Takes the arguments of `LiveFetcher`."""
        ...

    def is_outdated(self, attempt: Fetch) -> bool: ...


def _body_in_memory(exchange: HttpExchange, fetch: Fetch, markup: bytes | None) -> Callable[[], bytes] | None:
    """The body that was just written, if it is small. That saves reading it back."""
    head, body = exchange.head, exchange.body
    if markup and len(markup) <= _KEPT_IN_MEMORY_BYTES:
        return lambda: markup
    if not (head and body) or fetch.record_type == "revisit" or body.seek(0, 2) > _KEPT_IN_MEMORY_BYTES:
        return None
    body.seek(0)
    return partial(decode_body, body.read(), head.get("Content-Encoding"))


def is_outdated(attempt: Fetch, exempt: Container[str], cookies: CookieJar) -> bool:
    """Whether it was refused where permission has since been given, or differs as to the login."""
    if attempt.failure in (Failure.ROBOTS, Failure.NOARCHIVE) and attempt.url in exempt:
        return True
    return bool(attempt.restricted) != cookies.logs_in(attempt.url)


def _validators(history: History | None, with_login: bool) -> dict[str, str]:
    if not (history and history.original):
        return {}
    # A revisit may carry newer validators than the original that it refers to.
    newest = history.latest if history.latest.record_type == "revisit" else history.original
    if bool(newest.restricted) != with_login:  # a site may give a teaser and the whole page one date
        return {}
    known = {
        "If-None-Match": newest.etag or history.original.etag,
        "If-Modified-Since": newest.last_modified or history.original.last_modified,
    }
    return {name: value for name, value in known.items() if value and value.isprintable()}


def _check_response(exchange: HttpExchange, *, obey_robots: bool) -> bytes | None:
    """Note any failure or directive on the exchange. Returns the decoded body, if it is usable markup."""
    head = exchange.head
    if exchange.failure or not head:
        return None
    markup, is_html = _markup(exchange)
    for_all, for_us = page_directives(head, markup if is_html else b"")
    exchange.robots = " ".join(sorted(for_all | for_us)) or None
    if obey_robots and "noarchive" in for_us and not exchange.request.url.endswith("/robots.txt"):
        exchange.close()
        exchange.head, exchange.body, exchange.sent = None, None, b""
        exchange.failure, exchange.detail = Failure.NOARCHIVE, "the page tells Seedloft not to archive it"
    elif len(markup) >= MAX_DECODED_BYTES:
        exchange.failure = Failure.TOO_LARGE
        exchange.detail = f"its text runs to over {MAX_DECODED_BYTES // 10**6} MB"
    elif past := excess(markup, is_html=is_html):
        exchange.failure, exchange.detail = past
    return markup if markup and not exchange.failure else None


def _markup(exchange: HttpExchange) -> tuple[bytes, bool]:
    """The decoded body if it is HTML or XML, and whether it is HTML. Other files stay on disk."""
    head, body = exchange.head, exchange.body
    if not (head and body) or (kind := (head.get("Content-Type") or "").lower()).startswith(_MEDIA):
        return b"", False
    coding = head.get("Content-Encoding")
    body.seek(0)
    text = decode_body(body.read(_OPENING_BYTES), coding)
    opening = text[:1024].removeprefix(b"\xef\xbb\xbf").lstrip().lower()
    is_xml = any(sign in opening for sign in (b"<?xml", b"<rss", b"<feed", b"<urlset"))
    is_html = ("html" in kind or bool(LOOKS_LIKE_HTML.match(opening))) and (b"<html" in opening or not is_xml)
    if not (is_html or is_xml or kind.partition(";")[0].endswith("xml")):
        return b"", False
    if body.read(1):
        body.seek(0)
        text = decode_body(body.read(MAX_DECODED_BYTES), coding)
    return text, is_html
