"""Offering a page's links to the frontier, and noting whether the page showed anything new. No I/O."""

from collections.abc import Sequence
from itertools import islice

from ....core.models.harvests import BlogPage, PageState, PostReading
from ....core.urls.identity import page_key
from ....extract.html.document import Document
from ..frontier import Frontier
from ..locate import Located
from ..platforms import post_of_comment_page
from ..readings import PostReader
from ..traps import TrapDetector, is_file, leads_to_older_posts


class LinkFollower:
    """`known_before` has the keys of the pages that earlier harvests met."""

    def __init__(self, site: Located, frontier: Frontier, reader: PostReader, known_before: set[str]) -> None:
        self.traps = TrapDetector()
        self._scope, self._frontier, self._reader = site.scope, frontier, reader
        self._known_before = known_before
        self._as_own_page: dict[str, str | None] = {}  # a cache, since every page repeats its menus
        self._drawn_texts: set[int] = set()

    def own_page(self, url: str) -> str | None:
        """The URL as the blog spells it, or None if it is a file's or lies outside the blog."""
        if url not in self._as_own_page:
            self._as_own_page[url] = None if is_file(url) else self._scope.own(url)
        return self._as_own_page[url]

    def follow(
        self,
        page: BlogPage,
        document: Document,
        reading: PostReading | None,
        links: Sequence[str],
        needs: Sequence[str],
    ) -> None:
        links = list(filter(None, map(self.own_page, links)))
        pages = self._frontier.pages
        known = len(pages)
        linked = list(map(self._frontier.link, links))
        if self._is_new_post(page, document, reading):
            self.traps.note_fruitful(page.url, links)
            for other in linked if page.state == PageState.POST else ():  # recheck its comment pages too
                if (post := post_of_comment_page(other.url)) and page_key(post) == page.page_key:
                    self._frontier.recheck(other)
            return
        posts = [other.page_key for other in linked if other.listed or other.post_shaped]
        new = list(islice(reversed(pages.values()), len(pages) - known))
        new_post = any(other.post_shaped for other in new) and not page.post_shaped
        if self.traps.shows_something_new(page.url, [] if page.post_shaped else [*posts, *needs]) or new_post:
            self.traps.note_fruitful(page.url, links)
        else:
            self.traps.note_fruitless(page.url, [other.url for other in new])
        if self._known_before and not self._known_before.issuperset(posts):
            for other in linked:  # new posts have pushed others on to the next page
                if other.state == PageState.PAGE and leads_to_older_posts(other.url):
                    self._frontier.recheck(other)

    def _is_new_post(self, page: BlogPage, document: Document, reading: PostReading | None) -> bool:
        """A script may draw one placeholder for routes without end, each linked from the last."""
        if reading is None or page.listed or not document.is_rendered:
            return reading is not None
        count = len(self._drawn_texts)
        self._drawn_texts.add(hash("".join(filter(str.isalpha, reading.post.text))))
        return len(self._drawn_texts) > count
