"""The command that takes in other crawlers' archives, and other copies' decisions."""

from functools import partial
from typing import Annotated

import typer
from typer import Argument, Option

from .common import Directory, examples, perform

commands = typer.Typer()


@commands.command(
    "import",
    epilog=examples(
        "import blogs crawl.wacz",
        "import flood appraisal.jsonl",
        "import blogs *.warc.gz --blog https://example.org/notes/",
    ),
)
def import_archives(
    directory: Directory,
    files: Annotated[
        list[str],
        Argument(metavar="FILE...", help="WARC or WACZ files, or exported decisions.", show_default=False),
    ],
    blog: Annotated[
        list[str] | None, Option(metavar="URL", help="A blog in the files that is not found unaided.")
    ] = None,
) -> None:
    """Take in other crawlers' archives, and extract the blogs in them.

    Another copy's `export decisions` is read as `decide --from` reads it. It uses no network,
    and leaves the files as they are.
    """
    from ...stages.importing import import_archives

    perform(partial(import_archives, directory, files, blogs=blog or ()))
