"""Times that a platform keeps in UTC, as the blog showed them in its own zone."""

from contextlib import suppress
from datetime import UTC, datetime, tzinfo
from zoneinfo import ZoneInfo

from ....extract.metadata.dates import parse_date


def zone_named(name: str) -> tzinfo:
    with suppress(LookupError, ValueError, OSError):
        return ZoneInfo(name)
    return UTC


def local_date(text: str, zone: tzinfo) -> str | None:
    if not (date := parse_date(text)) or "T" not in date:
        return date
    moment = datetime.fromisoformat(date)
    # Any other offset is the author's own.
    return date if moment.utcoffset() else moment.replace(tzinfo=UTC).astimezone(zone).isoformat()
