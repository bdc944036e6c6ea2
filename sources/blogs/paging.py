"""Gathering the later pages of a post that goes on over several."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import replace

from ...core.models.blogs import BlogPost, FeedEntry
from ...core.models.captures import History
from ...core.models.harvests import BlogPage, PageState, Route
from ...core.notices import is_notice
from ...core.urls.identity import page_key
from ...extract.html.document import Document
from ...extract.pages.interstitials import says_down, says_not_found
from ...extract.pages.walls import find_wall
from ...extract.posts.pagers import PagerLink, first_page, pager_links
from ...extract.words import letters
from ...fetch.fetcher import Reuse, if_backing_off, if_held
from ...fetch.responses import Response, stored_response
from ..pages import document_of
from .frontier import Frontier
from .locate import Located
from .platforms import post_of_comment_page
from .readings import LaterPage, PostReader
from .visit import Visitor

_PAGE_IN_TITLE = re.compile(r"(page|seite|p[aá]gina|strona|страница|第)\d+(\D{1,4}\d*)?|\d+(页|ページ目?)")
_NAMES_A_POST = re.compile(r"\b(post|entry|article|newer|older|beitrag|entrada|billet)\b", re.IGNORECASE)
_NOT_SHOWN = "it does not show the rest of the post"


def is_post_in_its_own_right(page: BlogPage | None) -> bool:
    return page is not None and (Route.FEED in page.routes or Route.API in page.routes)


class PagedPost:
    """Follows a post's pager. No I/O: ask for the `wanted` page and `add` it, until none is wanted.

    `is_other_post` is given a page key, and says whether the blog lists that page as a post.
    """

    def __init__(self, first: Document, reader: PostReader, is_other_post: Callable[[str], bool]) -> None:
        self.later: list[LaterPage] = []
        self._first, self._reader, self._is_other_post = first, reader, is_other_post
        self._key = page_key(first.url)
        self._links: dict[int, PagerLink] = {}
        self._number = 0
        self._posts: list[BlogPost] = []
        if not post_of_comment_page(first.url):
            self._note_links(first)

    @property
    def wanted(self) -> str | None:
        link = self._next_link()
        return link and link.url

    def add(self, response: Response, document: Document | None) -> bool:
        """Returns False, and still wants the page, if the response does not show it."""
        if not (link := self._next_link()):
            return True
        if response.status in (301, 308):
            return self._end()
        if document is None or not response.ok or response.record.truncated or _is_hidden(document):
            return False
        keys = {self._key, *(page_key(each.url) for each in self._links.values())}
        keys |= {page_key(each.url) for each in pager_links(document, self._key)}
        self._posts = self._posts or list(filter(None, [self._reader.part(self._first, keys)]))
        post = self._reader.part(document, keys)
        if not (post and self._posts and self._goes_on(link, post, document)):
            return self._end()
        if is_notice(post.text) or self._reader.is_teaser(response.record, document, post):
            return False
        self._posts.append(post)
        self.later.append(LaterPage(link.url, response.record, document))
        self._number = link.number
        self._note_links(document)
        return True

    def skip(self) -> None:
        """The wanted page cannot be had."""
        if (link := self._next_link()) and link.is_sure:
            self.later.append(LaterPage(link.url))
            self._number = link.number
        else:
            self._end()

    def _end(self) -> bool:
        self._links.clear()
        return True

    def _next_link(self) -> PagerLink | None:
        return self._links.get(self._number + 1) or (None if self._number else self._links.get(2))

    def _note_links(self, document: Document) -> None:
        for link in pager_links(document, self._key):
            known, url = self._links.get(link.number), self._reader.scope.own(link.url)
            if url and not (known and known.is_sure) and not self._is_other_post(page_key(url)):
                label = f"{known.label if known else ''} {link.label}"
                self._links[link.number] = replace(link, url=url, label=label)

    def _goes_on(self, link: PagerLink, post: BlogPost, document: Document) -> bool:
        """A page of comments repeats the text or has none. Another post has its own date or title."""
        first = self._posts[0]
        is_repeat = any(post.media == other.media and _is_within(post, other) for other in self._posts)
        if is_repeat or post.sources["body"] != first.sources["body"]:
            return False
        is_beneath = page_key(link.url).startswith(tuple(self._key + mark for mark in "/?&"))
        length = 10 if link.is_sure and is_beneath else None  # the parts of a series may share a day
        if first.published and post.published and first.published[:length] != post.published[:length]:
            return False
        if link.is_sure and page_key(document.canonical or "") == self._key:
            return True
        title, later_title = letters(first.title or ""), letters(post.title or "")
        if link.is_sure:
            in_tab = document.tree.css_first("title")
            return not later_title or title in later_title + letters(in_tab.text() if in_tab else "")
        if title in letters(link.label) or _NAMES_A_POST.search(link.label):  # two posts may share a title
            return False
        added = later_title.removeprefix(title)
        return (
            bool(title)
            and later_title.startswith(title)
            and (not added or bool(_PAGE_IN_TITLE.fullmatch(added)))
        )


def _is_within(post: BlogPost, other: BlogPost) -> bool:
    """Whether one text begins with the other, as when only a pager of comments tells them apart."""
    shorter, longer = sorted((letters(post.text), letters(other.text)), key=len)
    return longer.startswith(shorter) and bool(shorter or not longer)


def _is_hidden(document: Document) -> bool:
    return bool(find_wall(document)) or says_not_found(document) or says_down(document)


class Paging:
    """Stands before the visitor in a crawl, and hands it each post with its later pages.

    The crawl then visits those like any page, for their links and requisites, and to note any that failed.
    """

    def __init__(
        self,
        site: Located,
        frontier: Frontier,
        reader: PostReader,
        visitor: Visitor,
        get: Callable[[BlogPage, Reuse], Awaitable[Response]],
        may_fetch: Callable[[BlogPage], bool],
    ) -> None:
        self._renderer, self._frontier, self._reader, self._visitor = site.renderer, frontier, reader, visitor
        self._get, self._may_fetch = get, may_fetch
        self._paged = {page.part_of for page in frontier.pages.values()}
        self._joined: dict[str, str | None] = {}  # each later page's record id, or None if it was not had

    def is_paged(self, page: BlogPage) -> bool:
        """If it is, the post may have changed although its first page has not."""
        return page.page_key in self._paged

    async def take(
        self,
        page: BlogPage,
        response: Response,
        document: Document | None,
        entry: FeedEntry | None,
        reuse: Reuse,
    ) -> None:
        if page.part_of and is_post_in_its_own_right(page):
            page = self._frontier.update(page, part_of=None)
        elif document and not is_post_in_its_own_right(page) and (key := self._withheld_post(document)):
            page = self._frontier.update(page, part_of=key)
        is_first = document and response.ok and not page.part_of
        later = (
            await self._later_pages(page, response, document, entry, reuse) if is_first and document else []
        )
        lost = (self._frontier.link(each.url) for each in later if each.record is None)
        if page.state == PageState.POST and any(part.part_of and part.record_id for part in lost):
            self._frontier.update(page, due=True)  # the earlier reading has a page that this one would lack
        else:
            self._visitor.take(page, response, document, entry, later)
        for each in later:
            self._mark(each, page)
        if page.part_of:
            self._after_later_page(self._frontier.pages[page.page_key], page.part_of)

    def _withheld_post(self, document: Document) -> str | None:
        """A withheld post is not fetched, so only its later pages show that they are its."""
        withheld = self._renderer.fetcher.withheld
        url = first_page(document) if withheld else None
        return page_key(url) if url and url in withheld else None

    async def _later_pages(
        self, page: BlogPage, response: Response, document: Document, entry: FeedEntry | None, reuse: Reuse
    ) -> list[LaterPage]:
        pages, fetcher = self._frontier.pages, self._renderer.fetcher
        if "nofollow" in (response.record.robots or "") and not fetcher.ignores_robots(page.url):
            return []
        post = PagedPost(document, self._reader, lambda key: is_post_in_its_own_right(pages.get(key)))
        was_post = page.state == PageState.POST
        if not (
            post.wanted and self._reader.of_page(page, response.record, document, entry, was_post=was_post)
        ):
            return []
        while url := post.wanted:
            part = self._frontier.link(url)
            if not (self._may_fetch(part) and await self._add(post, part, reuse)):
                post.skip()
        return post.later

    async def _add(self, post: PagedPost, part: BlogPage, reuse: Reuse) -> bool:
        """A page that fails is taken from its last good capture."""
        fetcher = self._renderer.fetcher
        reuse = if_backing_off if part.due and reuse is if_held else reuse
        response = await self._get(part, reuse)
        shown = await self._renderer.show(part.url, response, document_of(response), reuse)
        if post.add(shown.response, shown.document):
            return True
        if response.ok or not ((past := fetcher.histories.get(part.url)) and past.readable):
            return False
        earlier = stored_response(fetcher.folder, History(past.readable))
        return post.add(earlier, document_of(earlier))

    def _mark(self, later: LaterPage, post: BlogPage) -> None:
        part = self._frontier.link(later.url)
        self._joined[part.page_key] = later.record and later.record.record_id
        state = PageState.PAGE if part.state in (PageState.POST, PageState.GONE) else part.state
        part = self._frontier.update(part, part_of=post.page_key, post_shaped=True, state=state)
        self._visitor.traps.note_fruitful(part.url, [part.url])
        self._frontier.queue(part)

    def _after_later_page(self, part: BlogPage, post_key: str) -> None:
        if part.state != PageState.PAGE or part.flag:
            return
        joined = self._joined.get(part.page_key, "")
        if joined is None:
            self._visitor.missed(part, _NOT_SHOWN)
        elif joined != part.record_id and (post := self._frontier.pages.get(post_key)):
            self._paged.add(post_key)
            self._frontier.queue(self._frontier.update(post, due=post.state == PageState.POST))
