"""Which seeds the curator should judge next, so that learning gains the most from each decision.

A telling seed could go either way and resembles many others that could. They are picked one at a time, each
as if those before it had been judged, so that no two ask the same thing.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from ...core.models.seeds import Candidate
from ..relevance.matrices import Numbers
from .feedback import accept_odds, covariance

ASKED = 40
_MOST_WEIGHED, _MOST_RECALLED = 1_500, 500


def most_telling(
    seeds: Sequence[Candidate], values: Mapping[str, Sequence[float | None]], scores: Sequence[float]
) -> list[int]:
    """The places in `seeds` of undecided ones, most telling first."""
    odds = accept_odds(np.array(scores, float))
    doubt = odds / (1 + odds) ** 2  # the variance of the decision
    decided = np.array([seed.decision is not None for seed in seeds], bool)
    if decided.all():
        return []
    pool, stakes = _sample(np.flatnonzero(~decided), np.square(doubt[~decided]))
    judged = np.flatnonzero(decided)
    judged = judged[np.argsort(-doubt[judged], kind="stable")[:_MOST_RECALLED]]
    rows = np.concatenate([pool, judged]).tolist()
    related = covariance(
        [seeds[row] for row in rows], {name: [column[row] for row in rows] for name, column in values.items()}
    )
    unknown = _left_unknown(related, len(pool), 1 / doubt[judged])
    return pool[_one_by_one(unknown, stakes, 1 / doubt[pool])].tolist()


def _sample(rows: Numbers, weights: Numbers) -> tuple[Numbers, Numbers]:
    """Rows at even steps of their summed weight, and the weight that each then stands for."""
    if len(rows) <= _MOST_WEIGHED:
        return rows, weights
    step = weights.sum() / _MOST_WEIGHED
    taken = np.unique(np.searchsorted(np.cumsum(weights), (np.arange(_MOST_WEIGHED) + 0.5) * step))
    return rows[taken], np.maximum(weights[taken], step)


def _left_unknown(related: Numbers, size: int, noise: Numbers) -> Numbers:
    """The covariance of the first `size` seeds, once the others have been judged."""
    across = related[size:, :size]
    known = across.T @ np.linalg.solve(related[size:, size:] + np.diag(noise), across)
    return (related[:size, :size] - known).astype(np.float32)


def _one_by_one(unknown: Numbers, stakes: Numbers, noise: Numbers) -> list[int]:
    """Each time, the seed whose verdict would remove the most variance from all of them."""
    chosen: list[int] = []
    for _ in range(min(ASKED, len(stakes))):
        spread = (np.diag(unknown) + noise).astype(np.float32)
        gains = stakes.astype(np.float32) @ np.square(unknown) / spread
        gains[chosen] = -1
        chosen.append(best := int(gains.argmax()))
        unknown = unknown - np.outer(unknown[best], unknown[best] / spread[best])
    return chosen
