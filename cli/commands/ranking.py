"""Commands that rank and describe the seeds."""

import sys
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from functools import partial, reduce
from json import dumps
from operator import getitem
from typing import Annotated, Any

import typer
from typer import Argument, Option

from ..display import PlainProgress, show
from .common import AsJson, Delay, Directory, examples, perform, perform_job

commands = typer.Typer()

_UNKNOWN = "-"
_WIDTH = 80
# A label, where its figure is, and the figure's format.
_FIGURES = [
    ("Seeds", "seeds", ","),
    ("  with text", "pages_with_text", ","),
    ("  of those, sampled", "pages_sampled", ","),
    ("Content diversity: words", "content_diversity.words", ".2f"),
    ("  names", "content_diversity.names", ".2f"),
    ("Source diversity: pages", "source_diversity.pages", ".2f"),
    ("  hosts", "source_diversity.hosts", ".2f"),
    ("  domains", "source_diversity.domains", ".2f"),
    ("Published: earliest", "temporal_distribution.earliest", ""),
    ("  median", "temporal_distribution.median", ""),
    ("  latest", "temporal_distribution.latest", ""),
    ("  seeds with a date", "temporal_distribution.dated", ","),
    ("Exposure: shared again", "exposure.shared_again", ".0%"),
    ("  archived", "exposure.archived", ".0%"),
    ("  seeds looked up", "exposure.looked_up", ","),
    ("Audience: school grade", "audience.grade", ".1f"),
    ("  pages graded", "audience.graded", ","),
]
_DISTRIBUTIONS = [
    ("Phrases", "topic_distribution"),
    ("Hosts", "source_distribution"),
    ("Published", "temporal_distribution.published"),
    ("Years named", "temporal_distribution.mentioned"),
]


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

    perform_job(score, directory, offline=offline, profile=profile, delay=delay)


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

    result = measures(directory)
    show(dumps(result, indent=2) if json else _measures_text(result), sys.stdout)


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

    result = compare(directory, other, progress=PlainProgress())
    show(dumps(result, indent=2) if json else _comparison_text(result, directory, other), sys.stdout)


def _measures_text(result: Mapping[str, Any]) -> str:
    groups = {"All": result["collection"], **result["post_classes"]}
    return "\n".join([*_figures(groups), *_distributions(groups)])


def _comparison_text(result: Mapping[str, Any], here: str, there: str) -> str:
    counts = [
        ("Here", "here", ","),
        ("There", "there", ","),
        ("In both", "both", ","),
        ("Overlap, of the smaller", "overlap", ".1%"),
        ("  of the two together", "jaccard", ".1%"),
        ("Novelty: only here", "novelty_here", ".1%"),
        ("  only there", "novelty_there", ".1%"),
    ]
    sides, distance = {"Here": result["here"], "There": result["there"]}, result["distance"]
    over = ", ".join(name.replace("_", " ").replace(".", ": ") for name in distance["over"])
    verdict = f"{distance['value']:.2f}, over what both know ({over})" if over else "not known"
    return "\n".join(
        [
            f"Here:  {here}\nThere: {there}\n",
            *_table(counts, {"Pages": result["pages"], "Sites": result["sites"]}),
            f"\n{textwrap.fill(f'Distance: {verdict}.', _WIDTH)}\n",
            *_figures(sides),
            *_distributions(sides),
        ]
    )


def _figures(groups: Mapping[str, Any]) -> list[str]:
    lines = _table(_FIGURES, groups)
    has_gaps = any(_at(group, path) is None for group in groups.values() for _, path, _ in _FIGURES)
    return [*lines, f"({_UNKNOWN} is not known)"] if has_gaps else lines


def _table(figures: Sequence[tuple[str, str, str]], groups: Mapping[str, Any]) -> list[str]:
    rows = [["", *groups]]
    for label, path, style in figures:
        values = (_at(group, path) for group in groups.values())
        rows.append([label, *(_UNKNOWN if value is None else format(value, style) for value in values)])
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return ["  ".join([label.ljust(first), *map(str.rjust, cells, widths)]) for label, *cells in rows]


def _distributions(groups: Mapping[str, Any]) -> Iterator[str]:
    for name, group in groups.items():
        known = [(label, shares) for label, path in _DISTRIBUTIONS if (shares := _at(group, path))]
        if known:
            yield f"\n{name}"
        for label, shares in known:
            # Hide the spaces within an item, so that lines break only between items.
            items = (f"{item} {_percent(share)}".replace(" ", "\0") for item, share in shares.items())
            wrapper = textwrap.TextWrapper(_WIDTH, f"  {label:<13}", " " * 15, break_on_hyphens=False)
            yield wrapper.fill(", ".join(items)).replace("\0", " ")


def _percent(share: float) -> str:
    return f"{share:.0%}" if share > 0.005 else "<1%"


def _at(group: Any, path: str) -> Any:
    return reduce(getitem, path.split("."), group)
