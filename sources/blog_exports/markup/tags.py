"""Stored markup as a row of tags and text. It is not yet HTML, so a parser would move or lose parts of it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_TAG = re.compile(r"""<!--|<(/?)([a-zA-Z][\w:-]*+)(?:[^<>=]++|="[^"<]*+"|='[^'<]*+'|=)*+>""")
COMMENT = "!--"


class Tag(NamedTuple):
    name: str
    start: int
    end: int
    is_end_tag: bool


def tags(markup: str, whole: frozenset[str]) -> Iterator[Tag]:
    """A comment is one tag, and so is an element named in `whole`, with all that it holds."""
    position, unclosed = 0, set[str]()
    while found := _TAG.search(markup, position):
        name, position = (found[2] or COMMENT).lower(), found.end()
        if (name == COMMENT or (name in whole and not found[1])) and name not in unclosed:
            ending = re.compile("-->" if name == COMMENT else f"</{name}>", re.IGNORECASE)
            if end := ending.search(markup, position):
                position = end.end()
            else:
                unclosed.add(name)
        yield Tag(name, found.start(), position, bool(found[1]))


def without_comments(markup: str) -> str:
    """Readers never saw them, and they hold editors' notes and blocks' settings."""
    if "<!--" not in markup:
        return markup
    kept, position = [], 0
    for tag in tags(markup, frozenset(["script", "style", "textarea"])):
        if tag.name == COMMENT:
            # The start of a comment that never ends would hide the rest of the post.
            is_unclosed = tag.end - tag.start == len("<!--")
            kept += [markup[position : tag.start], "&lt;!--" * is_unclosed]
            position = tag.end
    return "".join([*kept, markup[position:]])
