"""The one way to run a job: plan it, run its batches here or on workers, and load their rows."""

import logging
import pickle
import shutil
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from uuid import uuid4

from filelock import FileLock, Timeout

from ..core.errors import UsageError
from ..core.events import SUMMARY, Kind
from ..core.folder import Folder
from ..core.locks import locked
from ..core.models.captures import Purpose
from ..core.progress import SILENT, Outcome, Progress
from ..core.wording import counted
from ..fetch.cookies.jar import Changes, CookieJar
from ..fetch.fetcher import Halted
from ..fetch.host_locks import remove_stale_locks
from ..store.database import visit
from ..store.privacy.withholdings import withheld
from .job import Job, Plan, Planning, Split, Task, jar_of
from .loader import BatchLoader
from .planner import partition, share_out, url_limit
from .pool import Pool, Step, WorkerLost, side_by_side
from .recovery import take_up_abandoned
from .runner import Runner, current_runner
from .worker import Batch, Live, work

_PLANNER = "planner.lock"

_log = logging.getLogger(__name__)


class BatchEvent(Kind):
    SPLIT = SUMMARY, "It grew too large for one worker, and goes on in smaller batches."


def run_job(job: Job, progress: Progress = SILENT) -> None:
    """Needs the collection lock. If a batch keeps losing its worker, that is raised after the others."""
    _log.debug("Starting %s job for %s", "an offline" if job.offline else "a", job.purpose)
    remove_stale_locks(job.folder.staging)
    loader = BatchLoader(job.folder, progress)
    with _scratch(job.folder) as scratch:
        try:
            if isinstance(job.task, Split):
                # Flows show and distribute the batches that fetch, unless all of them ask one web archive.
                # Reading stays on the machine with the WARCs.
                runner = Runner() if job.offline or job.writes == Purpose.RECOVER else current_runner()
                _SplitRun(job, job.task, scratch, runner, loader).run()
            else:
                work(_batch(job, job.task, Planning(job, scratch)), loader.look)
                loader.look(load_now=True)
        except Halted:
            loader.look(load_now=True)
            raise


def _batch(job: Job, task: Task, planning: Planning, hosts: int = 1) -> Batch:
    if job.offline:
        return Batch(job.folder, task, job.unit, planning.captures if job.captures is None else job.captures)
    with visit(job.folder):
        live = Live(
            purpose=job.writes,
            settings=job.settings,
            cookies=jar_of(job.settings),
            captures=planning.captures,
            withheld=withheld(job.folder),  # asked here, so that no stage can forget to
            cut_off=planning.cut_off,
            url_limit=url_limit(hosts),
        )
    return Batch(job.folder, task, job.unit, live)


@dataclass(slots=True)
class _SplitRun:
    job: Job
    split: Split
    scratch: Path
    runner: Runner
    loader: BatchLoader
    lost: list[str] = field(default_factory=list)
    began: datetime = field(default_factory=partial(datetime.now, UTC))
    tables: threading.RLock = field(default_factory=threading.RLock)  # one thread at a time loads or plans

    def run(self) -> None:
        plan, planning = self._plan(None)
        if not plan.sizes:
            return
        with closing(self.runner.pool(self.job.settings)) as pool:
            count = min(pool.size, 1 + plan.extra_workers) if pool.is_local else pool.size
            if self.job.offline:
                batches = share_out(plan.sizes, count)
            else:
                batches = partition(plan.sizes, count, plan.hosts_a_batch)
            _log.debug("Planned %d parts in %d batches", len(plan.sizes), len(batches))
            if len(batches) == 1 and pool.is_local:
                steps = self._run_batch(pool, batches[0], plan, planning, here=True)
            else:
                steps = [partial(self._run_batch, pool, parts, plan, planning) for parts in batches]
            side_by_side(pool, steps, self._load)
        self._load(now=True)
        if self.lost:
            raise WorkerLost(" ".join(self.lost))

    def _plan(self, cut_off: datetime | None) -> tuple[Plan, Planning]:
        with self.tables:
            self._load(now=True)
            plan = self.split.plan(planning := Planning(self.job, self.scratch, cut_off))
            planning.cut_off = plan.cut_off or cut_off
            return plan, planning

    def _run_batch(
        self, pool: Pool, parts: list[str], plan: Plan, planning: Planning, *, here: bool = False
    ) -> list[Step]:
        """Returns the smaller batches that take its place, if it outgrew its worker."""
        others = f" and {counted(len(parts) - 1, 'more host')}" if parts[1:] else ""
        name = f"{self.split.title} {parts[0]}{others}"
        is_retry = is_finished = False

        def attempt() -> None:
            nonlocal plan, planning, is_retry, is_finished
            if is_retry:
                plan, planning = self._plan(self.began)
            is_retry = True
            with self.tables:
                task = plan.task([part for part in parts if part in plan.sizes])
                batch = _batch(self.job, task, planning, len(parts))
            is_finished = work(batch, self._load) if here else self._on_a_worker(pool, batch)

        def report() -> Outcome:
            if not is_finished:
                return Outcome().add(BatchEvent.SPLIT)
            with self.tables:
                self._load(now=True)
                return self.split.report(parts)

        try:
            self.runner.batch(name, attempt, report)
        except WorkerLost as error:
            self.lost.append(f"Could not finish “{name}”. {error}")
            return []
        if is_finished:
            return []
        plan, planning = self._plan(self.began)
        sizes = {part: plan.sizes[part] for part in parts if part in plan.sizes}
        return [
            partial(self._run_batch, pool, half, plan, planning)
            for half in partition(sizes, 2, plan.hosts_a_batch)
        ]

    def _on_a_worker(self, pool: Pool, batch: Batch) -> bool:
        ticket = self.scratch / f"{uuid4().hex}.ticket"
        ticket.touch()
        with self.tables:
            pickled = _Pickled(pickle.dumps(batch))
        try:
            is_finished, cookies = pool.run(_work_once, pickled, ticket)
        except WorkerLost:
            _log.info("A worker was lost; keeping what it had written")
            ticket.unlink(missing_ok=True)
            # The worker may be alive but out of touch, so wait for it to let go of the ticket.
            with locked(ticket.with_suffix(".lock")), self.tables:
                self._load(now=True)
                take_up_abandoned(self.job.folder)
            raise
        with self.tables:
            jar_of(self.job.settings).apply(cookies)
        return is_finished

    def _load(self, *, now: bool = False) -> None:
        with self.tables:
            self.loader.look(load_now=now)


@dataclass(frozen=True, slots=True)
class _Pickled:
    """The standard pickler is many times faster than a pool's."""

    batch: bytes = field(repr=False)  # it holds the login, and Dask logs the arguments of a call that fails


def _work_once(pickled: _Pickled, ticket: Path) -> tuple[bool, Changes]:
    """Runs a batch unless its ticket is used up. Returns whether it was finished, and the cookies it set.

    Dask runs a lost call again by itself, with a capture index that lacks what the first try fetched.
    """
    if not ticket.parent.is_dir():
        raise UsageError(
            f"A worker cannot see {ticket.parents[2]}. Give every machine the collection at that path."
        )
    if not ticket.exists():
        raise WorkerLost("A worker of the cluster was lost. Run the flow again to carry on.")
    with FileLock(ticket.with_suffix(".lock")):
        ticket.unlink()
        batch: Batch = pickle.loads(pickled.batch)
        jar = batch.source.cookies if isinstance(batch.source, Live) else CookieJar()
        before = jar.snapshot()
        is_finished = work(batch, is_wanted=partial(_is_held, ticket.with_name(_PLANNER)))
        return is_finished, jar.changes_since(before)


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
    """A folder for the job. Workers watch its lock, and so stop when this process ends, however it ends."""
    scratch = folder.staging / f"plan-{uuid4().hex[:8]}"
    scratch.mkdir()
    try:
        with FileLock(scratch / _PLANNER):
            yield scratch
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
