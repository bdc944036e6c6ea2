"""Lines of text, for bylines that have no element of their own."""

import re
from collections.abc import Collection, Iterator

from selectolax.lexbor import LexborNode

from ...core.text import one_line
from ..html.render import UNSEEN

Line = list[LexborNode]  # siblings with no break between them

_INLINE_TAGS = "a abbr b cite em font i img small span strong sub sup time u -text -comment"
INLINE = frozenset(_INLINE_TAGS.split())
OPAQUE = UNSEEN - {"meta"} | {"br", "img", "pre", "code"}  # no byline is inside these
DEEPEST = 40


def text_of(line: Line) -> str:
    return one_line(" ".join([node.text(separator=" ") for node in line if not node.is_comment_node]))


def outer_lines(root: LexborNode, left_out: Collection[int]) -> list[Line]:
    """The first and last lines, where a byline can stand."""
    lines = list(_lines_in(root, left_out, 0))
    return lines if len(lines) < 6 else lines[:3] + lines[-2:]


def _lines_in(parent: LexborNode, left_out: Collection[int], depth: int) -> Iterator[Line]:
    line: Line = []
    for node in [*parent.iter(include_text=True), None]:
        if node is not None and (node.tag in INLINE or depth > DEEPEST):
            line += [] if node.mem_id in left_out or node.is_comment_node else [node]
            continue
        if text_of(line):
            yield line
        line = []
        if node is not None and node.tag not in OPAQUE and node.mem_id not in left_out:
            yield from _lines_in(node, left_out, depth + 1)


def line_around(node: LexborNode, root: LexborNode) -> Line:
    """The inline siblings on the node's line. Empty if the node is a block."""
    while (parent := node.parent) is not None and parent.tag in INLINE and parent.mem_id != root.mem_id:
        node = parent
    if node.tag not in INLINE:
        return []
    line = [node]
    for side in ("prev", "next"):
        beside = getattr(node, side)
        while beside is not None and beside.tag in INLINE:
            line.append(beside)
            beside = getattr(beside, side)
    return line


def is_among_words(node: LexborNode) -> bool:
    return any(
        side is not None and re.search(r"\w", side.text_content or "") for side in (node.prev, node.next)
    )
