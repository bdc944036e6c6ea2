"""What a listing page says of the posts that it links to."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

from selectolax.lexbor import LexborNode

from ...core.text import one_line
from ...core.urls import route_of
from ...core.urls.identity import page_key
from ..html.class_names import lineage, names_comments, names_of, names_surroundings
from ..html.document import Document
from ..metadata.dates import date_on_page
from ..metadata.language import declared_language
from ..posts.url_shapes import is_dated
from ..rules.apply import visible_text
from ..words import words

HEADINGS = ("h1", "h2", "h3", "h4")
_MOST_LINKS = 600
_DEEPEST_CARD = 6
_ITEMS = ("li", "tr")
_MENUS = ("nav", "aside", "footer")


@dataclass(frozen=True, slots=True)
class Teaser:
    url: str
    title: str = ""
    text: str = ""  # of the whole teaser: an excerpt, a byline or the whole post
    published: str | None = None
    promise: int = 0  # how many signs there are that it leads to a post


def teasers_on(listing: Document, own: Callable[[str], str | None]) -> list[Teaser]:
    """A teaser for each linked page, the likeliest posts first. `own` gives None for an unwanted URL."""
    links: dict[str, list[tuple[str, LexborNode]]] = {}
    for node in listing.tree.css("a[href]")[:_MOST_LINKS]:
        found = listing.link(node.attributes.get("href") or "")
        if found and (url := own(found)) and page_key(url) != page_key(listing.url):
            links.setdefault(page_key(url), []).append((url, node))
    best = [max(each, key=lambda link: _rank(link[1])) for each in links.values()]
    kinds = Counter(_kind(node) for _, node in best)
    # A card is the largest element around a link that holds no other link of its kind.
    held = Counter((_kind(node), above.mem_id) for _, node in best for above in lineage(node))
    language = declared_language(listing.tree)
    teasers = []
    for url, node in best:
        kind = _kind(node)
        around = [n for n in islice(lineage(node), _DEEPEST_CARD) if held[kind, n.mem_id] == 1]
        card = around[-1] if kinds[kind] > 1 else next((n for n in around if n.tag in _ITEMS), node)
        published = next(filter(None, (date_on_page(t, url, None, language) for t in _lines(card))), None)
        signs = 2 * is_dated(url) + 2 * bool(published) + 2 * _is_heading(node) + (kinds[kind] > 2)
        text = one_line(card.text(separator=" "))
        teasers.append(Teaser(url, _title(node), text, published, signs - 2 * _is_in_menu(node)))
    return sorted(teasers, key=lambda teaser: -teaser.promise)


def _rank(link: LexborNode) -> tuple[bool, bool, bool, bool]:
    """Of several links to one page, the headline is better than "Read more" or a picture."""
    is_whole_page = "#" not in (href := link.attributes.get("href") or "").replace(route_of(href), "")
    return is_whole_page, not _is_in_menu(link), _is_heading(link), bool(words(link.text()))


def _kind(link: LexborNode) -> tuple[str | None, ...]:
    return tuple(node.tag for node in lineage(link))


def _is_heading(link: LexborNode) -> bool:
    if link.css_first(", ".join(HEADINGS)) is not None:
        return True
    return any(node.tag in HEADINGS or "title" in names_of(node) for node in islice(lineage(link), 2))


def _is_in_menu(link: LexborNode) -> bool:
    for node in islice(lineage(link), _DEEPEST_CARD):
        if node.tag in ("article", "main", "body"):
            break
        if node.tag in _MENUS or names_comments(names := names_of(node)) or names_surroundings(names):
            return True
    return False


def _title(link: LexborNode) -> str:
    """The link's heading or else its text, since a link may wrap a whole card."""
    return visible_text(link.css_first(", ".join(HEADINGS)) or link)


def _lines(card: LexborNode) -> Iterator[str]:
    """The short texts of a card, which may be its date."""
    yield from (node.attributes["datetime"] or "" for node in card.css("time[datetime]")[:1])
    texts = (one_line(node.text()) for node in card.traverse(include_text=True) if node.is_text_node)
    yield from islice((text for text in texts if len(text) < 60 and any(map(str.isdigit, text))), 6)
