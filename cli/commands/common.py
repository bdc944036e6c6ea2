"""Options that several commands take, and how a command runs its stage."""

import sys
from collections.abc import Callable, Sequence
from functools import partial
from typing import Annotated, Any, TextIO

import typer
from typer import Argument, Option

from ...core.progress import Outcome
from ..display import progress_display, show, show_outcome

Directory = Annotated[str, Argument(metavar="DIR", help="The collection's folder.", show_default=False)]
Delay = Annotated[
    float | None,
    Option(
        min=0, metavar="SECONDS", help="Pause between requests to one host, in place of 1 or the site's own."
    ),
]
Since = Annotated[str | None, Option(metavar="DATE", help="Only posts from this day, month or year on.")]
Until = Annotated[str | None, Option(metavar="DATE", help="Only posts up to the end of this one.")]
Top = Annotated[int | None, Option(min=0, metavar="N", help="The N best seeds.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON, with every figure in full.")]
MinScore = Annotated[
    float | None, Option(min=0, max=1, metavar="SCORE", help="Seeds that score at least this.")
]


def examples(*commands: str) -> str:
    # \b keeps the lines from being wrapped into one.
    return "\b\n" + "\n".join(
        ["Examples:" if commands[1:] else "Example:", *(f"  seedloft {c}" for c in commands)]
    )


def perform(stage: Callable[..., Outcome], summary_to: TextIO | None = None) -> None:
    try:
        with progress_display() as progress:
            outcome = stage(progress=progress)
    except KeyboardInterrupt:
        show("Stopped. Run the same command to carry on from here.")
        raise typer.Exit(130) from None
    show_outcome(outcome, summary_to)
    if outcome.failures:
        raise typer.Exit(1)


def perform_job(stage: Callable[..., Outcome], directory: str, *named: Sequence[str], **options: Any) -> None:
    """With no terminal, as from cron, nobody sees what happens, so the targets are notified."""
    work = partial(stage, directory, *named, **options)
    if sys.stderr.isatty():
        return perform(work)
    from ...stages.notify.changes import job_name
    from ...stages.notify.delivery import run_and_notify

    job = job_name(stage.__name__, *named)
    return perform(lambda progress: run_and_notify(directory, job, partial(work, progress=progress)))
