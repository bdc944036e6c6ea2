"""Reading a site's own words, apart from its menus, its posts and its readers' comments."""

import re
from collections.abc import Iterator
from typing import Any

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ...core.text import one_line
from ...core.urls import bare_host, fetchable
from ..metadata.markup import Markup, objects, strings

COMMENTS = "#comments, #disqus_thread, #respond, .comments, .comment, .commentlist, .comment-list"

_UNSEEN = "script, style, noscript, template, svg, form:not(:has(h1, h2, address)), select, [hidden]"
_BLOCK_EDGE = re.compile(r"(?=</?(?:p|div|br|li|h[1-6]|t[dhr]|d[dt]|section|address|footer|blockquote)\b)")
_LINE_END = "\ue000"  # a private-use character, since the source's own line ends mean nothing
_OWNER_TYPE = re.compile(r"(?:Organization|Corporation|NGO|Person|WebSite|Blog)$")


def lines_of(node: LexborNode, without: str = COMMENTS) -> list[str]:
    """The text as a browser would break it."""
    tree = LexborHTMLParser(_BLOCK_EDGE.sub(_LINE_END, node.inner_html or ""))
    # Innermost first, since removing an element destroys its descendants.
    for unwanted in reversed(tree.css(f"body :is({_UNSEEN}, {without})")):
        unwanted.decompose()
    text = tree.body.text() if tree.body else ""
    return [line for line in map(one_line, text.split(_LINE_END)) if line]


def owners(markup: Markup, url: str) -> Iterator[dict[str, Any]]:
    """The JSON-LD items that stand for the site or its publisher, and not for what it writes about."""
    for item in markup.json_ld:
        yield from objects(item.get("publisher"))
        own = fetchable(text_of(item.get("url")) or "", url) if item.get("url") else None
        is_the_site = own and own.count("/") == 3 and own.endswith("/") and bare_host(own) == bare_host(url)
        if is_the_site or any(map(_OWNER_TYPE.search, strings(item.get("@type")))):
            yield item


def text_of(value: Any, key: str = "name") -> str | None:
    """A JSON-LD value as text, whether it is given plainly, in a list or as an object."""
    if isinstance(value, list):
        value = value[0] if value else None
    if isinstance(value, dict):
        value = value.get(key)
    return one_line(str(value)) or None if isinstance(value, str | int) else None
