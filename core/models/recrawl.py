"""When to return to a blog or a seed, learned from what each visit found."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Literal, Self

from ..settings import RevisitSettings

RECAPTURE = "recapture"  # the purpose of the WARCs that hold later visits to captured seeds
# A run comes round a little sooner than its last visit did, and must not leave that for a whole round more.
_EARLY = 0.1
_MOST_DOUBLINGS = 20


@dataclass(frozen=True, kw_only=True)
class RecrawlState:
    """What the visits to one address have shown so far."""

    url: str
    checked_at: datetime
    wait: float = 0  # seconds; the learned pause between visits, which failures leave as it is
    failures: int = 0  # visits in a row that did not find it
    failing_since: datetime | None = None
    problem: str | None = None

    def found(self, at: datetime, changes: int, bounds: RevisitSettings) -> Self:
        """A change halves the wait, two cut it to a third, and so on. Half of any quiet time is added."""
        wait, quiet = _within(self.wait, bounds), max(0, (at - self.checked_at).total_seconds())
        wait = _within(wait / (1 + changes) if changes else wait + quiet / 2, bounds)
        return replace(self, checked_at=at, wait=wait, failures=0, failing_since=None, problem=None)

    def failed(self, at: datetime, problem: str) -> Self:
        since = self.failing_since or at
        return replace(self, checked_at=at, failures=self.failures + 1, failing_since=since, problem=problem)

    def due_at(self, bounds: RevisitSettings) -> datetime:
        """After a failure it is tried soon, and then half as often each time."""
        backing_off = bounds.shortest.total_seconds() * 2 ** min(self.failures - 1, _MOST_DOUBLINGS)
        wait = _within(backing_off if self.failures else self.wait, bounds)
        return self.checked_at + timedelta(seconds=wait)


def _within(seconds: float, bounds: RevisitSettings) -> float:
    """If only `shortest` is set, it may be above the usual `longest`."""
    return max(min(seconds, bounds.longest.total_seconds()), bounds.shortest.total_seconds())


def is_due(watch: RecrawlState | None, bounds: RevisitSettings, now: datetime) -> bool:
    if watch is None or watch.checked_at > now:  # a clock that was wrong must not end the visits
        return True
    return now - watch.checked_at >= (watch.due_at(bounds) - watch.checked_at) * (1 - _EARLY)


@dataclass(frozen=True, kw_only=True)
class BlogRecrawl(RecrawlState):
    posts: int | None = None  # with its declared records; None until a harvest has reached its end
    comments: int = 0

    def counted(
        self, at: datetime, posts: int, comments: int, newest: datetime | None, bounds: RevisitSettings
    ) -> Self:
        """Each new post is a change, and new comments are one. At first it has been quiet since `newest`."""
        if self.posts is None:
            watch = replace(self, checked_at=newest or at, wait=0).found(at, 0, bounds)
        else:
            watch = self.found(at, max(posts - self.posts, comments > self.comments), bounds)
        return replace(watch, posts=posts, comments=comments)


class Flag(StrEnum):
    DIED = "died"
    PARKED = "parked"
    HACKED = "hacked"
    DRIFTED = "drifted"


@dataclass(frozen=True, kw_only=True)
class SeedRecrawl(RecrawlState):
    record_id: str | None = None  # the last good capture
    first_terms: str = ""  # this and the next are of the first good capture
    was_spam: bool = False
    changed_at: datetime | None = None
    passages: tuple[int, ...] = ()  # of its text when that last changed
    times_gone: int = 0  # of the failures, those in which the site said that it has no such page
    flag: str | None = None
    flag_reason: str | None = None
    flagged_since: datetime | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class QueuedRecrawl:
    """A line of the agenda. The times are None for what has never been visited."""

    kind: Literal["blog", "seed"]
    url: str
    due: bool
    checked_at: datetime | None = None
    due_at: datetime | None = None
    problem: str | None = None
    failing_since: datetime | None = None
    flag: str | None = None
