"""Month names in about 200 languages, from dateparser's tables."""

# ruff: noqa: SIM905

import unicodedata
from functools import cache, lru_cache
from importlib import import_module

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
