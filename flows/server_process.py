"""`prefect server start` in a process that stops when its standard input closes.

The system closes that pipe however the parent ends. Until then, the parent writes the ids of flow runs to it.
"""

import os
import runpy
import signal
import socket
import sys
import threading
import time
from uuid import UUID

from filelock import FileLock

from ..core.folder import prefect_home

HOST = "127.0.0.1"


def is_listening(port: int) -> bool:
    """The server opens its port only after it has migrated the database."""
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0


def _unlock_when_ready(lock: FileLock, port: int) -> None:
    while not is_listening(port):
        time.sleep(0.1)
    lock.release()


def _stop_with_parent(port: int) -> None:
    try:
        if flow_runs := [UUID(line.strip()) for line in sys.stdin]:
            from prefect.client.orchestration import SyncPrefectClient

            from .runs import KILLED, close_runs

            password = os.environ["PREFECT_SERVER_API_AUTH_STRING"]
            with SyncPrefectClient(f"http://{HOST}:{port}/api", auth_string=password) as client:
                close_runs(client, KILLED, id={"any_": flow_runs})
    finally:
        signal.raise_signal(signal.SIGTERM)  # the server finishes any migration before it obeys


def main(port: int) -> None:
    os.umask(0o077)  # the database is for its owner alone
    threading.Thread(target=_stop_with_parent, args=(port,), daemon=True).start()
    # Two servers that migrate one database at once damage it.
    lock = FileLock(prefect_home() / "seedloft.lock", thread_local=False)
    lock.acquire()
    threading.Thread(target=_unlock_when_ready, args=(lock, port), daemon=True).start()
    sys.argv[1:] = ["--no-prompt", "server", "start", "--host", HOST, "--port", str(port)]
    runpy.run_module("prefect", run_name="__main__")


if __name__ == "__main__":
    main(int(sys.argv[1]))
