"""Watching workers' batches arrive: progress at once, and loading now and then."""

import time

from ..core.folder import Folder
from ..core.progress import Progress
from ..store.batches import work_in
from ..store.loader import load_batches, waiting_batches

# Opening and closing the database costs more than many batches do.
_SECONDS_BETWEEN_LOADS = 30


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
