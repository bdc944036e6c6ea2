"""How an outcome decides the state of a task or a flow."""

from prefect import get_run_logger
from prefect.client.schemas.objects import State
from prefect.states import Completed, Failed

from ..core.errors import SeedloftError
from ..core.progress import Outcome
from .redacting import for_history


class RunFailed(SeedloftError):
    """Some of the work failed. `outcome` says which, and what was done all the same."""

    def __init__(self, outcome: Outcome) -> None:
        super().__init__(outcome)  # as the argument, it survives pickling
        self.outcome = outcome

    def __str__(self) -> str:
        return "\n".join(self.outcome.failures)

    def __repr__(self) -> str:
        return f"RunFailed({for_history(str(self))!r})"  # Prefect logs this


def outcome_of(state: State) -> Outcome:
    """The outcome of a finished task or flow. Any error but `RunFailed` is raised."""
    try:
        return state.result()
    except RunFailed as failure:
        return failure.outcome


def logged_state(outcome: Outcome) -> State:
    log = get_run_logger()
    for write, lines in (
        (log.info, outcome.summary),
        (log.warning, outcome.warnings),
        (log.error, outcome.failures),
    ):
        for line in lines:
            write(for_history(line))
    return final_state(outcome)


def final_state(outcome: Outcome) -> State:
    # Returned and not raised, so that the log shows the message and no traceback.
    if outcome.failures:
        failure = RunFailed(outcome)
        return Failed(message=for_history(str(failure)), data=failure)
    return Completed(message=for_history("\n".join(outcome.summary)), data=outcome)
