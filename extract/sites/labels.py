"""The labels by which a page says that it is for adults. Its words are never judged."""

import re
from collections.abc import Iterable

from ..html.document import Document

HEADERS = ("Rating", "PICS-Label")

_RTA = "rta-5042-1996-1400-1577-rta"  # "Restricted To Adults"
_RATING_NAMES = frozenset({"rating", "content-rating", "rta"})
_ADULT_RATINGS = frozenset(
    {"adult", "adults", "adult only", "adults only", "mature", "restricted", "explicit", "xxx", "18+", "21+"}
    | {"18 years"}
)


def has_adult_label(document: Document | None, headers: Iterable[tuple[str, str]] = ()) -> bool:
    """Whether a meta tag or a header has the RTA label or an adult rating."""
    tags = (node.attributes for node in (document.tree.css("meta[content]") if document else ()))
    named = (
        (tag.get(attribute) or "", tag["content"] or "")
        for tag in tags
        for attribute in ("name", "http-equiv", "property")
    )
    return any(_is_adult(name.strip().lower(), value) for name, value in (*headers, *named))


def _is_adult(name: str, value: str) -> bool:
    if name == "pics-label":
        return _RTA in value.lower()
    if name not in _RATING_NAMES:
        return False
    ratings = {" ".join(part.split()) for part in re.split("[,;]", value.lower())}
    return _RTA in value.lower() or not ratings.isdisjoint(_ADULT_RATINGS)
