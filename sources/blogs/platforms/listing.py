"""Offering the posts that a platform lists to a crawl, and telling how many the blog has."""

from dataclasses import replace

from ....core.models.harvests import Blog, BlogPage, ListState, PageState, Route
from ....core.urls import bare_host, on_origin
from ....fetch.fetcher import Fetcher
from ..frontier import Frontier
from ..locate import Located
from . import platforms_of, post_of_comment_page
from .base import ListError, PostList
from .reading import NeverAskedError

_MOST_PAGES = 20_000
_MOST_BARREN_PAGES = 1  # in a row. One may repeat what an earlier page showed in another order
_READ_WHOLE = (ListState.WHOLE, ListState.SHARED)


class ApiListing:
    """`last` is the blog's previous harvest. `is_rebuilding`: the WARCs stand in for the web."""

    def __init__(
        self, fetcher: Fetcher, site: Located, frontier: Frontier, last: Blog | None, *, is_rebuilding: bool
    ) -> None:
        self._last, self._is_rebuilding = last, is_rebuilding
        self._fetcher, self._site, self._frontier = fetcher, site, frontier
        self._platforms = platforms_of(site)
        self._state = ListState.NONE if any(p.hides_older_posts for p in self._platforms) else None
        self._route = Route.API
        self._stated: int | None = None
        self._is_shared = self._has_answered = False
        self._failure: str | None = None
        self._is_partly_read = False
        self._known_before = {key for key, page in frontier.pages.items() if page.state == PageState.POST}

    async def read(self, *, everything: bool) -> None:
        """Read the first list that works: to its end, or until the rest is sure to be known."""
        everything = everything or not (self._last and self._last.listing in _READ_WHOLE)
        for platform in self._platforms:
            for posts in platform.post_lists:
                had_answered = self._has_answered
                try:
                    await self._read(posts, everything)
                except ListError as error:
                    self._state, everything = ListState.FAILED, True
                    # The fault of a list that answered tells more than the absence of another.
                    if (
                        self._failure is None or self._has_answered != had_answered
                    ) and self._is_worth_telling(error, posts):
                        extent = " to its end" if self._has_answered else ""
                        self._failure = f"{platform.name}'s list of posts could not be read{extent} ({error})"
                else:
                    self._state = ListState.SHARED if self._is_shared else ListState.WHOLE
                    return

    async def _read(self, posts: PostList, everything: bool) -> None:
        self._route, route = posts.route, posts.route.value
        self._is_shared = bool(not everything and self._last and self._last.listing == ListState.SHARED)
        stamps = {key: page.stamps.get(route) for key, page in self._frontier.pages.items()}
        seen: set[str] = set()
        own: set[str] = set()
        total, pages, barren = None, 0, 0
        async for page in posts.pages(self._fetcher, self._site):
            self._has_answered, before, is_unchanged = True, len(seen), False
            if total is None and page.total is not None:
                self._stated = total = page.total
            for url, stamp in page.posts:
                seen.add(url)
                if offered := self._offer(url, stamp):
                    own.add(offered.page_key)
                    # The page's last post decides, since a pinned one comes first however old it is.
                    is_unchanged = page.is_newest_first and stamps.get(offered.page_key) == stamp
            if total is not None and len(seen) >= total:
                break
            if not everything and is_unchanged and self._adds_up(total, sum(not stamps.get(k) for k in own)):
                self._is_partly_read = True
                return
            pages, barren = pages + 1, barren + 1 if len(seen) == before and page.posts else 0
            if barren > _MOST_BARREN_PAGES or pages >= _MOST_PAGES:
                raise ListError("it repeats itself" if barren else "it does not end")
        if total is not None and len(seen) < total:
            # In the WARCs, the list's first page may be of a later harvest than the others.
            raise (NeverAskedError if self._is_rebuilding else ListError)(
                f"it gave {len(seen):,} of {total:,}"
            )
        if not seen and self._site.feed and self._site.feed.entries:
            self._stated = None
            raise ListError("it is empty, although the feed is not")
        self._note_unlisted(own)

    def _offer(self, url: str, stamp: str) -> BlogPage | None:
        scope = self._site.scope
        if own := scope.own(on_origin(url, scope.home) if bare_host(url) == self._site.former_host else url):
            return self._frontier.offer(own, self._route, listed=True, stamp=stamp)
        self._is_shared = True
        return None

    def _adds_up(self, total: int | None, new: int) -> bool:
        """If it does not, a post was deleted, or was added under an old date."""
        earlier = self._last and self._last.claimed_posts
        return total is None or self._is_shared or total == (earlier or 0) + new

    def _note_unlisted(self, listed: set[str]) -> None:
        """Recheck the posts that have left an API's list, since they may have been deleted or moved."""
        for page in list(self._frontier.pages.values()) if self._route == Route.API else ():
            if Route.API in page.stamps and page.page_key not in listed:
                stamps = {name: stamp for name, stamp in page.stamps.items() if name != Route.API}
                page = self._frontier.update(page, stamps=stamps)
                # A list may name a post by a short URL, whose own loss would count as a missed post.
                self._frontier.recheck(self._frontier.pages.get(page.moved_to or "", page))

    def _is_worth_telling(self, error: ListError, posts: PostList) -> bool:
        has_worked = self._has_answered or (self._last and self._last.listing in _READ_WHOLE)
        return not isinstance(error, NeverAskedError) and bool(
            has_worked or not posts.is_optional(self._site)
        )

    def summed_up(self, blog: Blog) -> Blog:
        """The blog with its total, after the crawl. It comes with the total that its feed states, if any."""
        if self._state == ListState.FAILED:
            return self._after_failure(blog)
        if self._state not in _READ_WHOLE:
            return replace(blog, listing=self._state)
        if self._stated is not None and not self._is_shared:
            return replace(blog, claimed_posts=self._stated, listing=self._state)
        pages = self._frontier.pages.values()
        listed = {
            p.moved_to or p.page_key for p in pages if self._is_in_list(p) and p.state != PageState.GONE
        }
        # A post may have been added under an old date, and the WARCs may hold pages of different harvests.
        may_lack = self._is_partly_read or self._is_rebuilding
        lacked = {p.page_key for p in pages if may_lack and self._is_new_post(p)} - listed
        return replace(
            blog, claimed_posts=len(listed | lacked) or None, listing=None if lacked else self._state
        )

    def _after_failure(self, blog: Blog) -> Blog:
        """The last total that was known stands. A feed that gave all the posts it counts needs no list."""
        in_feed = sum(Route.FEED in page.routes for page in self._frontier.pages.values())
        if self._failure and not (blog.claimed_posts and in_feed >= blog.claimed_posts):
            note = f"{self._failure}, so its posts were sought by feeds, sitemaps and links."
            blog = replace(blog, warnings=(*blog.warnings, note))
        totals = (
            not self._is_shared and self._stated,
            blog.claimed_posts,
            self._last and self._last.claimed_posts,
        )
        return replace(blog, claimed_posts=next(filter(None, totals), None), listing=ListState.FAILED)

    def _is_in_list(self, page: BlogPage) -> bool:
        return page.listed and self._route in page.stamps

    def _is_new_post(self, page: BlogPage) -> bool:
        is_new = self._is_rebuilding or page.page_key not in self._known_before
        is_post = page.state == PageState.POST and (page.listed or page.post_shaped)
        return is_new and is_post and not post_of_comment_page(page.url)
