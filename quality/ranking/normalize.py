"""What a proxy's value counts as in a score, so that a weight means the same for every proxy and seed."""

from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean

from .scales import logarithmic

# Their published values are near 0 for all but a few seeds, so a weight would hardly move the list.
_CROWDED = frozenset({"narrow_reputation", "broad_reputation", "author_popularity"})
_SPREAD = 100
# Left out, a null would count as the seed's own score, and beat a good rating wherever that score is high.
# These are known for a telling few, such as the sites that the curator distrusts, so a mean would mislead.
_HALF_IF_UNKNOWN = frozenset({"domain_rating", "unarchived", "author_distance", "domain_distance"})
_MEAN_IF_UNKNOWN = frozenset(
    {"post_popularity", "author_popularity", "time_gap", "expertise", "retrievability"}
)


@dataclass(frozen=True, slots=True)
class Normalizer:
    highest: float | None = None  # if set, values are spread on a log scale that ends here
    unknown: float | None = None  # what a null counts as; None leaves it out

    def __call__(self, value: float | None) -> float | None:
        if value is None:
            return self.unknown
        return logarithmic(_SPREAD * value / self.highest, _SPREAD) if self.highest else value


def normalizer(name: str, values: Iterable[float | None]) -> Normalizer:
    """From the proxy's values for a whole collection. One that no seed has is left out for all."""
    if name == "spam":  # or a dead link would lose twice: its liveness, and the credit for being clean
        return Normalizer(unknown=0 if any(value is not None for value in values) else None)
    if name not in _CROWDED | _HALF_IF_UNKNOWN | _MEAN_IF_UNKNOWN:
        return Normalizer()
    if not (known := [value for value in values if value is not None]):
        return Normalizer()
    spread = Normalizer(highest=max(known) if name in _CROWDED else None)
    if name in _MEAN_IF_UNKNOWN:
        return Normalizer(spread.highest, fmean(spread(value) or 0 for value in known))
    return Normalizer(spread.highest, 0.5 if name in _HALF_IF_UNKNOWN else None)
