"""Schedules as people write them: an interval or a time of day in words, or a cron expression."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo, available_timezones

from cronsim import CronSim, CronSimError

_EXAMPLES = 'write "every 6 hours", "daily at 03:00", "Mondays at 09:30", "never", or cron as "0 3 * * *"'
_NEVER = ("never", "off", "no", "none", "manual", "manually", "")
_DAY = 86_400
_SECONDS = {"second": 1, "minute": 60, "hour": 3600, "day": _DAY, "week": 7 * _DAY, "fortnight": 14 * _DAY}
_SECONDS |= {"month": 30 * _DAY, "year": 365 * _DAY}
_SHORT_UNITS = {"s": "second", "sec": "second", "min": "minute", "h": "hour", "hr": "hour", "d": "day"}
_ADVERBS = {f"{unit}ly": unit for unit in ("hour", "week", "fortnight", "month", "year")} | {"daily": "day"}
_NUMERALS = "one two three four five six seven eight nine ten eleven twelve"
_NUMBERS = {word: number for number, word in enumerate(_NUMERALS.split(), 1)}
_NUMBERS |= {"other": 2, "once": 1, "twice": 2}
_COUNT = rf"\d+(?:\.\d+)?|{'|'.join(_NUMBERS)}"
_WEEKDAYS = ("sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday")
_CRON_DAYS = {name: str(number) for number, day in enumerate(_WEEKDAYS) for name in (day, day[:3])}
_CRON_DAYS |= {"weekday": "1-5", "weekend": "0,6", "day": "*", "daily": "*"}
_SHORTEST, _LONGEST = timedelta(seconds=10), timedelta(days=365)


@dataclass(frozen=True, slots=True)
class Interval:
    every: timedelta
    anchor: datetime  # one scheduled time, from which the others are counted

    def next_after(self, moment: datetime) -> datetime:
        return self.anchor + ((moment - self.anchor) // self.every + 1) * self.every


@dataclass(frozen=True, slots=True)
class Cron:
    expression: str
    zone: str

    def next_after(self, moment: datetime) -> datetime:
        return next(CronSim(self.expression, moment.astimezone(ZoneInfo(self.zone)))).astimezone(UTC)


def read_schedule(text: str) -> timedelta | str | None:
    """An interval, a cron expression, or None for never. A ValueError says what to write instead."""
    words = " ".join(text.lower().split()).removeprefix("@").rstrip(".")
    if words in _NEVER:
        return None
    if re.fullmatch(r"[\d*/,-]+ [\d*/,-]+( \S+)+", words):
        return _cron(words)
    if timed := re.fullmatch(r"(?s)(?:(.+?),? )?at (.+)", words):
        hour, minute = _time_of_day(timed[2])
        return f"{minute} {hour} * * {_days(timed[1] or 'day')}"
    every = _interval(words)
    return f"0 0 * * {_days(words)}" if every is None else every


def zone_named(name: str) -> str:
    """The time zone's proper spelling. An empty name stands for the machine's own zone."""
    if not (wanted := name.strip().lower().replace(" ", "_")):
        return ""
    if found := next((zone for zone in available_timezones() if zone.lower() == wanted), None):
        return found
    raise ValueError('name a time zone as "Europe/Paris", "America/Detroit" or "UTC"')


def _cron(expression: str) -> str:
    if len(expression.split()) != 5:
        raise ValueError('cron has five fields (minute, hour, day, month, weekday), as in "0 3 * * *"')
    try:
        next(CronSim(expression, datetime.now(UTC)))
    except (CronSimError, StopIteration) as error:
        cause = str(error).lower() or "no such day"
        raise ValueError(
            f"it is not cron ({cause}); the fields are minute, hour, day, month, weekday"
        ) from None
    return expression


def _interval(words: str) -> timedelta | None:
    plain = re.fullmatch(rf"(?:(?:once )?every |each )?({_COUNT})? ?([a-z]+)", _ADVERBS.get(words, words))
    rate = re.fullmatch(rf"({_COUNT})(?: times)? (?:an? |per )?([a-z]+)", words)
    is_rate = rate and re.match(r"once|twice|\w+ times", words)
    if not (found := rate if is_rate else plain):
        return None
    count, name = float(_NUMBERS.get(found[1], found[1] or 1)), found[2].removesuffix("s") or "s"
    if not (unit := _SECONDS.get(_SHORT_UNITS.get(name) or _ADVERBS.get(name, name))):
        return None
    seconds = unit / count if is_rate and count else unit * count
    if not _SHORTEST.total_seconds() <= seconds <= _LONGEST.total_seconds():
        raise ValueError('an interval is between 10 seconds and a year; to switch it off, write "never"')
    return timedelta(seconds=round(seconds))


def _time_of_day(words: str) -> tuple[int, int]:
    words = {"noon": "12:00", "midnight": "0:00"}.get(words, words)
    if found := re.fullmatch(r"(\d\d?)(?:[:.h]([0-5]\d))? ?(?:([ap])\.?m)?", words):
        hour, minute, half = int(found[1]), int(found[2] or 0), found[3]
        if half and 1 <= hour <= 12:
            return hour % 12 + (12 if half == "p" else 0), minute
        if not half and hour < 24:
            return hour, minute
    raise ValueError('write one time of day, as "at 03:00" or "at 3 pm"; `timezone` sets the zone')


def _days(words: str) -> str:
    names = re.split(r",? and |, ?", re.sub("^(every|each|on|weekly on) ", "", words))
    days = [_CRON_DAYS.get(name.removesuffix("s")) for name in names]
    if not all(days):
        raise ValueError(_EXAMPLES)
    return "*" if "*" in days else ",".join(filter(None, days))
