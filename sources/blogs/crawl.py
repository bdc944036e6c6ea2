"""One harvest of one blog: read its feeds, API and sitemaps, and visit each page that may be new."""

import asyncio
from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any

from ...core.errors import SeedloftError
from ...core.models.harvests import Blog, BlogPage, PageState, Route
from ...core.settings import HarvestSettings
from ...core.urls.identity import page_key
from ...core.wording import counted
from ...extract.posts.read import looks_like_post
from ...extract.rules.model import SiteRules
from ...fetch.fetcher import Fetcher, Reuse, if_backing_off, if_held, never
from ...fetch.responses import Response
from ..pages import document_or_refusal
from .comments.sources import CommentSources
from .exploring.archived import likely_posts
from .exploring.feeds import FeedListing
from .exploring.kinds import KindLearning
from .exploring.themes import ThemeSurvey
from .frontier import UNREAD, Frontier, Urgency
from .locate import Located
from .paging import Paging
from .platforms.listing import ApiListing
from .readings import UNREADABLE, PostReader
from .rechecks import (
    CAPTURED,
    MISSED,
    MISSED_ON,
    drawn_listings,
    has_new_html,
    has_work_left,
    longest_unchecked,
    met_before,
    read_since,
    section_pages,
)
from .scope import Bounds, may_come_back
from .sitemaps import walk_sitemaps
from .training import Trainer
from .traps import is_file, skip_reason
from .visit import Visitor

_OF_TAGS = {
    "nofollow": "a nofollow tag, whose links were not followed. See fetch.ignore_robots.",
    "noarchive": "a noarchive tag: see captures.robots, and withhold any that you may not publish.",
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Assignment:
    blog: str
    site: Located
    rules: SiteRules
    known: Sequence[BlogPage]
    settings: HarvestSettings
    last: Blog | None  # the blog's previous harvest
    is_rebuilding: bool  # the WARCs stand in for the web
    cut_off: datetime | None = None  # start of the interrupted harvest that this one finishes, if any
    unrendered: Container[str] = ()  # the URLs of pages that an earlier harvest had no browser for
    copied: Iterable[str] = ()  # the pages that a web archive lists, if it stands in for the web
    keep_kind: Callable[[SiteRules], SiteRules]  # saves a kind of post, and gives the new rules


class Crawl:
    """`resuming`: the blog is new, or its last harvest did not end. `full`: ask again for every page.

    With either, each feed and API list is read to its end; otherwise only until it reaches a known post.
    """

    def __init__(
        self, fetcher: Fetcher, work: Assignment, save: Callable[[Any], None], *, resuming: bool, full: bool
    ) -> None:
        self.stopped: str | None = None
        done = read_since(work.known, fetcher.histories, work.cut_off)  # these count against the limits
        self._pages, self._page_bytes = len(done), sum(fetch.warc_length for fetch in done)
        self._fetcher, self._work, self._site, self._save = fetcher, work, work.site, save
        self._resuming, self._full = resuming, full
        self._everything = resuming or full
        self._bounds = bounds = Bounds(work.settings)
        self._reader = reader = PostReader(work.blog, work.site.scope, work.rules, work.settings.all_markup)
        self._frontier = Frontier(
            work.blog,
            work.known,
            is_post_shaped=lambda url: looks_like_post(url, reader.rules) and not skip_reason(url),
            skip_reason=lambda page: bounds.refusal(page) or _skip_reason(page),
            save=save,
        )
        met = met_before(work.known, fetcher.histories, work.cut_off)
        self._visitor = Visitor(
            work.site, self._frontier, reader, bounds, save, met, ignores_robots=fetcher.ignores_robots
        )
        self.api = ApiListing(fetcher, work.site, self._frontier, work.last, is_rebuilding=work.is_rebuilding)
        self._comments = CommentSources(fetcher, reader, work.site, self._frontier, save)
        self._paging = Paging(
            work.site, self._frontier, reader, self._visitor, self._get, lambda page: not bounds.refusal(page)
        )
        trainer = Trainer(fetcher, work.site, bounds.excluded, never if full else if_held)
        self._kinds = KindLearning(work.site, self._frontier, reader, trainer.page, work.keep_kind)
        self._feeds = FeedListing(
            work.site,
            self._frontier,
            reader,
            bounds,
            self._kinds,
            save,
            self._drain,
            everything=self._everything,
        )
        self._began = datetime.now(UTC)

    async def run(self, also: Iterable[str] = (), archived: Iterable[str] = ()) -> None:
        """`also` has further URLs to visit if they belong to the blog, even if nothing links to them.

        `archived` has those that a web archive lists. The blog is asked for any that look like unknown posts.
        """
        reuse = if_held if self._resuming and not (self._full or self._work.cut_off) else if_backing_off
        self._site.drop_sample_trees()
        self._queue_known_pages()
        await self._comments.read_feed(everything=self._everything)
        await self._feeds.read_all(reuse)
        await self.api.read(everything=self._everything)
        await self._read_sitemaps()
        listings = (
            url for rules in (self._work.rules, *self._work.rules.kinds) for url in rules.listing_pages
        )
        for url in (self._site.scope.home, self._site.start, *listings):
            self._recheck(url)
        await self._drain(Urgency.QUERY)
        for url in filter(None, map(self._visitor.links.own_page, self._work.copied)):
            if url not in self._site.renderer.embedded:
                self._frontier.offer(url, Route.ARCHIVE)
        for url in also:
            page = self._frontier.pages.get(page_key(url))
            if page and page.routes == (Route.EXPORT,):  # no link is known to lead to it
                self._frontier.recheck(page)
            elif url not in self._site.renderer.embedded:
                self._recheck(url)
        await self._drain(Urgency.QUERY)
        if not self.stopped:
            await self._find_other_kinds(reuse)
        for url in () if self.stopped else likely_posts(archived, self._site.scope, self._reader.rules):
            if page_key(url) not in self._frontier.pages:
                self._frontier.offer(url, Route.ARCHIVE)
                self._frontier.note_likely_post(url)
        await self._drain(Urgency.QUERY)
        await self._comments.read_threads(self._work.settings, full=self._full)

    async def _find_other_kinds(self, reuse: Reuse) -> None:
        """Only the crawl shows which sections a blog has. Their feeds are the better witness, so go first."""
        await self._feeds.read_sections(reuse)
        await self._drain(Urgency.QUERY)
        if self._pages or self._resuming:
            themes = ThemeSurvey(self._site, self._frontier.pages)
            if self._kinds.add(await themes.kinds(self._reader.rules)):
                await self._read_again()
        if self._pages and self._kinds.learn_from_pages():
            await self._read_again()

    async def _read_again(self) -> None:
        await self._feeds.read_all(if_held)  # so that a listed post is read again with its entry
        await self._drain(Urgency.QUERY)

    def _recheck(self, url: str) -> None:
        if own := self._site.scope.own(url):
            self._frontier.recheck(self._frontier.link(own))

    @property
    def stored_bytes(self) -> int:
        return self._page_bytes + self._site.renderer.stored_bytes

    @property
    def warnings(self) -> list[str]:
        tags = self._visitor.robots_tags
        notes = [f"{counted(tags[tag], 'page')} with {text}" for tag, text in _OF_TAGS.items() if tags[tag]]
        if outdated := self._site.renderer.outdated:
            cause = next(iter(outdated.values()))
            notes.append(
                f"{counted(len(outdated), 'page')} could not be rendered again, since {cause}. "
                "New posts and edits may have been missed."
            )
        return notes

    def _queue_known_pages(self) -> None:
        known, histories = self._work.known, self._fetcher.histories
        for page in known:
            past = histories.get(page.url)
            # A page that was fetched without the login may be a teaser or a refusal.
            if self._full or (past and not past.latest.restricted and self._fetcher.is_outdated(past)):
                self._frontier.recheck(page)
            elif (
                has_new_html(page, histories)
                or page.url in self._work.unrendered
                or has_work_left(page, past, self._began)
            ):
                self._frontier.queue(page)
        if not (self._resuming or self._work.cut_off):
            for page in longest_unchecked(known, histories, self._work.settings.recheck_share):
                self._frontier.recheck(page)
            for page in () if self._site.feed else drawn_listings(known, histories):
                self._frontier.recheck(page)
            for page in section_pages(known, self._site.scope.home):
                self._frontier.recheck(page)

    async def _read_sitemaps(self) -> None:
        """With no sitemap, try the /archive page, whose link may be in a menu that a script draws."""
        found = False
        async for location, of_posts in walk_sitemaps(self._fetcher, self._site.scope):
            found |= not location.is_of_feed
            if (url := self._site.scope.own(location.url)) is None:
                continue
            is_misnamed = (is_file(url) or skip_reason(url)) and self._visitor.links.may_be_misnamed_post(url)
            if is_misnamed or not is_file(url):
                listed = of_posts and looks_like_post(url, self._reader.rules) and not is_misnamed
                self._frontier.offer(url, Route.SITEMAP, listed=listed, stamp=location.lastmod)
            if is_misnamed:
                self._frontier.note_likely_post(url)
        archive = f"{self._site.scope.home}archive"
        is_known = page_key(archive) in self._frontier.pages
        if found or is_known or not self._everything or archive in self._bounds.excluded:
            return
        if (await self._fetcher.get(archive, if_backing_off, follow=lambda to: to == f"{archive}/")).ok:
            self._frontier.link(archive)

    async def _drain(self, at_least: Urgency) -> bool:
        """Returns whether the harvest may go on."""
        while not self.stopped and (page := self._frontier.next(at_least)):
            self.stopped = self._limit_reached()
            if self._visitor.links.is_trap(page):
                reason = "a trap: pages like it showed nothing new"
                self._frontier.update(page, state=PageState.TRAP, reason=reason)
            elif not self.stopped:
                await self._visit(page)
        return not self.stopped

    def _limit_reached(self) -> str | None:
        settings = self._work.settings
        if self._pages >= settings.max_pages:
            return f"it reached harvest.max_pages ({settings.max_pages:,})"
        if settings.max_megabytes and self.stored_bytes >= settings.max_megabytes * 1_000_000:
            return f"it reached harvest.max_megabytes ({settings.max_megabytes:g})"
        return None

    async def _visit(self, page: BlogPage) -> None:
        await asyncio.sleep(0)  # reading from the WARCs never waits, and would starve the other blogs
        reuse = never if self._full else if_backing_off if page.due else if_held
        response = await self._get(page, reuse)
        if self._is_read(page, response):
            return
        if page.state not in (PageState.SKIPPED, *MISSED) or response.record.fetched_at >= self._began:
            self._pages += 1
            self._page_bytes += response.record.warc_length
        try:
            document = self._site.opened.pop(response.record.record_id, None) or document_or_refusal(response)
            shown = await self._site.renderer.show(page.url, response, document, reuse)
            response = shown.response
            self._site.opened.pop(response.record.record_id, None)
            if shown.rendering:
                self._save(shown.rendering)
            if not self._is_read(page, response):
                entry = self._feeds.entries.get(page.page_key)
                await self._paging.take(page, response, shown.document, entry, reuse)
        except (SeedloftError, OSError):
            raise
        except Exception as error:  # one unreadable page is reported, and must not end the harvest
            self._visitor.missed(page, f"{UNREADABLE} ({error!r})")
        if UNREAD in page.stamps:
            self._frontier.note_read(page)
        if page.url in self._site.renderer.outdated:
            self._frontier.update(page, due=True)
        if (page := self._frontier.pages[page.page_key]).state in MISSED and response.ok:
            self._frontier.update(page, stamps={**page.stamps, MISSED_ON: response.record.record_id})

    async def _get(self, page: BlogPage, reuse: Reuse) -> Response:
        """Follows the redirects that stay on the page, and a detour that sets a cookie and comes back.

        Any other redirect is for the visitor to judge.
        """
        renderer, own, excluded = self._site.renderer, self._site.scope.own, self._bounds.excluded
        response = await renderer.fetch(
            page.url, reuse, follow=lambda url: page_key(url) == page.page_key and url not in excluded
        )
        if not ((away := response.redirects_to) and may_come_back(page, response.status, away)):
            return response
        back = await renderer.fetch(page.url, if_held, follow=lambda url: url not in excluded)
        if page_key(back.url) == page.page_key:
            return back
        # It has moved within the blog, by way of another site.
        moved = replace(response, record=replace(response.record, location=back.url))
        return moved if own(back.url) and not own(away) else response

    def _is_read(self, page: BlogPage, response: Response) -> bool:
        """Whether this very record has been read before. If so, the page is no longer due."""
        is_nofollow = "nofollow" in (response.record.robots or "")
        has_work = (
            UNREAD in page.stamps
            or self._paging.is_paged(page)
            or page.url in self._work.unrendered
            or (is_nofollow and self._fetcher.ignores_robots(page.url))
        )
        if has_work or not (
            response.ok and response.record.record_id == page.record_id and page.state in CAPTURED
        ):
            return False
        reason = None if page.state == PageState.POST or page.flag else page.reason
        self._frontier.update(page, due=False, reason=reason, flag=None)
        return True


def _skip_reason(page: BlogPage) -> str | None:
    return None if page.listed or page.post_shaped else skip_reason(page.url)
