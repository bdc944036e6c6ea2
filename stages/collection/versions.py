"""Checking each new version of a blog post against those before it."""

from collections.abc import Iterator, Sequence

from ...core.folder import Folder
from ...quality.pages.versions import Version, check_versions, last_good_page
from ...store.database import Row
from ...store.queries.versions import (
    correct_new_readings,
    keep_standing_pages,
    may_have_unchecked,
    save_checks,
    unchecked_standing_pages,
    unchecked_versions,
)

_OPENING = 120


def check_new_versions(folder: Folder) -> None:
    """Until this has run, each post shows the version that was last found good."""
    if may_have_unchecked(folder):
        correct_new_readings(folder)
        keep_standing_pages(folder, list(map(_last_good, unchecked_standing_pages(folder))))
        save_checks(folder, [row for readings in unchecked_versions(folder) for row in _checks(readings)])


def _version(row: Row) -> Version:
    return Version(title=row["title"], text=row["text"], pictures=row["pictures"], suspected=row["suspected"])


def _last_good(readings: Sequence[Row]) -> Row:
    at, checks = last_good_page(list(map(_version, readings)))
    names = {name: readings[at][name] for name in ("blog", "page_key", "record_id")}
    flagged = [check for check in checks if check.flag]
    return names | {
        "flags": [c.flag for c in flagged],
        "flag_reason": flagged[-1].reason if flagged else None,
    }


def _checks(readings: Sequence[Row]) -> Iterator[Row]:
    """A version that comes back, as a paywall may, is checked again against what was seen meanwhile."""
    versions = list(map(_version, readings))
    sightings = sorted({(row[time], at) for at, row in enumerate(readings) for time in ("first", "last")})
    order = [at for _, at in sightings]
    checks = dict(zip(order, check_versions([versions[at] for at in order]), strict=True))
    for at, row in enumerate(readings):
        yield {name: row[name] for name in ("blog", "page_key", "digest", "post_key", "read_at")} | {
            "flag": checks[at].flag,
            "flag_reason": checks[at].reason,
            "held_back": checks[at].held_back,
            "opening": row["text"][:_OPENING],
        }
