"""The posts that a live blog may have deleted: which to ask it for, and which it no longer has. No I/O."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from ....core.models.harvests import SOFT_404, BlogPage, PageState
from ....core.urls.identity import page_key
from ....extract.posts.pagers import is_numbered
from ....extract.posts.read import looks_like_post
from ....extract.posts.url_shapes import is_dated, is_listing_url, shape_of
from ....extract.rules.model import SiteRules
from ..platforms import post_of_comment_page
from ..scope import Scope
from ..traps import is_file, skip_reason


def likely_posts(archived: Iterable[str], scope: Scope, rules: SiteRules) -> Iterator[str]:
    """Of the pages that a web archive lists, those with URLs like today's posts or like a dated one's."""
    for listed in archived:
        url = scope.own(listed)
        if not url or is_file(url) or skip_reason(url):
            continue
        if not "".join(shape_of(url)[-1:]).startswith("?"):  # archives hold a post under many queries
            url = url.partition("?")[0]
        if looks_like_post(url, rules) or (is_dated(url) and not is_listing_url(url, rules)):
            yield url


def lost_posts(pages: Sequence[BlogPage], home: str) -> list[BlogPage]:
    """The likely posts that were never captured, and that the blog says it does not have.

    It says so by an error, by a copy of another page, or by a redirect to its front page.
    """

    def is_lost(page: BlogPage) -> bool:
        if page.state == PageState.MOVED:
            return page.moved_to == page_key(home) and not page.record_id
        if page.state == PageState.PAGE:
            return (page.reason or "").startswith(SOFT_404)
        return page.state == PageState.FAILED and page.lost

    return [
        page for page in pages if (page.listed or page.post_shaped) and not page.part_of and is_lost(page)
    ]


def later_pages(archived: Iterable[str], posts: Collection[str]) -> list[str]:
    """The pages on which these posts or their comments go on. `posts` are page keys."""
    beneath = tuple(key + mark for key in posts for mark in "/?&")
    numbered = (url for url in archived if is_numbered(page_key(url)) or post_of_comment_page(url))
    return [url for url in numbered if page_key(url).startswith(beneath)]
