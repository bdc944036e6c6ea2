"""Run marimo until the process that started it has gone: `python -m ...server PARENT_ID ARGUMENTS...`."""

import os
import runpy
import sys
import threading
import time
from contextlib import suppress

import psutil


def _end_with(parent_id: int) -> None:
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(parent_id)
        while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
            time.sleep(1)
    for kernel in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            kernel.kill()
    os._exit(1)


if __name__ == "__main__":
    threading.Thread(target=_end_with, args=[int(sys.argv.pop(1))], daemon=True).start()
    runpy.run_module("marimo", run_name="__main__")
