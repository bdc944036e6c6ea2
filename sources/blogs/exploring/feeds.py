"""Offering the posts of all of a blog's feeds to a crawl. One feed speaks for each post."""

from collections.abc import Mapping
from dataclasses import dataclass

from ....core.models.blogs import Feed, FeedEntry
from ....core.models.harvests import PageState, Route
from ....core.urls.identity import page_key
from ....extract.posts.url_shapes import matching_shape
from ....extract.rules.model import SiteRules
from ..feeds.entries import Pageless, lasting, sort_entries, stamp_of
from ..feeds.side import side_entries
from ..frontier import SIDE_FEED, Frontier
from ..locate import Located


@dataclass(frozen=True, slots=True)
class FeedPage:
    entries: dict[str, FeedEntry]  # by the URL of the post's page
    pageless: list[Pageless]
    reached_known: bool  # a feed had listed one of its posts before


class FeedListing:
    """`side` is the URL of a side feed's first page, and None for the main feed."""

    def __init__(self, site: Located, frontier: Frontier) -> None:
        self._site, self._frontier = site, frontier

    def sort(self, feed: Feed, side: str | None, rules: SiteRules) -> FeedPage:
        if side is None:
            paired, pageless = sort_entries(self._site, feed)
        else:
            paired, pageless, others = side_entries(self._site, feed, rules)
            paired = {url: entry for url, entry in paired.items() if self._speaks_for(side, url, rules)}
            for url in others:
                self._frontier.link(url)
        known = filter(None, (self._frontier.pages.get(page_key(url)) for url in paired))
        return FeedPage(paired, pageless, any(Route.FEED in page.routes for page in known))

    def _speaks_for(self, side: str, url: str, rules: SiteRules) -> bool:
        """A side feed leaves alone what another feed has listed, and the usual posts that have been read."""
        if (page := self._frontier.pages.get(page_key(url))) is None:
            return True
        if Route.FEED in page.routes:
            return page.stamps.get(SIDE_FEED) == side
        return not (page.state == PageState.POST and matching_shape(url, rules.post_urls))

    def unfamiliar(self, page: FeedPage, side: str | None, rules: SiteRules) -> dict[str, FeedEntry]:
        """The new entries that may be of a kind of post that the rules do not know."""
        known = self._frontier.pages
        return {
            url: entry
            for url, entry in page.entries.items()
            if not ((earlier := known.get(page_key(url))) and Route.FEED in earlier.routes)
            and (side or not matching_shape(url, rules.post_urls))
        }

    def offer(self, entries: Mapping[str, FeedEntry], side: str | None) -> dict[str, FeedEntry]:
        """Returns the entries by page key."""
        offered = {}
        for url, entry in entries.items():
            earlier = self._frontier.pages.get(page_key(url))
            if side and earlier and earlier.state == PageState.POST and Route.FEED not in earlier.routes:
                self._frontier.read_again(earlier)
            page = self._frontier.offer(
                url, Route.FEED, listed=True, stamp=stamp_of(entry), entry=lasting(entry)
            )
            self._frontier.note_feed(page, side)
            offered[page.page_key] = entry
        return offered
