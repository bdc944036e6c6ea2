"""How the parts of a stage are run. A command calls them directly; a flow makes each a Prefect task."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar

from ..core.progress import Outcome
from ..core.settings import FetchSettings
from .pool import Pool, WorkerLost, worker_limit

RETRIES = 2


class Runner:
    def pool(self, settings: FetchSettings) -> Pool:
        return Pool(worker_limit(settings))

    def batch(self, name: str, attempt: Callable[[], None], report: Callable[[], Outcome]) -> None:
        """Call `attempt`, and again if its worker is lost. A flow records what `report` returns."""
        for _ in range(RETRIES):
            with suppress(WorkerLost):
                return attempt()
        return attempt()

    def files(self, name: str, read: Callable[[], Outcome]) -> Outcome:
        return read()

    async def source(self, name: str, ask: Callable[[], Awaitable[Outcome]]) -> Outcome:
        return await ask()


_RUNNER: ContextVar[Runner] = ContextVar("runner")


def current_runner() -> Runner:
    return _RUNNER.get(Runner())


@contextmanager
def run_by(runner: Runner) -> Iterator[None]:
    token = _RUNNER.set(runner)
    try:
        yield
    finally:
        _RUNNER.reset(token)
