"""Where one run of `collect` puts what it finds: posts, the sources that worked, and events."""

from datetime import UTC, datetime
from typing import Any

from ...core.folder import Folder
from ...core.models.social import Post, SourceMark
from ...core.privacy.credentials import logins_in
from ...core.privacy.forgetting import storable
from ...core.progress import Outcome, Progress
from ...core.settings import SourceSpec
from ...core.settings.file import read_settings, update_settings
from ...sources.social.noise import marked
from ...sources.social.sharing import login_mark
from ...store.batches import BatchWriter
from ...store.loader import load_batches
from ...store.privacy.erasure import forgotten_hashes

_ROWS_A_BATCH = 20_000
_SECONDS_A_BATCH = 20


class Intake:
    def __init__(self, folder: Folder, progress: Progress, has_new_sources: bool) -> None:
        self.folder, self.progress, self.outcome = folder, progress, Outcome()
        self._has_new_sources, self._forgotten = has_new_sources, forgotten_hashes(folder)
        self._batch = BatchWriter(
            folder, size=_ROWS_A_BATCH, seconds=_SECONDS_A_BATCH, after=lambda: load_batches(folder)
        )

    def save(self, row: Any) -> None:
        """The only way into the store. What is deleted or forgotten is erased before any of it is written."""
        if isinstance(row, Post):
            row = storable(marked(row), self._forgotten)
            self.progress.advance()
            for link in row.links:
                if "@" in link.url and logins_in(link.url):
                    self.note_login(link.url)
        self._batch.add(row)

    def note_login(self, url: str) -> None:
        self._batch.add(SourceMark(login_mark(url), datetime.now(UTC)))

    def flush(self) -> None:
        self._batch.flush()

    def remember(self, spec: SourceSpec) -> None:
        """Add a source to collection.toml. Call it once the source has worked, so that a typo is not retried.

        New dates or a new limit replace the source's old ones.
        """
        if not self._has_new_sources or spec.source.startswith("/dev/"):
            return
        known = {(old.source, old.match, old.subreddits): old for old in read_settings(self.folder).sources}
        if known.get(identity := (spec.source, spec.match, spec.subreddits)) != spec:
            known[identity] = spec
            update_settings(self.folder, {"sources": [each.as_setting() for each in known.values()]})
