"""Lemmy, live: threads, searches and communities on any server.

Version 4 of the API is asked first. Lemmy 1.0 also answers version 3, but there it ignores paging.
"""

import asyncio
import re
from collections import Counter
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from ....core.errors import SourceError
from ....core.models.social import Post, Window
from ....core.urls import origin
from ....fetch.api import ApiError
from ..base import Gone, Session, Thread, all_too_old
from ..checks import Answer, Check, one_hit
from ..parsing import fields
from ..servers import FederatedSource, OtherApi, base_of, error_code
from .lemmy import POST_URL, View, is_list, is_view, posts_of, views_in

_COMMUNITY = re.compile(r"(?<!\S)!(\w+(?:@[\w.-]+)?)(?!\S)")
_PAGE = 50
_FULL_PAGES = (10, 20, _PAGE)  # a server sends the smaller ones if it ignores `limit`
# A server allows 60 searches in ten minutes. Half of them are made at once, and the rest at that pace.
QUICK_SEARCHES, _SEARCH_PACE = 30, 10
THROTTLED_PAUSES = (10, 60)  # seconds; before version 1.0, a throttle is a 400 that names no wait
_MOST_PAGES = 100  # of hits, which cannot be asked for by date

Parameters = dict[str, Any]  # as version 3 has them


class Page(NamedTuple):
    path: str
    views: list[View]
    following: Parameters | None  # what to ask for the next page, if there may be one


class Lemmy(FederatedSource):
    software = "Lemmy"
    post_noun = "Lemmy post"
    post_url = POST_URL

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._versions: dict[str, int] = {}
        self._searches: Counter[str] = Counter()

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
        return Thread([replace(root, hides_replies=short), *replies], whole, is_interrupted=not finished)

    async def _asked(self, url: str) -> View:
        found = self.parts_of(url)
        try:
            return await self._view(origin(url), found["kind"], found["number"])
        except ApiError as error:
            if error_code(error) in (f"couldnt_find_{found['kind']}", "not_found"):
                raise Gone(f"its server says that the {found['kind']} no longer exists") from None
            raise

    async def _view(self, server: str, kind: str, number: Any) -> View:
        name = f"{kind}_view"
        sent = await self._get(server, kind, {"id": number}, lambda sent: is_view(fields.mapping(sent, name)))
        return sent[name]

    async def _comments(self, server: str, number: Any) -> tuple[dict[str, View], bool]:
        """A post's comments, and whether all were read. `max_depth` is not sent: it caps them at 300."""
        asking: Parameters | None = {"post_id": number, "type_": "All", "sort": "Old"}
        comments: dict[str, View] = {}
        while asking:
            try:
                _, views, asking = await self._page(server, "comment/list", asking)
            except SourceError as error:
                self.note(f"Some comments on {server}/post/{number} are missing: {error}.")
                return comments, False
            had = len(comments)
            comments |= {view["comment"]["ap_id"]: view for view in views if "comment" in view}
            if views and len(comments) == had:
                return comments, False
        return comments, True

    async def pages(self, query: str, window: Window) -> AsyncIterator[list[Post]]:
        words, server = self.split(query)
        community = _COMMUNITY.search(words)
        words = " ".join(_COMMUNITY.sub("", words, count=1).split())
        sort = "New" if window.since else "TopAll"
        asking = {"community_name": community and community[1], "type_": "All", "sort": sort}
        if words:
            pages = await self._first_hits(server, asking | {"q": words, "listing_type": "All"})
        else:
            pages = [await self._page(server, "post/list", asking)]
        for number in range(1, _MOST_PAGES + 1):
            hits = [self._hits(page, server) for page in pages]
            yield [post for posts in hits for post in posts]
            unread = [
                (page.path, page.following)
                for page, posts in zip(pages, hits, strict=True)
                if page.following and not all_too_old(posts, window)
            ]
            if not unread:
                return
            if number < _MOST_PAGES:
                pages = [await self._page(server, path, following) for path, following in unread]
        self.coverage.missed(f"stopped after {_MOST_PAGES} pages, so use narrower words")

    async def _first_hits(self, server: str, asking: Parameters) -> list[Page]:
        """In version 4 the search cannot be sorted and hides its own errors, so the lists are searched.

        Early builds have lists that ignore the words, or that need a post.
        """
        found = await self._page(server, "search", asking)
        if self._versions[server] == 3:
            return [found]
        try:
            lists = [await self._page(server, f"{kind}/list", asking) for kind in ("post", "comment")]
        except (ApiError, OtherApi):
            if not found.views:
                raise
            return [found]
        listed = [view for page in lists for view in page.views]
        is_searched = all(_has_words(view, asking["q"]) for view in listed)
        return lists if is_searched and len(listed) >= len(found.views) else [found]

    async def posts_linking(self, url: str, limit: int) -> AsyncIterator[Post]:
        """Lemmy matches only a post's own link, and only as it was spelled."""
        _, server = self.split("any words")  # the default server
        asking = {"q": url, "type_": "Url", "listing_type": "All", "sort": "TopAll"}
        for post in self._hits(await self._page(server, "search", asking), server)[:limit]:
            if not post.deleted:
                yield post

    def _hits(self, page: Page, server: str) -> list[Post]:
        posts = posts_of(page.views, standalone=True, server=server)
        for post, view in zip(posts, page.views, strict=True):
            self.copies[post.id] = f"{server}/post/{view['post'].get('id')}"
        return posts

    async def _page(self, server: str, path: str, asking: Parameters) -> Page:
        if path == "search":
            self._searches[server] += 1
            self.api.keep_pace(server, _SEARCH_PACE if self._searches[server] > QUICK_SEARCHES else 0)
        asking = asking | {"limit": _PAGE, "page": asking.get("page", 1)}
        try:
            response = await self._get(server, path, asking, is_list)
        finally:
            self.api.keep_pace(server, 0)  # threads have a larger allowance
        entries = views_in(response)
        following = asking | {"page": asking["page"] + 1}
        if self._versions[server] == 4 and (cursor := fields.text(response.get("next_page"))):
            following = following | {"page_cursor": cursor} if entries else None
        elif self._versions[server] == 4 or len(entries) < _PAGE:
            # A search that cannot be paged shows that by sending its page again.
            sizes = (len(fields.items(response.get(name))) for name in ("posts", "comments"))
            is_suspect = path == "search" and asking["page"] == 1 and any(n in _FULL_PAGES for n in sizes)
            following = following if is_suspect and "next_page" not in response else None
        return Page(path, list(filter(is_view, entries)), following)

    async def _get(self, server: str, path: str, asking: Parameters, is_valid: Callable[[Any], bool]) -> Any:
        if server not in self._versions:
            try:
                return await self._get_in(4, server, path, asking, is_valid)
            except ApiError as error:
                if not _may_lack_route(error) or server in self._versions:
                    raise
            except OtherApi:
                pass
        return await self._get_in(self._versions.get(server, 3), server, path, asking, is_valid)

    async def _get_in(
        self, version: int, server: str, path: str, asking: Parameters, is_valid: Callable[[Any], bool]
    ) -> Any:
        """Remembers the server's version once the server has shown that it has it."""
        api, parameters = f"/api/v{version}", _for_version_4(path, asking) if version == 4 else asking
        try:
            response = await self.call(server, f"{api}/{path}", parameters, is_valid)
        except ApiError as error:
            if error_code(error) == "not_found":
                # Only Lemmy 1.0 says this of a post. PieFed has version 3's `site`, but no posts there.
                known = [f"{api}/site", f"{api}/post/list"] if version == 4 else [f"{api}/post/list"]
                is_dropped = (version, path) == (3, "comment")  # by Lemmy 1.0
                if is_dropped or not await self.has_api(server, error, known):
                    raise OtherApi(f"{server} does not respond as a Lemmy server: {error}") from None
                self._versions[server] = version
            raise
        self._versions[server] = version
        return response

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

    def checks(self) -> Sequence[Check]:
        login = [Check("Lemmy login", self._check_login, is_login=True)] if self.own else []
        return [Check("Lemmy", self._check_search, "collect.lemmy_host"), *login]

    async def _check_search(self) -> Answer:
        await one_hit(self)
        return Answer(f"version {self._versions[base_of(self.session.server) or '']} of the API")

    async def _check_login(self) -> Answer:
        """An open server ignores a bad token on its other routes."""
        server = self.own or ""
        await self._page(server, "post/list", {})
        path = "v4/account" if self._versions[server] == 4 else "v3/user"
        await self.call(server, f"/api/{path}/validate_auth", {}, lambda sent: isinstance(sent, dict))
        return Answer()


def _may_lack_route(error: ApiError) -> bool:
    """Whether an error may mean only that the server, or a firewall before it, does not know the route."""
    return error.status in (403, 404, 405, 410, 501) or (error.status == 400 and not error_code(error))


def _for_version_4(path: str, asking: Parameters) -> Parameters:
    """Early builds name the words `q`. A server ignores the names that it does not know."""
    renamed = asking | {"search_term": asking.get("q"), "page": None}
    for name in ("type_", "listing_type", "sort"):
        renamed[name] = asking.get(name, "").lower().replace("topall", "top") or None
    if renamed["type_"] == "url":
        renamed |= {"type_": "posts", "post_url_only": "true"}
    if path.endswith("/list"):
        renamed["time_range_seconds"] = 0  # else the server's own default may hide older posts
    return renamed


def _has_words(view: View, words: str) -> bool:
    """A deleted comment is found by its words, but is sent without them."""
    item = view.get("comment") or view["post"]
    text = " ".join(filter(None, map(fields.text, item.values()))).lower()
    is_deleted = item.get("deleted") is True or item.get("removed") is True
    return is_deleted or all(word in text for word in words.lower().split())
