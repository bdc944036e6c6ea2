"""The requests of one visit: which are answered, and what is noted about them."""

import asyncio
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any

from ...archive.http_messages import Request
from ...core.urls.trackers import is_tracker
from .messages import CUT_SHORT, FROM_SCRIPTS, fulfilment, header, is_same_host, preflight_reply, read_request
from .model import Answer, Reply
from .polling import Polling, series_of, unstamped

Send = Callable[[str, dict[str, Any]], Awaitable[object]]

_BEACONS = ("Ping", "CSPViolationReport")
_INERT = ("Image", "Media", "Font")  # nothing more is asked for because one of these has loaded
_MOST_REPEATS = 3
_REPEAT_SECONDS = 0.1
_MOST_NAVIGATIONS = 25  # with their redirects
_MOST_MEGABYTES = 20  # the time that Playwright takes over a message grows with the square of its size


class Traffic:
    def __init__(self, url: str, answer: Answer, send: Send, most_requests: int) -> None:
        self.top_frame = ""
        self.has_page = False  # the first document has come, after any redirects
        self.may_navigate = True
        self.has_clicked = False
        self.is_probing = False
        self.requested: dict[str, str] = {}
        self.dropped: dict[str, None] = {}
        self.streams: dict[str, None] = {}
        self.refused_posts = 0
        self.problem: str | None = None
        self.failure: asyncio.Future[Exception] = asyncio.get_running_loop().create_future()
        self.events = 0  # rises when a request begins or ends
        self.code_events = 0  # the same, for requests that may lead to others
        self._url, self._answer, self._send, self._most_requests = url, answer, send, most_requests
        self._page_urls: set[str] = set()
        self._navigations = 0
        self._asked: set[str] = set()
        self._posted: dict[str, Reply | None] = {}
        self._polling = Polling()
        self._repeats: Counter[str] = Counter()  # since the reader last acted
        self._repeated: dict[str, asyncio.Task[Reply | None]] = {}
        self._tasks: set[asyncio.Task[Any]] = set()
        self._waiting: dict[asyncio.Task[Any], str] = {}  # with the series of each
        self._idle_seconds, self._idle_since = 0.0, time.monotonic()

    @property
    def own_seconds(self) -> float:
        """How long the visit has taken, apart from waiting for answers."""
        return self._idle_seconds + (0 if self._waiting else time.monotonic() - self._idle_since)

    def start_clock(self) -> None:
        self._idle_since = time.monotonic()

    async def answered(self) -> None:
        while self._waiting:
            await asyncio.wait(self._waiting)

    def reader_acts(self) -> None:
        self._polling.restart()
        self._repeats.clear()
        self._repeated.clear()

    def allow_navigation(self) -> None:
        self.may_navigate, self._navigations = True, 0

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def on_paused(self, event: dict[str, Any]) -> None:
        """Takes Fetch.requestPaused. A request that gets no response stays paused until its page closes."""
        request, resource_type = read_request(event["request"]), event["resourceType"]
        is_top = resource_type == "Document" and event.get("frameId") == self.top_frame
        key = request.indexed_url
        if request.method == "OPTIONS" and header(request, "access-control-request-method"):
            self._start(self._respond(event, request, preflight_reply(request)))
        elif self.has_clicked and key in self._posted:  # the page was loaded again, and nothing is sent
            self._start(self._respond(event, request, self._posted[key]))
        elif not (self._may_open(request) if is_top else self._may_send(request, resource_type)):
            self._start(self._respond(event, request, None))
        elif earlier := self._repeated.get(unstamped(key, time.time())):
            self._start(self._repeat(event, request, earlier))
        elif is_top or not self._is_too_much(request, resource_type):
            self._asked.add(key)
            if not self.is_probing and not (is_top and key in self._page_urls):
                self.requested.setdefault(key, resource_type)
            self._pass_on(event, request, resource_type)

    def _may_open(self, request: Request) -> bool:
        if not self.has_page:
            self._url = request.url
            self._page_urls.add(request.url)
        self._navigations += 1
        return (
            self.may_navigate
            and self._navigations <= _MOST_NAVIGATIONS
            and request.method == "GET"
            and request.url.startswith(("http://", "https://"))
            and is_same_host(request.url, self._url)
        )

    def _may_send(self, request: Request, resource_type: str) -> bool:
        url = request.url
        if not self._page_urls or not url.startswith(("http://", "https://")):
            return False
        if resource_type in _BEACONS or (is_tracker(url) and not is_same_host(url, self._url)):
            self.dropped[url] = None
            return False
        if resource_type == "EventSource" or header(request, "accept") == "text/event-stream":
            self.streams[url] = None
            return False
        is_browsers_own = resource_type == "Other" and url.split("/", 3)[3:] == ["favicon.ico"]
        if is_browsers_own or header(request, "service-worker"):
            return False
        if request.method == "GET":
            return not (self.is_probing and resource_type in _INERT)
        self.refused_posts += self.has_clicked and request.method == "POST"
        return not self.has_clicked and request.method in ("HEAD", "POST") and resource_type in FROM_SCRIPTS

    def _is_too_much(self, request: Request, resource_type: str) -> bool:
        if request.indexed_url not in self._asked and len(self._asked) >= self._most_requests:
            self.problem = f"it was still asking after {self._most_requests:,} requests (fetch.page_requests)"
            return True
        series = series_of(request.url, resource_type)
        if not self._polling.is_endless(series, time.monotonic()):
            return False
        self.problem = self.problem or f"it never stopped asking for URLs like {request.url[:200]}"
        for task in [task for task, other in self._waiting.items() if other == series]:
            task.cancel()
        return True

    def _start(self, work: Coroutine[Any, Any, Any]) -> asyncio.Task[Any]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    def _pass_on(self, event: dict[str, Any], request: Request, resource_type: str) -> None:
        def count() -> None:
            self.events += 1
            self.code_events += resource_type not in _INERT

        def end(_: object) -> None:
            count()
            del self._waiting[task]
            self._idle_since = time.monotonic()

        count()
        task = self._start(self._serve(event, request))
        task.add_done_callback(end)
        self._idle_seconds = self.own_seconds
        self._waiting[task] = series_of(request.url, resource_type)
        key = unstamped(request.indexed_url, time.time())
        if resource_type in FROM_SCRIPTS or (key != request.indexed_url and resource_type != "Document"):
            self._repeats[key] += 1
            if self._repeats[key] == _MOST_REPEATS:
                self._repeated[key] = task

    async def _serve(self, event: dict[str, Any], request: Request) -> Reply | None:
        try:
            reply = await self._answer(request, event["resourceType"])
        except Exception as error:
            if not self.failure.done():
                self.failure.set_result(error)
            return None
        if request.method != "GET":
            self._posted[request.indexed_url] = reply
        await self._respond(event, request, reply)
        return reply

    async def _repeat(
        self, event: dict[str, Any], request: Request, earlier: Awaitable[Reply | None]
    ) -> None:
        """A page that polls hears the same again, and is not waited for."""
        await asyncio.sleep(_REPEAT_SECONDS)
        await self._respond(event, request, await asyncio.shield(earlier))

    async def _respond(self, event: dict[str, Any], request: Request, reply: Reply | None) -> None:
        paused, resource_type = {"requestId": event["requestId"]}, event["resourceType"]
        if reply and len(reply.body) > _MOST_MEGABYTES * 1e6 and resource_type not in CUT_SHORT:
            too_large = f"more than the {_MOST_MEGABYTES} MB that a browser is given"
            self.problem, reply = self.problem or f"{request.url[:200]} is {too_large}", None
        if reply and 200 <= reply.status <= 999:
            await self._send("Fetch.fulfillRequest", paused | fulfilment(reply, request, resource_type))
        else:  # an aborted navigation leaves the page as it is, where a failed one shows an error page
            reason = "Aborted" if resource_type == "Document" else "Failed"
            await self._send("Fetch.failRequest", paused | {"errorReason": reason})
