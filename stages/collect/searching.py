"""One search in one run: which window it asks for, and how much of that may be marked as done."""

from collections.abc import AsyncIterator, Collection, Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta

from ...core.events import Event, present
from ...core.folder import Folder
from ...core.models.social import Post, SourceMark, Window
from ...sources.social.collector import Collector
from ...store.queries.social import collected_posts
from ..events.collect import CollectEvent

# A repeated search starts this long before the last one, since indexes and archives lag behind the platform.
_OVERLAP = timedelta(days=2)


@dataclass(slots=True)
class SearchRun:
    """A first search takes the best hits, up to the limit. A repeated one owes every hit since its mark."""

    collector: Collector
    folder: Folder
    query: str
    wanted: Window
    quiet: Collection[str]  # threads that need not be fetched again
    _hits: set[str] = field(default_factory=set)
    _new: int = 0
    _is_at_limit: bool = False
    _has_older: bool = False  # some hits are from before the repeated search's window

    async def run(self, key: str, marks: Mapping[str, SourceMark], full: bool) -> Event:
        began, coverage, tried_key = datetime.now(UTC), self.collector.source.coverage, f"{key} tried"
        done = marks[key].collected_at if key in marks else None
        is_repeated = done is not None and not full
        window = self._after(done) if done and is_repeated else self.wanted
        coverage.clear()
        await (self._take_again(window, marks[key]) if is_repeated else self._take_best())
        has_more = self._is_at_limit
        if coverage.is_partial:
            # A search that is cut short may give the same hits every time, and so would never find new ones.
            recent = self._after(marks[tried_key].collected_at) if tried_key in marks else window
            if recent.since and (not window.since or recent.since > window.since):
                self._is_at_limit = False
                await self._take_new(recent)
                if self._is_at_limit:
                    began = marks[tried_key].collected_at
            self.collector.save(SourceMark(tried_key, began))
        elif not (done and has_more):  # else some of the hits that are left may be newer than the mark
            reached = min(began, coverage.end or began)
            searched = " ".join(sorted(coverage.communities)) or None
            self.collector.save(SourceMark(key, max(reached, done or reached), searched))
        return present(
            CollectEvent.SEARCHED,
            f"{self.collector.name}:{self.query}",
            hits=len(self._hits),
            since=self.wanted.since if self._has_older else window.since,
            remarks=coverage.remarks,
            is_partial=coverage.is_partial,
            is_at_limit=has_more,
            is_repeated=is_repeated,
        )

    def _after(self, mark: datetime) -> Window:
        since = mark - _OVERLAP
        return replace(self.wanted, since=max(since, self.wanted.since or since), limit=None)

    async def _take_best(self) -> None:
        found = self._counted(self.collector.source.search(self.query, self.wanted))
        hits = await self.collector.take(found, self.quiet, self.wanted.limit)
        self._is_at_limit = hits == self.wanted.limit

    async def _take_again(self, window: Window, mark: SourceMark) -> None:
        """The mark holds only for the communities that it names. Any others get a first search."""
        coverage, marked = self.collector.source.coverage, (mark.fingerprint or "").split()
        coverage.communities.update(marked)
        await self._take_new(window)
        if coverage.communities:
            coverage.communities.intersection_update(marked)
            has_more, had = self._is_at_limit, len(self._hits)
            await self._take_best()
            self._is_at_limit, self._has_older = has_more, len(self._hits) > had

    async def _take_new(self, window: Window) -> None:
        if window.since and not (window.until and window.since >= window.until):
            self.collector.source.coverage.communities.clear()
            held = collected_posts(self.folder, self.collector.name, window.since)
            found = self._until_limit(self.collector.source.search(self.query, window), held | self._hits)
            await self.collector.take(self._counted(found), self.quiet)

    async def _until_limit(self, found: AsyncIterator[Post], held: set[str]) -> AsyncIterator[Post]:
        """Only hits that are not yet held count, so each run gets further than the one before."""
        async for hit in found:
            if not (hit.id in held or self.collector.has_read(hit)):
                if self._new == self.wanted.limit:
                    self._is_at_limit = True
                    return
                self._new += 1
            yield hit

    async def _counted(self, found: AsyncIterator[Post]) -> AsyncIterator[Post]:
        async for hit in found:
            self._hits.add(hit.id)
            yield hit
