"""Comparing texts and tags whatever their spacing, case and punctuation."""

import re
import unicodedata
from functools import lru_cache

from ..core.text import WORD

_ASCII_WORDS = "".join(letter.lower() if letter.isalnum() else " " for letter in map(chr, range(128)))
_SEPARATORS = re.compile(r"[\s_\-‐-―/'’\u200c]+|(?<=[^\W\d])\.|(?<=\w)\+(?=\w)")


def words(text: str) -> list[str]:
    if text.isascii():
        return text.translate(_ASCII_WORDS).split()
    return WORD.findall(unicodedata.normalize("NFKC", text).casefold())


@lru_cache(maxsize=256)
def letters(text: str) -> str:
    """The text's words run together, for comparing. A text of symbols alone is kept as it is."""
    return "".join(words(text)) or text.strip()


def normal_tag(tag: str) -> str:
    """`ruby-on-rails`, `Ruby on Rails` and `#RubyOnRails` give one key; `C`, `C++` and `C#` give three."""
    folded = unicodedata.normalize("NFKC", tag).casefold().strip()
    return _SEPARATORS.sub("", folded.lstrip("#")) or folded
