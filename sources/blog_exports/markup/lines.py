"""Titles and names as the blog showed them."""

import re
from html import unescape

from ....core.text import one_line

# Other words in angle brackets, as in List<T>, are part of the title.
_FORMATTING = re.compile(
    r"</?(?:a|abbr|b|big|cite|code|del|em|font|i|ins|mark|q|s|small|span|strike|strong|sub|sup|tt|u)"
    r"(?:\s[^<>]*+)?>|(<br ?/?>)",
)
_ENTITY = re.compile(r"&#?\w++;")
_ADDRESS = re.compile(r"[^@]++@[\w-]++\.\w[^@]*+|\W*+(?:\d{1,3}\.){3}\d{1,3}\W*+")
_IPV6 = re.compile(r"\W*+[\da-f]{4}(?::[\da-f]{0,4}){2,7}\W*+", re.IGNORECASE)


def shown_line(html: str) -> str | None:
    text = _FORMATTING.sub(lambda tag: " " if tag[1] else "", html)
    return one_line(decoded(text)) or None


def decoded(text: str) -> str:
    """Only entities that end in a semicolon count, so that a URL's `&copy=1` stays as it is."""
    return _ENTITY.sub(lambda entity: unescape(entity[0]), text)


def public_name(name: str | None) -> str | None:
    """The name without any e-mail or IP address, which people type there by mistake."""
    words = (name or "").split()
    return " ".join(word for word in words if not (_ADDRESS.fullmatch(word) or _IPV6.fullmatch(word))) or None
