"""Every URL met in a blog, and which to visit next. No I/O: each change is handed to `save`."""

import heapq
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from enum import IntEnum
from itertools import count
from typing import Any

from ...core.models.blogs import FeedEntry
from ...core.models.harvests import BlogPage, PageState, Route
from ...core.urls.identity import page_key

_UNVISITED = (PageState.PENDING, PageState.SKIPPED, PageState.TRAP)
# Stored keys of `BlogPage.stamps`, beside the routes.
_COMMENTS = "comments"
_LATEST = "latest"
UNREAD = "unread"  # its capture is to be read again
SIDE_FEED = "side feed"  # the URL of the feed that speaks for the post, if that is not the main one


class Urgency(IntEnum):
    IN_FEED = 1  # its feed entry is in memory
    LIKELY_POST = 2
    PAGE = 3
    QUERY = 4


class Frontier:
    def __init__(
        self,
        blog: str,
        known: Iterable[BlogPage],
        *,
        is_post_shaped: Callable[[str], bool],
        skip_reason: Callable[[BlogPage], str | None],
        save: Callable[[BlogPage], None],
    ) -> None:
        self.pages = {page.page_key: page for page in known}
        self._blog, self._save = blog, save
        self._is_post_shaped, self._skip_reason = is_post_shaped, skip_reason
        self._heap: list[tuple[Urgency, int, str]] = []
        self._waiting: set[str] = set()
        self._visited: set[str] = set()
        self._linked: dict[str, str] = {}
        self._order = count()

    def link(self, url: str) -> BlogPage:
        """Offer a link. It is cached, since every page repeats the same menus."""
        if (key := self._linked.get(url)) is None:
            key = self._linked[url] = self.offer(url, Route.LINK).page_key
        return self.pages[key]

    def offer(
        self,
        url: str,
        route: Route,
        *,
        listed: bool = False,
        stamp: str | None = None,
        entry: FeedEntry | None = None,
    ) -> BlogPage:
        """Add a URL. A `stamp` that differs from the route's last one means that the page has changed."""
        key = page_key(url)
        before = self.pages.get(key)
        page = before or BlogPage(
            blog=self._blog, page_key=key, url=url, post_shaped=self._is_post_shaped(url)
        )
        changes: dict[str, Any] = {"listed": page.listed or listed, "entry": entry or page.entry}
        if route not in page.routes:
            changes["routes"] = (*page.routes, route)
        if stamp:
            changes["stamps"] = {**page.stamps, route.value: stamp}
        if page.routes == (Route.EXPORT,) and page.state == PageState.PENDING:
            changes["url"] = url  # the blog's own spelling is likelier to work than an export's
        if page.state == PageState.FAILED and url != page.url:
            changes |= {"url": url, "state": PageState.PENDING}  # this spelling of the URL may work
            self._visited.discard(key)
        elif page.state == PageState.PAGE and listed and not page.listed:
            changes |= {"state": PageState.PENDING, "record_id": None}  # to be read again, now as a post
            self._visited.discard(key)
        elif stamp and page.stamps.get(route, stamp) != stamp and key not in self._visited:
            changes["due"] = page.state not in _UNVISITED
        page = replace(page, **changes)
        if page != before:
            self._keep(page)
        is_wanted = page.due or page.state == PageState.PENDING or (listed and page.state in _UNVISITED)
        if (is_wanted and page != before) or (entry and key in self._waiting):
            self.queue(page, Urgency.IN_FEED if entry else None)
        return self.pages[key]

    def note_likely_post(self, url: str) -> None:
        """Take a known URL for a post's, whatever general patterns say of it."""
        page = self.update(self.pages[page_key(url)], post_shaped=True)
        if page.state in _UNVISITED and page.page_key not in self._waiting:
            self.queue(page)

    def note_feed(self, page: BlogPage, side_feed: str | None) -> None:
        stamps = _without(page.stamps, SIDE_FEED)
        self.update(page, stamps=stamps | ({SIDE_FEED: side_feed} if side_feed else {}))

    def read_again(self, page: BlogPage) -> None:
        """Have its capture read once more, since more is known of how to read it."""
        self._visited.discard(page.page_key)
        self.queue(self.update(page, stamps={**self.pages[page.page_key].stamps, UNREAD: "yes"}))

    def note_read(self, page: BlogPage) -> None:
        self.update(page, stamps=_without(self.pages[page.page_key].stamps, UNREAD))

    def note_comment(self, url: str, stamp: str) -> bool:
        """Record the stamp of a post's latest comment. If it is new, recheck the post and return True."""
        page = self.link(url)
        if page.stamps.get(_COMMENTS) == stamp:
            return False
        self.recheck(self.update(page, stamps={**page.stamps, _COMMENTS: stamp}))
        return True

    def note_latest(self, keys: Collection[str]) -> None:
        """Mark the posts on the feed's first page. Recheck any that has left it: it may have moved."""
        for page in list(self.pages.values()):
            if page.page_key in keys:
                self.update(page, stamps={**page.stamps, _LATEST: "yes"})
            elif _LATEST in page.stamps:
                self.recheck(self.update(page, stamps=_without(page.stamps, _LATEST)))

    def is_in_feed(self, page: BlogPage) -> bool:
        return _LATEST in self.pages[page.page_key].stamps

    def recheck(self, page: BlogPage) -> None:
        if page.page_key not in self._visited:
            self.queue(self.update(page, due=self.pages[page.page_key].state not in _UNVISITED))

    def queue(self, page: BlogPage, urgency: Urgency | None = None) -> None:
        if page.page_key in self._visited:
            return
        if reason := self._skip_reason(page):
            self._waiting.discard(page.page_key)
            if page.state in _UNVISITED:
                self.update(page, state=PageState.SKIPPED, reason=reason)
            return
        self._waiting.add(page.page_key)
        heapq.heappush(self._heap, (urgency or _urgency(page), next(self._order), page.page_key))

    def next(self, at_least: Urgency) -> BlogPage | None:
        while self._heap and self._heap[0][0] <= at_least:
            key = heapq.heappop(self._heap)[2]
            if key in self._waiting:
                self._waiting.remove(key)
                self._visited.add(key)
                return self.pages[key]
        return None

    def update(self, page: BlogPage, **changes: Any) -> BlogPage:
        before = self.pages[page.page_key]
        after = replace(before, **changes)
        if after != before:
            self._keep(after)
        return after

    def _keep(self, page: BlogPage) -> None:
        self.pages[page.page_key] = page
        self._save(page)


def _without(stamps: dict[str, str], name: str) -> dict[str, str]:
    return {other: stamp for other, stamp in stamps.items() if other != name}


def _urgency(page: BlogPage) -> Urgency:
    if page.listed or page.post_shaped:
        return Urgency.LIKELY_POST
    return Urgency.QUERY if "?" in page.url else Urgency.PAGE
