"""Looking for further kinds of post, among a feed's new entries and the pages that were captured."""

from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property, partial
from itertools import islice

from ....core.models.blogs import FeedEntry
from ....core.models.captures import History
from ....core.models.harvests import BlogPage, PageState
from ....core.urls.identity import page_key
from ....extract.html.document import Document
from ....extract.learn.kinds import infer_kinds, is_covered, learn_kind, may_be_post
from ....extract.learn.teasers import Teaser, teasers_on
from ....extract.posts.kinds import is_of_kind
from ....extract.posts.url_shapes import folder_above, is_listing_url, matching_shape, section_of
from ....extract.rules.model import SiteRules
from ....fetch.responses import stored_response
from ...pages import document_of
from ..frontier import Frontier
from ..locate import Located, advertised_feeds, front_page_links
from ..platforms import post_of_comment_page
from ..readings import PostReader
from ..rechecks import CAPTURED

SAMPLES = 12
_MOST_KINDS = 8
_MOST_OPENED = 60  # of one section, in a harvest
_MOST_SECTIONS = 40
_MOST_HUBS = 40
_MOST_LISTINGS = 2

Opener = Callable[[str], Awaitable[Document | None]]


def has_room_for_kind(rules: SiteRules) -> bool:
    return bool(rules.learned_from) and len(rules.kinds) < _MOST_KINDS and "kinds" not in rules.declared


class Survey:
    """Reads the captures of `pages`, which it is given by key, and makes no request for them."""

    def __init__(self, site: Located, pages: Mapping[str, BlogPage]) -> None:
        self._site, self._pages, self._fetcher = site, pages, site.renderer.fetcher

    def held(self, url: str) -> Document | None:
        past = None if url in self._fetcher.withheld else self._fetcher.histories.get(url)
        capture = past and past.readable
        return document_of(stored_response(self._fetcher.folder, History(capture))) if capture else None

    def section_feeds(self, rules: SiteRules) -> list[str]:
        """The feeds that sections advertise. Those of tags and dates would only list the same posts again."""
        bare = SiteRules(home=rules.home)
        pages = (self.held(page.url) for page in self._hubs() if not is_listing_url(page.url, bare))
        feeds = (url for page in pages if page for url in advertised_feeds(page, only_own=True))
        return list(dict.fromkeys(feeds))

    async def kinds_in_feed(
        self,
        entries: Mapping[str, FeedEntry],
        rules: SiteRules,
        opened: Opener,
    ) -> list[SiteRules]:
        """`entries` are by URL. Their pages are `opened`, which the crawl would do next anyway."""
        kinds: list[SiteRules] = []
        for urls in _by_section(list(entries)):
            known = replace(rules, kinds=(*rules.kinds, *kinds))
            if not has_room_for_kind(known):
                break
            samples = [(entries[url], page) for url in urls[:SAMPLES] if (page := await opened(url))]
            odd = [(entry, page) for entry, page in samples if not is_covered(page, known, entry)]
            if len(odd) * 2 > len(samples) and (kind := learn_kind(odd, self._site.home, self._usual(rules))):
                kinds.append(kind)
        return kinds

    def kinds_in_pages(self, rules: SiteRules, *, every_page: bool = False) -> list[SiteRules]:
        """Posts at the usual URLs are passed over, and large sections are sampled, unless `every_page`."""
        kinds: list[SiteRules] = []
        doubtful = [page.url for page in self._pages.values() if self._is_doubtful(page, rules, every_page)]
        for urls in _by_section(doubtful)[:_MOST_SECTIONS]:
            known = replace(rules, kinds=(*rules.kinds, *kinds))
            if not has_room_for_kind(known):
                break
            opened = filter(None, map(self.held, urls if every_page else urls[-_MOST_OPENED:]))
            odd = (page for page in opened if may_be_post(page, known) and not is_covered(page, known))
            if not (pages := list(islice(odd, SAMPLES))):
                continue
            listings = cache(partial(self._listings, pages))
            for kind in infer_kinds(
                pages, partial(_best_teasers, listings), self._site.home, self._usual(rules)
            ):
                found = {url: len(each) for url, each in listings().items() if url not in kind.learned_from}
                fullest = sorted(found, key=lambda url: -found[url])
                kinds.append(replace(kind, listing_pages=tuple(fullest[:_MOST_LISTINGS])))
        return kinds

    def pages_of(self, kind: SiteRules) -> list[BlogPage]:
        captured = (page for page in self._pages.values() if page.state in CAPTURED and not page.reason)
        shaped = (page for page in captured if not page.part_of and matching_shape(page.url, kind.post_urls))
        return [page for page in shaped if (held := self.held(page.url)) and is_of_kind(held, kind)]

    def _is_doubtful(self, page: BlogPage, rules: SiteRules, every_page: bool) -> bool:
        if page.state not in CAPTURED or page.reason or page.part_of or is_listing_url(page.url, rules):
            return False
        above = self._pages.get(page_key(folder_above(page.url)))
        if post_of_comment_page(page.url) or (above and above is not page and above.state == PageState.POST):
            return False  # a post's attachment, or its form for printing
        shapes = (*rules.post_urls, *(shape for kind in rules.kinds for shape in kind.post_urls))
        return every_page or page.state == PageState.PAGE or not matching_shape(page.url, shapes)

    def _usual(self, rules: SiteRules) -> Document | None:
        return next(filter(None, map(self.held, rules.learned_from)), None)

    def _hubs(self) -> Iterator[BlogPage]:
        """The pages that may lead to a section: those that the front page links to, and folders."""
        captured = [page for page in self._pages.values() if page.state in CAPTURED and not page.reason]
        keys = self._on_front_page | set(map(page_key, {folder_above(page.url) for page in captured}))
        hubs = [page for page in captured if page.state == PageState.PAGE and page.page_key in keys]
        return islice(
            sorted(hubs, key=lambda page: (_has_number(page.url, self._site), len(page.url))), _MOST_HUBS
        )

    @cached_property
    def _on_front_page(self) -> set[str]:
        return front_page_links(self._site)

    def _listings(self, pages: Sequence[Document]) -> dict[str, list[Teaser]]:
        """The teasers of these pages, by the URL of the listing that has them."""
        keys = {page_key(page.url) for page in pages}
        names = [key.rpartition("/")[2].encode() for key in keys]
        hubs = (self.held(hub.url) for hub in self._hubs())
        found = {}
        for hub in filter(None, (self._site.home, *hubs)):
            if any(name in hub.source or not name.isascii() or b"%" in name for name in names):
                teasers = teasers_on(hub, self._site.scope.own)
                found[hub.url] = [teaser for teaser in teasers if page_key(teaser.url) in keys]
        return {url: teasers for url, teasers in found.items() if teasers}


class KindLearning:
    """Adds kinds of post to a crawl's rules, and queues their pages that were read without them.

    `keep` saves a kind, and gives the rules that are then in force.
    """

    def __init__(
        self,
        site: Located,
        frontier: Frontier,
        reader: PostReader,
        opened: Opener,
        keep: Callable[[SiteRules], SiteRules],
    ) -> None:
        self.survey = Survey(site, frontier.pages)
        self._frontier, self._reader, self._opened, self._keep = frontier, reader, opened, keep

    async def learn_from_entries(self, entries: Mapping[str, FeedEntry]) -> None:
        self.add(await self.survey.kinds_in_feed(entries, self._reader.rules, self._opened))

    def learn_from_pages(self) -> bool:
        """Returns whether it found any."""
        return self.add(self.survey.kinds_in_pages(self._reader.rules))

    def add(self, kinds: Sequence[SiteRules]) -> bool:
        """Returns whether there were any."""
        for kind in kinds:
            self._reader.rules = self._keep(kind)
            for page in self.survey.pages_of(kind):
                self._frontier.read_again(self._frontier.update(page, post_shaped=True))
        return bool(kinds)


def _has_number(url: str, site: Located) -> bool:
    return any(map(str.isdigit, url.removeprefix(site.scope.origin)))


def _best_teasers(listings: Callable[[], dict[str, list[Teaser]]]) -> dict[str, Teaser]:
    teasers = (teaser for found in listings().values() for teaser in found)
    return {page_key(teaser.url): teaser for teaser in sorted(teasers, key=lambda teaser: teaser.promise)}


def _by_section(urls: Sequence[str]) -> list[list[str]]:
    """The largest first."""
    sections: dict[str, list[str]] = {}
    for url in urls:
        sections.setdefault(section_of(url), []).append(url)
    return sorted(sections.values(), key=len, reverse=True)
