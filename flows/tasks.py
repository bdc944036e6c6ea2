"""Stages as Prefect tasks, with a further task for each source and each batch of hosts."""

import logging
import re
import traceback
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import httpx
from prefect import State, get_run_logger, task
from prefect.artifacts import create_markdown_artifact, create_table_artifact
from prefect.cache_policies import NO_CACHE
from prefect.exceptions import CancelledRun
from prefect.states import Completed, Failed

from ..core.errors import SeedloftError, StorageError, UsageError
from ..core.events import Message
from ..core.folder import Folder
from ..core.progress import Outcome
from ..core.settings import FetchSettings
from ..core.wording import printable
from ..curate.panels.overview import summary_markdown
from ..engine.pool import Pool, WorkerLost
from ..engine.runner import RETRIES, Runner, run_by
from ..stages.capture import capture
from ..stages.collect import collect
from ..stages.collection.schedule import path_mark, record_refusal
from ..stages.harvest import harvest
from ..stages.notify.changes import failure_of
from ..stages.notify.delivery import notify, notify_of_killed
from ..stages.score import score
from ..stages.verify import verify
from .redacting import errors_redacted, for_history
from .watching import LoggedProgress, current_watcher

STAGES: dict[str, tuple[Callable[..., Outcome], str]] = {
    "collect": (collect, "Collect posts and their links"),
    "score": (score, "Fetch and rank the seeds"),
    "capture": (capture, "Archive the chosen seeds"),
    "harvest": (harvest, "Harvest the blogs"),
    "verify": (verify, "Check the files for damage"),
}


class RunFailed(SeedloftError):
    """Some of the work failed. `outcome` says which, and what was done all the same."""

    def __init__(self, outcome: Outcome) -> None:
        super().__init__(outcome)  # as the argument, it survives pickling
        self.outcome = outcome
        self._message = for_history("\n".join(outcome.failures))  # Prefect logs both forms below

    def __str__(self) -> str:
        return self._message

    def __repr__(self) -> str:
        return f"RunFailed({self._message!r})"


def _worth_logging(record: logging.LogRecord) -> bool:
    """In a deployment's run, Prefect logs a traceback even for a failed or cancelled state that we return."""
    return not (record.exc_info and isinstance(record.exc_info[1], RunFailed | CancelledRun))


logging.getLogger("prefect.flow_runs").addFilter(_worth_logging)


def run_stages(collection: Path, options_by_stage: Mapping[str, dict[str, Any]]) -> State:
    """Run each stage as a task. One that fails does not hold up the rest, but fails the run."""
    whole, outcomes = Outcome(), {}
    logged(notify_of_killed(collection, options_by_stage))
    for stage, options in options_by_stage.items():
        try:
            outcome = outcome_of(_as_task(run_stage, stage, STAGES[stage][1], stage, collection, options))
        except Exception as error:
            logged(notify(collection, outcomes | {stage: failure_of(error)}))
            raise
        outcomes[stage] = outcome
        whole.counts |= {f"{stage}.{name}": count for name, count in outcome.counts.items()}
        # A fault of the collection itself fails every stage with the same error.
        errors = whole.of(Message.ERROR)
        whole.extend(event for event in outcome.events if event not in errors)
    whole.extend(logged(notify(collection, outcomes)).events)
    _publish_summary(collection)
    return _final_state(whole)


@errors_redacted()
def run_stage(stage: str, collection: Path, options: dict[str, Any]) -> State:
    began, progress = datetime.now(UTC), LoggedProgress(get_run_logger(), current_watcher().progress)
    try:
        with run_by(TaskRunner()):
            outcome = STAGES[stage][0](collection, progress=progress, **options)
    except SeedloftError as error:
        outcome = Outcome().add(Message.ERROR, text=error)
        if not isinstance(error, StorageError):
            record_refusal(collection, stage, began, str(error))
    return _logged_state(outcome)


def outcome_of(state: State) -> Outcome:
    """The outcome of a finished task or flow. Any error but `RunFailed` is raised."""
    try:
        return state.result()
    except RunFailed as failure:
        return failure.outcome


class TaskRunner(Runner):
    def pool(self, settings: FetchSettings) -> Pool:
        if not settings.cluster:
            return super().pool(settings)
        try:
            from .cluster import ClusterPool
        except ImportError:
            raise UsageError(
                "fetch.cluster is set, but prefect-dask is not installed. Install Seedloft with its extra "
                "`cluster`, or remove the setting."
            ) from None
        return ClusterPool(settings.cluster)

    def batch(self, name: str, attempt: Callable[[], None], report: Callable[[], Outcome]) -> None:
        @errors_redacted()
        def run() -> State:
            try:
                with errors_redacted():
                    attempt()
            except WorkerLost:
                raise
            except SeedloftError as error:
                get_run_logger().error(str(error))
                return Failed(message=str(error), data=error)
            _publish_table(outcome := report())
            return _logged_state(outcome)

        outcome_of(_as_task(run, "batch", name, retries=RETRIES, retry_condition_fn=_lost_its_worker))

    def files(self, name: str, read: Callable[[], Outcome]) -> Outcome:
        @errors_redacted()
        def run() -> State:
            return _logged_state(read())

        return outcome_of(_as_task(run, "files", name))

    async def source(self, name: str, ask: Callable[[], Awaitable[Outcome]]) -> Outcome:
        async def run() -> State:
            with errors_redacted():
                return _logged_state(await ask())

        try:
            return await (await _as_task(run, "source", name)).aresult()
        except RunFailed as failure:
            return failure.outcome


def _as_task(function: Callable[..., Any], kind: str, name: str, *arguments: Any, **options: Any) -> Any:
    """Call the function as a task, and return its final state."""
    current_watcher().tasks_started += 1
    shown = printable(for_history(name))
    options["task_run_name"] = lambda: shown  # Prefect would take a string for a template
    as_task = task(name=kind, cache_policy=NO_CACHE, persist_result=False, **options)(function)
    return as_task(*arguments, return_state=True)


def _lost_its_worker(_task: object, _run: object, state: State) -> bool:
    return isinstance(state.result(raise_on_failure=False), WorkerLost)


def _logged_state(outcome: Outcome) -> State:
    return _final_state(logged(outcome))


def logged(outcome: Outcome) -> Outcome:
    log = get_run_logger()
    levels = (log.info, outcome.summary), (log.warning, outcome.warnings), (log.error, outcome.failures)
    for write, lines in levels:
        for line in lines:
            write(for_history(line))
    return outcome


def _final_state(outcome: Outcome) -> State:
    # A failure is returned and not raised, so that the log shows its message and no traceback.
    if outcome.failures:
        failure = RunFailed(outcome)
        return Failed(message=str(failure), data=failure)
    return Completed(message=for_history("\n".join(outcome.summary)), data=outcome)


def _publish_table(outcome: Outcome) -> None:
    kinds = {"failed": outcome.failures, "warning": outcome.warnings, "done": outcome.summary}
    rows = [{"result": kind, "note": for_history(line)} for kind, lines in kinds.items() for line in lines]
    if rows:
        with suppress(httpx.HTTPError):  # the work is done, and the log has the same lines
            create_table_artifact(rows, description="The results of this batch")


def _publish_summary(collection: Path) -> None:
    """The work is done by this point, so a summary that cannot be published does not fail the run."""
    try:
        folder = Folder(collection.expanduser().resolve())
        # Prefect lists the artifacts of one key as versions. A key may hold only a-z, 0-9 and dashes.
        key = "-".join(["seedloft", *re.findall("[a-z0-9]+", folder.root.name.lower()), path_mark(folder)])
        create_markdown_artifact(summary_markdown(collection), key, "What the collection held after this run")
    except Exception as error:
        cause = error if isinstance(error, SeedloftError) else traceback.format_exc()
        get_run_logger().warning(for_history(f"No summary was published: {cause}"))
