"""Learning a blog's further kinds of post, such as notes and photos, and telling them from other pages."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from html import escape
from itertools import islice

from selectolax.lexbor import LexborNode

from ...core.models.blogs import FeedEntry
from ...core.text import one_line
from ...core.urls import bare_host
from ...core.urls.identity import page_key
from ..html.class_names import lineage, names_of, siblings
from ..html.document import Document
from ..metadata.dates import date_on_page, parse_date, same_day
from ..metadata.language import declared_language
from ..posts.classify import (
    is_in_own_menu,
    is_plainly_no_post,
    is_redirect_stub,
    is_standing_page,
    shows_several,
)
from ..posts.kinds import is_of_kind, rules_for
from ..posts.prose import is_mostly_links
from ..posts.read import read_post
from ..posts.url_shapes import is_dated, is_listing_url, is_of_other_works, is_set_apart, section_of
from ..rules.apply import find_body
from ..rules.model import SiteRules
from ..words import letters, words
from .alignment import outline
from .inferred_entries import infer_entries
from .rules import Samples, learn_rules, rules_fit
from .teasers import Teaser, teasers_on

_FEWEST_UNANNOUNCED = 3  # dated pages in a folder, if no listing gives their dates
_DATE_LINES = "time, p, div, span, small, li, footer, td, dd, i, em, a, h1, h2, h3, h4, h5, h6"
_LONGEST_DATE_LINE = 100
_LONGEST_LABEL = 30
_WORDS_IN_DATE_LINE = 16
_DATED_HEADLINE = 4  # a teaser's promise
_REVISED = re.compile(r"updat|modif|edited|revis|reviewed|aktualis|geändert|mis à jour|actualiz|更新", re.I)
_NO_POSTS = re.compile(rb'(?:schema\.org/|"@type"\s*:\s*")(?:Event|Product|Course|JobPosting)"')


def learn_main_kind(samples: Samples, home: Document | None) -> SiteRules:
    """The rules of the commonest kind of post. Samples in another section and template are left out."""
    sections: dict[str, list[tuple[FeedEntry, Document]]] = {}
    for sample in samples:
        sections.setdefault(section_of(sample[1].url), []).append(sample)
    if len(sections) < 2 or len(largest := max(sections.values(), key=len)) < 2:
        return learn_rules(samples, home)
    rules = learn_rules(largest, home)
    alike = {
        name for name, each in sections.items() if each is largest or not rules.body or _fit(rules, each)
    }
    if len(alike) == 1:
        return rules
    return learn_rules([sample for sample in samples if section_of(sample[1].url) in alike], home)


def _fit(rules: SiteRules, samples: Samples) -> bool:
    """A guest's post may be signed in another way, and is no other kind for that."""
    return rules_fit(rules, [(replace(entry, author=None), page) for entry, page in samples])


def is_covered(page: Document, rules: SiteRules, entry: FeedEntry | None = None) -> bool:
    """Whether the rules read the page as a dated post, or as its feed `entry` describes it."""
    own = rules_for(page, rules)
    if find_body(page.tree, own.body) is None:
        return False
    if entry:
        return _fit(own, [(entry, page)])
    post = read_post(page, own)
    return post is not None and (bool(post.published) or "date" not in own.posts_have)


def learn_kind(samples: Samples, home: Document | None, usual: Document | None) -> SiteRules | None:
    """The rules for pages that are known to be posts. They must not claim `usual`, one of the main kind."""
    samples = [(entry, page) for entry, page in samples if not is_standing_page(page.url, None)]
    if not samples or (len(samples) == 1 and not _has_own_place(samples[0][1].url, home)):
        return None
    kind = learn_rules(samples, home)
    if usual and is_of_kind(usual, kind):
        marks = tuple(mark for mark in kind.post_marks if usual.tree.css_first(mark) is None)
        kind = replace(kind, post_marks=marks)
    is_distinct = not (usual and is_of_kind(usual, kind))
    return kind if is_distinct and any(is_of_kind(page, kind) for _, page in samples) else None


def _has_own_place(url: str, home: Document | None) -> bool:
    """Whether its section is any other than that of the standing pages."""
    return is_set_apart(url, SiteRules(home=home and home.url, post_urls=(section_of(url),)))


def may_be_post(page: Document, rules: SiteRules) -> bool:
    """Whether nothing shows the page to be a listing, a standing page, a project or another page's copy."""
    if (
        is_standing_page(page.url, None)
        or is_of_other_works(page.url, rules)
        or _NO_POSTS.search(page.source)
    ):
        return False
    if rules.use_canonical and page.canonical and page_key(page.canonical) != page_key(page.url):
        return False
    return not (is_plainly_no_post(page, rules) or is_redirect_stub(page.tree) or is_in_own_menu(page))


def infer_kinds(
    pages: Sequence[Document],
    teasers: Callable[[], Mapping[str, Teaser]],
    home: Document | None,
    usual: Document | None,
) -> list[SiteRules]:
    """Rules for each template of one section, if its pages are posts: each has a day, and something to say.

    `teasers` gives what listings say of them, by page key. It is called only for pages that show dates.
    """
    dated = [page for page in pages if is_dated(page.url) or next(_date_lines(page), None)]
    has_own_place = _has_own_place(pages[0].url, home)
    if not dated or (has_own_place and len(dated) * 2 <= len(pages)):
        return []
    told = teasers()
    sighted = [(told.get(page_key(page.url), Teaser(page.url)), page) for page in dated]
    shared = _shared_texts([*dated, *filter(None, [home, usual])])
    posts, announced = [], []
    for (teaser, page), (guess, _) in zip(sighted, infer_entries(sighted, home), strict=True):
        entry = _completed(guess, page, shared)
        if entry.published and entry.html and not _is_revision(entry, page) and not _is_teaser(entry, page):
            posts.append((entry, page))
            if is_dated(page.url) or (teaser.published and same_day(teaser.published, entry.published)):
                announced.append((entry, page))
    days = {(entry.published or "")[:10] for entry, page in posts if not _is_fact(entry, page)}
    if has_own_place and (
        len(posts) * 2 <= len(pages) or not (announced or len(days) >= _FEWEST_UNANNOUNCED)
    ):
        return []
    templates: dict[tuple[str, ...], list[tuple[FeedEntry, Document]]] = {}
    for sample in posts if has_own_place else announced:
        templates.setdefault(_template_of(*sample), []).append(sample)
    kinds: list[SiteRules] = []
    for samples in sorted(templates.values(), key=len, reverse=True):
        left = [sample for sample in samples if not any(is_of_kind(sample[1], kind) for kind in kinds)]
        kind = learn_kind(left, home, usual)
        if kind and sum(_reads_back(kind, *sample) for sample in left) * 2 > len(left):
            kinds.append(kind)
    return kinds


def _date_lines(page: Document) -> Iterator[tuple[str, LexborNode]]:
    """Each date that the page shows, with its element."""
    language = declared_language(page.tree)
    for node in page.tree.css(f"body :is({_DATE_LINES})"):
        own = one_line(node.attributes.get("datetime") or node.text(deep=False))
        is_short = len(own) < _LONGEST_DATE_LINE and any(map(str.isdigit, own))
        if is_short and (day := date_on_page(own, page.url, "dmy", language)):
            yield day, node


def _showing_date(entry: FeedEntry, page: Document) -> list[LexborNode]:
    return [node for day, node in _date_lines(page) if same_day(day, entry.published or "")]


def _template_of(entry: FeedEntry, page: Document) -> tuple[str, ...]:
    """The way down to its date. Only first classes count, since the others may be a post's tags."""
    around = (node for date in _showing_date(entry, page)[:1] for node in lineage(date) if node.tag != "body")
    return tuple(re.sub(r"\d+", "", f"{node.tag}.{names_of(node).partition(' ')[0]}") for node in around)


def _is_revision(entry: FeedEntry, page: Document) -> bool:
    """Whether its date is only that of the last change, as in a manual or a wiki."""

    def says_so(node: LexborNode) -> bool:
        label = next(filter(None, (one_line(each.text()) for each in islice(siblings(node, "prev"), 2))), "")
        found = _REVISED.search(f"{label if len(label) < _LONGEST_LABEL else ''} {one_line(node.text())}")
        return found is not None and not parse_date(found.string[: found.start()], "dmy")

    return bool(nodes := _showing_date(entry, page)) and all(map(says_so, nodes))


def _is_fact(entry: FeedEntry, page: Document) -> bool:
    """Whether its date is a value beside a label in a table, such as the day on which a bridge was built."""
    values = page.tree.css("th + td, td + td, dt + dd")
    return bool(nodes := _showing_date(entry, page)) and all(node in values for node in nodes)


def _shared_texts(pages: Sequence[Document]) -> set[str]:
    seen = Counter(text for page in pages for text in {piece.text for piece in outline(page.tree)[0]})
    return {text for text, count in seen.items() if count > 1}


def _completed(entry: FeedEntry, page: Document, shared: set[str]) -> FeedEntry:
    """With the date and the opening that the page alone has. A calendar's day has no opening."""
    language = declared_language(page.tree)
    pictures, text = [], ""
    for piece in outline(page.tree)[0]:
        is_date = len(piece.words) <= _WORDS_IN_DATE_LINE and parse_date(piece.text, "dmy", language)
        if piece.text in shared or piece.linked:
            continue
        if not piece.words:
            pictures.append(f'<img src="{escape(piece.text)}">')
        elif not is_date and piece.words != words(entry.title or ""):
            text = entry.html or f"<p>{escape(piece.text)} …</p>"
            break
    days = (day for day, node in _date_lines(page) if node.text() not in shared)
    return replace(
        entry, html="".join([*pictures, text]) or None, published=entry.published or next(days, None)
    )


def _is_teaser(entry: FeedEntry, page: Document) -> bool:
    """Whether the title or the date is that of a post in another section, to which the page links."""

    def elsewhere(url: str) -> str | None:
        is_own = bare_host(url) == bare_host(page.url) and not is_listing_url(url, SiteRules())
        return url if is_own and section_of(url) != section_of(page.url) else None

    teasers = teasers_on(page, elsewhere)
    days = (
        teaser.published[:10] for teaser in teasers if teaser.published and teaser.promise >= _DATED_HEADLINE
    )
    titles = (letters(teaser.title) for teaser in teasers)
    return (entry.published or "")[:10] in days or (
        bool(entry.title) and letters(entry.title or "") in titles
    )


def _reads_back(kind: SiteRules, entry: FeedEntry, page: Document) -> bool:
    found = find_body(page.tree, kind.body)
    if not found or is_mostly_links(found[1]) or shows_several(page, kind, found[0].select):
        return False
    post = read_post(page, kind) if is_of_kind(page, kind) else None
    return bool(post and post.published and same_day(post.published, entry.published or ""))
