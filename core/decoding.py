"""Text from a file that a person saved, in whichever encoding their program chose."""

import codecs
import re
from collections.abc import Callable

from w3lib.encoding import html_to_unicode

from .wording import printable

NOT_TEXT = "is not a text file in an encoding that can be read. Save it in UTF-8."
_WIDE_ASCII = re.compile(r"[ -~]\0[ -~]\0")  # UTF-32, or UTF-16 with no byte-order mark
_WORD_BEYOND_ASCII = re.compile(r"\w{0,20}[^\x00-\x7f]\w{0,20}")
# The `errors` for UTF-8 in which a stray byte stands for its Windows-1252 character. A guess at the encoding
# of the whole would garble all of it for that one byte.
STRAY_BYTES = "seedloft-windows-1252"


def _in_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return bytes(error.object[error.start : error.end]).decode("cp1252", "replace"), error.end


codecs.register_error(STRAY_BYTES, _in_windows_1252)


class NotText(ValueError):
    """Its message is written to follow the file's name."""


def decode_saved(data: bytes) -> str:
    """The text, with Unix line ends."""
    return _with_unix_line_ends(html_to_unicode(None, data)[1])


def decode_list(data: bytes, note: Callable[[str], None]) -> str:
    """As `decode_saved`, but tells `note` of a guessed encoding, in words that follow the file's name."""
    encoding, text = html_to_unicode(None, data)
    if _WIDE_ASCII.search(text):
        raise NotText(NOT_TEXT)
    if not encoding.startswith("utf") and (word := _WORD_BEYOND_ASCII.search(text)):
        note(
            f"is not in UTF-8, so it was read as {encoding}, which gives “{printable(word[0])}”. "
            "If that is wrong, save it as UTF-8."
        )
    return _with_unix_line_ends(text)


def ascii_part(data: bytes) -> str:
    """The ASCII characters of a file's start in any encoding, which are enough to tell its format."""
    return _with_unix_line_ends(data.translate(None, bytes([0, *range(128, 256)])).decode())


def _with_unix_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
