"""A blog's side feeds: those beside the main one, of a section or of one kind of post."""

import re

from ....core.models.blogs import Feed, FeedEntry
from ....core.urls import fetchable, route_of
from ....extract.posts.classify import is_standing_page
from ....extract.posts.read import looks_like_post
from ....extract.posts.url_shapes import is_listing_url, is_of_other_works
from ....extract.rules.model import SiteRules
from ..locate import Located, is_of_comments
from ..platforms import post_of_comment_link
from ..traps import is_file, skip_reason
from .entries import Pageless, sort_entries


def side_entries(
    site: Located, feed: Feed, rules: SiteRules
) -> tuple[dict[str, FeedEntry], list[Pageless], list[str]]:
    """As `sort_entries`, and then the URLs of entries that may be no posts.

    Site generators make a feed for every folder, so a side feed may list projects, tags or standing pages.
    """
    if is_of_comments(feed) or any(post_of_comment_link(entry.url or "") for entry in feed.entries):
        return {}, [], []
    paired, pageless = sort_entries(site, feed)
    posts = {url: entry for url, entry in paired.items() if _is_of_post(url, entry, rules)}
    on_one_page = [each for each in pageless if _is_part_of_page(site, each, rules)]
    return posts, on_one_page, [url for url in paired if url not in posts and not is_file(url)]


def _is_of_post(url: str, entry: FeedEntry, rules: SiteRules) -> bool:
    if not entry.published or is_file(url) or is_standing_page(url, None) or is_of_other_works(url, rules):
        return False
    if _names_a_place(entry.url or ""):
        return False
    return looks_like_post(url, rules) or not (is_listing_url(url, rules) or skip_reason(url))


def _is_part_of_page(site: Located, pageless: Pageless, rules: SiteRules) -> bool:
    """Whether it is one of the notes that share a page. The parts of a post's page are its comments."""
    url = fetchable(pageless.url)
    is_own = url is not None and site.scope.own(url) is not None and "#" in pageless.url
    is_post = url is not None and looks_like_post(url, rules)
    return is_own and not is_post and bool(pageless.entry.published and pageless.entry.html)


def _names_a_place(url: str) -> bool:
    """Whether the fragment is numbered, as a comment's is. A feed's mark on all of its links is not."""
    return not route_of(url) and bool(re.search(r"\d", url.partition("#")[2]))
