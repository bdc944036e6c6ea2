"""Telling a page of writing from a list of links, where no markup says which it is."""

from selectolax.lexbor import LexborNode

from ...core.urls import bare_host
from ..html.class_names import lineage
from ..html.document import Document
from ..learn.teasers import teasers_on

_APART = frozenset(["a", "nav", "aside", "footer", "button", "select", "script", "style", "svg", "template"])
_RUNNING_TEXT = frozenset(["p", "pre", "li", "blockquote", "td", "dd"])
# In bytes, so that Chinese and Japanese count fairly.
_SHORTEST_LOOSE_TEXT = 60
_LEAST_PROSE = 150


def is_mostly_links(body: LexborNode) -> bool:
    """Whether the element is a list of links or a search form, with few words beside."""
    links, size = body.css("a[href]"), len(body.text(strip=True))
    if size < _LEAST_PROSE and body.css_first("input") is not None:
        return True
    return len(links) > 2 and sum(len(link.text(strip=True)) for link in links) * 2 > size


def is_prose(page: Document) -> bool:
    """Whether the page has running text of its own, and not mainly excerpts of linked pages."""
    if page.tree.body is None:
        return False
    prose = 0
    for node in page.tree.body.traverse(include_text=True):
        if node.is_text_node and (size := len(node.text().strip().encode())):
            around = {above.tag for above in lineage(node.parent)}
            if _APART.isdisjoint(around) and (size >= _SHORTEST_LOOSE_TEXT or around & _RUNNING_TEXT):
                prose += size
    host = bare_host(page.url)
    teasers = teasers_on(page, lambda url: url if bare_host(url) == host else None)
    excerpts = sum(len(t.text.encode()) - len(t.title.encode()) for t in teasers if t.promise > 0)
    return prose - excerpts >= max(_LEAST_PROSE, excerpts)
