"""Collecting from live platforms, concurrently."""

import os
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import partial

from ...core.errors import SeedloftError, StorageError
from ...core.events import Event, present
from ...core.models.social import SourceMark
from ...core.progress import Outcome
from ...core.settings import Settings, SourceSpec
from ...engine.job import fetch_settings
from ...engine.runner import current_runner
from ...fetch.api import LONGEST_API_WAIT, Api
from ...fetch.client import Client, all_of, run_to_end, user_agent
from ...sources.social.base import Gone, Session, Unusable
from ...sources.social.collector import Collector, Deferred
from ...sources.social.registry import Platform, live_platforms
from ...sources.social.requests import PostUrl, Search
from ...store.database import Row
from ...store.privacy.erasure import erase_deleted
from ...store.queries.social import communities, join_threads, post_urls
from ..events.collect import CollectEvent
from ..forget import posts_at
from .intake import Intake

# A repeated search starts this long before the last one, since indexes and archives lag behind the platform.
_OVERLAP = timedelta(days=2)


@dataclass(frozen=True, slots=True)
class LiveRun:
    intake: Intake
    settings: Settings
    asked: Sequence[tuple[SourceSpec, Search | PostUrl]]
    marks: Mapping[str, SourceMark]  # when each source was last collected
    visited: Sequence[Row]
    revisit: bool
    look_up: Callable[[Collector], Awaitable[Event | None]] | None = None  # run after a platform's searches

    def collect(self, delay: float | None) -> None:
        """Stores the posts, and then erases those that their platform has deleted."""
        folder, deferred = self.intake.folder, Deferred()
        self.intake.progress.begin("Collecting posts")
        run_to_end(self._gather(delay, deferred))
        self.intake.flush()
        join_threads(folder)
        deleted = deferred.deleted.union(*posts_at(folder, deferred.deleted_urls).values())
        if deleted or deferred.whole:
            erase_deleted(folder, deleted, deferred.whole)

    async def _gather(self, delay: float | None, deferred: Deferred) -> None:
        fetching = fetch_settings(self.settings, delay).allowing(*self._named_hosts())
        client = Client(fetching, self.intake.folder.staging, LONGEST_API_WAIT)
        try:
            await all_of(self._use(platform, Api(client), deferred) for platform in live_platforms())
        finally:
            await client.close()

    def _named_hosts(self) -> Iterator[str]:
        """The hosts that the curator named, which the SSRF guard lets through."""
        for platform in live_platforms():
            yield from platform.named_servers(self.settings.collect, os.environ)
        for _, request in self.asked:
            if isinstance(request, PostUrl):
                yield request.url
            elif "@" in request.query and (host := request.query.rpartition("@")[2]):
                yield host

    async def _use(self, platform: Platform, api: Api, deferred: Deferred) -> None:
        name, settings, note = platform.name, self.settings.collect, self.intake.outcome.warn
        asked = [(spec, request) for spec, request in self.asked if request.platform in (platform, None)]
        due = [row for row in self.visited if self.revisit and row["active"] and row["source"] == name]
        if not (due or asked or self.look_up):
            return
        session = Session(
            api=api,
            settings=settings,
            server=platform.server_in(settings),
            user_agent=user_agent(self.settings.fetch.contact),
            secrets=platform.secrets_in(os.environ),
            note=note,
            communities=partial(self._communities, name),
            place=self.settings.about.place,
            contact=self.settings.fetch.contact,
            say=self.intake.progress.say,
        )
        held = partial(post_urls, self.intake.folder)
        collector = Collector(name, platform.source_class()(session), deferred, self.intake.save, held)
        for spec, request in asked:
            label = spec.source if request.platform else name
            await self._part(label, partial(self._ask, collector, spec, request))
        if due:
            await self._part(f"the active threads of {name}", partial(collector.revisit, due))
        if self.look_up:
            await self._part(f"the look-ups on {name}", partial(self.look_up, collector))
        if settings.follow_links:
            follow = partial(collector.follow_links, self.marks, settings.limit)
            await self._part(f"the links of {name}", follow)

    def _communities(self, platform: str) -> list[str]:
        self.intake.flush()
        return communities(self.intake.folder, platform)

    async def _part(self, label: str, work: Callable[[], Awaitable[Event | None]]) -> None:
        async def guarded() -> Outcome:
            try:
                return Outcome().extend(filter(None, [await work()]))
            except (StorageError, OSError):
                raise
            except SeedloftError as error:
                return Outcome().add(CollectEvent.FAILED, label, cause=error)
            except Exception as error:  # one source must not stop the others
                return Outcome().add(CollectEvent.UNREADABLE, label, error=error)

        self.intake.outcome.extend((await current_runner().source(f"Collect {label}", guarded)).events)

    async def _ask(self, collector: Collector, spec: SourceSpec, request: Search | PostUrl) -> Event | None:
        began, key = datetime.now(UTC), f"{collector.name} {spec.key}"
        if isinstance(request, PostUrl):
            if self.revisit and key in self.marks:
                return None  # the thread is revisited anyway while it is active
            try:
                event = present(CollectEvent.THREAD, spec.source, count=await collector.thread(request.url))
            except Gone:
                if not self.revisit:
                    raise
                event = present(CollectEvent.THREAD_DELETED, spec.source)
        else:
            key += f" {request.query} {collector.source.scope()}".rstrip()
            try:
                event = await self._search(collector, spec, request, self.marks.get(key))
            except Unusable as reason:
                if request.platform:
                    raise
                return present(CollectEvent.SKIPPED, collector.name, reason=reason)
        self.intake.remember(spec)
        self.intake.save(SourceMark(key, began))
        return event

    async def _search(
        self, collector: Collector, spec: SourceSpec, request: Search, mark: SourceMark | None
    ) -> Event:
        window = spec.window(self.settings.collect.limit)
        if mark and not (window.since and window.since > mark.collected_at - _OVERLAP):
            window = replace(window, since=mark.collected_at - _OVERLAP)
        query = request.query if request.platform else collector.source.topic_query(request.query)
        is_over = window.since and window.until and window.since >= window.until
        quiet = {row["thread_id"] for row in self.visited if not row["active"]}
        hits = 0 if is_over else await collector.search(query, window, quiet)
        return present(CollectEvent.SEARCHED, f"{collector.name}:{query}", hits=hits, window=window)
