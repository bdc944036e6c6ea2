"""Telling whether a Wikipedia article is on the collection's event. A wrong article is worse than none."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from .relevance.terms import read_page_term, terms

_USED = 0.03  # the share of the pages that must use a name, if the article's title adds one to the topic
_OF_THAT_YEAR = 0.2
_HALLMARK, _FEWEST_SITES = 0.5, 3  # a word in the titles of this share of the sites marks the event
_YEAR_SIGN = re.compile(r"(?<=\d{4})[年년]")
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

    def __init__(self, topic: str, pages: Iterable[SharedPage]) -> None:
        self._topic = set(terms(topic))
        self._years = set(filter(_is_year, self._topic))
        self._words = self._topic - self._years
        self._keys, self._uses, self._count = set[str](), Counter[str](), 0
        self._title_sites, self._sites = defaultdict[str, set[str]](set), set[str]()
        for page in pages:
            titled = set(terms(page.title))
            used = titled | _terms_in(page.terms)
            if 2 * len(used & self._words) > len(self._words):
                self._count += 1
                self._keys.add(page.key)
                self._sites.add(page.site)
                # Pages are also shared in the year after an event, and the year before a planned one.
                self._uses.update(used | {str(year + step) for year in page.years for step in (-1, 0, 1)})
                for term in titled - self._topic:
                    self._title_sites[term].add(page.site)

    def is_exact(self, title: str) -> bool:
        return set(terms(title)) == self._topic

    def suits(self, title: str) -> bool:
        """Whether the title has some of the topic's words, and adds only what the pages bear out."""
        own = set(terms(_YEAR_SIGN.sub(" ", title)))
        is_wider = len(own) == 1 or "," in title  # "Flood", or "Flint, Michigan"
        if not own & self._words or (is_wider and not own >= self._words):
            return False
        years = set(filter(_is_year, own))
        if years and not (years & self._years if self._years else any(map(self._is_of_year, years))):
            return False
        unknown = {term for term in own - self._topic - years if not self._is_used(term)}
        return unknown <= self._other_nouns(title) and len(unknown) <= min(1, len(self._words - own))

    def agrees_with(self, title: str, redirect: str, text: str) -> bool:
        """Whether the article opens with the topic's words, and says what the pages' titles mostly say."""
        own, said = set(terms(title)), set(terms(f"{title} {text}"))
        first = next((line for line in text.splitlines() if len(line) >= _SHORTEST_OPENING), text)
        opening = own.union(terms(first[:_LONGEST_OPENING]))
        if nouns := self._other_nouns(title):
            # A title that adds a name or a year is of one event. "Ebola virus disease" is of a wider subject.
            is_of_one_event = own - self._topic - nouns and 2 * len(own & self._words) > len(self._words)
            opening.update(terms(redirect), said if is_of_one_event else ())
        if len(self._topic - opening) > len(self._topic) // 4:
            return False
        least = max(_FEWEST_SITES, _HALLMARK * len(self._sites))
        hallmarks = {term: len(sites) for term, sites in self._title_sites.items() if len(sites) >= least}
        missing = sum(sites for term, sites in hallmarks.items() if term not in said)
        return len(text) < _LONG_ENOUGH or not missing or 2 * missing < sum(hallmarks.values())

    def best(self, articles: Mapping[str, Collection[str]]) -> str | None:
        """Of articles that agree, by title with the keys of what they cite: the one that cites most pages.

        The first wins a tie. One on a part of the event, such as a cup's final, yields to that on all of it.
        """
        named = {title: set(terms(title)) for title in articles}
        whole = [own for own in named.values() if own >= self._topic]
        main = (title for title, own in named.items() if not any(other < own for other in whole))
        return max(main, key=lambda title: len(self._keys.intersection(articles[title])), default=None)

    def _other_nouns(self, title: str) -> set[str]:
        """Titles are in sentence case, and one common noun may stand for another: epidemic for outbreak."""
        return set(terms(" ".join(filter(str.islower, title.split())))) - self._topic

    def _is_of_year(self, year: str) -> bool:
        return self._uses[year] >= max(1, _OF_THAT_YEAR * self._count)

    def _is_used(self, term: str) -> bool:
        """The pages may say "West" where the title says "Western"."""
        roots = (term[:length] for length in range(min(len(term), _SHORTEST_ROOT), len(term) + 1))
        return max(self._uses[root] for root in roots) >= max(1, _USED * self._count)


def _is_year(term: str) -> bool:
    return len(term) == 4 and term.isdigit()


def _terms_in(kept: str) -> set[str]:
    return {term for token in kept.split() for term, _, _ in read_page_term(token)}
