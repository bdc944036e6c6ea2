"""The one way by which collected posts reach the store."""

from typing import Any

from ...core.folder import Folder
from ...core.models.social import Post
from ...core.privacy.forgetting import storable
from ...core.progress import Progress
from ...sources.social.noise import marked
from ...store.batches import BatchWriter
from ...store.loader import load_batches
from ...store.privacy.erasure import forgotten_hashes

_ROWS_A_BATCH = 20_000
_SECONDS_A_BATCH = 20


class PostIntake:
    """What is deleted or forgotten is erased here, before any of it is written."""

    def __init__(self, folder: Folder, progress: Progress) -> None:
        self._batch = BatchWriter(
            folder, size=_ROWS_A_BATCH, seconds=_SECONDS_A_BATCH, after=lambda: load_batches(folder)
        )
        self._forgotten, self._progress = forgotten_hashes(folder), progress

    def save(self, row: Any) -> None:
        if isinstance(row, Post):
            row = storable(marked(row), self._forgotten)
            self._progress.advance()
        self._batch.add(row)

    def flush(self) -> None:
        self._batch.flush()
