"""Reply trees that arrive in pieces."""

from collections import Counter
from collections.abc import Awaitable, Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from hashlib import sha256

from ....core.errors import SourceError
from ....core.models.social import Post, PostKind

MOST_BRANCHES = 50  # further requests for one thread


def digest(url: str) -> str:
    """A hash to use in a post's id in place of a URL, which may name the author."""
    return sha256(url.encode()).hexdigest()[:24]


def placeholder(id_: str, thread_id: str) -> Post:
    """A deleted post, of which only the id and thread are known."""
    kind = PostKind.ROOT if id_ == thread_id else PostKind.REPLY
    return Post(id=id_, platform=id_.partition(":")[0], kind=kind, thread_id=thread_id, deleted=True)


def emptied(post: Post) -> Post:
    """A deleted post, with only its place in the thread and its time."""
    empty = placeholder(post.id, post.thread_id)
    return replace(empty, kind=post.kind, parent_id=post.parent_id, created_at=post.created_at)


def highest_ancestors(parent_of: Mapping[str, str | None]) -> dict[str, str]:
    """For each post, the highest ancestor that any of them names, or else the post itself."""
    highest: dict[str, str] = {}
    for start in parent_of:
        path, at = {start}, start
        while at not in highest and (parent := parent_of.get(at)) and parent not in path:
            path.add(at := parent)
        highest |= dict.fromkeys(path, highest.get(at, at))
    return highest


def _short_of_replies(posts: Collection[Post]) -> list[Post]:
    """The posts that advertise more direct replies than `posts` holds. Those with none come first."""
    found = Counter(post.parent_id for post in posts if not post.deleted)
    short = [post for post in posts if (post.replies or 0) > found[post.id]]
    return sorted(short, key=lambda post: found[post.id] > 0)


def as_thread(posts: Sequence[Post]) -> list[Post]:
    """The posts of a thread, with `hides_replies` set. For platforms that count only direct replies."""
    short = {post.id for post in _short_of_replies(posts)}
    return [_uncounted(replace(post, hides_replies=post.id in short)) for post in posts]


def as_hits(posts: Iterable[Post]) -> list[Post]:
    """The posts as search hits. For platforms that count only direct replies."""
    return [_uncounted(replace(post, standalone=post.kind is PostKind.REPLY)) for post in posts]


async def unfold(
    posts: Sequence[Post],
    asked: set[str],
    around: Callable[[Post], Awaitable[Sequence[Post]]],
    note: Callable[[str], None],
) -> list[Post]:
    """Completes a thread by fetching `around` each post where it was cut. Skips the ids in `asked`."""
    known, asked = {post.id: post for post in posts}, set(asked)
    for _ in range(MOST_BRANCHES):
        tops = [post for post in known.values() if post.parent_id and post.parent_id not in known]
        roots = [post for post in known.values() if post.kind is PostKind.ROOT]
        edges = [*roots, *tops, *_short_of_replies(known.values())]
        if not (edge := next((post for post in edges if post.id not in asked and not post.deleted), None)):
            break
        asked.add(edge.id)
        try:
            known |= {post.id: post for post in await around(edge)}
        except SourceError as error:
            note(f"Some replies near {edge.url} are missing: {error}.")
            break
    return as_thread(list(known.values()))


def _uncounted(post: Post) -> Post:
    """Drop a root's count of direct replies, because a stored root's `replies` counts the whole thread."""
    return replace(post, replies=None) if post.kind is PostKind.ROOT else post
