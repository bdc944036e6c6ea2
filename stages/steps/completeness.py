"""How complete a blog's harvest is, in words."""

from collections.abc import Container

from ...core.folder import Folder
from ...core.models.harvests import Route
from ...core.progress import Outcome
from ...core.wording import counted
from ...store.database import Row
from ...store.queries.blogs import comment_count, completeness
from ...store.queries.fetches import requisite_figures

_MISSES_NAMED = 5
_SHORTEST_FULL_FEED = 10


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
        outcome.summary += describe_blog(row)
        outcome.warnings += [f"{row['blog']}: {warning}" for warning in row["warnings"]]
        if not (row["posts"] or row["stopped"] or row["left_out"] or row["shared"]):
            remedy = "`seedloft status` says why" if row["missed"] else "Try the address of its feed"
            outcome.failures.append(f"No post was captured from {row['blog']}. {remedy}.")
    if counts["flagged"]:
        outcome.warnings.append(
            f"{counted(counts['flagged'], 'post is', 'posts are')} flagged: a paywall, a notice, "
            "spam or another text stood in its place. The export `versions` has each text that was read."
        )
    outcome.summary.append(
        f"Harvested {counted(counts['posts'], 'post')} and {counted(outcome.counts['comments'], 'comment')} "
        f"from {counted(len(rows), 'blog')}, with {held:,} of {needed:,} images, styles, scripts and files."
    )


def describe_blog(row: Row) -> list[str]:
    if row["problem"] and not row["posts"]:
        return [f"{row['blog']}  failed: {row['problem']}"]
    captured, known = post_counts(row)
    routes = ", ".join(f"{route} {row['routes'][route]:,}" for route in Route if route in row["routes"])
    heading = f"{row['blog']}  {captured:,} of {known:,} known posts" + (f" (by {routes})" if routes else "")
    return [heading, *(f"    {note}" for note in [*_misses(row), *caveats(row)])]


def post_counts(row: Row) -> tuple[int, int]:
    """Posts captured, and posts known of."""
    captured = row["posts"] - row["kept_from_feed"]
    return captured, captured + row["missed"]


def _misses(row: Row) -> list[str]:
    notes = [
        f"missed {miss['url']}: {miss['reason']}"
        + ("; the feed's copy is kept" if miss["kept_from_feed"] else "")
        for miss in row["misses"][:_MISSES_NAMED]
    ]
    more = row["missed"] - len(notes)
    return [*notes, f"and {more:,} more, in the table blog_misses"] if more else notes


def caveats(row: Row) -> list[str]:
    _, known = post_counts(row)
    is_feed_alone = row["routes"].get(Route.FEED, 0) >= max(known, _SHORTEST_FULL_FEED) and not (
        row["routes"].get(Route.API) or row["routes"].get(Route.SITEMAP) or row["routes"].get(Route.LINK)
    )
    notes = [
        (
            row["problem"] or row["stopped"],
            f"the last harvest stopped early: {row['problem'] or row['stopped']}",
        ),
        (row["shared"], f"{counted(row['shared'], 'post')} counted under another blog of this site"),
        (row["left_out"], f"{counted(row['left_out'], 'post')} left out by date or by pattern"),
        (row["gone"], f"{counted(row['gone'], 'post')} kept that the blog no longer has"),
        (
            row["broken_links"],
            f"{counted(row['broken_links'], 'broken link')} may have led to posts; see blog_misses",
        ),
        (
            row["soft_404s"] > 1,  # one is usually /page/1/
            f"{counted(row['soft_404s'], 'address', 'addresses')} gave a soft 404 or a copy",
        ),
        (
            row["traps"],
            f"{counted(row['traps'], 'address', 'addresses')} left alone as a trap, such as a calendar",
        ),
        (
            (row["claimed_posts"] or 0) > known + row["left_out"] + row["shared"],
            f"its feed counts {row['claimed_posts']} posts",
        ),
        (
            is_feed_alone and not row["claimed_posts"],
            "only the feed lists its posts, so there may be older ones",
        ),
    ]
    return [*_flagged(row), *(note for holds, note in notes if holds)]


def _flagged(row: Row) -> list[str]:
    notes = [
        f"flagged {post['url']} as {' and '.join(post['flags'])}: {post['reason']}"
        + ("; the earlier text is kept" if post["is_intact"] else "")
        for post in row["flagged_posts"][:_MISSES_NAMED]
    ]
    more = row["flagged"] - len(notes)
    return [*notes, f"and {more:,} more flagged; see `flags` in an export of posts"] if more else notes
