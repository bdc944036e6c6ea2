"""Finding the element of each comment on a page."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ..html.class_names import lineage
from ..html.render import UNSEEN
from .conventions import HINTS, anchor_in, item_name, names_elsewhere, names_section, names_text
from .survey import siblings

_NEVER_WHOLE = frozenset(["a", "b", "p", "dt", "h2", "h3", "h4", "h5", "h6", "small", "strong", "cite"])
_NEVER_MARKED = UNSEEN | {"span", "label", "img", "i", "form", "body", "html"}


@dataclass(slots=True)
class Item:
    node: LexborNode
    anchor: str | None = None
    number: str | None = None  # the part of the anchor that wrappers share
    kind: str | None = None  # the class that says it is a comment
    run: Sequence[LexborNode] = ()  # its siblings too, where a comment has no element of its own

    @property
    def root(self) -> LexborNode:
        """The element to read the comment from. A run of siblings is parsed into one."""
        if not self.run:
            return self.node
        html = "".join(node.html or "" for node in self.run)
        tree = LexborHTMLParser(f"<table>{html}</table>" if self.node.tag == "tr" else f"<body>{html}")
        return tree.body or self.node


@dataclass(slots=True)
class Marks:
    """The elements whose class or id marks them as belonging to comments."""

    sections: list[LexborNode]
    items: list[Item]
    anchors: list[Item]  # these mark a comment's place without holding it
    texts: list[LexborNode]


class Surroundings:
    """Tells what a node's ancestors are, and caches the result for each."""

    def __init__(self) -> None:
        self._known: dict[int, tuple[bool, bool]] = {}

    def is_apart(self, node: LexborNode | None) -> bool:
        return self.of(node)[1]

    def of(self, node: LexborNode | None) -> tuple[bool, bool]:
        """Whether the node is in a comment section, and whether it is in a place apart, such as a sidebar."""
        path: list[LexborNode] = []
        state = (False, False)
        for above in lineage(node):
            if above.mem_id in self._known or above.tag == "body":
                state = self._known.get(above.mem_id, state)
                break
            path.append(above)
        for above in reversed(path):
            # Strip the comment's number, or no two comments' names would share a cache entry.
            identifier = above.id or ""
            names = f"{above.attributes.get('class') or ''} {identifier.rstrip('0123456789')}"
            is_apart = above.tag in ("pre", "code") or (
                names_elsewhere(names) and above.css_first("h1, textarea, #comment-editor") is None
            )
            state = self._known[above.mem_id] = (state[0] or names_section(names), state[1] or is_apart)
        return state


def marks_in(tree: LexborHTMLParser) -> Marks:
    marks, surroundings, last = Marks([], [], [], []), Surroundings(), 0
    for node in tree.css(HINTS):
        # The search gives an element once for each hint that it matches, so skip the repeats.
        if last != (last := node.mem_id) and (tag := node.tag or "") not in _NEVER_MARKED:
            _add_marks(node, tag, marks, surroundings)
    return marks


def _add_marks(node: LexborNode, tag: str, marks: Marks, surroundings: Surroundings) -> None:
    attributes = node.attributes
    classes, identifier = attributes.get("class") or "", attributes.get("id") or attributes.get("name") or ""
    is_whole = tag not in _NEVER_WHOLE
    is_typed = "Comment" in (attributes.get("itemtype") or "")
    kind = (item_name(classes) or ("comment" if is_typed else None)) if is_whole else None
    is_numbered = identifier.rstrip("abcdef")[-1:].isdigit()
    names = classes if is_numbered else f"{classes} {identifier}"
    is_section, is_text = is_whole and names_section(names), names_text(classes)
    if not (kind or is_numbered or is_section or is_text):
        return
    is_inside, is_apart = surroundings.of(node.parent)
    if is_apart or names_elsewhere(names):
        return
    anchor = anchor_in(identifier, is_among_comments=is_inside or bool(kind)) if is_numbered else None
    if is_section and not is_inside:
        marks.sections.append(node)
    if is_text and is_inside:
        marks.texts.append(node)
    if anchor and not is_whole:
        marks.anchors.append(Item(node, *anchor))
    elif anchor or kind:
        marks.items.append(Item(node, *(anchor or (None, None)), kind))


def distinct(candidates: Sequence[Item]) -> list[Item]:
    """One item for each comment: a theme may mark a comment's wrapper, its frame and its text alike."""
    kept: dict[int, Item] = {}
    inner: dict[int, list[Item]] = {}
    by_node = {item.node.mem_id: item for item in candidates}
    for item in candidates:
        if outer := enclosing(item.node, by_node):
            inner.setdefault(outer.node.mem_id, []).append(item)
    for item in candidates:
        if _is_list(item, inner.get(item.node.mem_id, [])):
            continue
        outer = enclosing(item.node, kept)
        if outer is None or _is_another(item, outer):
            kept[item.node.mem_id] = item
        elif item.anchor and not outer.anchor:
            outer.anchor, outer.number = item.anchor, item.number
    return list(kept.values())


def enclosing(node: LexborNode, items: dict[int, Item]) -> Item | None:
    return next((items[above.mem_id] for above in lineage(node.parent) if above.mem_id in items), None)


def innermost(nodes: list[LexborNode]) -> list[LexborNode]:
    outer = {above.mem_id for node in nodes for above in lineage(node.parent)}
    return [node for node in nodes if node.mem_id not in outer]


def _is_list(item: Item, inner: list[Item]) -> bool:
    """Whether an item is really the list of comments, which may be named "comment-wrapper" too."""
    if item.number or not inner or _are_alike(item, inner[0]):
        return False
    if len(inner) > 1 and _are_alike(inner[0], inner[1]):
        return True
    return (
        item.node.tag != "li"
        and (item.kind != "comment" or inner[0].node.tag == "li")
        and (bool(inner[0].number) or inner[0].kind == "comment")
        and item.node.css_first("h2, h3, h4, form, ol, ul") is not None
    )


def _are_alike(one: Item, other: Item) -> bool:
    return (one.node.tag, one.kind, bool(one.number)) == (other.node.tag, other.kind, bool(other.number))


def _is_another(item: Item, outer: Item) -> bool:
    if item.number and outer.number:
        return item.number != outer.number
    return _are_alike(item, outer) or item.node.tag == outer.node.tag == "li"


def find_anchor(item: Item) -> None:
    for node in _anchor_places(item.node):
        name = node.id or node.attributes.get("name")
        if name and (found := anchor_in(name, is_among_comments=True)):
            item.anchor, item.number = found
            return


def _anchor_places(node: LexborNode) -> Iterator[LexborNode]:
    """The element, an empty link just before it, and what is inside it."""
    yield node
    before = next((sibling for sibling in siblings(node, "prev") if sibling.is_element_node), None)
    if before is not None and before.tag == "a" and not before.text(strip=True):
        yield before
    yield from node.css("[id], a[name]")[:3]
