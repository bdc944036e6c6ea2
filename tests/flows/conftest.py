"""Prefect runs only in child processes here: importing it writes to the home folder."""

import json
import os
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from seedloft.core.folder import Folder
from seedloft.core.settings.file import update_settings
from seedloft.flows.environment import NO_TELEMETRY
from seedloft.stages.init import init

PAGE = "http://news.example/flood"

# What `seedloft run` does, with the result in a form that a test can read.
CALLER = """
import dataclasses, json, os, sys
from seedloft.core.errors import SeedloftError
from seedloft.flows.launch import run_pipeline
for directory in sys.argv[1:]:
    before = dict(os.environ)
    try:
        result = dataclasses.asdict(run_pipeline(directory, delay=0))
    except (SeedloftError, KeyboardInterrupt) as error:
        result = {"error": f"{type(error).__name__}: {error}"}
    print(json.dumps(result | {"environment_kept": dict(os.environ) == before}))
"""


class Prefect:
    """Processes that share one Prefect home."""

    def __init__(self, home):
        self.home = home
        self.processes = []

    def start(self, *arguments, cwd=None, output=subprocess.PIPE, **variables):
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("PREFECT_")}
        process = subprocess.Popen(
            [sys.executable, *map(str, arguments)],
            env={**inherited, **NO_TELEMETRY, "PREFECT_HOME": str(self.home), **variables},
            cwd=cwd or self.home.parent,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            text=True,
            start_new_session=True,
        )
        self.processes.append(process)
        return process

    def launch(self, *directories, **variables):
        return self.start("-c", CALLER, *directories, **variables)

    def results(self, process):
        output, noise = process.communicate(timeout=180)
        assert noise == ""
        return [json.loads(line) for line in output.splitlines()]

    def command(self, *arguments, **options):
        process = self.start("-m", "prefect", "--no-prompt", *arguments, **options)
        output, errors = process.communicate(timeout=180)
        assert process.returncode == 0, output + errors
        return output

    def query(self, sql):
        with closing(sqlite3.connect(self.home / "prefect.db", timeout=30)) as history:
            return history.execute(sql).fetchall()

    def states(self, table):
        return self.query(f"SELECT name, state_type FROM {table} ORDER BY start_time")

    def survivors(self):
        """Ids of the running processes that descend from ours, as their environment shows."""
        found = []
        for path in Path("/proc").glob("[0-9]*/environ"):
            try:
                if f"PREFECT_HOME={self.home}".encode() in path.read_bytes().split(b"\0"):
                    found.append(int(path.parent.name))
            except OSError:
                continue
        return found

    def wait_for(self, condition):
        deadline = time.monotonic() + 300
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.1)


@pytest.fixture
def prefect(tmp_path):
    prefect = Prefect(tmp_path / "prefect-home")
    yield prefect
    for process in prefect.processes:
        process.kill()
        process.wait()


@pytest.fixture
def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@pytest.fixture
def server(prefect, free_port, web):
    """The variables that lead to a running `prefect server start`, which `web` keeps off the network."""
    direct = {"NO_PROXY": "127.0.0.1"}
    arguments = ["-m", "prefect", "--no-prompt", "server", "start", "--no-ui", "--port", free_port]
    process = prefect.start(*arguments, output=subprocess.DEVNULL, **direct)

    def listening():
        assert process.poll() is None
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", free_port)) == 0

    prefect.wait_for(listening)
    yield {"PREFECT_API_URL": f"http://127.0.0.1:{free_port}/api", **direct}
    process.terminate()
    process.wait(60)


@pytest.fixture
def make_collection(tmp_path, web):
    """A collection of one post that links to one page, which is reached through a proxy."""
    web.pages[PAGE] = "<title>River flood closes the bridge</title><p>The river rose overnight.</p>"

    def make(name, **settings):
        directory = tmp_path / name
        init(directory, topic="river flood")
        post = {"id": "a1", "title": "Flood", "author": "ann", "subreddit": "town", "url": PAGE}
        (directory / "post.json").write_text(json.dumps({"kind": "t3", "data": post}))
        update_settings(Folder(directory), {"sources": ["post.json"], "capture.top": 1, **settings})
        return directory

    return make
