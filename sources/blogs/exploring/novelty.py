"""Whether a page that is no post has anything of its own to say. No I/O."""

import re
from urllib.parse import unquote

from ....core.urls import path_of
from ....extract.html.document import Document
from ....extract.learn.alignment import shingles
from ....extract.words import words

_NUMBER = re.compile(r"\d+")
_LEAST_NEW = 6  # runs of three words in one line, which is more than a changed date or a filter's name gives


class Novelty:
    def __init__(self) -> None:
        self._lines: set[int] = set()
        self._runs: set[int] = set()

    def has_new_content(self, page: Document) -> bool:
        """Whether it has a new picture, or a line that is mostly unlike all those seen before."""
        pictures = {hash(source.partition("?")[0]) for source in _pictures(page)}
        is_new = not pictures <= self._lines
        self._lines |= pictures
        for line in _lines(page):
            if (key := hash(line)) not in self._lines:
                self._lines.add(key)
                runs = set(map(hash, shingles(words(line))))
                is_new |= len(runs - self._runs) >= max(_LEAST_NEW, len(runs) / 2)
                self._runs |= runs
        return is_new


def gist(page: Document) -> int:
    """The same for two pages that differ only in their numbers, or in quoting their own URLs."""
    own = _NUMBER.sub("0", unquote(path_of(page.url))).strip("/")
    said = [unquote(line).replace(own, "") for line in _lines(page)]
    return hash((*said, *_pictures(page)))


def _pictures(page: Document) -> list[str]:
    return [image.attributes.get("src") or "" for image in page.tree.css("img")]


def _lines(page: Document) -> list[str]:
    if (body := page.tree.body) is None:
        return []
    code = {node.text().strip() for node in body.css("script, style")}
    texts = (text for text in body.text(separator="\0", strip=True).split("\0") if text and text not in code)
    return [_NUMBER.sub("0", text) for text in texts]
