"""Fetching an HLS stream, within a number of bytes for the whole of it."""

from collections.abc import Awaitable, Callable

from ...core.models.captures import Requisites, Role
from ...extract.requisites.playlists import Playlist, in_order_of_use, is_playlist, read_playlist
from ...fetch.responses import Response
from .needs import MOST_BELOW_ONE, Need

Get = Callable[[Need], Awaitable[Response | None]]  # gives None for what must not be fetched

_FAILURES_IN_A_ROW = 10


class Stream:
    """Each playlist is read once, so a live stream is kept as far as it was listed at that moment.

    What is already held counts against the limit too, so a later run goes no further.
    """

    def __init__(self, first: Need, most_bytes: float, get: Get, save: Callable[[Requisites], None]) -> None:
        self._first, self._room, self._get, self._save = first, most_bytes, get, save
        self._seen = {first.url}

    async def fetch(self, response: Response) -> None:
        master = self._read(self._first.url, response)
        if not master.variants:
            await self._fetch_parts(master)
            return
        smallest, *others = master.variants
        variants = {variant.url for variant in master.variants}.union(*master.found.alternatives)
        for url in master.found.needs:  # sound and subtitles, which every variant needs
            if url not in variants:
                await self._fetch_playlist(url)
        seconds = await self._fetch_playlist(smallest.url)
        for variant in in_order_of_use(others):
            # A variant is begun only if it fits, since a player stalls in half of one.
            if variant.bandwidth / 8 * seconds <= self._room:
                seconds = await self._fetch_playlist(variant.url) or seconds

    async def _fetch_playlist(self, url: str) -> float:
        """Returns its duration."""
        response = await self._take(url)
        if not (response and response.ok and is_playlist(response.body())):
            return 0
        playlist = self._read(url, response)
        await self._fetch_parts(playlist)
        return playlist.seconds

    async def _fetch_parts(self, playlist: Playlist) -> None:
        largest = failures = 0
        for url in playlist.found.needs:
            if largest > self._room or failures >= _FAILURES_IN_A_ROW:
                return
            if response := await self._take(url):
                largest = max(largest, response.record.warc_length)
                failures = 0 if response.ok else failures + 1

    async def _take(self, url: str) -> Response | None:
        if url in self._seen or self._room <= 0 or len(self._seen) > MOST_BELOW_ONE:
            return None
        self._seen.add(url)
        response = await self._get(self._first._replace(url=url, referrer=self._first.page))
        self._room -= response.record.warc_length if response else 0
        return response

    def _read(self, url: str, response: Response) -> Playlist:
        playlist = read_playlist(response.url, response.body())
        self._save(playlist.found.as_row(self._first.owner, url, Role.STREAM))
        return playlist
