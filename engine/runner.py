"""How the parts of a stage are run. A command runs them plainly; a flow makes each of them a task."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar

from ..core.progress import Outcome
from ..core.settings import FetchSettings
from .pool import Pool, WorkerLost

RETRIES = 2


class Runner:
    def pool(self, settings: FetchSettings) -> Pool:
        from loky import cpu_count

        return Pool(settings.workers or cpu_count())

    def batch(self, name: str, attempt: Callable[[], None], report: Callable[[], Outcome]) -> None:
        """Try again while workers are lost. `report` tells how it went, for a runner that shows it."""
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
