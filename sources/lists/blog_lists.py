"""Files that name many blogs: a feed reader's OPML, or any list of URLs."""

import html
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from ...core.decoding import decode_saved
from ...core.errors import SourceError
from ...core.urls import bare_host, typed_url
from .files import are_bookmarks, list_text, read_list

_HEAD = 1 << 16
# Read by pattern: OPML is often not well-formed XML, and listparser leaves out `htmlUrl`.
_OUTLINE = re.compile(
    r"""<!--.*?(?:-->|\Z)|<outline\b((?:[^<>"']++|"[^"]*"|'[^']*'){0,200})>""", re.IGNORECASE | re.DOTALL
)
_ATTRIBUTE = re.compile(r"""\b(\w+)\s*=\s*(?:"([^"]*)"|'([^']*)')""")
_NOT_A_LIST = re.compile(r"\s*(<[?!]|<html|<rss|<feed|\{(?!\\rtf))", re.IGNORECASE)  # markup or JSON
_ENTITY = re.compile(r"&#?\w+;")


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
