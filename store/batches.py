"""Batch files: how a worker hands rows to the loader without opening the database."""

import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any
from uuid import uuid4

from ..core.files import write_whole
from ..core.folder import Folder
from ..core.models.captures import Fetch, Requisites, WarcFile
from ..core.models.comments import ServiceComment, ThreadReading
from ..core.models.harvests import (
    Blog,
    BlogPage,
    ExportedComment,
    ExportReading,
    FeedComment,
    PostReading,
    RecordReading,
    RecordSet,
    StandingPage,
)
from ..core.models.recrawl import SeedRecrawl
from ..core.models.renderings import Rendering
from ..core.models.seeds import SeedPage
from ..core.models.sites import SiteProfile
from ..core.models.social import Post, SourceMark, ThreadVisit
from .privacy.passwords import as_stored

SUFFIX = ".batch.json"
TABLES: dict[type, str] = {
    Post: "social_posts",
    SourceMark: "source_marks",
    ThreadVisit: "thread_visits",
    Fetch: "fetches",
    WarcFile: "warc_files",
    Requisites: "requisites",
    Rendering: "renderings",
    SeedPage: "seed_pages",
    SeedRecrawl: "seed_watches",
    SiteProfile: "site_profiles",
    Blog: "blog_harvests",
    BlogPage: "blog_pages",
    PostReading: "post_readings",
    StandingPage: "standing_readings",
    FeedComment: "feed_comments",
    ThreadReading: "thread_readings",
    ServiceComment: "service_comments",
    ExportedComment: "exported_comments",
    ExportReading: "export_records",
    RecordReading: "record_readings",
    RecordSet: "record_sets",
}


def work_in(batch: Path) -> int:
    return int(batch.name.removesuffix(SUFFIX).rpartition("-")[2])


class BatchWriter:
    """Rows are loaded in the order that they were added, and a later row replaces one with the same key.

    A batch's name holds the number of rows that `counts` accepts, so progress is known without loading it.
    """

    def __init__(
        self,
        folder: Folder,
        *,
        size: int = 800,
        seconds: float = 2,
        counts: Callable[[Any], bool] = lambda _row: False,
        before: Callable[[], None] = lambda: None,
        after: Callable[[], object] = lambda: None,
    ) -> None:
        self._folder, self._size, self._before, self._after = folder, size, before, after
        self._counts, self._seconds = counts, seconds
        self._rows: list[Any] = []
        self._written_at = time.monotonic()
        self._stamp = 0

    def add(self, row: Any) -> None:
        self._rows.append(row)
        # One page changes several frontier rows. Keep them in one batch, or a crash could save only some.
        if isinstance(row, BlogPage) and len(self._rows) < 10 * self._size:
            return
        if len(self._rows) >= self._size or time.monotonic() - self._written_at > self._seconds:
            self.flush()

    def flush(self) -> None:
        if not self._rows:
            return
        self._before()
        tables: defaultdict[str, list[Any]] = defaultdict(list)
        for row in self._rows:
            tables[TABLES[type(row)]].append(row)
        self._stamp = max(time.time_ns(), self._stamp + 1)  # the clock may stand still or step back
        name = f"{self._stamp:020}-{uuid4().hex[:8]}-{sum(map(self._counts, self._rows))}{SUFFIX}"
        write_whole(self._folder.staging / name, as_stored(tables), like=[self._folder.database])
        self._rows = []
        self._after()
        self._written_at = time.monotonic()
