"""What Seedloft's own processes share: watching a parent, and managing memory."""

import atexit
import gc
import sys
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


def collect_garbage_rarely() -> None:
    """Seedloft makes many objects and few cycles. For its own processes only (see benchmarks/commands.py)."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)  # which skips the last collection


def release_freed_memory() -> None:
    """glibc keeps what DuckDB has freed, about 90 MB after a large write, until it is asked for it."""
    if sys.platform == "linux":
        import ctypes  # slow to import

        if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
            trim(0)
