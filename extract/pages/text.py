"""What any page says of itself: its title, summary, main text, language and date."""

import re
from dataclasses import dataclass, field

from selectolax.lexbor import LexborHTMLParser

from ...core.models.genres import UNFILTERED, TextFilter
from ...core.text import one_line
from ..genres.filters import filtered_text
from ..html.document import Document
from ..metadata.dates import parse_date
from ..metadata.language import declared_language, language_of
from ..metadata.markup import Markup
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
    return filtered_text(document, text_filter) or everything, True
