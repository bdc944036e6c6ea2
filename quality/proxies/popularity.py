"""The popularity of posts, authors and domains. Counts are compared only within a platform."""

import math
from collections import defaultdict
from collections.abc import Iterable

from ...core.models.seeds import Measure, Share
from ...core.wording import counted
from .base import Inputs, Missing, Proxy, Scale, logarithmic, min_max
from .sharers import CURATOR, NOT_SHARED, Sharer, sharers_of

_REACTIONS = (("vote", "votes"), ("reply", "replies"), ("share", "shares"))
_NO_REACTIONS = Measure(None, "no votes, replies or shares to compare")
_NO_FOLLOWERS = Measure(None, "no follower counts to compare")
_Counts = tuple[int | None, int | None, int | None]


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
                values.append(min_max(_log(count), least, most))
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
            measures[platform, net] = Measure(min_max(net, least, most), evidence)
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
        return Measure(logarithmic(count, most), f"{counted(count, 'author')} linked to {site}")

    return inputs.by_site(of_site)


POST_POPULARITY = Proxy("post_popularity", "Popular post", _of_posts, missing=Missing.MEAN)
AUTHOR_POPULARITY = Proxy(
    "author_popularity", "Popular sharer", _of_authors, missing=Missing.MEAN, scale=Scale.LOG
)
DOMAIN_POPULARITY = Proxy("domain_popularity", "Popular site", _of_sites)
