"""Finding comments by their shape: each has one anchor, or one date, in the same kind of place."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, takewhile

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ...core.text import one_line
from ..html.class_names import heads_comments, lineage, names_of
from ..html.render import UNSEEN
from .bylines import is_sentence, may_name_speaker, speaker_and_rest, tells_time
from .conventions import Role, names_elsewhere, names_list
from .items import Item
from .survey import INLINE, role_of, siblings

_HEADINGS = ("h2", "h3", "h4", "h5")
_LISTS = frozenset(["ol", "ul", "dl", "tbody", "body", "main"])
_LINES = INLINE | {"p", "dt", "dd", "h3", "h4", "h5", "h6", "header", "footer"}
_PASSED_OVER = UNSEEN | {"form", "pre", "code", "nav"}
_MAY_BE_DATE = re.compile(r"\d|ago")


def sections_under_headings(tree: LexborHTMLParser) -> list[LexborNode]:
    """What follows a heading such as "3 comments"."""
    sections = []
    for heading in tree.css(", ".join(_HEADINGS)):
        if heads_comments(heading.text()):
            holder = next((node for node in islice(lineage(heading), 3) if _next_elements(node)), heading)
            sections += _next_elements(holder)
    return sections


def _next_elements(node: LexborNode) -> list[LexborNode]:
    return [sibling for sibling in siblings(node, "next") if sibling.is_element_node]


def dated_groups(sections: Sequence[LexborNode], language: str | None) -> list[list[LexborNode]]:
    """The elements that hold a date, grouped by their place in the template, the largest group first."""
    groups: dict[tuple[str | None, ...], list[LexborNode]] = {}
    for section in sections:
        for node in dated_in(section, language):
            groups.setdefault(signature(node), []).append(node)
    return sorted(groups.values(), key=len, reverse=True)


def speaker_lines(sections: Sequence[LexborNode]) -> list[LexborNode]:
    """The largest group of like elements that each open with a byline that has no date."""
    groups: dict[tuple[str | None, ...], dict[int, LexborNode]] = {}
    waiting = list(reversed(sections))
    while waiting:
        node = waiting.pop()
        if node.tag in _PASSED_OVER or not may_name_speaker(text := node.text(separator=" ")):
            continue
        if _opens_with_speaker(node, text):
            groups.setdefault(signature(node), {})[node.mem_id] = node
        elif not names_elsewhere(names_of(node)):
            waiting += reversed(list(node.iter()))
    return list(max(groups.values(), key=len, default={}).values())


def _opens_with_speaker(node: LexborNode, text: str) -> bool:
    """The byline must stand apart from what follows, unlike "That said: …"."""
    first = next(node.iter(), None)
    inner = one_line(first.text(separator=" ")) if first else ""
    if not (said := speaker_and_rest(text)) or speaker_and_rest(inner):
        return False
    return not said[1] or inner == said[0] or bool(first and first.tag == "br")


def may_hold_date(node: LexborNode) -> bool:
    return node.tag not in _PASSED_OVER and bool(_MAY_BE_DATE.search(node.text()))


def dated_in(section: LexborNode, language: str | None) -> Iterator[LexborNode]:
    waiting = [section]
    while waiting:
        node = waiting.pop()
        if not may_hold_date(node) or names_elsewhere(names_of(node)):
            continue
        text = one_line(node.text(deep=False, separator=" "))
        if node.tag == "time" or (tells_time(text, language) and not is_sentence(text)):
            yield node
        waiting += reversed(list(node.iter()))


def signature(node: LexborNode) -> tuple[str | None, ...]:
    classes = re.sub(r"\d\d+|-\d", "", node.attributes.get("class") or "").split()
    return node.tag, next(iter(classes), None), node.parent.tag if node.parent else None


def grown(parts: Sequence[Item]) -> list[Item]:
    """Widen a small part of each comment, such as its date, to the element that holds the whole comment."""
    paths = [list(lineage(part.node)) for part in parts]
    holders: dict[int, list[int]] = {}  # element -> the parts in it
    for index, path in enumerate(paths):
        for node in path:
            holders.setdefault(node.mem_id, []).append(index)
    items = []
    for index, (part, path) in enumerate(zip(parts, paths, strict=True)):
        top = path[0]
        for node in path[1:]:
            first, *others = islice(holders[node.mem_id], 50)
            # Stop at an element that holds a neighbouring comment. Replies lie deeper, and may stay inside.
            if first != index or any(len(paths[other]) <= len(path) for other in others) or _is_section(node):
                break
            top = node
        items.append(replace(part, node=top))
    return with_runs(_tightened(items))


def _tightened(items: list[Item]) -> list[Item]:
    """Strip the wrappers that hold nothing else, since on another page they may hold a whole thread."""
    while items and all(inner := [_only_child(item.node) for item in items]):
        for item, node in zip(items, inner, strict=True):
            item.node = node or item.node
    return items


def _only_child(node: LexborNode) -> LexborNode | None:
    children = list(islice(node.iter(), 2))
    if node.tag != "div" or len(children) != 1 or node.text(deep=False, strip=True):
        return None
    return children[0] if children[0].tag in ("div", "article", "section") else None


def _is_section(node: LexborNode) -> bool:
    if node.tag in _LISTS or (names_list(names_of(node)) and role_of(node) in (None, Role.BOX)):
        return True
    return node.css_first("h1") is not None or any(map(_ends_run, node.iter()))


def _ends_run(node: LexborNode) -> bool:
    if node.tag in _HEADINGS:
        return heads_comments(node.text()) or "respond" in names_of(node)
    return node.is_element_node and node.css_first("textarea") is not None


def with_runs(items: list[Item]) -> list[Item]:
    """Where an item is only a byline, add the siblings that hold the rest of its comment."""
    partial = [item for item in items if _is_partial(item.node)]
    if not partial:
        return items
    taken = {node.mem_id for item in items for node in lineage(item.node)}
    after_last = (node for node in _run(partial[-1].node, "next", taken) if not node.is_comment_node)
    is_signature = partial[0].node.tag not in ("dt", "a") and not any(n.text(strip=True) for n in after_last)
    for item in partial:
        if is_signature:
            item.run = [*reversed(_run(item.node, "prev", taken)), item.node]
        else:
            item.run = [item.node, *_run(item.node, "next", taken)]
    return items


def _is_partial(node: LexborNode) -> bool:
    is_byline = role_of(node) in (Role.BYLINE, Role.AUTHOR, Role.DATE)
    return node.tag in _LINES or (is_byline and node.tag != "li") or not node.text(strip=True)


def _run(start: LexborNode, side: str, taken: set[int]) -> list[LexborNode]:
    def belongs(node: LexborNode) -> bool:
        return not (node.mem_id in taken or _ends_run(node) or node.tag == start.tag == "dt")

    return list(takewhile(belongs, siblings(start, side)))
