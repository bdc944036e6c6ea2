"""Learning a kind of post for each further theme among the pages recovered from a web archive."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import cache

from ....core.models.blogs import FeedEntry
from ....core.models.harvests import BlogPage, PageState
from ....core.urls.identity import page_key
from ....extract.comments.learning import learn_comment_rule
from ....extract.comments.reading import read_comments
from ....extract.html.document import Document
from ....extract.learn.inferred_entries import seems_post
from ....extract.learn.kinds import may_be_post
from ....extract.learn.rules import Samples
from ....extract.learn.teasers import Teaser
from ....extract.learn.themes import (
    FAIRLY,
    Layout,
    are_alike,
    by_layout,
    can_read,
    entries_without_feed,
    layout_of,
    learn_theme,
)
from ....extract.posts.kinds import is_of_kind, kind_of
from ....extract.rules.model import CommentRule, SiteRules
from ....fetch.fetcher import Fetcher, if_held
from ..feeds.copies import copies_of_posts, old_front_pages
from ..feeds.entries import feed_pages, sort_entries
from ..locate import Located
from ..platforms import post_of_comment_page
from .kinds import SAMPLES, Survey, has_room_for_kind

_ENOUGH_ENTRIES = 3  # fewer do not show the template as well as more pages without entries do
_MOST_SEARCHED = 100  # pages of a theme, for comments
_RIVALS = 4  # pages of each other layout


def is_recovered(fetcher: Fetcher, url: str) -> bool:
    """Whether what is held of the URL is a web archive's copy."""
    past = fetcher.histories.get(url)
    return bool(past and (past.original or past.latest).recovered_from)


class ThemeSurvey:
    """Reads the captures of `pages`, and asks only for old feeds and front pages."""

    def __init__(self, site: Located, pages: Mapping[str, BlogPage]) -> None:
        self._site, self._fetcher, self._survey = site, site.renderer.fetcher, Survey(site, pages)
        self._held, self._layout = self._survey.held, cache(self._layout_at)
        shown = filter(_may_show_post, pages.values())
        self._pages = [page for page in shown if is_recovered(self._fetcher, page.url)]

    async def kinds(self, rules: SiteRules) -> list[SiteRules]:
        """A second round finds themes that share a layout, and differ only in how they mark up a post."""
        kinds: list[SiteRules] = []
        known, left = rules, sorted(self._pages, key=lambda page: page.page_key)
        # These show which pages are posts, but were learned with the front page of another theme.
        surveyed = self._survey.kinds_in_pages(rules) if left else []
        while left and has_room_for_kind(known):
            left, before = [page for page in left if self._is_misread(page, known, surveyed)], len(kinds)
            for pages in by_layout((page, self._layout(page.url)) for page in left):
                if has_room_for_kind(known) and (kind := await self._learn(pages, left, known)):
                    kinds.append(kind)
                    known = replace(rules, kinds=(*rules.kinds, *kinds))
            if len(kinds) == before:
                break
        return kinds

    def _layout_at(self, url: str) -> Layout:
        return layout_of(page) if (page := self._held(url)) else frozenset()

    def _is_misread(self, page: BlogPage, rules: SiteRules, surveyed: Sequence[SiteRules]) -> bool:
        """Whether it may be a post, and its rules come from another layout or find too little."""
        if (document := self._held(page.url)) is None:
            return False
        own = kind_of(document, rules) or rules
        if own is not rules and page.url in own.learned_from:
            return False
        taught_by = list(filter(None, map(self._layout, own.learned_from[:_RIVALS])))
        if taught_by and not any(are_alike(layout_of(document), each) for each in taught_by):
            return _seems_post(page, document, rules) or any(is_of_kind(document, kind) for kind in surveyed)
        return not can_read(document, own) and _seems_post(page, document, rules)

    async def _learn(
        self, pages: Sequence[BlogPage], misread: Sequence[BlogPage], rules: SiteRules
    ) -> SiteRules | None:
        home = await self._front_page(pages[len(pages) // 2])
        samples = await self._samples(pages, home)
        rivals = self._rivals(pages, misread, rules)
        kind = learn_theme(samples, home, rivals, [page.url for page in pages])
        if kind is None:
            return None
        extended = replace(rules, kinds=(*rules.kinds, kind))
        is_used = any(kind_of(page, extended) is kind for _, page in samples)
        return replace(kind, comments=self._comment_rule(pages)) if is_used else None

    def _comment_rule(self, pages: Sequence[BlogPage]) -> CommentRule | None:
        """From the pages with the most comments, since most posts have none."""

        def count(page: BlogPage) -> int:
            return len(read_comments(document)) if (document := self._held(page.url)) else 0

        busiest = sorted(_spread(pages, _MOST_SEARCHED), key=count, reverse=True)[:SAMPLES]
        return learn_comment_rule([(held, []) for page in busiest if (held := self._held(page.url))])

    async def _front_page(self, page: BlogPage) -> Document | None:
        """The likeliest to be in this page's theme. It shows the site's name then, and what is no post."""
        fronts, copied = (
            await old_front_pages(self._site),
            self._fetcher.histories[page.url].latest.fetched_at,
        )
        alike = [
            date for date in fronts if are_alike(layout_of(fronts[date]), self._layout(page.url), FAIRLY)
        ]
        nearest = min(alike or fronts, key=lambda date: abs(date - copied), default=None)
        return fronts[nearest] if nearest else self._site.home

    async def _samples(self, pages: Sequence[BlogPage], home: Document | None) -> Samples:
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
        inferred = entries_without_feed([document for _, document in opened], home)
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
    return _is_known_post(page) or (page.state == PageState.PAGE and not page.reason)


def _seems_post(page: BlogPage, document: Document, rules: SiteRules) -> bool:
    """The blog's URLs may have changed with its theme. The page itself must then say that it is a post."""
    if _is_known_post(page) or not may_be_post(document, rules):
        return _is_known_post(page)
    return page.post_shaped or seems_post(Teaser(page.url), document, (), rules.home or "")


def _is_known_post(page: BlogPage) -> bool:
    return page.state in (PageState.POST, PageState.GONE)


def _spread(pages: Sequence[BlogPage], most: int = SAMPLES) -> list[BlogPage]:
    count = min(len(pages), most)
    return [pages[at * len(pages) // count] for at in range(count)]
