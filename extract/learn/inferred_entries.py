"""Entries for a blog that has no feed, made from its listings, its markup and what its pages share.

They need only be right on most pages: the learner keeps the selector that agrees with most of them.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from html import escape
from itertools import islice, pairwise, takewhile
from os.path import commonprefix

from selectolax.lexbor import LexborNode

from ...core.models.blogs import FeedEntry
from ..html.document import Document
from ..metadata.dates import order_shown, parse_date
from ..metadata.language import declared_language
from ..metadata.markup import Markup
from ..posts.classify import is_plainly_no_post, is_post, is_redirect_stub, is_standing_page
from ..posts.fallback import marked_body
from ..posts.fields import (
    SEPARATORS,
    Cleaner,
    FieldCandidates,
    choose,
    is_title,
    page_offers,
    without_site_name,
)
from ..posts.url_shapes import is_dated
from ..rules.apply import visible_text
from ..rules.model import SiteRules
from ..words import letters, words
from .alignment import Piece, outline, shingles
from .inferred_bylines import Vicinity, lone_author, lone_date
from .rules import names_of_site
from .teasers import Teaser

_SURE = 3  # a teaser's promise
_LINE = 16  # words
_PROSE = 8
_EXCERPT = 40
_TITLES = "h1, h2, h3, h4, [class*=title], [class*=headline]"
_SUBTITLES = "small, [class*=subtitle], [class*=sub-title], [class*=subhead]"
_MARKS = re.escape(SEPARATORS.strip())
_FIRST_PART = re.compile(rf"^(.+?) ?[{_MARKS}]{{1,20}} [^{_MARKS}]*$")
_LAST_PART = re.compile(rf"(?:[{_MARKS}] |(?=\())(.+)")


@dataclass(frozen=True, slots=True)
class _Shared:
    """What the pages have in common, which therefore belongs to the template."""

    texts: set[str]
    rules: SiteRules  # the site's names, and how it writes dates


def seems_post(teaser: Teaser, page: Document, leads: Sequence[Teaser], home: str) -> bool:
    """Whether the markup calls the page a post, or a listing links it by its heading. `leads` are its own."""
    rules = SiteRules(home=home)
    if is_plainly_no_post(page, rules) or is_redirect_stub(page.tree):
        return False
    if not is_dated(page.url) and teaser.promise < _SURE and _is_mostly(leads, page):
        return False
    markup = Markup(page, marked_body(page.tree)[0])
    if is_post(page, rules, page_offers(page, markup, rules, declared_language(page.tree)), markup, None):
        return True
    if teaser.promise < _SURE or is_standing_page(page.url, None):
        return False
    return _heading(page, teaser.title) is not None


def _is_mostly(leads: Sequence[Teaser], page: Document) -> bool:
    likely = [len(words(lead.text)) for lead in leads if lead.promise >= _SURE]
    return len(likely) > 2 and sum(likely) * 2 > sum(len(piece.words) for piece in outline(page.tree)[0])


def infer_entries(
    sighted: Sequence[tuple[Teaser, Document]], home: Document | None
) -> list[tuple[FeedEntry, Document]]:
    pages = [page for _, page in sighted]
    shared = _shared(pages, home)
    guesses = [_entry(teaser, page, shared) for teaser, page in sighted]
    # Avoid a day that most pages show: it is that of the last build, or of something in a sidebar.
    days = Counter(day for _, dates in guesses for day in {date[:10] for date in dates})
    common = {day for day, count in days.items() if count > max(1, len(pages) / 2)}
    entries = [
        replace(entry, published=min(dates, key=lambda date: date[:10] in common, default=None))
        for entry, dates in guesses
    ]
    # Drop a field that few pages have: it was found in their text, and not in the template.
    for name in ("author", "published"):
        if sum(getattr(entry, name) is not None for entry in entries) * 3 <= len(entries):
            entries = [replace(entry, **{name: None}) for entry in entries]
    return list(zip(entries, pages, strict=True))


def _shared(pages: Sequence[Document], home: Document | None) -> _Shared:
    seen = Counter(text for page in pages for text in {piece.text for piece in outline(page.tree)[0]})
    orders = Counter(order for text in seen if len(text) < 80 and (order := order_shown(text)))
    rules = SiteRules(
        site_names=(*names_of_site([], home), *_shared_ends([Markup(p, None).page_title for p in pages])),
        date_order=max(orders, key=orders.__getitem__, default=None),
    )
    return _Shared({text for text, count in seen.items() if count > 1}, rules)


def _entry(teaser: Teaser, page: Document, shared: _Shared) -> tuple[FeedEntry, list[str]]:
    """An entry with no date, and its candidate dates, the likeliest first."""
    rules, language = shared.rules, declared_language(page.tree)
    body = marked_body(page.tree)[0]
    offers = page_offers(page, Markup(page, body), rules, language)
    title = _title(teaser, page, offers, rules)
    heading = _heading(page, title or "")

    def is_writing(piece: Piece) -> bool:
        if not piece.words or piece.text in shared.texts or piece.words == words(title or ""):
            return False
        return len(piece.words) >= _LINE or not parse_date(piece.text, "dmy", language)

    pieces, spans = outline(page.tree)
    if span := body and spans.get(body.mem_id):
        excerpt = _opening(filter(is_writing, pieces[span.start : span.end]))
    else:
        excerpt = _quoted(teaser, pieces, is_writing)
    if title and not heading and not is_title(title, body.text().strip() if body else excerpt):
        title = None
    cleaner = Cleaner(page.url, language, rules.date_order)
    near = Vicinity([node for node in (heading, body) if node], cleaner)
    chosen = choose(offers, rules, "")
    # A listing's date is better than a guess from the page, and worse than its markup.
    stated = chosen.one("published") if chosen.sources.get("published") != "html" else None
    dates = [stated, teaser.published, chosen.one("published"), *islice(near.dates(), 3)]
    dates.append(lone_date(page, shared.texts, cleaner))
    # The name in the page's head may be that of the site's owner.
    named = chosen.one("author") if chosen.sources.get("author") not in ("meta", "opengraph") else None
    entry = FeedEntry(
        url=page.url,
        title=title,
        html=f"<p>{escape(excerpt)}</p>" if excerpt else None,
        author=named or next(near.authors(), None) or chosen.one("author") or lone_author(page),
        tags=chosen.values.get("tags") or near.tags(),
    )
    return entry, list(filter(None, dates))


def _shared_ends(titles: Sequence[str]) -> list[str]:
    """The site's name, as what most pages' titles begin or end with."""
    ends: Counter[str] = Counter()
    for one, other in pairwise(titles):
        start, end = commonprefix([one, other]), commonprefix([one[::-1], other[::-1]])[::-1]  # noqa: RUF071
        ends.update(match[1] for match in (_FIRST_PART.search(start), _LAST_PART.search(end)) if match)
    return [name for name, count in ends.most_common() if count >= 0.7 * (len(titles) - 1)]


def _heading(page: Document, title: str) -> LexborNode | None:
    wanted = letters(title)
    headings = page.tree.css(_TITLES)[:60] if wanted else ()
    texts = ((node, visible_text(node, without)) for node in headings for without in (None, _SUBTITLES))
    return next((node for node, text in texts if letters(text) == wanted), None)


def _title(teaser: Teaser, page: Document, offers: FieldCandidates, rules: SiteRules) -> str | None:
    """What the listing, the markup and the headings most agree on."""
    said = [value[0] for value in offers["title"].values()]
    # A link may say only "Read more", or the date.
    if _heading(page, teaser.title) or letters(teaser.title) in letters(Markup(page, None).page_title):
        said.insert(0, teaser.title)
    headings = {title: _heading(page, title) for title in said if without_site_name(title, rules.site_names)}
    votes = Counter(map(letters, said))
    best = max(headings, key=lambda title: votes[letters(title)] + 1.5 * bool(headings[title]), default=None)
    # A title that both the link and the <h1> show beats one that the markup repeats for search engines.
    if (announced := headings.get(teaser.title)) and announced.tag == "h1":
        best = teaser.title
    if best is None or (heading := headings[best]) is None:
        return best
    return visible_text(heading, _SUBTITLES) or visible_text(heading)


def _opening(writing: Iterable[Piece]) -> str:
    """The first words only, since the element that a page marks as its body may end in buttons and tags."""
    opening = " ".join(piece.text for piece in islice(writing, _EXCERPT)).split()[:_EXCERPT]
    return " ".join([*opening, "…"]) if opening else ""


def _quoted(teaser: Teaser, pieces: list[Piece], is_writing: Callable[[Piece], bool]) -> str:
    """The first prose that the teaser and the page have in common, unless it is a summary."""
    quoted = set(shingles(words(teaser.text), _PROSE))
    for at, piece in enumerate(pieces):
        if tuple(piece.words[:_PROSE]) in quoted and is_writing(piece):
            # A hand-written summary stands alone, whereas more prose follows the body's opening.
            if sum(len(later.words) for later in takewhile(is_writing, pieces[at + 1 : at + 5])) >= _LINE:
                return f"{piece.text} …"
            is_longest = all(
                len(other.words) <= len(piece.words) or not is_writing(other) for other in pieces
            )
            return piece.text if is_longest else ""
    return ""
