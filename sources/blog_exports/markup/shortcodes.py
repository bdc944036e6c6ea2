"""WordPress's shortcodes, such as [caption]. Any that are not known here may be plain text, and stay so."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

_QUOTED = r'''="(?>(?:[^"\[]|\[[^\[\]"]*+\])*)"'''  # it may hold brackets, as a caption does
_TAG = re.compile(rf"\[(/?)([A-Za-z_][\w-]*+)((?=[\s=/\]])(?>(?:{_QUOTED}|[^\[\]])*))\]")
_ATTRIBUTE = re.compile(r"""(?:([\w-]++)\s*+=\s*+)?(?:"([^"]*+)"|'([^']*+)'|([^\s"']++))""")
_SECRET_NAME = re.compile(r"(?:\w{0,20}_)?(?:pass(?:words?)?|pwd|secret|token|api_?key)", re.IGNORECASE)
_EMAIL = re.compile(r"\w@[\w-]++\.[A-Za-z]{2}")


@dataclass(frozen=True, slots=True)
class Shortcode:
    name: str  # in lower case
    written: str  # what follows the name in its start tag
    inside: str | None  # None if it has no end tag

    def attributes(self) -> dict[str, str]:
        """Values with no name are numbered from 0."""
        found: dict[str, str] = {}
        for name, *spellings in _ATTRIBUTE.findall(self.written.removeprefix("=")):
            found[name.lower() or str(len(found))] = "".join(spellings)
        return found


class Handler(NamedTuple):
    show: Callable[[Shortcode], str | None]  # None leaves it as text
    holds_others: bool = False  # if not, it has an inside only when its end tag is the next tag


def expanded(markup: str, handler_of: Callable[[str], Handler | None]) -> str:
    found = list(_TAG.finditer(markup))
    ends = defaultdict[str, list[int]](list)
    for index, tag in enumerate(found):
        if tag[1]:
            ends[tag[2].lower()].append(index)
    html, position = [], 0
    for index, tag in enumerate(found):
        if tag[1] or tag.start() < position:
            continue
        name, last, shown = tag[2].lower(), tag, None
        if handler := handler_of(name):
            end = None if tag[3].endswith(" /") else _next_of(ends[name], index)
            if end is not None and (handler.holds_others or end == index + 1):
                last = found[end]
            if markup[tag.start() - 1 : tag.start()] == "[" and markup.startswith("]", last.end()):
                # Doubled brackets are how an author shows a shortcode.
                html += [markup[position : tag.start() - 1], markup[tag.start() : last.end()]]
                position = last.end() + 1
                continue
            inside = None if last is tag else markup[tag.end() : last.start()]
            shown = handler.show(Shortcode(name, tag[3], inside))
        if shown is None:
            shown, last = f"[{tag[2]}{_ATTRIBUTE.sub(_unless_private, tag[3])}]", tag
        html += [markup[position : tag.start()], shown]
        position = last.end()
    return "".join([*html, markup[position:]])


def _next_of(ends: list[int], index: int) -> int | None:
    after = bisect_left(ends, index)
    return ends[after] if after < len(ends) else None


def _unless_private(attribute: re.Match[str]) -> str:
    """A plugin would have used these without showing them."""
    name, value = attribute[1], attribute[0]
    is_private = name and (_SECRET_NAME.fullmatch(name) or (_EMAIL.search(value) and "//" not in value))
    return f'{name}=""' if is_private else value
