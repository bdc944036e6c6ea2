"""Every quality proxy but relevance, for a whole collection.

A proxy is a pure function of one seed. One that needs to know the rest of the collection is a class, whose
constructor works that out once.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, lru_cache

from ...core.models.reference_data import ReferenceData, TopicSpec
from ...core.models.seeds import Candidate, Liveness, Measure
from .distances import Distances
from .effort import Effort
from .endorsement import Endorsement, times_shared
from .popularity import AuthorPopularity, DomainPopularity, PostPopularity
from .reputation import DomainRating, Expertise, broad_reputation, narrow_reputation, scarcity
from .retrievability import Retrievability
from .timing import TimeGap

NAMES = (
    "relevance",
    "times_shared",
    "endorsement",
    "effort",
    "liveness",
    "spam",
    "post_popularity",
    "author_popularity",
    "domain_popularity",
    "author_distance",
    "domain_distance",
    "time_gap",
    "expertise",
    "retrievability",
    "broad_reputation",
    "narrow_reputation",
    "scarcity",
    "domain_rating",
    "unarchived",
)

_LIVENESS_VALUES = {
    Liveness.LIVE: 1.0,
    Liveness.UNREACHABLE: 0.5,
    Liveness.SOFT_404: 0.0,
    Liveness.DEAD: 0.0,
    Liveness.PARKED: 0.0,
    Liveness.BLOCKED: None,
}
_UNARCHIVED = {
    None: Measure(None, "not looked up in a web archive"),
    True: Measure(0.0, "a web archive has it"),
    False: Measure(1.0, "no web archive that was asked has it"),
}
_NO_SITE = Measure(None, "its site is not known")


def measure_proxies(
    seeds: Sequence[Candidate], relevance: Sequence[Measure], brief: TopicSpec, background: ReferenceData
) -> dict[str, list[Measure]]:
    """A measure for each seed, under each of `NAMES` after the first."""
    values = [measure.value for measure in relevance]
    sizes = Counter(seed.site for seed in seeds)
    distances = Distances(brief.place, background.site_addresses)
    scarcity_at = cache(scarcity)

    def by_site(proxy: Callable[[str], Measure]) -> list[Measure]:
        measures = {site: proxy(site) if site else _NO_SITE for site in sizes}
        return [measures[seed.site] for seed in seeds]

    return {
        "times_shared": [times_shared(seed.shares) for seed in seeds],
        "endorsement": list(map(Endorsement(seeds, values), seeds, values)),
        "effort": list(map(Effort(seeds), seeds)),
        "liveness": [liveness(seed.liveness, seed.liveness_detail) for seed in seeds],
        "spam": [_stored_spam(seed.spam, seed.spam_evidence) for seed in seeds],
        "post_popularity": list(map(PostPopularity(seeds), seeds)),
        "author_popularity": list(map(AuthorPopularity(seeds), seeds)),
        "domain_popularity": by_site(DomainPopularity(seeds)),
        "author_distance": list(map(distances.of_author, seeds)),
        "domain_distance": by_site(distances.of_domain),
        "time_gap": list(map(TimeGap(seeds, values, brief.began), seeds)),
        "expertise": list(map(Expertise(seeds, values), seeds, values)),
        "retrievability": list(map(Retrievability(seeds, values), seeds, values)),
        "broad_reputation": by_site(lambda site: broad_reputation(site, background.subject_articles)),
        "narrow_reputation": by_site(lambda site: narrow_reputation(site, background.event_references)),
        "scarcity": by_site(lambda site: scarcity_at(sizes[site], len(seeds))),
        "domain_rating": list(map(DomainRating(background.ratings), seeds)),
        "unarchived": [_UNARCHIVED[background.archived.get(seed.seed)] for seed in seeds],
    }


@lru_cache(maxsize=1024)
def liveness(state: Liveness | None, detail: str | None = None) -> Measure:
    if state is None:
        return Measure(None, "not fetched yet")
    return Measure(_LIVENESS_VALUES[state], f"{state}: {detail}" if detail else str(state))


@lru_cache(maxsize=1024)
def _stored_spam(value: float | None, evidence: str | None) -> Measure:
    return Measure(value, evidence or ("no text was read" if value is None else "judged from its text"))
