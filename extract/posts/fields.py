"""Choosing a post's title, author, date and tags from the sources that offer them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby, islice

from ...core.models.blogs import FeedEntry
from ...core.text import one_line
from ..html.document import Document
from ..html.matching import elements
from ..metadata.dates import date_in_url, date_on_page, parse_date, same_day
from ..metadata.markup import Markup, MarkupValues, tags_in
from ..rules.apply import picked, value_of
from ..rules.model import FIELDS, FieldRule, SiteRules
from ..words import letters, normal_tag

Value = tuple[str, ...]  # several for tags, otherwise one
FieldCandidates = dict[str, dict[str, Value]]  # field -> source -> value

SEPARATORS = " |-–—:·•»«›~/｜_"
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
_BYLINE = re.compile(
    r"^(?:(?:posted|written|published) )?(?:by|von|par|por|door|author)\b(?::| |$) ?", re.IGNORECASE
)


@dataclass(slots=True)
class Chosen:
    values: dict[str, Value] = field(default_factory=dict)
    sources: dict[str, str] = field(default_factory=dict)
    disagreements: dict[str, dict[str, str]] = field(default_factory=dict)

    def one(self, name: str) -> str | None:
        return self.values[name][0] if name in self.values else None


def entry_candidates(entry: FeedEntry) -> dict[str, Value]:
    single = {"title": entry.title, "author": entry.author, "published": entry.published}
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
        # Themes put a date's day, month and year in adjoining elements.
        separator = " " if name == "published" else ""
        texts = (text for pick in picks for text in picked(document.tree, pick, separator))
        return tuple(islice(texts, 1)) if name in ("title", "author") else self.clean(name, texts)

    def clean(self, name: str, texts: Iterable[str]) -> Value:
        """The first of these texts that makes a value for the field; for tags, all of them."""
        if name == "tags":
            tags = (one_line(text).lstrip("#").strip(" ,") for text in texts)
            return tuple(dict.fromkeys(tag for tag in tags if 0 < len(tag) < 80))
        for text in texts:
            if name == "published":
                value = date_on_page(text, self.url, self.date_order, self.language)
            elif name == "author":
                value = _author(text)
            else:
                value = without_site_name(one_line(text), self.site_names)
            if value:
                return (value,)
        return ()


def by_origin(picks: Iterable[FieldRule]) -> list[list[FieldRule]]:
    """Field rules grouped by file, strongest first. One file's [[tags]] blocks are all used together."""
    return [list(group) for _, group in groupby(picks, key=lambda pick: pick.origin)]


def _picked_tags(document: Document, picks: Sequence[FieldRule]) -> Iterator[str]:
    for pick in picks:
        for node in elements(document.tree, pick.select):
            yield from tags_in(node, value_of(node, pick))


def without_site_name(title: str, names: Sequence[str]) -> str:
    for name in names:
        if title == name:
            return ""
        for rest, end in ((title.removesuffix(name).rstrip(), -1), (title.removeprefix(name).lstrip(), 0)):
            if 0 < len(rest) < len(title) and (rest[end] in SEPARATORS or name[0] in "(["):
                return rest.rstrip(SEPARATORS) if end else rest.lstrip(SEPARATORS)
    return title


def agree(name: str, one: Value, other: Value) -> bool:
    if one == other:
        return True
    if name == "published":
        return same_day(one[0], other[0])
    if name == "tags":
        ours, theirs = set(map(normal_tag, one)), set(map(normal_tag, other))
        return ours <= theirs or theirs <= ours
    return letters(one[0]) == letters(other[0])


def choose(offers: FieldCandidates, rules: SiteRules, text: str) -> Chosen:
    """For each field, the value of the most trusted source. `text` is the post's body."""
    chosen, opening = Chosen(), text[:1000]
    for name, by_source in offers.items():
        trust = _UNTESTED | rules.trust.get(name, {})
        if name == "author" and rules.author_names:
            by_source = {source: (rules.author_names.get(v[0], v[0]),) for source, v in by_source.items()}
        ranked = _ranked(by_source, trust)
        if name == "title":
            trusted = filter(trust.get, ranked)
            ranked = [s for s in trusted if is_title(by_source[s][0], opening, s in ("feed", "rule"))]
        if name == "author" and rules.usual_author and all(trust[s] < _DISCREDITED for s in ranked):
            by_source["usual"], ranked = (rules.usual_author,), ["usual", *ranked]
        if not ranked:
            continue
        source = _most_exact(ranked, by_source, trust) if name == "published" else ranked[0]
        value = chosen.values[name] = by_source[source]
        chosen.sources[name] = source
        if others := {s: ", ".join(by_source[s]) for s in ranked if not agree(name, by_source[s], value)}:
            chosen.disagreements[name] = others
    return chosen


def _ranked(sources: Iterable[str], trust: dict[str, float]) -> list[str]:
    return sorted(sources, key=lambda s: (s != "feed" or not trust[s], s != "rule", -trust[s], -_UNTESTED[s]))


def _author(text: str) -> str:
    name = _BYLINE.sub("", one_line(text))
    return "" if len(name) > 80 or name.startswith(("http:", "https:", "/")) else name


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


def _most_exact(ranked: list[str], dates: dict[str, Value], trust: dict[str, float]) -> str:
    """The trusted source that agrees with the best one and is the most precise, as with a time and offset."""
    best = dates[ranked[0]][0]
    fuller = [s for s in ranked if dates[s][0].startswith(best[:16]) and trust[s] >= _DISCREDITED]
    return max(fuller, key=lambda source: len(dates[source][0]), default=ranked[0])
