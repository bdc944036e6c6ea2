"""Titles as a reader sees them, and the ways in which feeds spoil them."""

import re
from collections.abc import Sequence

from ...core.text import one_line
from ..html.render import readable
from ..words import letters

SEPARATORS = " |-–—:·•»«›~/｜_"
_CUT = re.compile(r"[\[(]?(?:…|\.\.\.)[\])]?$")
_PLACEHOLDER = re.compile(
    r"(?:untitled|notitle|title|null|none|undefined|autodraft|newpost|blogpost|sanstitre|ohnetitel"
    r"|s[ie][nm]t[ií]tulo|senzatitolo|безназвания|無題|无题|无标题)(?:post|entry)?\d*"
)
_SHORTEST_SILENT_CUT = 20


def plain_title(text: str) -> str:
    return one_line(readable(text))


def without_site_name(title: str, names: Sequence[str]) -> str:
    for name in names:
        if title == name:
            return ""
        for rest, end in ((title.removesuffix(name).rstrip(), -1), (title.removeprefix(name).lstrip(), 0)):
            if 0 < len(rest) < len(title) and (rest[end] in SEPARATORS or name[0] in "(["):
                return rest.rstrip(SEPARATORS) if end else rest.lstrip(SEPARATORS)
    return title


def is_cut(title: str) -> bool:
    return bool(_CUT.search(title[-5:]))


def is_spoiled(told: str, title: str, site_names: Sequence[str]) -> bool:
    """Whether `told` is `title` cut short or with a label added, or only stands in for a title."""
    bare = without_site_name(told, site_names)
    if not bare or told.startswith(("http://", "https://")) or _PLACEHOLDER.fullmatch(letters(told)):
        return True
    if letters(bare) == letters(title):
        return bare != told
    if letters(title).startswith(letters(_CUT.sub("", bare))):
        is_subtitle = title[len(bare) :].lstrip()[:1] in SEPARATORS
        return is_cut(bare) or (len(bare) >= _SHORTEST_SILENT_CUT and not is_subtitle)
    label = bare.removesuffix(title).rstrip()
    return 0 < len(label) < len(bare) and label[-1] in f"{SEPARATORS}])】："
