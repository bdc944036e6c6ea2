"""Recrawl intervals for blogs and seeds, learned from what each visit found."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Literal, Self

from ..settings import RevisitSettings

RECAPTURE = "recapture"  # the purpose of the WARCs that hold later visits to captured seeds
# A visit is due this fraction early, or a scheduled run that just misses it would delay it a whole period.
_EARLY = 0.1
_MOST_DOUBLINGS = 20


@dataclass(frozen=True, kw_only=True)
class RecrawlState:
    """What the visits to one URL have shown so far."""

    url: str
    checked_at: datetime
    wait: float = 0  # seconds; the learned recrawl interval, which failures do not change
    failures: int = 0  # visits in a row that did not find it
    failing_since: datetime | None = None
    problem: str | None = None

    def found(self, at: datetime, changes: int, bounds: RevisitSettings) -> Self:
        """One change halves the interval, two cut it to a third. With none, it grows by half the gap."""
        wait, quiet = _within(self.wait, bounds), max(0, (at - self.checked_at).total_seconds())
        wait = _within(wait / (1 + changes) if changes else wait + quiet / 2, bounds)
        return replace(self, checked_at=at, wait=wait, failures=0, failing_since=None, problem=None)

    def failed(self, at: datetime, problem: str) -> Self:
        since = self.failing_since or at
        return replace(self, checked_at=at, failures=self.failures + 1, failing_since=since, problem=problem)

    def due_at(self, bounds: RevisitSettings) -> datetime:
        """After a failure the URL is retried soon, and then half as often each time."""
        backing_off = bounds.shortest.total_seconds() * 2 ** min(self.failures - 1, _MOST_DOUBLINGS)
        wait = _within(backing_off if self.failures else self.wait, bounds)
        return self.checked_at + timedelta(seconds=wait)


def _within(seconds: float, bounds: RevisitSettings) -> float:
    """Clamp an interval. `shortest` wins, since a user may set it above the default `longest`."""
    return max(min(seconds, bounds.longest.total_seconds()), bounds.shortest.total_seconds())


def is_due(state: RecrawlState | None, bounds: RevisitSettings, now: datetime) -> bool:
    if state is None or state.checked_at > now:  # a wrong clock must not put off recrawls for ever
        return True
    return now - state.checked_at >= (state.due_at(bounds) - state.checked_at) * (1 - _EARLY)


@dataclass(frozen=True, kw_only=True)
class BlogRecrawl(RecrawlState):
    posts: int | None = None  # with its declared records; None until a harvest has reached its end
    comments: int = 0

    def counted(
        self, at: datetime, posts: int, comments: int, newest: datetime | None, bounds: RevisitSettings
    ) -> Self:
        """Each new post is one change; new comments together are one. The first gap runs from `newest`."""
        if self.posts is None:
            state = replace(self, checked_at=newest or at, wait=0).found(at, 0, bounds)
        else:
            state = self.found(at, max(posts - self.posts, comments > self.comments), bounds)
        return replace(state, posts=posts, comments=comments)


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
    passages: tuple[int, ...] = ()  # hashes of its text's passages, as of its last change
    times_gone: int = 0  # of the failures, those in which the site said that it has no such page
    flag: str | None = None
    flag_reason: str | None = None
    flagged_since: datetime | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class QueuedRecrawl:
    """An entry of the recrawl queue. The times are None for what has never been visited."""

    kind: Literal["blog", "seed"]
    url: str
    due: bool
    checked_at: datetime | None = None
    due_at: datetime | None = None
    problem: str | None = None
    failing_since: datetime | None = None
    flag: str | None = None
