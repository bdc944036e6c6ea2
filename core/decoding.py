"""Text from a file that a person saved, in whichever encoding their program chose."""

import codecs
import io
import re
from collections.abc import Callable
from typing import IO

from w3lib.encoding import html_to_unicode

from .wording import printable

NOT_TEXT = "is not a text file in an encoding that can be read. Save it in UTF-8."
_WIDE_ASCII = re.compile(r"[ -~]\0[ -~]\0")  # UTF-32, or UTF-16 with no byte-order mark
_WORD_BEYOND_ASCII = re.compile(r"\w{0,20}[^\x00-\x7f]\w{0,20}")
_SAMPLE_BYTES = 1 << 16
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


def open_saved(opened: Callable[[], IO[bytes]]) -> IO[str]:
    """As `decode_saved`, for a file of any size. It is opened twice, since its start may be plain ASCII."""
    with opened() as file:
        sample = _words_beyond_ascii(file)
    if _is_mostly_utf8(sample):
        return io.TextIOWrapper(opened(), "utf-8-sig", STRAY_BYTES)
    encoding = html_to_unicode(None, sample)[0]
    return io.TextIOWrapper(opened(), "utf-16" if encoding.startswith("utf-16") else encoding, "replace")


def _words_beyond_ascii(file: IO[bytes]) -> bytes:
    sample = b""
    while len(sample) < _SAMPLE_BYTES and (block := file.read(_SAMPLE_BYTES)):
        if not block.isascii():
            sample += b"".join(word + b" " for word in block.split() if not word.isascii())
    return sample


def _is_mostly_utf8(sample: bytes) -> bool:
    """w3lib takes UTF-8 with one stray byte for Windows-1252."""
    text = sample.decode(errors="replace")
    beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
    has_utf16_mark = sample.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return beyond_ascii >= 2 * text.count("\ufffd") and not has_utf16_mark


def read_saved(opened: Callable[[], IO[bytes]]) -> str:
    with open_saved(opened) as text:
        return text.read().rstrip("\x1a")


def ascii_part(data: bytes) -> str:
    """The ASCII characters of a file's start in any encoding, which are enough to tell its format."""
    return _with_unix_line_ends(data.translate(None, bytes([0, *range(128, 256)])).decode())


def _with_unix_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
