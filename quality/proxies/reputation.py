"""What is known of a seed's site: its expertise, its reputation, its rarity and the curator's rating."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from urllib.parse import unquote

from ...core.models.seeds import Citations, Measure
from ...core.urls import hostname, path_of
from ...core.wording import counted
from ..publishers import publisher_of
from .base import Inputs, Missing, Proxy, TrackRecords

_NO_SUBJECT = Measure(None, "no Wikipedia articles on the wider subject are known")
_NO_ARTICLE = Measure(None, "no Wikipedia references for the event are known")
_NO_OTHERS = Measure(None, "no other seed of known relevance is from its site")
_NO_AUTHORITY = Measure(0.0, "its URL is not known as an official or academic one")
_NOT_DEDICATED = Measure(0.0, "nothing shows that its site is about the event")
_NO_EVENT_SITE = Measure(None, "no site was found to be about the event")
_NO_RATINGS = Measure(None, "the collection has no table of ratings")
_UNRATED = Measure(None, "not in the table of ratings")


def _broad_reputation(inputs: Inputs) -> list[Measure]:
    articles = inputs.reference.subject_articles
    return _cited(inputs, articles, _NO_SUBJECT, "Wikipedia article", "on the wider subject")


def _narrow_reputation(inputs: Inputs) -> list[Measure]:
    references = inputs.reference.event_references
    title = references and references.title
    article = f"Wikipedia's “{title}” (about.wikipedia)" if title else "the event's Wikipedia article"
    return _cited(inputs, references, _NO_ARTICLE, "reference", f"of {article}")


def _cited(inputs: Inputs, cited: Citations | None, unknown: Measure, noun: str, where: str) -> list[Measure]:
    def of_site(site: str) -> Measure:
        if not cited or not cited.total:
            return unknown
        count = cited.by_domain.get(site, 0)
        evidence = f"its site is cited in {count:,} of {counted(cited.total, noun)} {where}"
        return Measure(min(1.0, count / cited.total), evidence)

    return inputs.by_site(of_site)


def _authority(inputs: Inputs) -> Iterator[Measure]:
    for seed in inputs.seeds:
        publisher = publisher_of(seed.url)
        yield Measure(1.0, publisher[1]) if publisher else _NO_AUTHORITY


def _dedication(inputs: Inputs) -> Iterator[Measure]:
    for seed in inputs.seeds:
        if site := inputs.event_sites.get(seed.seed):
            yield Measure(1.0, f"{site.home} seems to be about the event: {site.reason}")
        else:
            yield _NOT_DEDICATED if inputs.event_sites else _NO_EVENT_SITE


def _scarcity(inputs: Inputs) -> list[Measure]:
    """On a log scale. Plain 1 - size / total gives the same order, but puts most sites above 0.95."""
    sizes, total = Counter(seed.site for seed in inputs.seeds), len(inputs.seeds)

    def of_site(site: str) -> Measure:
        if total < 2:
            return Measure(None, "there is no other seed to compare with")
        size = sizes[site]
        return Measure(1 - math.log(size) / math.log(total), f"its site has {size:,} of {total:,} seeds")

    return inputs.by_site(of_site)


def _expertise(inputs: Inputs) -> Iterator[Measure]:
    """The site's other seeds stand in for a search engine's index of its pages."""
    records = TrackRecords(([seed.site] if seed.site else [] for seed in inputs.seeds), inputs.relevance)
    evidence = cache(lambda others: f"the relevance of {counted(others, 'other seed')} from its site")
    for seed, relevance in zip(inputs.seeds, inputs.relevance, strict=True):
        value, others = records.apart_from(seed.site, relevance)
        yield Measure(value, evidence(others)) if others else _NO_OTHERS


def _ratings(inputs: Inputs) -> list[Measure]:
    ratings = inputs.reference.ratings
    hosts: dict[str, list[tuple[str, Measure]]] = defaultdict(list)
    for entry in sorted(ratings, key=len, reverse=True):
        name, slash, path = entry.partition("/")
        rating = Measure(ratings[entry], f"the table of ratings gives {entry} {ratings[entry]:g}")
        hosts[name].append((_folder(slash + path), rating))
    return [_rating(seed.url, hosts) if hosts else _NO_RATINGS for seed in inputs.seeds]


def _rating(url: str, hosts: Mapping[str, list[tuple[str, Measure]]]) -> Measure:
    """The entry with the longest matching host wins, and then the one with the longest path."""
    name = hostname(url).removesuffix(".")
    while name:
        for folder, rating in hosts.get(name, ()):
            if _folder(path_of(url)).startswith(folder):
                return rating
        name = name.partition(".")[2]
    return _UNRATED


def _folder(path: str) -> str:
    return unquote(path).lower().rstrip("/") + "/"


EXPERTISE = Proxy("expertise", "Site's expertise", _expertise, missing=Missing.MEAN)
BROAD_REPUTATION = Proxy("broad_reputation", "Site cited on the subject", _broad_reputation, log_scale=True)
NARROW_REPUTATION = Proxy("narrow_reputation", "Site cited on the event", _narrow_reputation, log_scale=True)
AUTHORITY = Proxy("authority", "Official or academic site", _authority)
DEDICATION = Proxy("dedication", "Site about the event", _dedication)
SCARCITY = Proxy("scarcity", "Rare site", _scarcity)
# If a null were left out, an unrated seed with a high score would beat a well-rated one.
DOMAIN_RATING = Proxy("domain_rating", "Your rating of the site", _ratings, missing=Missing.HALF)
