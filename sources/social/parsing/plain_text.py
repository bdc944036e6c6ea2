"""A post's HTML as the words that a reader sees."""

import re

from selectolax.lexbor import LexborHTMLParser

_LINE_BREAK = re.compile(r"<(?:p|br|pre|li|blockquote)\b", re.IGNORECASE)


def html_text(html: str) -> str | None:
    body = LexborHTMLParser(_LINE_BREAK.sub(r"\n\g<0>", html)).body
    return (body and body.text().strip()) or None
