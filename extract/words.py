"""Comparing texts whatever their spacing, case and punctuation."""

import unicodedata
from functools import lru_cache

from ..core.text import WORD

_ASCII_WORDS = "".join(letter.lower() if letter.isalnum() else " " for letter in map(chr, range(128)))


def words(text: str) -> list[str]:
    if text.isascii():
        return text.translate(_ASCII_WORDS).split()
    return WORD.findall(unicodedata.normalize("NFKC", text).casefold())


@lru_cache(maxsize=256)
def letters(text: str) -> str:
    """The text's words run together, for comparing. A text of symbols alone is kept as it is."""
    return "".join(words(text)) or text.strip()
