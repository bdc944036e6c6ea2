"""Entries for a blog that has no feed, made from its listings, its markup and what its pages share.

They need only be right on most pages: the learner keeps the selector that agrees with most of them.
"""

import re
from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from html import escape
from itertools import islice, pairwise, takewhile
from os.path import commonprefix

from selectolax.lexbor import LexborNode

from ...core.models.blogs import FeedEntry
from ...core.text import one_line
from ..html.class_names import lineage, names_comments, names_of
from ..html.document import Document
from ..metadata.dates import order_shown, parse_date
from ..metadata.language import declared_language
from ..metadata.markup import Markup
from ..metadata.titles import SEPARATORS, without_site_name
from ..posts.classify import is_plainly_no_post, is_post, is_redirect_stub, is_standing_page, listing_classes
from ..posts.fallback import marked_body
from ..posts.fields import (
    Cleaner,
    FieldCandidates,
    Value,
    choose,
    is_title,
    page_candidates,
)
from ..posts.url_shapes import is_dated
from ..rules.apply import visible_text
from ..rules.model import SiteRules
from ..words import letters, words
from .alignment import Piece, outline, shingles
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
_LEVELS = 4
_LONGEST_LINE = 160
_LINES = "p, div, span, li, small, time, footer, address, td, font, h2, h3, h4, h5, h6, i, em, b, strong"
_AUTHOR_LINKS = 'a[href*="author/"], a[href*="authors/"]'
_AUTHORS = f"{_AUTHOR_LINKS}, [class*=author], [class*=byline]"
_TAGS = ", ".join(f'a[href*="{folder}/"]' for folder in ("tag", "tags", "category", "categories", "label"))
_APART = ("aside", "nav", "form", "blockquote")
_ASIDE = re.compile(r"sidebar|widget|related|cloud|menu")
_NEXT_NAME = r"(?: (?:(?:van|de|von|der|da) )*[^\W\da-zß-ÿа-я][\w.'’-]*)"
_SIGNED = re.compile(
    r"(?i:\b(?:by|von|par|por|door|av|przez)\b:?|(?:author|autor|auteur|автор|作者|投稿者)\s*[:：])\s*"
    rf"([^\W\d][\w.'’-]*{_NEXT_NAME}{{0,3}})"
)
_TIME = re.compile(r"^\W*(?:\w{1,3}\s+)?\d{1,2}:\d\d\b.*", re.DOTALL)
_OF_OTHERS = re.compile(r"power|theme|design|host|built|photo|image|generat|licen|©", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class _Shared:
    """What the pages have in common, which therefore belongs to the template."""

    texts: set[str]
    rules: SiteRules  # the site's names, and how it writes dates


def seems_post(
    teaser: Teaser, page: Document, leads: Sequence[Teaser], home: str, ignored: Sequence[str] = ()
) -> bool:
    """Whether the markup calls the page a post, or a listing links it by its heading. `leads` are its own."""
    if teaser.published and teaser.promise >= _SURE:  # the listing knows better than the theme's classes
        ignored = (*ignored, *(listing_classes(page.tree) - {"attachment"}))
    rules = SiteRules(home=home, ignored_classes=tuple(ignored))
    if is_plainly_no_post(page, rules) or is_redirect_stub(page.tree):
        return False
    if not is_dated(page.url) and teaser.promise < _SURE and _is_mostly(leads, page):
        return False
    markup = Markup(page, marked_body(page.tree)[0])
    if is_post(page, rules, page_candidates(page, markup, rules, declared_language(page.tree)), markup, None):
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
    # A title that most pages have is the label of untitled posts, such as "Note".
    titles = Counter(entry.title for entry in entries)
    entries = [replace(e, title=None) if titles[e.title] > max(1, len(pages) / 2) else e for e in entries]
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
    offers = page_candidates(page, Markup(page, body), rules, language)
    pieces, spans = outline(page.tree)
    title = _title(teaser, page, offers, rules)
    announced = None if title else _announced(teaser, page, pieces, shared)
    title = title or announced
    heading = _heading(page, title or "")

    def is_writing(piece: Piece) -> bool:
        if not piece.words or piece.text in shared.texts or piece.words == words(title or ""):
            return False
        return len(piece.words) >= _LINE or not parse_date(piece.text, "dmy", language)

    if span := body and spans.get(body.mem_id):
        excerpt = _opening(filter(is_writing, pieces[span.start : span.end]))
    else:
        excerpt = _quoted(teaser, pieces, is_writing)
    if title and not (heading or announced) and not is_title(title, body.text().strip() if body else excerpt):
        title = None
    cleaner = Cleaner(page.url, language, rules.date_order)
    near = _Vicinity([node for node in (heading, body) if node], cleaner)
    chosen = choose(offers, rules, "")
    # A listing's date is better than a guess from the page, and worse than its markup.
    stated = chosen.one("published") if chosen.sources.get("published") != "html" else None
    dates = [stated, teaser.published, chosen.one("published"), *islice(near.dates(), 3)]
    dates.append(_lone_date(page, shared.texts, cleaner))
    # The name in the page's head may be that of the site's owner.
    named = chosen.one("author") if chosen.sources.get("author") not in ("meta", "opengraph") else None
    entry = FeedEntry(
        url=page.url,
        title=title,
        html=f"<p>{escape(excerpt)}</p>" if excerpt else None,
        author=named or next(near.authors(), None) or chosen.one("author") or _lone_author(page),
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


def _announced(teaser: Teaser, page: Document, pieces: Iterable[Piece], shared: _Shared) -> str | None:
    """The title where no markup gives one: the page's first line of its own, if the teaser has it too.

    A plain paragraph, or a line that nothing follows, is the text of an untitled note.
    """
    own = (piece for piece in pieces if piece.text not in shared.texts)
    undated = (p for p in own if len(p.words) >= _LINE or not (p.words and parse_date(p.text, "dmy", None)))
    first = next((piece for piece in undated if piece.words), None)
    if first is None or len(first.words) >= _LINE or len(first.text) >= _LONGEST_LINE:
        return None
    is_plain = any(words(p.text(deep=False)) == first.words for p in page.tree.css("p:not([class], [id])"))
    is_heading = not is_plain and any(not piece.linked for piece in undated)
    return first.text if is_heading and letters(first.text) in letters(teaser.text) else None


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
            longer = (other for other in pieces if len(other.words) > len(piece.words))
            return "" if any(map(is_writing, longer)) else piece.text
    return ""


class _Vicinity:
    """The elements around `anchors`, the post's heading and body, less sidebars and comments."""

    def __init__(self, anchors: Sequence[LexborNode], cleaner: Cleaner) -> None:
        self._anchors, self._cleaner = anchors, cleaner

    def dates(self) -> Iterator[str]:
        for line in self._lines:
            yield from self._cleaner.clean("published", [one_line(line)])

    def tags(self) -> Value:
        return self._cleaner.clean("tags", next(filter(None, self._texts(_TAGS)), []))

    def authors(self) -> Iterator[str]:
        """What the theme calls an author, then the name in a line such as "Posted by Mo on 4 May 2019"."""
        for texts in self._texts(_AUTHORS):
            names = (text for text in map(one_line, texts) if len(text.split()) <= 4)
            yield from self._cleaner.clean("author", (n for n in names if not re.search(r"\d{4}", n)))
        for line in self._lines:
            if (match := _SIGNED.search(line)) and not _OF_OTHERS.search(line):
                # One word such as "Posted" may come before it, and nothing after but the time.
                after = _TIME.sub("", line[match.end() :])
                is_alone = len(words(line[: match.start()])) <= 1 and not words(after)
                if is_alone or self._cleaner.clean("published", [one_line(line)]):
                    yield match[1].rstrip(".")

    @cached_property
    def _lines(self) -> list[str]:
        """Short blocks, the nearest first, with a line break between the texts of their elements."""
        texts = (node.text(separator="\n", strip=True) for nodes in self._find(_LINES) for node in nodes)
        return list(dict.fromkeys(text for text in texts if 0 < len(one_line(text)) < _LONGEST_LINE))

    def _texts(self, selector: str) -> Iterator[list[str]]:
        return ([visible_text(node) for node in nodes] for nodes in self._find(selector))

    def _find(self, selector: str) -> Iterator[list[LexborNode]]:
        for anchor in self._anchors:
            for scope in islice(lineage(anchor.parent), _LEVELS):
                yield [node for node in scope.css(selector) if not _is_apart(node, scope)]
                if scope.tag in ("article", "main", "body"):
                    break


def _lone_date(page: Document, template: Container[str], cleaner: Cleaner) -> str | None:
    """The page's date, if it shows just one outside the template. Some themes put it in a side column."""
    nodes = page.tree.css(f"body :is({_LINES})")
    texts = (node.text(deep=False) for node in nodes if not _is_in_comments(node))
    lines = (one_line(text) for text in texts if text not in template)
    dates = {date for line in lines if len(line) < 50 for date in cleaner.clean("published", [line])}
    return dates.pop() if len(dates) == 1 else None


def _lone_author(page: Document) -> str | None:
    """The author, if the page links to just one author's page."""
    names = {visible_text(link) for link in page.tree.css(_AUTHOR_LINKS) if not _is_in_comments(link)} - {""}
    return names.pop() if len(names) == 1 else None


def _is_in_comments(node: LexborNode) -> bool:
    return any(above.tag != "body" and names_comments(names_of(above)) for above in lineage(node))


def _is_apart(node: LexborNode, scope: LexborNode) -> bool:
    for above in takewhile(lambda above: above.mem_id != scope.mem_id, lineage(node)):
        names = names_of(above)
        if above.tag in _APART or names_comments(names) or _ASIDE.search(names):
            return True
    return False
