"""A feed's entries: paging back through them, and telling which have a page of their own."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ....core.models.blogs import Feed, FeedEntry
from ....core.models.captures import Fetch
from ....core.models.harvests import BlogPage
from ....core.urls import bare_host, fetchable, navigable, on_origin, web_url
from ....core.urls.identity import page_key
from ....fetch.fetcher import Fetcher, Reuse, if_held
from ..frontier import SIDE_FEED
from ..locate import Located, advertised_feeds, feed_of
from ..platforms import comment_feed_url, next_feed_page, post_of_comment_link, post_of_comment_page
from ..platforms.base import FeedPosition
from .copies import copies_of_posts

_COMPARED = 200


class Pageless(NamedTuple):
    key: str
    url: str
    entry: FeedEntry


def sort_entries(site: Located, feed: Feed) -> tuple[dict[str, FeedEntry], list[Pageless]]:
    """Entries by their page's URL, and the pageless ones, which share a page or point outside the blog."""
    by_page: defaultdict[str | None, list[FeedEntry]] = defaultdict(list)
    for entry in feed.entries:
        url = _own_page(site, entry)
        if not any(_is_repeat(entry, other, on_a_page=bool(url)) for other in by_page[url][-_COMPARED:]):
            by_page[url].append(entry)
    paired, pageless = {}, []
    for url, entries in by_page.items():
        if url and len(entries) == 1:
            paired[url] = entries[0]
        else:
            pageless += entries
    guids = Counter(entry.guid for entry in pageless)
    return paired, [_pageless(site, entry, guid_is_unique=guids[entry.guid] == 1) for entry in pageless]


def _is_repeat(entry: FeedEntry, other: FeedEntry, *, on_a_page: bool) -> bool:
    """Feeds may list an edited post twice. With no page, only an equal title and text show a repeat."""
    if on_a_page and (
        (entry.guid and entry.guid == other.guid) or (entry.title and entry.title == other.title)
    ):
        return True
    return (entry.title, entry.html) == (other.title, other.html)


def _own_page(site: Located, entry: FeedEntry) -> str | None:
    # A link blog's entries point elsewhere, and have their own page as their id.
    behind = site.counters and site.counters.destination(entry)
    for url in (behind, navigable(entry.url or ""), fetchable(entry.guid or "")):
        if url and page_key(fetchable(url) or url) != page_key(site.scope.home):
            url = fetchable(url)  # only the front page has routes
        if url and bare_host(url) == site.former_host:
            url = on_origin(url, site.scope.home)
        if url and (own := site.scope.own(url)):
            return _untracked(own) if page_key(own) != page_key(site.scope.home) else None
    return None


def _untracked(url: str) -> str:
    """Without its query, if that only tells the blog where a reader came from."""
    plain = url.partition("?")[0]
    return plain if page_key(plain) == page_key(url) else url


def _pageless(site: Located, entry: FeedEntry, *, guid_is_unique: bool) -> Pageless:
    url = entry.url or site.scope.home
    if "#" in (entry.guid or "") and "#" not in url:
        url = web_url(entry.guid or "", url) or url
    identity = entry.guid if entry.guid and guid_is_unique else (entry.guid, entry.title, entry.html)
    return Pageless(f"entry:{hashlib.sha256(repr(identity).encode()).hexdigest()[:24]}", url, entry)


def lasting(entry: FeedEntry) -> FeedEntry:
    """The part of an entry that is stored: what stays true after the post is edited or has left the feed."""
    return replace(entry, title=None, html=None, updated=None, comments_feed=None)


async def feed_pages(
    fetcher: Fetcher, site: Located, first: Feed | None, reuse: Reuse
) -> AsyncIterator[tuple[Feed, Fetch]]:
    """A feed and its older pages, each with its capture, until one is missing or holds nothing new."""
    if first is None:
        return
    seen: set[tuple[str | None, ...]] = set()
    feed, response, pages, entries = first, await fetcher.get(first.url, if_held), 0, 0
    while feed and (new := {(entry.url, entry.guid, entry.title) for entry in feed.entries} - seen):
        if site.counters:
            await site.counters.follow(feed)
        yield feed, response.record
        seen |= new
        pages, entries = pages + 1, entries + len(feed.entries)
        if (url := next_feed_page(site, FeedPosition(first, feed, pages, entries))) is None:
            return
        earlier, response = response, await fetcher.get(url, reuse)
        feed = feed_of(response) if response.record.payload_digest != earlier.record.payload_digest else None


async def site_comment_feed(fetcher: Fetcher, site: Located, reuse: Reuse) -> Feed | None:
    """The feed of the latest comments on the whole blog."""
    advertised = advertised_feeds(site.home, of_comments=True) if site.home else []
    url = comment_feed_url(site, next(iter(advertised), None))
    feed = feed_of(await fetcher.get(url, reuse)) if url else None
    # Some sites serve the feed of posts at every feed URL.
    posts = {entry.url for entry in site.feed.entries} if site.feed else set()
    return feed if feed and not posts.issuperset(entry.url for entry in feed.entries) else None


def by_post(site: Located, feed: Feed) -> dict[str, list[FeedEntry]]:
    posts: defaultdict[str, list[FeedEntry]] = defaultdict(list)
    for entry in feed.entries:
        if (url := fetchable(entry.url or "")) and (own := site.scope.own(post_of_comment_link(url) or url)):
            posts[post_of_comment_page(own) or own].append(entry)
    return posts


def stamp_of(entry: FeedEntry) -> str:
    """Stamps are stored. If `repr(FeedEntry)` changes, the next harvest rechecks every listed post."""
    return hashlib.sha256(repr(entry).encode()).hexdigest()[:16]


async def pages_by_feed(
    site: Located, feed_url: str | None, pages: Sequence[BlogPage]
) -> AsyncIterator[tuple[set[str], Sequence[BlogPage]]]:
    """The pages that each feed speaks for, with the URLs of its held pages. `feed_url` is the main feed's."""
    fetcher = site.renderer.fetcher
    groups: dict[str | None, list[BlogPage]] = {}
    for page in pages:
        groups.setdefault(page.stamps.get(SIDE_FEED), []).append(page)
    for side, its_pages in groups.items():
        first = feed_of(await fetcher.get(side, if_held)) if side else site.feed
        held = [feed.url async for feed, _ in feed_pages(fetcher, site, first, if_held)]
        held += [feed.url async for feed, _ in copies_of_posts(site, side)]
        yield {*filter(None, [side or feed_url]), *held}, its_pages
