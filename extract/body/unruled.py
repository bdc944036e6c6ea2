"""Trimming a body where no sample pages have shown what the template is.

Only blocks at its two ends are taken off, and none that has a sentence, unless it is the title or its
tag says that it is no part of the text.
"""

from collections.abc import Iterator
from itertools import islice
from urllib.parse import urlsplit

from selectolax.lexbor import LexborNode

from ..html.class_names import heads_comments, lineage, names_body, names_of, names_surroundings
from ..html.document import Document
from ..metadata.dates import parse_date
from ..words import letters
from .extent import continuation, name_of
from .reading import Body, joined
from .texts import HEADINGS, has_picture, has_sentence, has_text, is_inside, lists_teasers, plain_words, texts

_WRAPPERS = frozenset(["div", "section", "article", "main", "header"])
_NAVIGATION = """a:is([rel~=tag], [rel~=prev], [rel~=next],
    [href*='/tag/'], [href*='/tags/'], [href*='/category/'], [href*='/categories/'])"""
_LONGEST_BYLINE = 20  # words


def unruled_body(document: Document, node: LexborNode) -> Body:
    more = continuation(document, node, name_of(node), None)
    return trimmed(document, joined(document, node, more, (), None))


def trimmed(document: Document, body: Body) -> Body:
    left_out = set(body.left_out)
    left_out |= {each.mem_id for each in _heading(document, body.root, left_out)}
    left_out |= {each.mem_id for each in _ending(document, body.root, left_out)}
    return Body(body.root, left_out) if any(texts(body.root, left_out)) or has_picture(body.root) else body


def _blocks(parent: LexborNode, left_out: set[int]) -> list[LexborNode]:
    nodes = (node for node in parent.iter(include_text=True) if node.mem_id not in left_out)
    return [node for node in nodes if any(texts(node, left_out)) or has_picture(node)]


def title_in(document: Document, root: LexborNode) -> LexborNode | None:
    """The heading that <title> repeats. One that repeats a heading outside `root` is the author's."""
    in_tab = letters(tab.text()) if (tab := document.tree.css_first("title")) else ""
    headings = ((node, letters(node.text())) for node in document.tree.css("h1, h2, h3"))
    titles = [
        (n, text) for n, text in headings if text and (in_tab.startswith(text) or in_tab.endswith(text))
    ]
    inside = [(node, text) for node, text in titles if is_inside(node, {root.mem_id})]
    title, text = max(inside, key=lambda pair: len(pair[1]), default=(None, ""))
    outside = (other for node, other in titles if not is_inside(node, {root.mem_id}))
    return None if any(text in other for other in outside) else title


def _heading(document: Document, root: LexborNode, left_out: set[int]) -> Iterator[LexborNode]:
    """The title, with the menus before it and the bylines after it, if the element begins with them."""
    if (title := title_in(document, root)) is None:
        return
    holders = {node.mem_id for node in lineage(title)}
    is_past, waiting = is_inside(title, left_out), _blocks(root, left_out)[::-1]
    while waiting:
        node = waiting.pop()
        if node.mem_id == title.mem_id:
            is_past = True
            yield node
        elif not is_past and node.mem_id in holders:
            waiting += _blocks(node, left_out)[::-1]
        elif node.tag == "nav" or (node.tag == "header" and not is_past) or _is_line(node, left_out, is_past):
            yield node
        elif has_text(node) and node.tag not in HEADINGS and node.tag != "figure":
            return


def _is_line(node: LexborNode, left_out: set[int], needs_sign: bool) -> bool:
    """Whether it is a short line. With `needs_sign`, it must give a date or be named as a byline."""
    if node.tag in ("figure", "pre", "blockquote") or not has_text(node) or has_sentence(node, left_out):
        return False
    if plain_words([node], _LONGEST_BYLINE, left_out) > _LONGEST_BYLINE:
        return False
    if not needs_sign or (
        node.is_element_node and (node.css_matches("time") or names_surroundings(names_of(node)))
    ):
        return True
    return node.tag not in HEADINGS and any(parse_date(text, "dmy", None) for text, _ in texts(node))


def _ending(document: Document, root: LexborNode, left_out: set[int]) -> Iterator[LexborNode]:
    """Menus, and boxes of links or labels that are named as tags, related posts or the like."""
    waiting = _blocks(root, left_out)
    while waiting:
        node = waiting.pop()
        if node.is_text_node:
            return
        is_named = node.tag in ("footer", "aside") or names_surroundings(names_of(node))
        is_heading = node.tag in HEADINGS and heads_comments(node.text()[:200])
        is_menu = node.tag == "nav" or (is_named and _is_links(node, left_out))
        if is_heading or (is_menu and not _is_authors(document, node)):
            yield node
        elif node.tag in _WRAPPERS:
            waiting += _blocks(node, left_out)
        else:
            return


def _is_authors(document: Document, box: LexborNode) -> bool:
    """Whether it is inside what the page calls its body, or links only to other sites."""
    if box.css_matches(_NAVIGATION):
        return False
    if any(names_body(names_of(above)) for above in islice(lineage(box), 1, 3)):
        return True
    if box.tag in ("nav", "footer") or box.css_matches("time"):
        return box.css_matches("li a[href^='#']")  # footnotes
    links = (document.resolve(link.attributes["href"] or "") for link in box.css("a[href]"))
    return all(urlsplit(url).netloc != urlsplit(document.url).netloc for url in links if url)


def _is_links(node: LexborNode, left_out: set[int]) -> bool:
    if lists_teasers(node):
        return True
    return node.css_matches("a, time") and not (
        has_sentence(node, left_out) or node.css_matches("pre, figure")
    )
