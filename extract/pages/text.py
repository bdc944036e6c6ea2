"""What any page says of itself: its title, summary, language, date, and main text by its genre's filter."""

import re
from dataclasses import dataclass, field

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ...core.models.genres import UNFILTERED, TextFilter
from ...core.text import one_line
from ..html.class_names import lineage, names_clutter, names_comments, names_of, outermost
from ..html.document import Document
from ..html.render import render
from ..metadata.dates import parse_date
from ..metadata.language import declared_language, language_of
from ..metadata.markup import Markup
from ..posts.fallback import marked_body, trafilatura_extract
from ..posts.fields import without_site_name

# With less text than this there is no boilerplate worth telling from content.
_SMALL_TEXT = 300
# Beyond this many elements trafilatura takes seconds.
_MOST_TAGS = 40_000
_MOST_TEXT = 200_000
_UNSEEN = ["script", "style", "noscript", "template", "svg", "title"]
_BLOCK_EDGE = re.compile(rb"(?=</?(?:p|div|br|li|h[1-6]|t[dhr]|d[dt]|section|article|main|nav)\b)", re.I)
# A masthead is a heading too, but it stands in the page's header or links to the front page.
_OWN_HEADINGS = (
    ":is(article, main) :is(h1, h2), "
    ":is(h1, h2):not(header *, #header *, a *, [class*=site], [id*=site], [class*=logo], :has(a))"
)
_ISO_DAY = re.compile(r"\s*(?:19|2\d)\d\d[-/]\d\d[-/]\d\d")
_SEPARATOR = re.compile(r" [-–—:·•»«›~/]+ | ?[|｜] ?")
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


@dataclass(frozen=True, slots=True, kw_only=True)
class PageText:
    title: str | None = None
    description: str | None = None
    text: str | None = None
    language: str | None = None  # without region: "pt"
    published: str | None = None  # ISO 8601, as precise as the page is
    is_filtered: bool = field(default=False, compare=False)  # False if no filter would change the text


def read_page(document: Document, text_filter: TextFilter = UNFILTERED) -> PageText:
    markup = Markup(document, None)
    text, is_filtered = _main_text(document, text_filter)
    language = language_of(text, declared_language(document.tree))
    iso_dates = filter(_ISO_DAY.match, markup.stated_dates())
    return PageText(
        title=_title(markup),
        description=markup.first_meta("og:description", "description", "twitter:description"),
        text=text[:_MOST_TEXT] or None,
        is_filtered=is_filtered,
        language=language and language.partition("-")[0],
        published=next(filter(None, map(parse_date, iso_dates)), None),
    )


def visible_text(document: Document) -> str:
    """All that a browser would show before any script runs, on one line."""
    # Parse again, since tags are removed and the shared tree must not change.
    tree = LexborHTMLParser(_BLOCK_EDGE.sub(b" ", document.source))
    tree.strip_tags(_UNSEEN)
    return one_line(tree.body.text()) if tree.body else ""


def _title(markup: Markup) -> str | None:
    tree, site_name = markup.tree, markup.first_meta("og:site_name")
    in_tab = one_line(node.text()) if (node := tree.css_first("title:not(svg title)")) else ""
    for_sharing = markup.first_meta("og:title", "twitter:title") or ""
    # Some themes give the site's name as every page's og:title.
    names_site = for_sharing == site_name or (
        in_tab.endswith(for_sharing) and in_tab != for_sharing and len(for_sharing) < len(in_tab) / 2
    )
    title = (in_tab if names_site else for_sharing) or in_tab or for_sharing
    if not title:
        return one_line(node.text()) or None if (node := tree.css_first("h1")) else None
    site_names = [name for name in (site_name, for_sharing if names_site else "") if name]
    if (shorter := without_site_name(title, site_names)) and shorter != title:
        return shorter
    return _as_headed(title, [one_line(node.text()) for node in tree.css(_OWN_HEADINGS)])


def _as_headed(title: str, headings: list[str]) -> str:
    """The start of the title, if that is one of the page's own headings and the rest is not."""
    if title not in headings:
        for separator in reversed(list(_SEPARATOR.finditer(title))):
            if title[: separator.start()] in headings and title[separator.end() :] not in headings:
                return title[: separator.start()]
    return title


def _main_text(document: Document, text_filter: TextFilter) -> tuple[str, bool]:
    """The text, and whether the filter was applied."""
    everything = visible_text(document)
    if len(everything) < _SMALL_TEXT or document.source.count(b"<") > _MOST_TAGS:
        return everything, False
    return _filtered(document, text_filter) or everything, True


def _filtered(document: Document, settings: TextFilter) -> str | None:
    """The text that markup marks, or else what trafilatura finds in the page less its clutter."""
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
