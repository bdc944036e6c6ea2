"""Reading dates as people and programs write them.

The result is ISO 8601 text exactly as precise as its source. A date needs a year, a month and a day:
nothing is filled in from the clock, so "3 days ago" is no date.
"""

# ruff: noqa: SIM905

import re
import unicodedata
from datetime import UTC, date, datetime, time, timedelta, timezone
from functools import cache, lru_cache
from importlib import import_module

from .zones import is_ambiguous, offset_of

_MONTHS = "january february march april may june july august september october november december".split()
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()
# Tried in this order when a page names no language, or the wrong one.
_COMMON = "es pt fr de it nl ru uk pl cs sv da nb fi tr ro hu el id ca ar fa he hi th bg hr sr sk".split()
PERSIAN_MONTHS = "فروردین اردیبهشت خرداد تیر مرداد شهریور مهر آبان آذر دی بهمن اسفند".split()


@lru_cache(maxsize=1024)
def fold(word: str) -> str:
    """A word without case, accents or a closing full stop."""
    letters = unicodedata.normalize("NFD", word.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter)).rstrip(".")


def month_named(words: list[str], language: str | None) -> tuple[int, int] | None:
    """The month that one of these folded words names, and that word's index."""
    own = (language or "en").partition("-")[0].lower()
    for names in (_names(own), _names("en"), None):
        names = _common_names() if names is None else names
        # Search from the end: in "mar. 5 avril", "mar." is Tuesday and not March.
        for index in reversed(range(len(words))):
            if words[index] in names:
                return names[words[index]], index
    return None


def weekday_names(language: str | None) -> frozenset[str]:
    table = _table((language or "en").partition("-")[0].lower())
    return frozenset(fold(name) for day in _WEEKDAYS for name in table.get(day, ()))


@cache
def _common_names() -> dict[str, int]:
    return {name: month for language in reversed(_COMMON) for name, month in _names(language).items()}


@cache
def _names(language: str) -> dict[str, int]:
    table = _table(language)
    return {fold(name): number for number, month in enumerate(_MONTHS, 1) for name in table.get(month, ())}


@cache
def _table(language: str) -> dict[str, list[str]]:
    """Empty for a language that dateparser does not know."""
    from dateparser.data import language_order

    if language not in language_order:
        return {}
    return import_module(f"dateparser.data.date_translation_data.{language}").info


_DIGIT = re.compile(r"\d")
# The form that markup nearly always uses, so it is tried first.
_ISO = re.compile(
    r"(\d{4})-(\d\d)-(\d\d)"
    r"(?:(T(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d)(?:\.\d+)?(Z|[+-](?:0\d|1[0-4]):[0-5]\d)?)?",
    re.ASCII,
)
_TWO_NUMBERS = re.compile(r"\d\s*[-/.]\s*\d")
# Each look-behind follows the first digit: a pattern that starts with one is tried at every character.
_YEAR_FIRST = re.compile(r"(\d(?<!\d\d)\d{3}) ?[-/.年년] ?(\d\d?) ?[-/.月월] ?(\d\d?)(?!\d)")
_YEAR_LAST = re.compile(r"(\d(?<![\d.]\d)\d?) ?([-/.]) ?(\d\d?) ?\2 ?(\d{4}|\d\d)(?![\d:]|\.\d)")
_MONTH_NUMBERED = re.compile(r"(\d(?<!\d\d)\d?) ?[月월] ?(\d\d?)[日일, ]+(\d{4})(?!\d)")
_DAY_THEN_NUMBERED = re.compile(r"(\d(?<!\d\d)\d?) (?:tháng |thg )?(\d\d?)[月월, ]+(?:năm )?(\d{4})(?!\d)")
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)(?:T(\d\d)(\d\d)(\d\d)(.*))?")
_TIME = re.compile(
    r"(\d(?<![\d:+]\d)\d?)[:h時时](\d\d)(?::(\d\d)(?:[.,]\d+)?)?(?!\d) ?(?:([ap])\.?m\b\.?)? ?"
    r"(?:(?:\(?(?:GMT|UTC) ?)?([+-]\d\d??)(?::?(\d\d))?(?![\d:])"
    r"|(?:Uhr )?[(\[]?(Z|UTC?|GMT|[ECMP][SD]T|(?-i:[A-Z][A-Za-z]{1,9}/[\w/+-]{1,30}|[A-Z]{2,5}))\b)?",
    re.IGNORECASE,
)
_TOKEN = re.compile(r"\d+|[^\s\d!-/:-@\[-`{-~،·•–—’|]+")
_IN_URL = re.compile(r"((?:19|20)(?<!\d\d\d)\d\d)([-/])(\d\d?)\2(\d\d?)(?=[-/_.]|$)")
_MONTH_IN_URL = re.compile(r"/((?:19|20)\d\d)/(\d\d)/")
_CHINESE_MONTHS = dict(zip([*"一二三四五六七八九十", "十一", "十二"], range(1, 13), strict=True))
_CHINESE_MONTH = re.compile("(十[一二]?|[一二三四五六七八九])月")
_AFTERNOON = re.compile(r"(?:下午|午後|오후) ?(\d\d?:\d\d)")
_OTHER_DIGIT = re.compile(r"[^\x00-\x7f\D]")
_PERSIAN = {fold(name): number for number, name in enumerate(PERSIAN_MONTHS, 1)}
_BUDDHIST_ERA = 543


@lru_cache(maxsize=4096)
def parse_date(text: str, order: str | None = None, language: str | None = None) -> str | None:
    """The first date in `text`. `order` (dmy, mdy or ymd) settles 01/02/03, which is otherwise no date."""
    if iso := _ISO.fullmatch(text):
        day = _day(int(iso[1]), int(iso[2]), int(iso[3]))
        return day and day.isoformat() + (iso[4] or "") + (iso[5] or "").replace("Z", "+00:00")
    text = _plain(text)
    if not _DIGIT.search(text):
        return None
    if text.isdecimal() and len(text) in (10, 13):
        return datetime.fromtimestamp(int(text[:10]), UTC).isoformat()
    if compact := _COMPACT.fullmatch(text):
        year, month, day, hour, minute, second, zone = compact.groups()
        text = f"{year}-{month}-{day}" + (f" {hour}:{minute}:{second}{zone}" if hour else "")
    rest = text
    if clock := _TIME.search(text):
        # Capitals after a time may be its zone, or the month.
        month = clock[7] if clock[7] and clock[7].lower() in _names("en") else ""
        rest = f"{text[: clock.start()]} {month} {text[clock.end() :]}"
    day = _in_numbers(rest, order) or _in_words(rest, language)
    return (_moment(day, clock, language) if day and clock else None) or (day and day.isoformat())


def has_ambiguous_zone(text: str) -> bool:
    clock = _TIME.search(text)
    return clock is not None and is_ambiguous(clock[7] or "")


def month_in_url(url: str) -> str | None:
    match = _MONTH_IN_URL.search(url)
    return match and f"{match[1]}-{match[2]}"


def date_in_url(url: str) -> str | None:
    match = _IN_URL.search(url)
    day = match and _day(int(match[1]), int(match[3]), int(match[4]))
    return day.isoformat() if day else None


def date_on_page(text: str, url: str, order: str | None, language: str | None) -> str | None:
    """As `parse_date`, but a day with no year takes it from a URL that has the same month."""
    if found := parse_date(text, order, language):
        return found
    month = _MONTH_IN_URL.search(url)
    if not month or len(text) > 40 or re.search(r"\d{4}", text):
        return None
    found = parse_date(f"{month[1]}年{text}" if "月" in text else f"{text} {month[1]}", order, language)
    return found if found and found.startswith(f"{month[1]}-{month[2]}") else None


def depends_on_order(text: str) -> bool:
    """False if the text gives the same date in any `order`."""
    return bool(_TWO_NUMBERS.search(text if text.isascii() else _plain(text)))


def order_shown(text: str) -> str | None:
    """Whether the day or the month comes first, if a number over 12 gives it away."""
    match = _YEAR_LAST.search(_plain(text))
    return match and ("dmy" if int(match[1]) > 12 else "mdy" if int(match[3]) > 12 else None)


def same_day(one: str, other: str) -> bool:
    """Whether two dates are at most a day apart, as one moment can be in different time zones."""
    return abs((date.fromisoformat(one[:10]) - date.fromisoformat(other[:10])).days) <= 1


def _plain(text: str) -> str:
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).replace("ي", "ی").replace("\N{MINUS SIGN}", "-")
        text = _OTHER_DIGIT.sub(lambda digit: str(int(digit[0])), text)
        text = _CHINESE_MONTH.sub(lambda month: f"{_CHINESE_MONTHS[month[1]]}月", text)
        text = _AFTERNOON.sub(lambda clock: f"{clock[1]} pm", text)
    return " ".join(text.split())


def _in_numbers(text: str, order: str | None) -> date | None:
    if match := _YEAR_FIRST.search(text):
        return _day(int(match[1]), int(match[2]), int(match[3]))
    if match := _MONTH_NUMBERED.search(text):
        return _day(int(match[3]), int(match[1]), int(match[2]))
    if match := _YEAR_LAST.search(text):
        first, second, last = int(match[1]), int(match[3]), int(match[4])
        if order == "ymd" and len(match[4]) == 2:
            return _day(_full_year(first), second, last)
        if len(match[4]) == 2 and not order:
            return None
        day_first, month_first = _day(_full_year(last), second, first), _day(_full_year(last), first, second)
        if day_first and month_first and day_first != month_first:
            return {"dmy": day_first, "mdy": month_first}.get(order or ("dmy" if match[2] == "." else ""))
        return day_first or month_first
    match = _DAY_THEN_NUMBERED.search(text)
    return _day(int(match[3]), int(match[2]), int(match[1])) if match else None


def _in_words(text: str, language: str | None) -> date | None:
    tokens = _TOKEN.findall(text.lower()) if text.isascii() else list(map(fold, _TOKEN.findall(text)))
    years = [index for index, token in enumerate(tokens) if len(token) == 4 and token.isdecimal()]
    for at in years:
        for nearby in (tokens[max(at - 6, 0) : at], tokens[at + 1 : at + 4]):
            if day := _day_among(nearby, int(tokens[at]), language):
                return day
    short = re.search(r"(?<!\d)(\d\d?)[ -](\w{3,})[ -]['’]?(\d\d)(?!\d)", text)
    return _day_among([short[1], fold(short[2])], _full_year(int(short[3])), language) if short else None


def _day_among(tokens: list[str], year: int, language: str | None) -> date | None:
    days = [index for index, token in enumerate(tokens) if len(token) <= 2 and token.isdecimal()]
    if not days:
        return None
    persian = [(_PERSIAN[token], index) for index, token in enumerate(tokens) if token in _PERSIAN]
    if not (named := persian[0] if persian else month_named(tokens, language)):
        return None
    month, at = named
    return _day(year, month, int(tokens[min(days, key=lambda index: (abs(index - at), -index))]))


def _full_year(year: int) -> int:
    return year if year > 99 else year + (1900 if year >= 70 else 2000)


def _day(year: int, month: int, day: int) -> date | None:
    if 1350 <= year <= 1450:
        return _from_solar_hijri(year, month, day)
    if 2500 <= year <= 2650:
        year -= _BUDDHIST_ERA
    try:
        return date(year, month, day) if 1900 <= year <= 2100 else None
    except ValueError:
        return None


def _from_solar_hijri(year: int, month: int, day: int) -> date | None:
    if not (1 <= month <= 12 and 1 <= day <= 31):
        return None
    leap_days = (8 * year + 21) // 33 - (8 * 1400 + 21) // 33
    in_year = (month - 1) * 30 + min(month - 1, 6) + day - 1
    return date(2021, 3, 21) + timedelta(days=(year - 1400) * 365 + leap_days + in_year)


def _moment(day: date, clock: re.Match[str], language: str | None) -> str | None:
    hour, minute, second = int(clock[1]), int(clock[2]), int(clock[3] or 0)
    if clock[4] and hour <= 12:
        hour = hour % 12 + (12 if clock[4].lower() == "p" else 0)
    if hour > 23 or minute > 59 or second > 59:
        return None
    moment, offset = datetime.combine(day, time(hour, minute, second)), None
    if clock[5] and abs(int(clock[5])) <= 14 and int(clock[6] or 0) < 60:
        offset = timedelta(hours=int(clock[5]), minutes=int(clock[5][0] + (clock[6] or "0")))
    elif name := clock[7]:
        offset = offset_of(name if "/" in name else name.upper(), moment, language)
    if offset is None or offset.seconds % 60:  # ISO 8601 cannot write the local mean times of long ago
        return moment.isoformat()
    return moment.replace(tzinfo=timezone(offset)).isoformat()
