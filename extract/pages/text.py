"""What any page says of itself: its title, summary, main text, language and date."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime

from selectolax.lexbor import LexborHTMLParser

from ...core.models.genres import UNFILTERED, TextFilter
from ..genres.filters import filtered_text
from ..html.document import Document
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
_SEPARATOR = re.compile(r" [-–—:·•»«›~/]+ | ?[|｜] ?")
_LANGUAGE = re.compile(r"([a-z]{2,3})(?:[-_][a-z0-9]+)*")
_DATE_NAMES = (
    *("article:published_time", "datepublished", "citation_publication_date", "dcterms.issued"),
    *("dc.date.issued", "parsely-pub-date", "pubdate", "publishdate", "dc.date", "date"),
)
_DATE_IN_JSON = re.compile(r'"datePublished"\s*:\s*"([^"]+)"')
_ISO_DAY = re.compile(r"(?:19|2\d)\d\d-\d\d-\d\d")


@dataclass(frozen=True, slots=True, kw_only=True)
class PageText:
    title: str | None = None
    description: str | None = None
    text: str | None = None
    language: str | None = None  # as declared, without region: "pt"
    published: str | None = None  # ISO 8601, as precise as the page is
    is_filtered: bool = field(default=False, compare=False)  # if not, no filter would change the text


def read_page(document: Document, text_filter: TextFilter = UNFILTERED) -> PageText:
    meta = _meta(document)
    text, is_filtered = _main_text(document, text_filter)
    return PageText(
        title=_title(document, meta),
        description=meta.get("og:description") or meta.get("description") or meta.get("twitter:description"),
        text=text[:_MOST_TEXT] or None,
        is_filtered=is_filtered,
        language=_language(document, meta),
        published=next(filter(None, map(_iso_date, _stated_dates(document, meta))), None),
    )


def visible_text(document: Document) -> str:
    """All that a browser would show before any script runs, on one line."""
    # A tree of its own, since tags are removed from it.
    tree = LexborHTMLParser(_BLOCK_EDGE.sub(b" ", document.source))
    tree.strip_tags(_UNSEEN)
    return _one_line(tree.body.text()) if tree.body else ""


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _meta(document: Document) -> dict[str, str]:
    found: dict[str, str] = {}
    for node in document.tree.css("meta[content]"):
        attributes = node.attributes
        if content := _one_line(attributes["content"] or ""):
            for kind in ("property", "name", "itemprop", "http-equiv"):
                if name := attributes.get(kind):
                    found.setdefault(name.lower(), content)
    return found


def _first_text(document: Document, selector: str) -> str:
    node = document.tree.css_first(selector)
    return _one_line(node.text()) if node else ""


def _title(document: Document, meta: dict[str, str]) -> str | None:
    in_tab = _first_text(document, "title:not(svg title)")
    for_sharing = meta.get("og:title") or meta.get("twitter:title") or ""
    # Some themes give the site's name as every page's title for sharing.
    names_site = for_sharing == meta.get("og:site_name") or (
        in_tab.endswith(for_sharing) and in_tab != for_sharing and len(for_sharing) < len(in_tab) / 2
    )
    title = (in_tab if names_site else for_sharing) or in_tab or for_sharing
    if not title:
        return _first_text(document, "h1") or None
    site_names = [name for name in (meta.get("og:site_name"), for_sharing if names_site else "") if name]
    if (shorter := without_site_name(title, site_names)) and shorter != title:
        return shorter
    return _as_headed(title, [_one_line(node.text()) for node in document.tree.css(_OWN_HEADINGS)])


def _as_headed(title: str, headings: list[str]) -> str:
    """The start of the title, if that is one of the page's own headings and the rest is not."""
    if title not in headings:
        for separator in reversed(list(_SEPARATOR.finditer(title))):
            if title[: separator.start()] in headings and title[separator.end() :] not in headings:
                return title[: separator.start()]
    return title


def _language(document: Document, meta: dict[str, str]) -> str | None:
    root = document.tree.root
    attributes = root.attributes if root else {}
    stated = attributes.get("lang"), attributes.get("xml:lang"), meta.get("content-language")
    for tag in filter(None, (*stated, meta.get("og:locale"))):
        if (match := _LANGUAGE.fullmatch(tag.partition(",")[0].strip().lower())) and match[1] != "und":
            return match[1]
    return None


def _stated_dates(document: Document, meta: dict[str, str]) -> Iterator[str]:
    yield from (meta[name] for name in _DATE_NAMES if name in meta)
    for script in document.tree.css('script[type="application/ld+json"]'):
        yield from _DATE_IN_JSON.findall(script.text())
    marked = "time[itemprop=datePublished], time[pubdate], time.published, time.dt-published"
    yield from (node.attributes.get("datetime") or "" for node in document.tree.css(marked))
    # Among several articles or several times, none can be taken for the page's own.
    if len(times := document.tree.css("article time[datetime]")) == 1:
        yield times[0].attributes["datetime"] or ""


def _iso_date(text: str) -> str | None:
    text = text.strip().replace("/", "-")
    if not (day := _ISO_DAY.match(text)):
        return None
    for attempt in (text, day[0]):
        try:
            moment = datetime.fromisoformat(attempt)
        except ValueError:
            continue
        return attempt if attempt == day[0] else moment.isoformat()
    return None


def _main_text(document: Document, text_filter: TextFilter) -> tuple[str, bool]:
    """And whether the filter had a say."""
    everything = visible_text(document)
    if len(everything) < _SMALL_TEXT or document.source.count(b"<") > _MOST_TAGS:
        return everything, False
    return filtered_text(document, text_filter) or everything, True
