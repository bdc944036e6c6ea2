"""Each site's genre: as set by the curator, or as its pages state it, or else the nearest cluster's."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice

import numpy as np
from scipy.sparse import csr_array, diags_array

from ...core.models.genres import Genre, GenreSettings, SiteGenre

_KINDS_OF_TRAIT = 1 << 16
_FEWEST_TRAITS = 10
_LEAST_COSINE = 0.2
_MAJORITY = 2 / 3
MOST_SITES = 2000  # that are clustered; any number can then be assigned to the clusters
_CHOSEN = "set in collection.toml"
_SITES_AT_ONCE = 1000


@dataclass(frozen=True, slots=True)
class Cluster:
    genre: Genre
    example: str  # a member that states the genre


@dataclass(frozen=True, slots=True)
class SiteTraits:
    host: str
    traits: str
    stated: Genre | None


class Clusters:
    def __init__(self, sites: Sequence[SiteTraits]) -> None:
        """Leader clustering: each site joins the most similar earlier leader, or starts a cluster."""
        sites = [site for site in sites if _has_enough_traits(site.traits)]
        present = _presence([site.traits for site in sites])
        # Weigh traits by inverse frequency. A trait of only one site can match nothing, so it weighs little.
        frequency = present.sum(axis=0)
        weights = np.where(frequency > 1, np.log1p(len(sites) / np.maximum(frequency, 1)), 1)
        self._weights = diags_array(weights.astype("f4"))
        vectors = _unit(present @ self._weights)
        groups = _leader_clusters((vectors @ vectors.T).toarray())
        self._clusters = [_named([sites[member] for member in group]) for group in groups]
        self._centres = _unit(_rows(groups, len(sites)) @ vectors).T.tocsr()

    def nearest(self, traits: Sequence[str]) -> list[Cluster | None]:
        """Each site's most similar cluster, or None if that has no genre or is not similar enough."""
        if not self._clusters:
            return [None] * len(traits)
        similarity = (_unit(_presence(traits) @ self._weights) @ self._centres).toarray()
        return [
            self._clusters[row.argmax()] if _has_enough_traits(own) and row.max() >= _LEAST_COSINE else None
            for own, row in zip(traits, similarity, strict=True)
        ]


def _has_enough_traits(traits: str) -> bool:
    return len(traits) >= 4 * _FEWEST_TRAITS


def _presence(traits: Sequence[str]) -> csr_array:
    return _rows([np.frombuffer(bytes.fromhex(each), ">u2") for each in traits], _KINDS_OF_TRAIT)


def _rows(columns: Sequence[Sequence[int] | np.ndarray], width: int) -> csr_array:
    """A matrix with ones in these columns of each row."""
    ends = np.cumsum([0, *map(len, columns)])
    places = np.concatenate([[], *columns]).astype("i4")
    return csr_array((np.ones(len(places), "f4"), places, ends), shape=(len(columns), width))


def _unit(rows: csr_array) -> csr_array:
    lengths = np.sqrt(rows.multiply(rows).sum(axis=1))
    return csr_array(rows.multiply(1 / np.maximum(lengths, 1e-9)[:, None]))


def _leader_clusters(similarity: np.ndarray) -> list[list[int]]:
    groups: dict[int, list[int]] = {}
    for site, row in enumerate(similarity):
        leaders = list(groups)
        nearest = leaders[row[leaders].argmax()] if leaders else site
        groups.setdefault(nearest if row[nearest] >= _LEAST_COSINE else site, []).append(site)
    return list(groups.values())


def _named(members: Sequence[SiteTraits]) -> Cluster | None:
    """None if the members state no genre, or disagree."""
    votes = Counter(member.stated for member in members if member.stated)
    for genre, count in votes.most_common(1):
        if count >= _MAJORITY * votes.total():
            return Cluster(genre, next(each.host for each in members if each.stated == genre))
    return None


def site_genres(sites: Iterable[SiteTraits], settings: GenreSettings) -> Iterator[SiteGenre]:
    """The first sites are clustered and the rest only assigned, so time is linear and memory bounded."""
    sites = (replace(site, stated=settings.chosen_for(site.host, "/") or site.stated) for site in sites)
    first = list(islice(sites, MOST_SITES))
    clusters, sites = Clusters(first), chain(first, sites)
    while some := list(islice(sites, _SITES_AT_ONCE)):
        unstated = [site for site in some if not site.stated]
        for site, cluster in zip(unstated, clusters.nearest([site.traits for site in unstated]), strict=True):
            yield _by_cluster(site.host, cluster)
        for site in some:
            if site.stated and f"{site.host}/" not in settings.sites:
                evidence = _CHOSEN if settings.chosen_for(site.host, "/") else "its markup or name says so"
                yield SiteGenre(site.host, "/", site.stated, evidence)
    for name, genre in settings.sites.items():
        host, _, folder = name.partition("/")
        yield SiteGenre(host, f"/{folder}", genre, _CHOSEN)


def _by_cluster(host: str, cluster: Cluster | None) -> SiteGenre:
    if cluster is None or cluster.genre == Genre.OTHER:
        return SiteGenre(host, "/", Genre.OTHER, "it is like no sites of a known genre")
    return SiteGenre(host, "/", cluster.genre, f"it is nearest to the cluster of {cluster.example}")
