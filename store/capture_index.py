"""The capture index: what earlier runs fetched, by URL."""

from collections.abc import Callable, Collection, Iterator, Mapping, MutableMapping
from dataclasses import dataclass, replace
from operator import attrgetter
from pathlib import Path

from ..core.folder import Folder
from ..core.models.captures import Fetch, History, Purpose
from ..core.models.revisits import Originals
from ..core.scratch import scratch_folder
from ..core.urls import bare_host
from .queries.fetches import as_fetch, attempts, borrowed_originals
from .spill_files import SpillFile


class CaptureIndex(MutableMapping[str, History]):
    """The history of robots.txt files and of each URL that was requested for one of `purposes`.

    It lies in a scratch file, so a worker needs no database and holds only the hosts that it meets.
    """

    def __init__(
        self, folder: Folder, scratch: Path, purposes: Collection[Purpose], without: Collection[Purpose] = ()
    ) -> None:
        self.loaded: dict[str, History] = {}
        self.on_load: Callable[[Mapping[str, History]], None] | None = None  # is given each host's histories
        self._hosts: set[str] = set()
        rows = attempts(folder, purposes, without)
        self._attempts = SpillFile(scratch, ((_host(row["url"]), row) for row in rows), as_fetch)
        rows = borrowed_originals(folder) if Purpose.IMPORT in purposes else ()
        self._borrowed = SpillFile(scratch, ((_host(row.pop("borrower")), row) for row in rows), as_fetch)

    def of_host(self, host: str) -> dict[str, History]:
        """Read afresh, and not kept in memory."""
        oldest_first = attrgetter("fetched_at", "warc_offset")
        imported = Originals(sorted(self._borrowed.rows(host), key=oldest_first))
        known: dict[str, History] = {}
        for fetch in sorted(self._attempts.rows(host), key=attrgetter("order")):
            history = (known.get(fetch.url) or History(fetch)).after(fetch)
            if fetch.record_type == "revisit" and fetch.is_from(Purpose.IMPORT):
                history = imported.resolved(history)
            if history:
                known[fetch.url] = history
        return known

    def __getitem__(self, url: str) -> History:
        if url not in self.loaded:
            self._load(_host(url))
        return self.loaded[url]

    def __setitem__(self, url: str, history: History) -> None:
        self._load(_host(url))
        self.loaded[url] = history

    def __delitem__(self, url: str) -> None:
        self._load(_host(url))
        del self.loaded[url]

    def __iter__(self) -> Iterator[str]:
        for host in self._attempts:
            self._load(host)
        return iter(self.loaded)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def _load(self, host: str) -> None:
        if host not in self._hosts:
            self._hosts.add(host)
            self.loaded |= (read := self.of_host(host))
            if self.on_load:
                self.on_load(read)


def histories(
    folder: Folder, purposes: Collection[Purpose], without: Collection[Purpose] = ()
) -> dict[str, History]:
    """The whole index, in memory."""
    with scratch_folder() as scratch:
        return dict(CaptureIndex(folder, scratch, purposes, without))


def _host(url: str) -> str:
    return bare_host(url) if "//" in url else ""


class Timeline:
    """Every attempt at each URL, oldest first, for going over past visits one by one."""

    def __init__(self, folder: Folder, purposes: Collection[Purpose], *, only_theirs: bool = False) -> None:
        fetches = [*map(as_fetch, attempts(folder, purposes))]
        by_id = {fetch.record_id: fetch for fetch in fetches}
        self.by_url: dict[str, list[History]] = {}
        for fetch in fetches:
            if only_theirs and not fetch.is_from(*purposes):
                continue
            held = self.by_url.setdefault(fetch.url, [])
            if not fetch.is_conversion:
                held.append(History(fetch, by_id.get(fetch.refers_to or "")))
            elif held and not held[-1].latest.is_conversion:
                held[-1] = replace(held[-1], conversion=fetch)
            else:  # a route has no attempts of its own
                held.append(History(fetch, conversion=fetch))

    def attempts_at(self, url: str) -> list[Fetch]:
        return [past.latest for past in self.by_url.get(url, ())]


@dataclass(frozen=True, slots=True, eq=False)
class AsOf(Mapping[str, History]):
    """The index as one past visit saw it, which may have followed redirects."""

    timeline: Timeline
    visit: Fetch

    def __getitem__(self, url: str) -> History:
        held = self.timeline.by_url[url]
        in_its_run = [past for past in held if past.latest.warc_file == self.visit.warc_file]
        next_after = (past for past in held if past.latest.fetched_at >= self.visit.fetched_at)
        return in_its_run[-1] if in_its_run else next(next_after, held[-1])

    def __iter__(self) -> Iterator[str]:
        return iter(self.timeline.by_url)

    def __len__(self) -> int:
        return len(self.timeline.by_url)
