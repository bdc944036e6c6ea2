"""Rewrites the generated parts of the manual from the program itself. Run it as: python docs/generate.py"""

import re
from collections.abc import Callable, Iterator
from datetime import timedelta
from importlib.resources import files
from pathlib import Path
from typing import Any

import humanize
import tomlkit
import typer.main

from seedloft.cli.commands import app
from seedloft.core.settings import Settings
from seedloft.store.schema import public_tables

DOCS = Path(__file__).parent
BEGIN = "<!-- Written by `python docs/generate.py`, down to the next comment. Do not edit it here. -->"
END = "<!-- End of the generated part. -->"


def commands() -> Iterator[str]:
    """An index of the commands, and then each one's help."""
    found = typer.main.get_group(app).commands
    yield ", ".join(f"[`{name}`](#{name})" for name in found)
    for name, command in found.items():
        yield f"### {name}"
        yield from map(_prose, command.help.split("\n\n"))
        arguments = [each for each in command.params if each.param_type_name == "argument"]
        yield " ".join(["    seedloft", name, *map(_argument, arguments)])
        if rows := [_parameter(each) for each in command.params if each.name != "directory"]:
            yield _table(("Argument or option", "Meaning"), rows)


def _argument(argument: Any) -> str:
    return argument.metavar if argument.required or "[" in argument.metavar else f"[{argument.metavar}]"


def _parameter(parameter: Any) -> tuple[str, str]:
    flags = ", ".join(sorted(parameter.opts, key=len)) if parameter.param_type_name == "option" else ""
    default = f" Default: {parameter.default}." if parameter.default else ""
    typed = " ".join(filter(None, [flags, parameter.metavar]))
    return f"`{typed}`", _prose(parameter.help) + default


def settings() -> Iterator[str]:
    """Each setting's default, from the model, beside its comment in the file that `init` writes."""
    template = files("seedloft.core.settings").joinpath("collection.toml").read_text(encoding="utf-8")
    _, _, template = template.partition("\n\n")  # The first paragraph is about the file itself.
    parts = ["", *re.split(r"^\[(\w+)\]$", template, flags=re.MULTILINE)]
    everything = Settings().model_dump()
    for section, text in zip(parts[::2], parts[1::2], strict=True):
        defaults, rows = everything[section] if section else everything, []
        yield f"### `[{section}]`" if section else "### At the top of the file"
        for paragraph in text.strip().split("\n\n"):
            names, comment = _names_and_comment(paragraph)
            if names:
                rows.append(("<br>".join(_setting(name, defaults[name]) for name in names), comment))
            else:
                yield comment
        yield _table(("Setting and default", "Meaning"), rows)


def _names_and_comment(paragraph: str) -> tuple[list[str], str]:
    names, comment = [], []
    for line in paragraph.splitlines():
        if assignment := re.match(r"(?:# )?(\w+) = ", line):
            names.append(assignment[1])
        else:
            comment.append(line.removeprefix("#"))
    return names, _prose(" ".join(comment))


def _setting(name: str, default: Any) -> str:
    return f"`{name}` (unset)" if default is None else f"`{name} = {_toml(default)}`"


def _toml(value: Any) -> str:
    if isinstance(value, dict) and value:
        return "{ " + ", ".join(f"{key} = {_toml(inner)}" for key, inner in value.items()) + " }"
    if isinstance(value, timedelta):
        value = humanize.naturaldelta(value)
    return "{}" if value == {} else tomlkit.item(value).as_string()


def tables() -> Iterator[str]:
    """Each public table, with the descriptions that are also its comments in the database."""
    for table, described in public_tables().items():
        yield f"## {table}"
        yield described["about"] + "."
        rows = [(f"`{name}`", meaning) for name, meaning in described["columns"].items()]
        yield _table(("Column", "Meaning"), rows)


def _prose(text: str) -> str:
    """Plain text as one line of Markdown."""
    return " ".join(text.split()).replace("*", r"\*").replace("<", r"\<")


def _table(head: tuple[str, str], rows: list[tuple[str, str]]) -> str:
    lines = [head, ("---", "---"), *rows]
    return "\n".join("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |" for line in lines)


PAGES: dict[Path, Callable[[], Iterator[str]]] = {
    DOCS / "reference" / "commands.md": commands,
    DOCS / "reference" / "settings.md": settings,
    DOCS / "reference" / "tables.md": tables,
}


def regenerated(page: Path) -> str:
    """The page's text, with a fresh generated part."""
    before, _, rest = page.read_text(encoding="utf-8").partition(BEGIN)
    _, _, after = rest.partition(END)
    return before + "\n\n".join([BEGIN, *PAGES[page](), END]) + after


if __name__ == "__main__":
    for path in PAGES:
        path.write_text(regenerated(path), encoding="utf-8", newline="\n")
