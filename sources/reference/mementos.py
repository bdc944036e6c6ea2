"""Taking a dead page, and what it needs, from a web archive that has URLs like the Wayback Machine's."""

import re
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from ...core.errors import SourceError
from ...core.models.captures import Fetch
from ...core.urls import bare_host, fetchable, hostname
from ...fetch.fetcher import Fetcher, if_held
from ...fetch.responses import Response

# `id_` asks for the bytes as they were captured, with no banner and no rewritten links.
_COPY = re.compile(r"/\d{1,14}id_/(https?):/+(.+)")


@dataclass(frozen=True, slots=True)
class Memento:
    response: Response  # its `url` is the original URL, and its `record` the exchange with the archive
    date: datetime


class WebArchive:
    def __init__(self, fetcher: Fetcher, url: str) -> None:
        self._fetcher, self._url = fetcher, url
        self.name = hostname(f"{url}/")

    async def nearest(self, url: str, date: datetime) -> Memento | None:
        """The complete copy nearest to `date`, or None. Raises SourceError if the archive fails."""
        if url in self._fetcher.withheld:
            return None
        asked = f"{self._url}/{date.astimezone(UTC):%Y%m%d%H%M%S}id_/{url}"
        response = await self._fetcher.get(asked, if_held, follow=self._is_a_copy)
        if response.status is None or (not response.record.settled and not self._date_of(response.record)):
            raise SourceError(f"{self.name} could not be asked ({response.problem})")
        if not response.ok or response.record.truncated or response.redirects_to:
            return None
        original, taken = _original(response.url), self._date_of(response.record)
        return Memento(replace(response, url=original, hops=()), taken) if original and taken else None

    def keep(self, url: str, memento: Memento) -> Fetch:
        """Record the memento so that it replays at `url`, and at the URL that it redirected to."""
        if memento.response.url != url:
            self._fetcher.note_recovered(memento.response.url, memento.date, memento.response.record)
        return self._fetcher.note_recovered(url, memento.date, memento.response.record)

    def _is_a_copy(self, url: str) -> bool:
        original = _original(url)
        is_here = bare_host(url) == bare_host(f"{self._url}/")
        return is_here and original is not None and original not in self._fetcher.withheld

    def _date_of(self, record: Fetch) -> datetime | None:
        """The Memento-Datetime header. An archive's own pages, such as its errors, have none."""
        try:
            date = parsedate_to_datetime(self._fetcher.head_of(record).get("Memento-Datetime") or "")
        except (ValueError, OverflowError):
            return None
        date = date.replace(tzinfo=date.tzinfo or UTC)
        return date if date <= datetime.now(UTC) else None


def _original(url: str) -> str | None:
    found = _COPY.search(url)
    return fetchable(f"{found[1]}://{found[2]}") if found else None
