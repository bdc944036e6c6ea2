"""Learning a blog's rules from the posts that its feed describes."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from statistics import fmean

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ...core.models.blogs import FeedEntry
from ...core.text import one_line
from ...core.urls.identity import page_key
from ..html.class_names import lineage
from ..html.document import Document
from ..html.render import render_html
from ..html.selectors import is_reusable, own_selectors
from ..metadata.language import declared_language
from ..metadata.markup import Markup
from ..posts.classify import (
    body_classes,
    is_named_by_heading,
    is_redirect_stub,
    listing_classes,
    repeats,
    shows_date,
)
from ..posts.fields import (
    SEPARATORS,
    Cleaner,
    FieldCandidates,
    Value,
    agree,
    entry_candidates,
    is_title,
    page_candidates,
)
from ..posts.url_shapes import learn_shapes
from ..rules.apply import find_body
from ..rules.model import FIELDS, MARKUP_KINDS, SiteRules
from ..words import letters, words
from .alignment import Sample, align, shingles
from .body import learn_body
from .fields import Page, learn_author, learn_date, learn_tags, learn_title

Samples = Sequence[tuple[FeedEntry, Document]]

_MOST_MARKS = 8
_NEARLY_ALL = 0.8
_ARTICLE_MARKS = ('meta[property="og:type"][content="article"]', 'meta[property="article:published_time"]')
_TOLERATED_DROP = 0.25
_BYLINE_SOURCES = ("rule", "microformats", "microdata", "json-ld")


def learn_rules(samples: Samples, home: Document | None) -> SiteRules:
    """`home` is the front page, an example of what is not a post."""
    samples = _with_own_pages(samples, home)
    rules = SiteRules(
        home=home.url if home else None,
        site_names=names_of_site(samples, home),
        use_canonical=_canonicals_are_right([page for _, page in samples] or ([home] if home else [])),
    )
    if not samples:
        return rules
    aligned = align(samples)
    body = learn_body(aligned)
    pages: list[Page] = [(s, (find_body(s.document.tree, body) or (None, None))[1]) for s in aligned]
    dates, date_order = learn_date(pages)
    picks = {"title": learn_title(pages), "author": learn_author(pages), "published": dates}
    picks["tags"] = learn_tags(pages)
    urls = tuple(document.url for _, document in samples)
    rules = replace(
        rules,
        body=body,
        picks={name: found for name, found in picks.items() if found},
        date_order=date_order,
        post_urls=learn_shapes(urls),
        post_marks=_post_marks(pages, home),
        ignored_classes=tuple(sorted(_usual(listing_classes(page.tree) for _, page in samples))),
        learned_from=urls,
    )
    markups = [(sample, Markup(sample.document, node)) for sample, node in pages]
    rules = replace(_with_trust(rules, markups), absent_markup=_absent_markup([m for _, m in markups]))
    traits = (
        _traits(s.document, page_candidates(s.document, m, rules, s.language), rules) for s, m in markups
    )
    return replace(rules, posts_have=tuple(_usual(traits)), fit=round(_fit(rules, samples), 2))


def rules_fit(rules: SiteRules, samples: Samples) -> bool:
    """Whether the rules reproduce today's feed about as well as the one that they were learned from."""
    samples = _with_own_pages(samples, None)
    if not samples:
        return True
    return bool(rules.body) and _fit(rules, samples) >= (rules.fit or 1) - _TOLERATED_DROP


def _fit(rules: SiteRules, samples: Samples) -> float:
    """The share of entries that the rules reproduce, on the field where they do worst."""
    results: dict[str, list[float]] = {"body": []}
    for entry, document in samples:
        found = find_body(document.tree, rules.body)
        # A hand-written summary is not in the body, so a selector that matches without the text earns half.
        credit = 0 if found is None else 1 if _holds(found[1].text(separator=" "), entry) else 0.5
        results["body"].append(credit)
        cleaner = Cleaner(document.url, declared_language(document.tree), rules.date_order)
        for name, wanted in entry_candidates(entry).items():
            if name in rules.picks and name != "tags":
                value = cleaner.by_rule(name, document, rules)
                results.setdefault(name, []).append(bool(value) and agree(name, value, wanted))
    return min(map(fmean, results.values()))


def _holds(text: str, entry: FeedEntry) -> bool:
    body = LexborHTMLParser((entry.html or "")[:3000]).body
    opening = set(shingles(words(body.text(separator=" ") if body else "")[:40]))
    return len(opening.intersection(shingles(words(text[:6000])))) * 2 >= len(opening)


def _with_own_pages(samples: Samples, home: Document | None) -> Samples:
    """Drop the entries that share a page or lead to the front page, since they show no post's template."""
    counts = Counter(page_key(document.url) for _, document in samples)
    counts.update([page_key(home.url)] if home else [])
    alone = [(entry, page) for entry, page in samples if counts[page_key(page.url)] == 1]
    return [(entry, page) for entry, page in alone if not is_redirect_stub(page.tree)]


def names_of_site(samples: Samples, home: Document | None) -> tuple[str, ...]:
    beside_titles: Counter[str] = Counter()
    for entry, document in samples:
        page_title = Markup(document, None).page_title
        parts = page_title.split(entry.title, 1) if entry.title else [page_title]
        beside_titles.update(part.strip(SEPARATORS) for part in parts)
    names = [name for name, count in beside_titles.items() if count > 1]
    if home:
        front = Markup(home, None).page_title
        names += [front, *re.split(f" [{re.escape(SEPARATORS.strip())}]+ ", front)]
    return tuple(sorted({one_line(name) for name in names} - {""}, key=lambda name: (-len(name), name)))


def _post_marks(pages: Sequence[Page], home: Document | None) -> tuple[str, ...]:
    """Selectors that posts match and the front page does not."""
    marks = _usual(_features(sample.document.tree, body) for sample, body in pages)
    return tuple(mark for mark in marks if home is None or home.tree.css_first(mark) is None)[:_MOST_MARKS]


def _features(tree: LexborHTMLParser, body: LexborNode | None) -> list[str]:
    around = list(lineage(body))
    beside = [sibling for node in around[1:4] for sibling in node.iter()]
    return [
        *(f"body.{name}" for name in body_classes(tree) if is_reusable(name)),
        *(mark for mark in _ARTICLE_MARKS if tree.css_first(mark) is not None),
        *(selector for node in (*around[:-2], *beside) for selector in list(own_selectors(node))[:1]),
    ]


def _absent_markup(pages: Sequence[Markup]) -> tuple[str, ...]:
    present = {kind for page in pages for kind, fields in page.claims.items() if any(fields.values())}
    present.update(["json-ld"] if any(page.warnings for page in pages) else [])
    return tuple(kind for kind in MARKUP_KINDS if kind not in present)


def _traits(document: Document, offers: FieldCandidates, rules: SiteRules) -> list[str]:
    found = find_body(document.tree, rules.body)
    has = {
        "date": shows_date(offers, rules),
        "title": is_named_by_heading(offers),
        "one body": found is not None and repeats(document.tree, found[0].select) == 1,
    }
    return [name for name in has if has[name]]


def _canonicals_are_right(pages: Sequence[Document]) -> bool:
    """Whether canonical URLs can be used. Some themes give every page the same one, or build it wrongly."""
    stated = [(page.canonical, page.url) for page in pages]
    # Ignore a query that the feed added. If the query identified the post, the canonicals would not differ.
    are_distinct = len({canonical for canonical, _ in stated}) == len(stated) > 1
    right = [
        page_key(canonical) in (page_key(url), are_distinct and page_key(url.partition("?")[0]))
        for canonical, url in stated
        if canonical
    ]
    return not right or fmean(right) > 0.5


def _usual(per_page: Iterable[Iterable[str]]) -> list[str]:
    """The names that nearly every page has. Not all, since a feed may list one page that is no post."""
    pages = [dict.fromkeys(names) for names in per_page]
    counts = Counter(name for names in pages for name in names)
    return [name for name, count in counts.items() if count >= _NEARLY_ALL * len(pages)]


def _with_trust(rules: SiteRules, pages: Sequence[tuple[Sample, Markup]]) -> SiteRules:
    """Add how far each source of each field agrees with the feed on this blog."""
    entries = [sample.entry for sample, _ in pages]
    offers = [_every_offer(sample, markup, rules) for sample, markup in pages]
    bylines = [next((o["author"][s][0] for s in _BYLINE_SOURCES if s in o["author"]), None) for o in offers]
    is_nameless = _names_no_real_author(entries, bylines, rules)
    if not is_nameless:
        rules = _with_authors(rules, entries, bylines)
    trust = {name: _agreement(name, entries, offers, rules) for name in FIELDS}
    picks = dict(rules.picks)
    for name, shares in trust.items():
        # A rule outranks every other source, so drop one that does worse than the markup.
        if shares.pop("rule", 1) < max(shares.values(), default=0) - 0.15 and name != "tags":
            del picks[name]
    if is_nameless:
        trust["author"] = {"feed": 0.0}
        picks.pop("author", None)
    return replace(rules, picks=picks, trust={name: shares for name, shares in trust.items() if shares})


def _every_offer(sample: Sample, markup: Markup, rules: SiteRules) -> FieldCandidates:
    """Every source's values, including the theme conventions that a field rule would otherwise hide."""
    by_rule = page_candidates(sample.document, markup, rules, sample.language)
    bare = replace(rules, picks={}, usual_author=None)
    without = page_candidates(sample.document, markup, bare, sample.language)
    return {name: without[name] | by_rule[name] for name in FIELDS}


def _agreement(
    name: str, entries: list[FeedEntry], offers: list[FieldCandidates], rules: SiteRules
) -> dict[str, float]:
    results: dict[str, list[float]] = {}
    for entry, page in zip(entries, offers, strict=True):
        wanted = entry_candidates(entry).get(name)
        for source, value in page[name].items():
            if name == "author":
                value = (rules.author_names.get(value[0], value[0]),)
            if wanted:
                results.setdefault(source, []).append(_credit(name, value, wanted))
            elif name == "title" and is_title(value[0], render_html(entry.html or "", "").text):
                results.setdefault(source, []).append(0)
    shares = {source: round(fmean(agreed), 2) for source, agreed in results.items()}
    return dict(sorted(shares.items(), key=lambda item: -item[1]))


def _credit(name: str, value: Value, wanted: Value) -> float:
    if agree(name, value, wanted):
        return 1
    # Give partial credit where the feed adds to every title, or no source of titles would be trusted.
    ours, theirs = letters(value[0]), letters(wanted[0])
    return 0.3 if name == "title" and (ours in theirs or theirs in ours) else 0


def _names_no_real_author(entries: list[FeedEntry], bylines: list[str | None], rules: SiteRules) -> bool:
    """Whether the feed puts one name, often the blog's, on every entry while the pages name other authors."""
    author, *others = {entry.author for entry in entries}
    if others or author is None:
        return False
    unlike = [byline for byline in bylines if byline and letters(author) not in letters(byline)]
    is_site = letters(author) in map(letters, rules.site_names)
    return len(unlike) * 2 > len(entries) and (is_site or len(set(unlike)) > 1)


def _with_authors(rules: SiteRules, entries: list[FeedEntry], bylines: list[str | None]) -> SiteRules:
    """Learn the usual author, and how bylines map to the feed's names, which may be logins."""
    authors = Counter(entry.author for entry in entries)
    pairs = Counter((byline, entry.author) for byline, entry in zip(bylines, entries, strict=True))
    names = {
        byline: author
        for (byline, author), seen in pairs.items()
        if byline and author and byline != author and 1 < seen == bylines.count(byline) == authors[author]
    }
    usual, count = authors.most_common(1)[0]
    return replace(rules, author_names=names, usual_author=usual if count >= 0.8 * len(entries) else None)
