"""Text from a file that a person saved, in whichever encoding their program chose."""

import re
from collections.abc import Callable

from frostwork.encoding import autodetect_encoding
from w3lib.encoding import html_to_unicode

from .wording import printable

_WORD_BEYOND_ASCII = re.compile(r"\w{0,20}[^\x00-\x7f]\w{0,20}")
_URL = re.compile(r"://[^\s,;\"]+")
_CONTROLS = re.compile(r"[\x01-\x08\x0e-\x1f]")


class NotText(ValueError):
    """Its message follows the file's name."""


def decode_saved(data: bytes) -> str:
    """With Unix line ends."""
    return _unix(_decoded(data)[1])


def decode_list(data: bytes, note: Callable[[str], None]) -> str:
    """As `decode_saved`, but `note` is told of an encoding that was assumed, in words that follow a name."""
    encoding, decoded = _decoded(data)
    text = _unix(decoded.replace("\0", ""))
    if "\0" in decoded.strip("\0") and _CONTROLS.search(text):
        raise NotText("is not a text file in an encoding that can be told. Save it as CSV or text in UTF-8.")
    if not encoding.startswith("utf") and (word := _WORD_BEYOND_ASCII.search(_urls_first(text))):
        note(
            f"is not in UTF-8, so it was read as {encoding}, which gives “{printable(word[0])}”. "
            "If that is wrong, save it as UTF-8."
        )
    return text


def _urls_first(text: str) -> str:
    """A wrong guess matters most in a URL."""
    return " ".join([*_URL.findall(text), text])


def _decoded(data: bytes) -> tuple[str, str]:
    """The encoding and the text. Given no header, w3lib would obey a <meta> tag that the text only quotes."""
    return html_to_unicode(f"text/plain; charset={autodetect_encoding(data)}", data)


def _unix(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
