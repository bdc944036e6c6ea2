"""Checking each new version of a blog post against those before it."""

from collections.abc import Iterator, Sequence

from ...core.folder import Folder
from ...quality.pages.versions import Version, check_versions
from ...store.database import Row
from ...store.queries.versions import (
    correct_new_readings,
    may_have_unchecked,
    save_checks,
    unchecked_versions,
)

_OPENING = 120


def check_new_versions(folder: Folder) -> None:
    """Until this has run, each post shows the version that was last found good."""
    if may_have_unchecked(folder):
        correct_new_readings(folder)
        save_checks(folder, [row for readings in unchecked_versions(folder) for row in _checks(readings)])


def _checks(readings: Sequence[Row]) -> Iterator[Row]:
    """A version that comes back, as a paywall may, is checked again against what was seen meanwhile."""
    versions = [
        Version(title=row["title"], text=row["text"], pictures=row["pictures"], suspected=row["suspected"])
        for row in readings
    ]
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
