"""`seedloft serve`: a thread for each collection hands its due runs to Prefect's runner, one at a time.

Left to poll by itself, the runner would start a process for every missed run, in no fixed order of
jobs, and would not take up a changed schedule.
"""

import asyncio
import os
import re
import threading
from collections.abc import Mapping, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import suppress
from contextvars import copy_context
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any
from uuid import UUID

import httpx
from prefect import Flow, schedules
from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas.responses import FlowRunResponse
from prefect.exceptions import ObjectNotFound
from prefect.runner import Runner
from prefect.settings import get_current_settings
from prefect.states import Cancelled
from prefect.types.entrypoint import EntrypointType

from ..core.errors import SeedloftError
from ..core.events import Message
from ..core.folder import Folder
from ..core.privacy.redaction import redact
from ..core.progress import Outcome, Progress
from ..core.settings.schedules import Cron, Interval
from ..core.wording import counted
from ..engine.pool import terminal_signals_blocked
from ..stages.collection import open_collection
from ..stages.collection.schedule import JOB_STAGES, ScheduledJob, due_times, path_mark, scheduled_jobs
from ..stages.notify.delivery import notify
from ..stages.notify.survey import killed_stages
from . import pipeline
from .environment import environment
from .runs import KILLED, close_runs
from .server import LocalServer
from .session import cause_of, connected
from .signals import SERVE_PID
from .tasks import STAGES

POLL_SECONDS = 3
RUNS_AT_ONCE = max(4, os.cpu_count() or 1)
SUMMARY_LINES = 6  # a harvest's summary has lines for each of many blogs, and ends with the totals
# By the name of its setting. Runs that are due together start in this order.
FLOWS: dict[str, Flow[..., Any]] = {
    "collect": pipeline.collect_and_score,
    "capture": pipeline.capture,
    "harvest": pipeline.harvest,
    "pipeline": pipeline.pipeline,
    "verify": pipeline.verify,
}


def run_schedules(
    collections: Mapping[Folder, str], server: LocalServer | None, sign_in: str, progress: Progress
) -> None:
    """Ends only by an exception, such as Ctrl-C's, and only after every run has stopped."""
    stopping, slots = threading.Event(), threading.Semaphore(RUNS_AT_ONCE)
    # Without PYTHONSAFEPATH, a run would import modules from the current folder.
    for_runs = {SERVE_PID: str(os.getpid()), "PYTHONSAFEPATH": "1"}
    with connected(server) as client, environment(for_runs), ThreadPoolExecutor(len(collections)) as threads:
        served = [_Served(client, folder, label, progress, stopping) for folder, label in collections.items()]
        try:
            for collection in served:
                collection.open()
            url = redact(get_current_settings().ui_url or "")
            progress.say(f"Watch the runs at {url}{sign_in}. Ctrl-C stops.")
            with terminal_signals_blocked():
                loops = [threads.submit(copy_context().run, each.keep_running, slots) for each in served]
            while True:
                for ended in wait(loops, 1, FIRST_EXCEPTION).done:
                    ended.result()
                if server:
                    server.check_alive()
        finally:
            stopping.set()
            with suppress(OSError):  # the terminal may be gone
                progress.say("Stopping. Unfinished work carries on at the next start.")
            threads.shutdown()
            with suppress(httpx.HTTPError):
                for collection in served:
                    collection.pause(*collection.deployments)


@dataclass(frozen=True, slots=True)
class _Deployment:
    """A job of one collection in Prefect, and the runner that executes its runs."""

    id: UUID
    job: str
    runner: Runner

    def run_next(self, stopping: threading.Event) -> None:
        """Have Prefect execute the earliest due run in a new process. It obeys the UI's Cancel button."""

        async def run() -> None:
            running = asyncio.create_task(self.runner.start(run_once=True))
            while not (running.done() or stopping.is_set()):
                await asyncio.wait([running], timeout=0.2)
            if self.runner.started and not running.done():
                await self.runner.astop()  # sends the process SIGTERM, and gives it time to clean up
            running.cancel()
            with suppress(asyncio.CancelledError):
                await running

        asyncio.run(run())


def _deploy(folder: Folder, job: str, schedule: Interval | Cron | None) -> _Deployment:
    """Make the deployment, or replace it. Without a schedule it can still be run from the UI."""
    flow, words = FLOWS[job], "-".join(re.findall(r"\w+", folder.root.name)) or "collection"
    wanted: Any = flow.to_deployment(
        f"{words}-{path_mark(folder)}",
        schedules=[_for_prefect(schedule)] if schedule else [],
        parameters={"collection": str(folder.root)} | ({"due": True} if job in pipeline.RECRAWLING else {}),
        description=f"{(flow.description or '').splitlines()[0]} Its schedule is set in `collection.toml`.",
        entrypoint_type=EntrypointType.MODULE_PATH,
        tags=[words],
        paused=False,
    )
    runner = Runner(limit=1, prefetch_seconds=0, pause_on_shutdown=False)
    return _Deployment(asyncio.run(runner.aadd_deployment(wanted)), job, runner)


def superseded(due: Sequence[FlowRunResponse]) -> list[FlowRunResponse]:
    """Of a deployment's due runs, oldest first, those that a later one with the same parameters repeats."""
    return [
        run for n, run in enumerate(due, 1) if any(run.parameters == later.parameters for later in due[n:])
    ]


def _for_prefect(schedule: Interval | Cron) -> schedules.Schedule:
    if isinstance(schedule, Cron):
        return schedules.Cron(schedule.expression, timezone=schedule.zone)
    return schedules.Interval(schedule.every, anchor_date=schedule.anchor, timezone="UTC")


@dataclass(slots=True)
class _Served:
    """One collection's deployments, kept in step with its settings, and the loop that starts their runs."""

    client: SyncPrefectClient
    folder: Folder
    label: str
    progress: Progress
    stopping: threading.Event
    deployments: dict[UUID, _Deployment] = field(default_factory=dict)
    jobs: list[ScheduledJob] = field(default_factory=list)
    settings_seen: int | None = None  # the modification time of the settings that were last read
    problem: str = ""  # the last one reported, so that it is not repeated at each poll

    def open(self) -> None:
        self._register()
        close_runs(self.client, KILLED, deployment_id={"any_": [*self.deployments]})

    def keep_running(self, slots: threading.Semaphore) -> None:
        responding = True
        while not self.stopping.is_set():
            try:
                if not responding:  # a run may have ended during the outage, unrecorded
                    close_runs(self.client, KILLED, deployment_id={"any_": [*self.deployments]})
                    self._say("The Prefect server responds again.")
                    responding = True
                self._follow_settings()
                if self._due():
                    with slots:
                        self._run_next()
            except Exception as error:
                if not _is_outage(error):
                    raise
                if responding:
                    self._say(f"The Prefect server does not respond ({cause_of(error)}). Trying again.")
                responding = False
            self.stopping.wait(POLL_SECONDS)

    def pause(self, *deployments: UUID) -> None:
        for deployment in deployments:
            with suppress(ObjectNotFound):  # it may have been deleted in the UI
                self.client.pause_deployment(deployment)

    def _follow_settings(self) -> None:
        if self.settings_seen == (changed_at := self._settings_changed_at()):
            return
        try:
            self._register()
            self.problem = ""
        except SeedloftError as error:
            if self.problem != str(error):
                self._say(f"{error} Until that is mended, the schedule stays as it was.")
            self.problem = str(error)
        self.settings_seen = changed_at

    def _register(self) -> None:
        wanted, now = scheduled_jobs(open_collection(self.folder.root)), datetime.now(UTC)
        if wanted == self.jobs:
            return
        by_job = {job.name: job.schedule for job in wanted} | {"pipeline": None}
        deployed = {name: _deploy(self.folder, name, schedule) for name, schedule in by_job.items()}
        self.pause(*(each.id for each in self.deployments.values() if each.job not in deployed))
        self.deployments = {each.id: each for each in deployed.values()}
        times = due_times(self.folder, wanted, now)
        for job in wanted:
            if job not in self.jobs:
                due_at = min((times[stage] for stage in job.stages if stage in times), default=None)
                self._announce(job, deployed[job.name].id, due_at, now)
        self.jobs = wanted

    def _announce(self, job: ScheduledJob, deployment: UUID, due_at: datetime | None, now: datetime) -> None:
        """Prefect schedules only the future, so a job that is already due gets a run here."""
        when = ""
        if due_at and due_at <= now:
            self.client.create_flow_run_from_deployment(deployment)
            when = "; due now"
        elif due_at:
            when = f"; next at {due_at.astimezone():%Y-%m-%d %H:%M}"
        plan = f"runs {job.wording}{when}" if job.schedule else "is not scheduled"
        self._say(f"{FLOWS[job.name].name} {plan}")

    def _due(self) -> list[tuple[_Deployment, FlowRunResponse]]:
        """The runs that are due, with the one that has waited longest first."""
        now = datetime.now(UTC)
        runs = self.client.get_scheduled_flow_runs_for_deployments([*self.deployments], now)
        return sorted(
            ((self.deployments[run.deployment_id], run) for run in runs if run.deployment_id),
            key=lambda due: (due[1].next_scheduled_start_time or now, [*FLOWS].index(due[0].job)),
        )

    def _run_next(self) -> None:
        if self.stopping.is_set() or not (due := self._due()):  # the wait for a slot may have been long
            return
        deployment = due[0][0]
        runs, name = [run for owner, run in due if owner is deployment], FLOWS[deployment.job].name
        for missed in superseded(runs):
            skipped = Cancelled(name="Skipped", message="A later run does this work.")
            self.client.set_flow_run_state(missed.id, skipped, force=True)
            runs.remove(missed)
        self._say(f"{name} started")
        self.settings_seen = None  # the run may make work for another job
        deployment.run_next(self.stopping)
        ending = Cancelled(message="`seedloft serve` was stopped.") if self.stopping.is_set() else KILLED
        close_runs(self.client, ending, deployment_id={"any_": [deployment.id]})
        with suppress(ObjectNotFound):
            state = self.client.read_flow_run(runs[0].id).state or ending
            lines = (state.message or "").splitlines()
            if state.is_completed() and (hidden := len(lines[:-SUMMARY_LINES])):
                lines[:hidden] = [f"({counted(hidden, 'more line')} in the run's log)"]
            result = "did not start" if state.is_scheduled() else (state.name or "").lower()
            self._say("\n    ".join([f"{name} {result}", *lines]))
            if state.is_crashed() and not self.stopping.is_set():
                self._tell_of_crash(deployment.job, state.message)

    def _tell_of_crash(self, job: str, message: str | None) -> None:
        """The run's own process has told no one. It may have died before any stage began."""
        own = JOB_STAGES.get(job) or [*STAGES]
        stages = killed_stages(self.folder).intersection(own) or own[:1]
        crash = Outcome().add(Message.ERROR, text=message or KILLED.message)
        told = notify(self.folder.root, dict.fromkeys(stages, crash))
        for line in (*told.summary, *told.warnings):
            self._say(line)

    def _settings_changed_at(self) -> int:
        try:
            return self.folder.settings.stat().st_mtime_ns
        except OSError:
            return 0

    def _say(self, message: str) -> None:
        with suppress(OSError):  # the terminal may be gone
            self.progress.say(f"{datetime.now().astimezone():%Y-%m-%d %H:%M}  {self.label}: {message}")


def _is_outage(error: BaseException | None) -> bool:
    """Prefect's runner wraps a failed connection in a RuntimeError or an ExceptionGroup."""
    if error is None or isinstance(error, httpx.HTTPError | ObjectNotFound):
        return error is not None
    inner = error.exceptions if isinstance(error, ExceptionGroup) else [error.__cause__]
    return any(map(_is_outage, inner))
