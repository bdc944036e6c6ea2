"""Serving requests from a collection's WARCs, with no network."""

from collections.abc import Mapping

from ..archive.http_messages import HttpHeaders, Request
from ..archive.reader import stored_head
from ..core.folder import Folder
from ..core.models.captures import Failure, Fetch, History, Purpose
from ..core.settings import FetchSettings
from ..core.urls import origin
from .fetcher import Fetcher, Follow, Redirects, Reuse, anywhere, never
from .responses import Response, stored_response, unrecorded
from .robots import Robots, read_robots


class OfflineFetcher(Fetcher):
    """Gives a URL's latest response or, if that was a failure and `fall_back` is set, its last good one."""

    def __init__(self, folder: Folder, histories: Mapping[str, History], *, fall_back: bool = True) -> None:
        self.withheld, self.settings = (), FetchSettings.model_validate({"render": "never"})
        self.folder, self.histories, self._fall_back = folder, histories, fall_back
        self._redirects = Redirects(self)

    async def send(self, request: Request, reuse: Reuse = never, follow: Follow = anywhere) -> Response:
        return await self._redirects.follow(request, self._hop, follow)

    async def robots(self, url: str) -> Robots:
        return read_robots(await self.get(f"{origin(url)}/robots.txt"))

    def note_failure(self, url: str, failure: Failure, detail: str) -> Response:
        return unrecorded(url, failure, detail)

    def head_of(self, record: Fetch) -> HttpHeaders:
        return stored_head(self.folder, record)

    async def _hop(self, request: Request, _is_redirect: bool) -> Response:
        url = request.indexed_url
        if not (history := self.histories.get(url) or self._respelled(url)):
            return unrecorded(url, Failure.ERROR, "it is not in the WARC files")
        if history.original and not history.latest.succeeded:
            history = History(history.original if self._fall_back else history.latest)
        return stored_response(self.folder, history)

    def _respelled(self, url: str) -> History | None:
        """Other crawlers take a site's links as they come, with either scheme and with or without www."""
        rest = url.partition("://")[2].removeprefix("www.")
        spellings = (f"{start}{rest}" for start in ("https://", "http://", "https://www.", "http://www."))
        held = filter(None, map(self.histories.get, spellings))
        return next((past for past in held if past.original and past.original.is_from(Purpose.IMPORT)), None)
