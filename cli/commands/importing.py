"""The command that takes in other crawlers' archives, blogs' exports, and other copies' decisions."""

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
        "import blogs wordpress.xml disqus.xml.gz",
        "import blogs substack.zip --blog https://example.substack.com/",
        "import flood appraisal.jsonl",
    ),
)
def import_archives(
    directory: Directory,
    files: Annotated[
        list[str],
        Argument(
            metavar="FILE...",
            help="WARC, WACZ or ARC files, blogs' exports, or exported decisions.",
            show_default=False,
        ),
    ],
    blog: Annotated[
        list[str] | None,
        Option(metavar="URL", help="A blog that is not found unaided, or that its export does not name."),
    ] = None,
) -> None:
    """Take in other crawlers' archives and blogs' exports, and extract the posts.

    It reads the exports of WordPress, Blogger, Movable Type, Typepad, Ghost, Substack, Medium and Disqus,
    zipped or not, and stores only what was published.

    Another copy's `export decisions` is read as `decide --from` reads it. It uses no network,
    and leaves the files as they are.
    """
    from ...stages.importing import import_archives

    perform(partial(import_archives, directory, files, blogs=blog or ()))
