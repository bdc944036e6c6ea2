"""Recognising withheld comments in captures: as comments, by their words, and by links to them."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from html import unescape

from ..models.blogs import Comment
from ..text import WORD, one_line
from ..urls.identity import page_key
from .redaction import WITHHELD_URL
from .renames import comment_signs, is_same_comment
from .withholding import targets_over

_PHRASE = 8  # this many words in a row do not match by chance
_SHORTEST_EXCERPT = 3
_URL = re.compile(r"https?://[!-~]++")
_TAG = re.compile(r"</?[a-zA-Z][^<>]*+>")
_JSON_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})|\\[nrt]")

Words = tuple[str, ...]


class WithheldComments:
    def __init__(
        self,
        comments: Iterable[tuple[str, Comment]],
        commenters: Iterable[tuple[str, str]],
        visible: Iterable[tuple[str | None, str]],
    ) -> None:
        """`comments` come with their post's key, and `commenters` with their blog's, or "" for all.

        `visible` is the author and text of each post and other comment. What a comment shares with those,
        as by quoting its post, is not treated as withheld.
        """
        self._on: defaultdict[str, list[Comment]] = defaultdict(list)
        for key, comment in comments:
            self._on[key].append(comment)
        self._commenters = {(_folded(name), blog) for name, blog in commenters}
        said = [comment.text for comments in self._on.values() for comment in comments]
        texts = set(map(words, said))
        self._phrases = {phrase for text in said for phrase in _distinctive_phrases(text)}
        self._visible_names, self._visible_texts = set[str](), set[Words]()
        for author, text in visible:
            self._visible_names.add(_folded(author))
            self._phrases.difference_update(_phrases(found := words(text)))
            self._visible_texts.update([found] if found in texts else ())

    def __bool__(self) -> bool:
        return bool(self._on or self._commenters)

    def on(self, url: str) -> list[Comment]:
        """The withheld comments of the post whose page, later page or feed is at this URL."""
        key = page_key(url)
        starts = [key[:end] for end, mark in enumerate(f"{key}/") if mark in "/?&"]
        return [comment for start in starts for comment in self._on.get(start, ())]

    def include(self, comment: Comment, url: str) -> bool:
        return _folded(comment.author) in self._commenters_at(url) or any(
            is_same_comment(known.id, comment_signs(asdict(known)), asdict(comment)) for known in self.on(url)
        )

    def linked_by(self, url: str) -> list[Comment]:
        page, _, place = url.partition("#")
        return [each for each in self.on(page) if each.id.partition("~")[0] == place] if place else []

    def names_at(self, url: str) -> set[str]:
        """The withheld authors' names, as `words`, less any that also signs a visible post or comment."""
        names = self._commenters_at(url) | {_folded(comment.author) for comment in self.on(url)}
        return {" ".join(words(name)) for name in names - self._visible_names} - {""}

    def texts_at(self, url: str) -> set[str]:
        """The withheld texts, as `words`. They identify comments too short for `are_quoted_in`."""
        texts = {words(comment.text) for comment in self.on(url)} - self._visible_texts
        return {" ".join(text) for text in texts if text}

    def commenter_may_be_in(self, text: str, url: str) -> bool:
        names = self._commenters_at(url)
        return bool(names) and any(_holds(words_in_source(text), words(name)) for name in names)

    def are_quoted_in(self, source: str) -> bool:
        return bool(self._phrases) and not self._phrases.isdisjoint(_phrases(words_in_source(source)))

    def are_in_data(self, source: str, url: str) -> bool:
        """Whether a script or JSON holds one. A short comment counts only together with its author."""
        if self.are_quoted_in(source):
            return True
        if "comment" in f"{url} {source}".lower() and self.names_at(url) and self._names_author(source, url):
            return True
        short = [c for c in self.on(url) if " ".join(words(c.text)) in self.texts_at(url)]
        found = words_in_source(source) if short else ()
        return any(_holds(found, words(c.text)) and _holds(found, words(c.author or c.text)) for c in short)

    def cut_from(self, text: str | None, url: str) -> str | None:
        """Cut a seed's text at the first withheld comment. A short page's text includes its comments."""
        if not text or not self.on(url):
            return text
        found = list(WORD.finditer(text := unicodedata.normalize("NFC", text)))
        shown = tuple(word[0].casefold() for word in found)
        short = {said for said in self.texts_at(url) if said.count(" ") < _PHRASE - 1}
        marks = short | self.names_at(url)
        for at, word in enumerate(found):
            ahead = " ".join(each[0] for each in found[at : at + 2 * _PHRASE])
            # With no space between their elements, a name and a date run together.
            if shown[at : at + _PHRASE] in self._phrases or any(
                ahead.casefold().startswith(mark) and not ahead[len(mark) : len(mark) + 1].islower()
                for mark in marks
            ):
                return f"{text[: word.start()]}{WITHHELD_URL}"
        return text

    def _names_author(self, source: str, url: str) -> bool:
        strings = {" ".join(words_in_source(string)) for string in source.split('"')}
        return not strings.isdisjoint(self.names_at(url))

    def _commenters_at(self, url: str) -> set[str]:
        over = targets_over(page_key(url)) if self._commenters else set()
        return {name for name, blog in self._commenters if not blog or ("prefix", blog) in over}


def words(text: str) -> Words:
    return tuple(WORD.findall(unicodedata.normalize("NFC", text).casefold()))


def words_in_source(source: str) -> Words:
    """The words of HTML, XML or JSON: first those that a reader sees, then those inside tags."""
    plain = unescape(unescape(_JSON_ESCAPE.sub(lambda found: chr(int(found[1] or "20", 16)), source)))
    return words(" ".join([_TAG.sub(" ", plain), *_TAG.findall(plain)]))


def is_excerpt(shown: Words, text: Words) -> bool:
    """Whether these are the first words of the text, as a widget cuts it short, perhaps within a word."""
    if len(shown) < _SHORTEST_EXCERPT:
        return bool(shown) and shown == text
    return " ".join(text[:_PHRASE]).startswith(" ".join(shown[:_PHRASE]))


def _phrases(text: Words) -> Iterator[Words]:
    return zip(*(text[start:] for start in range(_PHRASE)), strict=False)


def _distinctive_phrases(text: str) -> Iterator[Words]:
    """The text's phrases, less those that anyone may write: a URL, or a row of numbers."""
    phrases = (phrase for part in _URL.split(text) for phrase in _phrases(words(part)))
    return (phrase for phrase in phrases if 2 * sum(map(str.isdigit, phrase)) <= _PHRASE)


def _holds(text: Words, part: Words) -> bool:
    return f" {' '.join(part)} " in f" {' '.join(text)} "


def _folded(name: str | None) -> str:
    """A name without differences of case or spacing. The SQL macro `folded` does the same."""
    return one_line(unicodedata.normalize("NFC", name or "").lower())
