"""Tags that occur together: their clusters, and their places on a ring."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations

import networkx

MOST_TAGS = 60
_MOST_TIES = 150
_RADIUS = 230


@dataclass(frozen=True, slots=True)
class Tag:
    key: str
    posts: int
    cluster: int
    degrees: float  # clockwise from three o'clock

    @property
    def x(self) -> float:
        return round(_RADIUS * math.cos(math.radians(self.degrees)), 1)

    @property
    def y(self) -> float:
        return round(_RADIUS * math.sin(math.radians(self.degrees)), 1)


@dataclass(frozen=True, slots=True)
class TagGraph:
    clusters: list[list[Tag]]  # the largest first, each with its commonest tag first
    ties: list[tuple[Tag, Tag, int]]  # the strongest, with the number of posts that have both


def cluster_tags(posts: Iterable[Sequence[str]]) -> TagGraph:
    """Cluster the commonest tags that share a post with another. Each post is given as its tags."""
    tagged = [set(tags) for tags in posts]
    counts = Counter(tag for tags in tagged for tag in tags)

    def commonest(tags: Iterable[str]) -> list[str]:
        return sorted(tags, key=lambda tag: (-counts[tag], tag))

    shown = set(commonest({tag for tags in tagged if len(tags) > 1 for tag in tags})[:MOST_TAGS])
    pairs = Counter(pair for tags in tagged for pair in combinations(sorted(tags & shown), 2))
    # Weigh pairs by cosine, or a tag that is on every post would pull all the others into one cluster.
    strength = {(a, b): n / math.sqrt(counts[a] * counts[b]) for (a, b), n in sorted(pairs.items())}
    graph = networkx.Graph()
    graph.add_weighted_edges_from((a, b, weight) for (a, b), weight in strength.items())
    found = networkx.community.greedy_modularity_communities(graph, weight="weight") if pairs else []
    groups = sorted(map(commonest, found), key=lambda group: (-sum(counts[tag] for tag in group), group))

    ring = [(cluster, key) for cluster, group in enumerate(groups) for key in (*group, None)]  # with gaps
    tags = {
        key: Tag(key, counts[key], cluster, round(360 * (at + 1) / len(ring) - 90, 1))
        for at, (cluster, key) in enumerate(ring)
        if key is not None
    }
    strongest = sorted(strength, key=lambda pair: -strength[pair])[:_MOST_TIES]
    return TagGraph(
        [[tags[key] for key in group] for group in groups],
        [(tags[a], tags[b], pairs[a, b]) for a, b in strongest],
    )
