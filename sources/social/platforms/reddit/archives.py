"""Reddit without keys: its two public archives, which of them to ask, and what to do when one fails."""

import math
from collections.abc import AsyncIterator, Iterator
from typing import Any, ClassVar

from .....core.errors import SourceError
from .....core.models.social import Post, Window
from ...base import Session, Thread, Unusable
from ...parsing import fields
from . import threads, urls
from .posts import Row
from .threads import Hits, Tree
from .urls import Live, Query, Share, Submission, Wiki, submission_at

MOST_COMMENT_PAGES = 50  # for one thread
_PAGE = 100
_LARGEST_TREE = 25_000
_MOST_IDS = 500
KEYS = "REDDIT_CLIENT_ID and REDDIT_CLIENT_SECRET"


class Archive:
    name: str
    _pause: float
    _submissions_by_id: str
    _search: str
    _words_parameter: str
    _paging: ClassVar[dict[str, Any]]

    def __init__(self, session: Session, base: str) -> None:
        self._session, self._base = session, base
        session.api.keep_pace(base, self._pause)

    async def tree(self, asked: Submission) -> Tree:
        rows = await self._rows(self._submissions_by_id, {"ids": asked.id})
        if not (root := next((threads.submission(r) for r in rows if r.get("id") == asked.id), None)):
            raise SourceError(f"{self.name} does not have the thread")
        tree = Tree(root)
        try:
            await self._add_comments(asked, tree)
        except SourceError as error:
            tree.stop(str(error))
        return tree

    async def submissions(self, subreddit: str | None, words: str, window: Window) -> AsyncIterator[Post]:
        wanted = {"subreddit": subreddit, self._words_parameter: words or None}
        async for page in self._newest_first(self._search, wanted, window):
            for row in page:
                if post := threads.submission(row):
                    yield post

    async def _add_comments(self, asked: Submission, tree: Tree) -> None:
        raise NotImplementedError

    async def _newest_first(
        self, path: str, parameters: dict[str, Any], window: Window
    ) -> AsyncIterator[list[Row]]:
        """Pages overlap by a second, since one may end among posts of the same time."""
        after = max(0, math.ceil(window.since.timestamp()) - 1) if window.since else None
        before = math.ceil(window.until.timestamp()) if window.until else None
        while True:
            span = {"sort": "desc", "after": after, "before": before}
            page = await self._rows(path, parameters | self._paging | span)
            yield page
            if len(page) < _PAGE:
                return
            times = [moment for row in page if (moment := fields.moment(row.get("created_utc")))]
            if not times or (before is not None and min(times).timestamp() >= before):
                raise SourceError(f"{self.name} sends the same page again and again")
            oldest = int(min(times).timestamp())
            if before == oldest + 1:
                self._session.note(f"{self.name} cannot page within one second, so some posts may be missing")
            before = oldest if before == oldest + 1 else oldest + 1

    async def _rows(self, path: str, parameters: dict[str, Any]) -> list[Row]:
        try:
            response = fields.mapping(await self._session.api.call(self._base + path, parameters))
        except SourceError as error:
            raise SourceError(f"{self.name} at {error}") from None
        if isinstance(rows := response.get("data"), list) and not response.get("error"):
            return fields.mappings(rows)
        said = "".join(filter(str.isprintable, str(response.get("error") or "it sent no data")))
        raise SourceError(f"{self.name} failed ({said[:200]})")


class ArcticShift(Archive):
    name = "Arctic Shift"
    _pause = 0.5  # "a couple of requests per second"
    _submissions_by_id = "/api/posts/ids"
    _search = "/api/posts/search"
    _words_parameter = "query"
    _paging: ClassVar = {"limit": _PAGE}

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

    async def _add_comments(self, asked: Submission, tree: Tree) -> None:
        unfolded = dict.fromkeys(("limit", "start_breadth", "start_depth"), _LARGEST_TREE)
        tree.add(await self._rows("/api/comments/tree", {"link_id": f"t3_{asked.id}", **unfolded}))
        for _ in range(MOST_COMMENT_PAGES):
            if not (folded := tree.folded(_MOST_IDS)):
                return
            tree.unfold(folded, await self._rows("/api/comments/ids", {"ids": ",".join(folded)}))


class PullPush(Archive):
    name = "PullPush"
    _pause = 4  # 15 requests a minute, and 1,000 an hour
    _submissions_by_id = _search = "/reddit/search/submission/"
    _words_parameter = "q"
    _paging: ClassVar = {"size": _PAGE, "sort_type": "created_utc"}

    async def _add_comments(self, asked: Submission, tree: Tree) -> None:
        pages = 0
        async for page in self._newest_first("/reddit/search/comment/", {"link_id": asked.id}, Window()):
            tree.add(page)
            if (pages := pages + 1) == MOST_COMMENT_PAGES and len(page) >= _PAGE:
                raise SourceError(f"it needs more than {MOST_COMMENT_PAGES} requests to {self.name}")


class Keyless:
    """Reads Reddit's archives. They may lack comments, so no thread from here is marked `whole`."""

    def __init__(self, session: Session) -> None:
        self._session, settings = session, session.settings
        self._arctic = ArcticShift(session, settings.arctic_shift) if settings.arctic_shift else None
        self._pullpush = PullPush(session, settings.pullpush) if settings.pullpush else None
        self._said: set[str] = set()

    async def resolve(self, share: Share) -> Submission:
        return await self._only_arctic("share links").resolve(share)

    async def wiki(self, wiki: Wiki) -> Thread:
        return Thread([await self._only_arctic("wiki pages").wiki(wiki)])

    async def live(self, live: Live) -> Thread:
        raise Unusable(f"no archive keeps live threads, so they need {KEYS}")

    async def submission(self, asked: Submission) -> Thread:
        failures: list[str] = []
        partial: list[Tree] = []
        for archive in self._in_turn(failures):
            try:
                tree = await archive.tree(asked)
            except SourceError as error:
                failures.append(str(error))
                continue
            if not tree.failure:
                return Thread(tree.posts())
            failures.append(tree.failure)
            partial.append(tree)
        if not partial:
            raise SourceError(", and ".join(failures))
        best = max(partial, key=lambda tree: len(tree.comments))
        self._session.note(f"{best.root.url} is partial: {best.failure}")
        return Thread(best.posts())

    def check_searchable(self, words: str) -> None:
        self._archives()
        if not self._pullpush and not self._session.settings.subreddits:
            raise Unusable(_no_wide_search("collect.pullpush is switched off", words))

    def search(self, query: Query, window: Window) -> AsyncIterator[Post]:
        hits = Hits(window)
        if not query.subreddits:
            return self._everywhere(query.words, hits)
        return hits.in_turn(self._within(name, query.words, window) for name in query.subreddits)

    async def _within(self, subreddit: str, words: str, window: Window) -> AsyncIterator[Post]:
        failures: list[str] = []
        for archive in self._in_turn(failures):
            try:
                async for post in archive.submissions(subreddit, words, window):
                    yield post
                return
            except SourceError as error:
                failures.append(str(error))
        raise SourceError(f"{', and '.join(failures)}; a shorter span of --since and --until may help")

    async def _everywhere(self, words: str, hits: Hits) -> AsyncIterator[Post]:
        self.check_searchable(words)
        cause = "collect.pullpush is switched off"
        if self._pullpush:
            try:
                async for post in hits.in_turn([self._pullpush.submissions(None, words, hits.window)]):
                    yield post
                return
            except SourceError as error:
                cause = str(error)
        names = [urls.subreddit(name) for name in self._session.settings.subreddits]
        if not (arctic := self._arctic):
            raise SourceError(cause)
        if not names:
            raise SourceError(_no_wide_search(cause, words))
        self._session.note(f"{cause}, so {arctic.name} is searched in r/{', r/'.join(names)} only")
        async for post in hits.in_turn(arctic.submissions(name, words, hits.window) for name in names):
            yield post

    def _archives(self) -> list[Archive]:
        if archives := [archive for archive in (self._arctic, self._pullpush) if archive]:
            return list(archives)
        raise Unusable(f"Reddit needs collect.arctic_shift, collect.pullpush, or {KEYS}")

    def _only_arctic(self, things: str) -> ArcticShift:
        if not self._arctic:
            raise Unusable(f"{things} need collect.arctic_shift, or {KEYS}")
        return self._arctic

    def _in_turn(self, failures: list[str]) -> Iterator[Archive]:
        """Each archive. If the caller has added to `failures`, the curator is told once of the fallback."""
        for archive in self._archives():
            if failures and failures[-1] not in self._said:
                self._said.add(failures[-1])
                self._session.note(f"{failures[-1]}, so {archive.name} is asked instead")
            yield archive


def _no_wide_search(cause: str, words: str) -> str:
    return (
        f"{cause}, and without keys only PullPush can search all of Reddit; "
        f'try "reddit:r/NAME {words}", or list some subreddits in collect.subreddits'
    )
