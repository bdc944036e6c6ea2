"""Checking each new version of a blog post against those before it."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter

from ...core.folder import Folder
from ...quality.pages.exports import Reading, weigh_exports
from ...quality.pages.versions import Check, Version, check_versions, last_good_page
from ...store.database import Row
from ...store.queries.versions import (
    correct_new_readings,
    keep_standing_pages,
    may_have_unchecked,
    save_checks,
    unchecked_standing_pages,
    unchecked_versions,
)
from .exports import join_exported_comments, join_exports

_OPENING = 120


def check_new_versions(folder: Folder) -> None:
    """Until this has run, each post shows the version that was last found good."""
    if may_have_unchecked(folder):
        correct_new_readings(folder)
        join_exports(folder)
        keep_standing_pages(folder, list(map(_last_good, unchecked_standing_pages(folder))))
        join_exported_comments(folder)
        save_checks(folder, [row for readings in unchecked_versions(folder) for row in _checks(readings)])


def _version(row: Row) -> Version:
    return Version(title=row["title"], text=row["text"], pictures=row["pictures"], suspected=row["suspected"])


def _last_good(readings: Sequence[Row]) -> Row:
    if readings[0]["is_exported"]:
        at, checks = -1, ()
    else:
        at, checks = last_good_page(list(map(_version, readings)))
    names = {name: readings[at][name] for name in ("blog", "page_key", "is_exported", "record_id")}
    flagged = [check for check in checks if check.flag]
    return names | {
        "flags": [c.flag for c in flagged],
        "flag_reason": flagged[-1].reason if flagged else None,
    }


def _checks(readings: Sequence[Row]) -> list[Row]:
    """The checks of one post. What its owner exported is never taken for a teaser, a notice or spam."""
    captured = [row for row in readings if not row["is_exported"]]
    asides = groupby(captured, itemgetter("aside"))
    checks = [check for _, rows in asides for check in _checks_of_captures(list(rows))]
    if exported := [row for row in readings if row["is_exported"]]:
        checks += [_as_check(row, Check()) for row in exported]
        verdict = weigh_exports(list(map(_reading, [*captured, *exported], checks)))
        for at, check in enumerate(checks):
            check["is_repeat"] = at in verdict.repeats
            check["held_back"] |= at >= len(captured) and at != verdict.shown
    return checks


def _reading(row: Row, check: Row) -> Reading:
    return Reading(
        title=row["title"],
        text=row["text"],
        seen=row["last"],
        flag=check["flag"],
        held_back=check["held_back"],
        is_from_feed=bool(row["is_from_feed"]),
        is_exported=row["is_exported"],
        edited=row["edited"],
        restricted=bool(row["restricted"]),
    )


def _checks_of_captures(readings: Sequence[Row]) -> Iterator[Row]:
    """A version that comes back, as a paywall may, is checked again against what was seen meanwhile."""
    versions = list(map(_version, readings))
    sightings = sorted({(row[time], at) for at, row in enumerate(readings) for time in ("first", "last")})
    order = [at for _, at in sightings]
    checks = dict(zip(order, check_versions([versions[at] for at in order]), strict=True))
    return (_as_check(row, checks[at]) for at, row in enumerate(readings))


def _as_check(row: Row, check: Check) -> Row:
    return {name: row[name] for name in ("blog", "page_key", "digest", "post_key", "read_at")} | {
        "flag": check.flag,
        "flag_reason": check.reason,
        "held_back": check.held_back,
        "opening": row["text"][:_OPENING],
    }
