"""The pages met in a seed's scope, and which to visit next. No I/O."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence

from ..core.urls.identity import page_key
from ..core.urls.scopes import CrawlScope, covers
from ..extract.html.document import Document
from .blogs.traps import TrapDetector, is_file, skip_reason

_NUMBER = re.compile(r"\d+")


class ScopeFrontier:
    """Gives each page once, those with the fewest links from the seed first."""

    def __init__(self, scope: CrawlScope, is_barred: Callable[[str], bool]) -> None:
        self._scope, self._is_barred = scope, is_barred
        self._waiting: deque[str] = deque()
        self._keys: dict[str, str | None] = {}  # by URL, since every page repeats its menus
        self._met: set[str] = set()
        self._vouched_for: set[str] = set()  # a page with something new on it links to these
        self._shown: set[int] = set()
        self._traps = TrapDetector()

    def __iter__(self) -> Iterator[str]:
        while self._waiting:
            yield self._waiting.popleft()

    def offer(self, urls: Iterable[str], *, vouched_for: bool = True) -> list[str]:
        """Returns the URLs that are pages in scope, and were not met before."""
        new = []
        for url in urls:
            if (key := self._key(url)) is None:
                continue
            if vouched_for:
                self._vouched_for.add(key)
            if key not in self._met:
                self._met.add(key)
                new.append(url)
        self._waiting += new
        return new

    def follow(
        self, url: str, page: Document | None, links: Sequence[str], needs: Sequence[str]
    ) -> list[str]:
        """Offer the links of a page that was captured. Returns what `offer` does."""
        if page is None:
            return []
        self._met.add(page_key(page.url))  # a redirect may have led there
        shown = {*map(hash, _lines(page)), *map(hash, needs)}
        is_fruitful = not shown <= self._shown
        self._shown |= shown
        new = self.offer(links, vouched_for=is_fruitful)
        if is_fruitful:
            self._traps.note_fruitful(url, links)
        else:
            self._traps.note_fruitless(url, new)
        return new

    def is_trap(self, url: str) -> bool:
        return page_key(url) not in self._vouched_for and self._traps.refuses(url)

    def _key(self, url: str) -> str | None:
        if url not in self._keys:
            is_page = covers(self._scope, url) and not (is_file(url) or skip_reason(url))
            self._keys[url] = page_key(url) if is_page and not self._is_barred(url) else None
        return self._keys[url]


def _lines(page: Document) -> Iterator[str]:
    """The page's text without its numbers, which are all that sets apart the pages of a calendar."""
    for node in page.tree.body.traverse(include_text=True) if page.tree.body else ():
        if node.is_text_node and node.parent and node.parent.tag not in ("script", "style"):
            yield _NUMBER.sub("0", node.text_content or "").strip()
