"""Finding the body of a post that no rule covers."""

import warnings
from collections.abc import Callable
from functools import cache
from html import escape

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ...core.models.blogs import FeedEntry
from ..body.texts import has_sentence, is_inside, plain_words
from ..body.unruled import title_in, unruled_body
from ..html.class_names import lineage, names_of
from ..html.document import Document
from ..html.render import Content, render_html
from ..learn.alignment import align, is_cut_short
from ..learn.body import can_be_body, score_elements

_EXHIBITS = "figure:not(header *), pre, p img, blockquote"
_NEARLY_ALL = 0.9
_LEAST_POST = 40  # words; fewer may be the summary under a title
_MARKED_BODIES = {
    ".e-content": "microformats",
    "[itemprop~=articleBody]": "microdata",
    ".entry-content": "microformats",
    ".post-body": "html",
    ".post-content, .gh-content, .article-content, .article-body": "html",
}


def marked_body(tree: LexborHTMLParser) -> tuple[LexborNode | None, str]:
    """The one element that the page itself calls its body, and the kind of markup that does so."""
    for selector, source in _MARKED_BODIES.items():
        if len(nodes := tree.css(selector)) == 1:
            return nodes[0], source
    return None, ""


def body_without_rule(document: Document, entry: FeedEntry | None) -> tuple[Content, str]:
    marked, source = marked_body(document.tree)
    if marked is not None and (content := unruled_body(document, marked).content(document)):
        return content, source
    content = _by_trafilatura(document)
    from_feed = render_html(entry.html, document.url) if entry and entry.html else None
    if (
        from_feed
        and not is_cut_short(from_feed.text)
        and len(from_feed.text) > _NEARLY_ALL * len(content.text)
    ):
        return from_feed, "feed"
    return content, "trafilatura"


@cache
def trafilatura_extract() -> Callable[..., str | None]:
    """`trafilatura.extract`, imported on first use since that takes time."""
    with warnings.catch_warnings():
        # It imports urllib3's SOCKS module, which warns of a package that nothing here needs.
        warnings.filterwarnings("ignore", "SOCKS support")
        from trafilatura import extract
    return extract


def _by_trafilatura(document: Document) -> Content:
    """trafilatura drops headings and pictures, so its text only serves to find the element that holds it."""
    if (page := document.tree.body) is None:
        return render_html("", document.base)
    text = trafilatura_extract()(document.source.decode(), include_comments=False) or ""
    html = "".join(f"<p>{escape(line)}</p>" for line in text.splitlines())
    [sample] = align([(FeedEntry(url=document.url, html=html), document)])
    scores = score_elements(sample, whole=True) if text else {}
    ranked = [sample.spans[key].node for key in sorted(scores, key=scores.__getitem__, reverse=True)]
    around_title = list(filter(can_be_body, lineage(title_in(document, page))))
    for scope in around_title:
        if scope.tag in ("article", "main") and plain_words([scope], _LEAST_POST) > _LEAST_POST:
            ranked = [node for node in ranked if is_inside(node, {scope.mem_id})] or [scope]
            break
    if not ranked:
        return render_html(html, document.base)
    # A post of one paragraph or list may have a picture or a heading beside it.
    best = next(filter(can_be_body, lineage(ranked[0])))
    if any(node.mem_id == best.mem_id for node in around_title):
        best = _narrowed(best)
    return unruled_body(document, best).content(document)


def _narrowed(outer: LexborNode) -> LexborNode:
    """The innermost named element with all the writing, since trafilatura may keep a byline or a menu too."""
    best, inner = outer, outer
    while inner := next((each for each in inner.iter() if _holds_all(each, outer)), None):
        best = inner if can_be_body(inner) and names_of(inner).strip() else best
    return best


def _holds_all(inner: LexborNode, outer: LexborNode) -> bool:
    return (
        plain_words([inner], _LEAST_POST) > _LEAST_POST
        and not has_sentence(outer, {inner.mem_id})
        and len(inner.css(_EXHIBITS)) == len(outer.css(_EXHIBITS))
    )
