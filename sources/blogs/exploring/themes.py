"""Learning a kind of post for each further theme among the pages recovered from a web archive."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from functools import cache

from ....core.models.blogs import FeedEntry
from ....core.models.harvests import BlogPage, PageState
from ....core.urls.identity import page_key
from ....extract.html.document import Document
from ....extract.learn.inferred_entries import infer_entries
from ....extract.learn.kinds import may_be_post
from ....extract.learn.rules import Samples
from ....extract.learn.teasers import Teaser
from ....extract.learn.themes import Layout, are_alike, by_layout, can_read, layout_of, learn_theme
from ....extract.posts.kinds import kind_of
from ....extract.rules.model import SiteRules
from ....fetch.fetcher import Fetcher, if_held
from ..feeds.copies import copies_of_posts
from ..feeds.entries import feed_pages, sort_entries
from ..locate import Located
from ..platforms import post_of_comment_page
from .kinds import SAMPLES, Survey, has_room_for_kind

_ENOUGH_ENTRIES = 3  # fewer do not show the template as well as more pages without entries do
_RIVALS = 4  # pages of each other layout


def is_recovered(fetcher: Fetcher, url: str) -> bool:
    """Whether what is held of the URL is a web archive's copy."""
    past = fetcher.histories.get(url)
    return bool(past and (past.original or past.latest).recovered_from)


class ThemeSurvey:
    """Reads the captures of `pages`, and makes no request for them."""

    def __init__(self, site: Located, pages: Iterable[BlogPage]) -> None:
        self._site, self._fetcher = site, site.renderer.fetcher
        self._held: Callable[[str], Document | None] = Survey(site, {}).held
        self._layout = cache(self._layout_at)
        self._pages = [
            page for page in pages if _may_show_post(page) and is_recovered(self._fetcher, page.url)
        ]

    async def kinds(self, rules: SiteRules) -> list[SiteRules]:
        """A second round finds themes that share a layout, and differ only in how they mark up a post."""
        kinds: list[SiteRules] = []
        known, left = rules, sorted(self._pages, key=lambda page: page.page_key)
        while left and has_room_for_kind(known):
            left, before = [page for page in left if self._is_misread(page, known)], len(kinds)
            for pages in by_layout((page, self._layout(page.url)) for page in left):
                if has_room_for_kind(known) and (kind := await self._learn(pages, left, known)):
                    kinds.append(kind)
                    known = replace(rules, kinds=(*rules.kinds, *kinds))
            if len(kinds) == before:
                break
        return kinds

    def _layout_at(self, url: str) -> Layout:
        return layout_of(page) if (page := self._held(url)) else frozenset()

    def _is_misread(self, page: BlogPage, rules: SiteRules) -> bool:
        """Whether it may be a post, and its rules come from another layout or find too little."""
        document = self._held(page.url)
        if document is None or not (_is_known_post(page) or may_be_post(document, rules)):
            return False
        own = kind_of(document, rules) or rules
        if own is not rules and page.url in own.learned_from:
            return False
        taught_by = list(filter(None, map(self._layout, own.learned_from[:_RIVALS])))
        is_foreign = bool(taught_by) and not any(are_alike(layout_of(document), each) for each in taught_by)
        return is_foreign or not can_read(document, own)

    async def _learn(
        self, pages: Sequence[BlogPage], misread: Sequence[BlogPage], rules: SiteRules
    ) -> SiteRules | None:
        samples = await self._samples(pages)
        rivals = self._rivals(pages, misread, rules)
        kind = learn_theme(samples, self._site.home, rivals, [page.url for page in pages])
        extended = replace(rules, kinds=(*rules.kinds, kind)) if kind else rules
        return kind if kind and any(kind_of(page, extended) is kind for _, page in samples) else None

    async def _samples(self, pages: Sequence[BlogPage]) -> Samples:
        """With their feed entries, if enough have one. An inferred entry needs a date to count as a post."""
        listed = _spread([page for page in pages if page.entry])
        if len(listed) >= min(_ENOUGH_ENTRIES, len(pages)):
            entries = await self._entries({page.page_key for page in listed})
            paired = ((entries.get(page.page_key), self._held(page.url)) for page in listed)
            samples = [(entry, document) for entry, document in paired if entry and document]
            if len(samples) >= min(_ENOUGH_ENTRIES, len(pages)):
                return samples
        opened = [(page, document) for page in _spread(pages) if (document := self._held(page.url))]
        if len(opened) < 2:  # one page does not show what the template is
            return []
        inferred = infer_entries([(Teaser(page.url), document) for page, document in opened], self._site.home)
        pairs = zip(opened, inferred, strict=True)
        return [sample for (page, _), sample in pairs if sample[0].published or _is_known_post(page)]

    async def _entries(self, keys: Collection[str]) -> dict[str, FeedEntry]:
        site, found = self._site, {}
        for feeds in (feed_pages(self._fetcher, site, site.feed, if_held), copies_of_posts(site)):
            async for feed, _ in feeds:
                paired = sort_entries(site, feed)[0].items()
                found = {key: entry for url, entry in paired if (key := page_key(url)) in keys} | found
                if len(found) == len(keys):
                    return found
        return found

    def _rivals(
        self, pages: Sequence[BlogPage], misread: Sequence[BlogPage], rules: SiteRules
    ) -> list[Document]:
        """Posts that the new kind must leave alone: those that other rules came from, or will come from."""
        own = {page.url for page in pages}
        groups = by_layout((page.url, self._layout(page.url)) for page in misread if page.url not in own)
        groups += [[url for url in each.learned_from if url not in own] for each in (rules, *rules.kinds)]
        return [page for urls in groups[-SAMPLES * 2 :] for page in map(self._held, urls[:_RIVALS]) if page]


def _may_show_post(page: BlogPage) -> bool:
    if not page.record_id or page.part_of or post_of_comment_page(page.url):
        return False
    return _is_known_post(page) or (page.state == PageState.PAGE and page.post_shaped and not page.reason)


def _is_known_post(page: BlogPage) -> bool:
    return page.state in (PageState.POST, PageState.GONE)


def _spread(pages: Sequence[BlogPage]) -> list[BlogPage]:
    count = min(len(pages), SAMPLES)
    return [pages[at * len(pages) // count] for at in range(count)]
