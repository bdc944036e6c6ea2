"""The parts of a stage as tasks of their own: each source, and each batch of hosts."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

import httpx
from prefect import get_run_logger, task
from prefect.artifacts import create_table_artifact
from prefect.cache_policies import NO_CACHE
from prefect.client.schemas.objects import State
from prefect.states import Failed

from ..core.errors import SeedloftError, UsageError
from ..core.progress import Outcome
from ..core.settings import FetchSettings
from ..core.wording import printable
from ..engine.pool import Pool, WorkerLost
from ..engine.runner import RETRIES, Runner
from .outcomes import logged_state, outcome_of
from .redacting import errors_redacted, for_history
from .watching import current_watcher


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
        outcome_of(_named(_batch, name)(attempt, report, return_state=True))

    def files(self, name: str, read: Callable[[], Outcome]) -> Outcome:
        return outcome_of(_named(_files, name)(read, return_state=True))

    async def source(self, name: str, ask: Callable[[], Awaitable[Outcome]]) -> Outcome:
        state = await _named(_source, name)(ask, return_state=True)
        result = await state.aresult(raise_on_failure=False)
        if isinstance(outcome := getattr(result, "outcome", result), BaseException):
            raise outcome
        return outcome


def _named(part: Any, name: str) -> Any:
    current_watcher().tasks_started += 1
    shown = printable(for_history(name))
    return part.with_options(task_run_name=lambda: shown)  # a string would be taken for a template


def _lost_its_worker(_task: object, _run: object, state: State) -> bool:
    return isinstance(state.result(raise_on_failure=False), WorkerLost)


@task(
    name="batch",
    retries=RETRIES,
    retry_condition_fn=_lost_its_worker,
    cache_policy=NO_CACHE,
    persist_result=False,
)
@errors_redacted()
def _batch(attempt: Callable[[], None], report: Callable[[], Outcome]) -> State:
    try:
        with errors_redacted():
            attempt()
    except WorkerLost:
        raise
    except SeedloftError as error:
        get_run_logger().error(str(error))
        return Failed(message=str(error), data=error)
    outcome = report()
    kinds = {"failed": outcome.failures, "warning": outcome.warnings, "done": outcome.summary}
    if rows := [
        {"result": kind, "note": for_history(line)} for kind, lines in kinds.items() for line in lines
    ]:
        with suppress(httpx.HTTPError):  # the work is done, and the log tells of it too
            create_table_artifact(rows, description="What came of this batch")
    return logged_state(outcome)


@task(name="files", cache_policy=NO_CACHE, persist_result=False)
@errors_redacted()
def _files(read: Callable[[], Outcome]) -> State:
    return logged_state(read())


@task(name="source", cache_policy=NO_CACHE, persist_result=False)
async def _source(ask: Callable[[], Awaitable[Outcome]]) -> State:
    with errors_redacted():
        return logged_state(await ask())
