"""What a selector matches, whether it is CSS or XPath.

XPath runs on a copy of the page's tree, so that both see the elements that a browser would.
"""

import re
from functools import lru_cache
from typing import Any

from selectolax.lexbor import LexborHTMLParser, LexborNode

Scope = LexborHTMLParser | LexborNode

ITSELF = "."
_AXES = "ancestor|attribute|child|descendant|following|parent|preceding|self"
# No CSS selector begins in one of these ways.
_XPATH = re.compile(rf"\s*([/(@]|\.($|[./\[])|[a-z-]+\(|({_AXES})[a-z-]*::)")
_NAME = re.compile(r"[A-Za-z_][\w.-]*", re.ASCII)
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@lru_cache(maxsize=4096)
def is_xpath(selector: str) -> bool:
    return _XPATH.match(selector) is not None


def first_element(scope: Scope, selector: str) -> LexborNode | None:
    return next(iter(elements(scope, selector)), None) if is_xpath(selector) else scope.css_first(selector)


def elements(scope: Scope, selector: str) -> list[LexborNode]:
    if not is_xpath(selector):
        return scope.css(selector)
    return [found for found in matches(scope, selector) if not isinstance(found, str)]


def matches(scope: Scope, selector: str) -> list[LexborNode | str]:
    """Elements in the page's order, each once. XPath may also give text, as `@href` and `count(//p)` do."""
    if not is_xpath(selector):
        return list({node.mem_id: node for node in scope.css(selector)}.values())
    tree, start = (scope.parser, scope) if isinstance(scope, LexborNode) else (scope, scope.root)
    if start is None:
        return []
    if selector == ITSELF:
        return [start]
    copies, originals = _copy_of(tree)
    found = compiled(selector)(copies[start.mem_id])
    if not isinstance(found, list):
        return [str(found).removesuffix(".0") if isinstance(found, float) else str(found)]
    return [item if isinstance(item, str) else originals[item] for item in found]


@lru_cache(maxsize=256)
def compiled(selector: str) -> Any:
    from lxml import etree  # pyright: ignore (it has no type stubs)

    return etree.XPath(selector, smart_strings=False)


@lru_cache(maxsize=2)
def _copy_of(tree: LexborHTMLParser) -> tuple[dict[int, Any], dict[Any, LexborNode]]:
    """An lxml copy of the tree: each element's copy by `mem_id`, and each copy's original."""
    from lxml import etree  # pyright: ignore (it has no type stubs)

    copies: dict[int, Any] = {}
    originals: dict[Any, LexborNode] = {}
    last_child: dict[int, Any] = {}
    for node in tree.root.traverse(include_text=True) if tree.root else ():
        above = node.parent.mem_id if node.parent else 0
        if node.is_text_node:
            holder, side = (last_child[above], "tail") if above in last_child else (copies[above], "text")
            setattr(holder, side, (getattr(holder, side) or "") + _for_xml(node.text_content))
        elif node.is_element_node:
            tag = node.tag if _NAME.fullmatch(node.tag or "") else "unnamed"
            given = {k: _for_xml(v) for k, v in node.attributes.items() if _NAME.fullmatch(k)}
            copy = etree.SubElement(copies[above], tag, given) if copies else etree.Element(tag, given)
            copies[node.mem_id] = last_child[above] = copy
            originals[copy] = node
    return copies, originals


def _for_xml(text: str | None) -> str:
    return _NOT_IN_XML.sub(" ", text or "")
