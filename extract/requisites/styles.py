"""The URLs in CSS."""

import re
from functools import lru_cache

from ..html.links import resolve_all

_CSS_URL = re.compile(
    r"""/\*.*?(?:\*/|\Z)|url\(\s*+(?:"([^"]*+)"|'([^']*+)'|([^()\s]*+))\s*+\)"""
    r"""|@import\s*+(?:"([^"]*+)"|'([^']*+)')""",
    re.DOTALL | re.IGNORECASE,
)


def css_requisites(url: str, css: str, encoding: str = "utf-8") -> list[str]:
    return resolve_all(css_urls.__wrapped__(css), url, encoding)


@lru_cache(maxsize=256)  # a theme puts the same styles in every page
def css_urls(css: str) -> tuple[str, ...]:
    return tuple("".join(groups) for groups in _CSS_URL.findall(css))
