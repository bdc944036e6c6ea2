"""What a harvest came to."""

from collections.abc import Container, Iterable, Sequence
from pathlib import Path

from ...core.folder import Folder
from ...core.models.harvests import Blog
from ...core.progress import Outcome
from ...store.queries.blogs import comment_count, completeness
from ...store.queries.fetches import requisite_figures
from ..events.blogs import HarvestEvent, blog_events


def note_failures(
    harvests: Iterable[Blog], accepted: Container[str], settings: Path, outcome: Outcome
) -> None:
    """Only a blog that the curator named fails the run. One found through an `accepted` seed is a warning."""
    for blog in harvests:
        if blog.problem:
            kind = HarvestEvent.ACCEPTED_BLOG_FAILED if blog.address in accepted else HarvestEvent.FAILED
            outcome.add(kind, blog.address, problem=blog.problem, settings=settings)


def sum_up_harvest(
    folder: Folder, harvests: Sequence[Blog], declaring: Container[str], outcome: Outcome
) -> None:
    """The sites `declaring` records were harvested for those, and may have no posts at all."""
    blogs = list(dict.fromkeys(blog.blog for blog in harvests if not blog.problem))
    need_no_posts = {blog.blog for blog in harvests if blog.address in declaring}
    rows = [row for row in completeness(folder) if row["blog"] in blogs]
    rows = [
        row
        for row in rows
        if row["blog"] not in need_no_posts or row["posts"] or row["feed"] or row["stopped"]
    ]
    if not rows:
        return
    held, needed = requisite_figures(folder, blogs)
    counts = {name: sum(row[name] for row in rows) for name in ("posts", "missed", "flagged")}
    outcome.counts = counts | {
        "blogs": len(rows),
        "comments": comment_count(folder, blogs),
        "requisites": held,
    }
    for row in rows:
        outcome.extend(blog_events(row))
        if not (row["posts"] or row["stopped"] or row["left_out"] or row["shared"]):
            outcome.add(
                HarvestEvent.ALL_POSTS_MISSED if row["missed"] else HarvestEvent.NO_POST_FOUND, row["blog"]
            )
    if counts["flagged"]:
        outcome.add(HarvestEvent.FLAGGED, count=counts["flagged"])
    outcome.add(HarvestEvent.TOTAL, held=held, needed=needed, **outcome.counts)
