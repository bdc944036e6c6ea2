"""What is inside one comment: its elements, by the role that their tag or class gives them, and its lines.

Lines matter for bylines that have no element of their own.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import chain, takewhile

from selectolax.lexbor import LexborNode

from ...core.text import one_line
from ..html.class_names import names_comments
from ..html.render import UNSEEN
from .bylines import is_control
from .conventions import Role, role_named

_TAG_ROLES = {
    "time": Role.DATE,
    "relative-time": Role.DATE,
    "cite": Role.AUTHOR,
    **dict.fromkeys(["header", "footer", "address", "dt"], Role.BYLINE),
    **dict.fromkeys(["form", "label", "nav"], Role.CONTROL),
}
ABOUT = frozenset([Role.NAME, Role.AUTHOR, Role.DATE, Role.BYLINE])
_INLINE_CASES = frozenset(["a", "em", "cite", "time"])
Line = list[LexborNode]  # siblings with no break between them

_INLINE_TAGS = "a abbr b cite em font i img small span strong sub sup time u -text -comment"
INLINE = frozenset(_INLINE_TAGS.split())
_OPAQUE = UNSEEN - {"meta"} | {"br", "img", "pre", "code"}  # no byline is inside these
DEEPEST = 40


def role_of(node: LexborNode) -> Role | None:
    attributes = node.attributes
    for names in (attributes.get("itemprop") or attributes.get("property"), attributes.get("class")):
        if names and (role := role_named(names)):
            return role
    return _TAG_ROLES.get(node.tag or "")


def _is_plainly_text(node: LexborNode) -> bool:
    attributes = node.attributes
    classes = attributes.get("class") or ""
    return names_comments(classes) or "e-content" in classes or "itemprop" in attributes


class Survey:
    def __init__(self, root: LexborNode, replies: Collection[int]) -> None:
        self.parts: dict[Role, list[LexborNode]] = defaultdict(list)
        self.texts: list[LexborNode] = []  # the innermost elements named as text that are not empty
        self.controls: set[int] = set()  # links, notices and replies, by `mem_id`
        self.references: list[str] = []
        self.has_byline_in_text = False
        self._replies = replies
        self._bylines_seen = 0
        self._walk(root, 0, None)

    def _walk(self, parent: LexborNode, depth: int, within: Role | None) -> None:
        for node in parent.iter() if depth < DEEPEST else ():
            if (tag := node.tag or "") in _OPAQUE:
                continue
            role = role_of(node)
            if tag in _INLINE_CASES:
                role = self._inline_role(node, tag, role, in_text=within is Role.TEXT)
            if role is Role.CONTROL or node.mem_id in self._replies:
                self.controls.add(node.mem_id)
            elif role is Role.TEXT and (_is_plainly_text(node) or (tag != "span" and within not in ABOUT)):
                self._walk_text(node, depth)
            elif role and role is not Role.TEXT:
                self.parts[role].append(node)
                self._bylines_seen += role in ABOUT
                self._walk(node, depth + 1, role if role in ABOUT else within)
            elif tag != "blockquote":
                self._walk(node, depth + 1, within)

    def _walk_text(self, node: LexborNode, depth: int) -> None:
        self.parts[Role.TEXT].append(node)
        first, bylines = len(self.texts), self._bylines_seen
        self._walk(node, depth + 1, Role.TEXT)
        has_byline, inner = self._bylines_seen > bylines, self.texts[first:]
        # A caption or an embed in a comment may be named "text" too.
        is_wrapper = bool(inner) and (has_byline or any(map(_is_plainly_text, inner)))
        if not is_wrapper and (node.text().strip() or node.css_first("img") is not None):
            self.texts[first:] = [node]
            self.has_byline_in_text |= has_byline

    def _inline_role(self, node: LexborNode, tag: str, role: Role | None, *, in_text: bool) -> Role | None:
        attributes = node.attributes
        if tag in ("cite", "time"):
            # After the byline's date, a <cite> or <time> with no class is part of the commenter's text.
            return None if in_text and self.parts[Role.DATE] and "class" not in attributes else role
        if "#" in (target := attributes.get("href") or ""):
            self.references.append(target.rpartition("#")[2])
        if role is None and is_control(text := node.text()):
            is_notice = tag == "em" and len(text) > 20
            if is_notice or (tag == "a" and not _is_among_words(node)):
                return Role.CONTROL
        return role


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
        if node is not None and node.tag not in _OPAQUE and node.mem_id not in left_out:
            yield from _lines_in(node, left_out, depth + 1)


def line_around(node: LexborNode, root: LexborNode) -> Line:
    """The inline siblings on the node's line. Empty if the node is a block."""
    while (parent := node.parent) is not None and parent.tag in INLINE and parent.mem_id != root.mem_id:
        node = parent
    if node.tag not in INLINE:
        return []
    sides = (
        takewhile(lambda beside: beside.tag in INLINE, siblings(node, side)) for side in ("prev", "next")
    )
    return [node, *chain.from_iterable(sides)]


def siblings(node: LexborNode, side: str) -> Iterator[LexborNode]:
    """The nodes on one side, "prev" or "next", the nearest first."""
    while (node := getattr(node, side)) is not None:
        yield node


def _is_among_words(node: LexborNode) -> bool:
    return any(side and re.search(r"\w", side.text_content or "") for side in (node.prev, node.next))
