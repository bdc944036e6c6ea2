"""How complete a blog's harvest is, in words."""

from ...core.models.harvests import Route
from ...core.wording import counted
from ...store.database import Row

_MISSES_NAMED = 5
_SHORTEST_FULL_FEED = 10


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
            f"{counted(row['soft_404s'], 'URL')} gave a soft 404 or a copy",
        ),
        (
            row["traps"],
            f"{counted(row['traps'], 'URL')} left alone as a trap, such as a calendar",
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
