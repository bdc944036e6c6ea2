"""Running the pipeline flow from a command, with or without a Prefect server of the user's."""

from pathlib import Path

from ..core.progress import SILENT, Outcome, Progress
from ..stages.collection import folder_at
from ..stages.collection.plan import stages_to_run
from .environment import NO_TELEMETRY, environment, loopback_unproxied, named_server
from .server import local_server


def run_pipeline(
    directory: str | Path, *, delay: float | None = None, progress: Progress = SILENT
) -> Outcome:
    """Run every stage that the collection has work for, as one flow run.

    It is recorded by the server at PREFECT_API_URL, or else by one that is started for the purpose.
    """
    stages_to_run(directory)  # a wrong collection is refused before the wait for Prefect
    parameters = {"collection": folder_at(directory).root, "delay": delay}
    with environment(NO_TELEMETRY | loopback_unproxied()):
        if named_server():
            progress.begin("Connecting to Prefect")
            from .session import run_on_named_server

            return run_on_named_server(parameters, progress)

        progress.begin("Starting Prefect")
        with local_server() as server, environment(server.client_variables):
            from .session import run_on_local_server  # takes seconds, in which the server starts

            return run_on_local_server(parameters, progress, server)
