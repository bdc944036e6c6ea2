"""The bookmarks that a browser exports as HTML, and Chrome's and Firefox's own JSON files."""

import json
import re
from collections.abc import Iterator
from html.parser import HTMLParser
from typing import Any, NamedTuple

_BEGINNING = re.compile(
    rb"""<!DOCTYPE\s+NETSCAPE-Bookmark-file
       | "roots"\s*:\s*\{\s*"bookmark_bar" | "root"\s*:\s*"placesRoot" """,
    re.IGNORECASE | re.VERBOSE,
)


class Bookmark(NamedTuple):
    place: str
    url: str
    title: str


def are_bookmarks(head: bytes) -> bool:
    return bool(_BEGINNING.search(head[:2000].replace(b"\0", b"")))


def read_bookmarks(text: str) -> list[Bookmark]:
    """Of every folder. Raises ValueError for JSON that is broken."""
    if text.lstrip().startswith("{"):
        found = enumerate(_in_json(json.loads(text)), 1)
        return [Bookmark(f"bookmark {number:,}", url, title) for number, (url, title) in found]
    parser = _Links()
    parser.feed(text)
    parser.close()
    return parser.found


def _in_json(folder: dict[str, Any]) -> Iterator[tuple[str, str]]:
    if url := folder.get("url") or folder.get("uri"):
        yield str(url), str(folder.get("name") or folder.get("title") or "")
    for child in folder.get("children") or folder.get("roots", {}).values():
        if isinstance(child, dict):
            yield from _in_json(child)


class _Links(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.found: list[Bookmark] = []
        self._is_in_link = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._is_in_link = False
        if tag == "a" and (url := dict(attrs).get("href")):
            self.found.append(Bookmark(f"line {self.getpos()[0]:,}", url, ""))
            self._is_in_link = True

    def handle_endtag(self, tag: str) -> None:
        self._is_in_link = False

    def handle_data(self, data: str) -> None:
        if self._is_in_link:
            self.found[-1] = self.found[-1]._replace(title=self.found[-1].title + data)
