"""Cutting withheld posts and comments out of the data that scripts draw pages from.

A listing's data holds many posts, and a page may prefetch another's, so the URL does not tell what is in it.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any
from urllib.parse import unquote

from ...core.privacy.redaction import WITHHELD_URL
from ...core.privacy.withheld_comments import Words, words, words_in_source
from ...core.urls import path_of, route_as_path, web_url

_PHRASE = 8  # this many words in a row do not match by chance
_SHORTEST_TEXT = 4
_OPENING = 12  # the phrases with which an excerpt begins
_QUOTED_SHARE = 0.2  # less may be what the post itself quoted, such as a script's error message
_AROUND_A_TITLE = ('""', "''", "``", "[]", "><")
_DEEPEST = 100
_GONE = object()


class WithheldPosts:
    def __init__(
        self,
        withheld: Iterable[tuple[str, str]],
        visible: Iterable[tuple[str, str]],
        urls: Iterable[str] = (),
    ) -> None:
        """Each post is a title and a text. What a visible post has too is not treated as withheld.

        A post that was never read is known only by its slug, which is taken from `urls`.
        """
        slugs = (_steps(path_of(route_as_path(url)))[-1] for url in filter(None, map(web_url, urls)))
        self._slugs = {slug for slug in slugs if len(words(slug)) > 1}  # one word may also name a script
        posts = [(title, _phrases(words(text))) for title, text in withheld]
        self._phrases = {phrase for _, phrases in posts for phrase in phrases}
        self._visible_titles, self._visible_openings = set[Words](), set[Words]()
        for title, text in visible:
            self._phrases.difference_update(phrases := _phrases(words(text)))
            self._visible_titles.add(words(title))
            self._visible_openings.update(phrases[:_OPENING])
        self._lengths = {_PHRASE, *map(len, self._phrases)}
        self._texts = [own for _, phrases in posts if (own := [p for p in phrases if p in self._phrases])]
        self._titles = {title for title, _ in posts if words(title) not in {(), *self._visible_titles}}
        self._title_words = set(map(words, self._titles))
        self._visible_titles.discard(())

    def cut_from(self, source: str) -> str | None:
        """The text without them, or None if it holds one and nothing else, or is not JSON."""
        is_quoted = self.are_in(source)
        if (data := parsed(source)) is not None:
            cut = self._cut(data, is_quoted)
            if cut is _GONE or cut == WITHHELD_URL:
                return None
            source = source if cut == data else json.dumps(cut)
            is_quoted = is_quoted and self.are_in(source)
        return None if is_quoted else self._without_titles(source)

    def are_named_by(self, url: str) -> bool:
        return not self._slugs.isdisjoint(_steps(url.partition("//")[2].partition("/")[2]))

    def are_in(self, source: str) -> bool:
        """Whether it has the opening of one, or much of its text."""
        found = self._phrases_in(words_in_source(source))
        return bool(found) and any(
            not found.isdisjoint(text[:_OPENING])
            or len(found.intersection(text)) >= _QUOTED_SHARE * len(text)
            for text in self._texts
        )

    def _phrases_in(self, text: Words) -> set[Words]:
        return set[Words]().union(*(self._phrases.intersection(_runs(text, n)) for n in self._lengths))

    def _without_titles(self, source: str) -> str:
        for title in self._titles:
            # A title of one word may also be a name in a script.
            for before, after in _AROUND_A_TITLE if len(words(title)) > 1 else ():
                source = source.replace(before + title + after, before + WITHHELD_URL + after)
        return source

    def _cut(self, value: Any, is_quoted: bool) -> Any:
        """Drop each object that describes a withheld post, and mask the strings that others have of one."""
        if isinstance(value, str):
            text = words_in_source(value)
            is_title = len(text) > 1 and text in self._title_words
            return WITHHELD_URL if is_title or (is_quoted and self._phrases_in(text)) else value
        if isinstance(value, list):
            items = (self._cut(item, is_quoted) for item in value if not self._is_entry(item))
            return [item for item in items if item is not _GONE]
        if not isinstance(value, dict):
            return value
        if is_quoted and self._describes_one(value):
            return _GONE
        members = ((name, self._cut(member, is_quoted)) for name, member in value.items())
        return {name: None if member is _GONE else member for name, member in members}

    def _is_entry(self, item: Any) -> bool:
        """Whether an item of a list has a withheld post's title or slug, and is not another post's."""
        if not isinstance(item, dict) or any(map(self._is_visible, texts := _own_texts(item))):
            return False
        names = (
            _steps(member)[-1] for member in item.values() if isinstance(member, str) and " " not in member
        )
        return not (self._title_words.isdisjoint(texts) and self._slugs.isdisjoint(names))

    def _describes_one(self, value: dict[str, Any]) -> bool:
        """Its own strings decide, since it may hold a neighbouring post's title. Failing those, all do."""
        for found in (_own_texts(value), self._texts_in(value)):
            if any(map(self._is_visible, texts := list(found))):
                return False
            if any(map(self._phrases_in, texts)):
                return True
        return False

    def _texts_in(self, value: Any) -> Iterator[Words]:
        if isinstance(value, str):
            yield words_in_source(value)
        for member in _members(value):
            if not (isinstance(value, list) and self._is_entry(member)):
                yield from self._texts_in(member)

    def _is_visible(self, text: Words) -> bool:
        return text in self._visible_titles or not self._visible_openings.isdisjoint(_phrases(text))


def without_items(source: str, is_withheld: Callable[[str], bool]) -> str | None:
    """JSON without the innermost objects in its lists that are withheld. None if the text still is."""

    def cut(value: Any) -> Any:
        if isinstance(value, dict):
            return {name: cut(member) for name, member in value.items()}
        if not isinstance(value, list):
            return value
        return [
            item for item in map(cut, value) if not (isinstance(item, dict) and is_withheld(json.dumps(item)))
        ]

    if not is_withheld(source):
        return source
    data = parsed(source)
    return None if data is None or is_withheld(rest := json.dumps(cut(data))) else rest


def parsed(source: str) -> Any:
    """None unless it is JSON that is shallow enough to walk. Python's parser keeps long integers exact."""
    try:
        data = json.loads(source)
    except (ValueError, RecursionError):
        return None
    level = [data]
    for _ in range(_DEEPEST):
        if not (level := [member for value in level for member in _members(value)]):
            return data
    return None


def _members(value: Any) -> Iterable[Any]:
    return value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()


def _steps(path: str) -> list[str]:
    """The segments and query values of a path, less their extensions."""
    return [step.partition(".")[0] for step in re.split(r"[/?=&]", unquote(path).rstrip("/"))]


def _own_texts(value: dict[str, Any]) -> list[Words]:
    return [words_in_source(member) for member in value.values() if isinstance(member, str)]


def _phrases(text: Words) -> list[Words]:
    """A text that is shorter than a phrase counts as one."""
    return list(_runs(text, min(len(text), _PHRASE))) if len(text) >= _SHORTEST_TEXT else []


def _runs(text: Words, length: int) -> Iterator[Words]:
    return zip(*(text[start:] for start in range(length)), strict=False)
