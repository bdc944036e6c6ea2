"""Finding the body of a post that no rule covers."""

import re
import warnings
from collections.abc import Callable
from functools import cache
from html import escape

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ...core.models.blogs import FeedEntry
from ..html.document import Document
from ..html.render import Content, is_boilerplate, render, render_html
from ..learn.alignment import is_cut_short
from ..words import letters

_CODE = re.compile(r"(<pre>\s*)?<pre>([^<]*)</pre>(?(1)\s*</pre>)")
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
    if marked is not None and (content := render(marked, document.base)):
        return content, source
    content = _by_trafilatura(document)
    from_feed = render_html(entry.html, document.url) if entry and entry.html else None
    if from_feed and not is_cut_short(from_feed.text) and len(from_feed.text) * 2 > len(content.text):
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
    # trafilatura lets some comments through, so they are taken out of a copy of the page first.
    page = LexborHTMLParser(document.source)
    for node in reversed(page.css("div, section, aside, details, ol, ul")):
        if is_boilerplate(node, node.tag or "", node.attributes) and node.css_first("h1, main") is None:
            node.decompose()
    heading, title = page.css_first("h1"), page.css_first("title")
    if heading and title and (words := letters(heading.text())) and words in letters(title.text()):
        heading.decompose()
    for block in page.css("pre:not(pre pre)"):
        block.inner_html = f"<code>{escape(block.text())}</code>"
    html = trafilatura_extract()(
        page.html or "",
        output_format="html",
        include_comments=False,
        include_formatting=True,
        include_images=True,
        include_links=True,
    )
    return render_html(_CODE.sub(_as_code, html or ""), document.base)


def _as_code(match: re.Match[str]) -> str:
    """trafilatura writes `<pre>` for any code, and doubles it for a block."""
    return f"<pre>{match[2]}</pre>" if match[1] or "\n" in match[2] else f"<code>{match[2]}</code>"
