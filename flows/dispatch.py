"""The loop of `seedloft serve`, which starts each collection's runs as the server schedules them."""

import os
import time
from collections import deque
from collections.abc import Mapping
from contextlib import suppress

import httpx
from prefect import get_client
from prefect.exceptions import ObjectNotFound
from prefect.settings import get_current_settings

from ..core.folder import Folder
from ..core.privacy.redaction import redact
from ..core.progress import Progress
from .served import Served
from .server import LocalServer
from .session import cause_of, check_server, quiet_session

POLL_SECONDS = 3
RUNS_AT_ONCE = max(4, os.cpu_count() or 1)


def dispatch(
    collections: Mapping[Folder, str], server: LocalServer | None, sign_in: str, progress: Progress
) -> None:
    if server:
        server.wait_until_ready()
    with quiet_session(progress), get_client(sync_client=True) as client:
        check_server()
        served = deque(Served(client, folder, label, progress) for folder, label in collections.items())
        try:
            for collection in served:
                collection.open()
            address = redact(get_current_settings().ui_url or "")
            progress.say(f"Watch the runs at {address}{sign_in}. Ctrl-C stops.")
            _keep_going(served, server, progress)
        finally:
            _stop(served, progress)


def _keep_going(served: deque[Served], server: LocalServer | None, progress: Progress) -> None:
    answering = True
    while True:
        if server:
            server.check_alive()
        try:
            _go_round(served)
            if not answering:
                progress.say("The Prefect server answers again.")
            answering = True
        except (httpx.HTTPError, ObjectNotFound) as error:
            if answering:
                progress.say(f"The Prefect server does not answer ({cause_of(error)}). Trying again.")
            answering = False
        time.sleep(POLL_SECONDS)


def _go_round(served: deque[Served]) -> None:
    for collection in served:
        collection.tend()
    for collection in list(served):
        if not collection.running and sum(bool(other.running) for other in served) < RUNS_AT_ONCE:
            collection.start_next()
            if collection.running:  # to the back of the queue, so that none is starved
                served.remove(collection)
                served.append(collection)


def _stop(served: deque[Served], progress: Progress) -> None:
    runs = [collection.running for collection in served if collection.running]
    for run in runs:
        run.interrupt()
    with suppress(OSError):  # the terminal may be gone
        progress.say("Stopping. Unfinished work carries on at the next start.")
    for run in runs:
        run.wait()
    with suppress(httpx.HTTPError):
        for collection in served:
            with suppress(ObjectNotFound, OSError):
                collection.close()
