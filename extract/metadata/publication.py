"""Judging dates of publication: which cannot be true, and what an instant in UTC was for the author."""

from collections.abc import Iterable
from datetime import date, datetime, timedelta, timezone

from .dates import month_in_url, same_day

_UTC = "+00:00"
# What programs write for "no date": the zeros of Unix (in any zone), Windows, zip and spreadsheets.
_ZEROS = ("1970-01-01", "1969-12-31", "1900-01-01", "1980-01-01T00:00:00")
_PART_HOURS = (-9.5, -4.5, -3.5, -2.5, 3.5, 4.5, 5.5, 5.75, 6.5, 8.75, 9.5, 10.5, 12.75, 13.75)
_OFFSETS = frozenset(timedelta(hours=hours) for hours in (*range(-12, 15), *_PART_HOURS))
_FURTHEST = (min(_OFFSETS), max(_OFFSETS))


def is_zero(published: str) -> bool:
    return published.startswith(_ZEROS)


def is_future(published: str, fetched_at: datetime | None) -> bool:
    """Whether the date is later than the capture, in whatever zone it is told."""
    return fetched_at is not None and (date.fromisoformat(published[:10]) - fetched_at.date()).days > 1


def is_swapped(one: str, other: str) -> bool:
    """Whether two different dates are the same but for the order of day and month."""
    return one[:10] != other[:10] and one[:10] == f"{other[:4]}-{other[8:10]}-{other[5:7]}"


def is_in_month_of(url: str, published: str) -> bool:
    month, day = month_in_url(url), date.fromisoformat(published[:10])
    return month is not None and any(str(day + timedelta(days)).startswith(month) for days in (0, -1, 1))


def is_utc(published: str) -> bool:
    return published.endswith(_UTC)


def has_own_offset(published: str) -> bool:
    """UTC does not count, since programs use it wherever the author is."""
    return len(published) > 19 and not is_utc(published)


def same_instant(one: str, other: str) -> bool:
    """Whether both have an offset and are less than a minute apart. Pages often leave the seconds out."""
    if min(len(one), len(other)) <= 19:
        return False
    return abs(datetime.fromisoformat(one) - datetime.fromisoformat(other)) < timedelta(minutes=1)


def in_authors_time(utc: str, witnesses: Iterable[tuple[str, str]]) -> tuple[str, str] | None:
    """The source and the date that tell an instant by the author's clock or calendar, if any does.

    `witnesses` are sources with their dates, the best first. A witness that gives only another day gives
    no offset, so the result is then that day alone.
    """
    instant, first_day = datetime.fromisoformat(utc), None
    mislabelled: dict[str, tuple[str, str]] = {}  # by day: local times that a theme calls UTC
    for source, told in witnesses:
        if not same_day(told, utc):
            continue
        if has_own_offset(told):
            if told[:16] == utc[:16]:  # the instant was a local time labelled as UTC
                return source, told
            if same_instant(told, utc):
                return source, instant.astimezone(datetime.fromisoformat(told).tzinfo).isoformat()
        elif local := _by_clock(instant, told):
            if not is_utc(told):
                return source, local
            mislabelled[told[:10]] = source, local
        if not is_utc(told):
            first_day = first_day or (source, told[:10])
    days = {str((instant + offset).date()) for offset in _FURTHEST} - {utc[:10]}
    return mislabelled.get(first_day[1], first_day) if first_day and first_day[1] in days else None


def _by_clock(instant: datetime, told: str) -> str | None:
    """The instant with the offset at which clocks showed the time `told`, if that is a real zone's."""
    if told[10:19] in ("", "T00:00:00"):  # midnight stands for a day with no time
        return None
    offset = datetime.fromisoformat(told[:16]) - instant.replace(second=0, tzinfo=None)
    return instant.astimezone(timezone(offset)).isoformat() if offset and offset in _OFFSETS else None
