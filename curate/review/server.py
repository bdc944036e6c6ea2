"""Run marimo until the process that started it has gone: `python -m ...server PARENT_ID ARGUMENTS...`."""

import os
import runpy
import sys
from contextlib import suppress

import psutil

from ...core.processes import on_exit_of


def _end() -> None:
    for kernel in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            kernel.kill()
    os._exit(1)


if __name__ == "__main__":
    on_exit_of(int(sys.argv.pop(1)), _end)
    runpy.run_module("marimo", run_name="__main__")
