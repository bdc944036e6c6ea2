"""Each site's genre: as set by the curator, or as its pages state it, or else the nearest cluster's."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice

from ...core.models.genres import Genre, GenreSettings, SiteGenre
from .clusters import Cluster, Clusters, SiteTraits

MOST_SITES = 2000  # that are clustered; any number can then be assigned to the clusters
_CHOSEN = "set in collection.toml"
_SITES_AT_ONCE = 1000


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
