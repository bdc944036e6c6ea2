"""Politeness: one request at a time to a host, pauses for hosts and platforms, retries, and giving up."""

import asyncio
import sys
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, nullcontext, suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar

from ..archive.http_messages import HttpExchange, Request, pause_asked, referer_for
from ..core.models.captures import Failure
from ..core.settings import FetchSettings
from ..core.urls import bare_host, hostname, typed_url
from .host_locks import HostLocks, PlatformPacer
from .hosting import REQUESTS_A_DELAY, platform_in_headers, platform_named
from .http_proxies import ProxyError
from .robots import ROBOT_NAME
from .ssrf import is_public_address

T = TypeVar("T")

DEFAULT_DELAY = 1.0
LONGEST_WAIT = 120.0  # for a Retry-After or a Crawl-delay
ATTEMPTS = 3
FAULTS_BEFORE_GIVING_UP = 3
_FIRST_RETRY_PAUSE = 0.25
_PROXY_RETRY_PAUSE = 1.0
_FILES_A_REQUEST = 6  # at worst: its host lock, its body, its DNS look-up, and live and idle connections
_OTHER_FILES = 256
_BUSY_STATUSES = (408, 429, 502, 503, 504)
_TRANSIENT_FAILURES = (Failure.CONNECT, Failure.DISCONNECT, Failure.TIMEOUT)


def software() -> str:
    return f"{ROBOT_NAME}/{version('seedloft')}"


def user_agent(contact: str) -> str:
    return f"Mozilla/5.0 (compatible; {software()}; {f'+{contact}' if contact else 'web archiving'})"


def _allow_open_files(count: int) -> None:
    """Raise the limit on open files, which starts at 256 on macOS and 1,024 on Linux."""
    if sys.platform == "win32":
        return
    import resource

    allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    if allowed != resource.RLIM_INFINITY and allowed < count:
        wanted = count if most == resource.RLIM_INFINITY else min(count, most)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))


@dataclass(slots=True)
class _Host:
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    crawl_delay: float = 0
    last_response: float = float("-inf")
    extra_pause: float = 0  # asked for by Retry-After or a rate limit
    backoff: float = 0  # the pause after a fault, halved by each good response
    longest_wait: float = float("inf")  # if it is less than the client's
    faults: int = 0
    was_limited: bool = False
    given_up: str | None = None  # why no more requests go to it
    platforms: set[str] = field(default_factory=set)  # known by its name, IP address and headers


class Client:
    """Every request goes through a client, which keeps each host's pace."""

    retries_after_429 = True

    def __init__(self, settings: FetchSettings, scratch: Path, longest_wait: float = LONGEST_WAIT) -> None:
        from .transport import Transport  # loads libcurl, which offline jobs and exports do without

        _allow_open_files(_FILES_A_REQUEST * settings.connections + _OTHER_FILES)
        self.scratch, self._longest_wait = scratch, longest_wait
        self._max_bytes = int(settings.max_megabytes * 1_000_000)
        self._delay = settings.delay
        self._headers = {"User-Agent": user_agent(settings.contact), "Accept-Encoding": "gzip"}
        self._hosts: defaultdict[str, _Host] = defaultdict(_Host)
        self._host_locks = HostLocks(scratch)
        usual_pause = DEFAULT_DELAY if settings.delay is None else settings.delay
        self._platforms = PlatformPacer(scratch, usual_pause / REQUESTS_A_DELAY)
        self._slots = asyncio.Semaphore(settings.connections)
        self._transport = Transport(
            connections=settings.connections,
            timeout=settings.timeout,
            allowed_hosts={hostname(typed_url(name) or f"http://{name}/") for name in settings.allow_hosts},
            scratch=scratch,
        )

    async def close(self) -> None:
        await self._transport.close()

    def honour_crawl_delay(self, url: str, seconds: float) -> None:
        self._hosts[bare_host(url)].crawl_delay = min(seconds, LONGEST_WAIT)

    def limit_wait(self, url: str, seconds: float) -> None:
        """Give a host up if it asks for a longer pause than this."""
        self._hosts[bare_host(url)].longest_wait = seconds

    async def resolves_privately(self, url: str) -> bool:
        """Whether DNS puts the host on a private network. Behind a proxy that is unknown, and so False."""
        address = await self._transport.address_of(url)
        return address is not None and not is_public_address(address)

    def was_limited(self, url: str) -> bool:
        """Whether the host has answered 429, even if a retry then succeeded."""
        return self._hosts[bare_host(url)].was_limited

    def pause_host(self, url: str, seconds: float) -> None:
        """Obey the rest of a Retry-After that an earlier run was given."""
        host = self._hosts[bare_host(url)]
        if seconds > self._longest_wait:
            host.given_up = f"the host asked for a pause, of which {seconds:,.0f} seconds remain"
        host.last_response, host.extra_pause = time.monotonic(), max(host.extra_pause, seconds)

    async def request(self, request: Request) -> HttpExchange:
        """Send one request, retrying transient failures. Redirects are not followed.

        A method or header that cannot be sent safely gives an exchange with `Failure.ERROR`.
        """
        request, host = self._with_defaults(request), self._hosts[bare_host(request.url)]
        async with host.lock:
            if host.given_up:
                return HttpExchange(request, failure=Failure.BACKOFF, detail=host.given_up)
            host.platforms = host.platforms or await self._platforms_of(request.url)
            attempt, began = 1, None
            while True:
                await self._wait_for(host)
                try:
                    exchange = await self._send_when_due(host, request)
                except ProxyError:
                    if attempt == ATTEMPTS:
                        raise
                    await asyncio.sleep(_PROXY_RETRY_PAUSE * attempt)
                else:
                    if exchange.failure == Failure.BACKOFF:
                        return exchange
                    again = self._note_and_retry(host, exchange, attempt)
                    self._note_for_platforms(host, exchange, began := began or exchange.started_at)
                    is_429 = exchange.head is not None and exchange.head.own_status == 429
                    if not again or (is_429 and not self.retries_after_429):
                        return exchange
                    exchange.close()
                attempt += 1

    def _with_defaults(self, request: Request) -> Request:
        referer = referer_for(request.referrer, request.url)
        headers = self._headers | {"Referer": referer} if referer else self._headers
        if given := set(map(str.lower, request.headers)):
            headers = {name: value for name, value in headers.items() if name.lower() not in given}
        max_bytes = min(request.max_bytes or self._max_bytes, self._max_bytes)
        return replace(request, headers={**headers, **request.headers}, max_bytes=max_bytes)

    async def _platforms_of(self, url: str) -> set[str]:
        """The platforms whose pace a host shares. Blogs with their own domains may share an IP address."""
        if not self._platforms.gap:
            return {platform_named(url)}
        async with self._slots:
            address = await self._transport.address_of(url)
        return {platform_named(url), *([address] if address else [])}

    async def _send_when_due(self, host: _Host, request: Request) -> HttpExchange:
        name = bare_host(request.url)
        pause, is_paced = self._pause(host), self._platforms.has_pace(host.platforms)
        if not (pause or is_paced or self._slots.locked()):  # there is nothing to wait for
            async with self._slots:
                return await self._send(request)
        async with AsyncExitStack() as held:
            async with self._platforms.next_in_line(name, host.platforms) if is_paced else nullcontext():
                await held.enter_async_context(self._slots)
            await held.enter_async_context(self._host_locks.hold(name, pause))
            if closed := await self._platforms.start(name, host.platforms):
                detail = f"its platform asked for a pause, of which {closed:,.0f} seconds remain"
                return HttpExchange(request, failure=Failure.BACKOFF, detail=detail)
            return await self._send(request)

    async def _send(self, request: Request) -> HttpExchange:
        return await self._transport.send(request)

    def _note_for_platforms(self, host: _Host, exchange: HttpExchange, began: datetime) -> None:
        """Slow the whole platform after a 429, which is about this client. Other faults concern one host."""
        if not exchange.head:
            return
        if platform := platform_in_headers(exchange.head):
            host.platforms.add(platform)
        if exchange.head.own_status != 429:
            return
        name, now = bare_host(exchange.request.url), time.time()
        gap, pause = self._platforms.gap, host.extra_pause
        if pause > min(self._longest_wait, host.longest_wait):
            until, pause = now + pause, 0
            self._platforms.change(host.platforms, lambda pace: pace.after_long_pause(name, until))
        self._platforms.change(
            host.platforms, lambda pace: pace.after_429(name, began.timestamp(), now, gap, pause)
        )

    def _pause(self, host: _Host) -> float:
        return self._delay if self._delay is not None else max(DEFAULT_DELAY, host.crawl_delay)

    async def _wait_for(self, host: _Host) -> None:
        wait = host.last_response + max(self._pause(host), host.extra_pause, host.backoff) - time.monotonic()
        if wait > 0:
            await asyncio.sleep(wait)

    def _note_and_retry(self, host: _Host, exchange: HttpExchange, attempt: int) -> bool:
        """Update the host's pace from an exchange, and return whether to try again."""
        host.last_response, head = time.monotonic(), exchange.head
        host.was_limited |= bool(head and head.own_status == 429)
        is_fault = exchange.failure in _TRANSIENT_FAILURES or bool(head and head.own_status in _BUSY_STATUSES)
        host.extra_pause = pause_asked(head, datetime.now(UTC), is_busy=is_fault) if head else 0
        if host.extra_pause > min(self._longest_wait, host.longest_wait):
            host.given_up = f"the host asked for a pause of {host.extra_pause:,.0f} seconds"
            return False
        if not is_fault:
            host.faults, host.backoff = 0, host.backoff / 2 if host.backoff > _FIRST_RETRY_PAUSE / 4 else 0
            return False
        host.backoff = max(self._pause(host), _FIRST_RETRY_PAUSE) * 2 ** (attempt - 1)
        # A timeout has already cost much time, so leave its retry to the next run.
        if attempt < ATTEMPTS and exchange.failure != Failure.TIMEOUT:
            return True
        host.faults += 1
        if host.faults >= FAULTS_BEFORE_GIVING_UP:
            host.given_up = f"the host failed on {host.faults} URLs in a row"
        return False


async def all_of(work: Iterable[Coroutine[Any, Any, object]]) -> None:
    """Run concurrently. The first error cancels the rest, and is raised without an ExceptionGroup."""
    try:
        async with asyncio.TaskGroup() as group:
            for item in work:
                group.create_task(item)
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None


async def each_by_host(
    items: Iterable[T], url_of: Callable[[T], str], visit: Callable[[T], Awaitable[object]]
) -> None:
    """Visit all hosts at once, and each host's items in turn."""
    queues: defaultdict[str, list[T]] = defaultdict(list)
    for item in items:
        queues[bare_host(url_of(item))].append(item)

    async def drain(queue: list[T]) -> None:
        for item in queue:
            await visit(item)

    await all_of(drain(queue) for queue in queues.values())


def run_to_end(work: Coroutine[Any, Any, T]) -> T:
    """Like asyncio.run, but on the selector loop that libcurl needs, and callable from a notebook."""

    def run() -> T:
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            return runner.run(work)

    if not _in_running_loop():
        return run()
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(run).result()


def _in_running_loop() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True
