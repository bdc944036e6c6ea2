"""Matching the curator's own patterns against text from the web, with a time limit."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import regex  # imported on first use, since most commands match no such pattern

# A curator's pattern may backtrack without end. `regex` has a timeout, which `re` lacks.
_MOST_CPU_SECONDS = 1.0


def mistake_in(expression: str, replacement: str = "") -> str | None:
    """What is wrong with a pattern, if anything. The documented syntax is that of `re`."""
    import regex

    try:
        re.sub(expression, replacement, "")
        regex.compile(expression)
    except (re.error, regex.error, IndexError, OverflowError) as error:
        return str(error)
    return None


def search(expression: str, text: str, flags: int = 0) -> "regex.Match[str] | None":
    """A search that times out finds nothing."""
    import regex

    try:
        return regex.search(expression, text, flags, timeout=_MOST_CPU_SECONDS)
    except TimeoutError:
        return None


def replaced(expression: str, replacement: str, text: str) -> str:
    """Empty if the search times out, so that half-cleaned text is never used as a value."""
    import regex

    try:
        return regex.sub(expression, replacement, text, timeout=_MOST_CPU_SECONDS)
    except TimeoutError:
        return ""


def with_wildcards(parts: Sequence[str], character: str = ".") -> str:
    """The expressions with any run of `character` between them.

    Each but the last is matched where it first fits, so that many wildcards cause no backtracking.
    """
    first, *rest = parts
    middle = "".join(f"(?>{character}*?{part})" for part in rest[:-1])
    return f"{first}{middle}{character}*{rest[-1]}" if rest else first


def is_in_url(pattern: str, url: str) -> bool:
    """`pattern` is part of a URL, in which * is any text; or a regular expression after `re:`."""
    if pattern.startswith("re:"):
        return search(pattern[3:], url, re.IGNORECASE) is not None
    return url_pattern(pattern).match(url) is not None


@lru_cache(maxsize=256)
def url_pattern(pattern: str) -> re.Pattern[str]:
    return re.compile(with_wildcards(["", *map(re.escape, pattern.split("*")), ""]), re.IGNORECASE)
