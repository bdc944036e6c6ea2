"""Active learning: which seeds the curator should judge next, so that each decision teaches the most.

A seed is telling if its decision is uncertain and it resembles many other uncertain seeds. Seeds are picked
one at a time, each as if the earlier ones had been judged, so that no two are alike.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from ...core.models.seeds import Candidate
from ..relevance.matrices import Numbers
from .feedback import accept_odds, covariance

ASKED = 40
# How many undecided and decided seeds are looked at. The work grows with the square of their number.
_MOST_UNDECIDED, _MOST_DECIDED = 1_500, 500


def most_telling(
    seeds: Sequence[Candidate], values: Mapping[str, Sequence[float | None]], scores: Sequence[float]
) -> list[int]:
    """The indexes of up to `ASKED` undecided seeds, the most telling first."""
    odds = accept_odds(np.array(scores, float))
    doubt = odds / (1 + odds) ** 2  # the variance of the decision
    decided = np.array([seed.decision is not None for seed in seeds], bool)
    if decided.all():
        return []
    pool, stakes = _sample(np.flatnonzero(~decided), np.square(doubt[~decided]))
    judged = np.flatnonzero(decided)
    judged = judged[np.argsort(-doubt[judged], kind="stable")[:_MOST_DECIDED]]
    rows = np.concatenate([pool, judged]).tolist()
    related = covariance(
        [seeds[row] for row in rows], {name: [column[row] for row in rows] for name, column in values.items()}
    )
    unknown = _posterior_covariance(related, len(pool), 1 / doubt[judged])
    return pool[_pick_greedily(unknown, stakes, 1 / doubt[pool])].tolist()


def _sample(rows: Numbers, weights: Numbers) -> tuple[Numbers, Numbers]:
    """A systematic sample of the rows, in proportion to weight, and the weight that each represents."""
    if len(rows) <= _MOST_UNDECIDED:
        return rows, weights
    step = weights.sum() / _MOST_UNDECIDED
    taken = np.unique(np.searchsorted(np.cumsum(weights), (np.arange(_MOST_UNDECIDED) + 0.5) * step))
    return rows[taken], np.maximum(weights[taken], step)


def _posterior_covariance(related: Numbers, size: int, noise: Numbers) -> Numbers:
    """The covariance of the first `size` seeds, once the others have been judged."""
    across = related[size:, :size]
    known = across.T @ np.linalg.solve(related[size:, size:] + np.diag(noise), across)
    return (related[:size, :size] - known).astype(np.float32)


def _pick_greedily(unknown: Numbers, stakes: Numbers, noise: Numbers) -> list[int]:
    """Greedily pick the seed whose decision would remove the most variance from all the seeds."""
    chosen: list[int] = []
    for _ in range(min(ASKED, len(stakes))):
        spread = (np.diag(unknown) + noise).astype(np.float32)
        gains = stakes.astype(np.float32) @ np.square(unknown) / spread
        gains[chosen] = -1
        chosen.append(best := int(gains.argmax()))
        unknown = unknown - np.outer(unknown[best], unknown[best] / spread[best])
    return chosen
