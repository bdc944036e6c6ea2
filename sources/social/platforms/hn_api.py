"""Hacker News, live: items and searches through its Algolia API."""

import re
from collections.abc import AsyncIterator
from dataclasses import replace
from math import ceil
from string import ascii_letters, digits
from typing import Any

from ....core.errors import SourceError
from ....core.models.social import Post, PostKind, Window
from ....core.urls import bare_host, origin
from ....core.urls.identity import page_key
from ....fetch.api import ApiError
from ..base import Gone, Session, Source, Thread
from ..parsing import fields
from .hn import flattened, is_item, reading_of

_ALGOLIA = "https://hn.algolia.com/api/v1"
_OFFICIAL = "https://hacker-news.firebaseio.com/v0"
_POST_URL = re.compile(r"^https?://news\.ycombinator\.com/item\?(?:[^#]*&)?id=(\d+)(?:[&#].*)?")
_ANY_ITEM = "(story,comment)"
_MOST_HITS = 1000  # for one query, however it is paged
_PAGE = 100
_LONGEST_QUERY = 500  # Algolia refuses more than 512 bytes
# A comment shows 60 characters of a URL, and only those are indexed.
_SHOWN_AFTER_WWW = 60 - len("https://www.")


class HackerNews(Source):
    post_noun = "Hacker News item"
    post_url = _POST_URL

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._looked_up: dict[str, list[Post]] = {}

    async def thread(self, url: str) -> Thread:
        try:
            branch = await self._item(self.parts_of(url)[1])
        except ApiError as error:
            if error.status == 404:
                await self._look_up(url)
            raise
        top, story = branch[0], branch[0].thread_id.removeprefix("hn:")
        try:
            tree = branch if top.kind is PostKind.ROOT else await self._item(story)
        except SourceError as error:
            self.note(f"The story above {url} is missing: {error}.")
            return Thread(branch)
        root, *replies = {post.id: post for post in [*tree, *branch]}.values()
        # Algolia gives no count, and lags behind the site.
        advertised = fields.count((await self._official(story)).get("descendants"))
        found = sum(not post.deleted for post in replies)
        if not root.deleted:
            root = replace(root, replies=advertised, hides_replies=found < (advertised or 0))
        return Thread([root, *replies], found == advertised, self._look_up)

    async def _look_up(self, url: str) -> None:
        if (found := _POST_URL.fullmatch(url)) and (await self._official(found[1])).get("deleted") is True:
            raise Gone("Hacker News says that the item has been deleted")

    async def _item(self, number: str) -> list[Post]:
        item = await self.api.call(f"{_ALGOLIA}/items/{number}")
        if not (is_item(item) and (posts := reading_of(flattened(item), standalone=False).posts)):
            raise SourceError("hn.algolia.com sent something other than an item")
        return list(posts)

    async def _official(self, number: str) -> dict[str, Any]:
        """The item from Hacker News's own API, or {} if that fails. It only confirms counts and deletions."""
        try:
            return fields.mapping(await self.api.call(f"{_OFFICIAL}/item/{number}.json"))
        except ApiError:
            return {}

    async def pages(self, query: str, window: Window) -> AsyncIterator[list[Post]]:
        """Pages of hits: the best, if one query can hold the limit; else the newest, in slices of time."""
        by_date = window.limit is None or window.limit > _MOST_HITS
        before = ceil(window.until.timestamp()) if window.until else None
        seen: set[str] = set()
        while True:
            hits: list[Post] = []
            async for page in self._slice(query, by_date, window, before):
                hits += page
                yield [post for post in page if post.id not in seen]
            seen |= {post.id for post in hits}
            if len(hits) < _MOST_HITS:
                return
            if not by_date:
                self.coverage.missed(f"Algolia gives only the best {_MOST_HITS:,}")
                return
            # Slices overlap by a second, since a slice may end among hits of the same second.
            overlap = int(min((hit.created_at.timestamp() for hit in hits if hit.created_at), default=0)) + 1
            if before is not None and overlap >= before:
                self.coverage.missed("it stopped early, since Algolia gave no older hits")
                return
            before = overlap

    async def _slice(
        self, query: str, by_date: bool, window: Window, before: int | None
    ) -> AsyncIterator[list[Post]]:
        bounds = [f"created_at_i>={ceil(window.since.timestamp())}"] if window.since else []
        bounds += [] if before is None else [f"created_at_i<{before}"]
        asking = {"query": query, "tags": _ANY_ITEM, "numericFilters": ",".join(bounds) or None}
        for page in range(_MOST_HITS // _PAGE):
            hits, pages = await self._hits("search_by_date" if by_date else "search", asking | {"page": page})
            yield hits
            if page + 1 >= pages:
                return

    async def posts_linking(self, url: str, limit: int) -> AsyncIterator[Post]:
        """Algolia matches a URL word by word, so the scheme and `www.` are left out."""
        words = (bare_host(url) + url.removeprefix(origin(url))).rstrip("/")
        if words not in self._looked_up:
            in_url = {"tags": "story", "restrictSearchableAttributes": "url"}
            self._looked_up[words] = [
                *(await self._hits("search", in_url | {"query": _cut(words, _LONGEST_QUERY)}))[0],
                *(await self._hits("search", {"tags": _ANY_ITEM, "query": _cut(words, _SHOWN_AFTER_WWW)}))[0],
            ]
        # Most hits may be for other pages of the site. Those with the very URL go before the limit.
        hits, key = {hit.id: hit for hit in self._looked_up[words]}.values(), page_key(url)
        for hit in sorted(hits, key=lambda hit: all(page_key(link.url) != key for link in hit.links))[:limit]:
            yield hit

    async def _hits(self, order: str, asking: dict[str, Any]) -> tuple[list[Post], int]:
        """A page of hits, and how many pages there are. By default, Algolia matches misspellings too."""
        always = {"typoTolerance": "false", "hitsPerPage": _PAGE, "page": 0}
        response = await self.api.call(f"{_ALGOLIA}/{order}", always | asking)
        if not isinstance(hits := fields.mapping(response).get("hits"), list):
            raise SourceError("hn.algolia.com sent something other than hits")
        pages = fields.count(response.get("nbPages")) if hits else 0
        return list(reading_of(hits, standalone=True).posts), pages or 0


def _cut(words: str, length: int) -> str:
    """At most so long, and with no word cut in two."""
    if len(words) <= length:
        return words
    return words[: length + 1].rstrip(ascii_letters + digits)[:-1] or words[:length]
