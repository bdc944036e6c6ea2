"""The popularity of posts, authors and domains. Counts are compared only within a platform."""

import math
from collections import defaultdict
from collections.abc import Sequence

from ...core.models.seeds import Candidate, Measure, Share
from ...core.wording import counted
from ..ranking.scales import logarithmic, min_max
from .sharers import CURATOR, NOT_SHARED, Sharer, voices

_REACTIONS = (("vote", "votes"), ("reply", "replies"), ("share", "shares"))
_NO_REACTIONS = Measure(None, "no votes, replies or shares to compare")
_NO_FOLLOWERS = Measure(None, "no follower counts to compare")
_Counts = tuple[int | None, int | None, int | None]


class PostPopularity:
    def __init__(self, seeds: Sequence[Candidate]) -> None:
        platforms: dict[str, set[_Counts]] = defaultdict(set)
        for seed in seeds:
            for share in seed.shares:
                platforms[share.platform].add(_counts(share))
        self._measures = {platform: _reactions(platform, seen) for platform, seen in platforms.items()}

    def __call__(self, seed: Candidate) -> Measure:
        return _highest([self._measures[share.platform][_counts(share)] for share in seed.shares])


def _counts(share: Share) -> _Counts:
    return share.votes, share.replies, share.shares


def _reactions(platform: str, posts: set[_Counts]) -> dict[_Counts, Measure]:
    columns = [[_log(count) for count in column if count is not None] for column in zip(*posts, strict=True)]
    spans = [(min(column, default=0), max(column, default=0)) for column in columns]
    measures = {}
    for counts in posts:
        values, words = [], []
        for count, (least, most), nouns in zip(counts, spans, _REACTIONS, strict=True):
            if count is not None and least < most:
                values.append(min_max(_log(count), least, most))
                words.append(counted(count, *nouns))
        evidence = f"its most popular post has {', '.join(words)} on {platform}"
        measures[counts] = Measure(sum(values) / len(values), evidence) if values else _NO_REACTIONS
    return measures


def _log(count: int) -> float:
    # On a linear scale, one viral post would leave all others at 0.
    return math.log1p(max(0, count))


class AuthorPopularity:
    def __init__(self, seeds: Sequence[Candidate]) -> None:
        platforms: dict[str, set[int]] = defaultdict(set)
        for seed in seeds:
            for share in seed.shares:
                if (lead := _lead(share)) is not None:
                    platforms[share.platform].add(lead)
        self._measures: dict[tuple[str, int | None], Measure] = {}
        for platform, leads in platforms.items():
            least, most = min(leads), max(leads)
            for lead in leads if least < most else ():
                evidence = f"followers less followings of its best-known author: {lead:,} on {platform}"
                self._measures[platform, lead] = Measure(min_max(lead, least, most), evidence)

    def __call__(self, seed: Candidate) -> Measure:
        return _highest([self._measures.get((s.platform, _lead(s)), _NO_FOLLOWERS) for s in seed.shares])


def _lead(share: Share) -> int | None:
    return None if share.followers is None else share.followers - (share.following or 0)


def _highest(measures: list[Measure]) -> Measure:
    if len(measures) == 1:
        return measures[0]
    return max(measures, key=lambda m: -1 if m.value is None else m.value, default=NOT_SHARED)


class DomainPopularity:
    """A domain's own account cannot be looked up, so its following is the authors who link to it here."""

    def __init__(self, seeds: Sequence[Candidate]) -> None:
        linkers: dict[str, set[Sharer]] = defaultdict(set)
        for seed in seeds:
            linkers[seed.site] |= voices(seed.shares)
        self._counts = {site: len(heard) - (CURATOR in heard) for site, heard in linkers.items() if site}
        self._most = max(self._counts.values(), default=0)

    def __call__(self, site: str) -> Measure:
        if not self._most:
            return Measure(None, "no collected post recommends any site")
        count = self._counts[site]
        return Measure(logarithmic(count, self._most), f"{counted(count, 'author')} linked to {site}")
