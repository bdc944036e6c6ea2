"""One worker's fetching of requisites, and of what they need in turn."""

from collections import deque
from collections.abc import Callable, Container, Sequence
from datetime import UTC, datetime

from ...core.errors import SeedloftError
from ...core.models.captures import Requisites, Role
from ...core.urls import bare_host
from ...core.urls.trackers import is_tracker
from ...extract.requisites.found import Found
from ...extract.requisites.playlists import is_playlist
from ...fetch.client import each_by_host
from ...fetch.fetcher import Fetcher, if_held
from ...fetch.responses import Response
from ..pages import document_of
from .needs import MOST_BELOW_ONE, Key, Need, further
from .possible_files import PossibleFiles
from .reading import found_in, may_need_more
from .streams import Stream


class RequisiteFetching:
    """`allowances` has the bytes that may still be stored for each owner.

    With `own_hosts`, what is needed from other hosts is left to the workers that have them.
    """

    def __init__(
        self,
        fetcher: Fetcher,
        save: Callable[[Requisites], None],
        allowances: dict[str, float],
        excluded: Container[str],
        own_hosts: Container[str] | None,
    ) -> None:
        self._fetcher, self._save, self._allowances = fetcher, save, allowances
        self._excluded, self._own_hosts = excluded, own_hosts
        self._possible = PossibleFiles(fetcher, self._may_fetch)
        self._seen: set[Key] = set()
        self._began = datetime.now(UTC)

    async def run(self, needs: Sequence[Need]) -> None:
        self._seen.update(need.key for need in needs if not need.is_possible)
        await each_by_host(needs, lambda need: need.url, self._visit)

    async def _visit(self, first: Need) -> None:
        if first.is_possible:
            await self._try(first)
            return
        waiting, count = deque([first]), 0
        while waiting:
            for need in await self._fetch(waiting.popleft()):
                count += 1
                if count <= MOST_BELOW_ONE and need.key not in self._seen and self._is_mine(need):
                    self._seen.add(need.key)
                    waiting.append(need)

    def _is_mine(self, need: Need) -> bool:
        """A frame in a frame waits for the next round, whose plan knows if it is one of the owner's pages."""
        return need.role != Role.FRAME and (self._own_hosts is None or bare_host(need.url) in self._own_hosts)

    def _may_fetch(self, url: str) -> bool:
        return url not in self._excluded and not is_tracker(url)

    async def _get(self, need: Need) -> Response | None:
        if self._allowances[need.owner] <= 0 or not self._may_fetch(need.url):
            return None
        response = await self._fetcher.get(need.url, if_held, follow=self._may_fetch, referrer=need.referrer)
        if response.record.fetched_at >= self._began:
            self._allowances[need.owner] -= response.record.warc_length
        return response

    async def _try(self, need: Need) -> None:
        if self._allowances[need.owner] > 0 and await self._possible.is_worth_a_get(need):
            response = await self._get(need)
            if response and self._possible.proves_a_file(need, response):
                self._save(Found(need.url).as_row(need.owner, need.url, Role.LINK))

    async def _fetch(self, need: Need) -> list[Need]:
        """Returns what it needs in turn."""
        response = await self._get(need)
        if not (response and response.ok and may_need_more(response.record.mime, response.url, need.role)):
            return []
        try:
            if need.role != Role.FRAME and is_playlist(response.body()):
                most_bytes = self._fetcher.settings.max_megabytes * 1_000_000
                await Stream(need, most_bytes, self._get, self._save).fetch(response)
                return []
            found = None if need.is_read else await self._read(need, response)
        except (SeedloftError, OSError):
            raise
        except Exception:  # one odd file must not cost the others. It is held, and is read again next time
            return []
        if found is None:
            return []
        self._save(row := found.as_row(need.owner, need.url, Role.FRAME if need.role == Role.FRAME else None))
        return list(further(need, row, response.url))

    async def _read(self, need: Need, response: Response) -> Found | None:
        found = found_in(need, response)
        if found and found.depends_on_page:
            page = await self._fetcher.get(need.page, lambda _held: True, follow=self._may_fetch)
            return found_in(need, response, document_of(page))
        return found
