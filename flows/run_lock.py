"""What every flow does around its stages: wait its turn, and leave out a scheduled run that has no use."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from prefect import get_run_logger
from prefect.client.schemas.objects import State
from prefect.context import FlowRunContext
from prefect.states import Completed

from ..core.errors import SeedloftError
from ..core.folder import Folder
from ..core.progress import Outcome
from ..stages.collection import find_collection, holding
from ..stages.collection.plan import stages_to_run
from ..stages.collection.schedule import has_run_since
from .environment import environment
from .redacting import history_of
from .secret_blocks import stored_secrets
from .tasks import run_stages
from .watching import LoggedProgress, current_watcher


def run_in_turn(collection: Path, options_by_stage: Mapping[str, dict[str, Any]]) -> State:
    folder = find_collection(collection)
    # The stages have a lock too, but two flows would take it by turns, each between the other's stages.
    with holding(folder.staging / "flow.lock", _say_waiting):
        if (moment := _scheduled_for()) and (reason := _reason_to_skip(folder, options_by_stage, moment)):
            return Completed(name="Skipped", message=reason, data=Outcome([reason]))
        with environment(stored_secrets() if "collect" in options_by_stage else {}), history_of(collection):
            return run_stages(collection, options_by_stage)


def _scheduled_for() -> datetime | None:
    run = context.flow_run if (context := FlowRunContext.get()) else None
    return run.expected_start_time if run and run.auto_scheduled else None


def _reason_to_skip(folder: Folder, stages: Mapping[str, dict[str, Any]], moment: datetime) -> str | None:
    if any(value for options in stages.values() for name, value in options.items() if name != "due"):
        return None  # it has options of its own, so no other run stands for it
    with suppress(SeedloftError):  # the stage will report it
        if not _has_work(folder, stages):
            return "The collection has no work of this kind."
        if all(has_run_since(folder, stage, moment) for stage in stages):
            return "A later run has done this work."
    return None


def _has_work(folder: Folder, stages: Collection[str]) -> bool:
    return "verify" in stages or any(stage in stages for stage in stages_to_run(folder.root))


def _say_waiting() -> None:
    progress = LoggedProgress(get_run_logger(), current_watcher().progress)
    progress.say("Another run is at work on this collection. Waiting for it to finish.")
