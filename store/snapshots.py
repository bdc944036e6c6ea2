"""A snapshot of earlier captures that stays on disk, and is read a host at a time."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from ..core.folder import Folder
from ..core.models.captures import IMPORT, History
from ..core.models.revisits import Originals
from ..core.urls import bare_host
from .queries.fetches import as_fetch, as_histories, attempts, borrowed_originals
from .spill_files import SpillFile


class Snapshot:
    """What `fetches.histories` gives, for work that is too large to hold it all."""

    def __init__(self, folder: Folder, scratch: Path, *, purposes: Iterable[str]) -> None:
        purposes = list(purposes)
        rows = attempts(folder, purposes, "url, fetched_at, warc_offset")
        self._attempts = SpillFile(scratch, ((_host(row["url"]), row) for row in rows), as_fetch)
        rows = borrowed_originals(folder) if IMPORT in purposes else ()
        self._borrowed = SpillFile(scratch, ((_host(row.pop("borrower")), row) for row in rows), as_fetch)

    def of_host(self, host: str) -> dict[str, History]:
        originals = sorted(self._borrowed.rows(host), key=lambda fetch: (fetch.fetched_at, fetch.warc_offset))
        return as_histories(self._attempts.rows(host), Originals(originals))


class LazyHistories(dict[str, History]):
    """A worker's histories. A host's are read when one of its addresses is first looked up."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.on_reading: Callable[[dict[str, History]], None] | None = None
        self._snapshot = snapshot
        self._hosts: set[str] = set()

    def get(self, url: str, default: Any = None) -> Any:
        return super().__getitem__(url) if url in self else default

    def __missing__(self, url: str) -> History:
        if url not in self:
            raise KeyError(url)
        return self[url]

    def __contains__(self, url: Any) -> bool:
        if (host := _host(url)) not in self._hosts:
            self._hosts.add(host)
            self.update(read := self._snapshot.of_host(host))
            if self.on_reading:
                self.on_reading(read)
        return super().__contains__(url)


def _host(url: str) -> str:
    return bare_host(url) if "//" in url else ""
