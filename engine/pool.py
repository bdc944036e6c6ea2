"""Worker processes, and running calls on them side by side."""

import gc
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import copy_context
from typing import Any, TypeVar

from ..core.errors import SeedloftError

T = TypeVar("T")
Step = Callable[[], "Iterable[Step] | None"]  # it may give further steps

_SECONDS_BETWEEN_LOOKS = 0.5
_OBJECTS_BETWEEN_COLLECTIONS = 20_000  # at the usual 700, a thirtieth of a harvest goes on seeking cycles


class WorkerLost(SeedloftError):
    """A worker died before its job was done."""


class Pool:
    """Runs each call in a process of its own, so that its memory is given back and its death harms no other.

    Flows subclass it for a cluster.
    """

    is_local = True

    def __init__(self, size: int) -> None:
        self.size = size
        self._busy: set[Any] = set()
        self._closed, self._changing = False, threading.Lock()

    def run(self, function: Callable[..., T], *arguments: Any) -> T:
        # Unlike multiprocessing, loky neither forks a threaded process nor runs the caller's script again.
        from loky import BrokenProcessPool, ProcessPoolExecutor

        with self._changing, _ctrl_c_held_back():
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
    """Each step waits for `pool` in a thread. The first error closes the pool, and is raised."""
    threads = ThreadPoolExecutor(pool.size)
    try:
        running = {threads.submit(copy_context().run, step) for step in steps}
        while running:
            done, running = wait(running, _SECONDS_BETWEEN_LOOKS, FIRST_COMPLETED)
            for future in done:
                running |= {threads.submit(copy_context().run, step) for step in future.result() or ()}
            meanwhile()
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        pool.close()
        threads.shutdown()


@contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """Processes started meanwhile inherit this, and so print no traceback if Ctrl-C comes as they load."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _become_a_worker(parent: int) -> None:
    def end_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C for everyone
    threading.Thread(target=end_with_parent, daemon=True).start()
