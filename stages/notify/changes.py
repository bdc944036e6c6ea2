"""Deciding what has changed since the last run. It does no I/O."""

from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from hashlib import sha256

from ...core.errors import SeedloftError
from ...core.events import FAILURE, Message
from ...core.models.recrawl import Flag, QueuedRecrawl
from ...core.progress import Outcome
from ...core.urls import hostname, registered_domain
from ..events.notify import NotifyEvent

STARTING = "starting"  # stands for a job, when the collection cannot be opened or no run can begin
NETWORK = "network"  # stands for a job, when no site answers
NEVER = datetime.min.replace(tzinfo=UTC)

Failing = dict[str, list[str] | None]  # for each job, the marks of what it failed on; None if it works

_DEAD = (Flag.DIED, Flag.PARKED, Flag.HACKED)
_MANY_SITES = 3  # so many do not fall silent together by chance


@dataclass(slots=True)
class Changes:
    failed: dict[str, list[str]] = field(default_factory=dict)  # the jobs that began to fail, and why
    mended: list[str] = field(default_factory=list)
    lost: list[QueuedRecrawl] = field(default_factory=list)
    back: list[QueuedRecrawl] = field(default_factory=list)
    held: Container[str] = ()  # the URLs of which the archive has a capture

    def note_jobs(self, before: Failing, outcomes: Mapping[str, Outcome], unmended: Iterable[str]) -> Failing:
        """A job goes on failing while a blog that it failed on is `unmended`, though this run skipped it."""
        after, waiting = dict(before), set(map(mark, unmended))
        for job, outcome in outcomes.items():
            earlier = before.get(job)
            causes = waiting.intersection(earlier or ())
            causes |= {mark(event.subject or "") for event in outcome.events if event.level is FAILURE}
            if causes or earlier:
                after[job] = sorted(causes) or None
            if causes and not earlier:
                self.failed[job] = outcome.failures
            elif earlier and not causes:
                self.mended.append(job)
        return after

    def note_pages(
        self, before: Iterable[str], queue: Sequence[QueuedRecrawl], named: Container[str]
    ) -> list[str]:
        """Returns the marks of all that is dead. One that has left the queue, as by a rejection, stays so."""
        dead = set(before)
        for page in queue:
            key = mark(f"{page.kind} {page.url}")
            if key not in dead and _is_dead(page, page.url in named):
                self.lost.append(page)
                dead.add(key)
            elif key in dead and page.checked_at and not page.failing_since:
                self.back.append(page)
                dead.remove(key)
        return sorted(dead)


def is_cut_off(queue: Sequence[QueuedRecrawl], silent: Container[str]) -> bool:
    """Whether seeds seem dead only because this machine has lost its network.

    `silent` has the failing seeds that no site has said are gone.
    """
    last_answer = max((page.checked_at or NEVER for page in queue if not page.failing_since), default=NEVER)
    since_then = [
        page for page in queue if page.url in silent and (page.failing_since or NEVER) > last_answer
    ]
    sites = {registered_domain(hostname(page.url)) for page in since_then}
    return len(sites) >= _MANY_SITES and any(page.flag == Flag.DIED for page in since_then)


def job_name(stage: str, named: Iterable[str] = ()) -> str:
    """A command that names its sources is a job of its own, so that one does not mend another's failure."""
    return f"{stage} {mark(names)}" if (names := " ".join(sorted(named))) else stage


def stage_of(job: str) -> str:
    return job.partition(" ")[0]


def _is_dead(page: QueuedRecrawl, is_named: bool) -> bool:
    """A blog that the curator named fails the harvest at once. Any other has a second visit's grace."""
    if page.kind == "seed":
        return page.flag in _DEAD
    return page.failing_since is not None and (is_named or page.failing_since != page.checked_at)


def mark(text: str) -> str:
    """Stands for a URL, which may have a token or be withheld later."""
    return sha256(text.encode(errors="replace")).hexdigest()[:16]


def failure_of(error: Exception) -> Outcome:
    if isinstance(error, SeedloftError):
        return Outcome().add(Message.ERROR, text=error)
    return Outcome().add(NotifyEvent.CRASHED, fault=type(error).__name__, text=error)
