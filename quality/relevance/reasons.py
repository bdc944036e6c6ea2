"""The evidence for relevance. It quotes a word as the seed spells it, and only for a field that has it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache

import stopwordsiso

from ...core.models.seeds import Candidate
from ...core.urls import hostname
from ...core.wording import listed, quoted
from .matrices import field_of
from .terms import read_run, terms

_PHRASES_SHOWN, _KEYWORDS_SHOWN = 6, 3


def where_found(seed: Candidate, found: Mapping[str, Sequence[str]], wording: str) -> str:
    """`found` has the curator's phrases in each field. Fields with the same phrases are named together."""
    places: defaultdict[tuple[str, ...], list[str]] = defaultdict(list)
    for field, phrases in found.items():
        text = field_of(seed, field)
        # In scripts without spaces, the characters of a word are terms too.
        whole = [one for one in phrases if len(one) > 1 or "".join(phrases).count(one) == 1]
        places[tuple(_as_written(phrase, text) for phrase in whole[:_PHRASES_SHOWN])].append(field)
    return "; ".join(wording.format(listed(said), listed(fields)) for said, fields in places.items())


def _as_written(phrase: str, text: str) -> str:
    """The phrase if the text has it, or else the text's own forms of its words, which may be apart."""
    if phrase.lower() in text.lower():
        return quoted([phrase])
    forms = list(_own_spellings(terms(phrase), text))
    if not forms or len(forms) > len(phrase.split()):  # in a script without spaces, a term is not a word
        return quoted([phrase])
    return " with ".join(quoted([form]) for form in forms)


def _own_spellings(wanted: Iterable[str], text: str) -> Iterator[str]:
    """How a text spells these terms, since "governor" and "government" are one term."""
    spellings = {term: spelling for term, spelling, _ in reversed(read_run(text))}
    return (spellings[term] for term in dict.fromkeys(wanted) if term in spellings)


def telling_words(seed: Candidate, wanted: Sequence[str]) -> list[str]:
    """The first few of these terms, from its title and text, that say something of its subject."""
    host = hostname(seed.url)
    spellings = _own_spellings(wanted, f"{field_of(seed, 'title')} {field_of(seed, 'text')}")
    # Titles end with their site's name.
    return [word for word in spellings if is_telling(word) and word not in host][:_KEYWORDS_SHOWN]


def is_telling(word: str) -> bool:
    return not word.isdigit() and word not in _stop_words()


@cache
def _stop_words() -> set[str]:
    """Those of every language, since passing over a good word costs nothing here."""
    return stopwordsiso.stopwords(stopwordsiso.langs())
