"""Asking a web archive for lists and copies, at its pace. Nothing here is written to a WARC."""

import asyncio
from collections.abc import AsyncIterator, Container
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from urllib.parse import unquote_plus, urlencode

from ...archive.http_messages import HttpExchange, HttpHeaders, Request, decode_body, pause_asked
from ...core.errors import SourceError
from ...core.models.captures import Failure
from ...core.urls import bare_host, fetchable
from ...fetch.client import Client
from ...fetch.fetcher import MAX_REDIRECTS, Halted
from ...fetch.host_locks import HostLocks
from .addresses import Archive, timestamp
from .cdx import CdxPage, Copy, read_cdx
from .original_headers import original_head

# The Wayback Machine allows 30 queries and 600 copies a minute, and asks for four fifths of that.
SECONDS_BETWEEN_QUERIES, SECONDS_BETWEEN_COPIES = 2.5, 0.125
_USUAL_PAUSE, _LONGEST_PAUSE = 60, 86_400  # the first is for a 429 that names none
_ROWS_A_PAGE, _FEWEST_ROWS_A_PAGE = 10_000, 500
_NO_ANSWER = (Failure.CONNECT, Failure.DNS, Failure.TLS, Failure.PROXY, Failure.PRIVATE_ADDRESS)
_CHECK_THE_URL = "Check --recover-from: it names a collection, such as https://archive.example/web"


class ArchiveStop(Halted):
    """The archive wants no more requests for now, or cannot be reached."""

    def __init__(self, cause: str, until: datetime | None = None) -> None:
        super().__init__(cause)
        self.until = until  # when the pause that it asked for ends


class ArchiveClient:
    def __init__(self, client: Client, archive: Archive, withheld: Container[str] = ()) -> None:
        self.archive = archive
        self._client, self._withheld = client, withheld
        self._turn = asyncio.Lock()
        self._stop: ArchiveStop | None = None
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

    def beneath(
        self, prefix: str, until: datetime | None = None, resume_key: str | None = None
    ) -> AsyncIterator[CdxPage]:
        """The copies of all URLs that begin with `prefix`, a page at a time."""
        query = {"url": prefix, "matchType": "prefix"} | ({"to": timestamp(until)} if until else {})
        return self.pages(query, resume_key)

    async def pages(self, query: dict[str, str], resume_key: str | None = None) -> AsyncIterator[CdxPage]:
        """A server that gives no resume keys, such as pywb, is asked for more rows until it has no more."""
        limit, given, keys = _ROWS_A_PAGE, 0, {resume_key}
        while True:
            paging = {"limit": str(limit), "showResumeKey": "true"}
            page = await self._query(
                query | paging | ({"resumeKey": unquote_plus(resume_key)} if resume_key else {})
            )
            if page is None:  # it took the server too long
                if given or (limit := limit // 4) < _FEWEST_ROWS_A_PAGE:
                    raise self.stop("is too busy to list its copies")
                continue
            yield replace(page, copies=page.copies[given:])
            if page.resume_key and page.resume_key in keys:
                raise SourceError(f"{self.archive.name} repeats a page of its list without end")
            if page.resume_key:
                keys.add(resume_key := page.resume_key)
            elif page.rows == limit and not resume_key:
                limit, given = limit * 8, len(page.copies)
            else:
                return

    async def _query(self, parameters: dict[str, str]) -> CdxPage | None:
        name, url = self.archive.name, f"{self.archive.cdx}?{urlencode(parameters)}"
        for _ in range(MAX_REDIRECTS):
            with closing(await self._send(Request(url), is_query=True)) as exchange:
                head, body = exchange.head, exchange.body
                if exchange.failure or not (head and body) or head.status >= 500:
                    return None
                body.seek(0)
                text = decode_body(body.read(), head.get("Content-Encoding")).decode(errors="replace")
            onward = head.forwards_to and fetchable(head.forwards_to, url)
            if not (onward and bare_host(onward) == bare_host(url)):
                return self._read(head, text, is_cut=bool(exchange.truncated))
            url = onward
        raise SourceError(f"{name} redirects without end")

    def _read(self, head: HttpHeaders, text: str, *, is_cut: bool) -> CdxPage:
        name, cdx = self.archive.name, self.archive.cdx
        if head.status == 404 and "no captures found" in text.lower():
            return CdxPage([], 0)
        if head.status in (403, 451):
            raise SourceError(f"{name} has excluded it, and refuses to list its copies (HTTP {head.status})")
        if head.status != 200:
            raise SourceError(f"there is no CDX API at {cdx} (HTTP {head.status}). {_CHECK_THE_URL}")
        if is_cut:
            raise SourceError(f"the list of its copies in {name} is larger than fetch.max_megabytes")
        if (page := read_cdx(text)) is None:
            raise SourceError(f"{cdx} answers with something other than a list of copies. {_CHECK_THE_URL}")
        return page

    async def get(self, url: str, date: datetime, max_bytes: int | None = None) -> HttpExchange:
        """The copy of `url` that is nearest to `date`, as an exchange with the site. The caller closes it.

        With no copy, it has a failure: NOT_ARCHIVED, unless asking again may help.
        """
        asked, name = self.archive.copy_url(url, date), self.archive.name
        request = Request(url, max_bytes=max_bytes)
        for _ in range(MAX_REDIRECTS):
            exchange = await self._send(replace(request, url=asked))
            head, body = exchange.head, exchange.body
            if head and body and (taken := _date_in(head)):
                head = original_head(head, body.seek(0, 2), self.archive, asked)
                source = self._named_copy(exchange.head, asked)
                return replace(
                    exchange,
                    request=request,
                    head=head,
                    started_at=taken,
                    recovered_from=source,
                    sent=b"",
                    ip=None,
                )
            exchange.close()
            if not head or head.status >= 500 or head.status == 408:
                cause = exchange.detail or f"HTTP {head and head.status}"
                return HttpExchange(
                    request, failure=Failure.ERROR, detail=f"{name} did not give it ({cause})"
                )
            onward = head.forwards_to and fetchable(head.forwards_to, asked)
            original = onward and self.archive.original_of(onward)
            if not (onward and original and "id_/" in onward) or original[0] in self._withheld:
                cause = EXCLUDES if head.status in (403, 451) else HAS_NO_COPY
                return HttpExchange(request, failure=Failure.NOT_ARCHIVED, detail=f"{name} {cause}")
            asked = onward
        return HttpExchange(request, failure=Failure.NOT_ARCHIVED, detail=f"{name} {HAS_NO_COPY}")

    def _named_copy(self, head: HttpHeaders | None, asked: str) -> str:
        """pywb gives the nearest copy with no redirect, and names it in Content-Location."""
        named = fetchable((head and head.get("Content-Location")) or "", asked)
        return named if named and "id_/" in named and self.archive.original_of(named) else asked

    async def _send(self, request: Request, *, is_query: bool = False) -> HttpExchange:
        kind, pause = ("queries", SECONDS_BETWEEN_QUERIES) if is_query else ("copies", SECONDS_BETWEEN_COPIES)
        # A new HostLocks waits for every earlier request, so the pace holds across jobs and runs.
        pace = HostLocks(self._client.scratch).hold(
            f"wayback {kind}", pause if self.archive.is_wayback_machine else 0
        )
        async with self._turn:
            if self._stop:
                raise self._stop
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
        return self.stop(f"asked for a pause (HTTP {head.status})", until)


HAS_NO_COPY, EXCLUDES = "has no copy", "has excluded it"


def _date_in(head: HttpHeaders) -> datetime | None:
    """The Memento-Datetime header. An archive's own pages, such as its errors, have none."""
    try:
        date = parsedate_to_datetime(head.get("Memento-Datetime") or "")
        date = date.replace(tzinfo=date.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError):
        return None
    return date if date <= datetime.now(UTC) + timedelta(days=1) else None
