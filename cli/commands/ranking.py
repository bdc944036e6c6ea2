"""Commands that rank and describe the seeds."""

import sys
from functools import partial
from json import dumps
from typing import Annotated

import typer
from typer import Argument, Option

from ..display import PlainProgress, show
from .common import AsJson, Delay, Directory, examples, perform

commands = typer.Typer()


@commands.command(epilog=examples("score flood", "score flood --offline --profile long-tail"))
def score(
    directory: Directory,
    offline: Annotated[bool, Option("--offline", help="Fetch nothing; rank on what is known.")] = False,
    profile: Annotated[
        str | None,
        Option(metavar="NAME", help="From now on: balanced, authoritative, local, long-tail or at-risk."),
    ] = None,
    delay: Delay = None,
) -> None:
    """Fetch the seeds and rank them."""
    from ...stages.score import score

    perform(partial(score, directory, offline=offline, profile=profile, delay=delay))


@commands.command(epilog=examples("explain flood https://example.org/story"))
def explain(
    directory: Directory, url: Annotated[str, Argument(metavar="URL", help="A seed, in any spelling.")]
) -> None:
    """Show a seed's score proxy by proxy, and who shared it where."""
    from ...stages.explain import explain

    perform(partial(explain, directory, url), sys.stdout)


@commands.command(epilog=examples("measures flood"))
def measures(directory: Directory, json: AsJson = False) -> None:
    """Describe the seeds as a whole and by post class.

    The measures are topic, sources, diversity, dates, exposure and audience.
    """
    from ...stages.measures import measures
    from ..measure_tables import measures_text

    result = measures(directory)
    show(dumps(result, indent=2) if json else measures_text(result), sys.stdout)


@commands.command(epilog=examples("compare flood other-flood", "compare flood their-seeds.txt --json"))
def compare(
    directory: Directory,
    other: Annotated[str, Argument(metavar="OTHER", help="Another collection, or a file of URLs.")],
    json: AsJson = False,
) -> None:
    """Compare with another collection or a seed list.

    It gives overlap, novelty and distance.
    """
    from ...stages.measures import compare
    from ..measure_tables import comparison_text

    result = compare(directory, other, progress=PlainProgress())
    show(dumps(result, indent=2) if json else comparison_text(result, directory, other), sys.stdout)
