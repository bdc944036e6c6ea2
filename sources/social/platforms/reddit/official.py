"""Threads and searches from Reddit's own API, for those who have keys."""

from collections.abc import AsyncIterator
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import Any

from .....core.errors import SourceError
from .....core.models.social import Post, Window
from ...base import Session, Thread
from ...parsing import fields
from . import threads
from .praw_calls import Moved, Praw
from .threads import Hits, Tree, children, row_of
from .urls import Live, Query, Share, Submission, Wiki, submission_at

MOST_REQUESTS = 500  # for one thread: five minutes' allowance
_PAGE = 100
_SEARCH_ORDERS = ("relevance", "top", "new", "comments")
_SUBREDDIT_ORDERS = ("hot", "top", "new", "controversial")
# Reddit caps searches near 250 results and listings near 1,000, less any removed posts.
_NEAR_SEARCH_CAP, _NEAR_LISTING_CAP = 200, 900
_PERIODS = {"day": 1, "week": 7, "month": 28, "year": 365}
_COMMENTS = {"limit": 2048, "sort": "confidence"}


class Official:
    def __init__(self, praw: Praw, session: Session) -> None:
        self._praw, self._note, self._coverage = praw, session.note, session.coverage

    async def try_keys(self) -> None:
        await self._praw.try_keys()

    async def resolve(self, share: Share) -> Submission:
        try:
            await self._praw.call(share.path)
        except Moved as moved:
            if target := submission_at(moved.path):
                return target
        raise SourceError("Reddit does not lead from it to a thread")

    async def submission(self, asked: Submission) -> Thread:
        heads, comments = await self._comments_page(f"/comments/{asked.id}/")
        if not (root := threads.submission(heads[0])):
            raise SourceError("Reddit sent something other than a thread")
        tree = Tree(root)
        tree.add(comments)
        try:
            await self._expand(asked, tree)
        except SourceError as error:
            self._note(f"{root.url} is partial: {error}")
        # Removed comments explain a small gap between the advertised count and what came, but no large one.
        is_far_short = (root.replies or 0) - len(tree.comments) > max(len(tree.comments), _PAGE)
        return Thread(tree.posts(), not (tree.hiding() or is_far_short))

    async def _expand(self, asked: Submission, tree: Tree) -> None:
        """Folded comments are asked for a hundred at a time, whichever stubs they belong to."""
        requests = 0
        while (folded := tree.folded(_PAGE)) or tree.continued():
            if (requests := requests + 1) > MOST_REQUESTS:
                raise SourceError(f"it needs more than {MOST_REQUESTS} requests")
            if folded:
                tree.unfold(folded, await self._more(asked, folded))
            elif comment := tree.continued():
                _, comments = await self._comments_page(f"/comments/{asked.id}/_/{comment}")
                tree.continue_below(comment, comments)

    async def _comments_page(self, path: str) -> tuple[list[Any], list[Any]]:
        match await self._praw.call(path, _COMMENTS):
            case [{"data": {"children": [_, *_] as heads}}, {"data": {"children": list(comments)}}]:
                return list(heads), comments
        raise SourceError("Reddit sent something other than a thread")

    async def _more(self, asked: Submission, folded: list[str]) -> list[Any]:
        form = {"link_id": f"t3_{asked.id}", "children": ",".join(folded), "sort": _COMMENTS["sort"]}
        match await self._praw.call("/api/morechildren/", form, "POST"):
            case {"json": {"data": {"things": list(things)}} as response} if not response.get("errors"):
                return things
        raise SourceError("Reddit did not send the folded comments")

    async def wiki(self, wiki: Wiki) -> Thread:
        if not (page := threads.wiki_page(wiki, row_of(await self._praw.call(wiki.path)))):
            raise SourceError("the wiki page is empty")
        return Thread([page], whole=True)

    async def live(self, live: Live) -> Thread:
        root = threads.live_root(live, row_of(await self._praw.call(f"/api/live/{live.id}/about/")))
        updates: dict[str, Post] = {}
        try:
            async for page in self._pages(f"/live/{live.id}", {}):
                posts = (threads.live_update(root, thing) for thing in page)
                updates |= {post.id: post for post in posts if post}
        except SourceError as error:
            self._note(f"{root.url} is partial: {error}")
            root = replace(root, hides_replies=True)
        whole = not root.hides_replies and len(updates) < _NEAR_LISTING_CAP
        return Thread([root, *reversed(updates.values())], whole)

    def search(self, query: Query, window: Window) -> AsyncIterator[Post]:
        orders = _SEARCH_ORDERS if query.words else _SUBREDDIT_ORDERS
        return Hits(window).in_turn(self._ordered(query, order, window) for order in orders)

    async def posts_linking(self, url: str) -> AsyncIterator[Post]:
        """`url:` matches a part of a post's target, so the scheme and `www.` are left off."""
        part = url.partition("://")[2].removeprefix("www.").rstrip("/").replace('"', "%22")
        page = await anext(
            self._pages("/r/all/search/", {"q": f'url:"{part}"', "sort": "comments", "t": "all"})
        )
        for post in filter(None, map(threads.submission, page)):
            yield post

    async def _ordered(self, query: Query, order: str, window: Window) -> AsyncIterator[Post]:
        path, parameters = _listing(query, order)
        found = 0
        try:
            async for page in self._pages(path, parameters | {"t": _period(window.since)}):
                posts = [post for thing in page if (post := threads.submission(thing))]
                found += len(page)
                for post in posts:
                    yield post
                if order == "new" and posts and not Window(since=window.since).holds(posts[-1].created_at):
                    return
        except Moved as moved:
            if moved.path.startswith("/subreddits/search"):
                raise SourceError(f"Reddit has no r/{'+'.join(query.subreddits)}") from None
            raise
        if order == "new" and found >= (_NEAR_SEARCH_CAP if query.words else _NEAR_LISTING_CAP):
            self._coverage.missed(
                f"Reddit stopped after the newest {found} results, so older ones may be missing; "
                "its archives, which are used when no keys are set, can search by date"
            )

    async def _pages(self, path: str, parameters: dict[str, Any]) -> AsyncIterator[list[Any]]:
        after, visited = None, set()
        while after not in visited and len(visited) < MOST_REQUESTS:
            visited.add(after)
            listing = await self._praw.call(path, parameters | {"limit": _PAGE, "after": after})
            if fields.mapping(listing).get("kind") != "Listing":
                raise SourceError("Reddit sent something other than a list of posts")
            yield children(listing)
            if not (after := fields.text(row_of(listing).get("after"))) or not children(listing):
                return
        raise SourceError("Reddit's pages of results do not come to an end")


def _listing(query: Query, order: str) -> tuple[str, dict[str, Any]]:
    place = f"/r/{'+'.join(query.subreddits) or 'all'}"
    if not query.words:
        return f"{place}/{order}", {}
    # Reddit answers a bare URL with a redirect.
    is_url = query.words.startswith(("http://", "https://")) and " " not in query.words
    words = f'url:"{query.words}"' if is_url else query.words
    return f"{place}/search/", {"q": words, "sort": order, "restrict_sr": bool(query.subreddits)}


def _period(since: datetime | None) -> str:
    """Reddit has no date range, only periods that end now."""
    age = datetime.now(UTC) - since if since else timedelta.max
    return next((name for name, days in _PERIODS.items() if age < timedelta(days)), "all")
