"""Where a body really ends, when that is not at the end of its element.

It may go on in further sections, or spill out after a stray closing tag. After a tag that is never
closed, the element swallows what the template puts next.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from selectolax.lexbor import LexborNode

from ...core.notices import ends_at_paywall
from ..html.class_names import lineage, names_comments, names_of, names_surroundings, siblings
from ..html.document import Document
from ..html.matching import elements
from ..html.selectors import own_selectors
from ..rules.model import TemplatePart
from .template import is_like
from .texts import HEADINGS, beyond, has_picture, has_sentence, has_text, opens_comments, plain_words, texts

LANDMARKS = frozenset(["nav", "footer", "aside", "form", "header"])
_WRITING = frozenset(["p", "pre", "blockquote", "figure", "ul", "ol", "dl", "table"])
_CONTAINERS = frozenset(["div", "section", "article", "main"])
_CONTINUES = re.compile(r"more|extended|continu", re.IGNORECASE)
_LEAST_SECTION = 40  # words, in a block that nothing else marks as the author's
_MOST_NODES = 2000


@dataclass(frozen=True, slots=True)
class Follower:
    """A node with text or a picture that comes after the body."""

    node: LexborNode
    after: LexborNode  # its sibling: the body, or an ancestor of the body
    is_adjacent: bool  # whether `after` holds nothing but the body


def followers(body: LexborNode) -> Iterator[Follower]:
    is_adjacent = True
    for above in lineage(body):
        if above.tag in ("body", "html"):
            return
        for node in siblings(above, "next"):
            if _shows(node):
                yield Follower(node, above, is_adjacent)
        is_adjacent = is_adjacent and not any(map(has_text, siblings(above, "prev")))
        is_adjacent = is_adjacent and not any(map(has_text, siblings(above, "next")))


def name_of(node: LexborNode) -> str:
    """The selector by which a follower is known. Loose text has none."""
    if node.is_text_node:
        return ""
    tag = node.tag if (node.tag or "").isalnum() else "*"
    return min((own := own_selectors(node)), key=own.__getitem__, default=tag or "*")


def continuation(
    document: Document, body: LexborNode, selector: str | None, template: Sequence[TemplatePart] | None
) -> list[LexborNode]:
    """The nodes after the body's element that are the author's too.

    `template` is what followed it on the sample pages. Without that, loose writing needs a stray tag.
    """
    found: list[LexborNode] = []
    unsure: list[LexborNode] = []  # kept only if more writing comes after them
    is_spilled: bool | None = None
    for each in islice(followers(body), _MOST_NODES):
        node = each.node
        is_section = _is_another_section(each, selector)
        if _is_template(node, template or (), is_section) or _is_apart(node):
            break
        if not (is_section or _is_extended(each)):
            if template is None or not each.is_adjacent:
                is_spilled = _surplus(document, body) < 0 if is_spilled is None else is_spilled
                if not (is_spilled or found):
                    break
            if not _is_loose_writing(node):
                if _is_named(node) and has_text(node) and not (found and _may_be_inset(node)):
                    break
                unsure.append(node)
                continue
            if not (each.is_adjacent or is_spilled):
                break
        found += [*unsure, node]
        unsure = []
    return found


def sections(body: LexborNode, selector: str) -> list[LexborNode]:
    """The further matches of the selector that stand right after the body, in wrappers like its own."""
    found = []
    for each in islice(followers(body), _MOST_NODES):
        if not _is_another_section(each, selector):
            break
        found.append(each.node)
    return found


def swallowed(document: Document, body: LexborNode, template: Sequence[TemplatePart]) -> list[LexborNode]:
    """The end of the body's element, from where it holds what should have followed it."""
    for part in template:
        if not (part.select and (part.says or not part.select.isalnum())):
            continue
        inside = [node for node in elements(body, part.select) if node.mem_id != body.mem_id]
        if (node := next((node for node in reversed(inside) if is_like(part, node)), None)) is not None:
            is_last = [each for each in elements(document.tree, part.select) if is_like(part, each)][-1]
            if is_last.mem_id == node.mem_id and _surplus(document, body) > 0:
                return [node, *beyond(node, body, "next")]
    return []


def _surplus(document: Document, body: LexborNode) -> int:
    """How many more elements the page opens than it closes, of the kinds that can end or prolong a body."""
    tags = {"div", "table", body.tag if body.tag in _CONTAINERS else "div"}
    source = document.source.lower()
    return sum(len(document.tree.tags(tag)) - source.count(f"</{tag}".encode()) for tag in tags if tag)


def _shows(node: LexborNode) -> bool:
    return has_text(node) or has_picture(node)


def _is_named(node: LexborNode) -> bool:
    return node.is_element_node and bool(names_of(node).strip())


def _is_template(node: LexborNode, template: Sequence[TemplatePart], is_section: bool) -> bool:
    if node.is_text_node:
        return any(not part.select and is_like(part, node) for part in template)
    for part in template:
        if part.select and (match := node.css_first(part.select)) is not None:
            is_named = not part.select.isalnum()
            is_itself = match.mem_id == node.mem_id
            if is_itself and ((is_named and not is_section) or is_like(part, node)):
                return True
            # A tag that the author left open, such as <b>, wraps the template's elements.
            if not is_itself and is_named and not _is_named(node) and is_like(part, match):
                return True
    return False


def _is_apart(node: LexborNode) -> bool:
    if node.is_text_node:
        return False
    if node.tag in LANDMARKS or node.tag == "article" or opens_comments(node):
        return True
    return node.tag in _CONTAINERS and (names_comments(names := names_of(node)) or names_surroundings(names))


def _is_another_section(each: Follower, selector: str | None) -> bool:
    node, after = each.node, each.after
    if not (selector and each.is_adjacent and node.tag == after.tag != "article"):
        return False
    ours, theirs = (set((one.attributes.get("class") or "").split()) for one in (node, after))
    if ours != theirs and ours.isdisjoint(theirs):
        return False
    holders = (lineage(match) for match in elements(node.parent or node, selector)[:200])
    return any(above.mem_id == node.mem_id for holder in holders for above in holder)


def _is_extended(each: Follower) -> bool:
    """Whether it is a box of prose beside the body, as a blog engine makes for the part after "Read more"."""
    node = each.node
    if not (each.is_adjacent and node.tag in _CONTAINERS and _is_named(node)) or node.css_matches("form"):
        return False
    if _CONTINUES.search(names_of(node)):
        is_enough = has_sentence(node)
    else:
        opening = list(islice(texts(node), 60))
        is_linked = sum(len(text) * (1 if linked else -0.3) for text, linked in opening) > 0
        is_enough = not is_linked and plain_words([node], _LEAST_SECTION) > _LEAST_SECTION
    return is_enough and not ends_at_paywall(node.text(separator="\n").strip())


def _is_loose_writing(node: LexborNode) -> bool:
    if _is_named(node) and node.tag not in _WRITING:
        return False
    if node.tag in ("pre", "figure") or has_sentence(node):
        return True
    return not _is_named(node) and node.tag != "a" and has_picture(node) and node.css_first("img") is not None


def _may_be_inset(node: LexborNode) -> bool:
    """Whether a named element could stand amid writing, as a heading, code or a captioned picture does."""
    return node.tag in HEADINGS or node.css_matches("pre") or plain_words([node], 60) <= 60
