"""Learning how far each source of a field can be believed on a blog."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

from ...core.models.blogs import FeedEntry
from ..html.render import render_html
from ..metadata.authors import adds_authors, first_named, joined
from ..metadata.markup import Markup
from ..posts.fields import (
    FieldCandidates,
    Value,
    agree,
    entry_candidates,
    every_candidate,
    is_title,
)
from ..rules.model import FIELDS, SiteRules
from ..words import letters
from .alignment import Sample

_BYLINE_SOURCES = ("rule", "microformats", "microdata", "json-ld")


def with_trust(rules: SiteRules, pages: Sequence[tuple[Sample, Markup]]) -> SiteRules:
    """Add how far each source of each field agrees with the feed on this blog."""
    entries = [sample.entry for sample, _ in pages]
    offers = [every_candidate(sample.document, markup, rules, sample.language) for sample, markup in pages]
    named = (next((o["author"][s] for s in _BYLINE_SOURCES if s in o["author"]), ()) for o in offers)
    bylines = [joined(names) or None for names in named]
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
    trust = {name: shares | rules.trust.get(name, {}) for name, shares in trust.items()}
    return replace(rules, picks=picks, trust={name: shares for name, shares in trust.items() if shares})


def _agreement(
    name: str, entries: list[FeedEntry], offers: list[FieldCandidates], rules: SiteRules
) -> dict[str, float]:
    results: dict[str, list[float]] = {}
    for entry, page in zip(entries, offers, strict=True):
        wanted = entry_candidates(entry).get(name)
        for source, value in page[name].items():
            if name == "author":
                value = tuple(rules.author_names.get(each, each) for each in value)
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
        if not adds_authors((byline,), (author,)) and byline != first_named(author)
    }
    usual, count = authors.most_common(1)[0]
    return replace(rules, author_names=names, usual_author=usual if count >= 0.8 * len(entries) else None)
