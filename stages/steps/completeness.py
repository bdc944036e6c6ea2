"""How complete a blog's harvest is, and what is missing, in words."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...core.models.harvests import ListState, Route
from ...core.models.renderings import Check
from ...core.wording import counted, for_shell, listed
from ...store.database import Row
from ...store.queries.gaps import Replay, Tally

_MISSES_NAMED = 5
_CAUSES_NAMED = 6
_SHORTEST_FULL_FEED = 10
_CHECKS = {
    Check.BROWSER: "checked in a browser",
    Check.TEMPLATE: "inferred from their template",
    Check.PARSER: "with no scripts",
}
_LACKS = {  # for gaps that are not files
    "comments": "with comments that were not read",
    "partial": "held in part",
    "wall": "behind a wall",
    "unrendered": "left unrendered",
    "stream": "without a video, audio or live stream",
}
_OF_BLOGS = {  # for gaps of a whole blog
    "stopped": "not harvested to the end",
    "unfound": "with posts that were not found",
    "uncounted": "with an unknown number of posts",
}


def is_plain_site(row: Row) -> bool:
    """Whether it has no known post, and so is summed up in pages."""
    return not any(row[name] for name in ("posts", "missed", "left_out", "shared", "withheld_posts"))


def with_replay(row: Row, tally: Tally) -> Row:
    """A row of `store.queries.blogs.completeness`, with the `replay` of its posts, or else of its pages."""
    if is_plain_site(row):
        return row | {"replay": tally.pages[row["blog"]]}
    held, known = post_counts(row)
    return row | {"replay": replace(tally.posts[row["blog"]], held=held, known=known)}


def describe_blog(row: Row) -> list[str]:
    if row["problem"] and not row["posts"]:
        return [f"{row['blog']}  failed: {row['problem']}"]
    routes = ", ".join(f"{route} {row['routes'][route]:,}" for route in Route if route in row["routes"])
    found_by = f" (found by {routes})" if routes and row["harvested_at"] else ""
    heading = f"{row['blog']}  {holdings(row)}{found_by}"
    return [heading, *(f"    {note}" for note in [*_misses(row), *caveats(row)])]


def holdings(row: Row) -> str:
    replay = row.get("replay")
    if not row["harvested_at"]:
        total = ", total unknown" if _is_total_unknown(row) else ""
        return f"{counted(row['posts'], 'post')} from its export{total}; no page is captured"
    if replay and is_plain_site(row):
        return f"no posts; {replay.held:,} of {counted(replay.known, 'page')}; {_whole(replay)}"
    captured, known = post_counts(row)
    held = f"{captured + row['export_only']:,} of {counted(known, 'known post')}"
    if _unfound(row):
        held += f", but the blog counts {row['claimed_posts']:,}"
    elif _is_total_unknown(row):
        held += ", total unknown"
    if row["export_only"]:
        held += f", {row['export_only']:,} of them only from the export"
    return held + (f"; {_whole(replay)}" if replay else "")


def _is_total_unknown(row: Row) -> bool:
    """A whole export lists every post."""
    has_no_list = row["listing"] == ListState.NONE or not row["harvested_at"] or _rests_on_an_archive(row)
    return row["exported_total"] is None and has_no_list


def _rests_on_an_archive(row: Row) -> bool:
    """Whether most posts are a web archive's copies, and nothing says how many the blog had."""
    return 2 * row["recovered"] > row["posts"] and not (row["claimed_posts"] or row["exported_total"])


def _unfound(row: Row) -> int:
    """How many of the posts that the blog counts are not even known by their URLs."""
    known = post_counts(row)[1] - row["gone"] + row["left_out"] + row["shared"] + row["withheld_posts"]
    return max(0, (row["claimed_posts"] or 0) - known)


def _whole(replay: Replay) -> str:
    return f"{counted(replay.whole, 'replays', 'replay')} whole"


def describe_replay(replay: Replay, noun: str) -> str:
    checks = listed(
        [f"{replay.checks[check]:,} {words}" for check, words in _CHECKS.items() if replay.checks[check]]
    )
    held = f"{replay.held:,} of {counted(replay.known, noun)}"
    return f"{held}; {_whole(replay)}{f': {checks}' if replay.whole else ''}."


def describe_gaps(causes: Sequence[Row]) -> Iterator[str]:
    """`causes` are those of a `Tally`."""
    tally = Tally(list(causes))
    matter = counted(tally.gaps, "gap matters", "gaps matter")
    yield f"{matter}{of_which_accepted(tally.accepted)}; `seedloft export DIR gaps` lists all."
    for cause in causes[:_CAUSES_NAMED]:
        example = cause["examples"][0]
        link = ", such as" if cause["gaps"] > 1 else ":"
        yield f"  {extent_of(cause)}{link} {example['url'] or example['page']}"
        yield f"      {example['reason']} {cause['remedy']}"
    if rest := causes[_CAUSES_NAMED:]:
        yield f"  and {sum(cause['gaps'] for cause in rest):,} with other causes"


def of_which_accepted(count: int) -> str:
    return f", of which {counted(count, 'is', 'are')} accepted" if count else ""


def extent_of(cause: Row) -> str:
    """Such as `3 files missing from 12 pages (2 gaps accepted)`."""
    return _extent(cause) + (f" ({counted(cause['accepted'], 'gap')} accepted)" if cause["accepted"] else "")


def _extent(cause: Row) -> str:
    pages = counted(cause["pages"], "page")
    if cause["cause"] in _OF_BLOGS:
        return f"{counted(cause['pages'], 'blog')} {_OF_BLOGS[cause['cause']]}"
    if cause["kind"] in _LACKS:
        return f"{pages} {_LACKS[cause['kind']]}"
    if cause["urls"]:
        return (
            f"{counted(cause['urls'], 'frame' if cause['kind'] == 'frame' else 'file')} missing from {pages}"
        )
    endings = {"withheld": "without a withheld file", "dead-link": "known only by a dead link"}
    return f"{pages} {endings.get(cause['cause'], 'missing')}"


def post_counts(row: Row) -> tuple[int, int]:
    """Posts captured, and posts known of."""
    captured = row["posts"] - row["kept_from_feed"] - row["export_only"]
    return captured, captured + row["export_only"] + row["missed"] - row["missed_exported"]


def _misses(row: Row) -> list[str]:
    notes = [
        f"missed {miss['url']}: {miss['reason']}{_copy_kept(miss)}" for miss in row["misses"][:_MISSES_NAMED]
    ]
    more = row["missed"] - row["unasked"] - len(notes)
    notes += [f"and {more:,} more, in the export `gaps`"] if more else []
    return notes + [f"a dead link may have led to a post: {url}" for url in row["dead_links"][:_MISSES_NAMED]]


def _copy_kept(miss: Row) -> str:
    source = "export" if miss["kept_from_export"] else "feed" if miss["kept_from_feed"] else None
    return f"; the {source}'s copy is kept" if source else ""


def caveats(row: Row, *, in_notebook: bool = False) -> list[str]:
    """The notebook has links in place of the words about exports."""
    _, known = post_counts(row)
    is_feed_alone = row["routes"].get(Route.FEED, 0) >= max(known, _SHORTEST_FULL_FEED) and not (
        row["routes"].get(Route.API) or row["routes"].get(Route.SITEMAP) or row["routes"].get(Route.LINK)
    )
    notes = [
        (
            row["problem"] or row["stopped"],
            f"the last harvest stopped early: {row['problem'] or row['stopped']}",
        ),
        (row["export_files"], f"imported from {listed(row['export_files'])}"),
        (
            row["export_files"] and row["exported_total"] is None,
            "its export was not read to the end, so posts may be missing",
        ),
        (row["unasked"] or row["unfetched_files"], _still_to_fetch(row, in_notebook)),
        (row["shared"], f"{counted(row['shared'], 'post')} counted under another blog of this site"),
        (row["left_out"], f"{counted(row['left_out'], 'post')} left out by date or by pattern"),
        (row["gone"], f"{counted(row['gone'], 'post')} kept that the blog no longer has"),
        (row["recovered"], f"{counted(row['recovered'], 'post')} recovered from a web archive's copies"),
        (
            _rests_on_an_archive(row),
            "there may be more posts, which the archive does not list and no copy names",
        ),
        (row["withheld_posts"], f"{counted(row['withheld_posts'], 'post')} withheld by the curator"),
        (
            row["broken_links"] > _MISSES_NAMED,
            f"{counted(row['broken_links'], 'dead link')} in all"
            + ("" if in_notebook else "; see the export `gaps`"),
        ),
        (
            row["soft_404s"] > 1,  # one is usually /page/1/
            f"{counted(row['soft_404s'], 'URL')} gave a soft 404 or a copy",
        ),
        (
            row["traps"],
            f"{counted(row['traps'], 'URL')} left alone as a trap, such as a calendar",
        ),
        (_unfound(row), f"{counted(_unfound(row), 'post')} that the blog counts could not be found"),
        (
            row["listing"] == ListState.NONE and row["exported_total"] is None,
            "its platform has no list of all posts, so older ones may be missing",
        ),
        (
            is_feed_alone
            and not (row["claimed_posts"] or row["exported_total"])
            and row["listing"] != ListState.NONE,
            "only the feed lists its posts, so there may be older ones",
        ),
    ]
    return [*([] if in_notebook else _flagged(row)), *(note for holds, note in notes if holds)]


def _still_to_fetch(row: Row, in_notebook: bool) -> str:
    pages, files = row["unasked"], row["unfetched_files"]
    lacks = [
        (pages, f"the pages of {counted(pages, 'post')}" if pages > 1 else "the page of 1 post"),
        (files, counted(files, "picture or other file", "pictures or other files")),
    ]
    what = listed([words for count, words in lacks if count])
    how = "a harvest" if in_notebook else f"`seedloft harvest DIR {for_shell(row['blog'])}`"
    gone = "from a web archive" if in_notebook else "with --recover"
    return f"not fetched yet: {what}; that takes {how}, {gone} if the blog is gone"


def _flagged(row: Row) -> list[str]:
    notes = [
        f"flagged {post['url']} as {' and '.join(post['flags'])}: {post['reason']}"
        + ("; the earlier text is kept" if post["is_intact"] else "")
        for post in row["flagged_posts"][:_MISSES_NAMED]
    ]
    more = row["flagged"] - len(notes)
    return [*notes, f"and {more:,} more flagged; see `flags` in an export of posts"] if more else notes
