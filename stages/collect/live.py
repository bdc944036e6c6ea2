"""Collecting from live platforms, concurrently."""

import os
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import partial

from ...core.errors import SeedloftError, StorageError
from ...core.events import FAILURE, WARNING, Event, present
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
from .look_ups import LookUps
from .searching import SearchRun


@dataclass(frozen=True, slots=True)
class LiveRun:
    intake: Intake
    settings: Settings
    asked: Sequence[tuple[SourceSpec, Search | PostUrl]]
    marks: Mapping[str, SourceMark]  # when each source was last collected
    visited: Sequence[Row]
    revisit: bool  # the run names no source
    full: bool
    look_ups: LookUps | None
    _by_default: list[Event] = field(default_factory=list)  # from platforms that the curator did not name

    def collect(self, delay: float | None) -> None:
        """Stores the posts, and then erases those that their platform has deleted."""
        folder, deferred = self.intake.folder, Deferred()
        self.intake.progress.begin("Collecting posts")
        run_to_end(self._gather(delay, deferred))
        self.intake.outcome.extend(self._judged())
        self.intake.flush()
        join_threads(folder)
        deleted = deferred.deleted.union(*posts_at(folder, deferred.deleted_urls).values())
        if deleted or deferred.whole:
            erase_deleted(folder, deleted, deferred.whole)

    def _judged(self) -> list[Event]:
        """A platform that the curator did not name fails the run only if none of them answered."""
        events, root = self._by_default, self.intake.folder.root
        is_asked = self.revisit and any(request.platform is None for _, request in self.asked)
        if is_asked and not any(event.kind is CollectEvent.SEARCHED for event in events):
            return [*events, present(CollectEvent.NONE_ANSWERED, root)]
        if any(event.level is FAILURE for event in events):
            events = [replace(event, level=WARNING) if event.level is FAILURE else event for event in events]
            events.append(present(CollectEvent.ASKED_AGAIN, root))
        return events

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
        look_ups = self.look_ups if self.look_ups and self.look_ups.due.get(name) else None
        if not (due or asked or look_ups):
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
        is_named = not self.revisit or any(request.platform for _, request in asked)
        for spec, request in asked:
            label = spec.source if request.platform else name
            ask = partial(self._ask, collector, spec, request)
            await self._part(label, ask, by_default=self.revisit and not request.platform)
        if due:
            revisit = partial(collector.revisit, due, self.marks)
            await self._part(f"the active threads of {name}", revisit, by_default=not is_named)
        if look_ups:
            await self._part(f"the look-ups on {name}", partial(look_ups.on, collector), by_default=True)
        if settings.follow_links:
            follow = partial(collector.follow_links, () if self.full else self.marks, settings.limit)
            await self._part(f"the links of {name}", follow, by_default=not is_named)

    def _communities(self, platform: str) -> list[str]:
        self.intake.flush()
        return communities(self.intake.folder, platform)

    async def _part(
        self, label: str, work: Callable[[], Awaitable[Event | None]], *, by_default: bool
    ) -> None:
        async def guarded() -> Outcome:
            try:
                return Outcome().extend(filter(None, [await work()]))
            except (StorageError, OSError):
                raise
            except SeedloftError as error:
                return Outcome().add(CollectEvent.FAILED, label, cause=error)
            except Exception as error:  # one source must not stop the others
                return Outcome().add(CollectEvent.UNREADABLE, label, error=error)

        events = (await current_runner().source(f"Collect {label}", guarded)).events
        (self._by_default if by_default else self.intake.outcome).extend(events)

    async def _ask(self, collector: Collector, spec: SourceSpec, request: Search | PostUrl) -> Event | None:
        key = f"{collector.name} {spec.key}"
        if isinstance(request, Search):
            try:
                event = await self._search(collector, spec, request, key)
            except Unusable as reason:
                if request.platform:
                    raise
                return present(CollectEvent.SKIPPED, collector.name, reason=reason)
        elif self.revisit and key in self.marks and not self.full:
            return None  # the thread is revisited anyway while it is active
        else:
            event = await self._thread(collector, spec, request)
            self.intake.save(SourceMark(key, datetime.now(UTC)))
        self.intake.remember(spec)
        return event

    async def _thread(self, collector: Collector, spec: SourceSpec, request: PostUrl) -> Event:
        try:
            return present(CollectEvent.THREAD, spec.source, count=await collector.thread(request.url))
        except Gone:
            if not self.revisit:
                raise
            return present(CollectEvent.THREAD_DELETED, spec.source)

    async def _search(self, collector: Collector, spec: SourceSpec, request: Search, key: str) -> Event:
        query = request.query if request.platform else collector.source.topic_query(request.query)
        quiet = {row["thread_id"] for row in self.visited if not row["active"]}
        window = spec.window(self.settings.collect.limit)
        search = SearchRun(collector, self.intake.folder, query, window, quiet)
        return await search.run(f"{key} {request.query}", self.marks, self.full)
