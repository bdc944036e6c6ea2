"""The command that writes exports."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from ...core.wording import listed
from ...curate.formats import FORMATS, SEED_FORMATS, TABLE_FORMATS, TABLES
from ..display import show_outcome
from .common import Directory, MinScore, Top, examples, perform

commands = typer.Typer()
_FORMATS = (
    f"For seeds: {', '.join(SEED_FORMATS)}. For {listed(TABLES)}: {', '.join(TABLE_FORMATS)}. "
    "For gaps also: browsertrix."
)


@commands.command(
    epilog=examples(
        "export flood seeds --top 100",
        "export flood seeds --accepted --format archive-it -o flood.zip",
        "export flood seeds --browser only --format browsertrix -o crawl.yaml",
        "export blogs posts -o posts.jsonl",
        "export blogs gaps -o gaps.csv",
        "export blogs gaps --format browsertrix -o crawl.yaml",
        "export flood wacz -o flood.wacz",
    )
)
def export(
    directory: Directory,
    what: Annotated[str, Argument(metavar="|".join(FORMATS), help="What to export.")],
    format: Annotated[str | None, Option("--format", "-f", metavar="FORMAT", help=_FORMATS)] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="In place of standard output.")
    ] = None,
    accepted: Annotated[bool, Option("--accepted", help="Accepted seeds only.")] = False,
    top: Top = None,
    min_score: MinScore = None,
    browser: Annotated[
        str | None, Option(metavar="only|skip", help="Only the pages that need a browser, or all but those.")
    ] = None,
    blog: Annotated[str | None, Option(metavar="URL", help="The gaps of this blog only.")] = None,
    restricted: Annotated[
        bool, Option("--restricted", help="Put pages that were fetched with your login into the WACZ.")
    ] = False,
) -> None:
    """Write a seed list, posts, their versions, comments, standing pages, records, gaps or a WACZ.

    Seeds come best first, without the rejected and the withheld ones.
    """
    from ...curate.exports import export

    choice = {"accepted": accepted, "top": top, "min_score": min_score, "browser": browser}
    write = partial(
        export, directory, what, output, format=format, blog=blog, restricted=restricted, **choice
    )
    if what == "wacz" and output:
        perform(write)
    else:  # a progress bar would be drawn among the data
        show_outcome(write())
