"""A page's main text, by a genre's filter: markup first, or else trafilatura on the page less its clutter."""

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ...core.models.genres import TextFilter
from ..html.class_names import lineage, names_clutter, names_comments, names_of, outermost
from ..html.document import Document
from ..html.render import render
from ..posts.fallback import marked_body, trafilatura_extract

_BLOCKS = "div, section, aside, nav, footer, header, form, dialog, details, ul, ol, dl, table"
_CLUTTER_TAGS = frozenset(["aside", "nav", "footer", "dialog"])
# A theme may call the wrapper of everything "has-sidebar", so no block this large is taken out.
_LARGEST_SHARE = 0.4
_FEWEST_LINKS = 3
_MOST_COUNTED = 20_000_000  # characters; nested blocks are each measured, which a deep page makes quadratic
_MESSAGES = (
    ".postbody .content, .message-body .bbWrapper, [id^=post_message_], .post_body, .post > .inner, "
    ".bbp-reply-content, .bbp-topic-content:not(.forum-titles *), [data-role=commentContent], "
    ".crawler-post .post, .commtext, .js-post-body"
)


def filtered_text(document: Document, settings: TextFilter) -> str | None:
    """The main text, or None if none was found."""
    if settings.trust_markup and (text := _marked_text(document, settings)):
        return text
    prunes = settings.remove_clutter or settings.link_ratio < 1
    text = _by_trafilatura(_without_clutter(document, settings), settings) if prunes else None
    return text or _by_trafilatura(document.source.decode(), settings)


def _marked_text(document: Document, settings: TextFilter) -> str:
    """The text that markup marks: a thread's messages if comments are wanted, or else an article's body."""
    tree = document.tree
    nodes = tree.css(f":is({_MESSAGES})") if settings.comments else [marked_body(tree)[0]]
    left_out = set() if settings.tables else {table.mem_id for table in tree.css("table")}
    texts = (render(node, document.base, left_out).text for node in outermost(filter(None, nodes)))
    return "\n\n".join(filter(None, texts))


def _without_clutter(document: Document, settings: TextFilter) -> str:
    tree = LexborHTMLParser(document.source)
    # Set JSON-LD aside: trafilatura needs it, but it must not count in the lengths below.
    data = "".join(node.html or "" for node in tree.css('script[type="application/ld+json"]'))
    tree.strip_tags(["script", "style", "template", "svg"])
    if tree.body is None:
        return ""
    largest = _LARGEST_SHARE * _length(tree.body)
    content = (*tree.css("h1, main"), marked_body(tree)[0])
    holders = {above.mem_id for node in content for above in lineage(node)}
    counted = 0
    # Innermost first, since removing an element destroys its descendants.
    for node in reversed(tree.body.css(_BLOCKS)):
        if node.mem_id in holders:
            continue
        length = _length(node)
        if (counted := counted + length) > _MOST_COUNTED:
            break
        is_clutter = settings.remove_clutter and _is_clutter(node.tag, names_of(node), settings.comments)
        if length <= largest and (is_clutter or _is_link_list(node, length, settings.link_ratio)):
            node.decompose()
    return (tree.html or "").replace("</head>", f"{data}</head>", 1)


def _length(node: LexborNode) -> int:
    return len(node.text(strip=True))


def _is_clutter(tag: str | None, names: str, keep_comments: bool) -> bool:
    if names_comments(names):
        return not keep_comments
    return tag in _CLUTTER_TAGS or names_clutter(names)


def _is_link_list(node: LexborNode, length: int, ratio: float) -> bool:
    links = node.css("a[href]") if length and ratio < 1 else []
    return len(links) >= _FEWEST_LINKS and sum(map(_length, links)) > ratio * length


def _by_trafilatura(html: str, settings: TextFilter) -> str | None:
    extract = trafilatura_extract()
    try:
        return extract(
            html,
            fast=True,
            include_comments=settings.comments,
            include_tables=settings.tables,
            favor_precision=settings.favor == "precision",
            favor_recall=settings.favor == "recall",
        )
    except Exception:  # odd markup can make trafilatura raise anything, and one page must not stop a batch
        return None
