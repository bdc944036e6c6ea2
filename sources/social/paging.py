"""A search's hits, from its pages."""

from collections.abc import AsyncIterator, Sequence

from ...core.models.social import Post, Window


async def hits_in(pages: AsyncIterator[Sequence[Post]], window: Window) -> AsyncIterator[Post]:
    """Each wanted post once. No page is asked for after the limit, or after one that only repeats."""
    seen: set[str] = set()
    found = 0
    async for page in pages:
        if page and all(post.id in seen for post in page):
            return
        for post in page:
            if post.id not in seen and not post.deleted and window.holds(post.created_at):
                yield post
                found += 1
                if found == window.limit:
                    return
            seen.add(post.id)


def all_too_old(page: Sequence[Post], window: Window) -> bool:
    """One old post proves nothing, because pinned and late-arriving posts are out of order."""
    since = window.since
    return bool(since and page and all(post.created_at and post.created_at < since for post in page))
