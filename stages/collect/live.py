"""Collecting from live platforms, concurrently."""

import os
from collections import defaultdict
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import partial

from ...core.errors import SeedloftError, StorageError
from ...core.folder import Folder
from ...core.models.social import SourceMark, Window
from ...core.progress import Outcome
from ...core.settings import FetchSettings, Settings, SourceSpec
from ...core.wording import counted
from ...engine.runner import current_runner
from ...fetch.api import LONGEST_API_WAIT, Api
from ...fetch.client import Client, all_of, user_agent
from ...sources.social.base import Gone, Session, Source, Unusable
from ...sources.social.collector import Collector, Deferred, DueThread
from ...sources.social.registry import SOURCES
from ...sources.social.requests import PostUrl, Search
from ...store.database import Row
from ...store.queries.collect_runs import post_addresses
from ..collection.posts import PostIntake

# A repeated search starts this long before the last one, since indexes and archives lag behind the platform.
_OVERLAP = timedelta(days=2)
_HOST_VARIABLES = ("MASTODON_HOST", "LEMMY_HOST", "BLUESKY_HOST")

Asked = tuple[SourceSpec, Search | PostUrl]


@dataclass(frozen=True, slots=True, kw_only=True)
class LiveRun:
    folder: Folder
    settings: Settings
    fetching: FetchSettings
    asked: Sequence[Asked]
    marks: Mapping[str, SourceMark]  # when each source was last collected
    visited: Sequence[Row]
    revisit: bool
    remember: Callable[[SourceSpec], None]  # only after it has worked, so that a typo is not retried
    intake: PostIntake
    outcome: Outcome

    async def gather(self) -> Deferred:
        client = Client(self._with_named_hosts(), self.folder.staging, LONGEST_API_WAIT)
        session = Session(
            api=Api(client),
            settings=self.settings.collect,
            user_agent=user_agent(self.fetching.contact),
            secrets=dict(os.environ),
            note=self.outcome.warnings.append,
        )
        by_source: defaultdict[type[Source], list[Asked]] = defaultdict(list)
        for spec, request in self.asked:
            for source in [request.source] if request.source else SOURCES:
                by_source[source].append((spec, request))
        deferred = Deferred()
        busy = [source for source in SOURCES if source in by_source or self._due(source.name)]
        try:
            await all_of(self._use(source(session), by_source[source], deferred) for source in busy)
        finally:
            await client.close()
        return deferred

    def _with_named_hosts(self) -> FetchSettings:
        services = self.settings.collect
        named = [services.arctic_shift, services.pullpush, services.mastodon_host, services.lemmy_host]
        named += [os.environ.get(name, "") for name in _HOST_VARIABLES]
        named += [r.url for _, r in self.asked if isinstance(r, PostUrl)]
        named += [
            r.query.rpartition("@")[2] for _, r in self.asked if isinstance(r, Search) and "@" in r.query
        ]
        return self.fetching.allowing(*filter(None, named))

    def _due(self, name: str) -> list[DueThread]:
        rows = (row for row in self.visited if self.revisit and row["active"] and row["source"] == name)
        return [DueThread(row["thread_id"], row["post_id"], row["url"], row["followed"]) for row in rows]

    async def _use(self, source: Source, asked: list[Asked], deferred: Deferred) -> None:
        held = partial(post_addresses, self.folder)
        collector = Collector(source, deferred, self.intake.save, self.outcome.warnings.append, held)
        for spec, request in asked:
            label = spec.source if request.source else source.name
            await self._part(label, partial(self._ask, source, collector, spec, request))
        if due := self._due(source.name):
            await self._part(f"the active threads of {source.name}", partial(collector.revisit, due))
        if self.settings.collect.follow_links:
            follow = partial(collector.follow_links, self.marks, self.settings.collect.limit)
            await self._part(f"the links of {source.name}", follow)

    async def _part(self, label: str, work: Callable[[], Awaitable[str | None]]) -> None:
        outcome = await current_runner().source(f"Collect {label}", partial(self._guarded, label, work))
        self.outcome.summary += outcome.summary
        self.outcome.failures += outcome.failures

    async def _guarded(self, label: str, work: Callable[[], Awaitable[str | None]]) -> Outcome:
        try:
            return Outcome(summary=[line] if (line := await work()) else [])
        except (StorageError, OSError):
            raise
        except Exception as error:  # one source must not stop the others
            cause = (
                str(error)
                if isinstance(error, SeedloftError)
                else f"its response could not be read ({error!r})"
            )
            return Outcome(failures=[f"Could not collect {label}: {cause.rstrip('.')}."])

    async def _ask(
        self, source: Source, collector: Collector, spec: SourceSpec, request: Search | PostUrl
    ) -> str | None:
        """Returns a line for the summary."""
        began, key = datetime.now(UTC), f"{source.name} {spec.key}"
        if isinstance(request, PostUrl):
            if self.revisit and key in self.marks:
                return None  # the thread is revisited anyway while it is active
            try:
                found = counted(await collector.thread(request.url), "post")
            except Gone:
                if not self.revisit:
                    raise
                found = "deleted"
            line = f"{spec.source}  {found}"
        else:
            key += f" {request.query}"
            try:
                line = await self._search(source, collector, request, self._window(spec, self.marks.get(key)))
            except Unusable as reason:
                if request.source:
                    raise
                return f"{source.name}  skipped: {reason}"
        self.remember(spec)
        self.intake.save(SourceMark(key, began))
        return line

    def _window(self, spec: SourceSpec, mark: SourceMark | None) -> Window:
        window = spec.window(self.settings.collect.limit)
        if mark is None or (window.since and window.since > mark.collected_at - _OVERLAP):
            return window
        return replace(window, since=mark.collected_at - _OVERLAP)

    async def _search(self, source: Source, collector: Collector, request: Search, window: Window) -> str:
        query = request.query if request.source else source.topic_query(request.query)
        is_over = window.since and window.until and window.since >= window.until
        quiet = {row["thread_id"] for row in self.visited if not row["active"]}
        hits = 0 if is_over else await collector.search(query, window, quiet)
        since = f" since {window.since:%Y-%m-%d}" if window.since else ""
        capped = "; --limit allows no more" if hits == window.limit else ""
        return f"{source.name}:{query}  {counted(hits, 'hit')}{since}{capped}"
