"""The relevance proxy: how far a seed is about the topic. Each sign of it gives every seed 0 to 1."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import cache, reduce

import numpy as np
from scipy.sparse import csr_array

from ...core.models.seeds import Candidate, Measure, TopicSpec
from ...core.wording import listed, quoted
from .matrices import Numbers, Vocabulary, memberships, strongest, unit_rows, unit_vectors, width
from .reasons import is_telling, telling_words, topics_stop_words, where_found
from .terms import page_terms, read_page_term, spellings, terms

# A seed's own score is its match with the topic's words, and its similarity to the best matches.
_MATCH_SHARE = 0.4
# Its relevance is its own score, and the mean score of its neighbours in each kind of group.
_OWN_SHARE = 0.55
_NEIGHBOUR_SHARES = {"thread": 0.25, "post": 0.1, "site": 0.1}
_NEIGHBOUR_WORDS = {"thread": "in its threads", "post": "in the same posts", "site": "to its site"}
_KEYWORDS_TRIED, _KEYWORDS_SHOWN = 5, 3
_ALIKE, _MARKED_DOWN, _GOOD_NEIGHBOURS = 0.2, 0.9, 0.25
_NO_MATCH = "none of the topic's words stands alone in its title or URL, or is common in its text"
_TEMPLATED = "marked down as one of many similar pages on its site"

# What a page says of itself counts for more than what was said beside a link to it.
_FIELD_WEIGHTS = {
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


@dataclass(frozen=True, slots=True)
class _Found:
    """Where the seeds use some of the curator's words or phrases."""

    confidence: csr_array  # seeds by phrases
    columns: Sequence[int]  # of the phrases' terms
    remarks: list[str]  # for each seed; empty if it uses none


def measure_relevance(seeds: Sequence[Candidate], spec: TopicSpec) -> list[Measure]:
    topic_words = {word: {term} for term, word in spellings(spec.topic, terms(spec.topic)).items()}
    guides = [found for text in (spec.description, *spec.examples) if (found := page_terms(text))]
    if not seeds or not (topic_words or guides or _phrases(spec.include)):
        return [Measure(None, "the collection has no topic words")] * len(seeds)
    vocabulary = Vocabulary()
    fields = vocabulary.fields(seeds, _FIELD_WEIGHTS)
    unsaid = topics_stop_words(topic_words, seeds)
    topic = _find(topic_words, seeds, fields, vocabulary, "{} in its {}", unsaid)
    included = _find(_phrases(spec.include), seeds, fields, vocabulary, "{}, which you include, in its {}")
    excluded = _find(_phrases(spec.exclude), seeds, fields, vocabulary, "marked down for {} in its {}")
    vectors, rarity = unit_vectors(fields, _FIELD_WEIGHTS)
    written = fields["title"], fields["text"]
    del fields

    hosts = memberships(seeds, "host")
    distinctness, allowed = _distinctness(vectors, hosts), _none_of(excluded.confidence)
    match = _match(topic.confidence, included.confidence)
    guide = _guide(guides, vocabulary, rarity)
    best, keywords, similarity = _feedback(vectors, hosts, match, guide, distinctness * allowed)
    own = distinctness * (_MATCH_SHARE * match + (1 - _MATCH_SHARE) * similarity)
    neighbours = {kind: _neighbours(memberships(seeds, kind), own * allowed) for kind in _NEIGHBOUR_SHARES}
    around = sum(share * neighbours[kind] for kind, share in _NEIGHBOUR_SHARES.items())
    values = allowed * (_OWN_SHARE * own + around)

    keywords[[*topic.columns, *included.columns]] = 0
    remarks = zip(
        [said or _NO_MATCH * bool(topic_words) for said in topic.remarks],
        included.remarks,
        _keyword_remarks(seeds, written, keywords * rarity, best, guide, similarity, vocabulary),
        _neighbour_remarks(neighbours),
        [_TEMPLATED if is_templated else "" for is_templated in (distinctness < _MARKED_DOWN).tolist()],
        excluded.remarks,
        strict=True,
    )
    return list(map(cache(_measure), values.clip(0, 1).round(6).tolist(), remarks))


def _phrases(texts: Iterable[str]) -> dict[str, set[str]]:
    return {text.strip(): found for text in texts if (found := set(terms(text)))}


def _find(
    phrases: Mapping[str, set[str]],
    seeds: Sequence[Candidate],
    fields: Mapping[str, csr_array],
    vocabulary: Vocabulary,
    wording: str,
    unsaid: Set[str] = frozenset(),
) -> _Found:
    wanted = vocabulary.known([(term, 1) for term in sorted(phrase)] for phrase in phrases.values())
    sizes = np.array([len(phrase) for phrase in phrases.values()], float)
    used = {name: _uses(table, wanted, sizes) for name, table in fields.items()}
    names = list(phrases)
    found: defaultdict[int, dict[str, list[str]]] = defaultdict(dict)
    for field, use in used.items():
        for row, column in sorted(zip(*(at.tolist() for at in use.nonzero()), strict=True)):
            found[row].setdefault(field, []).append(names[column])
    remarks = [
        where_found(seed, found[row], wording, unsaid) if row in found else ""
        for row, seed in enumerate(seeds)
    ]
    return _Found(_confidence(used), wanted.indices.tolist(), remarks)


def _match(topic: csr_array, included: csr_array) -> Numbers:
    """The topic's words count together, and each included phrase by itself."""
    # Take the square root, because most pages on an event use only some of the words that name it.
    wording = np.sqrt(topic.sum(axis=1) / max(1, width(topic)))
    return 1 - (1 - wording) * _none_of(included)


def _guide(guides: Sequence[str], vocabulary: Vocabulary, rarity: Numbers) -> Numbers:
    """The centroid of the curator's description and examples; all zeros if there are none."""
    table = vocabulary.known(
        [(term, weight) for token in guide.split() for term, _, weight in read_page_term(token)]
        for guide in guides
    )
    table.data *= rarity[table.indices]
    return _unit(unit_rows(table).sum(axis=0))


def _feedback(
    vectors: csr_array, hosts: csr_array, match: Numbers, guide: Numbers, standing: Numbers
) -> tuple[Numbers, Numbers, Numbers]:
    """Pseudo-relevance feedback: the best matches, their words, and how far each seed shares those."""
    guided = vectors @ _keywords(guide)
    examples = _best_matches(standing * (match + guided / (guided.max() or 1)), hosts)
    keywords = _keywords(_unit(vectors.T @ examples) + guide)
    return examples > 0, keywords, _similarity(vectors @ keywords, examples)


def _unit(vector: Numbers) -> Numbers:
    return vector / (np.linalg.norm(vector) or 1)


def _keyword_remarks(
    seeds: Sequence[Candidate],
    written: Iterable[csr_array],
    keywords: Numbers,
    best: Numbers,
    guide: Numbers,
    similarity: Numbers,
    vocabulary: Vocabulary,
) -> Iterator[str]:
    columns = [column for column in np.flatnonzero(keywords) if is_telling(vocabulary.spellings[column])]
    known, is_alike = list(vocabulary.columns), similarity > _ALIKE
    title, text = (table[:, columns] for table in written)
    # A word is not shared with the best matches if the seed is the only one of them that has it.
    is_shared = ((title + text).sign().T @ best > 1) | (guide[columns] > 0)
    # Exports leave out a page's text, which may hold a comment that is withheld later. So a word is quoted
    # from it only if the titles of several sites show that word anyway.
    is_public = ((memberships(seeds, "site").T @ title).sign().sum(axis=0) > 1) | (guide[columns] > 0)
    quotable = csr_array(title + text * is_public)
    quotable.eliminate_zeros()
    others = "the best matches or what you described" if guide.any() else "the best matches"
    shared = strongest(quotable, keywords[columns] * is_shared, _KEYWORDS_TRIED)
    for seed, found, alike in zip(seeds, shared, is_alike.tolist(), strict=True):
        words = telling_words(seed, [known[columns[number]] for number in found]) if alike else {}
        yield f"shares {quoted([*words.values()][:_KEYWORDS_SHOWN])} with {others}" if words else ""


def _neighbour_remarks(neighbours: Mapping[str, Numbers]) -> Iterator[str]:
    @cache
    def remark(*good: bool) -> str:
        places = [_NEIGHBOUR_WORDS[kind] for kind, there in zip(neighbours, good, strict=True) if there]
        return f"other links {listed(places)} are often on the topic" if places else ""

    return map(remark, *((means > _GOOD_NEIGHBOURS).tolist() for means in neighbours.values()))


def _measure(value: float, remarks: tuple[str, ...]) -> Measure:
    return Measure(value, "; ".join(filter(None, remarks)) or "little in common with what you described")


def _uses(table: csr_array, phrases: csr_array, sizes: Numbers) -> csr_array:
    """Seeds by phrases: the mean weight of a phrase's terms in this field, where all of them are there."""
    columns = np.unique(phrases.indices)
    part, wanted = table[:, columns], phrases[:, columns].T
    whole = part.sign() @ wanted
    whole.data = (whole.data == sizes[whole.indices]) / sizes[whole.indices]
    return whole * (part @ wanted)


def _confidence(used: Mapping[str, csr_array]) -> csr_array:
    """Seeds by phrases: the probability that the page is about the phrase, as a noisy OR of the fields."""
    chances = (csr_array(_ONE_USE * _FIELD_WEIGHTS[name] * use) for name, use in used.items())
    return reduce(lambda one, other: one + other - one * other, chances)


def _none_of(sure: csr_array) -> Numbers:
    """For each seed, the probability that it is about none of the phrases."""
    logs = sure.copy()
    logs.data = np.log1p(-logs.data)
    return np.exp(logs.sum(axis=1))


def _distinctness(vectors: csr_array, hosts: csr_array) -> Numbers:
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


def _best_matches(matches: Numbers, hosts: csr_array) -> Numbers:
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


def _keywords(centre: Numbers) -> Numbers:
    """The strongest terms. The square root keeps those common to all examples from outweighing the rest."""
    kept = np.argsort(-centre, kind="stable")[:_VOCABULARY]
    weights = np.zeros(len(centre), np.float32)
    weights[kept] = np.sqrt(centre[kept])
    return weights


def _similarity(products: Numbers, examples: Numbers) -> Numbers:
    """Products with the keywords, scaled so that a typical example comes near 1."""
    typical = products @ examples
    return (
        np.tanh(np.arctanh(_TYPICAL_SIMILARITY) * products / typical) if typical else np.zeros(len(products))
    )


def _neighbours(groups: csr_array, values: Numbers) -> Numbers:
    """The mean value of the other seeds in a group, averaged over each seed's groups."""
    shares = 1 / (groups.sum(axis=0) - 1 + _NEIGHBOUR_PRIOR)
    others = groups @ (shares * (groups.T @ values)) - values * (groups @ shares)
    return np.maximum(others, 0) / np.maximum(groups.sum(axis=1), 1)
