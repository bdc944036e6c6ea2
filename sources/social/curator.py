"""The curator's own list of addresses, as posts."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable

from ...core.models.social import Link, Post, PostKind
from ...core.urls import typed_url
from ...core.urls.identity import page_key
from ..lists.url_lists import Listed
from .parsing.links import distinct

PLATFORM = "curator"


def listed_posts(entries: Iterable[Listed]) -> list[Post]:
    """One for each page, the same in whichever list and spelling it comes."""
    pages: defaultdict[str, list[Link]] = defaultdict(list)
    for address, note in entries:
        is_whole = address.lower().startswith(("http://", "https://"))
        if url := address.replace(" ", "%20") if is_whole else typed_url(address):
            pages[page_key(url)].append(Link(url, note, note))
    return [_post(key, links) for key, links in pages.items()]


def _post(key: str, links: list[Link]) -> Post:
    name = f"{PLATFORM}:{hashlib.sha256(key.encode()).hexdigest()[:16]}"
    links.sort(key=lambda link: not link.anchor)
    return Post(
        id=name,
        platform=PLATFORM,
        kind=PostKind.LISTED,
        thread_id=name,
        title=links[0].anchor or None,
        links=distinct(links),
    )
