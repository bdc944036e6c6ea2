"""Asking a web archive for lists and copies, at its pace. Nothing here is written to a WARC."""

import asyncio
import zlib
from collections.abc import AsyncGenerator, Container, Iterator
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from functools import partial
from gzip import BadGzipFile, GzipFile
from urllib.parse import unquote_plus, urlencode

from ...archive.http_messages import HttpExchange, HttpHeaders, Request, pause_asked
from ...core.errors import SourceError
from ...core.models.captures import Failure
from ...core.privacy.withholding import WITHHELD
from ...core.urls import bare_host, fetchable, path_of
from ...fetch.client import LONGEST_WAIT, Client
from ...fetch.fetcher import MAX_REDIRECTS, Halted
from ...fetch.host_locks import HostLocks
from .addresses import Archive, timestamp
from .cdx import CdxPage, Copy, NotCdx, page_count, read_cdx
from .faults import unstored
from .original_headers import original_head
from .pauses import note_pause, paused_until

# The Wayback Machine allows 30 queries and 600 copies a minute, and asks for four fifths of that.
SECONDS_BETWEEN_QUERIES, SECONDS_BETWEEN_COPIES = 2.5, 0.125
HAS_NO_COPY, _EXCLUDES = "has no copy", "has excluded it"
_REFUSALS = (403, 451)
_USUAL_PAUSE, _LONGEST_PAUSE = 60, 86_400  # the first is for a 429 that names none
_ROWS_A_PAGE, _FEWEST_ROWS_A_PAGE, _ALL_ROWS = 10_000, 500, 1_000_000_000
_LONGEST_ROW = 64 * 1024
_NO_ANSWER = (Failure.CONNECT, Failure.DNS, Failure.TLS, Failure.PROXY, Failure.PRIVATE_ADDRESS)


class ArchiveStop(Halted):
    """The archive wants no more requests for now, or cannot be reached."""

    def __init__(self, cause: str, until: datetime | None = None, *, is_mistake: bool = False) -> None:
        super().__init__(cause)
        self.until = until  # when the pause that it asked for ends
        self.is_mistake = is_mistake  # its URL is wrong, so waiting will not help


class ArchiveClient:
    def __init__(self, client: Client, archive: Archive, withheld: Container[str] = ()) -> None:
        self.archive = archive
        self._client, self._withheld = client, withheld
        self._turn = asyncio.Lock()
        self._stop: ArchiveStop | None = None
        self._last_given: str | None = None  # the URL of a copy
        client.retries_after_429 = False

    def stop(self, cause: str, until: datetime | None = None) -> ArchiveStop:
        """Send nothing more. Archives ban those who carry on."""
        self._stop = ArchiveStop(f"{self.archive.name} {cause}", until)
        return self._stop

    async def copies(self, url: str) -> list[Copy]:
        """Every copy of a URL, in any of its spellings, oldest first. May raise SourceError."""
        if url in self._withheld:
            return []
        copies = [copy async for page in self.pages({"url": url}) for copy in page.copies]
        return sorted(dict.fromkeys(copies), key=lambda copy: copy.date)

    async def beneath(
        self, prefix: str, until: datetime | None = None, resume_key: str | None = None
    ) -> AsyncGenerator[CdxPage, None]:
        """The copies of all URLs that begin with `prefix`, a page at a time."""
        # With the final slash, pywb would leave out the folder's own page.
        prefix = prefix if path_of(prefix) == "/" else prefix.removesuffix("/")
        query = {"url": prefix, "matchType": "prefix"} | ({"to": timestamp(until)} if until else {})
        rows = 0
        async for page in self.pages(query, resume_key):
            rows, resume_key = rows + page.rows, page.resume_key or resume_key
            yield page
        if resume_key or self.archive.is_wayback_machine:
            return
        # A server with numbered pages has given only the first, and says so only when asked.
        with closing(await self._query(query | {"showNumPages": "true", "limit": "1"})) as exchange:
            count = page_count(unstored(exchange).body())
        for number in range(1, count):
            async for page in self.pages(query | {"page": str(number)}):
                yield page
        # A round number of rows is the only sign of a server's own limit.
        yield CdxPage([], 0, may_be_cut=count <= 1 and rows > 0 and rows % 100 == 0)

    async def pages(
        self, query: dict[str, str], resume_key: str | None = None
    ) -> AsyncGenerator[CdxPage, None]:
        """A server that cuts its list and gives no resume key, as pywb does, is then asked for all of it."""
        limit, keys = _ROWS_A_PAGE, {resume_key}
        while True:
            paging = {"limit": str(limit), "showResumeKey": "true"}
            paging |= {"resumeKey": unquote_plus(resume_key)} if resume_key else {}
            with closing(await self._query(query | paging)) as exchange:
                if exchange.failure or not exchange.head or exchange.head.status >= 500:
                    # A shorter list takes the server less time.
                    if limit == _ALL_ROWS or (limit := limit // 4) < _FEWEST_ROWS_A_PAGE:
                        raise self.stop(f"fails to list its copies ({_trouble(exchange)})")
                    continue
                rows, next_key = 0, None
                for page in self._read(exchange):
                    rows, next_key = rows + page.rows, page.resume_key
                    yield page
            if next_key and next_key in keys:
                raise SourceError(f"{self.archive.name} repeats a page of its list without end")
            if next_key:
                keys.add(resume_key := next_key)
            elif rows == limit and not resume_key:
                limit = _ALL_ROWS
            else:
                return

    async def _query(self, parameters: dict[str, str]) -> HttpExchange:
        url = f"{self.archive.cdx}?{urlencode(parameters)}"
        for _ in range(MAX_REDIRECTS):
            exchange = await self._send(Request(url), is_query=True)
            onward = exchange.head and exchange.head.forwards_to and fetchable(exchange.head.forwards_to, url)
            if not (onward and bare_host(onward) == bare_host(url)):
                return exchange
            exchange.close()
            url = onward
        raise SourceError(f"{self.archive.name} redirects without end")

    def _read(self, exchange: HttpExchange) -> Iterator[CdxPage]:
        name, cdx, head, body = self.archive.name, self.archive.cdx, exchange.head, exchange.body
        assert head and body
        if head.status in _REFUSALS:
            raise SourceError(f"{name} has excluded it, and refuses to list its copies (HTTP {head.status})")
        if exchange.truncated:
            raise SourceError(f"the list of its copies in {name} is larger than fetch.max_megabytes")
        body.seek(0)
        file = GzipFile(fileobj=body, mode="rb") if head.get("Content-Encoding") == "gzip" else body
        try:
            if head.status == 404 and b"no captures found" in file.read(_LONGEST_ROW).lower():
                return
            if head.status != 200:
                raise ArchiveStop(f"there is no CDX API at {cdx} (HTTP {head.status})", is_mistake=True)
            lines = iter(partial(file.readline, _LONGEST_ROW), b"")
            yield from read_cdx(line.decode(errors="replace") for line in lines)
        except (NotCdx, BadGzipFile, EOFError, zlib.error):
            cause = f"{cdx} answers with something other than a list of copies"
            raise ArchiveStop(cause, is_mistake=True) from None

    async def get(self, url: str, date: datetime, max_bytes: int | None = None) -> HttpExchange:
        """The copy of `url` that is nearest to `date`, as an exchange with the site. The caller closes it.

        Its request has the URL that was captured, which may be spelled otherwise. With no copy, it has a
        failure: NOT_ARCHIVED, unless asking again may help.
        """
        if url in self._withheld:
            return HttpExchange(Request(url), failure=Failure.WITHHELD, detail=WITHHELD)
        asked, cause = self.archive.copy_url(url, date), HAS_NO_COPY
        for _ in range(MAX_REDIRECTS):
            exchange = await self._send(Request(asked, max_bytes=max_bytes))
            head, body = exchange.head, exchange.body
            if head and body and (taken := _date_in(head)):
                # pywb gives the nearest copy with no redirect, and names it in Content-Location.
                named = fetchable(head.get("Content-Location") or "", asked)
                source = named if named and self._original(named) else asked
                exchange.request = Request(self._original(source) or url, max_bytes=max_bytes)
                exchange.head = original_head(head, body.seek(0, 2), self.archive, asked)
                self._last_given = asked
                return replace(exchange, started_at=taken, recovered_from=source, sent=b"", ip=None)
            exchange.close()
            if not head or head.status >= 500 or head.status in (200, 408):
                detail = f"{self.archive.name} did not give it ({_trouble(exchange)})"
                return HttpExchange(Request(url), failure=Failure.ERROR, detail=detail)
            onward = head.forwards_to and fetchable(head.forwards_to, asked)
            if not (onward and self._original(onward)):
                if head.status in _REFUSALS:
                    await self._stop_if_banned()
                    cause = _EXCLUDES
                break
            asked = onward
        return HttpExchange(Request(url), failure=Failure.NOT_ARCHIVED, detail=f"{self.archive.name} {cause}")

    async def _stop_if_banned(self) -> None:
        """A refusal may concern one URL or this client. A copy that was given before tells which."""
        if self._last_given:
            with closing(await self._send(Request(self._last_given, max_bytes=1))) as again:
                if again.head and again.head.own_status in _REFUSALS:
                    raise self.stop(f"has begun to refuse every request (HTTP {again.head.status})")

    def _original(self, url: str) -> str | None:
        """The URL of which this is a raw copy in this archive, unless that is withheld."""
        found = self.archive.original_of(url) if "id_/" in url else None
        return found[0] if found and found[0] not in self._withheld else None

    async def _send(self, request: Request, *, is_query: bool = False) -> HttpExchange:
        kind, pause = ("queries", SECONDS_BETWEEN_QUERIES) if is_query else ("copies", SECONDS_BETWEEN_COPIES)
        # A new HostLocks waits for every earlier request, so the pace holds across jobs and runs.
        pace = HostLocks(self._client.scratch).hold(
            f"wayback {kind}", pause if self.archive.is_wayback_machine else 0
        )
        async with self._turn:
            if self._stop:
                raise self._stop
            if until := paused_until(self._client.scratch, self.archive):
                if (seconds := (until - datetime.now(UTC)).total_seconds()) > LONGEST_WAIT:
                    raise self.stop("has asked for a pause", until)
                await asyncio.sleep(seconds)
            async with pace:
                exchange = await self._client.request(request)
            if stop := self._stop_for(exchange):
                exchange.close()
                raise stop
        return exchange

    def _stop_for(self, exchange: HttpExchange) -> ArchiveStop | None:
        head, now = exchange.head, datetime.now(UTC)
        if exchange.failure in (Failure.BACKOFF, *_NO_ANSWER):
            return self.stop(f"cannot be reached ({exchange.detail})")
        if not head or head.own_status not in (429, 503):
            return None
        asked = pause_asked(head, now, is_busy=True)
        if head.status == 503 and not asked:
            return None
        seconds = asked if asked or head.get("Retry-After") else _USUAL_PAUSE
        until = now + timedelta(seconds=min(seconds, _LONGEST_PAUSE))
        note_pause(self._client.scratch, self.archive, until)
        return self.stop(f"asked for a pause (HTTP {head.status})", until)


def _trouble(exchange: HttpExchange) -> str:
    status = exchange.head and exchange.head.status
    return exchange.detail or ("it sent no Memento-Datetime header" if status == 200 else f"HTTP {status}")


def _date_in(head: HttpHeaders) -> datetime | None:
    """The Memento-Datetime header. An archive's own pages, such as its errors, have none."""
    try:
        date = parsedate_to_datetime(head.get("Memento-Datetime") or "")
        date = date.replace(tzinfo=date.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError):
        return None
    return date if date <= datetime.now(UTC) + timedelta(days=1) else None
