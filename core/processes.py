"""Watching another process, in the same way on every system."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress

_POLL_SECONDS = 0.5


def on_exit_of(pid: int, action: Callable[[], object]) -> None:
    """Call `action` in a background thread once that process has ended, however it ends."""
    import psutil

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(pid)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(_POLL_SECONDS)
        action()

    threading.Thread(target=watch, daemon=True).start()
