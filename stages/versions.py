"""Checking each new version of a blog post against those before it."""

from collections.abc import Iterator, Sequence

from ..core.folder import Folder
from ..quality.versions import Version, check_versions
from ..store.database import Row
from ..store.versions import may_have_unchecked, save_checks, unchecked_versions

_OPENING = 120


def check_new_versions(folder: Folder) -> None:
    """Until it has run, a post keeps the version that was last found good."""
    if may_have_unchecked(folder):
        save_checks(folder, [row for readings in unchecked_versions(folder) for row in _checks(readings)])


def _checks(readings: Sequence[Row]) -> Iterator[Row]:
    versions = [
        Version(title=row["title"], text=row["text"], pictures=row["pictures"], suspected=row["suspected"])
        for row in readings
    ]
    for row, check in zip(readings, check_versions(versions), strict=True):
        yield {name: row[name] for name in ("blog", "page_key", "digest", "post_key", "read_at")} | {
            "flag": check.flag,
            "flag_reason": check.reason,
            "held_back": check.held_back,
            "opening": row["text"][:_OPENING],
        }
