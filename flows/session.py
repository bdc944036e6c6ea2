"""This process's connection to the Prefect server that the environment names, and a flow run over it."""

import logging
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from uuid import UUID

import httpx
from prefect import get_client
from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas.objects import FlowRun
from prefect.context import SettingsContext, get_settings_context
from prefect.settings import Settings

from ..core.errors import SeedloftError, UsageError
from ..core.privacy.redaction import redact
from ..core.progress import Outcome, Progress
from .environment import named_server
from .pipeline import pipeline
from .runs import has_ended, task_runs
from .server import LocalServer
from .tasks import outcome_of
from .watching import WATCHER, Watcher

TIMEOUT_SECONDS = 15


@contextmanager
def connected(server: LocalServer | None) -> Iterator[SyncPrefectClient]:
    if server:
        server.wait_until_ready()
    url = redact(named_server() or "")
    # Prefect read the environment when it was first imported, which may have been for another server.
    with SettingsContext(profile=get_settings_context().profile, settings=Settings()):
        try:
            with get_client(httpx_settings={"timeout": TIMEOUT_SECONDS}, sync_client=True) as probe:
                probe.read_flows(limit=1)
        except Exception as error:
            raise UsageError(
                f"No Prefect server accepts runs at {url} ({cause_of(error)}). Start it, correct "
                "PREFECT_API_URL (it ends in /api), or unset that to let Seedloft run a server of its own."
            ) from error
        try:
            with get_client(sync_client=True) as client:
                yield client
        except httpx.HTTPError as error:
            raise SeedloftError(
                f"The Prefect server at {url} stopped responding ({cause_of(error)}). "
                "What was collected is kept: run the command again."
            ) from error


def run_here(
    client: SyncPrefectClient, parameters: dict[str, Any], server: LocalServer | None, progress: Progress
) -> Outcome:
    """Run the pipeline flow in this process, and see that its history is complete before the server stops."""
    guarded: list[UUID] = []

    def guard(flow: object, flow_run: FlowRun, state: object) -> None:
        if server:
            guarded.append(flow_run.id)
            server.guard(flow_run.id)

    token = WATCHER.set(watcher := Watcher(progress))
    try:
        return outcome_of(pipeline.with_options(on_running=[guard])(**parameters, return_state=True))
    finally:
        WATCHER.reset(token)
        for handler in logging.getLogger("prefect.flow_runs").handlers:
            handler.flush()
        if guarded and not _tasks_recorded(client, guarded[0], watcher.tasks_started):
            progress.say("Prefect's history of this run lacks some tasks. The collection is unharmed.")


def _tasks_recorded(client: SyncPrefectClient, flow_run: UUID, expected: int) -> bool:
    """Wait for the server to store the task runs, which reach it as events some time after they end."""
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while sum(map(has_ended, task_runs(client, flow_run))) < expected:
        if time.monotonic() > deadline:
            return False
        time.sleep(0.1)
    return True


def cause_of(error: Exception) -> str:
    if isinstance(error, httpx.HTTPStatusError):
        return f"HTTP {error.response.status_code} {error.response.reason_phrase}"
    return re.sub(r"^\[\w+ -?\d+\] ", "", str(error)).rstrip(".") or type(error).__name__
