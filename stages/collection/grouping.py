"""From stored posts to their post classes, and to each seed's provenance."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ...core.folder import Folder
from ...core.models.social import Post, PostClass, PostGroup, SharedLink
from ...core.progress import Outcome
from ...core.urls import hostname, registered_domain
from ...core.urls.identity import best_spellings, page_key
from ...sources.social.post_classes import classify
from ...store.database import visit
from ...store.privacy.erasure import erasure_is_pending, finish_erasure
from ...store.queries import social
from .copies import erase_in_copies
from .passwords import remove_stored_passwords

_ROWS_A_TRANSACTION = 50_000


def regroup(folder: Folder, outcome: Outcome) -> None:
    """Classify again the threads that have changed, and finish any erasure. Needs the collection lock."""
    remove_stored_passwords(folder)
    with visit(folder):
        if is_stale := social.has_stale_threads(folder):
            social.join_threads(folder)
    for number, (threads, groups, shares) in enumerate(_classified(folder) if is_stale else ()):
        with visit(folder, write=True):
            if number == 0:  # before any thread stops being stale, or a crash would leave social/ behind
                social.save_posts(folder)
            social.replace_groups(folder, threads, groups, shares, _describe_page)
    if erasure_is_pending(folder):
        from .merging import merge_pages  # every command imports this module, and few erase

        merge_pages(folder, outcome)  # a seed may have been known by a URL that only an erased post gave
        erase_in_copies(folder, outcome)
        finish_erasure(folder)


def _classified(folder: Folder) -> Iterator[tuple[list[str], list[PostGroup], list[SharedLink]]]:
    """The stale threads with their groups and links, a transaction's worth at a time."""
    threads, groups, shares = [], [], []
    for posts in social.stale_threads(folder):
        found = classify(posts)
        threads.append(posts[0].thread_id)
        groups += found
        shares += _shared_links(posts, found)
        if len(threads) + len(shares) >= _ROWS_A_TRANSACTION:
            yield threads, groups, shares
            threads, groups, shares = [], [], []
    yield threads, groups, shares


def _shared_links(posts: Sequence[Post], groups: Sequence[PostGroup]) -> Iterator[SharedLink]:
    classes: defaultdict[str, set[PostClass]] = defaultdict(set)
    for group in groups:
        for post_id in group.post_ids:
            classes[post_id].add(group.post_class)
    for post in posts:
        first_mentions = {link.url: link for link in reversed(post.links) if not link.on_platform}
        for link in first_mentions.values():
            yield SharedLink(
                page_key=page_key(link.url),
                post_id=post.id,
                thread_id=post.thread_id,
                url=link.url,
                anchor=link.anchor,
                context=link.context,
                post_classes=tuple(sorted(classes[post.id])),
                furniture=link.furniture or post.boilerplate,
            )


def _describe_page(spellings: list[str]) -> tuple[list[str], str]:
    urls = best_spellings(spellings)
    return urls, registered_domain(hostname(urls[0]))
