"""Following redirects, in the same way on the web and in the WARCs."""

from collections.abc import Awaitable, Callable
from dataclasses import replace

from ..core.models.captures import Failure
from .fetcher import MAX_REDIRECTS, Fetcher, Follow, Request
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
            request = request.redirected(target, response.status)
        if target:
            self._chains[target] = chain
        return replace(response, hops=tuple(hops)) if hops else response
