"""A phase of fetching: hosts shared out in batches, each of which is redone if its worker is lost."""

import math
import pickle
import shutil
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import TypeVar
from uuid import uuid4

from filelock import FileLock, Timeout

from ..core.errors import UsageError
from ..core.folder import Folder
from ..core.locks import locked
from ..core.progress import Outcome, Progress
from ..core.settings import FetchSettings
from ..core.urls import bare_host
from ..core.wording import counted
from ..fetch.host_locks import remove_stale_locks
from ..store.privacy.withholdings import withheld
from .job import Job, share_out, work
from .loader import BatchLoader
from .pool import Pool, Step, WorkerLost, side_by_side
from .recovery import take_up_abandoned
from .runner import current_runner

T = TypeVar("T")

# A process can keep about this many hosts busy at the usual pace, and hold this many addresses.
HOSTS_A_BATCH = 250
ADDRESSES_A_BATCH = 100_000
_PLANNER = "planner.lock"


@dataclass(frozen=True, slots=True, kw_only=True)
class Plan:
    """The work of a phase, as the tables now show it."""

    sizes: Mapping[str, int]  # each host that has work, and about how many addresses
    job: Callable[[Sequence[str]], Job]  # for some of those hosts
    worth_adding: int  # how many processes beyond the first would repay their start
    cut_off: datetime | None = None  # what has been answered since then is not asked again


# It is given a folder for its scratch files and, if some of the work was cut off, when that began.
Planner = Callable[[Path, datetime | None], Plan]


def run_phase(
    folder: Folder,
    settings: FetchSettings,
    doing: str,
    planner: Planner,
    progress: Progress,
    report: Callable[[Sequence[str]], Outcome] = lambda _hosts: Outcome(),
) -> None:
    """Call with the work lock held. If a batch keeps losing its worker, that is raised after the rest."""
    remove_stale_locks(folder.staging)
    with _scratch(folder) as scratch:
        if not (plan := planner(scratch, None)).sizes:
            return
        with closing(current_runner().pool(settings)) as pool:
            phase = _Phase(folder, scratch, doing, planner, report, pool, BatchLoader(folder, progress))
            phase.run(plan)
    if phase.lost:
        raise WorkerLost(" ".join(phase.lost))


def grouped_by_host(items: Iterable[T], url_of: Callable[[T], str]) -> dict[str, list[T]]:
    groups: dict[str, list[T]] = {}
    for item in items:
        groups.setdefault(bare_host(url_of(item)), []).append(item)
    return groups


def plan_by_host(
    items: Sequence[T], url_of: Callable[[T], str], job: Callable[[list[T]], Job], worth_a_process: int
) -> Plan:
    """For work that is a list of addresses. `job` is given those of some hosts."""
    by_host = grouped_by_host(items, url_of)
    return Plan(
        sizes={host: len(on_host) for host, on_host in by_host.items()},
        job=lambda hosts: job([item for host in hosts for item in by_host[host]]),
        worth_adding=len(items) // worth_a_process,
    )


def partition(sizes: Mapping[str, int], at_least: int) -> list[list[str]]:
    """Whole hosts in batches of like size, no more of them than the limits ask for."""
    load = sum(min(size, ADDRESSES_A_BATCH) for size in sizes.values())
    count = max(at_least, math.ceil(len(sizes) / HOSTS_A_BATCH), math.ceil(load / ADDRESSES_A_BATCH))
    return share_out(sizes, count, HOSTS_A_BATCH)


@dataclass(slots=True)
class _Phase:
    folder: Folder
    scratch: Path
    doing: str
    planner: Planner
    report: Callable[[Sequence[str]], Outcome]
    pool: Pool
    intake: BatchLoader
    lost: list[str] = field(default_factory=list)
    began: datetime = field(default_factory=partial(datetime.now, UTC))
    tables: threading.RLock = field(default_factory=threading.RLock)  # one thread at a time is the loader

    def run(self, plan: Plan) -> None:
        at_least = min(self.pool.size, 1 + plan.worth_adding) if self.pool.is_local else self.pool.size
        batches = partition(plan.sizes, at_least)
        if len(batches) == 1 and self.pool.is_local:
            steps = self._batch(batches[0], plan, here=True)
        else:
            steps = [partial(self._batch, hosts, plan) for hosts in batches]
        side_by_side(self.pool, steps, self._look)
        self._look(load_now=True)

    def _batch(self, hosts: list[str], plan: Plan, *, here: bool = False) -> list[Step]:
        """Returns the smaller batches that take its place, if it outgrew its worker."""
        others = f" and {counted(len(hosts) - 1, 'more host')}" if hosts[1:] else ""
        name = f"{self.doing} {hosts[0]}{others}"
        endings: list[bool] = []
        plans = [plan]

        def attempt() -> None:
            job = self._job(plans.pop() if plans else self._plan_again(), hosts)
            endings.append(work(job, self._look) if here else self._on_a_worker(job))

        def report() -> Outcome:
            if not endings[-1]:
                return Outcome(summary=["It grew too large for one worker, and goes on in smaller batches."])
            with self.tables:
                self._look(load_now=True)
                return self.report(hosts)

        try:
            current_runner().batch(name, attempt, report)
        except WorkerLost as error:
            self.lost.append(f"Could not finish “{name}”. {error}")
            return []
        if endings[-1]:
            return []
        plan = self._plan_again()
        sizes = {host: plan.sizes[host] for host in hosts if host in plan.sizes}
        return [partial(self._batch, part, plan) for part in partition(sizes, 2)]

    def _job(self, plan: Plan, hosts: list[str]) -> Job:
        with self.tables:
            job = plan.job([host for host in hosts if host in plan.sizes])
            room = 2 * ADDRESSES_A_BATCH if len(hosts) > 1 else math.inf
            return replace(job, withheld=withheld(self.folder), room=room, cut_off=plan.cut_off)

    def _plan_again(self) -> Plan:
        with self.tables:
            self._look(load_now=True)
            plan = self.planner(self.scratch, self.began)
        return replace(plan, cut_off=plan.cut_off or self.began)

    def _on_a_worker(self, job: Job) -> bool:
        ticket = self.scratch / f"{uuid4().hex}.ticket"
        ticket.touch()
        try:  # the standard pickler is many times faster than a pool's
            return self.pool.run(_work_once, pickle.dumps(job), ticket)
        except WorkerLost:
            ticket.unlink(missing_ok=True)
            with locked(ticket.with_suffix(".lock")), self.tables:  # it may be alive, but out of touch
                self._look(load_now=True)
                take_up_abandoned(self.folder)
            raise

    def _look(self, *, load_now: bool = False) -> None:
        with self.tables:
            self.intake.look(load_now=load_now)


def _work_once(pickled: bytes, ticket: Path) -> bool:
    """A cluster starts a lost call again unasked, but its snapshot lacks what was fetched since."""
    if not ticket.parent.is_dir():
        raise UsageError(
            f"A worker cannot see {ticket.parents[2]}. Give every machine the collection at that path."
        )
    if not ticket.exists():
        raise WorkerLost("A worker of the cluster was lost. Run the flow again to carry on.")
    with FileLock(ticket.with_suffix(".lock")):
        ticket.unlink()
        return work(pickle.loads(pickled), is_wanted=partial(_is_held, ticket.with_name(_PLANNER)))


def _is_held(lock: Path) -> bool:
    if not lock.parent.is_dir():
        return False
    try:
        with FileLock(lock, timeout=0):
            return False
    except Timeout:
        return True


@contextmanager
def _scratch(folder: Folder) -> Iterator[Path]:
    """Workers stop when its lock is free, which it is as soon as this process ends, however that happens."""
    scratch = folder.staging / f"plan-{uuid4().hex[:8]}"
    scratch.mkdir()
    try:
        with FileLock(scratch / _PLANNER):
            yield scratch
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
