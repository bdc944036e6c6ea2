"""Learning a blog's further kinds of post, such as notes and photos, and telling them from other pages."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice

from ...core.models.blogs import FeedEntry
from ...core.text import one_line
from ...core.urls import bare_host
from ...core.urls.identity import page_key
from ..html.class_names import siblings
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
from ..posts.url_shapes import is_dated, is_of_other_works, is_set_apart, section_of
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
_DATED_ONLY = 2  # the promise of a link that merely has a date beside it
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
    kind = replace(learn_rules(samples, home), site_names=())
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


def infer_kind(
    pages: Sequence[Document],
    teasers: Callable[[], Mapping[str, Teaser]],
    home: Document | None,
    usual: Document | None,
) -> SiteRules | None:
    """The rules for one section's pages, if they are posts: each has a day of its own, and something to say.

    `teasers` gives what listings say of them, by page key. It is called only for pages that show dates.
    """
    dated = [page for page in pages if is_dated(page.url) or next(_dated_lines(page), None)]
    has_own_place = _has_own_place(pages[0].url, home)
    if not dated or (has_own_place and len(dated) * 2 <= len(pages)):
        return None
    told = teasers()
    sighted = [(told.get(page_key(page.url), Teaser(page.url)), page) for page in dated]
    shared = _shared_texts([*dated, *filter(None, [home, usual])])
    posts = [
        (teaser, (entry, page))
        for (teaser, _), (entry, page) in zip(sighted, infer_entries(sighted, home), strict=True)
        if _is_published(entry, page) and _says_something(entry, page, shared) and not _is_teaser(entry, page)
    ]
    announced = [
        (entry, page)
        for teaser, (entry, page) in posts
        if is_dated(page.url) or (teaser.published and same_day(teaser.published, entry.published or ""))
    ]
    samples = [sample for _, sample in posts]
    days = {(entry.published or "")[:10] for entry, _ in samples}
    if not has_own_place:
        samples = announced
    elif len(samples) * 2 <= len(pages) or not (announced or len(days) >= _FEWEST_UNANNOUNCED):
        samples = []
    kind = learn_kind(samples, home, usual)
    is_right = kind and sum(_reads_back(kind, *sample) for sample in samples) * 2 > len(samples)
    return kind if is_right else None


def _dated_lines(page: Document) -> Iterator[str]:
    """Each date that the page shows, after any label that stands before it."""
    language = declared_language(page.tree)
    for node in page.tree.css(f"body :is({_DATE_LINES})"):
        own = node.attributes.get("datetime") or node.text(deep=False)
        is_short = len(own := one_line(own)) < _LONGEST_DATE_LINE and any(map(str.isdigit, own))
        if is_short and date_on_page(own, page.url, "dmy", language):
            before = (one_line(each.text()) for each in islice(siblings(node, "prev"), 2))
            label = next(filter(None, before), "")
            yield f"{label if len(label) < _LONGEST_LABEL else ''} {one_line(node.text())}"


def _is_published(entry: FeedEntry, page: Document) -> bool:
    """Whether its date is that of publication. Manuals and wikis say only when a page was last changed."""
    if not entry.published:
        return False
    lines = list(_dated_lines(page))
    revised = (_REVISED.search(line) for line in lines)
    is_first = (not found or parse_date(found.string[: found.start()], "dmy") for found in revised)
    return not lines or any(is_first)


def _shared_texts(pages: Sequence[Document]) -> set[str]:
    seen = Counter(text for page in pages for text in {piece.text for piece in outline(page.tree)[0]})
    return {text for text, count in seen.items() if count > 1}


def _says_something(entry: FeedEntry, page: Document, shared: set[str]) -> bool:
    """Whether it has words or a picture of its own. A calendar's day has only its date."""
    language = declared_language(page.tree)
    own = (piece for piece in outline(page.tree)[0] if piece.text not in shared and not piece.linked)
    return any(
        not piece.words
        or not (
            piece.words == words(entry.title or "")
            or (len(piece.words) <= _WORDS_IN_DATE_LINE and parse_date(piece.text, "dmy", language))
        )
        for piece in own
    )


def _is_teaser(entry: FeedEntry, page: Document) -> bool:
    """Whether the title or the date is that of another page of the blog, to which this one links."""
    host = bare_host(page.url)
    return any(
        letters(teaser.title) == letters(entry.title or "\0")
        or (
            teaser.promise > _DATED_ONLY
            and teaser.published
            and same_day(teaser.published, entry.published or "")
        )
        for teaser in teasers_on(page, lambda url: url if bare_host(url) == host else None)
        if section_of(teaser.url) != section_of(page.url)
    )


def _reads_back(kind: SiteRules, entry: FeedEntry, page: Document) -> bool:
    found = find_body(page.tree, kind.body)
    if not found or is_mostly_links(found[1]) or shows_several(page, kind, found[0].select):
        return False
    post = read_post(page, kind) if is_of_kind(page, kind) else None
    return bool(post and post.published and same_day(post.published, entry.published or ""))
