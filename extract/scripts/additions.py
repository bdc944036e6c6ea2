"""What scripts added to a page: text, links and requests that its HTML does not have."""

import re
from collections.abc import Callable, Container, Iterable, Mapping
from dataclasses import dataclass
from zlib import crc32

from ...core.models.renderings import LINKS, TEXT
from ...core.urls import bare_host
from ...core.urls.identity import page_key
from ..comments.reading import read_comments
from ..html.document import Document
from ..html.links import page_links
from ..pages.text import visible_text
from ..words import words

# In bytes of letters, so that Chinese and Japanese count fairly. Shorter lines are labels and dates.
_SHORTEST_LINE = 25
_LEAST_OWN_TEXT = 60
_DRAWN_SHARE = 0.3
_MOST_SHELL_TEXT = 300
_UNSET = ("/null", "/undefined")  # what a script leaves in a link that it has no URL for
_CACHE_BUSTER = re.compile(r"(?<=[?&=])(?:1\d{9,12}|0\.\d{6,20})(?=&|$)")


@dataclass(frozen=True, slots=True)
class Additions:
    lines: Mapping[str, int]  # a checksum of each line of prose, and its size
    links: frozenset[str]  # on the page's own host
    is_drawn: bool  # much of the page's text comes from scripts
    has_comments: bool  # that the HTML lacks

    @property
    def names(self) -> frozenset[str]:
        """For comparing pages. Text that is too little to be read makes no difference."""
        has_text = self.has_comments or sum(self.lines.values()) >= _LEAST_OWN_TEXT
        return self.links.union(self.lines if has_text else ())

    def kinds(self, on_other_pages: Container[str]) -> tuple[str, ...]:
        """Why the DOM is to be read in place of the HTML. A widget that other pages have too is no reason."""
        own_text = sum(size for line, size in self.lines.items() if line not in on_other_pages)
        has_text = self.is_drawn or self.has_comments or own_text >= _LEAST_OWN_TEXT
        has_links = any(link not in on_other_pages for link in self.links)
        return (TEXT,) * has_text + (LINKS,) * has_links


def additions(page: Document, rendered: Document, shown: str, is_page: Callable[[str], bool]) -> Additions:
    """`shown` is the text that the browser showed, line by line. `is_page` tells pages' URLs from files'."""
    before = _letters(visible_text(page))
    lines = {letters for line in shown.splitlines() if (letters := _letters(line))}
    new = {line for line in lines if line not in before}
    prose = {line for line in new if _size(line) >= _SHORTEST_LINE}
    telling = new if len(before) < _MOST_SHELL_TEXT else prose
    host, had = bare_host(page.url), {page_key(link) for link in (rendered.url, *page_links(page))}
    links = (
        link
        for link in page_links(rendered)
        if bare_host(link) == host and is_page(link) and not link.endswith(_UNSET)
    )
    return Additions(
        lines={f"text {crc32(line.encode(errors='replace')):x}": _size(line) for line in prose},
        links=frozenset(f"link {key}" for key in map(page_key, links) if key not in had),
        is_drawn=sum(map(_size, telling)) > max(_SHORTEST_LINE, _DRAWN_SHARE * sum(map(_size, lines))),
        has_comments=bool(new) and len(read_comments(rendered)) > len(read_comments(page)),
    )


def is_shell(page: Document) -> bool:
    """Whether the HTML has so little to say that the page is probably drawn by its scripts."""
    return page.source.count(b"</p>") < 8 and len(visible_text(page)) < _MOST_SHELL_TEXT


def without_cache_busters(urls: Iterable[str]) -> frozenset[str]:
    """A time or a random number in a query does not make a request particular to a page."""
    return frozenset(_CACHE_BUSTER.sub("", url) for url in urls)


def _letters(text: str) -> str:
    return "".join(words(text))


def _size(text: str) -> int:
    return len(text.encode(errors="replace"))
