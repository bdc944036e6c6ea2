"""Commands that run the flows, and check a collection's state."""

import json
import sys
from functools import partial
from typing import Annotated

import typer

from ..display import PlainProgress, show_outcome
from .common import AsJson, Delay, Directory, examples, perform, perform_job

commands = typer.Typer()


@commands.command(epilog=examples("status flood", "status flood --json"))
def status(directory: Directory, as_json: AsJson = False) -> None:
    """Show what a collection holds, what is due, and what is failing."""
    from ...stages.status import status, status_figures

    if as_json:
        print(json.dumps(status_figures(directory), indent=2))
    else:
        show_outcome(status(directory), sys.stdout)


@commands.command(epilog=examples("verify flood", "verify flood --repair"))
def verify(
    directory: Directory,
    repair: Annotated[
        bool, typer.Option("--repair", help="Keep every whole record, and rebuild the index and tables.")
    ] = False,
) -> None:
    """Check the WARC files, their index and the tables for damage.

    --repair deletes no damaged file: each is moved to damaged/. Neither uses the network.
    """
    from ...stages.verify import verify

    perform_job(verify, directory, repair=repair)


@commands.command(epilog=examples("run flood"))
def run(directory: Directory, delay: Delay = None) -> None:
    """Collect, score, capture and harvest, as a Prefect flow."""
    from ...flows.launch import run_pipeline

    perform(partial(run_pipeline, directory, delay=delay))


@commands.command(epilog=examples("serve flood blogs"))
def serve(
    directories: Annotated[list[str], typer.Argument(metavar="DIR...", help="The collections' folders.")],
    port: Annotated[
        int,
        typer.Option(min=1, max=65535, metavar="N", help="The port of Prefect's UI, on this machine only."),
    ] = 4200,
) -> None:
    """Keep collections up to date on their schedules, until Ctrl-C.

    The schedules are under [schedule] in each collection.toml. It starts a Prefect server, unless
    PREFECT_API_URL names one to join.
    """
    from ...flows.launch import serve

    serve(directories, port=port, show_password=sys.stderr.isatty(), progress=PlainProgress())
