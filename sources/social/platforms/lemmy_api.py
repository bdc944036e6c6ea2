"""Lemmy, live: threads, searches and communities on any server."""

import asyncio
import re
from collections.abc import AsyncIterator, Callable, Mapping
from dataclasses import replace
from itertools import count
from typing import Any

from ....core.errors import SourceError
from ....core.models.social import Post, Window
from ....core.urls import origin
from ....fetch.api import ApiError
from ..base import Gone, Thread, all_too_old
from ..parsing import fields
from ..servers import FederatedSource, error_code
from .lemmy import POST_URL, View, is_view, posts_of, views_in

_COMMUNITY = re.compile(r"(?<!\S)!(\w+(?:@[\w.-]+)?)(?!\S)")
_PAGE = 50
_SEARCH_PACE = 10  # seconds; a server allows 60 searches in ten minutes
THROTTLED_PAUSES = (10, 60)  # seconds; before version 1.0, a throttle is a 400 that names no wait
_MOST_PAGES = 100  # of hits, which cannot be asked for by date


class Lemmy(FederatedSource):
    software = "Lemmy"
    post_noun = "Lemmy post"
    post_url = POST_URL

    def topic_query(self, topic: str) -> str:
        self.split(topic)  # there may be no server to ask
        return topic

    async def thread(self, url: str) -> Thread:
        server, view = origin(url), await self._asked(url)
        number = view["post"].get("id")
        top = await self._view(server, "post", number) if "comment" in view else view
        comments, finished = await self._comments(server, number)
        if "comment" in view:
            comments[view["comment"]["ap_id"]] = view
        root, *replies = posts_of([top, *comments.values()], standalone=False, server=server)
        found = sum(not post.deleted for post in replies)
        short = not finished or found < (root.replies or 0)
        # Only the community's own server is sure to have been sent every comment.
        is_home = fields.mapping(top, "community").get("local") is True
        whole = is_home and not short and root.replies is not None
        return Thread([replace(root, hides_replies=short), *replies], whole)

    async def _asked(self, url: str) -> View:
        found = self.parts_of(url)
        try:
            return await self._view(origin(url), found["kind"], found["number"])
        except ApiError as error:
            if error_code(error) == f"couldnt_find_{found['kind']}":
                raise Gone(f"its server says that the {found['kind']} no longer exists") from None
            raise

    async def _view(self, server: str, kind: str, number: Any) -> View:
        name, path = f"{kind}_view", f"/api/v3/{kind}"
        sent = await self.call(server, path, {"id": number}, lambda sent: is_view(fields.mapping(sent, name)))
        return sent[name]

    async def _comments(self, server: str, number: Any) -> tuple[dict[str, View], bool]:
        """A post's comments, and whether all were read. `max_depth` is not sent: it caps them at 300."""
        asking = {"post_id": number, "type_": "All", "sort": "Old"}
        comments: dict[str, View] = {}
        for page in count(1):
            try:
                views = await self._list(server, "comment/list", asking, page)
            except SourceError as error:
                self.note(f"Some comments on {server}/post/{number} are missing: {error}.")
                break
            had = len(comments)
            comments |= {v["comment"]["ap_id"]: v for v in filter(is_view, views) if "comment" in v}
            if len(views) < _PAGE:
                return comments, True
            if len(comments) == had:
                break
        return comments, False

    async def pages(self, query: str, window: Window) -> AsyncIterator[list[Post]]:
        words, server = self.split(query)
        community = _COMMUNITY.search(words)
        words = " ".join(_COMMUNITY.sub("", words, count=1).split())
        sort = "New" if window.since else "TopAll"
        asking = {"community_name": community and community[1], "type_": "All", "sort": sort}
        for page in range(1, _MOST_PAGES + 1):
            if words:
                views = await self._search(server, asking | {"q": words, "listing_type": "All"}, page)
            else:
                views = await self._list(server, "post/list", asking, page)
            yield (posts := posts_of(views, standalone=True, server=server))
            if len(views) < _PAGE or all_too_old(posts, window):
                return
        self.note(f"The Lemmy search for {query} stopped after {_MOST_PAGES} pages. Use narrower words.")

    async def _search(self, server: str, asking: dict[str, Any], page: int) -> list[Any]:
        self.api.keep_pace(server, _SEARCH_PACE)
        try:
            return await self._list(server, "search", asking, page)
        finally:
            self.api.keep_pace(server, 0)  # threads have a larger allowance

    async def _list(self, server: str, path: str, asking: dict[str, Any], page: int) -> list[Any]:
        paged = asking | {"limit": _PAGE, "page": page}
        return views_in(await self.call(server, f"/api/v3/{path}", paged, _is_list))

    async def call(
        self, server: str, path: str, parameters: Mapping[str, Any], is_valid: Callable[[Any], bool]
    ) -> Any:
        for pause in THROTTLED_PAUSES:
            try:
                return await super().call(server, path, parameters, is_valid)
            except ApiError as error:
                if error.status != 400 or error_code(error) != "rate_limit_error":
                    raise
            await asyncio.sleep(pause)
        return await super().call(server, path, parameters, is_valid)


def _is_list(response: Any) -> bool:
    return any(isinstance(fields.mapping(response).get(name), list) for name in ("posts", "comments"))
