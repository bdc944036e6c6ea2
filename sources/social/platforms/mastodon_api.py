"""Mastodon, live: threads and hashtags on any open server, and text search with a token."""

import re
from collections.abc import AsyncIterator
from datetime import datetime
from typing import Any
from urllib.parse import quote

from ....core.errors import SourceError
from ....core.models.social import Post, Window
from ....core.urls import origin
from ....fetch.api import ApiError
from ..base import Gone, Thread, Unusable, all_too_old
from ..parsing import fields
from ..parsing.trees import as_hits, unfold
from ..servers import FederatedSource, error_code
from .mastodon import POST_URL, Status, id_of, is_context, is_status, original, posts_of

_HASHTAG = re.compile(r"#([^\s#]+)")
_PAGE = 40


class Mastodon(FederatedSource):
    software = "Mastodon"
    post_noun = "Mastodon post"
    post_url = POST_URL

    def topic_query(self, topic: str) -> str:
        if self.own:
            return f"{topic}@{self.own.removeprefix('https://')}"
        tag = re.sub(r"[\s!-/:-@\[-^`{-~‐-‧]", "", topic)
        if not tag or tag.isdigit():
            raise Unusable("the topic makes no hashtag; to search text, set MASTODON_HOST and MASTODON_TOKEN")
        self.split(f"#{tag}")  # there may be no server to ask
        return f"#{tag}"

    async def thread(self, url: str) -> Thread:
        """Never `whole`: no server is sure to have every reply that was written on the others."""
        server = origin(url)
        first = original(await self._status(url))
        statuses = {id_of(first): first}

        async def around(post: Post) -> list[Post]:
            path = f"/api/v1/statuses/{quote(str(statuses[post.id]['id']), safe='')}/context"
            context = await self.call(server, path, {}, is_context)
            shown = filter(is_status, [*context["ancestors"], *context["descendants"]])
            statuses.update((id_of(status), status) for status in map(original, shown))
            return posts_of(list(statuses.values()), server)

        if not (posts := posts_of([first], server)):
            raise SourceError("the post is not public")
        posts = await unfold(await around(posts[0]), {posts[0].id}, around, self.note)
        return Thread(posts, look_up=self._status)

    def pages(self, query: str, window: Window) -> AsyncIterator[list[Post]]:
        words, server = self.split(query)
        if tag := _HASHTAG.fullmatch(words):
            return self._timeline(server, tag[1], window)
        if server == self.own:
            return self._text_search(server, words, window)
        login = f"MASTODON_TOKEN, with MASTODON_HOST set to {server}"
        raise Unusable(f"text search needs {login}; or try a #hashtag")

    async def _status(self, url: str) -> Status:
        found = self.parts_of(url)
        try:
            return await self.call(origin(url), f"/api/v1/statuses/{found['number']}", {}, is_status)
        except ApiError as error:
            # Only the post's own server can confirm a deletion. Others drop their copies, and a
            # logged-in account gets the same 404 if the author has blocked it.
            is_sure = not (found["remote"] or found["any"] or origin(url) == self.own)
            if is_sure and error.status == 404 and await self._is_about_a_post(origin(url), error):
                raise Gone("its server says that the post is deleted, or was never public") from None
            raise

    async def _is_about_a_post(self, server: str, error: ApiError) -> bool:
        """Other software also says "Not Found", of an API that it lacks."""
        if error_code(error) == "Not Found":
            return await self.has_api(server, error, ["/api/v1/instance"])
        return error_code(error) == "Record not found"

    def _hits(self, page: list[Any], server: str) -> list[Post]:
        for status in map(original, filter(is_status, page)):
            self.copies[id_of(status)] = f"{server}/web/statuses/{status['id']}"
        return as_hits(posts_of(page, server))

    async def _timeline(self, server: str, tag: str, window: Window) -> AsyncIterator[list[Post]]:
        path, before = f"/api/v1/timelines/tag/{quote(tag, safe='')}", _number_at(window.until)
        asked = set()
        while before not in asked:
            asked.add(before)
            page = await self.call(server, path, {"limit": _PAGE, "max_id": before}, _is_timeline)
            yield (posts := self._hits(page, server))
            if not page or all_too_old(posts, window):
                return
            before = str(list(filter(is_status, page))[-1]["id"])

    async def _text_search(self, server: str, words: str, window: Window) -> AsyncIterator[list[Post]]:
        asking = {"q": words, "type": "statuses", "limit": _PAGE}
        asking |= {"min_id": _number_at(window.since), "max_id": _number_at(window.until), "offset": 0}
        seen: set[str] = set()
        while True:
            page = (await self.call(server, "/api/v2/search", asking, _is_search))["statuses"]
            yield self._hits(page, server)
            if not (fresh := {id_of(status) for status in filter(is_status, page)} - seen):
                break
            seen |= fresh
            asking["offset"] += len(page)
        if window.limit and not seen:  # a repeated search has no limit, and often finds nothing
            self.note(f"{server} found nothing for {words}. Some servers index no text; try a #hashtag.")


def _number_at(moment: datetime | None) -> str | None:
    """The first status id at a time. An id is the time in milliseconds, followed by sixteen bits."""
    return str(max(0, int(moment.timestamp() * 1000)) << 16) if moment else None


def _is_timeline(response: Any) -> bool:
    return response == [] or any(map(is_status, fields.items(response)))


def _is_search(response: Any) -> bool:
    return _is_timeline(fields.mapping(response).get("statuses"))
