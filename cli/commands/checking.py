"""The command that replays captures to find their gaps."""

import json
from typing import Annotated

import typer
from typer import Argument, Option

from ...core.progress import Outcome, Progress
from .archiving import Cookies
from .common import AsJson, Delay, Directory, examples, perform

commands = typer.Typer()


@commands.command(epilog=examples("qa blogs", "qa blogs https://example.org/blog/ --patch"))
def qa(
    directory: Directory,
    urls: Annotated[
        list[str] | None,
        Argument(metavar="[URL]...", help="Only the pages at or beneath these. Default: all."),
    ] = None,
    patch: Annotated[bool, Option("--patch", help="Fetch what is missing.")] = False,
    cookies: Cookies = None,
    as_json: AsJson = False,
    delay: Delay = None,
) -> None:
    """Replay captured pages in a browser, and record what they lack.

    Imported pages are replayed too. Without --patch, the network is not used.
    """
    from ...stages.qa import gaps_beneath, qa

    def check(progress: Progress) -> Outcome:
        outcome = qa(directory, urls or (), patch=patch, cookies=cookies, delay=delay, progress=progress)
        if as_json:
            print(
                json.dumps({"counts": outcome.counts, "gaps": gaps_beneath(directory, urls or ())}, indent=2)
            )
        return outcome

    perform(check)
