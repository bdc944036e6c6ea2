"""Reddit's two public archives, Arctic Shift and PullPush: the questions that each can be asked."""

import asyncio
import math
from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Any, ClassVar

from .....core.errors import SourceError
from .....core.models.social import Post, Window
from .....fetch.api import ApiError
from ...base import Session
from ...parsing import fields
from . import threads
from .posts import Row, short_id
from .threads import Tree
from .urls import Share, Submission, Wiki, submission_at

LONGEST_LAG = timedelta(days=1)  # an archive whose newest post is older than this is not up to date
MOST_COMMENT_PAGES = 50  # for one thread
PAGE = 100
_LARGEST_TREE = 25_000
_MOST_IDS = 500
_SECONDS_FOR_A_SIGN_OF_LIFE = 30
_REFUSALS = (401, 403, 429)
_UNREACHABLE = (502, 503, 521, 522, 523, 525, 526, 530)  # a gateway or Cloudflare answers for a dead server
_TIMEOUTS = (None, 408, 504, 524)


class ArchiveError(SourceError):
    """`status` is that of the response, or None if there was none."""

    def __init__(self, message: str, status: int | None) -> None:
        super().__init__(message)
        self.status = status

    @property
    def is_refusal(self) -> bool:
        """Whether the archive turns this client away, so that no other question should be tried."""
        return self.status in _REFUSALS


class Archive:
    name: str
    setting: str
    _pause: float
    _submissions_by_id: str
    _search: str
    _comment_search: str
    _words_parameter: str
    _size_parameter: str
    _order: ClassVar[dict[str, str]]
    _smaller_pages: tuple[int, ...] = ()  # the sizes to try when a page fails
    _for_discovery: str  # each search of a run asks this path the same, so its pages are kept

    def __init__(self, session: Session, base: str) -> None:
        self._session, self._base = session, base
        self.newest: datetime | None = None  # it has posts at least up to this time
        self.outage: ArchiveError | None = None  # why it is not asked again in this run
        self._is_reach_asked = False
        self._kept: dict[str, list[Row]] = {}
        session.api.keep_pace(base, self._pause)

    async def newest_post(self) -> datetime:
        """Ask how far the archive's data reaches."""
        await self._ask_for_newest()
        if not self.newest:
            raise SourceError(f"{self.name} has no posts")
        return self.newest

    async def learn_reach(self, subreddits: Sequence[str] = ()) -> None:
        """Set `newest` to the time of its newest post, or failing that, of the newest in these subreddits."""
        if not self._is_reach_asked:
            self._is_reach_asked = True
            with suppress(SourceError):
                await self.newest_post()
        with suppress(SourceError):
            for name in () if self.newest else subreddits:
                if not self.reaches(None):
                    await self._ask_for_newest(name)

    def reaches(self, moment: datetime | None) -> bool:
        """Whether it is known to hold posts up to this moment, or for None, up to the present."""
        present = datetime.now(UTC) - LONGEST_LAG
        return bool(self.newest and self.newest >= min(moment or present, present))

    async def submission(self, asked: Submission) -> Post:
        rows = await self._rows(self._submissions_by_id, {"ids": asked.id})
        if not (root := next((threads.submission(r) for r in rows if r.get("id") == asked.id), None)):
            raise SourceError(f"{self.name} does not have the thread")
        return root

    async def add_comments(self, tree: Tree) -> None:
        pages = 0
        async for page in self._newest_first(self._comment_search, {"link_id": short_id(tree.root.id)}):
            tree.add(page)
            if (pages := pages + 1) == MOST_COMMENT_PAGES and len(page) >= PAGE:
                raise SourceError(f"it needs more than {MOST_COMMENT_PAGES} requests to {self.name}")

    async def pages(self, subreddit: str | None, words: str, window: Window) -> AsyncIterator[list[Row]]:
        """Submissions, newest first."""
        wanted = {"subreddit": subreddit, self._words_parameter: words or None}
        async for page in self._newest_first(self._search, wanted, window.since, window.until):
            self.newest = self.newest or max(times(page), default=None)
            yield page

    async def linking(self, url: str, *, exact: bool) -> list[Row]:
        """The newest submissions whose target is this URL, or unless `exact`, begins with it."""
        return (await self._page(self._search, {"url": url, **self._order}, PAGE))[0]

    async def _ask_for_newest(self, subreddit: str | None = None) -> None:
        asked = {"subreddit": subreddit, self._size_parameter: 1, **self._order}
        rows = await self._rows(self._search, asked)
        self.newest = max(filter(None, [self.newest, *times(rows)]), default=None)

    async def _newest_first(
        self,
        path: str,
        parameters: dict[str, Any],
        since: datetime | None = None,
        until: datetime | None = None,
    ) -> AsyncIterator[list[Row]]:
        """Pages overlap by a second, since one may end among posts of the same time."""
        after = max(0, math.ceil(since.timestamp()) - 1) if since else None
        before = math.ceil(until.timestamp()) if until else None
        size = PAGE
        while True:
            span = {**self._order, "after": after, "before": before}
            page, size = await self._page(path, parameters | span, size)
            yield page
            if len(page) < size:
                return
            earliest = min(times(page), default=None)
            if not earliest or (before is not None and earliest.timestamp() >= before):
                raise SourceError(f"{self.name} sends the same page again and again")
            oldest = int(earliest.timestamp())
            if before == oldest + 1:
                self._session.note(f"{self.name} cannot page within one second, so some posts may be missing")
            before = oldest if before == oldest + 1 else oldest + 1

    async def _page(self, path: str, parameters: dict[str, Any], size: int) -> tuple[list[Row], int]:
        """A page, and the size that was granted."""
        smaller = [less for less in self._smaller_pages if less < size]
        while True:
            try:
                return await self._rows(path, parameters | {self._size_parameter: size}), size
            except ArchiveError as error:
                if not smaller or not (_is_aborted(error) or error.status in _TIMEOUTS):
                    raise
                size = smaller.pop(0)
                if error.status in _TIMEOUTS:  # after three of these in a row, the client gives a host up
                    smaller = []

    async def _rows(self, path: str, parameters: dict[str, Any]) -> list[Row]:
        if (question := f"{path} {parameters}") in self._kept:
            return self._kept[question]
        if self.outage:
            raise self.outage
        try:
            response = fields.mapping(await self._session.api.call(self._base + path, parameters))
        except ApiError as error:
            raise ArchiveError(f"{self.name} at {error}", error.status) from None
        if isinstance(rows := response.get("data"), list) and not response.get("error"):
            if path == self._for_discovery:
                self._kept[question] = fields.mappings(rows)
            return fields.mappings(rows)
        said = "".join(filter(str.isprintable, str(response.get("error") or "it sent no data")))
        raise ArchiveError(f"{self.name} failed ({said[:200]})", 200)


def times(rows: Sequence[Row]) -> list[datetime]:
    return [moment for row in rows if (moment := fields.moment(row.get("created_utc")))]


def _is_aborted(error: ArchiveError) -> bool:
    """Whether the archive broke a query off, as Arctic Shift does when it is busy or its cache is cold."""
    return error.status in (200, 422, 500)


class ArcticShift(Archive):
    name, setting = "Arctic Shift", "collect.arctic_shift"
    _pause = 0.5  # "a couple of requests per second"
    _submissions_by_id = "/api/posts/ids"
    _search = "/api/posts/search"
    _comment_search = "/api/comments/search"
    _for_discovery = "/api/subreddits/search"
    _words_parameter, _size_parameter = "query", "limit"
    _order: ClassVar = {"sort": "desc"}
    _smaller_pages = (25, 10)

    async def resolve(self, share: Share) -> Submission:
        for row in await self._rows("/api/short_links", {"paths": share.path}):
            # The names of the response's fields are not documented.
            for value in row.values():
                if isinstance(value, str) and (target := submission_at(value)):
                    return target
        raise SourceError(f"{self.name} does not know it")

    async def wiki(self, wiki: Wiki) -> Post:
        for row in await self._rows("/api/subreddits/wikis", {"paths": wiki.path}):
            if page := threads.wiki_page(wiki, row | {"content_md": row.get("content")}):
                return page
        raise SourceError(f"{self.name} does not have the wiki page")

    async def subreddits(self, name: str, *, exact: bool) -> list[Row]:
        """The subreddit of this name, or unless `exact`, the largest whose names begin with it."""
        wanted = "display_name,subscribers,over18,title,public_description,description"
        asked = {"subreddit" if exact else "subreddit_prefix": name, "fields": wanted}
        return (await self._page(self._for_discovery, asked, PAGE))[0]

    async def try_keywords(self) -> None:
        """Raises SourceError if the keyword search, which is sometimes off for weeks, does not answer."""
        await self._rows(self._search, {"subreddit": "Archivists", "query": "web", "limit": 1})

    async def linking(self, url: str, *, exact: bool) -> list[Row]:
        asked = {"url": url, "url_exact": "true" if exact else None, **self._order}
        return (await self._page(self._search, asked, PAGE))[0]

    async def add_comments(self, tree: Tree) -> None:
        unfolded = dict.fromkeys(("limit", "start_breadth", "start_depth"), _LARGEST_TREE)
        asked = {"link_id": f"t3_{short_id(tree.root.id)}", **unfolded}
        try:
            tree.add(await self._rows("/api/comments/tree", asked))
        except ArchiveError as error:
            if not (_is_aborted(error) or error.status in _TIMEOUTS):
                raise
            try:  # a tree that is too large for one query can be read by pages
                await super().add_comments(tree)
            except ArchiveError:
                raise error from None
        for _ in range(MOST_COMMENT_PAGES):
            if not (folded := tree.folded(_MOST_IDS)):
                return
            tree.unfold(folded, await self._rows("/api/comments/ids", {"ids": ",".join(folded)}))

    async def _ask_for_newest(self, subreddit: str | None = None) -> None:
        try:
            await super()._ask_for_newest(subreddit)
        except ArchiveError as error:
            if error.status in (*_REFUSALS, *_UNREACHABLE, *_TIMEOUTS):
                raise
            # A listing of all Reddit is not documented. This subreddit has new posts every minute.
            await super()._ask_for_newest("AskReddit")

    async def _rows(self, path: str, parameters: dict[str, Any]) -> list[Row]:
        """Arctic Shift's own advice on an aborted query is to ask a second time."""
        try:
            return await super()._rows(path, parameters)
        except ArchiveError as error:
            if not _is_aborted(error):
                raise
        return await super()._rows(path, parameters)


class PullPush(Archive):
    """It is often down for weeks and throttles many clients, so it is given up soon."""

    name, setting = "PullPush", "collect.pullpush"
    _pause = 4  # 15 requests a minute, and 1,000 an hour
    _submissions_by_id = _search = _for_discovery = "/reddit/search/submission/"
    _comment_search = "/reddit/search/comment/"
    _words_parameter, _size_parameter = "q", "size"
    _order: ClassVar = {"sort": "desc", "sort_type": "created_utc"}
    _LONGEST_WAIT = 10

    def __init__(self, session: Session, base: str) -> None:
        super().__init__(session, base)
        if session.settings.arctic_shift:  # else there is nothing better to do than to wait
            session.api.limit_wait(base, self._LONGEST_WAIT)

    async def _ask_for_newest(self, subreddit: str | None = None) -> None:
        try:
            async with asyncio.timeout(_SECONDS_FOR_A_SIGN_OF_LIFE):
                await super()._ask_for_newest(subreddit)
        except TimeoutError:
            cause = f"{self.name} did not answer in {_SECONDS_FOR_A_SIGN_OF_LIFE} seconds"
            self.outage = ArchiveError(cause, None)
            raise self.outage from None

    async def _rows(self, path: str, parameters: dict[str, Any]) -> list[Row]:
        try:
            return await super()._rows(path, parameters)
        except ArchiveError as error:
            if error.status in (*_REFUSALS, *_UNREACHABLE, *_TIMEOUTS):
                self.outage = error
            raise
