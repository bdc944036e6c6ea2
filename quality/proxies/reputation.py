"""What is known of a seed's site: its expertise, its reputation, its rarity and the curator's rating."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from urllib.parse import unquote

from ...core.models.reference_data import Citations
from ...core.models.seeds import Candidate, Measure
from ...core.urls import hostname, path_of
from ...core.wording import counted
from .sharers import Records

_NO_SUBJECT = Measure(None, "no Wikipedia articles on the wider subject are known")
_NO_ARTICLE = Measure(None, "no Wikipedia references for the event are known")
_NO_OTHERS = Measure(None, "no other seed of known relevance is from its site")
_NO_RATINGS = Measure(None, "the collection has no table of ratings")
_UNRATED = Measure(None, "not in the table of ratings")


def broad_reputation(site: str, articles: Citations | None) -> Measure:
    if not articles or not articles.total:
        return _NO_SUBJECT
    return _cited(site, articles, f"{counted(articles.total, 'Wikipedia article')} on the wider subject")


def narrow_reputation(site: str, references: Citations | None) -> Measure:
    if not references or not references.total:
        return _NO_ARTICLE
    return _cited(
        site, references, f"{counted(references.total, 'reference')} of the event's Wikipedia article"
    )


def _cited(site: str, citations: Citations, whole: str) -> Measure:
    count = citations.by_domain.get(site, 0)
    return Measure(min(1.0, count / citations.total), f"its site is cited in {count:,} of {whole}")


def scarcity(from_site: int, total: int) -> Measure:
    """The order is that of 1 - from_site / total, which would put nearly every site above 0.95."""
    if total < 2:
        return Measure(None, "there is no other seed to compare with")
    return Measure(
        1 - math.log(from_site) / math.log(total), f"its site has {from_site:,} of {total:,} seeds"
    )


class Expertise:
    """The site's other seeds stand in for a search engine's index of its pages."""

    def __init__(self, seeds: Sequence[Candidate], relevance: Sequence[float | None]) -> None:
        self._records = Records(([seed.site] if seed.site else [] for seed in seeds), relevance)
        self._evidence: dict[int, str] = {}

    def __call__(self, seed: Candidate, relevance: float | None) -> Measure:
        value, others = self._records.apart_from(seed.site, relevance)
        if not others:
            return _NO_OTHERS
        if others not in self._evidence:
            self._evidence[others] = f"the relevance of {counted(others, 'other seed')} from its site"
        return Measure(value, self._evidence[others])


class DomainRating:
    def __init__(self, ratings: Mapping[str, float]) -> None:
        self._hosts: dict[str, list[tuple[str, Measure]]] = defaultdict(list)
        for entry in sorted(ratings, key=len, reverse=True):
            name, slash, path = entry.partition("/")
            rating = Measure(ratings[entry], f"the table of ratings gives {entry} {ratings[entry]:g}")
            self._hosts[name].append((_folder(slash + path), rating))

    def __call__(self, seed: Candidate) -> Measure:
        """The longest host wins, and then the longest path."""
        if not self._hosts:
            return _NO_RATINGS
        name = hostname(seed.url).removesuffix(".")
        while name:
            for folder, rating in self._hosts.get(name, ()):
                if _folder(path_of(seed.url)).startswith(folder):
                    return rating
            name = name.partition(".")[2]
        return _UNRATED


def _folder(path: str) -> str:
    return unquote(path).lower().rstrip("/") + "/"
