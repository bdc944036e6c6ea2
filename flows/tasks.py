"""Stages as Prefect tasks."""

from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from prefect import get_run_logger, task
from prefect.cache_policies import NO_CACHE
from prefect.client.schemas.objects import State

from ..core.errors import SeedloftError, StorageError
from ..core.progress import Outcome
from ..engine.runner import run_by
from ..stages.capture import capture
from ..stages.collect import collect
from ..stages.collection.schedule import record_refusal
from ..stages.harvest import harvest
from ..stages.score import score
from ..stages.verify import verify
from .artifacts import publish_summary
from .batches import TaskRunner
from .outcomes import RunFailed as RunFailed
from .outcomes import final_state, logged_state, outcome_of
from .redacting import errors_redacted
from .watching import LoggedProgress, current_watcher

STAGES: dict[str, tuple[Callable[..., Outcome], str]] = {
    "collect": (collect, "Collect posts and their links"),
    "score": (score, "Fetch and rank the seeds"),
    "capture": (capture, "Archive the chosen seeds"),
    "harvest": (harvest, "Harvest the blogs"),
    "verify": (verify, "Check the files for damage"),
}


def run_stages(collection: Path, options_by_stage: Mapping[str, dict[str, Any]]) -> State:
    """Run each stage as a task. One that fails does not hold up the rest, but fails the run."""
    outcomes = {}
    for stage, options in options_by_stage.items():
        current_watcher().tasks_started += 1
        named = _run_stage.with_options(name=stage, task_run_name=STAGES[stage][1])
        outcomes[stage] = outcome_of(named(stage, collection, options, return_state=True))
    publish_summary(collection)
    return final_state(combined(outcomes))


def combined(outcomes: Mapping[str, Outcome]) -> Outcome:
    whole = Outcome()
    for stage, outcome in outcomes.items():
        whole.summary += outcome.summary
        whole.counts |= {f"{stage}.{name}": count for name, count in outcome.counts.items()}
        whole.warnings += outcome.warnings
        # A fault of the collection itself stops every stage with the same words.
        whole.failures += [failure for failure in outcome.failures if failure not in whole.failures]
    return whole


@task(cache_policy=NO_CACHE, persist_result=False)
@errors_redacted()
def _run_stage(stage: str, collection: Path, options: dict[str, Any]) -> State:
    log, began = get_run_logger(), datetime.now(UTC)
    progress = LoggedProgress(log, current_watcher().progress)
    try:
        with run_by(TaskRunner()):
            outcome = STAGES[stage][0](collection, progress=progress, **options)
    except SeedloftError as error:
        outcome = Outcome(failures=[str(error)])
        if not isinstance(error, StorageError):
            record_refusal(collection, stage, began, str(error))
    return logged_state(outcome)
