"""What any page says of itself: its title, summary, language, date and main text."""

import re
from dataclasses import dataclass, field

from selectolax.lexbor import LexborHTMLParser

from ...core.models.genres import UNFILTERED, TextFilter
from ...core.text import one_line
from ..html.document import Document
from ..metadata.language import declared_language, language_of
from ..metadata.markup import Markup
from .main_text import main_text
from .passages import passages_of
from .published import published_of
from .schema_items import schema_items
from .title import title_of

# With less text than this there is no boilerplate worth telling from content.
_SMALL_TEXT = 300
# Beyond this many elements trafilatura takes seconds.
_MOST_TAGS = 40_000
_MOST_TEXT = 200_000
_UNSEEN = ["script", "style", "noscript", "template", "svg", "title"]
_BLOCK_EDGE = re.compile(rb"(?=</?(?:p|div|br|li|h[1-6]|t[dhr]|d[dt]|section|article|main|nav)\b)", re.I)


@dataclass(frozen=True, slots=True, kw_only=True)
class PageText:
    title: str | None = None
    description: str | None = None
    text: str | None = None
    language: str | None = None  # without region: "pt"
    published: str | None = None  # ISO 8601, as precise as the page is
    is_filtered: bool = field(default=False, compare=False)  # False if no filter would change the text


def read_page(document: Document, text_filter: TextFilter = UNFILTERED) -> PageText:
    markup, is_huge = Markup(document, None), document.source.count(b"<") > _MOST_TAGS
    passages, items = ([], []) if is_huge else (passages_of(document.tree), schema_items(document))
    # A forum that scripts draw may give its whole thread in <noscript>.
    for_no_scripts = (node.text(strip=True) for node in document.tree.css("body noscript:has(p)")[:1])
    size = sum(len(each.text) for each in passages) + sum(map(len, for_no_scripts))
    is_filtered = size >= _SMALL_TEXT and not is_huge
    text = (is_filtered and main_text(document, passages, text_filter)) or visible_text(document)
    title = title_of(document, markup, items, passages)
    language = language_of(text, declared_language(document.tree))
    return PageText(
        title=title,
        description=markup.first_meta("og:description", "description", "twitter:description"),
        text=text[:_MOST_TEXT] or None,
        is_filtered=is_filtered,
        language=language and language.partition("-")[0],
        published=published_of(document, markup, items, passages, title),
    )


def visible_text(document: Document) -> str:
    """All that a browser would show before any script runs, on one line."""
    # Parse again, since tags are removed and the shared tree must not change.
    tree = LexborHTMLParser(_BLOCK_EDGE.sub(b" ", document.source))
    tree.strip_tags(_UNSEEN)
    return one_line(tree.body.text()) if tree.body else ""
