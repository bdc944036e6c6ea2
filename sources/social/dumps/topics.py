"""Whether a text has all the words of a phrase, in any script and without regard to case."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from urllib.parse import unquote, unquote_to_bytes

_AROUND_A_WORD = "\"'“”«»,;:!?()#"
_SPACED_SCRIPTS = r"[a-z\xdf-\u052f\u1e00-\u1fff]"  # Latin, Greek and Cyrillic
_SHORT = 3
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")

_BACKSLASH, _PERCENT = b"\\%"  # as numbers, which are found faster
_ASCII = bytes(range(128))
_NEEDLE = re.compile(rb"[a-z0-9]+|[\x80-\xff]+")
_ASCII_WORD = re.compile(rb"[a-z0-9]")
_JSON_ESCAPES = re.compile(rb"\\(?:\\|u[0-9a-fA-F]{4}(?:\\u[0-9a-fA-F]{4})*)")
_PERCENT_ESCAPE = re.compile(rb"%[0-9a-fA-F]{2}")


class Topic:
    """A word is found where it begins one (`flood` in `floods`), or, if very short, where it is one.

    Scripts that put no spaces between words, or join particles to them, are searched anywhere.
    """

    def __init__(self, phrases: Iterable[str]) -> None:
        wordings = [[word.strip(_AROUND_A_WORD) or word for word in phrase.split()] for phrase in phrases]
        wordings = [words for words in wordings if words]
        self._patterns = [[_pattern(word) for word in words] for words in wordings]
        self._needles = [
            sorted(_NEEDLE.findall(_folded(" ".join(words)).encode(errors="replace")), key=len, reverse=True)
            for words in wordings
        ]

    def __bool__(self) -> bool:
        return bool(self._patterns)

    def is_in(self, texts: Iterable[str], addresses: Iterable[str]) -> bool:
        text = "\n".join([*texts, *map(unquote, addresses)])
        text = _composed(f"{text}\n{_CAMEL_HUMP.sub(' ', text)}")  # as in #FlintWater
        return any(all(word.search(text) for word in words) for words in self._patterns)

    def may_be_in(self, json: bytes) -> bool:
        """False only if `is_in` would be false of the strings in this unparsed JSON."""
        try:
            haystack = _searchable(json)
        except UnicodeDecodeError:
            return True
        for needles in self._needles:
            for needle in needles:
                if haystack.find(needle) < 0:
                    break
            else:
                return True
        return False


def _pattern(word: str) -> re.Pattern[str]:
    word = _composed(word)
    literal = re.escape(word)
    start = rf"(?<!{_SPACED_SCRIPTS}{literal})" if re.match(_SPACED_SCRIPTS, word) else ""
    end = rf"s?(?!{_SPACED_SCRIPTS})" if start and len(word) <= _SHORT else ""
    if word.isdigit():
        start, end = rf"(?<!\d{literal})", r"(?!\d)"
    return re.compile(literal + start + end)


def _folded(text: str) -> str:
    """Decomposed, so that each character folds alike whatever its neighbours."""
    text = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", text).casefold())
    return text.replace("i\u0307", "i").replace("ı", "i").replace("’", "'")


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", _folded(text))


def _searchable(json: bytes) -> bytes:
    """Holds every run of ASCII letters, and every run of other characters, that the folded strings hold."""
    if (at := json.find(_BACKSLASH)) >= 0:
        end = json.rfind(_BACKSLASH) + len(b"\\u0000")
        json = json[:at] + _JSON_ESCAPES.sub(lambda found: _unescaped(found[0]), json[at:end]) + json[end:]
    if _PERCENT in json and _PERCENT_ESCAPE.search(json):
        json += unquote_to_bytes(json)
    if json.isascii():
        return json.lower()
    text = json.decode()
    others = _folded_apart(json.translate(None, _ASCII))
    return _folded(text).encode() if others is None else json.lower() + others


@lru_cache(maxsize=256)
def _folded_apart(others: bytes) -> bytes | None:
    """Folding a whole line is slow. None if it is needed, as where ß or é folds into the ASCII around it."""
    text = others.decode()
    folded = _folded(text).encode()
    return None if _ASCII_WORD.search(folded) or "\u0307" in text else folded


@lru_cache(maxsize=4096)
def _unescaped(escapes: bytes) -> bytes:
    halves = escapes.decode("unicode_escape").encode("utf-16", "surrogatepass")
    return halves.decode("utf-16", "replace").replace("\0", "").encode()
