"""The post classes of one thread: who wrote which posts, and in reply to whom."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ...core.models.social import Post, PostClass, PostGroup, PostKind
from ...core.urls.identity import page_key

CURATED_FROM = 5  # distinct outside pages in one post


def classify(posts: Sequence[Post]) -> list[PostGroup]:
    """The groups that hold an outside link. Every post that has one is in at least one of them.

    `posts` are all that is known of one thread, in any order; any of them may be missing.
    """
    pages = {post.id: {page_key(link.url) for link in post.links if not link.on_platform} for post in posts}
    if not any(pages.values()):
        return []
    groups = []
    for post_class, members in _groupings(_reading_order(posts)):
        if linked := set().union(*(pages[post.id] for post in members)):
            first = members[0]
            groups.append(
                PostGroup(
                    id=f"{first.thread_id if post_class is PostClass.PNAN else first.id}/{post_class}",
                    thread_id=first.thread_id,
                    post_class=post_class,
                    post_ids=tuple(post.id for post in members),
                    authors=_count_authors(members),
                    links=len(linked),
                    curated=any(len(pages[post.id]) >= CURATED_FROM for post in members),
                )
            )
    return groups


def _groupings(thread: list[Post]) -> Iterator[tuple[PostClass, list[Post]]]:
    yield from ((PostClass.P1AN, [post]) for post in thread if post.kind is PostKind.WIKI)
    thread = [post for post in thread if post.kind not in (PostKind.WIKI, PostKind.LISTED)]
    is_conversation = _count_authors(thread) > 1
    yield from ((PostClass.P1A1, [post]) for post in thread if _stands_alone(post))
    for chain in _chains(thread):
        # With no conversation to hold them, replies cut off from the root form groups of their own.
        if len(chain) > 1 and (chain[0].kind is PostKind.ROOT or not is_conversation):
            yield PostClass.PNA1, chain
        elif not is_conversation and not _stands_alone(chain[0]):
            yield PostClass.P1A1, chain
    if is_conversation:
        yield PostClass.PNAN, thread


def _stands_alone(post: Post) -> bool:
    return post.kind is PostKind.ROOT or post.standalone


def _chains(thread: list[Post]) -> list[list[Post]]:
    """The thread divided into unbroken runs in which an author replies to their own posts."""
    chains: list[list[Post]] = []
    chain_of: dict[str | None, list[Post]] = {}
    for post in thread:
        chain = chain_of.get(post.parent_id)
        if chain is None or post.author is None or post.author != chain[0].author:
            chains.append(chain := [])
        chain.append(post)
        chain_of[post.id] = chain
    return chains


def _count_authors(posts: list[Post]) -> int:
    """Each unknown author counts as another person."""
    names = [post.author for post in posts]
    return len(set(names) - {None}) + names.count(None)


def _reading_order(posts: Sequence[Post]) -> list[Post]:
    """Depth first from the root, oldest reply first; then the branches whose parents are missing."""
    by_id = {post.id: post for post in sorted(posts, key=_root_then_oldest)}
    replies: dict[str | None, list[Post]] = defaultdict(list)
    for post in by_id.values():
        replies[post.parent_id].append(post)
    tops = [post for post in by_id.values() if post.kind is PostKind.ROOT or post.parent_id not in by_id]
    ordered: dict[str, Post] = {}
    # Posts that reply to each other in a cycle have no top, so every post is also tried as a start.
    waiting = [*tops, *by_id.values()][::-1]
    while waiting:
        post = waiting.pop()
        if post.id not in ordered:
            ordered[post.id] = post
            waiting += reversed(replies[post.id])
    return list(ordered.values())


def _root_then_oldest(post: Post) -> tuple[bool, float, int, str]:
    written = post.created_at.timestamp() if post.created_at else float("inf")
    return post.kind is not PostKind.ROOT, written, len(post.id), post.id
