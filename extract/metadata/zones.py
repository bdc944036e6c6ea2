"""The offsets of named time zones, from dateparser's abbreviations and the IANA database."""

from datetime import datetime, timedelta
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

# Abbreviations that mean one thing here and another there. A language or region subtag settles them.
_LOCAL_MEANINGS = {
    "IST": {
        "Asia/Kolkata": "IN hi bn gu kn ml mr pa ta te",
        "Asia/Jerusalem": "IL he",
        "Europe/Dublin": "IE ga",
    },
    "CST": {"Asia/Shanghai": "CN TW HK zh", "America/Havana": "CU"},
    "CDT": {"America/Havana": "CU"},
    "PST": {"Asia/Manila": "PH fil tl", "Asia/Karachi": "PK ur"},
    "EST": {"Australia/Sydney": "AU"},
    "MST": {"Asia/Kuala_Lumpur": "MY ms"},
    "BST": {"Asia/Dhaka": "BD bn"},
    "BDT": {"Asia/Dhaka": "BD bn"},
    "AST": {"Asia/Riyadh": "SA ar", "Etc/GMT+4": "CA PR DO US"},
    "GST": {"Asia/Dubai": "AE OM ar"},
    "SST": {"Asia/Singapore": "SG"},
    "WST": {"Australia/Perth": "AU"},
    "AMT": {"Asia/Yerevan": "AM hy", "America/Manaus": "BR"},
    "AMST": {},
    "ACT": {},
    "ECT": {},
}
# With nothing to settle them, these mean what RFC 822 defines, or the IANA database's only use.
_WITH_USUAL_MEANING = ("CST", "CDT", "PST", "EST", "MST", "BST")
# These name a place's clock, whose offset depends on the date.
_PLACES = {
    "ET": "America/New_York",
    "CT": "America/Chicago",
    "MT": "America/Denver",
    "PT": "America/Los_Angeles",
    "MSK": "Europe/Moscow",
}


def offset_of(name: str, moment: datetime, language: str | None) -> timedelta | None:
    """The zone's offset at this clock time. None if the name is unknown, or could mean several."""
    if name in ("Z", "UT", "UTC", "GMT"):
        return timedelta()
    if "/" in name:
        return ZoneInfo(name).utcoffset(moment) if name in _iana_names() else None
    if place := _PLACES.get(name) or _local_meaning(name, language):
        return ZoneInfo(place).utcoffset(moment)
    if name in _LOCAL_MEANINGS and name not in _WITH_USUAL_MEANING:
        return None
    if name == "BST" and not ZoneInfo("Europe/London").dst(moment):
        return None  # Britain has no summer time in winter
    return _abbreviations().get(name)


def is_ambiguous(name: str) -> bool:
    return name in _LOCAL_MEANINGS


def _local_meaning(name: str, language: str | None) -> str | None:
    code, *regions = (language or "").replace("_", "-").split("-")
    subtags = [*map(str.upper, regions), code.lower()]
    places = _LOCAL_MEANINGS.get(name, {}).items()
    return next((place for subtag in subtags for place, known in places if subtag in known.split()), None)


@cache
def _iana_names() -> set[str]:
    return available_timezones()


@cache
def _abbreviations() -> dict[str, timedelta]:
    from dateparser.timezones import timezone_info_list

    zones = (zone for group in timezone_info_list for zone in group["timezones"])
    # An offset that is no multiple of a quarter of an hour is a local mean time of the 19th century.
    return {str(name): timedelta(seconds=int(offset)) for name, offset in zones if int(offset) % 900 == 0}
