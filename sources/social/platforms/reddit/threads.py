"""Putting together what Reddit or an archive sends in many responses: trees, wikis, live threads, hits."""

from collections import deque
from collections.abc import AsyncIterator, Iterable, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from .....core.errors import SourceError
from .....core.models.social import Link, Post, PostKind, Window
from ...parsing import fields
from ...parsing.links import distinct
from . import posts as reddit_posts
from .posts import HOME, PLATFORM, Row, full_name, short_id
from .urls import Live, Wiki, submission_at


class Tree:
    """A submission, its comments so far, and the stubs that stand for the rest."""

    def __init__(self, root: Post) -> None:
        self.root = root
        self.comments: dict[str, Post] = {}
        self.failure: str | None = None  # why comments are missing, if a service failed
        self._folded: dict[str, str] = {}  # comments known only by id, and the post above each
        self._continued: dict[str, None] = {}  # comments whose replies are on a page of their own
        self._absent: set[str] = set()
        self._opened: set[str] = set()
        self._cut: set[str] = set()  # posts with replies that cannot be asked for

    def add(self, things: Sequence[Any]) -> None:
        """Takes comments and stubs, wrapped or bare, nested or flat."""
        waiting = [(thing, self.root.id) for thing in reversed(things)]
        while waiting:
            thing, above = waiting.pop()
            kind, row = fields.mapping(thing).get("kind"), row_of(thing)
            if kind == "more":
                self._add_stub(row, full_name(row.get("parent_id"), "t1") or above)
            elif (post := reddit_posts.comment(row, self.root.id)) and post.thread_id == self.root.id:
                self.comments.setdefault(post.id, post)
                self._folded.pop(short_id(post.id), None)
                waiting += ((reply, post.id) for reply in reversed(children(row.get("replies"))))
            else:
                self._cut.add(above)

    def _add_stub(self, stub: Row, above: str) -> None:
        names = (full_name(child, "t1") for child in fields.items(stub.get("children")))
        ids = [short_id(name) for name in names if name]
        # "Continue this thread" has a count of 0. Old ones also name a child, though not every child.
        if above != self.root.id and not (ids and stub.get("count")):
            if above in self._opened:
                self._cut.add(above)
            else:
                self._continued[above] = None
        elif not ids:
            self._cut.add(above)
        for child in ids:
            if child not in self._absent and f"{PLATFORM}:t1_{child}" not in self.comments:
                self._folded.setdefault(child, above)

    def folded(self, most: int) -> list[str]:
        return list(islice(self._folded, most))

    def unfold(self, asked: Sequence[str], things: Sequence[Any]) -> None:
        """Adds the response to a request for folded comments. If it has none of them, they are given up."""
        self.add(things)
        if all(child in self._folded for child in asked):
            self._absent.update(asked)
            above = {self._folded.pop(child) for child in asked}
            self._cut |= above if things else set()

    def continued(self) -> str | None:
        return next(map(short_id, self._continued), None)

    def continue_below(self, comment: str, things: Sequence[Any]) -> None:
        name = f"{PLATFORM}:t1_{comment}"
        self._continued.pop(name, None)
        self._opened.add(name)
        if not things:
            self._cut.add(name)
        self.add(things)

    def stop(self, failure: str) -> None:
        self.failure = failure
        if not self.hiding():
            self._cut.add(self.root.id)

    def posts(self) -> list[Post]:
        hiding = {name if name in self.comments else self.root.id for name in self.hiding()}
        posts = (self.root, *self.comments.values())
        return [replace(post, hides_replies=True) if post.id in hiding else post for post in posts]

    def hiding(self) -> set[str]:
        """The posts with replies that are still missing."""
        return {*self._cut, *self._continued, *self._folded.values()}


def children(listing: Any) -> list[Any]:
    return fields.items(listing if isinstance(listing, list) else row_of(listing).get("children"))


def row_of(thing: Any) -> Row:
    thing = fields.mapping(thing)
    return fields.mapping(thing, "data") if "kind" in thing else thing


def submission(thing: Any) -> Post | None:
    """A submission. A crosspost gains a link to its original, whose comments are another thread."""
    row = row_of(thing)
    post = reddit_posts.submission(row)
    original = full_name(row.get("crosspost_parent"), "t3")
    if not post or not original or post.deleted:
        return post
    url = f"{HOME.base}comments/{short_id(original)}/"
    if submission_at(url) in [submission_at(link.url) for link in post.links]:
        return post
    return replace(post, links=(*post.links, Link(url, on_platform=True)))


def wiki_page(wiki: Wiki, row: Row) -> Post | None:
    if not (post := reddit_posts.wiki_page(row)):
        return None
    name = f"{PLATFORM}:wiki_{wiki.subreddit.lower()}/{wiki.page}"
    url, title = HOME.base + wiki.path[1:], f"r/{wiki.subreddit} wiki: {wiki.page}"
    return replace(post, id=name, thread_id=name, url=url, community=wiki.subreddit, title=title)


def live_root(live: Live, about: Row) -> Post:
    """A live thread's root post, with the links in its description and its resources."""
    name = f"{PLATFORM}:live_{live.id}"
    parts = ("description", "resources")
    rows = ({"body": about.get(part), "body_html": about.get(f"{part}_html")} for part in parts)
    bodies = [reddit_posts.body(row) for row in rows]
    return Post(
        id=name,
        platform=PLATFORM,
        kind=PostKind.ROOT,
        thread_id=name,
        url=f"{HOME.base}live/{live.id}/",
        created_at=fields.moment(about.get("created_utc")),
        title=fields.text(about.get("title")),
        text="\n\n".join(text for text, _, _ in bodies if text) or None,
        links=distinct(link for _, links, _ in bodies for link in links),
    )


def live_update(root: Post, thing: Any) -> Post | None:
    row = row_of(thing)
    post = reddit_posts.live_update(row, row)
    return post and replace(post, thread_id=root.id, parent_id=root.id, url=f"{root.url}updates/{row['id']}")


class Hits:
    """The hits of one search so far, so that none is repeated after a fallback to another service."""

    def __init__(self, window: Window) -> None:
        self.window = window
        self._seen: set[str] = set()

    def __len__(self) -> int:
        return len(self._seen)

    async def in_turn(self, lists: Iterable[AsyncIterator[Post]]) -> AsyncIterator[Post]:
        """One new post from each list in turn. A list that fails is reported when the others are done."""
        waiting = deque(lists)
        failures: dict[str, SourceError] = {}
        while waiting and len(self._seen) != self.window.limit:
            posts = waiting.popleft()
            try:
                async for post in posts:
                    if post.id not in self._seen and self.window.holds(post.created_at):
                        self._seen.add(post.id)
                        waiting.append(posts)
                        yield post
                        break
            except SourceError as error:
                failures[str(error)] = error
        if len(failures) == 1:
            raise failures.popitem()[1]
        if failures:
            raise SourceError("; ".join(failures))
