"""Whether a blog is showing a notice in place of its pages, as during maintenance. No I/O."""

from collections.abc import Iterable

from ...core.models.harvests import BlogPage
from ...core.urls.identity import page_key
from ...extract.html.links import hrefs, resolve_all
from ...extract.pages.interstitials import says_down
from .locate import Located

_MOST_NOTICE_LINKS = 2


def front_page_links(site: Located) -> set[str]:
    """The keys of the blog's other pages that its front page links to."""
    links = resolve_all(hrefs(site.home), site.home.base) if site.home else []
    return set(map(page_key, filter(None, map(site.scope.own, links)))) - {page_key(site.scope.home)}


def front_page_is_notice(site: Located, known: Iterable[BlogPage]) -> bool:
    """Whether the front page tells of an outage, or has almost no links. Even a rebuilt blog has menus."""
    if site.home is None:
        return False
    pages = front_page_links(site)
    leads_nowhere = len(pages) <= _MOST_NOTICE_LINKS and pages.isdisjoint(page.page_key for page in known)
    return leads_nowhere or says_down(site.home)
