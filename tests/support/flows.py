"""Running flows in child processes, and reading what Prefect recorded of them."""

import json
import os
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress
from uuid import uuid4

import psutil

from seedloft.core.folder import Folder
from seedloft.core.settings.file import update_settings
from seedloft.flows.environment import NO_TELEMETRY
from seedloft.stages.init import init
from support.collections import NO_LOOK_UPS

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

    def __init__(self, home, folder, **variables):
        self.home, self.folder, self.variables = home, folder, variables
        self.processes = []
        self.mark = uuid4().hex  # in the environment of these processes and all their descendants

    def start(self, *arguments, cwd=None, output=subprocess.PIPE, **variables):
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("PREFECT_")}
        own = {"PREFECT_HOME": str(self.home), "TEST_MARK": self.mark, **self.variables}
        inherited.pop("PYTHONDONTWRITEBYTECODE", None)  # or each process would compile Seedloft anew
        process = subprocess.Popen(
            [sys.executable, *map(str, arguments)],
            env={**inherited, **NO_TELEMETRY, **own, **variables},
            cwd=cwd or self.folder,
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
        assert noise == "", noise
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
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                if process.environ().get("TEST_MARK") == self.mark:
                    found.append(process)
        return found

    def wait_for(self, condition):
        deadline = time.monotonic() + 300
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.25)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        for process in self.survivors():
            with suppress(psutil.Error):
                process.kill()
        for process in self.processes:
            process.wait()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def flood_collection(directory, **settings):
    """A collection of one post, which links to `PAGE`."""
    init(directory, topic="river flood")
    post = {"id": "a1", "title": "Flood", "author": "ann", "subreddit": "town", "url": PAGE}
    (directory / "post.json").write_text(json.dumps({"kind": "t3", "data": post}))
    update_settings(Folder(directory), {"sources": ["post.json"], "capture.top": 1} | NO_LOOK_UPS | settings)
    return directory
