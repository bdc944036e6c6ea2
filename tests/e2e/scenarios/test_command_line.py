"""The command line as a process: what it imports, and what a terminal or a full disk gets."""

import os
import pty
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from support.collections import dump, submission
from support.crashes import SEEDLOFT


def test_help_loads_no_heavy_library():
    script = "import sys, seedloft.cli.main; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout.split()
    assert "typer" in loaded
    assert not {"prefect", "duckdb", "pydantic", "pycurl", "rich"} & set(loaded)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_behind_standard_output_is_no_fault_of_seedloft():
    command = [*SEEDLOFT, "--help"]
    with Path("/dev/full").open("w") as full:
        ended = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert "no room on the disk" in ended.stderr


def test_a_terminal_gets_a_progress_bar(tmp_path):
    screen, terminal = pty.openpty()
    source = dump(tmp_path / "t.json", submission("a", "http://a.example/"))
    command = [*SEEDLOFT, "collect", tmp_path / "c", source]
    drawn = b""
    with subprocess.Popen(command, stderr=terminal, env=os.environ | {"TERM": "xterm"}) as process:
        os.close(terminal)
        with suppress(OSError):  # how Linux says that the other end has closed
            while chunk := os.read(screen, 65536):
                drawn += chunk
    assert process.returncode == 0
    assert "━" in drawn.decode()
