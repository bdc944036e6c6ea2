"""The popularity of posts, authors and domains, and how easily a search would have found a seed.

Counts are compared only within a platform.
"""

import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator

from ...core.models.seeds import Candidate, Measure, Share
from ...core.models.social import PostClass
from ...core.wording import counted
from ..scales import logarithmic
from .base import CURATOR, NOT_SHARED, Inputs, Missing, Proxy, Sharer, is_listed, sharers_of

_REACTIONS = (("vote", "votes"), ("reply", "replies"), ("share", "shares"))
_NO_REACTIONS = Measure(None, "no votes, replies or shares to compare")
_NO_FOLLOWERS = Measure(None, "no follower counts to compare")
_Counts = tuple[int | None, int | None, int | None]

_HITS_PER_PAGE = 10
_PAGES = 20
_SEARCH = "a search of the collection's opening posts"
_BEYOND = Measure(0.0, f"beyond page {_PAGES} of {_SEARCH}")
_BURIED = Measure(0.0, "shared only in replies or wiki pages, which a search of posts does not show")
_NO_MATCH = Measure(0.0, "a search for the topic does not find it")
_NO_QUERY = Measure(None, "its relevance is not known")


def _of_posts(inputs: Inputs) -> list[Measure]:
    platforms: dict[str, set[_Counts]] = defaultdict(set)
    for seed in inputs.seeds:
        for share in seed.shares:
            platforms[share.platform].add(_counts(share))
    measures = {platform: _reactions(platform, seen) for platform, seen in platforms.items()}
    return [_highest(measures[s.platform][_counts(s)] for s in seed.shares) for seed in inputs.seeds]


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
                values.append((_log(count) - least) / (most - least))
                words.append(counted(count, *nouns))
        evidence = f"its most popular post has {', '.join(words)} on {platform}"
        measures[counts] = Measure(sum(values) / len(values), evidence) if values else _NO_REACTIONS
    return measures


def _log(count: int) -> float:
    # On a linear scale, one viral post would leave all others at 0.
    return math.log1p(max(0, count))


def _of_authors(inputs: Inputs) -> list[Measure]:
    platforms: dict[str, set[int]] = defaultdict(set)
    for seed in inputs.seeds:
        for share in seed.shares:
            if (net := _net_followers(share)) is not None:
                platforms[share.platform].add(net)
    measures: dict[tuple[str, int | None], Measure] = {}
    for platform, counts in platforms.items():
        least, most = min(counts), max(counts)
        for net in counts if least < most else ():
            evidence = f"followers less followings of its best-known author: {net:,} on {platform}"
            measures[platform, net] = Measure((net - least) / (most - least), evidence)
    return [
        _highest(measures.get((s.platform, _net_followers(s)), _NO_FOLLOWERS) for s in seed.shares)
        for seed in inputs.seeds
    ]


def _net_followers(share: Share) -> int | None:
    return None if share.followers is None else share.followers - (share.following or 0)


def _highest(measures: Iterable[Measure]) -> Measure:
    return max(measures, key=lambda m: -1 if m.value is None else m.value, default=NOT_SHARED)


def _of_sites(inputs: Inputs) -> list[Measure]:
    """A site's own account cannot be looked up, so the authors who link to it count as its followers."""
    linkers: dict[str, set[Sharer]] = defaultdict(set)
    for seed in inputs.seeds:
        linkers[seed.site] |= sharers_of(seed.shares) - {CURATOR}
    most = max((len(authors) for site, authors in linkers.items() if site), default=0)

    def of_site(site: str) -> Measure:
        if not most:
            return Measure(None, "no collected post recommends any site")
        count = len(linkers[site])
        return Measure(logarithmic(count, most), f"{counted(count, 'author')} recommended {site}")

    return inputs.by_site(of_site)


POST_POPULARITY = Proxy("post_popularity", "Popular post", _of_posts, Missing.MEAN)
AUTHOR_POPULARITY = Proxy("author_popularity", "Popular sharer", _of_authors, Missing.MEAN, log_scale=True)
DOMAIN_POPULARITY = Proxy("domain_popularity", "Popular site", _of_sites)


def _retrievability(inputs: Inputs) -> Iterator[Measure]:
    """No search engine is asked: the results are the links of P1A1 posts, in order of relevance."""
    pairs = list(zip(inputs.seeds, inputs.relevance, strict=True))
    hits = sorted(relevance for seed, relevance in pairs if relevance and _is_hit(seed))
    for seed, relevance in pairs:
        if relevance is None:
            yield _NO_QUERY
        elif not _is_hit(seed):
            yield NOT_SHARED if all(map(is_listed, seed.shares)) else _BURIED
        elif not relevance:
            yield _NO_MATCH
        else:
            page = (len(hits) - bisect_right(hits, relevance)) // _HITS_PER_PAGE + 1
            evidence = f"on page {page} of {_SEARCH}"
            yield Measure(1 / page, evidence) if page <= _PAGES else _BEYOND


def _is_hit(seed: Candidate) -> bool:
    return any(PostClass.P1A1 in share.post_classes for share in seed.shares)


RETRIEVABILITY = Proxy("retrievability", "Easy to find", _retrievability, missing=Missing.MEAN)
