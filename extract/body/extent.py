"""Where a body really ends, when that is not at the end of its element.

It may go on in further sections, or spill out after a stray closing tag. After a tag that is never
closed, the element swallows what the template puts next.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import takewhile

from selectolax.lexbor import LexborNode

from ...core.notices import ends_at_paywall
from ..html.class_names import lineage, names_comments, names_of, names_surroundings, siblings
from ..html.document import Document
from ..html.matching import elements
from ..html.selectors import own_selectors
from ..rules.model import TemplatePart
from .template import has_trait, is_like
from .texts import (
    HEADINGS,
    beyond,
    has_picture,
    has_sentence,
    has_text,
    is_inside,
    lists_teasers,
    opens_comments,
    plain_words,
)

LANDMARKS = frozenset(["nav", "footer", "aside", "form", "header"])
_WRITING = frozenset(["p", "pre", "blockquote", "figure", "ul", "ol", "dl", "table"])
_CONTAINERS = frozenset(["div", "section", "article", "main"])
_CONTINUES = re.compile(
    r"(more|extend|continu)(ed|e)?[-_]?(text|body|entry|content|\d{1,12})?(\s|$)", re.IGNORECASE
)
_LEAST_SECTION = 40  # words, in a block that nothing else marks as the author's
_LONGEST_BOX, _LONGEST_NOTICE = 150, 12  # words


@dataclass(frozen=True, slots=True)
class Follower:
    """A node with text or a picture that comes after the body."""

    node: LexborNode
    after: LexborNode  # its sibling: the body, or an ancestor of the body
    is_adjacent: bool  # whether `after` holds nothing but the body
    is_opened: bool  # whether `after` begins with the body


def followers(body: LexborNode) -> Iterator[Follower]:
    is_adjacent = is_opened = True
    for above in lineage(body):
        if above.tag in ("body", "html"):
            return
        for node in siblings(above, "next"):
            if _shows(node):
                yield Follower(node, above, is_adjacent, is_opened)
        is_opened = is_opened and not any(map(has_text, siblings(above, "prev")))
        is_adjacent = is_adjacent and is_opened and not any(map(has_text, siblings(above, "next")))


def name_of(node: LexborNode) -> str:
    """The selector by which a follower is known. Loose text has none."""
    if node.is_text_node:
        return ""
    tag = node.tag if (node.tag or "").isalnum() else "*"
    return min((own := own_selectors(node)), key=own.__getitem__, default=tag or "*")


def ends_as_usual(body: LexborNode, template: Sequence[TemplatePart]) -> bool:
    """Whether the template goes on right after the body's element, as it does on nearly every page."""
    first = next(followers(body), None)
    return first is not None and _is_template(first.node, template[:1], is_section=True)


def continuation(
    document: Document, body: LexborNode, selector: str, template: Sequence[TemplatePart] | None
) -> list[LexborNode]:
    """The nodes after the body's element that are the author's too.

    `template` is what followed it on the sample pages. Without that, loose writing needs a stray tag.
    """
    found: list[LexborNode] = []
    unsure: list[LexborNode] = []  # short lines and named boxes, which count if writing follows them
    is_spilled = cache(lambda: _surplus(document, body) < 0)
    for each in followers(body):
        node, is_section = each.node, _is_another_section(each, selector)
        if _is_template(node, template or (), is_section):
            if unsure and is_spilled():
                found += takewhile(_is_line if found else _is_plain_line, unsure)
            break
        # Amid a spill, only the template or the comments end the text, and no name does.
        is_inset = node.tag == "aside" or (bool(found and template) and is_spilled())
        if _is_apart(node) and not (is_inset and _may_be_inset(node)):
            break
        is_expected = each.is_adjacent and template is not None
        is_loose = _is_loose_writing(node) and not _is_apart(node)
        is_loose = is_loose and ((is_expected and (bool(found) or _is_like_body(node, body))) or is_spilled())
        if not (is_section or is_loose or _is_extended(each)):
            unsure.append(node)
            continue
        if boxes := [box for box in unsure if (_is_box(box) or _is_apart(box)) and has_text(box)]:
            is_amid = is_section or _is_twin(each) or found or (each.is_adjacent and is_spilled())
            if not (is_amid and _are_siblings(boxes[0], node)):
                break
        found, unsure = [*found, *unsure, node], []
    return found


def sections(body: LexborNode, selector: str) -> list[LexborNode]:
    """The further matches of the selector that stand right after the body, in wrappers like its own."""
    return [
        each.node for each in takewhile(lambda each: _is_another_section(each, selector), followers(body))
    ]


def swallowed(document: Document, body: LexborNode, template: Sequence[TemplatePart]) -> list[LexborNode]:
    """The end of the body's element, from where it holds what should have followed it."""
    for part in (part for part in template if part.select):
        alike = (node for node in reversed(elements(document.tree, part.select)) if is_like(part, node))
        last = next(alike, None)
        if last is None or last.mem_id == body.mem_id or not is_inside(last, {body.mem_id}):
            continue
        if (part.says or not part.select.isalnum() or _follows_open_tag(last)) and _surplus(
            document, body
        ) > 0:
            return [last, *beyond(last, body, "next")]
    return []


def _follows_open_tag(node: LexborNode) -> bool:
    """The tag that was to end the body has closed the author's <div>, or is ignored inside a table."""
    before = next((each for each in siblings(node, "prev") if each.is_element_node), None)
    return (before is not None and before.tag in _CONTAINERS) or (node.parent or node).tag == "td"


def _surplus(document: Document, body: LexborNode) -> int:
    """How many more elements the page opens than it closes, of the kinds that can end or prolong a body."""
    tags = {"div", "table", body.tag if body.tag in _CONTAINERS else "div"}
    source = document.source.lower()
    scripts = "".join(script.text() for script in document.tree.tags("script")).lower()
    return sum(
        len(document.tree.tags(tag)) - source.count(f"</{tag}".encode()) + scripts.count(f"</{tag}")
        for tag in filter(None, tags)
    )


def _shows(node: LexborNode) -> bool:
    return has_text(node) or has_picture(node)


def _is_named(node: LexborNode) -> bool:
    return node.is_element_node and bool(names_of(node).strip())


def _is_box(node: LexborNode) -> bool:
    return _is_named(node) and node.tag not in _WRITING and node.tag not in HEADINGS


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


def _is_twin(each: Follower) -> bool:
    """Whether it has the tag and a class of the element before it, which begins with the body."""
    if not (each.is_opened and each.node.tag == each.after.tag != "article"):
        return False
    ours, theirs = (set((node.attributes.get("class") or "").split()) for node in (each.node, each.after))
    return ours == theirs or not ours.isdisjoint(theirs)


def _is_another_section(each: Follower, selector: str) -> bool:
    # An XPath searches the whole page, so its matches may lie elsewhere.
    return _is_twin(each) and any(is_inside(n, {each.node.mem_id}) for n in elements(each.node, selector))


def _is_extended(each: Follower) -> bool:
    """Whether it is a box of prose beside the body, as a blog engine makes for the part after "Read more"."""
    node = each.node
    if not (each.is_adjacent and node.tag in _CONTAINERS and _is_named(node)):
        return False
    if node.css_matches("form") or lists_teasers(node) or _is_apart(node):
        return False
    if not (has_sentence(node) or node.css_matches("pre, figure")):
        return False
    is_marked = _is_twin(each) or _CONTINUES.search(names_of(node))
    if not (is_marked or _is_prose(node, _LEAST_SECTION)):
        return False
    return not ends_at_paywall(node.text(separator="\n").strip())


def _is_prose(box: LexborNode, least: int) -> bool:
    """Whether it is made of paragraphs, as a body is.

    An author's box, comments and teasers open with a name, a count or a label, and nest their text deeper.
    """
    parts = list(filter(_shows, box.iter(include_text=True)))
    while len(parts) == 1 and parts[0].tag in _CONTAINERS:
        parts = list(filter(_shows, parts[0].iter(include_text=True)))
    if not parts or (not has_sentence(parts[0]) and has_trait(parts[0], "number")):
        return False
    is_plain = has_sentence(parts[0]) and not box.css_matches("li > a, [rel~=author], [itemprop~=author]")
    least = least if is_plain else _LONGEST_BOX
    return plain_words((part for part in parts if part.is_text_node or part.tag == "p"), least) > least


def _is_loose_writing(node: LexborNode) -> bool:
    if _is_box(node):
        return False
    if node.tag in ("pre", "figure") or has_sentence(node):
        return True
    return not _is_named(node) and node.tag != "a" and has_picture(node) and node.css_first("img") is not None


def _is_like_body(node: LexborNode, body: LexborNode) -> bool:
    """Whether it is the author's even if the page's tags balance. A notice or a list of pingbacks is not."""
    if node.tag in ("pre", "figure", "blockquote"):
        return True
    if node.tag in _CONTAINERS:
        return _is_prose(node, _LONGEST_NOTICE)
    usual = (None, (body.css_first("p") or body).attributes.get("class"))
    is_alike = node.is_text_node or (node.tag not in ("ul", "ol") and node.attributes.get("class") in usual)
    return is_alike and plain_words([node], _LONGEST_NOTICE) > _LONGEST_NOTICE


def _is_line(node: LexborNode) -> bool:
    return not _is_apart(node) and (not _is_box(node) or node.css_matches("pre, figure"))


def _is_plain_line(node: LexborNode) -> bool:
    return node.tag in _WRITING or node.tag in HEADINGS


def _may_be_inset(node: LexborNode) -> bool:
    return node.tag in ("aside", "div", "section") and not opens_comments(node)


def _are_siblings(one: LexborNode, other: LexborNode) -> bool:
    return (one.parent or one).mem_id == (other.parent or other).mem_id
