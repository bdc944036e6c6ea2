"""Answering a browser's requests: from the WARCs if they hold them, and otherwise through the fetcher."""

from collections.abc import Callable, Container, Iterable, Mapping
from dataclasses import replace

from ...archive.http_messages import Request
from ...core.models.captures import Failure, History, target_url
from ...core.urls import bare_host
from ...core.urls.trackers import is_tracker
from ...fetch.browser.model import Reply
from ...fetch.client import each_by_host
from ...fetch.fetcher import Fetcher, Reuse, if_backing_off, if_held
from ...fetch.responses import Response

# A film is stored but not played: the browser would be sent all of it in one message.
_LARGEST_PLAYED = 4_000_000
DATA = ("XHR", "Fetch", "Document")  # the types of request whose responses may change while a page does not
_ACTIVE = ("Script", "Stylesheet", *DATA)  # what may lead to further requests
_NOT_THERE = (404, 410)


class Answers:
    """For one page. `changing` are the types of request that are made again in each run.

    `as_held` may give another URL whose capture stands for the one that is asked for.
    """

    def __init__(
        self,
        fetcher: Fetcher,
        page: Response,
        excluded: Container[str],
        changing: Container[str] = (),
        reuse: Reuse = if_held,
        most_fetched: float = float("inf"),
        as_held: Callable[[str], str] = str,
    ) -> None:
        self.responses: dict[str, Response] = {}  # by indexed URL
        self.lacked: set[str] = set()
        self.stored_bytes = 0
        self._fetcher, self._page, self._excluded = fetcher, page, excluded
        self._changing, self._reuse, self._room = changing, reuse, most_fetched
        self.as_held = as_held

    async def __call__(self, request: Request, kind: str) -> Reply | None:
        if kind == "Document" and request.indexed_url == self._page.url:
            return self._reply(self._page)
        request = replace(request, url=self.as_held(request.url))
        response = await self._get(request, if_backing_off if kind in self._changing else self._reuse)
        if kind in _ACTIVE and not (response and response.record.is_whole):
            self.lacked.add(request.indexed_url)
        if response is None:
            return None
        self.responses[request.indexed_url] = response
        if response.failure or not response.status or response.record.truncated:
            return None
        return (
            None
            if kind == "Media" and response.record.warc_length > _LARGEST_PLAYED
            else self._reply(response)
        )

    async def fetch_ahead(self, urls: Iterable[str]) -> None:
        """Fetch what the markup names, so that no browser stands idle during the pauses between requests."""

        async def get(url: str) -> None:
            await self._get(Request(url, referrer=self._page.url), self._reuse)

        histories = self._fetcher.histories
        await each_by_host([url for url in urls if url not in histories and not is_tracker(url)], str, get)

    def outage(self, kinds: Mapping[str, str]) -> str | None:
        """Names a script of the site's own, or data that was once held, whose request met a passing fault."""
        for url in sorted(self.lacked & kinds.keys() & self.responses.keys()):
            response, past = self.responses[url], self._fetcher.histories.get(url)
            is_own = bare_host(url) == bare_host(self._page.url)
            is_vital = is_own or (
                kinds[url] in ("XHR", "Fetch") and past is not None and past.original is not None
            )
            is_refused = response.failure in (Failure.ROBOTS, Failure.WITHHELD, Failure.ACTION)
            if is_vital and not (response.record.settled or is_refused):
                return f"{target_url(url)} could not be fetched ({response.problem})"
        return None

    def dead(self) -> set[str]:
        """What the sites do not have, and so no reader is given."""
        return {
            url
            for url, response in self.responses.items()
            if response.status in _NOT_THERE or response.failure == Failure.DNS
        }

    @property
    def is_restricted(self) -> bool:
        return any(response.record.restricted for response in (self._page, *self.responses.values()))

    async def _get(self, request: Request, reuse: Reuse) -> Response | None:
        before: History | None = self._fetcher.histories.get(request.indexed_url)
        if request.url in self._excluded or (before is None and self._room <= 0):
            return None
        self._room -= before is None
        response = await self._fetcher.send(request, reuse, follow=lambda _url: False)
        if before is None:
            self.stored_bytes += response.record.warc_length
        return response

    def _reply(self, response: Response) -> Reply:
        lines = self._fetcher.head_of(response.record).raw.decode("latin-1").split("\n")[1:]
        headers = [
            (name, value.strip()) for name, colon, value in (line.partition(":") for line in lines) if colon
        ]
        return Reply(response.status or 200, headers, response.body())
