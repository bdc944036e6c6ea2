"""The signs that a seed is on the topic. Each is a column of numbers in [0, 1], one for each seed."""

from collections import Counter
from collections.abc import Mapping
from functools import reduce

import numpy as np
from scipy.sparse import csr_array

from .matrices import Numbers, width

# What a page says of itself counts for more than what was said beside a link to it.
FIELD_WEIGHTS = {
    "title": 1.0,
    "description": 1.0,
    "text": 1.0,
    "URL": 1.0,
    "link text": 0.3,
    "surrounding text": 0.3,
    "thread's title": 0.1,
}
# The probability that a page is about a word, given one use of it in the title.
_ONE_USE = 0.8
_EXAMPLE_SHARE = 0.1
_FEWEST_EXAMPLES, _MOST_EXAMPLES = 5, 300
_EXAMPLES_PER_HOST = 5
_VOCABULARY = 100
_TYPICAL_SIMILARITY = 0.9
# A group's mean is taken as if it had this many more members of value 0, so that small groups count less.
_SAMENESS_PRIOR = 20
_NEIGHBOUR_PRIOR = 3
# Articles on one subject are less alike than this; pages filled in from one template are more.
_ORDINARY_SAMENESS = 0.2
_TEMPLATE_SAMENESS = 0.55
_LEAST_DISTINCTNESS = 0.2
_FEWEST_FOR_TEMPLATE = 7  # with the prior, fewer pages cannot exceed _ORDINARY_SAMENESS


def uses(table: csr_array, phrases: csr_array, sizes: Numbers) -> csr_array:
    """Seeds by phrases: the mean weight of a phrase's terms in this field, where all of them are there."""
    columns = np.unique(phrases.indices)
    part, wanted = table[:, columns], phrases[:, columns].T
    whole = part.sign() @ wanted
    whole.data = (whole.data == sizes[whole.indices]) / sizes[whole.indices]
    return whole * (part @ wanted)


def confidence(used: Mapping[str, csr_array]) -> csr_array:
    """Seeds by phrases: the probability that the page is about the phrase, as a noisy OR of the fields."""
    chances = (csr_array(_ONE_USE * FIELD_WEIGHTS[name] * use) for name, use in used.items())
    return reduce(lambda one, other: one + other - one * other, chances)


def none_of(sure: csr_array) -> Numbers:
    """For each seed, the probability that it is about none of the phrases."""
    logs = sure.copy()
    logs.data = np.log1p(-logs.data)
    return np.exp(logs.sum(axis=1))


def distinctness(vectors: csr_array, hosts: csr_array) -> Numbers:
    """1, or less for a page that is much like many others on its host: their words come from a template."""
    sameness = np.zeros(len(hosts.indices))
    total = np.zeros(width(vectors), np.float32)
    by_host = hosts.tocsc()
    for host in np.flatnonzero(np.diff(by_host.indptr) >= _FEWEST_FOR_TEMPLATE):
        rows = by_host.indices[by_host.indptr[host] : by_host.indptr[host + 1]]
        pages = vectors[rows]
        np.add.at(total, pages.indices, pages.data)
        sameness[rows] = (pages @ total - 1) / (len(rows) - 1 + _SAMENESS_PRIOR)
        total[pages.indices] = 0
    excess = (sameness - _ORDINARY_SAMENESS) / (_TEMPLATE_SAMENESS - _ORDINARY_SAMENESS)
    return np.clip(1 - excess, _LEAST_DISTINCTNESS, 1)


def best_matches(matches: Numbers, hosts: csr_array) -> Numbers:
    """Weights that sum to 1 over the best matches. Only a few are taken from any one host."""
    wanted = min(_MOST_EXAMPLES, max(_FEWEST_EXAMPLES, round(len(matches) * _EXAMPLE_SHARE)))
    good = np.count_nonzero(matches > matches.max() / 2)
    taken: Counter[int] = Counter()
    chosen = []
    for row in np.argsort(-matches, kind="stable")[:good]:
        host = int(hosts.indices[row])
        taken[host] += 1
        if taken[host] <= _EXAMPLES_PER_HOST:
            chosen.append(row)
        if len(chosen) == wanted:
            break
    weights = np.zeros(len(matches), np.float32)
    weights[chosen] = matches[chosen] / matches[chosen].sum()
    return weights


def keywords(centre: Numbers) -> Numbers:
    """The strongest terms. The square root keeps those common to all examples from outweighing the rest."""
    kept = np.argsort(-centre, kind="stable")[:_VOCABULARY]
    weights = np.zeros(len(centre), np.float32)
    weights[kept] = np.sqrt(centre[kept])
    return weights


def similarity(products: Numbers, examples: Numbers) -> Numbers:
    """Products with the keywords, scaled so that a typical example comes near 1."""
    typical = products @ examples
    return (
        np.tanh(np.arctanh(_TYPICAL_SIMILARITY) * products / typical) if typical else np.zeros(len(products))
    )


def neighbours(groups: csr_array, values: Numbers) -> Numbers:
    """The mean value of the other seeds in a group, averaged over each seed's groups."""
    shares = 1 / (groups.sum(axis=0) - 1 + _NEIGHBOUR_PRIOR)
    others = groups @ (shares * (groups.T @ values)) - values * (groups @ shares)
    return np.maximum(others, 0) / np.maximum(groups.sum(axis=1), 1)
