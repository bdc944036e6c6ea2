"""`seedloft serve`: a Prefect server, and the schedules of some collections, until it is stopped."""

import signal
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from ..core.folder import Folder
from ..core.progress import SILENT, Progress
from ..stages.collection import open_collection
from ..stages.collection.plan import stages_to_run
from ..stages.collection.schedule import being_served, routines
from .environment import NO_TELEMETRY, environment, loopback_unproxied, named_server
from .server import local_server, password_file, standing_password


def serve(
    directories: Sequence[str | Path], *, port: int, show_password: bool = False, progress: Progress = SILENT
) -> None:
    """Returns after Ctrl-C, SIGTERM or the closing of the terminal, once all that it started has ended."""
    with suppress(KeyboardInterrupt), _signals_interrupting(), ExitStack() as stack:
        collections = {_checked(directory): str(directory) for directory in directories}
        for folder in collections:
            stack.enter_context(being_served(folder))
        stack.enter_context(environment(NO_TELEMETRY | loopback_unproxied()))
        server, password = None, ""
        if named_server():
            progress.begin("Connecting to Prefect")
        else:
            server = stack.enter_context(local_server(port))
            progress.begin("Starting Prefect")
            stack.enter_context(environment(server.client_variables))
            password = f": {standing_password()}" if show_password else f" in {password_file()}"
        from .dispatch import dispatch  # takes seconds, in which the server starts

        dispatch(collections, server, password and f" (password{password})", progress)


def _checked(directory: str | Path) -> Folder:
    """A wrong collection is refused before the wait for Prefect."""
    stages_to_run(directory)
    collection = open_collection(directory)
    routines(collection)
    return Folder(collection.folder.root.resolve())


@contextmanager
def _signals_interrupting() -> Iterator[None]:
    stopping = False

    def interrupt(number: int, frame: object) -> None:
        nonlocal stopping
        if not stopping:  # a second signal must not cut the stopping short
            stopping = True
            raise KeyboardInterrupt

    numbers = [signal.SIGINT, signal.SIGTERM]
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as it is under nohup
        numbers.append(signal.SIGHUP)
    before = {number: signal.signal(number, interrupt) for number in numbers}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
