"""Finding the blogs in an archive that someone else made."""

from collections.abc import Iterable, Sequence
from itertools import chain, filterfalse, islice

from ...core.errors import SourceError
from ...core.models.captures import Fetch
from ...core.urls import bare_host, path_of, typed_url
from ...extract.html.document import Document
from ...extract.posts.blog_signs import blog_home
from ...extract.posts.url_shapes import is_dated
from ...fetch.fetcher import Fetcher, if_held
from ..pages import document_of
from ..rendering.renderer import Renderer
from .feeds.entries import sort_entries
from .locate import Located, advertised_feeds, feed_of, locate

_FEEDS_TRIED = 50
_PAGES_TRIED = 40
_LEAST_SHARE_OUTSIDE = 0.25  # of a site's posts; fewer may be stray pages in the inner blog's own feed
_FEED_TYPES = ("xml", "rss", "atom", "json", "text/plain", "octet-stream")


async def find_blogs(fetcher: Fetcher, captures: Sequence[Fetch], known: Iterable[str]) -> list[str]:
    """A URL for each blog among one host's `captures`, other than the blogs at the `known` URLs.

    A blog is found by a feed of this host's pages, or else by pages that name a feed or look like posts.
    """
    host, found = bare_host(captures[0].url), []
    here = (given for given in known if (url := typed_url(given)) and bare_host(url) == host)
    sites = [site for given in here if (site := await _located(fetcher, given))]
    pages = sorted({capture.url for capture in captures if "html" in capture.mime})
    feeds = {c.url for c in captures if "html" not in c.mime and any(t in c.mime for t in _FEED_TYPES)}

    def is_new(url: str) -> bool:
        return not any(site.scope.own(url) for site in sites)

    def is_another(site: Located) -> bool:
        around = [other for other in sites if other.scope.own(site.scope.home)]
        is_apart = bool(around) and all(_stands_apart(site, other) for other in around)
        return is_apart or any(map(is_new, _landmarks(site)))

    def names_only_new_feeds(page: Document) -> bool:
        taken = {feed for site in sites if site.home for feed in advertised_feeds(site.home)}
        return bool(named := advertised_feeds(page)) and taken.isdisjoint(named)

    async def consider(url: str) -> None:
        site = await _located(fetcher, url)
        if site and is_another(site) and any(map(site.scope.own, pages)):
            sites.append(site)
            found.append(await _plainest_url(fetcher, site, url))

    shortest_first = sorted(feeds, key=lambda url: (len(url), url))
    outside = islice(filter(is_new, shortest_first), _FEEDS_TRIED)
    within = islice(filterfalse(is_new, shortest_first), _FEEDS_TRIED)
    for url in chain(outside, within):  # lazily, so that the blogs found so far are taken into account
        if (feed := feed_of(await fetcher.get(url, if_held))) and feed.entries:
            await consider(url)
    spread = sorted(pages[:: len(pages) // _PAGES_TRIED + 1], key=lambda url: path_of(url).count("/"))
    for url in filter(is_new, spread):
        page = document_of(await fetcher.get(url, if_held))
        home = page and blog_home(page)
        if home or is_dated(url) or (page and names_only_new_feeds(page)):
            await consider(home if home and home in pages else url)
    return found


def _stands_apart(inner: Located, outer: Located) -> bool:
    """Whether a folder is a separate blog: it has its own feed, and the site's feed lists much outside it.

    Rules that are learned from the site's feed would not find all of that folder's posts.
    """
    if not (inner.home and inner.feed and inner.scope.own(inner.feed.url)):
        return False
    posts = _landmarks(outer)
    outside = sum(not inner.scope.own(post) for post in posts)
    return inner.feed.url in advertised_feeds(inner.home) and outside >= _LEAST_SHARE_OUTSIDE * len(posts)


def _landmarks(site: Located) -> list[str]:
    """URLs that tell one blog from another: its feed's posts, or else its home page."""
    posts = sort_entries(site, site.feed)[0] if site.feed else {}
    return list(posts) or [site.scope.home]


async def _located(fetcher: Fetcher, url: str) -> Located | None:
    try:
        return await locate(Renderer(fetcher), url)
    except SourceError:
        return None


async def _plainest_url(fetcher: Fetcher, site: Located, found_by: str) -> str:
    """The blog's home page if that is archived and leads to the same blog; otherwise `found_by`."""
    from_home = await _located(fetcher, site.scope.home)
    is_same = from_home and from_home.scope == site.scope and (from_home.feed or not site.feed)
    return site.scope.home if is_same else found_by
