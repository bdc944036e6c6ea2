"""Collecting from live platforms, concurrently."""

import os
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import partial

from ...core.errors import SeedloftError, StorageError
from ...core.folder import Folder
from ...core.models.social import SourceMark, Window
from ...core.progress import Outcome, Progress
from ...core.settings import Settings, SourceSpec
from ...core.wording import counted
from ...engine.job import fetch_settings
from ...engine.runner import current_runner
from ...fetch.api import LONGEST_API_WAIT, Api
from ...fetch.client import Client, all_of, run_to_end, user_agent
from ...sources.social.base import Gone, Session, Unusable
from ...sources.social.collector import Collector, Deferred, DueThread
from ...sources.social.registry import Platform, live_platforms
from ...sources.social.requests import PostUrl, Search
from ...store.database import Row
from ...store.privacy.erasure import erase_deleted
from ...store.queries.collect_runs import post_addresses
from ...store.queries.social import join_threads
from ..collection.posts import PostIntake
from ..forget import posts_at

# A repeated search starts this long before the last one, since indexes and archives lag behind the platform.
_OVERLAP = timedelta(days=2)

Asked = tuple[SourceSpec, Search | PostUrl]


@dataclass(frozen=True, slots=True, kw_only=True)
class LiveRun:
    folder: Folder
    settings: Settings
    delay: float | None
    asked: Sequence[Asked]
    marks: Mapping[str, SourceMark]  # when each source was last collected
    visited: Sequence[Row]
    revisit: bool
    remember: Callable[[SourceSpec], None]  # only after it has worked, so that a typo is not retried
    intake: PostIntake
    outcome: Outcome

    def collect(self, progress: Progress) -> None:
        """Stores the posts, and then erases those that their platform has deleted."""
        progress.begin("Collecting posts")
        deferred = run_to_end(self._gather())
        self.intake.flush()
        join_threads(self.folder)
        deleted = deferred.deleted.union(*posts_at(self.folder, deferred.deleted_urls).values())
        if deleted or deferred.whole:
            erase_deleted(self.folder, deleted, deferred.whole)

    async def _gather(self) -> Deferred:
        fetching = fetch_settings(self.settings, self.delay).allowing(*self._named_hosts())
        client = Client(fetching, self.folder.staging, LONGEST_API_WAIT)
        api, deferred = Api(client), Deferred()
        try:
            await all_of(self._use(platform, api, deferred) for platform in live_platforms())
        finally:
            await client.close()
        return deferred

    def _named_hosts(self) -> Iterator[str]:
        """The hosts that the curator named, which the SSRF guard lets through."""
        for platform in live_platforms():
            yield from platform.named_servers(self.settings.collect, os.environ)
        for _, request in self.asked:
            if isinstance(request, PostUrl):
                yield request.url
            elif "@" in request.query and (host := request.query.rpartition("@")[2]):
                yield host

    def _due(self, name: str) -> list[DueThread]:
        rows = (row for row in self.visited if self.revisit and row["active"] and row["source"] == name)
        return [DueThread(row["thread_id"], row["post_id"], row["url"], row["followed"]) for row in rows]

    async def _use(self, platform: Platform, api: Api, deferred: Deferred) -> None:
        name, settings, note = platform.name, self.settings.collect, self.outcome.warnings.append
        asked = [(spec, request) for spec, request in self.asked if request.platform in (platform, None)]
        if not (due := self._due(name)) and not asked:
            return
        session = Session(
            api=api,
            settings=settings,
            server=platform.server_in(settings),
            user_agent=user_agent(self.settings.fetch.contact),
            secrets=platform.secrets_in(os.environ),
            note=note,
        )
        source = platform.source_class()(session)
        collector = Collector(
            name, source, deferred, self.intake.save, note, partial(post_addresses, self.folder)
        )
        for spec, request in asked:
            await self._part(
                spec.source if request.platform else name, partial(self._ask, collector, spec, request)
            )
        if due:
            await self._part(f"the active threads of {name}", partial(collector.revisit, due))
        if settings.follow_links:
            await self._part(
                f"the links of {name}", partial(collector.follow_links, self.marks, settings.limit)
            )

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

    async def _ask(self, collector: Collector, spec: SourceSpec, request: Search | PostUrl) -> str | None:
        """Returns a line for the summary."""
        began, key = datetime.now(UTC), f"{collector.name} {spec.key}"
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
                line = await self._search(collector, request, self._window(spec, self.marks.get(key)))
            except Unusable as reason:
                if request.platform:
                    raise
                return f"{collector.name}  skipped: {reason}"
        self.remember(spec)
        self.intake.save(SourceMark(key, began))
        return line

    def _window(self, spec: SourceSpec, mark: SourceMark | None) -> Window:
        window = spec.window(self.settings.collect.limit)
        if mark is None or (window.since and window.since > mark.collected_at - _OVERLAP):
            return window
        return replace(window, since=mark.collected_at - _OVERLAP)

    async def _search(self, collector: Collector, request: Search, window: Window) -> str:
        query = request.query if request.platform else collector.source.topic_query(request.query)
        is_over = window.since and window.until and window.since >= window.until
        quiet = {row["thread_id"] for row in self.visited if not row["active"]}
        hits = 0 if is_over else await collector.search(query, window, quiet)
        since = f" since {window.since:%Y-%m-%d}" if window.since else ""
        capped = "; --limit allows no more" if hits == window.limit else ""
        return f"{collector.name}:{query}  {counted(hits, 'hit')}{since}{capped}"
