"""The WACZ that is being replayed, kept in step with the collection's takedowns and captures."""

import secrets
import threading
from dataclasses import dataclass
from datetime import UTC, datetime
from tempfile import TemporaryFile
from typing import IO

from ...core.errors import SeedloftError, UsageError
from ...core.folder import Folder
from ...core.progress import SILENT, Outcome, Progress
from ...core.urls import typed_page
from ...stages.collection import disk_errors_explained, open_collection
from ...stages.events.exports import WaczEvent
from ...stages.wacz import write_wacz
from ...stages.wacz.lookup import Memento, find_page
from ...store.database import Row
from ...store.privacy.withholdings import in_force, withheld

_QUICK_TO_PACK = 100_000_000  # bytes


class NotShown(SeedloftError):
    """A page is withheld, or is not held."""


def allowed_page(folder: Folder, typed: str) -> str:
    if (url := typed_page(typed)) is None:
        raise UsageError(f"“{typed}” is not the URL of a page. Give one such as example.org/post.")
    if url in withheld(folder):
        raise NotShown("That page is withheld, so it is not shown. `seedloft withhold DIR` lists what is.")
    return url


@dataclass(frozen=True, slots=True)
class Package:
    name: str  # random, so that the viewer's stored index of one package is never used for another
    size: int
    outcome: Outcome
    file: IO[bytes]
    withholdings: list[Row]
    stamp: object

    @property
    def is_restricted(self) -> bool:
        return bool(self.outcome.of(WaczEvent.RESTRICTED_INCLUDED))


class Packages:
    """Holds one package at a time, in a file with no name, which even a killed process does not leave."""

    def __init__(self, folder: Folder) -> None:
        self._folder, self._lock = folder, threading.RLock()
        self._package: Package | None = None
        self._checked: object = None

    def close(self) -> None:
        if package := self._package:
            self._package = None
            package.file.close()

    def latest(self, progress: Progress = SILENT, *, at_any_cost: bool = False) -> Package:
        """Pack again after a takedown, and after any other change if that is quick."""
        with self._lock:
            old = self.current()
            if old and old.stamp != self._stamp() and (at_any_cost or old.size < _QUICK_TO_PACK):
                self.close()
            while (package := self.current()) is None:  # a page may be withheld during the packing too
                self._package = self._pack(progress)
            return package

    def current(self) -> Package | None:
        """None once anything has been withheld or freed since it was packed."""
        with self._lock:
            if self._package and (stamp := self._stamp()) != self._checked:
                folder = open_collection(self._folder.root).folder  # which reads new decisions
                if in_force(folder) != self._package.withholdings:
                    self.close()
                self._checked = stamp
            return self._package

    def find(self, typed: str) -> tuple[Package, Memento]:
        """A page that is not in the package may have been captured since, so it looks twice."""
        with self._lock:
            for at_any_cost in (False, True):
                package = (not at_any_cost and self.current()) or self.latest(at_any_cost=at_any_cost)
                url = allowed_page(self._folder, typed)
                if memento := find_page(self._folder, package.file, url):
                    return package, memento
        raise NotShown(
            f"{url} is not held for replay. `seedloft capture` archives accepted seeds, and "
            "`seedloft harvest` archives blogs."
            + (" A listing that repeats a withheld post is left out too." if package.withholdings else "")
        )

    def read(self, package: Package, start: int, length: int) -> bytes:
        """Nothing, once the package is out of date."""
        with self._lock:
            if self.current() is not package:
                return b""
            package.file.seek(start)
            return package.file.read(length)

    def _pack(self, progress: Progress) -> Package:
        collection = open_collection(self._folder.root)
        stamp, withholdings = self._stamp(), in_force(self._folder)
        with disk_errors_explained():
            file = TemporaryFile()  # noqa: SIM115
            try:
                outcome = write_wacz(collection, file, progress, restricted=True)
            except BaseException:
                file.close()
                raise
        self._checked = stamp
        return Package(secrets.token_hex(12), file.tell(), outcome, file, withholdings, stamp)

    def _stamp(self) -> object:
        """It changes whenever the collection may have, and takes no lock to read. An embargo ends by date."""
        with disk_errors_explained():
            files = [path.stat() for path in (self._folder.decisions, self._folder.database) if path.exists()]
        return datetime.now(UTC).date(), [(file.st_mtime_ns, file.st_size) for file in files]
