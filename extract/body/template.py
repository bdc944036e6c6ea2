"""Telling the template's elements from an author's that share their tag or class.

A selector alone cannot, so the rule also records what its matches were like on the sample pages.
"""

import re
from collections.abc import Container, Iterator, Sequence
from itertools import islice, takewhile

from selectolax.lexbor import LexborNode

from ..html.class_names import heads_comments
from ..html.matching import elements
from ..rules.model import BodyRule, TemplatePart
from ..words import letters, words
from .texts import beyond, opens_comments, plain_words, texts

_OPENING = 8  # texts
_LONGEST_LABEL = 8  # words
_MANY = 50
_TITLE_LETTERS = 24
_MOST_WORDS_BEYOND = 50  # such as a subtitle above a byline
_BY_TAG_ALONE = re.compile(r"^\w+$|:nth")
_DIGIT = re.compile(r"\d")


def labels_in(node: LexborNode) -> Iterator[str]:
    """The first words of each of the node's first texts. Links and numbers vary, and are passed over."""
    for text, is_linked in islice(texts(node), _OPENING):
        if not (is_linked or _DIGIT.search(text)) and (label := words(text[:200])[:_LONGEST_LABEL]):
            yield " ".join(label)


def has_trait(node: LexborNode, trait: str) -> bool:
    opening = list(islice(texts(node), _OPENING))
    if trait == "link":
        return any(is_linked for _, is_linked in opening)
    if trait == "number":
        return any(_DIGIT.search(text) for text, _ in opening)
    if trait == "comments":
        return any(heads_comments(text[:200]) for text, _ in opening)
    title = node.parser.css_first("title")
    in_tab = letters(title.text()) if title else ""
    starts = ("".join(text for text, _ in opening[at:]) for at in range(len(opening)))
    return any(letters(start[:200])[:_TITLE_LETTERS] in in_tab for start in starts)


def is_like(part: TemplatePart, node: LexborNode) -> bool:
    if part.says:
        return " ".join(words(part.says)[:_LONGEST_LABEL]) in labels_in(node)
    if "title" in part.has and has_trait(node, "title"):
        return True
    # <title> may word the title otherwise, so an element that has a name of its own need not repeat it.
    is_named = not _BY_TAG_ALONE.search(part.select)
    if not all(has_trait(node, trait) for trait in part.has if not (trait == "title" and is_named)):
        return False
    return part.words is None or plain_words([node], part.words) <= part.words


def template_in(body: LexborNode, rule: BodyRule) -> set[int]:
    """The `mem_id` of each node inside `body` that the rule takes out."""
    if not (rule.remove or rule.starts_after or rule.ends_before):
        return set()
    parts = {part.select: part for part in rule.template}
    alike = {
        selector: [
            node
            for node in elements(body, selector)
            if node.mem_id != body.mem_id and (selector not in parts or is_like(parts[selector], node))
        ]
        for selector in filter(None, (*rule.remove, rule.starts_after, rule.ends_before))
    }
    suspects = {node.mem_id for nodes in alike.values() for node in nodes}
    found: set[int] = set()
    for selector, side in ((rule.starts_after, "prev"), (rule.ends_before, "next")):
        if selector and (edges := _in_place(parts.get(selector), alike[selector], body, suspects)):
            # Of several that look like the template's, the outermost cuts off the least.
            edge = edges[-1 if selector in parts and side == "next" else 0]
            found.update(node.mem_id for node in (edge, *beyond(edge, body, side)))
    suspects |= found
    for selector in rule.remove:
        found.update(node.mem_id for node in _in_place(parts.get(selector), alike[selector], body, suspects))
    return found


def _in_place(
    part: TemplatePart | None, nodes: Sequence[LexborNode], body: LexborNode, suspects: Container[int]
) -> Sequence[LexborNode]:
    """Those that stand where the template's did. One that has the template's own words may stand anywhere."""
    if part is None or part.at is None or part.says:
        return nodes
    side = "prev" if part.at == "start" else "next"
    count = _MANY if part.many else 1
    nodes = nodes[:count] if part.at == "start" else nodes[-count:]
    if "comments" in part.has:
        return nodes
    return [node for node in nodes if _is_at_edge(node, body, side, suspects)]


def _is_at_edge(node: LexborNode, body: LexborNode, side: str, suspects: Container[int]) -> bool:
    rest = takewhile(lambda other: not opens_comments(other), beyond(node, body, side))
    return plain_words(rest, _MOST_WORDS_BEYOND, suspects) <= _MOST_WORDS_BEYOND
