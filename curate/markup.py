"""HTML templates for the report and the notebook. They escape all text from the web."""

from functools import cache
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from ..core.text import one_line
from ..core.urls import web_url
from ..core.wording import counted, listed, printable, size


def stylesheet(name: str) -> Markup:
    return Markup((files(str(__package__)) / "static" / name).read_text(encoding="utf-8"))


STYLE = stylesheet("panels.css")


def link(url: str | None, text: str | None = None) -> Markup:
    """Only an http(s) URL becomes a link."""
    words = printable(text or "").strip() or printable(url or "")
    if not (target := url and web_url(url)):
        return Markup("<bdi>{}</bdi>").format(words)
    anchor = Markup('<a href="{}" target="_blank" rel="noopener noreferrer"><bdi>{}</bdi></a>')
    return anchor.format(target, words or target)


def shortened(text: str | None, longest: int) -> str:
    line = one_line(text or "")
    if len(line) <= longest:
        return line
    words = line[:longest].rpartition(" ")[0]
    return f"{words if len(words) > longest * 0.8 else line[: longest - 1]}…"


def render(template: str, **values: Any) -> Markup:
    return Markup(_templates().get_template(template).render(values))


def _shown(value: Any) -> Any:
    if value is None:
        return ""
    return printable(value) if type(value) is str else value


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=PackageLoader(str(__package__)),
        autoescape=True,
        finalize=_shown,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "link": link,
        "shortened": shortened,
        "counted": counted,
        "listed": listed,
        "size": size,
        "number": "{:,}".format,
    }
    return environment
