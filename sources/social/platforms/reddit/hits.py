"""Sharing one limit among several lists of results."""

from collections import deque
from collections.abc import AsyncIterator, Iterable

from .....core.errors import SourceError
from .....core.models.social import Post, Window


class Hits:
    """The hits of one search so far, so that none is repeated after a fallback to another service."""

    def __init__(self, window: Window) -> None:
        self.window = window
        self._seen: set[str] = set()

    @property
    def full(self) -> bool:
        return self.window.limit is not None and len(self._seen) >= self.window.limit

    async def in_turn(self, lists: Iterable[AsyncIterator[Post]]) -> AsyncIterator[Post]:
        """One new post from each list in turn. A list that fails is reported when the others are done."""
        waiting = deque(lists)
        failures: dict[str, None] = {}
        while waiting and not self.full:
            posts = waiting.popleft()
            try:
                post = await self._next_new(posts)
            except SourceError as error:
                failures[str(error)] = None
                continue
            if post:
                waiting.append(posts)
                yield post
        if failures:
            raise SourceError("; ".join(failures))

    async def _next_new(self, posts: AsyncIterator[Post]) -> Post | None:
        async for post in posts:
            if post.id not in self._seen and self.window.holds(post.created_at):
                self._seen.add(post.id)
                return post
        return None
