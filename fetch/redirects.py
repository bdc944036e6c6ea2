"""Following redirects, in the same way on the web and in the WARCs."""

from collections.abc import Awaitable, Callable
from dataclasses import replace

from ..archive.http_messages import Request
from ..core.models.captures import Failure
from ..core.urls import origin
from .fetcher import MAX_REDIRECTS, Fetcher, Follow
from .responses import Response

Hop = Callable[[Request, bool], Awaitable[Response]]  # makes one request; is told if a redirect led to it


class Redirects:
    def __init__(self, fetcher: Fetcher) -> None:
        self._fetcher = fetcher
        # A crawl takes redirects one at a time, like links, so loops show only in the chain that led to each.
        self._chains: dict[str, tuple[str, ...]] = {}

    async def follow(self, request: Request, hop: Hop, follow: Follow) -> Response:
        hops: list[str] = []
        first = request.indexed_url
        before = self._chains.pop(first, ())
        while True:
            response = await hop(request, bool(hops))
            target, chain = response.redirects_to, (*before, *hops, response.url)
            if target and (target in chain or len(chain) > MAX_REDIRECTS):
                return self._fetcher.note_failure(first, Failure.REDIRECT_LOOP, "the redirects never end")
            if not (target and follow(target)):
                break
            hops.append(response.url)
            request = _redirected(request, target, response.status)
        if target:
            self._chains[target] = chain
        return replace(response, hops=tuple(hops)) if hops else response


def _redirected(request: Request, url: str, status: int | None) -> Request:
    """The next request, as a browser makes it. Headers may hold credentials, so they stay at their origin."""
    headers = request.headers if origin(url) == origin(request.url) else {}
    is_repeated = status in (307, 308) or (status in (301, 302) and request.method != "POST")
    if is_repeated or request.method == "HEAD":
        return replace(request, url=url, headers=headers)
    return Request(url, headers=headers, max_bytes=request.max_bytes)
