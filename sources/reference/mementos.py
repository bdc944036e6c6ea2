"""Taking a dead page, and what it needs, from a web archive that has addresses like the Wayback Machine's."""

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
    answer: Response  # its `url` is the original address, and its `record` the exchange with the archive
    date: datetime


class WebArchive:
    def __init__(self, fetcher: Fetcher, address: str) -> None:
        self._fetcher, self._address = fetcher, address
        self.name = hostname(f"{address}/")

    async def nearest(self, url: str, date: datetime) -> Memento | None:
        """None if it has no whole copy to give. Raises SourceError if that is not known."""
        if url in self._fetcher.withheld:
            return None
        asked = f"{self._address}/{date.astimezone(UTC):%Y%m%d%H%M%S}id_/{url}"
        answer = await self._fetcher.get(asked, if_held, follow=self._is_a_copy)
        if answer.status is None or (not answer.record.settled and not self._date_of(answer.record)):
            raise SourceError(f"{self.name} could not be asked ({answer.problem})")
        if not answer.ok or answer.record.truncated or answer.redirects_to:
            return None
        original, taken = _original(answer.url), self._date_of(answer.record)
        return Memento(replace(answer, url=original, hops=()), taken) if original and taken else None

    def keep(self, url: str, memento: Memento) -> Fetch:
        """Have it replay at `url`, and at the address that this redirected to at the time."""
        if memento.answer.url != url:
            self._fetcher.note_recovered(memento.answer.url, memento.date, memento.answer.record)
        return self._fetcher.note_recovered(url, memento.date, memento.answer.record)

    def _is_a_copy(self, address: str) -> bool:
        original = _original(address)
        is_here = bare_host(address) == bare_host(f"{self._address}/")
        return is_here and original is not None and original not in self._fetcher.withheld

    def _date_of(self, record: Fetch) -> datetime | None:
        """An archive's own pages, such as its errors, have none."""
        try:
            date = parsedate_to_datetime(self._fetcher.head_of(record).get("Memento-Datetime") or "")
        except (ValueError, OverflowError):
            return None
        date = date.replace(tzinfo=date.tzinfo or UTC)
        return date if date <= datetime.now(UTC) else None


def _original(address: str) -> str | None:
    found = _COPY.search(address)
    return fetchable(f"{found[1]}://{found[2]}") if found else None
