"""Finding posts to learn from, on a blog with no feed."""

import re
from collections.abc import Awaitable, Callable, Iterable

from ....core.urls import path_of, route_as_path
from ....core.urls.identity import page_key
from ....extract.html.document import Document
from ....extract.learn.inferred_entries import seems_post
from ....extract.learn.teasers import Teaser, teasers_on
from ....extract.posts.classify import is_plainly_no_post, is_standing_page, listing_classes, post_classes
from ....extract.posts.prose import is_prose
from ....extract.posts.url_shapes import is_dated, is_listing_url, learn_shapes, matching_shape
from ....extract.rules.model import SiteRules
from ....fetch.fetcher import Fetcher
from ..locate import Located
from ..sitemaps import walk_sitemaps
from ..traps import is_file, leads_to_older_posts, skip_reason
from .kinds import SAMPLES

FEWEST_WITHOUT_FEED = 2  # one page does not show what the template is
_MOST_PAGES = 36
_MOST_FROM_SITEMAPS = 200
_MOST_LISTINGS = 2
_MOST_INDEXES = 4
_LIKELY = 2  # a teaser's promise
_SECTION = re.compile(r"(blog|posts|articles|writing|news|notes)(/|/index\.html|\.html)?")
_IN_SECTION = re.compile(r"/(blog|posts?|articles?|writing|notes)/(?!index\.)[^/]")


class PostSampler:
    """Finds posts to learn from on a blog with no feed, among pages that the crawl would fetch anyway.

    It opens the likeliest posts first, and when those run out, the pages that may list more.
    """

    def __init__(
        self, fetcher: Fetcher, site: Located, opened: Callable[[str], Awaitable[Document | None]]
    ) -> None:
        self.posts: list[tuple[Teaser, Document]] = []
        self._unmarked: list[tuple[Teaser, Document]] = []  # pages of prose, with no other sign of a post
        self._fetcher, self._site, self._opened = fetcher, site, opened
        # A class that the front page shares with another page is on all of the theme's pages.
        shared = (*listing_classes(site.home.tree), *post_classes(site.home.tree)) if site.home else ()
        self._no_rules = SiteRules(home=site.scope.home, ignored_classes=shared)
        self._waiting: dict[str, Teaser] = {}
        self._done = {page_key(site.scope.home)}
        self._shapes: tuple[str, ...] = ()
        self._indexes = 0
        self._lists: dict[str, set[str]] = {}  # each listing's URL, and the page keys that it links to

    async def explore(self) -> None:
        await self._open_likeliest()
        self._add_unmarked(FEWEST_WITHOUT_FEED)

    def _add_unmarked(self, fewest: int) -> None:
        """Pages of prose are taken for the posts only where few pages show a better sign of being one."""
        if len(self.posts) < max(fewest, len(self._unmarked) / 2):
            self.posts += self._unmarked[: SAMPLES - len(self.posts)]

    async def _open_likeliest(self) -> None:
        self._offer(self.leads(self._site.home))
        if self._site.start != self._site.scope.home:
            self._offer([Teaser(self._site.start, promise=_LIKELY)])
        has_read_sitemaps = False
        for _ in range(_MOST_PAGES):
            if len(self.posts) >= SAMPLES:
                return
            if not has_read_sitemaps and not self._has_likely_leads():
                has_read_sitemaps = True
                self._offer(await self._in_sitemaps())
            if not self._waiting or (len(self.posts) * 2 >= SAMPLES and not self._has_likely_leads()):
                return
            await self._open(max(self._waiting.values(), key=self._priority))

    async def probe(self, teasers: Iterable[Teaser]) -> None:
        """Open these pages, without following their links."""
        for teaser in teasers:
            if page_key(teaser.url) not in self._done:
                await self._open(teaser)
        self._add_unmarked(1)

    @property
    def listing_pages(self) -> tuple[str, ...]:
        """Where new posts will appear: the front page, and pages linked from it that list further posts."""
        front = {page_key(teaser.url) for teaser in self.leads(self._site.home)}
        posts = {page_key(teaser.url) for teaser, _ in self.posts}
        gains = {
            url: len(keys & posts - front)
            for url, keys in self._lists.items()
            if page_key(url) in front and not any(map(str.isdigit, url.removeprefix(self._site.scope.home)))
        }
        best = sorted(filter(gains.__getitem__, gains), key=gains.__getitem__, reverse=True)
        return self._site.scope.home, *best[:_MOST_LISTINGS]

    def leads(self, page: Document | None) -> list[Teaser]:
        history = page and self._fetcher.histories.get(page.url)
        tags = (history and history.original and history.original.robots) or ""
        if page is None or ("nofollow" in tags and not self._fetcher.ignores_robots(page.url)):
            return []
        return teasers_on(page, self._wanted)

    def _wanted(self, url: str) -> str | None:
        own = self._site.scope.own(url)
        return own if own and not (is_file(own) or skip_reason(own) or is_standing_page(own, None)) else None

    def _has_likely_leads(self) -> bool:
        return any(self._priority(teaser) >= _LIKELY for teaser in self._waiting.values())

    def _priority(self, teaser: Teaser) -> float:
        if self._is_index(teaser.url):
            return _LIKELY + 0.5 if self._indexes < _MOST_INDEXES else -5
        if is_listing_url(teaser.url, self._no_rules):
            return -5
        return teaser.promise + 2 * bool(matching_shape(teaser.url, self._shapes))

    def _offer(self, teasers: Iterable[Teaser]) -> None:
        for teaser in teasers:
            earlier = self._waiting.get(key := page_key(teaser.url))
            if key not in self._done and (earlier is None or earlier.promise < teaser.promise):
                self._waiting[key] = teaser

    async def _open(self, teaser: Teaser) -> None:
        self._waiting.pop(key := page_key(teaser.url), None)
        self._done.add(key)
        self._indexes += self._is_index(teaser.url)
        page = await self._opened(teaser.url)
        if page is None or (page_key(page.url) != key and page_key(page.url) in self._done):
            return
        self._done.add(page_key(page.url))
        leads = self.leads(page)
        if seems_post(teaser, page, leads, self._site.scope.home, self._no_rules.ignored_classes):
            self.posts.append((teaser, page))
            self._shapes = learn_shapes([post.url for _, post in self.posts])
            # A post links to its neighbours, but is no listing, so its links count for less.
            leads = [Teaser(lead.url, lead.title, promise=min(lead.promise, 1) - 1) for lead in leads]
        elif self._may_be_unmarked_post(page):
            self._unmarked.append((teaser, page))
        else:
            self._lists[page.url] = {page_key(lead.url) for lead in leads}
        self._offer(leads)

    async def _in_sitemaps(self) -> list[Teaser]:
        found = []
        async for location, of_posts in walk_sitemaps(self._fetcher, self._site.scope):
            if (url := self._wanted(location.url)) and not is_listing_url(url, self._no_rules):
                found.append(Teaser(url, promise=_LIKELY if of_posts or is_dated(url) else 0))
            if len(found) == _MOST_FROM_SITEMAPS:
                break
        return found

    def _may_be_unmarked_post(self, page: Document) -> bool:
        """Prose alone makes no post. The page must be drawn by scripts, or lie under /blog/."""
        is_in_section = _IN_SECTION.search(path_of(page.url)) is not None
        return (
            (page.is_rendered or is_in_section)
            and not is_plainly_no_post(page, self._no_rules)
            and is_prose(page)
        )

    def _is_index(self, url: str) -> bool:
        return leads_to_older_posts(url) or bool(
            _SECTION.fullmatch(route_as_path(url).removeprefix(self._site.scope.home))
        )
