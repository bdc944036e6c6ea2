"""Bluesky, live. Threads need no login. Without one, a search has a single page."""

import re
from collections.abc import AsyncIterator
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from typing import Any
from urllib.parse import unquote

from ....core.errors import SourceError
from ....core.models.social import Post, Window
from ....fetch.api import ApiError
from ..base import Gone, Session, Source, Thread, Unusable
from ..checks import Answer, Check, one_hit
from ..parsing import fields
from ..parsing.trees import as_hits, unfold
from ..servers import base_of, error_code
from .bluesky import for_members_only, id_of, posts_of, root_uri, thread_posts, thread_views

_PUBLIC = "https://public.api.bsky.app/xrpc"
_ANONYMOUS_SEARCH = "https://api.bsky.app/xrpc"
_POST_URL = re.compile(
    r"https?://(?:\w+\.)?bsky\.app/profile/([^/?#]+)/post/([\w.:~-]+)(?:/[a-z-]*)?(?:[?#].*)?"
)
_LOG_IN = "set BLUESKY_HANDLE and BLUESKY_APP_PASSWORD"
_GONE = "Bluesky says that the post no longer exists"
_WITHHELD = "Some Bluesky authors show their posts only to those who are logged in"
_PAGE = 100


class Bluesky(Source):
    post_noun = "Bluesky post"
    post_url = _POST_URL

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._handle, self._password, self._host = (
            session.secrets[f"BLUESKY_{name}"] for name in ("HANDLE", "APP_PASSWORD", "HOST")
        )
        self._logs_in = bool(self._handle or self._password)
        self._token: str | None = None
        self._withheld: set[str] = set()
        self._refusal: str | None = None

    async def thread(self, url: str) -> Thread:
        """Never `whole`: the replies below a deleted one drop out of the tree, though they still exist."""
        tree = await self._tree(uri := await self._uri(url))
        posts, asked = thread_posts(tree), {id_of(uri)}
        if root := root_uri(tree):
            asked.add(id_of(root))
            try:
                posts += thread_posts(await self._tree(root))
            except SourceError as error:
                self.note(f"The start of the thread above {url} is missing: {error}.")
        posts = await unfold(posts, asked, self._around, self.note)
        if not (shown := self._shown(posts)):
            raise Unusable(f"its author shows it only to those who are logged in; {_LOG_IN}")
        cut = {post.parent_id for post in posts if post.id in self._withheld}
        shown = [replace(post, hides_replies=True) if post.id in cut else post for post in shown]
        return Thread(shown, look_up=self._look_up)

    def _shown(self, posts: list[Post]) -> list[Post]:
        shown = [post for post in posts if post.id not in self._withheld]
        if len(shown) < len(posts):
            self.note(f"{_WITHHELD}; to collect them, {_LOG_IN}.")
        return shown

    async def _around(self, post: Post) -> list[Post]:
        return thread_posts(await self._tree(await self._uri(post.url or "")))

    async def _look_up(self, url: str) -> None:
        await self._tree(await self._uri(url), levels=0)

    async def _uri(self, url: str) -> str:
        found = self.parts_of(url)
        actor: str | None = unquote(found[1]).removeprefix("@")
        if not actor.startswith("did:"):
            response = await self.api.call(f"{_PUBLIC}/com.atproto.identity.resolveHandle", {"handle": actor})
            if not (actor := fields.text(fields.mapping(response).get("did"))):
                raise SourceError(f"Bluesky does not know the handle {found[1]}")
        return f"at://{actor}/app.bsky.feed.post/{found[2]}"

    async def _tree(self, uri: str, levels: int = 1000) -> dict[str, Any]:
        """The thread around a post. Bluesky sends at most ten levels of replies, whatever `depth` is."""
        asking = {"uri": uri, "depth": levels, "parentHeight": levels}
        try:
            response = await self._call(_PUBLIC, "app.bsky.feed.getPostThread", asking)
        except ApiError as error:
            said = fields.text(fields.mapping(error.data).get("message")) or ""
            if error_code(error) == "NotFound" and "Post not found" in said:
                raise Gone(_GONE) from None
            raise
        tree = fields.mapping(response, "thread")
        if tree.get("notFound") is True:
            raise Gone(_GONE)
        if tree.get("blocked") is True:
            raise SourceError("Bluesky hides the post because of a block")
        if not posts_of([tree.get("post")]):
            raise SourceError("Bluesky sent something other than a thread")
        self._withhold(thread_views(tree))
        return tree

    def _withhold(self, views: list[Any]) -> None:
        if not self._logs_in:
            self._withheld |= for_members_only(views)

    async def pages(self, query: str, window: Window) -> AsyncIterator[list[Post]]:
        asking = {"q": query, "sort": "top", "limit": _PAGE}
        asking |= {"since": _stamp(window.since), "until": _stamp(window.until)}
        while True:
            hits, asking["cursor"] = await self._hits(asking)
            yield hits
            if not asking["cursor"]:
                return
            if not self._logs_in:
                self.coverage.missed(f"there is one page of hits without a login; for more, {_LOG_IN}")
                return

    async def posts_linking(self, url: str, limit: int) -> AsyncIterator[Post]:
        """Bluesky ignores `www.` and a last slash, but not the scheme. Few of its posts have plain http."""
        for spelling in dict.fromkeys([url, f"https:{url.partition(':')[2]}"]):
            hits, _ = await self._hits({"q": "*", "url": spelling, "sort": "top", "limit": min(limit, _PAGE)})
            for hit in hits[:limit]:
                yield hit
            if (limit := limit - len(hits)) <= 0:
                return

    async def _hits(self, asking: dict[str, Any]) -> tuple[list[Post], str | None]:
        """A page of hits, and the cursor of the next. A refusal holds for the rest of the run."""
        if self._refusal:
            raise Unusable(self._refusal)
        try:
            response = await self._call(_ANONYMOUS_SEARCH, "app.bsky.feed.searchPosts", asking)
        except ApiError as error:
            if error.status in (401, 403) and not self._logs_in:
                self._refusal = f"{error}; to search with a login, {_LOG_IN}"
                raise Unusable(self._refusal) from None
            raise
        if not isinstance(views := fields.mapping(response).get("posts"), list):
            raise SourceError("Bluesky sent something other than hits")
        self._withhold(views)
        posts = posts_of(views)
        return as_hits(self._shown(posts)), fields.text(response.get("cursor")) if posts else None

    def checks(self) -> list[Check]:
        """Threads may work while a search without a login is refused."""

        async def threads() -> Answer:
            await self._uri("https://bsky.app/profile/bsky.app/post/1")  # this only resolves the handle
            return Answer()

        search = Check("Bluesky search", partial(one_hit, self), is_login=self._logs_in)
        return [Check("Bluesky threads", threads, gives_seeds=False), search]

    async def _call(self, without_login: str, method: str, asking: dict[str, Any]) -> Any:
        if not self._logs_in:
            return await self.api.call(f"{without_login}/{method}", asking)
        if not (server := base_of(self._host or "bsky.social")):
            raise Unusable("BLUESKY_HOST is not a server's name")
        if self._token:
            try:
                return await self.api.call(f"{server}/xrpc/{method}", asking, token=self._token)
            except ApiError as error:
                if error_code(error) != "ExpiredToken":
                    raise
        self._token = await self._log_in(server)
        return await self.api.call(f"{server}/xrpc/{method}", asking, token=self._token)

    async def _log_in(self, server: str) -> str:
        if not (self._handle and self._password):
            raise Unusable(f"half of the login is missing; {_LOG_IN}, or neither")
        login = {"identifier": self._handle.removeprefix("@"), "password": self._password}
        try:
            response = await self.api.call(f"{server}/xrpc/com.atproto.server.createSession", post=login)
        except ApiError as error:
            if error.status in (400, 401):
                raise SourceError(
                    f"{server} refused the login; check BLUESKY_HANDLE, BLUESKY_APP_PASSWORD and BLUESKY_HOST"
                ) from None
            raise
        if not (token := fields.text(fields.mapping(response).get("accessJwt"))):
            raise SourceError(f"{server} does not respond as a Bluesky account server; check BLUESKY_HOST")
        return token


def _stamp(moment: datetime | None) -> str | None:
    return moment.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ") if moment else None
