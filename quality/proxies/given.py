"""Proxies that pass on what an earlier step found: relevance, liveness, spam and archive look-ups."""

from functools import lru_cache

from ...core.models.seeds import Liveness, Measure
from .base import Missing, Proxy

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


@lru_cache(maxsize=1024)
def _liveness(state: Liveness | None, detail: str | None) -> Measure:
    if state is None:
        return Measure(None, "not fetched yet")
    return Measure(_LIVENESS_VALUES[state], f"{state}: {detail}" if detail else str(state))


@lru_cache(maxsize=1024)
def _spam(value: float | None, evidence: str | None) -> Measure:
    return Measure(value, evidence or ("no text was read" if value is None else "judged from its text"))


RELEVANCE = Proxy("relevance", "Relevance", lambda inputs: inputs.relevance_measures)
LIVENESS = Proxy(
    "liveness", "Liveness", lambda inputs: (_liveness(s.liveness, s.liveness_detail) for s in inputs.seeds)
)
SPAM = Proxy(
    "spam",
    "Signs of spam",
    lambda inputs: (_spam(seed.spam, seed.spam_evidence) for seed in inputs.seeds),
    Missing.ZERO,  # a dead link has lost its liveness, and must not also lose the credit for being clean
    lower_is_better=True,
)
UNARCHIVED = Proxy(
    "unarchived",
    "Not archived yet",
    lambda inputs: (_UNARCHIVED[inputs.reference.archived.get(seed.seed)] for seed in inputs.seeds),
    missing=Missing.HALF,
)
