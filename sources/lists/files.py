"""The URLs in a list of any kind: text, CSV, a workbook, a browser's bookmarks, or OPML for blogs."""

import html
import json
import re
from collections.abc import Callable, Iterator
from html.parser import HTMLParser
from pathlib import Path
from typing import Any

from ...core.decoding import NotText, decode_list, decode_saved
from ...core.errors import SourceError
from ...core.urls import bare_host, typed_url
from ...core.wording import printable
from .url_lists import Listed, Problem, linked_url, listed_urls, sheet_urls

ZIP = b"PK\x03\x04"
_SAVE_AS_TEXT = "Save it as CSV, or as plain text with one URL to a line."
NO_LISTS = {
    rb"%PDF|\{\\rtf": f"is a document. {_SAVE_AS_TEXT}",
    rb"\xd0\xcf\x11\xe0": f"is an Office file of the old kind, or one with a password. {_SAVE_AS_TEXT}",
    rb"mozLz40\0|SQLite format 3|bplist00": "is a program's own store. Export bookmarks from it as HTML.",
    rb"\x1f\x8b": "is not a text file. Unpack it, and give a list with one URL to a line.",
}
_BOOKMARKS = re.compile(
    r"""<!DOCTYPE\s+NETSCAPE-Bookmark-file
       | "roots"\s*:\s*\{\s*"bookmark_bar" | "root"\s*:\s*"placesRoot" """,
    re.IGNORECASE | re.VERBOSE,
)
_HEAD = 1 << 16
# Read by pattern: OPML is often not well-formed XML, and listparser leaves out `htmlUrl`.
_OUTLINE = re.compile(
    r"""<!--.*?(?:-->|\Z)|<outline\b((?:[^<>"']++|"[^"]*"|'[^']*'){0,200})>""", re.IGNORECASE | re.DOTALL
)
_ATTRIBUTE = re.compile(r"""\b(\w+)\s*=\s*(?:"([^"]*)"|'([^']*)')""")
_NOT_A_LIST = re.compile(r"\s*(<[?!]|<html|<rss|<feed|\{(?!\\rtf))", re.IGNORECASE)  # markup or JSON
_ENTITY = re.compile(r"&#?\w+;")


def read_list(name: str, data: bytes, problem: Problem) -> list[Listed]:
    """The URLs in a file. `problem` is told what was left out or assumed. Raises SourceError."""
    if data.startswith(ZIP):
        return list(_in_workbook(name, data, problem))
    for pattern, complaint in NO_LISTS.items():
        if re.match(pattern, data):
            raise SourceError(f"{name} {complaint}")
    text = list_text(name, data, problem)
    if are_bookmarks(data):
        return list(_in_bookmarks(name, text, problem))
    return list(listed_urls(text, _after(f"{name}, ", problem)))


def list_text(name: str, data: bytes, problem: Problem) -> str:
    try:
        return decode_list(data, _after(f"{name} ", problem))
    except NotText as error:
        raise SourceError(f"{name} {error}") from None


def _after(opening: str, problem: Problem) -> Problem:
    return lambda rest: problem(opening + rest)


def _in_workbook(name: str, data: bytes, problem: Problem) -> Iterator[Listed]:
    from .workbooks import read_workbook  # lxml is slow to import

    for sheet in read_workbook(name, data):
        place = f"{name}, sheet “{printable(sheet.name)}”"
        if not sheet.is_hidden:
            yield from sheet_urls(sheet.rows, _after(f"{place}, ", problem))
        elif any(sheet_urls(sheet.rows, lambda _: None)):
            problem(f"{place} is hidden, so its URLs were left out. Show it to have them read.")


def _in_bookmarks(name: str, text: str, problem: Problem) -> Iterator[Listed]:
    try:
        if text.lstrip().startswith("{"):
            bookmarks = [(f"bookmark {n:,}", *found) for n, found in enumerate(_in_json(json.loads(text)), 1)]
        else:
            bookmarks = _Links(text).found
    except (ValueError, RecursionError) as error:
        raise SourceError(f"{name} is damaged ({error}). Export the bookmarks again, as HTML.") from None
    for place, url, title in bookmarks:
        yield from linked_url(url, title, _after(f"{name}, {place}: ", problem))


def are_bookmarks(head: bytes) -> bool:
    return bool(_BOOKMARKS.search(decode_saved(head[:2000])))


def _in_json(folder: dict[str, Any]) -> Iterator[tuple[str, str]]:
    if url := folder.get("url") or folder.get("uri"):
        yield str(url), str(folder.get("name") or folder.get("title") or "")
    for child in folder.get("children") or folder.get("roots", {}).values():
        if isinstance(child, dict):
            yield from _in_json(child)


class _Links(HTMLParser):
    def __init__(self, html: str) -> None:
        super().__init__()
        self.found: list[list[str]] = []  # the place, URL and title of each
        self._is_in_link = False
        self.feed(html)
        self.close()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._is_in_link = False
        if tag == "a" and (url := dict(attrs).get("href")):
            self.found.append([f"line {self.getpos()[0]:,}", url, ""])
            self._is_in_link = True

    def handle_endtag(self, tag: str) -> None:
        self._is_in_link = False

    def handle_data(self, data: str) -> None:
        if self._is_in_link:
            self.found[-1][2] += data


def read_blog_list(path: Path, problem: Callable[[str], None]) -> list[str]:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise SourceError(f"Cannot read {path}: {error.strerror}. Check the name.") from None
    head = decode_saved(data[:_HEAD])
    if re.search(r"<opml\b", head, re.IGNORECASE):
        urls = list(_from_opml(list_text(str(path), data, problem)))
    elif _NOT_A_LIST.match(head) and not are_bookmarks(data):
        urls = []
    else:
        urls = [entry.address for entry in read_list(str(path), data, problem)]
    if not urls:
        raise SourceError(f"{path} names no blogs. Give an OPML file, or a list with one URL to a line.")
    return list(dict.fromkeys(urls))


def _from_opml(text: str) -> Iterator[str]:
    for outline in _OUTLINE.findall(text):
        values = {
            name.lower(): _ENTITY.sub(lambda entity: html.unescape(entity[0]), double or single).strip()
            for name, double, single in _ATTRIBUTE.findall(outline)
        }
        feed = typed_url(re.sub(r"^feed:(//)?", "", values.get("xmlurl", "")))
        home = typed_url(values.get("htmlurl") or values.get("url", ""))
        # Prefer the home page to a feed on another host: the blog may outlive a service like FeedBurner.
        if url := feed if feed and (not home or bare_host(feed) == bare_host(home)) else home:
            yield url
