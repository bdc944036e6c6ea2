"""Learning from the curator's accepts and rejects, and choosing which seeds to ask about next.

A logistic regression starts from the profile's score and learns only where the curator departs from it.
Its weights are regularized towards 0, so a seed that resembles no judged one keeps its score.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache

import numpy as np
from scipy.sparse import csr_array, hstack

from ...core.models.seeds import Candidate, Measure
from ...core.wording import listed
from ..relevance.matrices import Numbers, Vocabulary, memberships, strongest, unit_rows, unit_vectors, width
from ..relevance.reasons import telling_words

Values = Mapping[str, Sequence[float | None]]  # for each proxy, its value for each seed

# Only short fields are read, so that ranking again from the notebook is quick.
_FIELDS = {"title": 1.0, "URL": 1.0, "leading terms": 1.0}
# How far each kind of feature is expected to move the log odds of an accept: a standard deviation.
_WORDS, _PROXY, _STRICTNESS = 2.0, 0.7, 1.0
_WORDING = "its wording"  # in place of a stop word or a site's name
_GROUPS = [
    ("site", 1.0, "its site"),
    ("thread", 0.5, "a thread it was shared in"),
    ("author", 0.5, "who shared it"),
]
# The odds of an accept are taken to grow as this power of the score's odds.
_TRUST_IN_SCORE = 2
_POOR_SHARE, _POOR_PER_ACCEPT, _MOST_POOR = 0.25, 3, 500
_MARGIN = 0.01
_WORTH_MENTION = 0.005
_REASONS_SHOWN = 3
_MOST_ASKED = 40
# How many undecided and decided seeds are looked at. The work grows with the square of their number.
_MOST_UNDECIDED, _MOST_DECIDED = 1_500, 500


def learn_from_decisions(
    seeds: Sequence[Candidate], values: Values, scores: Sequence[float]
) -> list[Measure] | None:
    """Each seed's new score, with the reasons for the change; None if nothing has been decided."""
    judged = np.flatnonzero([seed.decision is not None for seed in seeds])
    if not len(judged):
        return None
    from scipy.special import expit, logit  # slow to import, and needed only once there are decisions

    accepted = np.array([seeds[row].decision == "accepted" for row in judged.tolist()])
    # Every seed has every proxy, so it takes both accepts and rejects to tell which proxies matter.
    contrasted = values if accepted.any() and not accepted.all() else {}
    table, names = [], []
    for features, meanings in _features(seeds, contrasted):
        used = np.unique(features[judged].indices)
        table.append(features[:, used])
        names += [meanings[column] for column in used]
    term_count, table = width(table[0]), csr_array(hstack(table, format="csr"))
    before = np.array(scores, float)
    start = before.clip(_MARGIN, 1 - _MARGIN)
    weights = _fit(table, np.log(_accept_odds(before)), judged, accepted)
    after = (before + expit(logit(start) + table @ weights / _TRUST_IN_SCORE) - start).clip(0, 1)
    evidence = _evidence(seeds, after - before, table, weights, names, term_count)
    return list(map(cache(Measure), after.round(6).tolist(), evidence))


def _accept_odds(scores: Numbers) -> Numbers:
    """The odds that the curator accepts a seed with each score."""
    scores = scores.clip(_MARGIN, 1 - _MARGIN)
    return (scores / (1 - scores)) ** _TRUST_IN_SCORE


def _covariance(seeds: Sequence[Candidate], values: Values) -> Numbers:
    """Seeds by seeds: how far their log odds are expected to move together, before any decision."""
    table = csr_array(hstack([features for features, _ in _features(seeds, values)], format="csr"))
    return (table @ table.T).toarray() + _STRICTNESS**2


def _features(seeds: Sequence[Candidate], values: Values) -> Iterator[tuple[csr_array, list[str]]]:
    """Tables of seeds by features, and each feature in words for the evidence. Terms come first."""
    vocabulary = Vocabulary()
    vectors, _ = unit_vectors(vocabulary.fields(seeds, _FIELDS), _FIELDS)
    vectors.data *= _WORDS
    yield vectors, list(vocabulary.columns)
    for kind, scale, reason in _GROUPS:
        table = memberships(seeds, kind)
        yield scale * unit_rows(table), [reason] * width(table)
    for name in sorted(values):  # each proxy's distance from its mean, which a null counts as
        column = np.array(values[name], np.float32)
        if not np.isnan(column).all():
            centred = np.nan_to_num(column - np.nanmean(column))
            yield csr_array(_PROXY * centred[:, None]), [f"its {name.replace('_', ' ')} proxy"]


def _fit(table: csr_array, start: Numbers, judged: Numbers, accepted: Numbers) -> Numbers:
    """The most probable weights. An intercept for the curator's strictness is fitted, but not returned."""
    from scipy.optimize import minimize
    from scipy.special import expit

    poor = _poor_seeds(start, judged)
    rows = np.concatenate([judged, poor])
    verdicts = np.concatenate([accepted, np.zeros(len(poor))])
    each_poor = min(1, _POOR_PER_ACCEPT * accepted.sum() / max(1, len(poor)))
    counts = np.concatenate([np.ones(len(judged)), np.full(len(poor), each_poor)])
    design = csr_array(hstack([table[rows], np.full((len(rows), 1), _STRICTNESS)], format="csr", dtype=float))

    def cost(weights: Numbers) -> tuple[float, Numbers]:
        odds = start[rows] + design @ weights
        loss = counts @ (np.logaddexp(0, odds) - verdicts * odds) + np.square(weights).sum() / 2
        return loss, design.T @ (counts * (expit(odds) - verdicts)) + weights

    # A weight may be negative only if a rejected seed has the feature, and positive only for an accept.
    limits = np.zeros((width(design), 2))
    limits[table[judged[~accepted]].indices, 0] = limits[-1, 0] = -np.inf
    limits[table[judged[accepted]].indices, 1] = limits[-1, 1] = np.inf
    return minimize(cost, np.zeros(len(limits)), jac=True, method="L-BFGS-B", bounds=limits).x[:-1]


def _poor_seeds(start: Numbers, judged: Numbers) -> Numbers:
    """A sample of the lowest seeds. They count as rejects, since a curator seldom scrolls down to them."""
    lower = np.setdiff1d(np.flatnonzero(start < np.quantile(start, _POOR_SHARE)), judged)
    return lower[:: 1 + len(lower) // _MOST_POOR]


def _evidence(
    seeds: Sequence[Candidate],
    change: Numbers,
    table: csr_array,
    weights: Numbers,
    names: Sequence[str],
    term_count: int,
) -> Iterator[str]:
    moved = np.where(abs(change) < _WORTH_MENTION, 0, np.sign(change))
    pulls = table.copy()
    pulls.data = (pulls.data * weights[pulls.indices] * np.repeat(moved, np.diff(pulls.indptr))).clip(0)
    pulls.eliminate_zeros()
    reasons = strongest(pulls, np.ones(len(names)), _REASONS_SHOWN)
    for seed, step, columns in zip(seeds, change.tolist(), reasons, strict=True):
        if seed.decision:
            yield f"you {seed.decision} it"
        elif columns:
            verb, verdict = ("raised", "accepted") if step > 0 else ("lowered", "rejected")
            own = telling_words(seed, [names[column] for column in columns if column < term_count])
            said = (
                names[at] if at >= term_count else f'"{own[names[at]]}"' if names[at] in own else _WORDING
                for at in columns
            )
            alike = listed(list(dict.fromkeys(said)))
            yield f"{verb} by {abs(step):.2f}: it is like seeds you {verdict} in {alike}"
        else:
            yield "your decisions so far hardly move it"


def most_telling(seeds: Sequence[Candidate], values: Values, scores: Sequence[float]) -> list[int]:
    """Active learning: the indexes of the undecided seeds whose decisions would teach the most, best first.

    A seed is telling if its decision is uncertain and it resembles many other uncertain seeds. Each is picked
    as if the earlier ones had been judged, so that no two are alike.
    """
    odds = _accept_odds(np.array(scores, float))
    doubt = odds / (1 + odds) ** 2  # the variance of the decision
    decided = np.array([seed.decision is not None for seed in seeds], bool)
    if decided.all():
        return []
    pool, stakes = _sample(np.flatnonzero(~decided), np.square(doubt[~decided]))
    judged = np.flatnonzero(decided)
    judged = judged[np.argsort(-doubt[judged], kind="stable")[:_MOST_DECIDED]]
    rows = np.concatenate([pool, judged]).tolist()
    related = _covariance(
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
    for _ in range(min(_MOST_ASKED, len(stakes))):
        spread = (np.diag(unknown) + noise).astype(np.float32)
        gains = stakes.astype(np.float32) @ np.square(unknown) / spread
        gains[chosen] = -1
        chosen.append(best := int(gains.argmax()))
        unknown = unknown - np.outer(unknown[best], unknown[best] / spread[best])
    return chosen
