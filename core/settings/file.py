"""collection.toml: reading it with helpful errors, and changing it without losing comments."""

import difflib
import re
import tomllib
from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from ..decoding import decode_saved
from ..errors import UsageError
from ..files import write_whole
from ..folder import Folder
from ..privacy.redaction import without_passwords
from . import Settings, cannot_be


def create_settings(folder: Folder) -> None:
    write_whole(folder.settings, files(__package__ or "").joinpath("collection.toml").read_bytes())


def read_settings(folder: Folder) -> Settings:
    return parse_settings(decode_saved(folder.settings.read_bytes()), folder.settings)


def update_settings(folder: Folder, changes: Mapping[str, Any]) -> Settings:
    """Set values, named like `fetch.delay`. The file is written only if the result is valid."""
    import tomlkit  # only commands that change a setting pay for importing it

    before = decode_saved(folder.settings.read_bytes())
    parse_settings(before, folder.settings)
    document = tomlkit.parse(before)
    for name, value in changes.items():
        section, _, key = name.rpartition(".")
        table = document.setdefault(section, tomlkit.table()) if section else document
        if isinstance(value, list | tuple):
            _set_items(table.setdefault(key, tomlkit.array()), table, key, list(value))
        else:
            table[key] = value
    after = without_passwords(document.as_string())
    settings = parse_settings(after, folder.settings)
    if after != before:
        write_whole(folder.settings, after.encode())
    return settings


def _set_items(current: Any, table: Any, key: str, items: list[Any]) -> None:
    import tomlkit
    from tomlkit.items import Array

    kept = len(current) if isinstance(current, Array) and items[: len(current)] == current else 0
    array = current if kept else tomlkit.array().multiline(bool(items))  # appending keeps the comments
    for item in items[kept:]:
        if isinstance(item, dict):
            item, fields = tomlkit.inline_table(), item
            item.update(fields)
        array.append(item)
    if not kept:
        table[key] = array


def parse_settings(text: str, path: Path) -> Settings:
    text = without_passwords(text)  # a password in a URL is never used, and must not be stored
    try:
        return Settings.model_validate(tomllib.loads(text))
    except tomllib.TOMLDecodeError as error:
        raise UsageError(_syntax_message(str(error), text, path)) from None
    except ValidationError as error:
        raise UsageError("\n".join(_value_message(fault, text, path) for fault in error.errors())) from None


def _syntax_message(error: str, text: str, path: Path) -> str:
    lines = text.rstrip().split("\n")
    place = re.search(r"at line (\d+)", error)
    number = min(int(place[1]), len(lines)) if place else len(lines)
    line = lines[number - 1].strip()
    if re.search("[“”‘’]", line):
        remedy = 'Use straight quotes (") in place of curly ones.'
    elif "\\" in line:
        remedy = "Write a Windows path with / in place of \\, or put it in 'single quotes'."
    elif "overwrite" in error or "twice" in error:
        remedy = "It is set twice: remove one of the two."
    else:
        remedy = 'Write name = "text", name = 1.5 or name = ["one", "two"].'
    headings = re.findall(r"^[ \t]*+\[(\w+)", "\n".join(lines[:number]), re.MULTILINE)
    if headings[-1:] == ["notify"] or line.startswith("notify"):
        line = _without_targets(line)
    return f"{path}, line {number}: cannot read `{line}`. {remedy}"


def _without_targets(text: str) -> str:
    """Any part of an Apprise URL may be its token."""
    return re.sub(r"://\S+", "://…", text)


def _value_message(fault: ErrorDetails, text: str, path: Path) -> str:
    names = [part for part in fault["loc"] if isinstance(part, str)]
    found = None
    for name in names:  # search on from the last match, since a name may occur under several headings
        line = re.compile(rf"^[ \t]*+\[?(\w+\.)?[ \t\"']*{re.escape(name)}[ \t\"']*[=\].]", re.MULTILINE)
        found = line.search(text, found.end() if found else 0) or found
    place = f"{path}, line {text.count(chr(10), 0, found.start()) + 1}" if found else str(path)
    if fault["type"] == "extra_forbidden":
        return f"{place}: there is no setting `{'.'.join(names)}`. {_suggestion(names)}"
    wrong = _without_targets(cannot_be(fault)) if names[0] == "notify" else cannot_be(fault)
    return f"{place}: `{'.'.join(names)}` {wrong}"


def _suggestion(names: list[str]) -> str:
    name, settings = names[-1], Settings().model_dump()
    if names[0] == "schedule":
        return f"Under [schedule], use one of: {', '.join(settings['schedule'])}."
    if names[0] == "genres" and names[1:]:
        known = settings["genres"][names[1]] if names[2:] else settings["genres"]
        return f"Under [{'.'.join(names[:-1])}], use one of: {', '.join(known)}."
    places: dict[str, str] = {}
    for key, value in settings.items():
        if isinstance(value, dict):
            places[key] = f"the heading [{key}]"
            places |= {inner: f"`{inner}`, under [{key}]" for inner in value if inner not in settings}
        else:
            places[key] = f"`{key}`, above the first [heading]"
    if close := difflib.get_close_matches(name.lower(), places, n=1):
        return f"Did you mean {places[close[0]]}?"
    return f"Remove it, or use one of: {', '.join(places)}."
