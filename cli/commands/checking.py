"""The commands that check: captures for their gaps, and this machine for what works from it."""

import json
import shutil
import sys
from typing import Annotated

import typer
from typer import Argument, Option

from ...core.progress import Outcome, Progress
from ..display import progress_display, show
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


@commands.command(epilog=examples("doctor", "doctor flood --send-test"))
def doctor(
    directory: Annotated[
        str | None, Argument(metavar="[DIR]", help="A collection, whose settings are used. Default: none.")
    ] = None,
    send_test: Annotated[bool, Option("--send-test", help="Send a test notification.")] = False,
    as_json: AsJson = False,
) -> None:
    """Find out what works from this machine, and what to do about the rest.

    It asks each service one small question, and checks the proxy, certificates, browser and disk. It takes
    under a minute and changes nothing. The exit status is 0 if Seedloft can collect from some service.
    """
    from ...stages.doctor import examine

    with progress_display() as progress:
        report = examine(directory, send_test=send_test, progress=progress)
    if as_json:
        print(json.dumps(report.figures(), indent=2))
    else:
        for line in report.lines(
            min(shutil.get_terminal_size().columns, 120) if sys.stdout.isatty() else None
        ):
            show(line, sys.stdout)
    if report.is_failure:
        raise typer.Exit(1)
