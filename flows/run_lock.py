"""What every flow does around its stages: take the run lock, skip a needless run, and load credentials."""

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from prefect import State, get_client, get_run_logger
from prefect.context import FlowRunContext
from prefect.exceptions import ObjectNotFound
from prefect.states import Cancelled, Completed

from ..core.errors import SeedloftError
from ..core.events import Message
from ..core.folder import Folder
from ..core.progress import Outcome
from ..stages.collect import login_variables
from ..stages.collection import find_collection, holding
from ..stages.collection.schedule import has_run_since, stages_to_run
from ..stages.notify.delivery import failure_told, notify
from ..stages.notify.targets import VARIABLE, check_targets
from .environment import environment
from .redacting import history_of
from .signals import SERVE_PID, stopping_with
from .tasks import logged, run_stages
from .watching import LoggedProgress, current_watcher

Stages = Mapping[str, dict[str, Any]]  # the stages to run, each with its options


def run_locked(collection: Path, stages: Stages) -> State:
    if SERVE_PID not in os.environ:
        return _run_locked(collection, stages)
    with suppress(KeyboardInterrupt), stopping_with(int(os.environ[SERVE_PID])):
        return _run_locked(collection, stages)
    return Cancelled(message="It was cancelled in Prefect, or `seedloft serve` was stopped.")


def _run_locked(collection: Path, stages: Stages) -> State:
    with ExitStack() as stack:
        stack.enter_context(stored_targets())
        with failure_told(collection):
            check_targets(folder := find_collection(collection))
            # With only the lock that each stage takes, two flows would interleave their stages.
            stack.enter_context(holding(folder.staging / "flow.lock", _say_waiting))
        if (moment := _scheduled_for()) and (reason := reason_to_skip(folder, stages, moment)):
            skipped = (
                Outcome().add(Message.TABLE, lines=[reason]).extend(logged(notify(collection, {})).events)
            )
            return Completed(name="Skipped", message=reason, data=skipped)
        logins = _stored_credentials(login_variables() if "collect" in stages else ())
        with environment(logins), history_of(collection):
            return run_stages(collection, stages)


def stages_of(collection: Path) -> list[str]:
    with stored_targets(), failure_told(collection):
        return stages_to_run(collection)


def stored_targets() -> AbstractContextManager[None]:
    return environment(_stored_credentials([[VARIABLE]]))


def _say_waiting() -> None:
    progress = LoggedProgress(get_run_logger(), current_watcher().progress)
    progress.say("Another run is at work on this collection. Waiting for it to finish.")


def _scheduled_for() -> datetime | None:
    run = context.flow_run if (context := FlowRunContext.get()) else None
    return run.expected_start_time if run and run.auto_scheduled else None


def reason_to_skip(folder: Folder, stages: Stages, scheduled_for: datetime) -> str | None:
    if any(value for options in stages.values() for name, value in options.items() if name != "due"):
        return None  # no other run can have done the work of one with options of its own
    with suppress(SeedloftError):  # the first stage reports an unreadable collection
        if "verify" not in stages and stages.keys().isdisjoint(stages_to_run(folder.root)):
            return "The collection has no work of this kind."
        if all(has_run_since(folder, stage, scheduled_for) for stage in stages):
            return "A later run has done this work."
    return None


def _stored_credentials(groups: Iterable[Sequence[str]]) -> dict[str, str]:
    """Variables from Prefect's Secret blocks: REDDIT_CLIENT_ID is the block `seedloft-reddit-client-id`.

    A platform with any variable in the environment takes none from blocks, or one server's token
    might be sent to another.
    """
    unset = [names for names in groups if not any(os.environ.get(name, "").strip() for name in names)]
    found = {}
    with get_client(sync_client=True) as client:
        for name in (name for names in unset for name in names):
            with suppress(ObjectNotFound):
                block = client.read_block_document_by_name(
                    f"seedloft-{name.lower().replace('_', '-').removeprefix('seedloft-')}", "secret"
                )
                found[name] = str(block.data.get("value") or "")
    return found
