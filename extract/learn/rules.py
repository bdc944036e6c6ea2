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
from ..html.selectors import is_reusable, own_selectors
from ..metadata.language import declared_language
from ..metadata.markup import Markup
from ..metadata.titles import SEPARATORS
from ..posts.classify import (
    body_classes,
    is_named_by_heading,
    is_redirect_stub,
    listing_classes,
    post_classes,
    repeats,
    shows_date,
)
from ..posts.fields import (
    Cleaner,
    FieldCandidates,
    agree,
    entry_candidates,
    page_candidates,
)
from ..posts.url_shapes import learn_shapes
from ..rules.apply import find_body
from ..rules.model import SiteRules
from ..words import words
from .alignment import align, shingles
from .body import learn_body
from .feed_faults import corrected
from .fields import Page, learn_author, learn_date, learn_tags, learn_title
from .trust import with_trust

Samples = Sequence[tuple[FeedEntry, Document]]

MOST_MARKS = 8
_NEARLY_ALL = 0.8
_ARTICLE_MARKS = ('meta[property="og:type"][content="article"]', 'meta[property="article:published_time"]')
_TOLERATED_DROP = 0.25


def learn_rules(samples: Samples, home: Document | None) -> SiteRules:
    """`home` is the front page, an example of what is not a post."""
    samples = _with_own_pages(samples, home)
    samples, doubts = corrected(samples, SiteRules(site_names=names_of_site([], home)))
    rules = SiteRules(
        trust=doubts.trust,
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
        ignored_classes=_misleading_classes(samples, home),
        learned_from=urls,
    )
    markups = [(sample, Markup(sample.document, node)) for sample, node in pages]
    rules = with_trust(rules, markups)
    traits = (
        _traits(s.document, page_candidates(s.document, m, rules, s.language), rules) for s, m in markups
    )
    return replace(rules, posts_have=tuple(usual_names(traits)), fit=round(_fit(rules, samples), 2))


def rules_fit(rules: SiteRules, samples: Samples) -> bool:
    """Whether the rules reproduce today's feed about as well as the one that they were learned from."""
    samples, _ = corrected(_with_own_pages(samples, None), rules)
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


def _misleading_classes(samples: Samples, home: Document | None) -> tuple[str, ...]:
    """The classes of a post that the front page has, and those of a listing that the posts have."""
    of_posts = post_classes(home.tree) if home else ()
    return tuple(
        sorted([*of_posts, *usual_names(listing_classes(page.tree, of_posts) for _, page in samples)])
    )


def _post_marks(pages: Sequence[Page], home: Document | None) -> tuple[str, ...]:
    """Selectors that posts match and the front page does not."""
    marks = usual_names(_features(sample.document.tree, body) for sample, body in pages)
    return tuple(mark for mark in marks if home is None or home.tree.css_first(mark) is None)[:MOST_MARKS]


def _features(tree: LexborHTMLParser, body: LexborNode | None) -> list[str]:
    around = list(lineage(body))
    beside = [sibling for node in around[1:4] for sibling in node.iter()]
    return [
        *(f"body.{name}" for name in body_classes(tree) if is_reusable(name)),
        *(mark for mark in _ARTICLE_MARKS if tree.css_first(mark) is not None),
        *(selector for node in (*around[:-2], *beside) for selector in list(own_selectors(node))[:1]),
    ]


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


def usual_names(per_page: Iterable[Iterable[str]]) -> list[str]:
    """The names that nearly every page has. Not all, since a feed may list one page that is no post."""
    pages = [dict.fromkeys(names) for names in per_page]
    counts = Counter(name for names in pages for name in names)
    return [name for name, count in counts.items() if count >= _NEARLY_ALL * len(pages)]
