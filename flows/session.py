"""One quiet run of a flow in this process, against the server that the environment names."""

import logging
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from uuid import UUID

import httpx
from prefect import Flow, get_client
from prefect.client.schemas.filters import FlowRunFilter, FlowRunFilterId
from prefect.client.schemas.objects import FlowRun
from prefect.context import refresh_global_settings_context
from prefect.events.worker import EventsWorker
from prefect.flow_engine import run_flow
from prefect.logging.handlers import APILogWorker

from ..core.errors import SeedloftError, UsageError
from ..core.privacy.redaction import redact
from ..core.progress import Outcome, Progress
from .environment import named_server
from .pipeline import pipeline
from .server import LocalServer
from .tasks import outcome_of
from .watching import WATCHER, Watcher

PATIENCE_SECONDS = 15


def check_server() -> None:
    try:
        with get_client(httpx_settings={"timeout": PATIENCE_SECONDS}, sync_client=True) as client:
            client.read_flows(limit=1)
    except Exception as error:
        raise UsageError(
            f"No Prefect server accepts runs at {_address()} ({cause_of(error)}). Start it, correct "
            "PREFECT_API_URL (it ends in /api), or unset that to let Seedloft run a server of its own."
        ) from error


def run_scheduled(flow: Flow[..., Any], flow_run: UUID, progress: Progress) -> None:
    """Carry out a run that the server has made from a deployment."""
    with quiet_session(progress), get_client(sync_client=True) as client:
        run_flow(flow, flow_run=client.read_flow_run(flow_run), return_type="state")


def run_on_named_server(parameters: dict[str, Any], progress: Progress) -> Outcome:
    with quiet_session(progress):
        check_server()
        return outcome_of(pipeline(**parameters, return_state=True))


def run_on_local_server(parameters: dict[str, Any], progress: Progress, server: LocalServer) -> Outcome:
    runs: list[UUID] = []

    def note_run(flow: object, flow_run: FlowRun, state: object) -> None:
        runs.append(flow_run.id)
        server.guard(flow_run.id)

    server.wait_until_ready()
    with quiet_session(progress) as watcher:
        try:
            state = pipeline.with_options(on_running=[note_run])(**parameters, return_state=True)
        finally:
            if runs and not _tasks_recorded(runs, watcher.tasks_started):
                progress.say(
                    "Prefect's history of this run lacks some tasks. The collection is not affected."
                )
        return outcome_of(state)


@contextmanager
def quiet_session(progress: Progress) -> Iterator[Watcher]:
    refresh_global_settings_context()  # Prefect reads the environment only when it is first imported
    watcher = Watcher(progress)
    token = WATCHER.set(watcher)
    with _console_muted():
        try:
            yield watcher
        except httpx.HTTPError as error:
            raise SeedloftError(
                f"The Prefect server at {_address()} stopped answering ({cause_of(error)}). "
                "What was collected is kept: run the command again."
            ) from error
        finally:
            WATCHER.reset(token)
            for sender in (EventsWorker, APILogWorker):
                sender.drain_all(timeout=PATIENCE_SECONDS)


@contextmanager
def _console_muted() -> Iterator[None]:
    """Silence the handlers that Prefect points at the terminal. The run's log still gets everything."""

    def refuse(record: logging.LogRecord) -> bool:
        return False

    handlers = [*logging.getLogger().handlers, *logging.getLogger("prefect._internal").handlers]
    consoles = [handler for handler in handlers if type(handler).__module__.startswith("prefect.")]
    for handler in consoles:
        handler.addFilter(refuse)
    # With this on, Prefect prints a complaint for each batch of the log that it cannot send.
    raised, logging.raiseExceptions = logging.raiseExceptions, False
    try:
        yield
    finally:
        logging.raiseExceptions = raised
        for handler in consoles:
            handler.removeFilter(refuse)


def _tasks_recorded(flow_runs: list[UUID], expected: int) -> bool:
    """Wait for the server to store the task runs, which reach it as events, some time after the fact."""
    of_these_runs = FlowRunFilter(id=FlowRunFilterId(any_=flow_runs))
    deadline = time.monotonic() + PATIENCE_SECONDS
    with get_client(sync_client=True) as client:
        while time.monotonic() < deadline:
            tasks = client.read_task_runs(flow_run_filter=of_these_runs)
            if sum(bool(task.state and task.state.is_final()) for task in tasks) >= expected:
                return True
            time.sleep(0.05)
    return False


def _address() -> str:
    return redact(named_server() or "")


def cause_of(error: Exception) -> str:
    if isinstance(error, httpx.HTTPStatusError):
        return f"HTTP {error.response.status_code} {error.response.reason_phrase}"
    return re.sub(r"^\[\w+ -?\d+\] ", "", str(error)).rstrip(".") or type(error).__name__
