"""What a harvest came to."""

import re
from collections.abc import Container, Iterable, Sequence
from pathlib import Path

from ...core.folder import Folder
from ...core.models.harvests import Blog
from ...core.progress import Outcome
from ...core.settings import FetchSettings
from ...core.settings.file import read_settings
from ...sources.blogs.scope import Exclusions
from ...store.database import Row
from ...store.queries.blogs import comment_count, completeness
from ...store.queries.gaps import (
    Replay,
    Tally,
    dead_host_details,
    gap_tally,
    held_requisites,
    save_excluded,
    unfetched_requisites,
)
from ..events.blogs import HarvestEvent, blog_events
from ..events.gaps import GapEvent
from ..steps.completeness import is_plain_site, with_replay
from ..steps.gaps import note_gaps, note_special_captures, replay_counts

_GONE = re.compile(
    r"^(robots\.txt returned )?HTTP (404|410|5\d\d)$"
    r"|^its (domain|feed is gone)|^it now leads to|^a notice stands"
)


def note_failures(
    harvests: Iterable[Blog], accepted: Container[str], settings: Path, outcome: Outcome
) -> None:
    """Only a blog that the curator named fails the run. One found through an `accepted` seed is a warning."""
    for blog in harvests:
        if blog.problem:
            kind = HarvestEvent.ACCEPTED_BLOG_FAILED if blog.address in accepted else HarvestEvent.FAILED
            outcome.add(kind, blog.address, problem=blog.problem, settings=settings)


def suggest_recovery(
    folder: Folder, harvests: Iterable[Blog], directory: str | Path, outcome: Outcome
) -> None:
    """Name the command for each blog that is dead or parked. A refusal or a wall shows that it is there."""
    failed = [blog for blog in harvests if blog.problem]
    unanswered = dead_host_details(folder) if failed else ()
    for blog in failed:
        if blog.problem in unanswered or _GONE.search(blog.problem or ""):
            outcome.add(HarvestEvent.MAY_BE_ARCHIVED, blog.address, directory=directory)


def sum_up_harvest(
    folder: Folder,
    harvests: Sequence[Blog],
    declaring: Container[str],
    outcome: Outcome,
    fetching: FetchSettings,
) -> None:
    """The sites `declaring` records were harvested for those, and may have no posts at all."""
    if not harvests:
        return
    settings = read_settings(folder)
    excluded = Exclusions(settings.harvest.exclude)
    save_excluded(
        folder, [url for url in excluded.patterns and unfetched_requisites(folder) if url in excluded]
    )
    tally = gap_tally(folder, [blog.blog for blog in harvests])
    blogs = {blog.blog for blog in harvests if not blog.problem}
    need_no_posts = {blog.blog for blog in harvests if blog.address in declaring}
    rows = [
        with_replay(row, tally)
        for row in (completeness(folder) if blogs else ())
        if row["blog"] in blogs
        if row["blog"] not in need_no_posts or row["posts"] or row["feed"] or row["stopped"]
    ]
    if rows:
        _sum_up_blogs(folder, rows, tally, outcome)
    note_gaps(tally, fetching, outcome)
    note_special_captures(folder, min(blog.harvested_at for blog in harvests), outcome)


def _sum_up_blogs(folder: Folder, rows: Sequence[Row], tally: Tally, outcome: Outcome) -> None:
    names = [row["blog"] for row in rows]
    posts = sum((row["replay"] for row in rows if not is_plain_site(row)), Replay())
    pages = sum((row["replay"] for row in rows if is_plain_site(row)), Replay())
    outcome.counts |= {name: sum(row[name] for row in rows) for name in ("posts", "missed", "flagged")} | {
        "blogs": len(rows),
        "comments": comment_count(folder, names),
        "requisites": held_requisites(folder, names),
        **replay_counts(posts),
        **({"pages": pages.held, "whole_pages": pages.whole} if pages.known else {}),
    }
    for row in rows:
        outcome.extend(blog_events(row))
        if failure := _failure(row):
            outcome.add(failure, row["blog"])
    if outcome.counts["flagged"]:
        outcome.add(HarvestEvent.FLAGGED, count=outcome.counts["flagged"])
    if posts.known:
        unread = sum(cause["pages"] for cause in tally.causes if cause["kind"] == "comments")
        outcome.add(HarvestEvent.TOTAL, unread=unread, **outcome.counts)
        outcome.add(GapEvent.REPLAY, replay=posts, noun="post")
    if pages.known:
        outcome.add(GapEvent.REPLAY, replay=pages, noun="page")


def _failure(row: Row) -> HarvestEvent | None:
    replay = row["replay"]
    if row["is_walled"] or 0 < replay.held == replay.walled:
        return HarvestEvent.WALLED
    is_explained = row["stopped"] or row["left_out"] or row["shared"] or row["withheld_posts"]
    if replay.held or is_explained:
        return None
    return HarvestEvent.ALL_POSTS_MISSED if row["missed"] else HarvestEvent.NOTHING_CAPTURED
