"""The flow commands' entry points. They import Prefect late, so that its server starts meanwhile."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from ..core.folder import Folder
from ..core.progress import SILENT, Outcome, Progress
from ..stages.collection import folder_at, open_collection
from ..stages.collection.schedule import being_served, scheduled_jobs, stages_to_run
from ..stages.notify.delivery import failure_told
from ..stages.notify.targets import check_targets
from .environment import NO_TELEMETRY, QUIET, environment, loopback_unproxied, named_server
from .server import LocalServer, local_server, password_file
from .signals import interrupted_once_by, stop_signals


def run_pipeline(
    directory: str | Path, *, delay: float | None = None, progress: Progress = SILENT
) -> Outcome:
    """Run every stage that the collection has work for, as one flow run.

    It is recorded by the server at PREFECT_API_URL, or else by one that is started for the purpose.
    """
    with ExitStack() as stack:
        with failure_told(directory):
            _check(directory)
            server = stack.enter_context(_server(progress))
            from .session import connected, run_here

            client = stack.enter_context(connected(server))
        return run_here(client, {"collection": folder_at(directory).root, "delay": delay}, server, progress)


def serve(
    directories: Sequence[str | Path], *, port: int, show_password: bool = False, progress: Progress = SILENT
) -> None:
    """Run the collections' schedules until Ctrl-C, SIGTERM or the closing of the terminal."""
    with suppress(KeyboardInterrupt), interrupted_once_by(stop_signals()), ExitStack() as stack:
        with failure_told(*directories):
            collections = {_servable(directory): str(directory) for directory in directories}
        for folder in collections:  # if another `serve` has it, its jobs are being done
            stack.enter_context(being_served(folder))
        stack.enter_context(failure_told(*directories))
        sign_in = ""
        if server := stack.enter_context(_server(progress, port)):
            sign_in = (
                f" (password: {server.password})" if show_password else f" (password in {password_file()})"
            )
        from .serving import run_schedules

        run_schedules(collections, server, sign_in, progress)


def _check(directory: str | Path) -> None:
    """A wrong collection or target is refused before the wait for Prefect."""
    stages_to_run(directory)
    check_targets(folder_at(directory))


def _servable(directory: str | Path) -> Folder:
    _check(directory)
    collection = open_collection(directory)
    scheduled_jobs(collection)
    return Folder(collection.folder.root.resolve())


@contextmanager
def _server(progress: Progress, port: int = 0) -> Iterator[LocalServer | None]:
    """Point the environment at a new local server, unless it names the user's own."""
    with environment(NO_TELEMETRY | loopback_unproxied()):
        if named_server():
            progress.begin("Connecting to Prefect")
            with environment(QUIET):
                yield None
        else:
            with local_server(port) as server, environment(QUIET | server.client_variables):
                progress.begin("Starting Prefect")
                yield server
