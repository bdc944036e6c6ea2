"""Calls to documented APIs. They obey rate limits but not robots.txt, and are never written to a WARC."""

from collections.abc import Mapping
from contextlib import closing
from dataclasses import replace
from typing import Any
from urllib.parse import urlencode

import orjson

from ..archive.http_messages import HttpHeaders, Request, decode_body
from ..core.errors import SourceError
from ..core.urls import fetchable, hostname, origin
from .client import Client

LONGEST_API_WAIT = 15 * 60  # the longest rate-limit window that services use
_MOST_REDIRECTS = 5
_MEANINGS = {401: "wants a login", 403: "is blocked", 429: "is limiting the rate of requests"}


class ApiError(SourceError):
    """`status` is None if there was no response. `answer` is the error's JSON body, if it had one."""

    def __init__(self, message: str, status: int | None = None, data: Any = None) -> None:
        super().__init__(message)
        self.status, self.data = status, data


class YieldingClient(Client):
    """A client for services that ban those who retry after a 429."""

    retries_after_429 = False


class Api:
    def __init__(self, client: Client) -> None:
        self._client = client

    def keep_pace(self, url: str, seconds: float) -> None:
        """Pause at least this long between calls to a host, unless the user gave a delay."""
        self._client.honour_crawl_delay(f"{url}/", seconds)

    def limit_wait(self, url: str, seconds: float) -> None:
        """Give a host up if it asks for a longer pause than this."""
        self._client.limit_wait(url, seconds)

    def was_limited(self, url: str) -> bool:
        return self._client.was_limited(url)

    async def resolves_privately(self, url: str) -> bool:
        return await self._client.resolves_privately(url)

    async def call(
        self,
        url: str,
        parameters: Mapping[str, Any] | None = None,
        *,
        token: str | None = None,
        post: Any = None,
        timeout: float | None = None,
    ) -> Any:
        """The JSON of a 200 response. Parameters that are None are left out. `post` is sent as JSON."""
        given = {name: value for name, value in (parameters or {}).items() if value is not None}
        url = _checked(f"{url}?{query}" if (query := urlencode(given, True)) else url)
        if token and not (token.isascii() and token.isprintable()):
            raise ApiError(f"the token for {hostname(url)} has characters that no token has")
        headers = {"Accept": "application/json"}
        if post is None:
            request = Request(url, headers=headers)
        else:
            request = Request(url, "POST", headers | {"Content-Type": "application/json"}, orjson.dumps(post))
        url, head, body = await self._follow(replace(request, timeout=timeout), token)
        if token and head.status != 200:  # an error may quote the request
            body = body.replace(token.encode(), b"...")
        return _json(hostname(url), head.status, body)

    async def get_start(self, url: str, max_bytes: int, accept: str = "*/*") -> tuple[HttpHeaders, bytes]:
        """The head and the first `max_bytes` of a response, whatever its status and type."""
        request = Request(_checked(url), headers={"Accept": accept}, max_bytes=max_bytes)
        return (await self._follow(request))[1:]

    async def _follow(self, request: Request, token: str | None = None) -> tuple[str, HttpHeaders, bytes]:
        """The URL, head and body where a GET's redirects end. The token goes only to the first origin."""
        url = request.url
        for _ in range(_MOST_REDIRECTS):
            bearer = (
                {"Authorization": f"Bearer {token}"} if token and origin(url) == origin(request.url) else {}
            )
            head, body = await self._send(replace(request, url=url, headers={**request.headers, **bearer}))
            onward = head.forwards_to and fetchable(head.forwards_to, url)
            if request.method != "GET" or not onward:
                return url, head, body
            url = onward
        raise ApiError(f"{hostname(request.url)} redirects without end")

    async def _send(self, request: Request) -> tuple[HttpHeaders, bytes]:
        with closing(await self._client.request(request)) as exchange:
            if exchange.failure or not (exchange.head and exchange.body):
                raise ApiError(f"{hostname(request.url)} could not be reached ({exchange.detail})")
            if exchange.truncated and not (request.max_bytes and exchange.truncated == "length"):
                raise ApiError(f"{hostname(request.url)} sent more than fetch.max_megabytes")
            exchange.body.seek(0)
            return exchange.head, decode_body(exchange.body.read(), exchange.head.get("Content-Encoding"))


def _checked(url: str) -> str:
    if (checked := fetchable(url)) is None:
        raise ApiError(f"{url} is not an http or https URL")
    return checked


def _json(host: str, status: int, body: bytes) -> Any:
    try:
        data = orjson.loads(body)
    except orjson.JSONDecodeError:
        data = None
    if status == 200 and data is not None:
        return data
    if status == 200 and body.lstrip().startswith(b"<"):
        raise ApiError(f"{host} is blocked: it sent a web page, such as a login, in place of data", status)
    if status == 200:
        raise ApiError(f"{host} sent broken data", status)
    stated = data if isinstance(data, dict) else {}
    said = stated.get("message") or stated.get("error") or stated.get("detail")
    cause = f"HTTP {status}: {str(said)[:200]}" if said else f"HTTP {status}"
    raise ApiError(f"{host} {_MEANINGS.get(status, 'failed')} ({cause})", status, data)
