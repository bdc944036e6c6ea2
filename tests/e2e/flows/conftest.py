import os
import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest
from filelock import FileLock

from seedloft.flows.server_process import is_listening
from support.flows import PAGE, Prefect, flood_collection, free_port
from support.server import Site

# Each table that a test reads, with those that depend on it first.
HISTORY = ("log", "artifact", "task_run", "flow_run", "deployment_schedule", "deployment", "block_document")


@pytest.fixture(scope="session")
def migrated_home(tmp_path_factory):
    """A Prefect home to copy. Its migrations take seconds, so parallel test workers share one."""
    base = tmp_path_factory.getbasetemp()
    home = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "migrated-prefect-home"
    with FileLock(home.with_suffix(".lock")):
        if not home.exists():
            with Prefect(home.with_suffix(".part"), base) as prefect:
                prefect.command("server", "database", "upgrade", "-y")
            prefect.home.rename(home)
    return home


@pytest.fixture
def prefect(migrated_home, tmp_path):
    """For commands that start a server of their own."""
    with Prefect(shutil.copytree(migrated_home, tmp_path / "prefect-home"), tmp_path) as prefect:
        yield prefect


@pytest.fixture(scope="session")
def server(migrated_home, tmp_path_factory):
    """One `prefect server start` for all tests. A proxy that serves nothing keeps it off the network."""
    folder, port = tmp_path_factory.mktemp("server"), free_port()
    with Site() as proxy, Prefect(shutil.copytree(migrated_home, folder / "home"), folder) as server:
        process = server.start(
            *["-m", "prefect", "--no-prompt", "server", "start", "--no-ui", "--port", port],
            output=subprocess.DEVNULL,
            **dict.fromkeys(["http_proxy", "https_proxy"], proxy.origin),
            PREFECT_SERVER_SERVICES_TASK_RUN_RECORDER_FLUSH_INTERVAL="1",
        )
        server.wait_for(lambda: is_listening(port) or process.poll() is not None)
        assert process.poll() is None
        yield server.home, f"http://127.0.0.1:{port}/api"


@pytest.fixture
def joined(server, tmp_path):
    """For commands that use the shared server, whose history starts empty."""
    home, url = server
    with closing(sqlite3.connect(home / "prefect.db", timeout=60)) as history, history:
        for table in HISTORY:
            history.execute(f"DELETE FROM {table}")
    with Prefect(home, tmp_path, PREFECT_API_URL=url, NO_PROXY="127.0.0.1") as prefect:
        yield prefect


@pytest.fixture
def make_collection(tmp_path, web):
    web.pages[PAGE] = "<title>River flood closes the bridge</title><p>The river rose overnight.</p>"
    return lambda name, **settings: flood_collection(tmp_path / name, **settings)
