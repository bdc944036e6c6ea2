"""What a harvest came to."""

from collections.abc import Container

from ...core.folder import Folder
from ...core.progress import Outcome
from ...store.queries.blogs import comment_count, completeness
from ...store.queries.fetches import requisite_figures
from ..events.blogs import HarvestEvent, blog_events


def sum_up_harvest(
    folder: Folder, blogs: list[str], outcome: Outcome, need_no_posts: Container[str] = ()
) -> None:
    """`need_no_posts` are sites that were harvested for their records, and may be no blogs at all."""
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
