"""Telling whether a Wikipedia article is on the collection's event. A wrong article is worse than none."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from .relevance.terms import read_page_term, terms

_USED = 0.03  # the share of the pages that must use a name, if the article's title adds one to the topic
_OF_THAT_YEAR = 0.2
_COMMON = 0.2  # a word that titles put in lower case more often than this is no name
_HALLMARK, _FEWEST_SITES = 0.5, 3  # a word in the titles of this share of the sites marks the event
_FEW_PAGES = 50  # so few may well lack a word of the right title
_AFTER_A_YEAR = re.compile(r"(?<=\d{4})(?:[年년]|[-\u2013]\d\d\b)")
_SHORTEST_ROOT = 4
_SHORTEST_OPENING, _LONGEST_OPENING = 40, 700  # characters
_LONG_ENOUGH = 1500  # characters; a shorter article may well leave out what the pages all say


@dataclass(frozen=True, slots=True)
class SharedPage:
    key: str
    site: str
    title: str
    terms: str  # as they are stored
    years: Collection[int] = ()  # when it was published, and shared


class Evidence:
    """What the topic and the collection's own pages say about the event."""

    def __init__(self, topic: str, pages: Sequence[SharedPage]) -> None:
        self._topic = set(terms(topic))
        self._years = set(filter(_is_year, self._topic))
        self._words = self._topic - self._years
        self._keys, self._uses, self._count = set[str](), Counter[str](), 0
        self._in_titles, self._in_lower_case = Counter[str](), Counter[str]()
        title_sites, sites = defaultdict[str, set[str]](set), set[str]()
        self._few_sites = {page.site for page in pages} if len(pages) <= _FEW_PAGES else set[str]()
        self._is_dated = any(page.years for page in pages)
        for page in pages:
            titled = set(terms(page.title))
            used = titled | _terms_in(page.terms)
            if 2 * len(used & self._words) > len(self._words):
                self._count += 1
                self._keys.add(page.key)
                sites.add(page.site)
                self._in_titles.update(titled)
                self._in_lower_case.update(_lower_case_terms(page.title))
                # Pages are also shared in the year after an event, and the year before a planned one.
                self._uses.update(used | {str(year + step) for year in page.years for step in (-1, 0, 1)})
                for term in titled - self._topic:
                    title_sites[term].add(page.site)
        least = max(_FEWEST_SITES, _HALLMARK * len(sites))
        self._hallmarks = {term: len(using) for term, using in title_sites.items() if len(using) >= least}

    def is_exact(self, title: str) -> bool:
        return _title_terms(title) == self._topic

    def suits(self, title: str, redirect: str = "") -> bool:
        """Whether the title has some of the topic's words, and adds nothing that the pages rule out."""
        own = _title_terms(title)
        is_wider = len(own) == 1 or "," in title  # "Flood", or "Millbrook, Ohio"
        if not (own & self._words or self.is_exact(redirect)) or (is_wider and not own >= self._words):
            return False
        doubts = self._doubts(title)
        years = set(filter(_is_year, doubts))
        is_of_another_year = years and (self._years or self._is_dated or doubts > years)
        return not doubts or (bool(self._few_sites) and not is_of_another_year)

    def promise(self, title: str) -> tuple[bool, float]:
        """A key that sorts the likeliest titles first. An event's is shorter than those of its parts."""
        own = _title_terms(title)
        return bool(self._doubts(title)), len(own) if own >= self._topic else math.inf

    def agrees_with(
        self, title: str, redirect: str, text: str, pages: Collection[str] = (), sites: Collection[str] = ()
    ) -> bool:
        """Whether the article is on the topic's event. `pages` and `sites` are what it cites."""
        if self._doubts(title) and self._few_sites.isdisjoint(sites):
            return False
        if not self._has_the_topic(title, redirect, text):
            return False
        if not self._keys.isdisjoint(pages):
            return True
        own, said = _title_terms(title), set(terms(f"{title} {text}"))
        if len(own) == 1 or (len(self._topic) == 1 and own.isdisjoint(self._hallmarks)):
            return False  # one word alone does not say which event is meant
        missing = sum(count for term, count in self._hallmarks.items() if term not in said)
        return len(text) < _LONG_ENOUGH or not missing or 2 * missing < sum(self._hallmarks.values())

    def best(self, articles: Mapping[str, Collection[str]]) -> str | None:
        """Of articles that agree, by title with the keys of what they cite: the one that cites most pages.

        The first wins a tie. One on a part of the event, such as its inquiry, yields to that on all of it.
        """
        named = {title: _title_terms(title) for title in articles if not self._doubts(title)}
        whole = [own for own in named.values() if own >= self._topic]
        main = [title for title, own in named.items() if not any(other < own for other in whole)] or articles
        return max(main, key=lambda title: len(self._keys.intersection(articles[title])), default=None)

    def _doubts(self, title: str) -> set[str]:
        """What the title adds to the topic that the pages do not bear out."""
        own = _title_terms(title)
        years = set(filter(_is_year, own))
        unknown = {term for term in own - self._topic - years if not self._is_used(term)}
        if unknown <= self._other_nouns(title) and len(unknown) <= min(1, len(self._words - own)):
            unknown.clear()
        is_of_the_time = years & self._years if self._years else any(map(self._is_of_year, years))
        return unknown if is_of_the_time else unknown | years

    def _has_the_topic(self, title: str, redirect: str, text: str) -> bool:
        own = _title_terms(title)
        first = next((line for line in text.splitlines() if len(line) >= _SHORTEST_OPENING), text)
        opening, nouns = own.union(terms(first[:_LONGEST_OPENING])), self._other_nouns(title)
        if self._years and any(map(_is_year, opening)) and not self._years & opening:
            return False
        lacking = self._words - opening - set(terms(redirect) if nouns else ())
        # A title that adds a name or a year is of one event, which it may call by other common nouns.
        if own - self._words - nouns and 2 * len(own & self._words) > len(self._words):
            lacking = {
                term for term in lacking if self._in_lower_case[term] <= _COMMON * self._in_titles[term]
            }
        return len(lacking) <= len(self._words) // 4

    def _other_nouns(self, title: str) -> set[str]:
        """Titles are in sentence case, and one common noun may stand for another: epidemic for outbreak."""
        return _lower_case_terms(title) - self._topic

    def _is_of_year(self, year: str) -> bool:
        return self._uses[year] >= max(1, _OF_THAT_YEAR * self._count)

    def _is_used(self, term: str) -> bool:
        """The pages may say "North" where the title says "Northern"."""
        roots = (term[:length] for length in range(min(len(term), _SHORTEST_ROOT), len(term) + 1))
        return max(self._uses[root] for root in roots) >= max(1, _USED * self._count)


def _title_terms(title: str) -> set[str]:
    return set(terms(_AFTER_A_YEAR.sub(" ", title)))


def _lower_case_terms(title: str) -> set[str]:
    return set(terms(" ".join(filter(str.islower, title.split()))))


def _is_year(term: str) -> bool:
    return len(term) == 4 and term.isdigit()


def _terms_in(kept: str) -> set[str]:
    return {term for token in kept.split() for term, _, _ in read_page_term(token)}
