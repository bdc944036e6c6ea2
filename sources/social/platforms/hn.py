"""Hacker News through its Algolia API: items, searches and saved copies of both."""

import re
from collections.abc import AsyncIterator, Iterable
from dataclasses import replace
from math import ceil
from typing import Any, ClassVar

from ....core.errors import SourceError
from ....core.models.social import Post, PostKind, Window
from ....fetch.api import ApiError
from ..base import Gone, Reading, Session, Thread, hits_in
from ..parsing import fields
from ..parsing.links import Home, distinct, html_links, html_text
from ..parsing.trees import emptied

_ALGOLIA = "https://hn.algolia.com/api/v1"
_OFFICIAL = "https://hacker-news.firebaseio.com/v0"
_HOME = Home("https://news.ycombinator.com/", re.compile(r"news\.ycombinator\.com|hn\.algolia\.com"))
_POST_URL = re.compile(r"https?://news\.ycombinator\.com/item\?(?:[^#]*&)?id=(\d+)(?:[&#].*)?")
_MOST_HITS = 1000  # for one query, however it is paged
_PAGE = 100


def read(value: Any, whole_file: bool) -> Reading | None:
    if _is_item(value):
        return _reading(_flattened(value), standalone=False)
    hits = value.get("hits", [value]) if isinstance(value, dict) else value
    if not isinstance(hits, list):
        return None
    if any(map(_is_hit, hits)) or (not hits and "nbHits" in value):
        return _reading(hits, standalone=True)
    return None


def _is_item(value: Any) -> bool:
    return isinstance(value, dict) and "created_at_i" in value and "children" in value and "id" in value


def _is_hit(value: Any) -> bool:
    return isinstance(value, dict) and "objectID" in value and "created_at_i" in value


def _flattened(item: dict[str, Any]) -> list[dict[str, Any]]:
    story = item.get("story_id") or item.get("parent_id") or item.get("id")
    found = [item]
    for parent in found:
        found += (
            child | {"parent_id": parent.get("id"), "story_id": story}
            for child in map(fields.mapping, fields.items(parent.get("children")))
        )
    return found


def _reading(entries: list[Any], standalone: bool) -> Reading:
    posts = [post for entry in entries if (post := _post(fields.mapping(entry), standalone))]
    return Reading(posts, len(entries) - len(posts))


def _post(item: dict[str, Any], standalone: bool) -> Post | None:
    if not (number := fields.count(item.get("objectID") or item.get("id"))):
        return None
    parent = fields.count(item.get("parent_id"))
    title = fields.text(item.get("title"))
    html = fields.text(item.get("text") or item.get("comment_text") or item.get("story_text")) or ""
    shared = _HOME.link(fields.text(item.get("url")) or "", context=title or "")
    post = Post(
        id=f"hn:{number}",
        platform="hn",
        kind=PostKind.REPLY if parent else PostKind.ROOT,
        thread_id=f"hn:{(fields.count(item.get('story_id')) or parent) if parent else number}",
        parent_id=f"hn:{parent}" if parent else None,
        url=f"{_HOME.base}item?id={number}",
        author=fields.text(item.get("author")),
        created_at=fields.moment(item.get("created_at_i")) or fields.moment(item.get("created_at")),
        title=title,
        text=html_text(html),
        links=distinct([*filter(None, [shared]), *html_links(html, _HOME)]),
        votes=fields.count(item.get("points")),
        replies=None if parent else fields.count(item.get("num_comments")),
        standalone=standalone and bool(parent),
    )
    # A field that an export left out is no sign of deletion.
    is_blank = "author" in item and not (post.author or title or html)
    return emptied(post) if is_blank or post.text == "[deleted]" else post


class HackerNews:
    name: ClassVar[str] = "hn"

    def __init__(self, session: Session) -> None:
        self._api, self._note = session.api, session.note

    @staticmethod
    def is_post(url: str) -> bool:
        return bool(_POST_URL.fullmatch(url))

    def topic_query(self, topic: str) -> str:
        return topic

    async def thread(self, url: str) -> Thread:
        if not (found := _POST_URL.fullmatch(url)):
            raise SourceError(f"{url} is not the URL of a Hacker News item")
        branch = await self._asked_item(url, found[1])
        top, story = branch[0], branch[0].thread_id.removeprefix("hn:")
        try:
            tree = branch if top.kind is PostKind.ROOT else await self._item(story)
        except SourceError as error:
            self._note(f"The story above {url} is missing: {error}.")
            return Thread(branch)
        root, *replies = {post.id: post for post in [*tree, *branch]}.values()
        # Algolia gives no count, and lags behind the site.
        advertised = fields.count((await self._official(story)).get("descendants"))
        found = sum(not post.deleted for post in replies)
        if not root.deleted:
            root = replace(root, replies=advertised, hides_replies=found < (advertised or 0))
        return Thread([root, *replies], found == advertised, self._look_up)

    def search(self, query: str, window: Window) -> AsyncIterator[Post]:
        return hits_in(self._pages(query, window), window)

    async def _look_up(self, url: str) -> None:
        if (found := _POST_URL.fullmatch(url)) and (await self._official(found[1])).get("deleted") is True:
            raise Gone("Hacker News says that the item has been deleted")

    async def _asked_item(self, url: str, number: str) -> list[Post]:
        try:
            return await self._item(number)
        except ApiError as error:
            if error.status == 404:
                await self._look_up(url)
            raise

    async def _item(self, number: str) -> list[Post]:
        item = await self._api.call(f"{_ALGOLIA}/items/{number}")
        if not (_is_item(item) and (posts := _reading(_flattened(item), standalone=False).posts)):
            raise SourceError("hn.algolia.com sent something other than an item")
        return list(posts)

    async def _official(self, number: str) -> dict[str, Any]:
        """The item from Hacker News's own API, or {} if that fails. It only confirms counts and deletions."""
        try:
            return fields.mapping(await self._api.call(f"{_OFFICIAL}/item/{number}.json"))
        except ApiError:
            return {}

    async def _pages(self, query: str, window: Window) -> AsyncIterator[list[Post]]:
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
            if not by_date or len(hits) < _MOST_HITS:
                return
            # Slices overlap by a second, since a slice may end among hits of the same second.
            overlap = _earliest(hits) + 1
            if before is not None and overlap >= before:
                self._note(f"The Hacker News search for {query} stopped early: it gave no older hits.")
                return
            before = overlap

    async def _slice(
        self, query: str, by_date: bool, window: Window, before: int | None
    ) -> AsyncIterator[list[Post]]:
        bounds = [f"created_at_i>={ceil(window.since.timestamp())}"] if window.since else []
        bounds += [] if before is None else [f"created_at_i<{before}"]
        asking = {"query": query, "tags": "(story,comment)", "numericFilters": ",".join(bounds) or None}
        for page in range(_MOST_HITS // _PAGE):
            response = await self._api.call(
                f"{_ALGOLIA}/{'search_by_date' if by_date else 'search'}",
                asking | {"hitsPerPage": _PAGE, "page": page},
            )
            if not isinstance(hits := fields.mapping(response).get("hits"), list):
                raise SourceError("hn.algolia.com sent something other than hits")
            yield list(_reading(hits, standalone=True).posts)
            if not hits or page + 1 >= (fields.count(response.get("nbPages")) or 0):
                return


def _earliest(posts: Iterable[Post]) -> int:
    return int(min((post.created_at.timestamp() for post in posts if post.created_at), default=0))
