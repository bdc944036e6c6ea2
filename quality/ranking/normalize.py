"""Normalization and missing values, so that a weight means the same for every proxy and seed."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from ..proxies.base import Missing, logarithmic
from ..proxies.registry import PROXIES

_LOG_RANGE = 100


@dataclass(frozen=True, slots=True)
class Normalizer:
    """Its fields are stored with each ranking, under the key "footings"."""

    highest: float | None = None  # if set, values are put on a log scale that ends here
    unknown: float | None = None  # what a null counts as; None leaves it out

    def __call__(self, value: float | None) -> float | None:
        if value is None:
            return self.unknown
        return logarithmic(_LOG_RANGE * value / self.highest, _LOG_RANGE) if self.highest else value


def normalizer(name: str, values: Iterable[float | None]) -> Normalizer:
    """Fitted to a proxy's values for a whole collection."""
    proxy = PROXIES[name]
    if not (known := [value for value in values if value is not None]):
        return Normalizer()
    scaled = Normalizer(highest=max(known) if proxy.log_scale else None)
    if proxy.missing is Missing.MEAN:
        return Normalizer(scaled.highest, fmean(scaled(value) or 0 for value in known))
    return Normalizer(scaled.highest, {Missing.ZERO: 0, Missing.HALF: 0.5}.get(proxy.missing))


@dataclass(frozen=True, slots=True)
class Contribution:
    """How one proxy counted in one seed's score."""

    value: float  # normalized
    share: float  # of the weights that counted for this seed
    is_flipped: bool
    normalizer: Normalizer


def contributions(ranking: Mapping[str, Any], values: Mapping[str, float | None]) -> dict[str, Contribution]:
    """The proxies that counted for a seed, heaviest first. `ranking` is the profile that `score` stored."""
    weights = ranking["weights"]
    used = {name: Normalizer(**ranking.get("footings", {}).get(name, {})) for name in weights}
    counted = {name: value for name in weights if (value := used[name](values.get(name))) is not None}
    total = sum(weights[name] for name in counted)
    return {
        name: Contribution(counted[name], weights[name] / total, name in ranking["flipped"], used[name])
        for name in sorted(counted, key=lambda name: -weights[name])
    }
