"""The registry of blog platforms, and the questions that a harvest asks of it.

To add a platform, write a module here that defines a `BlogPlatform` named `PLATFORM`, and add a line below.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from importlib import import_module

from ....core.models.captures import Requisites, Role
from ....core.urls import fetchable
from ....extract.html.document import Document
from ....extract.posts.paywalls import shows_paywall
from ....extract.rules.model import SiteRules
from ..scope import Scope
from .base import BlogPlatform, FeedPosition, Site
from .scope import PlatformScope

_MODULES = (  # where two platforms give an answer, the earlier one wins
    "blogger",
    "ghost",
    "medium",
    "squarespace",
    "substack",
    "tumblr",
    "wordpress_com",
    "wordpress",
)
PLATFORMS: list[BlogPlatform] = [import_module(f".{name}", __package__).PLATFORM for name in _MODULES]

_COMMENT_PAGE = re.compile(
    r"comment-page-\d+/?$|comments/page/\d+/?$|[?&](cpage|comment_?page)=\d+$", re.IGNORECASE
)


def platforms_of(site: Site) -> list[BlogPlatform]:
    """Those that a site runs on. One may be built on another, as WordPress.com is."""
    return [p for p in PLATFORMS if p.runs(site) or (site.home and p.made(site.home))]


def platform_feeds(page: Document) -> list[str]:
    """The feeds that a page's platform has for its blog, whether or not the page names them."""
    return [url for p in PLATFORMS if p.made(page) and (url := p.feed_url(page))]


def platform_scope(site: Site) -> Scope:
    if not (platforms := platforms_of(site)):
        return site.scope
    folder = next(filter(None, (p.folder_on_shared_host(site) for p in platforms)), None)
    return PlatformScope(
        site.scope.origin,
        folder or site.scope.folder,
        furniture=tuple(p.furniture for p in platforms if p.furniture),
        needless_parameters=frozenset(name for p in platforms for name in p.needless_parameters),
        is_host_shared=folder is not None,
    )


def next_feed_page(site: Site, position: FeedPosition) -> str | None:
    """The URL of the feed's next older page, by the platform's scheme or else by the feed's own link."""
    likely = [*platforms_of(site), *(p for p in PLATFORMS if p.may_be_its_feed(position.first))]
    urls = (p.next_feed_page(site, position) for p in likely)
    return next(filter(None, urls), None) or fetchable(position.latest.older or "")


def comment_feed_url(site: Site, advertised: str | None) -> str | None:
    return next(filter(None, (p.comment_feed(site, advertised) for p in platforms_of(site))), advertised)


def post_of_comment_page(url: str) -> str | None:
    """The URL of the post whose comments continue at `url`, if it is such a page."""
    posts = (p.post_of_comment_page(url) for p in PLATFORMS)
    match = _COMMENT_PAGE.search(url)
    return next(filter(None, posts), match and url[: match.start()])


def post_of_comment_link(url: str) -> str | None:
    """The URL of the post that holds the comment, if `url` is a link to one comment."""
    return next(filter(None, (p.post_of_comment_link(url) for p in PLATFORMS)), None)


def is_preview(page: Document, rules: SiteRules, text: str, *, logged_in: bool) -> bool:
    """Whether a page shows only a part of its post. The platform's word outranks the general signs."""
    for platform in PLATFORMS:
        if (said := platform.is_preview(page, text, logged_in)) is not None and platform.made(page):
            return said
    return shows_paywall(page, rules, text, logged_in=logged_in)


def comment_count(page: Document) -> int | None:
    counts = (p.comment_count(page) for p in PLATFORMS if p.comment_count and p.made(page))
    return next((count for count in counts if count is not None), None)


def full_sizes(media: Iterable[str]) -> dict[str, str]:
    """Where the original of each resized picture should be. That is a guess until it has been fetched."""
    guesses = ((url, next(filter(None, (p.full_size(url) for p in PLATFORMS)), url)) for url in media)
    return {url: original for url, guess in guesses if (original := fetchable(guess)) and original != url}


def with_full_sizes(requisites: Requisites, originals: Mapping[str, str]) -> Requisites:
    """Add the originals as possible files, which are fetched, but are no gap if they cannot be had."""
    possible = {url: Role.LINK for url in originals.values() if url not in requisites.needs}
    return replace(requisites, roles=possible | requisites.roles) if possible else requisites
