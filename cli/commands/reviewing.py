"""The command that opens the review notebook."""

import signal
import sys
from contextlib import suppress
from typing import Annotated

import typer
from typer import Option

from ..display import show
from .common import Directory, examples

commands = typer.Typer()


@commands.command(epilog=examples("review flood", "review flood --no-browser --port 8700"))
def review(
    directory: Directory,
    edit: Annotated[
        bool, Option("--edit", help="Open DIR/review.py, your own copy, for SQL and Python.")
    ] = False,
    port: Annotated[
        int | None, Option(min=1, max=65535, metavar="N", help="In place of any free port.")
    ] = None,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the URL.")] = False,
) -> None:
    """Accept and reject seeds in your browser."""
    import webbrowser

    from ...curate.review.launch import serving

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), serving(directory, edit=edit, port=port) as served:
        for warning in served.warnings:
            show(f"Note: {warning}")
        if edit:
            show(f"Your copy of the notebook is {served.notebook}.")
        show("The notebook is at this URL, which holds its key. Ctrl-C closes it.")
        show(served.url, sys.stdout)
        if not no_browser:
            webbrowser.open(served.url)
        served.wait()
    show("The notebook is closed.")
