"""Offering a page's links to the frontier, and noting whether the page showed anything new. No I/O."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice

from ....core.models.harvests import BlogPage, PageState, PostReading, Route
from ....core.urls.identity import page_key
from ....extract.html.document import Document
from ....extract.html.links import page_links
from ....extract.learn.teasers import teasers_on
from ....extract.posts.url_shapes import folder_above, has_post_slug, is_set_apart
from ....extract.words import words
from ..frontier import Frontier
from ..locate import Located
from ..platforms import post_of_comment_page
from ..readings import PostReader
from ..traps import TrapDetector, is_file, leads_to_older_posts, skip_reason
from .novelty import Novelty, gist

_MOST_SIGHTINGS = 3  # a link that this many listings have, and none as a post's, is in a menu
_EXTENSION = re.compile(r"\.[a-z]\w{1,6}$", re.IGNORECASE)
_LIKELY = 2  # a teaser's promise


class LinkFollower:
    """`known_before` has the keys of the pages that earlier harvests met."""

    def __init__(self, site: Located, frontier: Frontier, reader: PostReader, known_before: set[str]) -> None:
        self.traps = TrapDetector()
        self._scope, self._frontier, self._reader = site.scope, frontier, reader
        self._known_before = known_before
        self._as_own_page: dict[str, str | None] = {}  # a cache, since every page repeats its menus
        self._drawn_texts: set[int] = set()
        self._novelty = Novelty()
        self._gists: dict[str, tuple[int, int]] = {}  # of the links and the text of each page that is no post
        self._doubted: Counter[str] = (
            Counter()
        )  # sightings of URLs that seem no pages, and have a post's shape
        self._home, self._in_menu = site.home, _named_links(site)

    def is_trap(self, page: BlogPage) -> bool:
        """The front page has few links, so those that it gives by name are always visited."""
        is_only_linked = page.state == PageState.PENDING and page.routes == (Route.LINK,)
        return is_only_linked and page.page_key not in self._in_menu and self.traps.refuses(page.url)

    def is_copy(self, document: Document, twin: str) -> bool:
        """Whether a page with the title and the written links of `twin` is no more than its copy.

        Untitled notes and plain standing pages differ in their text alone.
        """
        if (held := self._gists.get(twin)) is None or (self._home and twin == self._home.url):
            return True
        # A copy's relative links lead somewhere new, and could do so without end.
        return held[0] != hash(frozenset(page_links(document))) or held[1] == gist(document)

    def may_be_misnamed_post(self, url: str) -> bool:
        """Whether a URL that seems a feed's, a form's or a file's has the shape of this blog's posts."""
        rules = self._reader.rules
        if not has_post_slug(url, rules) or skip_reason(f"{folder_above(url)}x"):
            return False
        if _EXTENSION.search(url):  # a post's name could end so only where posts have no ending of their own
            return any(not post.endswith("/") and not _EXTENSION.search(post) for post in rules.learned_from)
        return True

    def own_page(self, url: str) -> str | None:
        """The URL as the blog spells it, or None if it is a file's or lies outside the blog."""
        if url not in self._as_own_page:
            own = self._scope.own(url)
            if own and (is_file(own) or skip_reason(own)) and self.may_be_misnamed_post(own):
                self._doubted[url] = 0
            self._as_own_page[url] = None if is_file(url) else own
        return self._as_own_page[url]

    def follow(
        self,
        page: BlogPage,
        document: Document,
        reading: PostReading | None,
        links: Sequence[str],
        needs: Sequence[str],
    ) -> None:
        every_link, links = links, list(filter(None, map(self.own_page, links)))
        pages = self._frontier.pages
        known = len(pages)
        linked = list(map(self._frontier.link, links))
        if self._doubted:
            self._take_misnamed(document, every_link, is_post=reading is not None)
        if self._is_new_post(page, document, reading):
            self.traps.note_fruitful(page.url, links)
            for other in linked if page.state == PageState.POST else ():  # recheck its comment pages too
                if (post := post_of_comment_page(other.url)) and page_key(post) == page.page_key:
                    self._frontier.recheck(other)
            return
        posts = [other.page_key for other in linked if other.listed or other.post_shaped]
        new = list(islice(reversed(pages.values()), len(pages) - known))
        new_post = any(other.post_shaped for other in new) and not page.post_shaped
        has_new_content = reading is None and self._novelty.has_new_content(document)
        self._gists[document.url] = hash(frozenset(every_link)), gist(document)
        if self.traps.shows_something_new(page.url, [] if page.post_shaped else [*posts, *needs]) or new_post:
            self.traps.note_fruitful(page.url, links)
        elif has_new_content:
            self.traps.note_new_content(page.url, links, [other.url for other in new])
        else:
            self.traps.note_fruitless(page.url, [other.url for other in new])
        if self._known_before and not self._known_before.issuperset(posts):
            for other in linked:  # new posts have pushed others on to the next page
                if other.state == PageState.PAGE and leads_to_older_posts(other.url):
                    self._frontier.recheck(other)

    def _take_misnamed(self, document: Document, links: Sequence[str], *, is_post: bool) -> None:
        """Visit such a URL if it lies where only posts do, or if a listing presents it as a post."""
        doubted = [url for url in links if self._doubted.get(url, _MOST_SIGHTINGS) < _MOST_SIGHTINGS]
        teasers = teasers_on(document, self._scope.own) if doubted and not is_post else ()
        likely = {t.url for t in teasers if t.promise + (len(words(t.title)) > 2) >= _LIKELY}
        for url in doubted:
            self._doubted[url] += not is_post
            own = self._scope.own(url) or url
            if own in likely or (is_set_apart(own, self._reader.rules) and not _EXTENSION.search(own)):
                del self._doubted[url]
                self._frontier.link(own)
                self._frontier.note_likely_post(own)

    def _is_new_post(self, page: BlogPage, document: Document, reading: PostReading | None) -> bool:
        """A script may draw one placeholder for routes without end, each linked from the last."""
        if reading is None or page.listed or not document.is_rendered:
            return reading is not None
        count = len(self._drawn_texts)
        self._drawn_texts.add(hash("".join(filter(str.isalpha, reading.post.text))))
        return len(self._drawn_texts) > count


def _named_links(site: Located) -> set[str]:
    """The keys of the pages that the front page links to by a name. A calendar's days go by numbers."""
    if site.home is None:
        return set()
    links = (node for node in site.home.tree.css("a[href]") if not re.search(r"\d", node.text()))
    urls = (site.home.link(node.attributes["href"] or "") for node in links)
    return {page_key(url) for url in urls if url and "?" in url}
