"""Clients for the two public archives of Reddit: Arctic Shift and PullPush."""

import math
from collections.abc import AsyncIterator
from typing import Any

from .....core.errors import SourceError
from .....core.models.social import Post, Window
from ...base import Session
from ...parsing import fields
from . import threads
from .posts import Row
from .threads import Tree
from .urls import Share, Submission, Wiki, submission_at

MOST_COMMENT_PAGES = 50  # for one thread
_PAGE = 100
_LARGEST_TREE = 25_000
_MOST_IDS = 500


class Archive:
    name: str
    _pause: float
    _submissions_by_id: str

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
        async for page in self._newest_first(*self._search(subreddit, words or None), window):
            for row in page:
                if post := threads.submission(row):
                    yield post

    async def _add_comments(self, asked: Submission, tree: Tree) -> None:
        raise NotImplementedError

    def _search(self, subreddit: str | None, words: str | None) -> tuple[str, dict[str, Any]]:
        raise NotImplementedError

    async def _newest_first(
        self, path: str, parameters: dict[str, Any], window: Window
    ) -> AsyncIterator[list[Row]]:
        """Pages overlap by a second, since one may end among posts of the same time."""
        after = max(0, math.ceil(window.since.timestamp()) - 1) if window.since else None
        before = math.ceil(window.until.timestamp()) if window.until else None
        while True:
            page = await self._rows(path, parameters | {"sort": "desc", "after": after, "before": before})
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
            return [fields.mapping(row) for row in rows]
        said = "".join(filter(str.isprintable, str(response.get("error") or "it sent no data")))
        raise SourceError(f"{self.name} failed ({said[:200]})")


class ArcticShift(Archive):
    name = "Arctic Shift"
    _pause = 0.5  # "a couple of requests per second"
    _submissions_by_id = "/api/posts/ids"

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

    def _search(self, subreddit: str | None, words: str | None) -> tuple[str, dict[str, Any]]:
        return "/api/posts/search", {"subreddit": subreddit, "query": words, "limit": _PAGE}


class PullPush(Archive):
    name = "PullPush"
    _pause = 4  # 15 requests a minute, and 1,000 an hour
    _submissions_by_id = "/reddit/search/submission/"

    async def _add_comments(self, asked: Submission, tree: Tree) -> None:
        pages, wanted = 0, {"link_id": asked.id, "size": _PAGE, "sort_type": "created_utc"}
        async for page in self._newest_first("/reddit/search/comment/", wanted, Window()):
            tree.add(page)
            if (pages := pages + 1) == MOST_COMMENT_PAGES and len(page) >= _PAGE:
                raise SourceError(f"it needs more than {MOST_COMMENT_PAGES} requests to {self.name}")

    def _search(self, subreddit: str | None, words: str | None) -> tuple[str, dict[str, Any]]:
        wanted = {"subreddit": subreddit, "q": words, "size": _PAGE, "sort_type": "created_utc"}
        return "/reddit/search/submission/", wanted
