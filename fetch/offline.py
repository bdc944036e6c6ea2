"""Answering requests from a collection's WARCs, with no network."""

from ..core.folder import Folder
from ..core.models.captures import IMPORT, Failure, History, posted_address
from ..core.urls import origin
from .fetcher import Fetcher, Reuse
from .responses import Response, stored_answer, unrecorded
from .robots import Robots, read_robots


class StoredFetcher(Fetcher):
    """Gives an address's latest answer or, if that was a failure, its last good one."""

    def __init__(self, folder: Folder, earlier: dict[str, History]) -> None:
        self.histories, self._folder, self._led_by = earlier, folder, {}

    async def robots(self, url: str) -> Robots:
        return read_robots(await self.get(f"{origin(url)}/robots.txt"))

    def note_failure(self, url: str, failure: Failure, detail: str) -> Response:
        return stored_answer(self._folder, unrecorded(url, failure, detail))

    async def _one_hop(
        self, url: str, reuse: Reuse, max_bytes: int | None, post: bytes | None, *, obey_robots: bool
    ) -> Response:
        url = posted_address(url, post)
        history = self.histories.get(url) or self._respelled(url)
        history = history or unrecorded(url, Failure.ERROR, "it is not in the WARC files")
        if history.original and not history.latest.succeeded:
            history = History(history.original)
        return stored_answer(self._folder, history)

    def _respelled(self, url: str) -> History | None:
        """Other crawlers take a site's links as they come, with either scheme and with or without www."""
        rest = url.partition("://")[2].removeprefix("www.")
        spellings = (f"{start}{rest}" for start in ("https://", "http://", "https://www.", "http://www."))
        held = filter(None, map(self.histories.get, spellings))
        return next((past for past in held if past.original and past.original.is_from(IMPORT)), None)
