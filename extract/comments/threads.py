"""Which comment answers which."""

import re
from collections.abc import Iterator, Sequence

from selectolax.lexbor import LexborNode

from ..html.class_names import lineage, names_of
from .conventions import depth_named, names_replies
from .items import Item

_INDENT = re.compile(r"(?:margin|padding)-left: ?(\d+)")
_MAY_NEST = ("div", "article", "section", "blockquote", "details")
_PARENT_ATTRIBUTES = ("data-parent", "data-parent-id", "data-parentid", "data-reply-to", "data-replying-to")


def parents(items: Sequence[Item], references: Sequence[Sequence[str]]) -> Iterator[int | None]:
    """For each item, the index of its parent. `references` has the anchors that each one links to."""
    by_node: dict[int, int] = {}
    by_anchor: dict[str, int] = {}
    nesting = _Nesting(by_node)
    for index, (item, indented_under) in enumerate(zip(items, _by_indent(items), strict=True)):
        attributes = item.node.attributes
        stated = [attributes.get(name) for name in _PARENT_ATTRIBUTES]
        candidates = (
            *(by_anchor[anchor] for anchor in stated if anchor in by_anchor),
            nesting.around(item.node) if index else None,
            *(by_anchor[anchor] for anchor in references[index] if anchor in by_anchor),
            indented_under,
        )
        yield next((parent for parent in candidates if parent is not None), None)
        by_node[item.node.mem_id] = index
        by_anchor |= {key: index for key in (item.anchor, item.number) if key}


def _by_indent(items: Sequence[Item]) -> Iterator[int | None]:
    """In a flat list, the nearest comment before each that is indented less."""
    waiting: list[tuple[int, int]] = []
    for index, item in enumerate(items):
        attributes = item.node.attributes
        margin = _INDENT.search(attributes.get("style") or "")
        indent = int(margin[1]) if margin else depth_named(attributes.get("class") or "")
        while waiting and waiting[-1][0] >= indent:
            waiting.pop()
        yield waiting[-1][1] if waiting else None
        waiting.append((indent, index))


class _Nesting:
    def __init__(self, earlier: dict[int, int]) -> None:
        self._earlier = earlier
        self._known: dict[int, int | None] = {}

    def around(self, node: LexborNode) -> int | None:
        """The comment that holds the node, or the one just before the node's list of replies."""
        parent = node.parent
        if parent is None or (parent.tag == node.tag and parent.tag not in _MAY_NEST):
            return None  # nested only because a misspelled tag was never closed
        if parent.mem_id not in self._known:
            self._known[parent.mem_id] = self._holding(parent)
        return self._known[parent.mem_id]

    def _holding(self, node: LexborNode) -> int | None:
        for above in lineage(node):
            if above.mem_id in self._earlier:
                return self._earlier[above.mem_id]
            if names_replies(names_of(above)):
                before = above.prev
                while before is not None and before.mem_id not in self._earlier:
                    before = before.prev
                if before is not None:
                    return self._earlier[before.mem_id]
        return None
