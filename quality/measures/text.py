"""The measures of a collection that need its pages' text."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from ..relevance.terms import spelled_terms, terms, without_urls, words

_PHRASES_SHOWN = 10
_CLAUSE_END = re.compile(r"[.,;:!?()\[\]|\n“”\"—–。，、]")
_YEAR = re.compile(r"(?<![\d.,$€£])(?:19|20)\d\d(?![.,]?\d)")
# Capitalised words inside a sentence: the nearest thing to named entities that needs no language model.
_NAME = re.compile(r"(?<=[a-zß-ÿа-я,] )[A-ZÀ-ÞА-Я][^\W\d_]+(?: [A-ZÀ-ÞА-Я][^\W\d_]+)*")
_SAME_NAMES = 0.27
_SENTENCE_END = re.compile(r"(?<!\b[A-Z])(?<!\b[MD][rs])(?<!\bMrs)[.!?]{1,20}[\"”’')]*(?=\s+[^a-z\s]|\s*$)")
_ENGLISH_WORD = re.compile(r"[a-z]+(?:['’][a-z]+)?")
_SYLLABLE = re.compile(r"[aeiouy]+")
_SILENT_ENDING = re.compile(r"(?:[^aeiouyl]|[aeiouy]l)e$|[^aeiouytd]ed$|[^aeiouyscxzghl]es$")
_ENGLISH_SIGNS = frozenset({"the", "and", "of", "to", "that", "with"})
_FEWEST_WORDS = 100
_LONGEST_SENTENCE = 100  # words; more is a menu or a table


@dataclass(frozen=True, slots=True, kw_only=True)
class TextStatistics:
    """What is measured of one page's text."""

    terms: Mapping[str, int]
    phrases: frozenset[tuple[str, ...]]
    names: frozenset[str]
    years: frozenset[str]
    grade: float | None


def text_statistics(text: str) -> TextStatistics:
    text = without_urls(text)
    return TextStatistics(
        terms=Counter(terms(text)),
        phrases=frozenset(phrase for clause in _CLAUSE_END.split(text) for phrase in _phrases(clause)),
        names=frozenset(_NAME.findall(text)),
        years=frozenset(_YEAR.findall(text)),
        grade=reading_grade(text),
    )


def _phrases(clause: str) -> list[tuple[str, ...]]:
    """Two or three words with no function word among them, or a pair of characters of an unspaced script."""
    said, found = words(clause), []
    spelled = [spelled_terms(word) for word in said]
    is_word = [len(pieces) == 1 for pieces in spelled]
    for start, (first, second) in enumerate(pairwise(is_word)):
        if first and second and not (said[start] + said[start + 1]).isdigit():
            found.append(tuple(said[start : start + 2]))
            if is_word[start + 2 : start + 3] == [True]:
                found.append(tuple(said[start : start + 3]))
    return found + [(pair,) for pieces in spelled if pieces[1:] for pair, _ in pieces if len(pair) == 2]


def frequent_phrases(pages: Sequence[TextStatistics]) -> dict[str, float]:
    """The share of pages with each phrase. A phrase that mostly occurs within a longer one is left out."""
    counts = Counter(phrase for page in pages for phrase in page.phrases)
    recurring = [phrase for phrase, count in counts.items() if count > 1]
    parts = {
        part
        for phrase in recurring
        for part in pairwise(phrase)
        if len(phrase) == 3 and counts[phrase] * 3 >= counts[part] * 2
    }
    ordered = sorted(set(recurring) - parts, key=lambda phrase: (-counts[phrase], phrase))
    return {" ".join(phrase): counts[phrase] / len(pages) for phrase in ordered[:_PHRASES_SHOWN]}


def content_diversity(pages: Sequence[Mapping[str, int]]) -> float | None:
    """1 minus the root mean square of the cosines between pages."""
    if len(pages := [page for page in pages if page]) < 2:
        return None
    products = _products(pages)
    lengths = products.diagonal() ** 0.5
    return _diversity(products / lengths / lengths[:, None])


def name_diversity(pages: Sequence[Collection[str]]) -> float | None:
    """As `content_diversity`, but two pages have similarity 1 if they share enough names, or else 0."""
    import numpy

    if len(pages := [page for page in pages if page]) < 2:
        return None
    shared = _products([dict.fromkeys(page, 1) for page in pages])
    sizes = shared.diagonal()
    jaccard, overlap = (
        shared / (sizes + sizes[:, None] - shared),
        shared / numpy.minimum(sizes, sizes[:, None]),
    )
    return _diversity((0.4 * jaccard + 0.6 * overlap >= _SAME_NAMES).astype(float))


def _products(pages: Sequence[Mapping[str, int]]) -> Any:
    from scipy.sparse import csr_array

    columns: dict[str, int] = {}
    cells = [
        (float(count), row, columns.setdefault(term, len(columns)))
        for row, page in enumerate(pages)
        for term, count in page.items()
    ]
    counts, *places = zip(*cells, strict=True)
    matrix = csr_array((counts, tuple(places)))
    return (matrix @ matrix.T).toarray()


def _diversity(similarities: Any) -> float:
    size = len(similarities)
    similarities[range(size), range(size)] = 0
    return max(0.0, 1 - float((similarities**2).sum() / (size * (size - 1))) ** 0.5)


def reading_grade(text: str) -> float | None:
    """The mean of the Flesch-Kincaid, Coleman-Liau and Automated Readability grades. English only."""
    # What follows a line's last full stop is a heading or a caption.
    pieces = (piece for line in text.split("\n") for piece in _SENTENCE_END.split(line)[:-1])
    sentences = [_ENGLISH_WORD.findall(piece.lower()) for piece in pieces]
    sentences = [sentence for sentence in sentences if 0 < len(sentence) <= _LONGEST_SENTENCE]
    said = [word for sentence in sentences for word in sentence]
    if len(said) < _FEWEST_WORDS or sum(word in _ENGLISH_SIGNS for word in said) < 0.06 * len(said):
        return None
    length = len(said) / len(sentences)
    letters, syllables = sum(map(len, said)) / len(said), sum(map(_syllables, said)) / len(said)
    flesch_kincaid = 0.39 * length + 11.8 * syllables - 15.59
    coleman_liau = 5.88 * letters - 29.6 / length - 15.8
    automated = 4.71 * letters + 0.5 * length - 21.43
    return (flesch_kincaid + coleman_liau + automated) / 3


def _syllables(word: str) -> int:
    return max(1, len(_SYLLABLE.findall(word)) - bool(_SILENT_ENDING.search(word)))
