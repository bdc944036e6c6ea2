"""Reading flow runs and task runs in Prefect's history, and closing those that a dead process left open."""

import time
from typing import Any
from uuid import UUID

from prefect import State
from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas.filters import FlowRunFilter
from prefect.client.schemas.objects import TaskRun
from prefect.states import Crashed

KILLED = Crashed(message="The process was killed.")
RECORDING_SECONDS = 2  # task runs reach the server as events, and it stores them a little later
_OPEN = {"type": {"any_": ["PENDING", "RUNNING", "CANCELLING"]}}


def task_runs(client: SyncPrefectClient, flow_run: UUID) -> list[TaskRun]:
    of_the_run, found = FlowRunFilter.model_validate({"id": {"any_": [flow_run]}}), []
    while page := client.read_task_runs(flow_run_filter=of_the_run, offset=len(found)):
        found += page
    return found


def has_ended(task_run: TaskRun) -> bool:
    return bool(task_run.state and task_run.state.is_final())


def close_runs(client: SyncPrefectClient, state: State, **conditions: Any) -> None:
    """Give `state` to the open flow runs that meet a `FlowRunFilter`'s conditions, and to their tasks."""
    matching = FlowRunFilter.model_validate({"state": _OPEN, **conditions})
    if flow_runs := client.read_flow_runs(flow_run_filter=matching):
        time.sleep(RECORDING_SECONDS)
    for flow_run in flow_runs:
        for task_run in task_runs(client, flow_run.id):
            if not has_ended(task_run):
                client.set_task_run_state(task_run.id, state.fresh_copy(), force=True)
        client.set_flow_run_state(flow_run.id, state.fresh_copy(), force=True)
