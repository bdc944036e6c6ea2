"""The evidence for relevance. It quotes a word as the seed spells it, and only for a field that has it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from functools import cache
from itertools import islice

import stopwordsiso

from ...core.models.seeds import Candidate
from ...core.urls import hostname
from ...core.wording import listed, quoted
from .matrices import field_of
from .terms import spellings, terms, words

_PHRASES_SHOWN = 6
_ONLY_STOP_WORDS = "only very common words of the topic"
# The library's English list also has words that name events, such as "fire" and "world".
_ENGLISH_STOP_WORDS = """
    above across against along amid among around because before behind being below beside between beyond both
    despite down during each every inside near nor off onto other outside per same should since such
    through throughout toward towards under until upon versus very via vs where whether whom whose within
    without
"""
_TITLES_FOR_LANGUAGE = 50
_TITLE_PARTS = re.compile(r" (?:[-–—|·•»]|::|--) ")
_LONGEST_SITE_NAME = 6  # words


def where_found(seed: Candidate, found: Mapping[str, Sequence[str]], wording: str, unsaid: Set[str]) -> str:
    """`found` has the curator's phrases in each field. Fields with the same phrases are named together."""
    places: defaultdict[tuple[str, ...], list[str]] = defaultdict(list)
    for field, phrases in found.items():
        # In scripts without spaces, the characters of a word are terms too.
        whole = (one for one in phrases if len(one) > 1 or "".join(phrases).count(one) == 1)
        if shown := [one for one in whole if one not in unsaid][:_PHRASES_SHOWN]:
            text = field_of(seed, field)
            places[tuple(_as_written(phrase, text) for phrase in shown)].append(field)
    said = "; ".join(wording.format(listed(phrases), listed(fields)) for phrases, fields in places.items())
    return said or _ONLY_STOP_WORDS


def _as_written(phrase: str, text: str) -> str:
    """The phrase if the text has it, or else the text's own forms of its words, which may be apart."""
    if phrase.lower() in text.lower():
        return quoted([phrase])
    forms = spellings(text, terms(phrase)).values()
    if not forms or len(forms) > len(phrase.split()):  # in a script without spaces, a term is not a word
        return quoted([phrase])
    return " with ".join(quoted([form]) for form in forms)


def topics_stop_words(topic_words: Iterable[str], seeds: Sequence[Candidate]) -> set[str]:
    return {word for word in topic_words if word in _ENGLISH_STOP_WORDS.split() or _is_foreign(word, seeds)}


def _is_foreign(word: str, seeds: Sequence[Candidate]) -> bool:
    """Whether it is a stop word in the language of the titles that use it, as "war" is in German ones."""
    lists = {language: stopwordsiso.stopwords(language) for language in stopwordsiso.langs()}
    if not (languages := {language for language in lists if word in lists[language]} - {"en"}):
        return False
    titles = (re.findall(r"\w+", seed.title.lower()) for seed in seeds if seed.title)
    using = islice((title for title in titles if word in title), _TITLES_FOR_LANGUAGE)
    uses = Counter(other for title in using for other in title if other != word)
    fits = {language: sum(uses[other] for other in lists[language] & uses.keys()) for language in lists}
    return max(fits[language] for language in languages) >= max(1, *fits.values())


def telling_words(seed: Candidate, wanted: Sequence[str]) -> dict[str, str]:
    """The seed's own spellings of those of these terms that are neither stop words nor its site's name."""
    if not wanted:
        return {}
    title = field_of(seed, "title")
    own = spellings(" ".join((title, field_of(seed, "text"), field_of(seed, "URL"))), wanted)
    *start, end = _TITLE_PARTS.split(title)
    host, name = hostname(seed.url), terms(end) if start and len(end.split()) <= _LONGEST_SITE_NAME else ()
    return {
        term: word for term, word in own.items() if is_telling(word) and not (word in host or term in name)
    }


def is_telling(word: str) -> bool:
    return not word.isdigit() and word not in _stop_words()


@cache
def _stop_words() -> set[str]:
    """Those of every language, since passing over a good word costs nothing here. URLs leave out accents."""
    listed_words = stopwordsiso.stopwords(stopwordsiso.langs())
    return listed_words | set(words(" ".join(word for word in listed_words if word.isalpha())))
