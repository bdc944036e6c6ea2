"""Limits on markup that would cost a parser minutes or gigabytes. No real site exceeds them."""

import re
from collections import Counter

from .models.captures import Failure

LARGEST_PAGE = 20_000_000
MOST_TAGS = 500_000
DEEPEST_NESTING = 10_000
MOST_ENTITY_BYTES = 10_000_000

_NOT_MARKUP = rb"<!--.*?(?:-->|\Z)|<(?:script|style)\b.*?(?:</(?:script|style)|\Z)"
# A feed's entries hold escaped HTML, which is parsed in its turn.
_TAG = re.compile(_NOT_MARKUP + rb"|(?:<|&lt;)(/?)([a-z][\w:.-]*+)(?:[^<>]{0,999}+(?<=/)(>))?", re.DOTALL)
_NEED_NO_END = frozenset(
    b"area base br col embed hr img input link meta param source track wbr p li dd dt td th tr option".split()
)
_IGNORE_THE_SLASH = frozenset(b"div span section ul table b i font".split())
_ENTITY = re.compile(rb"""<!ENTITY\s+([\w.:-]+)\s+("[^"]*+"|'[^']*+')""")
_REFERENCE = re.compile(rb"&([\w.:-]++);")


class PastLimit(ValueError):
    """Markup that will not be parsed."""


def excess(markup: bytes, *, is_html: bool) -> tuple[Failure, str] | None:
    """The limit that a page, feed or sitemap exceeds, if any. Nothing is parsed."""
    if is_html and len(markup) > LARGEST_PAGE:
        return Failure.TOO_LARGE, f"the page is larger than {LARGEST_PAGE // 10**6} MB"
    tags = markup.count(b"<")
    if is_html and tags > MOST_TAGS:
        return Failure.TOO_COMPLEX, f"the page has over {MOST_TAGS:,} tags"
    if tags + (0 if is_html else markup.count(b"&lt;")) > DEEPEST_NESTING and _is_too_deep(markup):
        return Failure.TOO_COMPLEX, f"its elements are nested over {DEEPEST_NESTING:,} deep"
    if not is_html and b"<!ENTITY" in markup and _entity_bytes(markup) > MOST_ENTITY_BYTES:
        return Failure.TOO_COMPLEX, f"its entities expand to over {MOST_ENTITY_BYTES // 10**6} MB"
    return None


def _is_too_deep(markup: bytes) -> bool:
    stack: list[bytes] = []
    still_open: Counter[bytes] = Counter()
    for tag in _TAG.finditer(markup.lower()):
        ends, name, is_empty = tag.groups()
        if not name or name in _NEED_NO_END or (is_empty and name not in _IGNORE_THE_SLASH):
            continue
        if not ends:
            stack.append(name)
            still_open[name] += 1
            if len(stack) > DEEPEST_NESTING:
                return True
        elif still_open[name]:
            while (closed := stack.pop()) != name:
                still_open[closed] -= 1
            still_open[name] -= 1
    return False


def _entity_bytes(markup: bytes) -> int:
    sizes: dict[bytes, int] = {}

    def expansion(text: bytes) -> int:
        return sum(sizes.get(reference[1], 0) for reference in _REFERENCE.finditer(text))

    for name, value in _ENTITY.findall(markup):
        sizes[name] = max(sizes.get(name, 0), min(len(value) + expansion(value), MOST_ENTITY_BYTES + 1))
    return expansion(markup)
