"""Choosing a post's title, author, date and tags from the sources that offer them."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache
from itertools import groupby, islice

from ...core.models.blogs import FeedEntry
from ...core.text import one_line
from ..html.document import Document
from ..html.matching import elements, is_xpath
from ..metadata.authors import adds_authors, are_same, distinct, joined, joint_authors, name_in
from ..metadata.dates import date_in_url, date_on_page, parse_date, same_day
from ..metadata.markup import Markup, MarkupValues, tags_in
from ..metadata.publication import is_future, is_in_month_of, is_zero
from ..metadata.titles import plain_title, without_site_name
from ..rules.apply import picked, value_of
from ..rules.model import FIELDS, FieldRule, SiteRules
from ..words import letters, normal_tag

Value = tuple[str, ...]  # several for tags and joint authors, otherwise one
FieldCandidates = dict[str, dict[str, Value]]  # field -> source -> value

# How far a source is trusted on a blog whose feed could not test it. Ties keep this order.
_UNTESTED = {
    "feed": 1.0,
    "rule": 1.0,
    "microformats": 0.66,
    "microdata": 0.65,
    "json-ld": 0.64,
    "opengraph": 0.63,
    "meta": 0.55,
    "url": 0.54,
    "html": 0.45,
    "page-title": 0.44,
}
_DISCREDITED = 0.5
HEARD = 0.4  # a source that is trusted less cannot back up another


@dataclass(slots=True)
class Chosen:
    values: dict[str, Value] = field(default_factory=dict)
    sources: dict[str, str] = field(default_factory=dict)
    disagreements: dict[str, dict[str, str]] = field(default_factory=dict)

    def one(self, name: str) -> str | None:
        return as_text(name, self.values[name]) if name in self.values else None


def as_text(name: str, value: Value) -> str:
    return joined(value) if name == "author" else ", ".join(value)


def trust_in(name: str, rules: SiteRules) -> dict[str, float]:
    return _UNTESTED | rules.trust.get(name, {})


def entry_candidates(entry: FeedEntry) -> dict[str, Value]:
    published = None if is_zero(entry.published or "") else entry.published
    single = {"title": plain_title(entry.title or ""), "author": entry.author, "published": published}
    offers = {name: (value,) for name, value in single.items() if value}
    return offers | ({"tags": entry.tags} if entry.tags else {})


def page_candidates(
    document: Document, markup: Markup, rules: SiteRules, language: str | None
) -> FieldCandidates:
    """Each source's value for each field. Conventions are looked at only where the rule gives nothing."""
    names = rules.site_names or markup.meta.get("og:site_name", ())
    cleaner = Cleaner(document.url, language, rules.date_order, names)
    offers = cleaner.offers(markup.claims)
    for name in FIELDS:
        if value := cleaner.by_rule(name, document, rules):
            offers[name]["rule"] = value
        elif _needs_guess(name, offers, rules) and (
            value := cleaner.clean(name, markup.by_convention(name, names))
        ):
            offers[name]["html"] = value
    if in_url := date_in_url(document.url):
        offers["published"]["url"] = (in_url,)
    return offers


def every_candidate(
    document: Document, markup: Markup, rules: SiteRules, language: str | None
) -> FieldCandidates:
    """As `page_candidates`, with the conventions that a rule or markup would hide."""
    offers = page_candidates(document, markup, rules, language)
    names = rules.site_names or markup.meta.get("og:site_name", ())
    cleaner = Cleaner(document.url, language, rules.date_order, names)
    for name in FIELDS:
        if value := cleaner.clean(name, markup.by_convention(name, names)):
            offers[name]["html"] = value
    return offers


def _needs_guess(name: str, offers: FieldCandidates, rules: SiteRules) -> bool:
    trust = rules.trust.get(name, {})
    if name == "title" or trust.get("html", 0) >= _DISCREDITED:
        return True
    if (name == "author" and rules.usual_author) or (name == "tags" and name in rules.picks):
        return False
    return not any(trust.get(source, _UNTESTED[source]) > 0.6 for source in offers[name])


@dataclass(frozen=True, slots=True)
class Cleaner:
    """Makes values out of the texts that one page gives."""

    url: str
    language: str | None
    date_order: str | None
    site_names: Sequence[str] = ()

    def offers(self, claims: MarkupValues) -> FieldCandidates:
        offers: FieldCandidates = {name: {} for name in FIELDS}
        for source, fields in claims.items():
            for name, texts in fields.items():
                if texts and (value := self.clean(name, texts)):
                    offers[name][source] = value
        return offers

    def by_rule(self, name: str, document: Document, rules: SiteRules) -> Value:
        picks = rules.picks.get(name, ())
        if name == "tags":
            found = (self.clean(name, _picked_tags(document, of_a_file)) for of_a_file in by_origin(picks))
            return next(filter(None, found), ())
        if name == "published":
            # Themes put a date's day, month and year in adjoining elements.
            return self.clean(name, (text for pick in picks for text in picked(document.tree, pick, " ")))
        read = picked_authors if name == "author" else _picked_title
        return next(filter(None, (read(document, pick) for pick in picks)), ())

    def clean(self, name: str, texts: Iterable[str]) -> Value:
        """The first of these texts that makes a value for the field; for tags and authors, all of them."""
        if name == "author":
            names = distinct(map(name_in, texts))
            return tuple(each for each in names if each not in self.site_names) or names[:1]
        if name == "tags":
            tags = (one_line(text).lstrip("#").strip(" ,") for text in texts)
            return tuple(dict.fromkeys(tag for tag in tags if 0 < len(tag) < 80))
        for text in texts:
            if name == "published":
                value = date_on_page(text, self.url, self.date_order, self.language)
            else:
                value = without_site_name(plain_title(text), self.site_names)
            if value:
                return (value,)
        return ()


def _picked_title(document: Document, pick: FieldRule) -> Value:
    title = plain_title(next(picked(document.tree, pick), ""))
    return (title,) if title else ()


def picked_authors(document: Document, pick: FieldRule) -> Value:
    """The name that the rule finds first, and those beside it in the byline."""
    if is_xpath(pick.select):
        return tuple(islice(picked(document.tree, pick), 1))
    named = ((node, value_of(node, pick)) for node in elements(document.tree, pick.select))
    return tuple(joint_authors(named))


def by_origin(picks: Iterable[FieldRule]) -> list[list[FieldRule]]:
    """Field rules grouped by file, strongest first. One file's [[tags]] blocks are all used together."""
    return [list(group) for _, group in groupby(picks, key=lambda pick: pick.origin)]


def _picked_tags(document: Document, picks: Sequence[FieldRule]) -> Iterator[str]:
    for pick in picks:
        for node in elements(document.tree, pick.select):
            yield from tags_in(node, value_of(node, pick))


def agree(name: str, one: Value, other: Value) -> bool:
    if one == other:
        return True
    if name == "published":
        return same_day(one[0], other[0])
    if name == "tags":
        ours, theirs = set(map(normal_tag, one)), set(map(normal_tag, other))
        return ours <= theirs or theirs <= ours
    if name == "author":
        return are_same(one, other) or adds_authors(one, other) or adds_authors(other, one)
    return letters(one[0]) == letters(other[0])


def choose(
    offers: FieldCandidates,
    rules: SiteRules,
    text: str,
    *,
    doubted: Collection[str] = (),
    url: str = "",
    fetched_at: datetime | None = None,
) -> Chosen:
    """For each field, the value of the most trusted source. `text` is the post's body.

    The feed comes last in the `doubted` fields.
    """
    chosen, opening = Chosen(), text[:1000]
    for name, by_source in offers.items():
        trust = trust_in(name, rules)
        if name in doubted:
            trust["feed"] = 0.0
        if name == "author" and (logins := rules.author_names):
            by_source = {source: tuple(logins.get(n, n) for n in v) for source, v in by_source.items()}
        ranked = _ranked(by_source, trust) if len(by_source) > 1 else list(by_source)
        if name == "title":
            trusted = (s for s in ranked if trust[s] or (s == "feed" and len(ranked) > 1 and name in doubted))
            ranked = [s for s in trusted if is_title(by_source[s][0], opening, s in ("feed", "rule"))]
        if name == "author" and rules.usual_author and all(trust[s] < _DISCREDITED for s in ranked):
            by_source, ranked = by_source | {"usual": (rules.usual_author,)}, ["usual", *ranked]
        source = ranked[0] if ranked else None
        if source and name == "published":
            source = _best_date({s: by_source[s][0] for s in ranked}, trust, url, fetched_at)
        elif source and name == "author":
            fuller = (s for s in ranked[1:] if adds_authors(by_source[s], by_source[ranked[0]]))
            source = next((s for s in fuller if trust[s] >= HEARD), source)
        value = by_source[source] if source else ()
        if source:
            chosen.values[name], chosen.sources[name] = value, source
        if others := [s for s in ranked if s != source and not (value and agree(name, by_source[s], value))]:
            chosen.disagreements[name] = {s: as_text(name, by_source[s]) for s in others}
    return chosen


def _ranked(sources: Iterable[str], trust: dict[str, float]) -> list[str]:
    return sorted(sources, key=lambda s: (s != "feed" or not trust[s], s != "rule", -trust[s], -_UNTESTED[s]))


@lru_cache(maxsize=16)
def is_title(title: str, text: str, is_stated: bool = False) -> bool:
    """False for the first words or the date, which templates and feeds give as an untitled post's title."""
    is_cut = title.endswith(("…", "..."))
    if is_stated and not is_cut:
        return True
    if len(title) < 30 and parse_date(title) and len(re.findall(r"[^\W\d]+", title)) < 3:
        return False
    opening = letters(title)
    if not letters(text[: len(title) * 2]).startswith(opening):
        return True
    is_a_line = letters(text.partition("\n")[0]) == opening and "\n" in text
    return is_a_line or (len(text) > 600 and not is_cut) or (is_stated and len(title) < 40)


def _best_date(
    dates: dict[str, str], trust: dict[str, float], url: str, fetched_at: datetime | None
) -> str | None:
    """The source whose day most of the feed, the page and the URL give. `dates` has the most trusted first.

    Of the trusted sources that give that day, the most precise is taken.
    """
    real = [source for source, date in dates.items() if not is_zero(date)]
    plausible = [source for source in real if not is_future(dates[source], fetched_at)] or real
    if len(plausible) < 2:
        return next(iter(plausible), None)

    def witnesses(source: str) -> int:
        heard = (s for s in plausible if trust[s] >= HEARD and same_day(dates[s], dates[source]))
        kinds = {s if s in ("feed", "url") else "page" for s in heard}
        if kinds and "url" not in dates and is_in_month_of(url, dates[source]):
            kinds.add("url")
        return len(kinds)

    is_disputed = len({dates[source][:10] for source in plausible}) > 1
    best = max(plausible, key=witnesses) if is_disputed else plausible[0]
    fuller = [s for s in plausible if dates[s].startswith(dates[best][:16]) and trust[s] >= _DISCREDITED]
    return max([best, *fuller], key=lambda source: len(dates[source]))
