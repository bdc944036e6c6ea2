"""What a search of blog posts asks for, and the passage that shows why a post was found.

Each term becomes one pattern that DuckDB and Python read alike, so what is found is what is marked.
A term matches inside words too, which is what languages without spaces need.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from markupsafe import Markup, escape

from ...core.wording import printable
from ..markup import shortened

_TERM = re.compile(r'(tag:)?(?:"([^"]*)"?|([^\s"]+))', re.IGNORECASE)
_QUOTES = str.maketrans(dict.fromkeys("“”„«»「」", '"'))
_ACCENTS = "[\u0300-\u036f]*"
_APOSTROPHES = "'’"
_LAST_ACCENTED_LETTER = 0x1FFF
_LONGEST_SEARCH = 300
_BEFORE, _SNIPPET = 60, 220


@dataclass(frozen=True, slots=True)
class Search:
    patterns: list[str]
    tags: list[str]


def parse_search(text: str) -> Search:
    """Words, "phrases" and tag:name. A post must have them all."""
    text = unicodedata.normalize("NFC", printable(text)[:_LONGEST_SEARCH]).translate(_QUOTES)
    terms = dict.fromkeys((tag, (phrase or word).strip()) for tag, phrase, word in _TERM.findall(text))
    return Search(
        patterns=[_pattern(term) for tag, term in terms if term and not tag],
        tags=[term for tag, term in terms if term and tag],
    )


def _pattern(term: str) -> str:
    return "[\\s\u00a0\u3000]+".join("".join(map(_letter, word)) for word in term.split())


def _letter(letter: str) -> str:
    """A plain letter finds its accented forms too; an accented one finds only itself."""
    if letter in _APOSTROPHES:
        return f"[{_APOSTROPHES}]"
    if accented := _accented_forms().get(letter.lower()):
        return f"[{letter}{accented}]{_ACCENTS}"
    decomposed = unicodedata.normalize("NFD", letter)
    return re.escape(letter) if decomposed == letter else f"(?:{letter}|{re.escape(decomposed)})"


@cache
def _accented_forms() -> dict[str, str]:
    forms: defaultdict[str, str] = defaultdict(str)
    for letter in map(chr, range(_LAST_ACCENTED_LETTER + 1)):
        base, *marks = unicodedata.normalize("NFD", letter)
        if marks and base.isalpha() and re.fullmatch(_ACCENTS, "".join(marks)):
            forms[base.lower()] += letter
    return dict(forms)


def marked(text: str, patterns: Sequence[str]) -> Markup:
    text = printable(text)
    if not patterns:
        return escape(text)
    parts = re.split(f"({'|'.join(patterns)})", text, flags=re.IGNORECASE)
    return Markup("").join(
        Markup("<mark>{}</mark>").format(part) if at % 2 else part for at, part in enumerate(parts)
    )


def snippet(passages: Sequence[str], patterns: Sequence[str]) -> Markup:
    """The words around the first match, or else the opening of the first passage."""
    lines = [" ".join(passage.split()) for passage in passages]
    matches = (re.search("|".join(patterns), line, re.IGNORECASE) for line in lines)
    match = next(filter(None, matches), None)
    line, at = (match.string, match.start()) if match else (lines[0], 0)
    start = max(0, at - _BEFORE)
    if start and (space := line.find(" ", start, at)) >= 0:
        start = space + 1
    return marked("…" * (start > 0) + shortened(line[start:], _SNIPPET), patterns)
