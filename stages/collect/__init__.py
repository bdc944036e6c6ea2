"""Collecting posts, and the seeds that they share. The command line's help imports this, so keep it light."""

from collections.abc import Sequence
from datetime import date
from pathlib import Path

from ...core.progress import SILENT, Outcome, Progress
from ...sources.social.registry import PLATFORMS
from ...sources.social.requests import search_prefixes

__all__ = ["collect", "login_variables", "search_prefixes"]


def collect(
    directory: str | Path,
    sources: Sequence[str | Path] = (),
    *,
    since: date | str | None = None,
    until: date | str | None = None,
    limit: int | None = None,
    match: Sequence[str] = (),
    subreddits: Sequence[str] = (),
    full: bool = False,
    delay: float | None = None,
    progress: Progress = SILENT,
) -> Outcome:
    """Collect files, thread URLs and searches, and remember those that work, with their options.

    With none, bring the remembered ones up to date, or else search everywhere for the topic.
    """
    from .run import run_collect

    filters = {"match": match or None, "subreddits": subreddits or None}
    options = {"since": since, "until": until, "limit": limit, **filters}
    given = [sources] if isinstance(sources, str | Path) else sources
    return run_collect(directory, given, options, full, delay, progress)


def login_variables() -> list[tuple[str, ...]]:
    """For each platform that has a login, the environment variables that hold it."""
    return [platform.env_vars for platform in PLATFORMS if platform.env_vars]
