"""A flow's progress, which goes to its log and to the caller in this process."""

import logging
import time
from contextvars import ContextVar
from dataclasses import dataclass

from ..core.progress import SILENT, Progress
from .redacting import for_history

LOG_EVERY_SECONDS = 30


@dataclass(slots=True)
class Watcher:
    """What a caller shares with its flow. It cannot be a parameter, since those are stored as JSON."""

    progress: Progress = SILENT
    tasks_started: int = 0


WATCHER: ContextVar[Watcher] = ContextVar("watcher")


def current_watcher() -> Watcher:
    return WATCHER.get(Watcher())


class LoggedProgress(Progress):
    """Writes milestones to a run's log, and passes every call on to `onward`."""

    def __init__(self, log: logging.Logger | logging.LoggerAdapter, onward: Progress) -> None:
        self._log, self._onward = log, onward
        self._start("", None)

    def begin(self, label: str, total: int | None = None) -> None:
        self._start(label, total)
        self._log.info(for_history(label))
        self._onward.begin(label, total)

    def advance(self, count: int = 1) -> None:
        self._done += count
        if self._done == self._total or time.monotonic() - self._logged_at >= LOG_EVERY_SECONDS:
            self._logged_at = time.monotonic()
            of_total = "" if self._total is None else f" of {self._total:,}"
            self._log.info(f"{for_history(self._label)}: {self._done:,}{of_total}")
        self._onward.advance(count)

    def say(self, message: str) -> None:
        self._log.info(for_history(message))
        self._onward.say(message)

    def _start(self, label: str, total: int | None) -> None:
        self._label, self._total, self._done, self._logged_at = label, total, 0, time.monotonic()
