"""Putting seeds in order."""

from collections.abc import Iterable, Mapping, Sequence

from ...core.models.seeds import Candidate, ReferenceData, SeedScore, TopicSpec
from ...core.urls.identity import page_key
from ..event_sites import EventSite
from ..pages.duplicates import near_duplicates
from ..pages.spam import FLAGGED
from ..proxies.base import Inputs
from ..proxies.registry import measure_proxies
from ..relevance.scoring import measure_relevance
from .feedback import learn_from_decisions, most_telling
from .kinds import Kinds, source_kinds
from .profiles import PROFILES, Profile
from .variety import Repetition, repetitions

_DIGITS = 6


def rank(
    candidates: Iterable[Candidate],
    topic: TopicSpec,
    reference: ReferenceData | None = None,
    profile: Profile = PROFILES["balanced"],
    *,
    learn: bool = True,
    variety: float = 0,
) -> list[SeedScore]:
    """Best first but for `variety`, with near-duplicates under the best of them.

    The input's order has no effect.
    """
    seeds = sorted(candidates, key=lambda seed: seed.seed)
    if not seeds:
        return []
    reference = reference or ReferenceData()
    inputs = Inputs(seeds, measure_relevance(seeds, topic), topic, reference)
    measures = measure_proxies(inputs)
    values = {name: [measure.value for measure in column] for name, column in measures.items()}
    by_profile = profile.scores(values, len(seeds))
    learned = learn_from_decisions(seeds, values, by_profile) if learn else None
    scores = [
        round(score or 0, _DIGITS) for score in ([each.value for each in learned] if learned else by_profile)
    ]
    heads = _heads(seeds, scores)
    kinds = source_kinds(seeds, topic.place, reference.site_addresses)
    plain = _order(scores, scores, heads)
    repeated = _repeated(seeds, kinds, [at for at in plain if at not in heads], variety)
    merits = [score * repeated[at].kept if at in repeated else score for at, score in enumerate(scores)]
    plain_ranks = {at: place for place, at in enumerate(plain, 1)}
    asked = {at: turn for turn, at in enumerate(most_telling(seeds, values, scores) if learn else (), 1)}
    shown = list(zip(*map(_rounded, values.values()), strict=True))
    said = list(zip(*([measure.evidence for measure in column] for column in measures.values()), strict=True))
    return [
        SeedScore(
            seed=seeds[at].seed,
            rank=place,
            score=scores[at],
            profile_score=round(by_profile[at], _DIGITS),
            learned=learned[at].evidence if learned else None,
            proxies=dict(zip(measures, shown[at], strict=True)),
            evidence=dict(zip(measures, said[at], strict=True)),
            flags=("spam",) if (values["spam"][at] or 0) >= FLAGGED else (),
            duplicate_of=seeds[heads[at]].seed if at in heads else None,
            telling=asked.get(at),
            event_site=_stored(inputs.event_sites.get(seeds[at].seed)),
            kinds=tuple(kinds[at]),
            kind_evidence="; ".join(dict.fromkeys(kinds[at].values())),
            plain_rank=plain_ranks[at],
            variety=repeated[at].evidence if at in repeated else None,
        )
        for place, at in enumerate(_order(merits, scores, heads), 1)
    ]


def _stored(site: EventSite | None) -> dict[str, str] | None:
    return site and {
        "home": site.home,
        "key": page_key(site.home),
        "scope": site.scope,
        "reason": site.reason,
    }


def _order(merits: Sequence[float], scores: Sequence[float], heads: Mapping[int, int]) -> list[int]:
    return sorted(
        range(len(merits)), key=lambda at: (-merits[head := heads.get(at, at)], head, at != head, -scores[at])
    )


def _repeated(
    seeds: Sequence[Candidate], kinds: Sequence[Kinds], best_first: Sequence[int], variety: float
) -> dict[int, Repetition]:
    if not variety:
        return {}
    found = repetitions(
        [seeds[at] for at in best_first], [next(iter(kinds[at])) for at in best_first], variety
    )
    return dict(zip(best_first, found, strict=True))


def _rounded(values: Sequence[float | None]) -> list[float | None]:
    """Each distinct value is rounded once, since most recur and `round` is slow."""
    rounded = {value: value and round(value, _DIGITS) for value in set(values)}
    return [rounded[value] for value in values]


def _heads(seeds: Sequence[Candidate], scores: Sequence[float]) -> dict[int, int]:
    """For each near-duplicate, the seed that it goes under: an accepted one, or else the best."""
    heads = {}
    for group in near_duplicates(seeds):
        kept = [at for at in group if seeds[at].decision != "rejected"]
        best = max(kept, key=lambda at: (seeds[at].decision == "accepted", scores[at], -at), default=0)
        heads |= {at: best for at in kept if at != best}
    return heads
