"""The relevance proxy: how far a seed is about the topic."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.sparse import csr_array

from ...core.models.reference_data import TopicSpec
from ...core.models.seeds import Candidate, Measure
from ...core.wording import listed, quoted
from . import signals
from .matrices import (
    Numbers,
    Vocabulary,
    host,
    memberships,
    real_shares,
    strongest,
    unit_rows,
    unit_vectors,
    width,
)
from .terms import page_terms, read_page_term, read_run, terms

# A seed's own score is its match with the topic's words, and its similarity to the best matches.
_MATCH_SHARE = 0.4
# Its relevance is its own score, and the mean score of its neighbours in each kind of group.
_OWN_SHARE = 0.55
_NEIGHBOUR_SHARES = {"in its threads": 0.25, "in the same posts": 0.1, "to its site": 0.1}
_PHRASES_SHOWN, _KEYWORDS_SHOWN = 6, 3
_ALIKE, _MARKED_DOWN, _GOOD_NEIGHBOURS = 0.2, 0.9, 0.25


@dataclass(frozen=True, slots=True)
class _Found:
    """Where the seeds use some of the curator's words or phrases."""

    confidence: csr_array  # seeds by phrases
    columns: Sequence[int]  # of the phrases' terms
    remarks: list[str]  # for each seed; empty if it uses none


def measure_relevance(seeds: Sequence[Candidate], spec: TopicSpec) -> list[Measure]:
    topic_words = {spelling: {term} for term, spelling in _spellings(spec.topic).items()}
    guides = [found for text in (spec.description, *spec.examples) if (found := page_terms(text))]
    if not seeds or not (topic_words or guides or _phrases(spec.include)):
        return [Measure(None, "the collection has no topic words")] * len(seeds)
    vocabulary = Vocabulary()
    fields = vocabulary.fields(seeds, signals.FIELD_WEIGHTS)
    topic = _find(topic_words, fields, vocabulary, "{} in its {}")
    included = _find(_phrases(spec.include), fields, vocabulary, "{}, which you include, in its {}")
    excluded = _find(_phrases(spec.exclude), fields, vocabulary, "marked down for {} in its {}")
    vectors, rarity = unit_vectors(fields, signals.FIELD_WEIGHTS)
    written = fields["title"], fields["text"]
    del fields

    hosts = memberships([host(seed)] for seed in seeds)
    distinctness, allowed = signals.distinctness(vectors, hosts), signals.none_of(excluded.confidence)
    match = _match(topic.confidence, included.confidence)
    guide = _guide(guides, vocabulary, rarity)
    keywords, similarity = _feedback(vectors, hosts, match, guide, distinctness * allowed)
    own = distinctness * (_MATCH_SHARE * match + (1 - _MATCH_SHARE) * similarity)
    neighbours = {name: signals.neighbours(groups, own * allowed) for name, groups in _groups(seeds)}
    values = allowed * (
        _OWN_SHARE * own + sum(_NEIGHBOUR_SHARES[name] * neighbours[name] for name in neighbours)
    )

    keywords[[*topic.columns, *included.columns]] = 0
    remarks = zip(
        [said or "none of the topic's words" * bool(topic_words) for said in topic.remarks],
        included.remarks,
        _keyword_remarks(written, keywords * rarity, similarity, vocabulary),
        _neighbour_remarks(neighbours),
        _remark("marked down as one of many similar pages on its site", distinctness < _MARKED_DOWN),
        excluded.remarks,
        strict=True,
    )
    return list(map(cache(_measure), values.clip(0, 1).round(6).tolist(), remarks))


def _spellings(text: str) -> dict[str, str]:
    return {term: spelling for term, spelling, _ in read_run(text)}


def _phrases(texts: Iterable[str]) -> dict[str, set[str]]:
    return {text.strip(): found for text in texts if (found := set(terms(text)))}


def _find(
    phrases: Mapping[str, set[str]], fields: Mapping[str, csr_array], vocabulary: Vocabulary, wording: str
) -> _Found:
    wanted = vocabulary.known([(term, 1) for term in sorted(phrase)] for phrase in phrases.values())
    sizes = np.array([len(phrase) for phrase in phrases.values()], float)
    used = {name: signals.uses(table, wanted, sizes) for name, table in fields.items()}
    confidence = signals.confidence(used)
    names = list(phrases)

    @cache
    def remark(found: tuple[int, ...], *places: bool) -> str:
        said = [names[number] for number in sorted(found)]
        # In scripts without spaces, the characters of a word are terms too.
        longest = [one for one in said if len(one) > 1 or "".join(said).count(one) == 1]
        where = [name for name, there in zip(used, places, strict=True) if there]
        return wording.format(quoted(longest), listed(where)) if found else ""

    found = map(tuple, strongest(confidence, np.ones(len(names)), _PHRASES_SHOWN))
    places = ((use.sum(axis=1) > 0).tolist() for use in used.values())
    return _Found(confidence, wanted.indices.tolist(), list(map(remark, found, *places)))


def _match(topic: csr_array, included: csr_array) -> Numbers:
    """The topic's words count together, and each included phrase by itself."""
    # Take the square root, because most pages on an event use only some of the words that name it.
    wording = np.sqrt(topic.sum(axis=1) / max(1, width(topic)))
    return 1 - (1 - wording) * signals.none_of(included)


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
) -> tuple[Numbers, Numbers]:
    """Pseudo-relevance feedback: the words of the best matches, and how far each seed shares them."""
    guided = vectors @ signals.keywords(guide)
    examples = signals.best_matches(standing * (match + guided / (guided.max() or 1)), hosts)
    keywords = signals.keywords(_unit(vectors.T @ examples) + guide)
    return keywords, signals.similarity(vectors @ keywords, examples)


def _unit(vector: Numbers) -> Numbers:
    return vector / (np.linalg.norm(vector) or 1)


def _groups(seeds: Sequence[Candidate]) -> Iterator[tuple[str, csr_array]]:
    threads = ([share.thread_id for share in real_shares(seed)] for seed in seeds)
    posts = ([share.post_id for share in real_shares(seed)] for seed in seeds)
    sites = ([seed.site or host(seed)] for seed in seeds)
    return zip(_NEIGHBOUR_SHARES, map(memberships, (threads, posts, sites)), strict=True)


def _keyword_remarks(
    written: Iterable[csr_array], keywords: Numbers, similarity: Numbers, vocabulary: Vocabulary
) -> Iterator[str]:
    telling = keywords * [not spelling.isdigit() for spelling in vocabulary.spellings]
    columns = np.flatnonzero(telling)
    spellings = [vocabulary.spellings[column] for column in columns]
    title, text = (table[:, columns] for table in written)
    shared = strongest(title + text, telling[columns], _KEYWORDS_SHOWN)
    for found, alike in zip(shared, (similarity > _ALIKE).tolist(), strict=True):
        words = [spellings[number] for number in found] if alike else []
        yield f"shares {quoted(words)} with the best matches" if words else ""


def _neighbour_remarks(neighbours: Mapping[str, Numbers]) -> Iterator[str]:
    @cache
    def remark(*good: bool) -> str:
        places = [name for name, there in zip(neighbours, good, strict=True) if there]
        return f"other links {listed(places)} are often on the topic" if places else ""

    return map(remark, *((means > _GOOD_NEIGHBOURS).tolist() for means in neighbours.values()))


def _remark(text: str, where: Numbers) -> list[str]:
    return [text if there else "" for there in where.tolist()]


def _measure(value: float, remarks: tuple[str, ...]) -> Measure:
    return Measure(value, "; ".join(filter(None, remarks)) or "little in common with what you described")
