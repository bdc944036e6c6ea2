"""Stored markup as a row of tags and text. It is not yet HTML, so a parser would move or lose parts of it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_TAG = re.compile(r"""<!--|<(/?)([a-zA-Z][\w:-]*+)(?>(?:[^<>=]++|="[^"<]*+"|='[^'<]*+'|=)*)>""")
_END_TAG = re.compile(r"</([a-zA-Z]++)\s*+>")
_INPUT = re.compile(r"<(?i:input)\s[^<>]*+>")
_HIDDEN = re.compile(r"""\stype=["']?hidden""", re.IGNORECASE)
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
            if end := _end_of(name, markup, position):
                position = end
            else:
                unclosed.add(name)
        yield Tag(name, found.start(), position, bool(found[1]))


def _end_of(name: str, markup: str, position: int) -> int | None:
    if name == COMMENT:
        return end + len("-->") if (end := markup.find("-->", position - 2)) >= 0 else None  # as in <!-->
    return next((tag.end() for tag in _END_TAG.finditer(markup, position) if tag[1].lower() == name), None)


def without_hidden_fields(html: str) -> str:
    """A form keeps its owner's e-mail address and keys in these."""
    return _INPUT.sub(lambda tag: "" if _HIDDEN.search(tag[0]) else tag[0], html)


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
