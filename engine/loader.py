"""Taking in the batch files that workers write: counting them at once, and loading them now and then."""

import time
from collections.abc import Iterable
from typing import Any

from ..core.folder import Folder
from ..core.progress import Progress
from ..store.batches import BatchWriter, work_in
from ..store.loader import load_batches, waiting_batches

# A visit to the database costs more than loading many batch files does. Readers load what is waiting.
_SECONDS_BETWEEN_LOADS = 120


class BatchLoader:
    def __init__(self, folder: Folder, progress: Progress) -> None:
        self._folder, self._progress = folder, progress
        self._counted: set[str] = set()
        self._loaded_at = time.monotonic()

    def look(self, *, load_now: bool = False) -> None:
        waiting = waiting_batches(self._folder)
        self._progress.advance(sum(work_in(batch) for batch in waiting if batch.name not in self._counted))
        self._counted = {batch.name for batch in waiting}
        if load_now or time.monotonic() - self._loaded_at >= _SECONDS_BETWEEN_LOADS:
            load_batches(self._folder, waiting)
            self._loaded_at = time.monotonic()


def load_rows(folder: Folder, rows: Iterable[Any]) -> None:
    """For rows that are made outside a job."""
    batch = BatchWriter(folder)
    for row in rows:
        batch.add(row)
    batch.flush()
    load_batches(folder)
