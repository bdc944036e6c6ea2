"""Filters for saved posts: an exact test of a parsed post, and a fast prefilter for a dump's raw lines."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from urllib.parse import unquote, unquote_to_bytes

from ....core.models.social import Post, Window
from ..parsing import fields

_VALUE = re.compile(rb'\s*:\s*("?[^",}]*)')
_SUBREDDIT_PREFIX = re.compile(r"^(?:.*/)?r/")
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


@dataclass(frozen=True, kw_only=True)
class Prefilter:
    """A hit has all the words of one phrase, is in one of the subreddits, and lies within the window."""

    match: tuple[str, ...] = ()
    subreddits: tuple[str, ...] = ()
    window: Window = field(default_factory=Window)

    def __bool__(self) -> bool:
        return self != Prefilter()


class Matcher:
    def __init__(self, prefilter: Prefilter) -> None:
        self.topic = Topic(prefilter.match)
        self._subreddits = {_subreddit(name) for name in prefilter.subreddits}
        self._window = prefilter.window
        self._is_dated = bool(prefilter.window.since or prefilter.window.until)

    def matches(self, post: Post) -> bool:
        if self._subreddits and _subreddit(post.community or "") not in self._subreddits:
            return False
        if not self._window.holds(post.created_at):
            return False
        urls = (link.url for link in post.links if not link.on_platform)
        return not self.topic or self.topic.is_in([post.title or "", post.text or ""], urls)

    def may_match(self, line: bytes) -> bool:
        """False only if `matches` would be false of the Reddit row in this line."""
        if self._subreddits and not any(map(self._may_be_wanted, raw_values(line, b'"subreddit"'))):
            return False
        if self._is_dated:
            moments = [fields.moment(value.lstrip('"')) for value in raw_values(line, b'"created_utc"')]
            if moments and not any(map(self._window.holds, moments)):
                return False
        return not self.topic or self.topic.may_be_in(line)

    def _may_be_wanted(self, subreddit: str) -> bool:
        return "\\" in subreddit or _subreddit(subreddit.lstrip('"')) in self._subreddits


def raw_values(line: bytes, key: bytes) -> Iterator[str]:
    """A key's raw values at any depth, since a crosspost nests its original. Strings keep a first quote."""
    at = line.find(key)
    while at >= 0:
        at += len(key)
        if found := _VALUE.match(line, at):
            yield found[1].decode("latin-1").rstrip()
        at = line.find(key, at)


def _subreddit(name: str) -> str:
    name = name.strip().lower()
    return _SUBREDDIT_PREFIX.sub("", name).strip("/") if "/" in name else name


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

    def is_in(self, texts: Iterable[str], urls: Iterable[str]) -> bool:
        text = "\n".join([*texts, *map(unquote, urls)])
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
    """Case-folded and decomposed, so that a character folds the same way whatever its neighbours."""
    text = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", text).casefold())
    return text.replace("i\u0307", "i").replace("ı", "i").replace("’", "'")


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", _folded(text))


def _searchable(json: bytes) -> bytes:
    """The raw JSON, unescaped and case-folded enough for each needle of a matching phrase to be found."""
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
    """A line's non-ASCII characters, case-folded. This is much faster than folding the whole line.

    None if the whole line must be folded, as when ß or é folds into the ASCII letters around it.
    """
    text = others.decode()
    folded = _folded(text).encode()
    return None if _ASCII_WORD.search(folded) or "\u0307" in text else folded


@lru_cache(maxsize=4096)
def _unescaped(escapes: bytes) -> bytes:
    halves = escapes.decode("unicode_escape").encode("utf-16", "surrogatepass")
    return halves.decode("utf-16", "replace").replace("\0", "").encode()
