"""Cutting withheld comments, and links to withheld pages, out of a page. The document's tree is changed."""

from collections.abc import Collection, Container, Iterable

from selectolax.lexbor import LexborNode

from ..core.redaction import WITHHELD_URL
from ..core.urls import web_url
from ..core.withheld_comments import WithheldComments, words
from .comments.items import Item
from .comments.reading import as_comments, by_rule, without_rule
from .document import Document
from .links import resolve_all
from .names import lineage
from .rules import CommentRule

_MARK = WITHHELD_URL
_LONGEST_MENTION = 400  # characters of a sidebar's line about a comment
_URL_ATTRIBUTES = ("href", "src", "action", "cite", "data-url", "data-href")
_WHOLE_PAGE = ("html", "head", "body")


def cut_comments(document: Document, withheld: WithheldComments, rules: Iterable[CommentRule]) -> bool:
    """Replies to them stay. Returns whether anything was cut."""
    before, url, staying = document.tree.html, document.url, set[int]()
    for rule in (*rules, None):
        found = by_rule(document, rule) if rule else without_rule(document)
        comments = as_comments(found, document, rule and rule.date_order)
        going = [each.item for each, said in zip(found, comments, strict=True) if withheld.include(said, url)]
        gone = {item.node.mem_id for item in going}
        replies = [each.item.node for each in found if each.item.node.mem_id not in gone]
        staying |= {node.mem_id for node in replies}
        for item in going:
            _cut_item(item, replies)
    for link in document.tree.css("a[href*='#']"):
        if withheld.is_linked_by(web_url(link.attributes["href"] or "", document.base) or ""):
            _empty(_mention_around(link, staying))
    for script in document.tree.css("script"):
        if withheld.are_in_data(script.text(), url):
            script.decompose()
    if document.tree.root is not None:
        _cut_texts(document.tree.root, withheld.names_at(url) | withheld.texts_at(url))
        _cut_quotations(document.tree.root, withheld)
    return document.tree.html != before


def cut_links(document: Document, withheld: Container[str], titles: Container[tuple[str, ...]]) -> bool:
    """A link's own words stay, unless they are one of the `titles`, which are given as `words`."""
    changed = False
    for name in _URL_ATTRIBUTES:
        nodes = document.tree.css(f"[{name}]")
        for node in nodes:
            if any(url in withheld for url in resolve_all([node.attrs[name] or ""], document.base)):
                changed = True
                for attribute in (name, "title", "aria-label", "srcset"):
                    if attribute in node.attrs:
                        del node.attrs[attribute]
                for text in _texts_in(node):
                    if words(text.text_content or "") in titles:
                        text.replace_with(_MARK)
    return changed


def _cut_item(item: Item, replies: list[LexborNode]) -> None:
    inside = {node.mem_id for node in item.run or [item.node]}
    kept = [node for node in replies if any(above.mem_id in inside for above in lineage(node.parent))]
    holding = {above.mem_id for node in kept for above in lineage(node.parent)}
    for node in item.run:
        if node.mem_id != item.node.mem_id and node.mem_id not in holding:
            node.decompose()
    _empty(item.node, {node.mem_id for node in kept}, holding)


def _empty(node: LexborNode, kept: Container[int] = (), holding: Container[int] = ()) -> None:
    """Leave a mark, and whatever is `kept` within the elements `holding` it."""
    waiting = [node]
    while waiting:
        for child in list(waiting.pop().iter(include_text=True)):
            if child.mem_id in holding and child.mem_id not in kept:
                waiting.append(child)
            elif child.mem_id not in kept:
                child.decompose()
    for name in list(node.attributes):  # a class may be named after the author
        del node.attrs[name]
    if (first := node.first_child) is None:
        node.insert_child(_MARK)
    else:
        first.insert_before(_MARK)


def _mention_around(link: LexborNode, comments: Container[int]) -> LexborNode:
    """A line of a list such as "Recent comments"; or just the link, in a reply or in the post."""
    above = list(lineage(link))
    line = next((node for node in above if node.tag == "li"), None)
    if line is None or len(line.text()) > _LONGEST_MENTION or any(node.mem_id in comments for node in above):
        return link
    return line


def _texts_in(node: LexborNode) -> list[LexborNode]:
    return [each for each in node.traverse(include_text=True) if each.is_text_node]


def _cut_texts(root: LexborNode, texts: Collection[str]) -> None:
    for node in _texts_in(root) if texts else ():
        if " ".join(words(node.text_content or "")) in texts:
            node.replace_with(_MARK)


def _cut_quotations(root: LexborNode, withheld: WithheldComments) -> None:
    """The smallest elements that repeat a comment's words. If none will do, the words are left."""
    waiting = [root] if withheld.are_quoted_in(root.html or "") else []
    while waiting:
        node = waiting.pop()
        for name, value in node.attributes.items():
            if withheld.are_quoted_in(value or ""):
                del node.attrs[name]
        quoting = [
            child for child in node.iter(include_text=True) if withheld.are_quoted_in(child.html or "")
        ]
        is_smallest = node.tag == "p" or not quoting  # a paragraph's emphasis and links are parts of it
        if is_smallest and node.tag not in _WHOLE_PAGE and withheld.are_quoted_in(node.inner_html or ""):
            _empty(node)
            continue
        for child in quoting:
            if child.is_element_node:
                waiting.append(child)
            else:
                child.replace_with(_MARK)
