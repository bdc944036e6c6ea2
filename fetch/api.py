"""Calls to documented APIs. They obey rate limits but not robots.txt, and are never written to a WARC."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

import orjson

from ..archive.http_messages import HttpHeaders, decode_body
from ..core.errors import SourceError
from ..core.urls import fetchable, hostname, origin
from .client import Client

LONGEST_API_WAIT = 15 * 60  # the longest rate-limit window that services use
_MOST_REDIRECTS = 5


class ApiError(SourceError):
    """`status` is None if there was no response. `answer` is the error's JSON body, if it had one."""

    def __init__(self, message: str, status: int | None = None, answer: Any = None) -> None:
        super().__init__(message)
        self.status, self.answer = status, answer


class YieldingClient(Client):
    """A client for services that ban those who retry after a 429."""

    retries_after_429 = False


class Api:
    def __init__(self, client: Client) -> None:
        self._client = client

    def keep_pace(self, url: str, seconds: float) -> None:
        """Pause at least this long between calls to a host, unless the user gave a delay."""
        self._client.honour_crawl_delay(f"{url}/", seconds)

    async def call(
        self,
        url: str,
        parameters: Mapping[str, Any] | None = None,
        *,
        token: str | None = None,
        post: Any = None,
    ) -> Any:
        """The JSON of a 200 response. Parameters that are None are left out. `post` is sent as JSON."""
        query = urlencode(
            {name: value for name, value in (parameters or {}).items() if value is not None}, True
        )
        target = first = _checked(f"{url}?{query}" if query else url)
        headers = {"Accept": "application/json"} | (
            {} if post is None else {"Content-Type": "application/json"}
        )
        if token and not (token.isascii() and token.isprintable()):
            raise ApiError(f"the token for {hostname(first)} has characters that no token has")
        for _ in range(_MOST_REDIRECTS):
            secret = {"Authorization": f"Bearer {token}"} if token and origin(target) == origin(first) else {}
            head, body = await self._send(
                target, headers | secret, None if post is None else orjson.dumps(post)
            )
            if token and head.status != 200:  # an error may quote the request
                body = body.replace(token.encode(), b"...")
            if post is not None or not (onward := head.forwards_to and fetchable(head.forwards_to, target)):
                return _json(hostname(target), head.status, body)
            target = onward
        raise ApiError(f"{hostname(first)} redirects without end")

    async def opening(self, url: str, max_bytes: int) -> tuple[HttpHeaders, bytes]:
        """The head and the first `max_bytes` of a response, whatever its status and type."""
        target = first = _checked(url)
        for _ in range(_MOST_REDIRECTS):
            head, body = await self._send(target, {}, None, max_bytes)
            if not (onward := head.forwards_to and fetchable(head.forwards_to, target)):
                return head, body
            target = onward
        raise ApiError(f"{hostname(first)} redirects without end")

    async def _send(
        self, url: str, headers: dict[str, str], post: bytes | None, cut_at: int | None = None
    ) -> tuple[HttpHeaders, bytes]:
        exchange = await self._client.send(url, headers, cut_at, post)
        try:
            if exchange.failure or not (exchange.head and exchange.body):
                raise ApiError(f"{hostname(url)} could not be reached ({exchange.detail})")
            if exchange.truncated and not (cut_at and exchange.truncated == "length"):
                raise ApiError(f"{hostname(url)} sent more than fetch.max_megabytes")
            exchange.body.seek(0)
            return exchange.head, decode_body(exchange.body.read(), exchange.head.get("Content-Encoding"))
        finally:
            exchange.close()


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
    if status == 200:
        is_page = body.lstrip().startswith(b"<")
        cause = (
            "is blocked: it sent a web page, such as a login, in place of data"
            if is_page
            else "sent broken data"
        )
        raise ApiError(f"{host} {cause}", status)
    said = (
        next((data[key] for key in ("message", "error", "detail") if data.get(key)), "")
        if isinstance(data, dict)
        else ""
    )
    meaning = {401: "wants a login", 403: "is blocked", 429: "is limiting the rate of requests"}.get(
        status, "failed"
    )
    raise ApiError(f"{host} {meaning} (HTTP {status}{f': {str(said)[:200]}' if said else ''})", status, data)
