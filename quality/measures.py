"""The Collection Characterizing Suite's measures (None where not known), and how two collections differ."""

import heapq
import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from itertools import pairwise
from math import sqrt
from statistics import median
from typing import Any

from ..core.models.social import PostClass
from ..core.urls import hostname
from .relevance.terms import spelled_terms, terms, without_urls, words

Measures = dict[str, Any]

PAGES_SAMPLED = 500
CHARACTERS_READ = 5_000
_LISTED = 10
_HIGHEST_GRADE = 20
_VECTOR = {
    "content_diversity": ("words", "names"),
    "source_diversity": ("pages", "hosts", "domains"),
    "exposure": ("archived", "shared_again"),
}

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
class Member:
    """A seed. For a line of a seed list, only the first three fields are known."""

    url: str
    site: str
    keys: Sequence[str]  # its own key, then those of the pages that redirect to it
    posts: Sequence[Sequence[str]] = ()  # the classes of each post that shares it
    published: str | None = None
    has_text: bool = False
    archived: bool | None = None

    @property
    def seed(self) -> str:
        return self.keys[0]


@dataclass(frozen=True, slots=True, kw_only=True)
class TextStatistics:
    """What is measured of one page's text."""

    terms: Mapping[str, int]
    phrases: frozenset[tuple[str, ...]]
    names: frozenset[str]
    years: frozenset[str]
    grade: float | None


def by_post_class(members: Sequence[Member]) -> dict[str, list[Member]]:
    """A seed is in every class that it was seen in."""
    groups = {name.value: [m for m in members if any(name in post for post in m.posts)] for name in PostClass}
    return {name: group for name, group in groups.items() if group}


def text_sample(members: Iterable[Member]) -> list[str]:
    """The seeds whose keys hash lowest: as good as random, and the same on every run."""
    seeds = (member.seed for member in members if member.has_text)
    return heapq.nsmallest(PAGES_SAMPLED, seeds, key=lambda seed: blake2b(seed.encode()).digest())


def measure(
    members: Sequence[Member], statistics: Mapping[str, TextStatistics], post_class: str = ""
) -> Measures:
    """`statistics` covers the members' `text_sample`. With a `post_class`, only its posts count as shares."""
    pages = [statistics[seed] for seed in text_sample(members) if seed in statistics]
    hosts = Counter(hostname(member.url).removeprefix("www.") for member in members)
    shares = [sum(not post_class or post_class in post for post in member.posts) for member in members]
    shares = [count for count in shares if count]
    looked_up = [member.archived for member in members if member.archived is not None]
    grades = [page.grade for page in pages if page.grade is not None]
    return {
        "seeds": len(members),
        "pages_with_text": sum(member.has_text for member in members),
        "pages_sampled": len(pages),
        "topic_distribution": frequent_phrases(pages) if pages[1:] else None,
        "source_distribution": _commonest(hosts, len(members)),
        "content_diversity": {
            "words": content_diversity([page.terms for page in pages]),
            "names": name_diversity([page.names for page in pages]),
        },
        "temporal_distribution": _temporal(members, pages),
        "source_diversity": {
            "pages": source_diversity(len(shares), sum(shares)),
            "hosts": source_diversity(len(hosts), len(members)),
            "domains": source_diversity(len({member.site for member in members}), len(members)),
        },
        "exposure": {
            "looked_up": len(looked_up),
            "archived": _ratio(sum(looked_up), len(looked_up)),
            "shared_again": _ratio(sum(count > 1 for count in shares), len(shares)),
        },
        "audience": {"graded": len(grades), "grade": median(grades) if grades else None},
    }


def source_diversity(distinct: int, total: int) -> float | None:
    return (distinct - 1) / max(total - 1, 1) if total else None


def _temporal(members: Sequence[Member], pages: Sequence[TextStatistics]) -> Measures:
    days = sorted(member.published[:10] for member in members if member.published)
    years = Counter(day[:4] for day in days)
    return {
        "dated": len(days),
        "earliest": days[0] if days else None,
        "median": days[(len(days) - 1) // 2] if days else None,
        "latest": days[-1] if days else None,
        "published": {year: count / len(days) for year, count in years.items()} or None,
        "mentioned": _commonest(Counter(year for page in pages for year in page.years), len(pages)),
    }


def _commonest(counts: Counter[str], total: int) -> dict[str, float] | None:
    top = heapq.nsmallest(_LISTED, counts, key=lambda name: (-counts[name], name))
    return {name: counts[name] / total for name in top} if total else None


def page_overlap(here: Sequence[Member], there: Sequence[Member]) -> dict[str, Any]:
    """Two URLs count as one page if either collection saw one redirect to the other."""
    leads_to = {key: member.seed for member in (*there, *here) for key in member.keys[1:]}
    for member in here:  # if the two saw a redirect in opposite directions, keep this collection's
        if member.keys[1:] and leads_to.get(member.seed) in member.keys:
            del leads_to[member.seed]
    ours, theirs = ({leads_to.get(m.seed, m.seed): m.url for m in side} for side in (here, there))
    return _overlap(ours, theirs)


def site_overlap(here: Sequence[Member], there: Sequence[Member]) -> dict[str, Any]:
    ours, theirs = ({member.site: member.site for member in side} for side in (here, there))
    return _overlap(ours, theirs)


def _overlap(here: dict[str, str], there: dict[str, str]) -> dict[str, Any]:
    both = len(here.keys() & there.keys())
    return {
        "here": len(here),
        "there": len(there),
        "both": both,
        "jaccard": _ratio(both, len(here) + len(there) - both),
        "overlap": _ratio(both, min(len(here), len(there))),
        "novelty_here": _ratio(len(here) - both, len(here)),
        "novelty_there": _ratio(len(there) - both, len(there)),
        "only_here": [name for key, name in here.items() if key not in there],
        "only_there": [name for key, name in there.items() if key not in here],
    }


def distance(here: Measures, there: Measures) -> dict[str, Any]:
    """The Euclidean distance over the measures that both sides know, scaled to lie from 0 to 1."""
    ours, theirs = _vector(here), _vector(there)
    over = [name for name in ours if name in theirs]
    squares = sum((ours[name] - theirs[name]) ** 2 for name in over)
    return {"value": sqrt(squares / len(over)) if over else None, "over": over}


def _vector(measures: Measures) -> dict[str, float]:
    values = {f"{name}.{part}": measures[name][part] for name, parts in _VECTOR.items() for part in parts}
    if (grade := measures["audience"]["grade"]) is not None:
        values["audience.grade"] = min(max(grade / _HIGHEST_GRADE, 0), 1)
    return {name: value for name, value in values.items() if value is not None}


def _ratio(part: int, whole: int) -> float | None:
    return part / whole if whole else None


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
    jaccard = shared / (sizes + sizes[:, None] - shared)
    overlap = shared / numpy.minimum(sizes, sizes[:, None])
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
