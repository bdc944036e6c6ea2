"""Small helpers for plain text: decoding a response, white space, invisible characters, unspaced scripts."""

import re

from w3lib.encoding import html_to_unicode

# Thai, Lao, Myanmar, Khmer, kana and Han put no spaces between words. For use in a character class.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
# A word, or one character of an unspaced script.
WORD = re.compile(f"[^\\W_{UNSPACED}]+|[{UNSPACED}]")
_INVISIBLE = re.compile("[\ufeff\u200b\u200e\u200f\u2060\xad\x1a\0]")


def decode_body(body: bytes, content_type: str = "") -> str:
    """A response's body as text, in the encoding that a browser would choose."""
    return encoding_and_text(body, content_type)[1]


def encoding_and_text(body: bytes, content_type: str = "") -> tuple[str, str]:
    """As `decode_body`, with Python's name for the encoding."""
    return html_to_unicode(content_type, body)


def one_line(text: str) -> str:
    """The text with each run of white space made one space, and none at its ends."""
    return " ".join(text.split())


def without_invisible(text: str) -> str:
    """Remove what copying and pasting leaves unseen: byte order marks, zero-width spaces, soft hyphens."""
    return _INVISIBLE.sub("", text)
