"""Worker processes, and running calls on them side by side."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import copy_context
from typing import Any, TypeVar

from ..core.errors import SeedloftError
from ..core.processes import collect_garbage_rarely, on_exit_of
from ..core.settings import FetchSettings

T = TypeVar("T")
Step = Callable[[], "Iterable[Step] | None"]  # a step may return further steps to run

_POLL_SECONDS = 0.5


class WorkerLost(SeedloftError):
    """A worker died before its job was done."""


def worker_limit(settings: FetchSettings) -> int:
    """`fetch.workers`, or else the cores that this process may use, which a container can limit."""
    from loky import cpu_count

    return settings.workers or cpu_count()


class Pool:
    """Runs each call in a new process, so that its memory is freed and a crash affects no other call.

    Flows subclass it for a Dask cluster.
    """

    is_local = True

    def __init__(self, size: int) -> None:
        self.size = size
        self._busy: set[Any] = set()
        self._closed, self._changing = False, threading.Lock()

    def run(self, function: Callable[..., T], *arguments: Any) -> T:
        # Pools built on multiprocessing either fork a threaded process or run the caller's script again.
        from loky import BrokenProcessPool, ProcessPoolExecutor

        with self._changing, terminal_signals_blocked():
            if self._closed:
                raise CancelledError
            process = ProcessPoolExecutor(1, initializer=_become_a_worker, initargs=(os.getpid(),))
            self._busy.add(process)
            future = process.submit(function, *arguments)
        try:
            return future.result()
        except BrokenProcessPool:
            raise WorkerLost(
                "A worker process was killed, perhaps for lack of memory. Run the command again to carry on."
            ) from None
        finally:
            self._end({process})

    def close(self) -> None:
        """Calls that are still running end with an error."""
        self._closed = True
        self._end(self._busy)

    def _end(self, processes: set[Any]) -> None:
        with self._changing:
            for process in self._busy & processes:
                self._busy.remove(process)
                process.shutdown(kill_workers=True)


def side_by_side(pool: Pool, steps: Iterable[Step], meanwhile: Callable[[], None]) -> None:
    """Run `pool.size` steps at a time in threads, and call `meanwhile` regularly in this thread.

    The first error is raised. The pool is closed in any case.
    """
    threads = ThreadPoolExecutor(pool.size)
    try:
        running = {threads.submit(copy_context().run, step) for step in steps}
        while running:
            done, running = wait(running, _POLL_SECONDS, FIRST_COMPLETED)
            for future in done:
                running |= {threads.submit(copy_context().run, step) for step in future.result() or ()}
            meanwhile()
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        pool.close()
        threads.shutdown()


@contextmanager
def terminal_signals_blocked() -> Iterator[None]:
    """Threads and processes started in this block do not get Ctrl-C, so their parent can stop them in order.

    Windows has no signal mask. There, a child must ignore Ctrl-C itself or have its own process group.
    """
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGHUP})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _become_a_worker(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles Ctrl-C, and stops its workers
    collect_garbage_rarely()
    on_exit_of(parent, lambda: os._exit(1))
