"""Checking a TOML file against a description of it, and naming the line of a mistake."""

import difflib
import re
import tomllib
from collections.abc import Callable
from typing import Any

from ...core.errors import UsageError

Place = tuple[str | int, ...]
Check = Callable[[Any, Place], Any]


class MistakeError(Exception):
    def __init__(self, place: Place, advice: str) -> None:
        self.place, self.advice = place, advice


def checked(text: str, filename: str, check: Check) -> dict[str, Any]:
    """The file's values, with a lone value made a list wherever a list is expected."""
    lines = text.rstrip().split("\n")
    try:
        return check(tomllib.loads(text), ())
    except tomllib.TOMLDecodeError as error:
        cause, _, where = str(error).partition(" (at ")
        line = min(int(number[0]), len(lines)) if (number := re.search(r"\d+", where)) else len(lines)
        advice = f"this is not valid TOML ({cause}). {_syntax_remedy(cause, lines[line - 1])}"
    except MistakeError as mistake:
        line, advice = _line_of(lines, mistake.place), mistake.advice
    raise UsageError(f"{filename}, line {line}: {advice}.")


def _syntax_remedy(cause: str, line: str) -> str:
    if line.startswith(("{\\rtf", "PK\x03")):
        return "Save it as plain text"
    if line.startswith("```"):
        return "Remove the lines of backticks"
    if re.search(r"[=\[,]\s*[“”‘’„«]|[“”‘’]\s*$", line):
        return 'Use straight quotes (") in place of curly ones'
    if re.search("overwrite|twice|mutate|redefine", cause):
        return "It is set twice: remove one of the two"
    if "\\" in line or line.count('"') > 2:
        return "Check its brackets, and put text that holds \\ or \" in 'single quotes'"
    return "Check its quotes and brackets"


def _line_of(lines: list[str], place: Place) -> int:
    """Read ever more of the file, until what has been read has something at the place."""
    start = 0
    for end in range(1, len(lines) + 1):
        try:
            data = tomllib.loads("\n".join(lines[:end]) + "\n")
        except tomllib.TOMLDecodeError:
            continue  # inside a value of several lines
        if (value := _at(data, place)) is not None:
            mark = value if isinstance(value, str) and isinstance(place[-1], int) else name_of(place)
            return next((at for at in range(start, end) if mark in lines[at]), start) + 1
        start = end
    return 1


def _at(value: Any, place: Place) -> Any:
    for key in place:
        if isinstance(key, int):
            value = dict(enumerate(value if isinstance(value, list) else [value])).get(key)
        elif isinstance(value, dict):  # otherwise it is a block written as its selector alone
            value = value.get(key)
    return value


def name_of(place: Place) -> str:
    return next(key for key in reversed(place) if isinstance(key, str))


def text(value: Any, place: Place) -> str:
    if value == "":
        raise MistakeError(place, f"`{name_of(place)}` is empty. Fill it in or remove it")
    return text_or_empty(value, place)


def text_or_empty(value: Any, place: Place) -> str:
    if not isinstance(value, str):
        raise MistakeError(place, f"`{name_of(place)}` must be text. Write it between quotes")
    return value


def flag(value: Any, place: Place) -> bool:
    if not isinstance(value, bool):
        raise MistakeError(place, f"`{name_of(place)}` must be true or false. Write it without quotes")
    return value


def share(value: Any, place: Place) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= 1:
        raise MistakeError(place, f"`{name_of(place)}` must be a number from 0 to 1. Write one such as 0.9")
    return float(value)


def count_from(least: int) -> Check:
    def check(value: Any, place: Place) -> int:
        if type(value) is not int or value < least:
            advice = f"must be a whole number, {least} or more. Write it without quotes"
            raise MistakeError(place, f"`{name_of(place)}` {advice}")
        return value

    return check


def one_of(*choices: str) -> Check:
    def check(value: Any, place: Place) -> str:
        if (choice := str(value).strip().lower()) not in choices:
            offered = ", ".join(each if each[0].isalpha() else f'"{each}"' for each in choices)
            raise MistakeError(place, f"`{name_of(place)}` cannot be {value!r}. Choose from {offered}")
        return choice

    return check


def list_of(item: Check) -> Check:
    def check(value: Any, place: Place) -> tuple[Any, ...]:
        values = value if isinstance(value, list) else [value]
        return tuple(item(each, (*place, index)) for index, each in enumerate(values))

    return check


def table(keys: dict[str, Check] | Check, *needs_one_of: str) -> Check:
    """A table with these keys, or with any keys and one kind of value. Text stands for the first needed."""

    def check(value: Any, place: Place) -> dict[str, Any]:
        if needs_one_of and isinstance(value, str):
            value = {needs_one_of[0]: value}
        if not isinstance(value, dict):
            advice = "must be a table. Write it as `key = value` pairs under a heading in single [brackets]"
            raise MistakeError(place, f"`{name_of(place)}` {advice}")
        checks = keys if isinstance(keys, dict) else dict.fromkeys(value, keys)
        for key in value:
            if key not in checks:
                raise MistakeError((*place, key), f"`{key}` means nothing here. {_instead(key, checks)}")
        if needs_one_of and value.keys().isdisjoint(needs_one_of):
            needed = " or ".join(f"`{key}`" for key in needs_one_of)
            raise MistakeError(place, f"this `{name_of(place)}` block has no {needed}. Add one")
        return {key: checks[key](item, (*place, key)) for key, item in value.items()}

    return check


def _instead(key: str, known: dict[str, Check]) -> str:
    if close := difflib.get_close_matches(key.lower(), known, 1, 0.7):
        return f"Write `{close[0]}`"
    return f"Move it under the heading that it belongs to, or use one of: {', '.join(known)}"
