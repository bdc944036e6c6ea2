"""The commands. Each imports its stage only when it runs, so that --help answers at once."""

from typing import Annotated

import typer
from typer import Option

from . import (
    archiving,
    checking,
    collecting,
    deciding,
    exporting,
    importing,
    operating,
    ranking,
    reporting,
    reviewing,
    starting,
    teaching,
)

app = typer.Typer(
    help="Turn what people share about an event into a web archive.",
    epilog="Start with: seedloft demo",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)

for group in (
    starting,
    collecting,
    ranking,
    reviewing,
    deciding,
    archiving,
    checking,
    teaching,
    importing,
    exporting,
    reporting,
    operating,
):
    app.add_typer(group.commands)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"seedloft {version('seedloft')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    pass
