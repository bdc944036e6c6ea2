"""Every request to stop is handled as Ctrl-C, which the stages know how to clean up after."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from types import FrameType

from ..core.processes import on_exit_of

SERVE_PID = "SEEDLOFT_SERVE_PID"  # in the environment of the runs that `seedloft serve` starts
STOP_SECONDS = 25


def stop_signals() -> list[int]:
    numbers: list[int] = [signal.SIGINT, signal.SIGTERM]
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # nohup ignores it
        numbers.append(signal.SIGHUP)
    return numbers


@contextmanager
def interrupted_once_by(numbers: Iterable[int], first: Callable[[], None] = lambda: None) -> Iterator[None]:
    """One of these signals calls `first` and acts as Ctrl-C. Later ones must not cut the clean-up short."""
    stopping = False

    def interrupt(_number: int, frame: FrameType | None) -> None:
        nonlocal stopping
        if not stopping:
            stopping = True
            first()
            ctrl_c = signal.getsignal(signal.SIGINT)  # asyncio has a handler of its own while it runs
            if ctrl_c is interrupt or not callable(ctrl_c):
                raise KeyboardInterrupt
            ctrl_c(signal.SIGINT, frame)

    before = {number: signal.signal(number, interrupt) for number in numbers}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


@contextmanager
def stopping_with(serve_pid: int) -> Iterator[None]:
    """For a served run: stop on the SIGTERM of Prefect's runner, and also if `serve` is killed."""
    deadline = threading.Timer(STOP_SECONDS, os._exit, [1])
    deadline.daemon = True
    with interrupted_once_by([signal.SIGTERM], deadline.start):
        on_exit_of(serve_pid, lambda: os.kill(os.getpid(), signal.SIGTERM))
        yield
