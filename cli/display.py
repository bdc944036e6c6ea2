"""What the user sees on standard error: progress, messages and outcomes."""

import logging
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TextIO

from ..core.privacy.redaction import redact
from ..core.progress import Outcome, Progress
from ..core.wording import printable

_SECONDS_BETWEEN_LINES = 10


def show(message: str, file: TextIO | None = None) -> None:
    """Standard error often goes to a log, so it shows no password or token. Other files get data."""
    print(printable(message if file else redact(message)), file=file or sys.stderr, flush=True)


def show_outcome(outcome: Outcome, file: TextIO | None = None) -> None:
    for warning in outcome.warnings:
        show(f"Note: {warning}")
    for line in outcome.summary:
        show(line, file)
    for failure in outcome.failures:
        show(f"Error: {failure}")


class _ShowingHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        show(self.format(record))


def log_to_standard_error(debug: bool) -> None:
    """Show Seedloft's warnings or, with `debug`, its whole log."""
    logger, handler = logging.getLogger("seedloft"), _ShowingHandler()
    if debug:
        handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(name)s: %(message)s"))
    logger.setLevel(logging.DEBUG if debug else logging.WARNING)
    logger.handlers, logger.propagate = [handler], False


class PlainProgress(Progress):
    """For logs and pipes: a line for each step, and one now and then while it lasts."""

    def __init__(self) -> None:
        self._label, self._total, self._done, self._shown_at = "", None, 0, time.monotonic()

    def begin(self, label: str, total: int | None = None) -> None:
        self._label, self._total, self._done, self._shown_at = label, total, 0, time.monotonic()
        show(f"{label} ({total:,})" if total else label)

    def advance(self, count: int = 1) -> None:
        self._done += count
        if time.monotonic() - self._shown_at >= _SECONDS_BETWEEN_LINES:
            self._shown_at = time.monotonic()
            done = (
                f"{min(self._done, self._total):,} of {self._total:,}" if self._total else f"{self._done:,}"
            )
            show(f"{self._label}: {done}")

    def say(self, message: str) -> None:
        show(message)


class BarProgress(Progress):
    def __init__(self) -> None:
        from rich import progress
        from rich.console import Console

        self.bars = progress.Progress(
            progress.SpinnerColumn(),
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TextColumn("{task.fields[count]}"),
            progress.TimeElapsedColumn(),
            console=Console(stderr=True),
            transient=True,
        )
        self._task = self.bars.add_task("Starting", total=None, count="")
        self._total, self._done = None, 0

    def begin(self, label: str, total: int | None = None) -> None:
        self.bars.remove_task(self._task)
        self._task = self.bars.add_task(printable(redact(label)), total=total, count="")
        self._total, self._done = total, 0

    def advance(self, count: int = 1) -> None:
        self._done = min(self._done + count, self._total or sys.maxsize)
        text = f"{self._done:,} of {self._total:,}" if self._total else f"{self._done:,}"
        self.bars.update(self._task, completed=self._done, count=text)

    def say(self, message: str) -> None:
        self.bars.console.print(
            printable(redact(message)), markup=False, highlight=False, emoji=False, soft_wrap=True
        )


@contextmanager
def progress_display() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield PlainProgress()
        return
    display = BarProgress()
    with display.bars:
        yield display
