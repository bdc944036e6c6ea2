"""Finding a blog's home page, feed and scope from any of its URLs."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from ...core.errors import SourceError
from ...core.models.blogs import Feed
from ...core.models.captures import Failure
from ...core.models.harvests import BlogPage
from ...core.urls import bare_host, fetchable, on_origin, origin, path_of, typed_url
from ...core.urls.identity import page_key
from ...extract.html.document import Document
from ...extract.html.links import page_links
from ...extract.pages.interstitials import Interstitial, find_interstitial, says_down
from ...extract.pages.parking import is_parked
from ...extract.pages.walls import find_wall
from ...extract.posts.classify import is_one_entry
from ...fetch.fetcher import Fetcher, if_backing_off, never
from ...fetch.responses import Response
from ..pages import document_of, get_page
from ..rendering.renderer import Renderer
from .feeds.counters import Counters
from .feeds.parse import parse_feed
from .platforms import platform_feeds, platform_scope
from .scope import Scope, scope_of
from .sitemaps import walk_sitemaps

USUAL_FEEDS = (
    *("feed/", "feed.xml", "index.xml", "atom.xml", "rss.xml", "rss/", "feeds/posts/default"),
    *("feed.json", "feeds/all.atom.xml", "feed.atom", "index.rdf", "?feed=rss2"),
)
_FEED_TYPE = re.compile(r"rss|atom|rdf|feed\+json|^(text|application)/(xml|json)", re.IGNORECASE)
_FEED_LINK = re.compile(
    r"(\b(feeds?|rss2?|atom)(\.xml|\.json)?|index\.xml|\.(rss|atom|rdf))/?$|//feeds?\d?\.", re.I
)
_OF_COMMENTS = re.compile(r"comment|kommentar|coment[aá]rio|комментар|评论|コメント", re.IGNORECASE)
_OF_AN_API = re.compile(r"oembed|/wp-json/|rest_route=")
_MOST_ADVERTISED = 12
_MOST_NOTICE_LINKS = 2


@dataclass(frozen=True, slots=True)
class Located:
    renderer: Renderer
    scope: Scope
    start: str
    home: Document | None
    feed: Feed | None
    former_host: str | None = None  # the old host that the feed's links still name
    opened: dict[str, Document] = field(default_factory=dict)  # parsed pages by record id, kept for the crawl
    feed_problem: str | None = None  # why the feed that it advertises could not be read
    counters: Counters | None = None
    side_feeds: tuple[Feed, ...] = ()  # the others that the front page advertises

    def drop_sample_trees(self) -> None:
        """Free the pages' trees before a request, since hundreds of blogs may be waiting at once."""
        for page in self.opened.values():
            if page is not self.home:
                page.drop_tree()


def feed_of(response: Response) -> Feed | None:
    content_type = response.record.content_type or ""
    return parse_feed(response.url, response.body(), content_type) if response.ok else None


async def locate(renderer: Renderer, given: str) -> Located:
    fetcher = renderer.fetcher
    response, page = await _open(renderer, given)
    feed_problem = None
    if feed := feed_of(response):
        page = None
    elif page is None:
        raise SourceError(f"it is {response.record.mime or 'a file'}, not a web page or a feed")
    elif (wall := find_wall(page)) not in (None, Interstitial.SCRIPT_ONLY):
        if wall != Interstitial.BOT_CHECK and (site := await _behind_wall(renderer, response, page)):
            return site
        raise SourceError(f"it is blocked by a {wall}")
    elif is_parked(page):  # such a host serves the same notice for every post
        raise SourceError("its domain is parked, for sale, or shows a placeholder")
    else:
        feed, feed_problem = await _find_feed(fetcher, page)
    is_feed_given = page is None
    counters = _counters(renderer, response.url, page, feed)
    scope, former_host = await _scope(fetcher, response.url, page, feed, counters)
    scope = platform_scope(Located(renderer, scope, response.url, page, feed))
    opened = {response.record.record_id: page} if page else {}
    if page is None or page.url != scope.home:
        first = await fetcher.get(scope.home, if_backing_off)
        front = await renderer.show(scope.home, first, document_of(first), if_backing_off, is_front_page=True)
        if page := front.document if front.response.ok else None:
            opened[front.response.record.record_id] = page
    site = Located(renderer, scope, response.url, page, feed, former_host, opened, feed_problem, counters)
    return await _with_side_feeds(site, keeps_feed=is_feed_given)


def _counters(renderer: Renderer, start: str, page: Document | None, feed: Feed | None) -> Counters:
    own = (fetchable(url or "") for url in (start, feed and feed.home))
    hosts = [bare_host(url) for url in own if url]
    return Counters(renderer.fetcher, hosts if page else hosts[-1:], page, renderer.excluded)


async def _with_side_feeds(site: Located, *, keeps_feed: bool) -> Located:
    """The main feed is the first, unless the front page shows more of the posts that only another has."""
    if not (site.home and site.feed):
        return site
    feeds = [site.feed]
    for url in advertised_feeds(site.home, only_own=True):
        if url != site.feed.url and url not in site.renderer.excluded:
            feed = feed_of(await site.renderer.fetcher.get(url, if_backing_off))
            if feed and feed.url not in (other.url for other in feeds) and not is_of_comments(feed):
                feeds.append(feed)
    if len(feeds) == 1:
        return site
    shown = front_page_links(site)
    first, *others = (
        shown.intersection(page_key(entry.url or "") for entry in feed.entries) for feed in feeds
    )
    counts = [len(first), *(len(keys - first) for keys in others)]
    main = site.feed if keeps_feed else feeds[counts.index(max(counts))]
    return replace(site, feed=main, side_feeds=tuple(feed for feed in feeds if feed is not main))


def is_of_comments(feed: Feed) -> bool:
    """By its links, since its URL and its title may be in any language."""
    places = [(entry.url or "").partition("#")[2] for entry in feed.entries]
    return sum(bool(_OF_COMMENTS.search(place)) for place in places) * 2 > len(places)


async def _behind_wall(renderer: Renderer, response: Response, wall: Document) -> Located | None:
    """A blog whose front page is a wall or leads to one, if a feed or a sitemap still names its posts."""
    fetcher, asked = renderer.fetcher, (*response.hops, response.url)[0]
    feed, _ = await _find_feed(fetcher, Document(asked, wall.source, "text/html; charset=utf-8"))
    counters = _counters(renderer, asked, None, feed)
    scope, former_host = await _scope(fetcher, asked, None, feed, counters)
    is_listed = feed or await anext(walk_sitemaps(fetcher, scope), None)
    return Located(renderer, scope, asked, None, feed, former_host, counters=counters) if is_listed else None


async def _open(renderer: Renderer, given: str) -> tuple[Response, Document | None]:
    fetcher, url = renderer.fetcher, typed_url(given) or given
    response, page = await get_page(fetcher, url, never)
    if "://" not in given and response.failure in (Failure.TLS, Failure.CONNECT, Failure.PROXY):
        response, page = await get_page(fetcher, url := url.replace("https:", "http:", 1), never)
    elif "://" not in given and response.record.certificate_fault:
        # A server with no certificate for this name may show another site, or its default page, on https.
        plain = await get_page(fetcher, url.replace("https:", "http:", 1), never)
        response, page = plain if plain[0].ok else (response, page)
    shown = await renderer.show(url, response, page, never, is_front_page=response.ok)
    response, page = shown.response, shown.document
    if response.ok:
        return response, page
    # Feeds in an old subscription list have often moved, so try the folder above a dead one.
    if response.status in (404, 410) and (dead_feed := _FEED_LINK.search(url, len(origin(url)))):
        above, front = await get_page(fetcher, url[: url.rfind("/", 0, dead_feed.start() + 1) + 1], never)
        if above.ok:
            shown = await renderer.show(above.url, above, front, never, is_front_page=True)
            return shown.response, shown.document
    interstitial = page and find_interstitial(page, response.status or 0)
    raise SourceError(f"it is blocked by a {interstitial}" if interstitial else response.problem)


def advertised_feeds(page: Document, *, of_comments: bool = False, only_own: bool = False) -> list[str]:
    """Feeds named in the page's head, and then those that it merely links to.

    `only_own` leaves out links to a feed service, which may be a blogroll's.
    """
    found = []
    for node in page.tree.css("link[rel~=alternate][href], link[rel~=feed][href], a[href]"):
        href = node.attrs.get("href") or ""
        is_link = node.tag == "a"
        is_feed = _FEED_LINK.search(href) if is_link else _FEED_TYPE.search(node.attrs.get("type") or "")
        if is_feed and not _OF_AN_API.search(href) and (url := page.resolve(href)):
            if is_link and bare_host(url) != bare_host(page.url) and (only_own or "//feed" not in url):
                continue  # a link to another blog's feed
            title = (node.attrs.get("title") or "").rpartition("»")[2]
            if bool(_OF_COMMENTS.search(f"{url[len(origin(url)) :]} {title}")) == of_comments:
                found.append(url)
    return list(dict.fromkeys(found))[:_MOST_ADVERTISED]


async def _find_feed(fetcher: Fetcher, page: Document) -> tuple[Feed | None, str | None]:
    """The feed, and the problem with an advertised one that could not be fetched."""
    folder = _scope_without_feed(page).home
    guesses = [place + path for place in (folder, f"{origin(folder)}/") for path in USUAL_FEEDS]
    advertised = [*advertised_feeds(page), *platform_feeds(page)]
    elsewhere = problem = None
    for url in dict.fromkeys([*advertised, *guesses]):
        feed = feed_of(response := await fetcher.get(url, if_backing_off))
        if url in advertised and not response.ok:
            problem = problem or f"{url}: {response.problem}"
        if feed is None or not feed.entries or is_of_comments(feed):
            continue
        links = [e.url for e in feed.entries if e.url and bare_host(e.url) == bare_host(folder)]
        if url in advertised and not links:
            elsewhere = elsewhere or feed
        # A feed guessed at the root of the host may be that of another blog there.
        elif url in advertised or url.startswith(folder) or _lists_siblings(links, page.url):
            return feed, None
    return elsewhere, problem


def _scope_without_feed(page: Document) -> Scope:
    """The page's own folder; or the folder above, if the page is a single post with nothing beneath it."""
    scope = scope_of(page.url, [], None)
    if page_key(scope.home) != page_key(page.url) or scope.folder == "/" or not is_one_entry(page.tree):
        return scope
    links = page_links(page)
    if any(scope.own(link) and path_of(link).rstrip("/") != scope.folder[:-1] for link in links):
        return scope
    return Scope(scope.origin, scope.folder[:-1].rpartition("/")[0] + "/")


def _lists_siblings(links: list[str], url: str) -> bool:
    section = path_of(url).split("/")[1]
    return any(path_of(link).split("/")[1] == section for link in links)


async def _scope(
    fetcher: Fetcher, start: str, page: Document | None, feed: Feed | None, counters: Counters
) -> tuple[Scope, str | None]:
    if feed is None:
        return _scope_without_feed(page) if page else scope_of(start, [], None), None
    start_is_feed = page is None
    links = [url for entry in feed.entries if entry.url and (url := fetchable(entry.url))]
    home = fetchable(feed.home) if feed.home else None
    example, former_host = _elsewhere(links, start), None
    if example and not start_is_feed and await _is_served_here(fetcher, on_origin(example, start)):
        former_host = counters.former_host = bare_host(example)
        links = [on_origin(link, start) for link in links if bare_host(link) == former_host]
    else:
        await counters.follow(feed)
        behind = (counters.destination(entry) or fetchable(entry.url or "") for entry in feed.entries)
        example = _elsewhere(links := list(filter(None, behind)), start)
        if example and (start_is_feed or (home and bare_host(home) == bare_host(example))):
            start, start_is_feed = example, False
    posts = [link for link in links if bare_host(link) == bare_host(start)]
    if start_is_feed:
        start = posts[0] if posts else home or f"{origin(start)}/"
    return scope_of(start, posts, home), former_host


def _elsewhere(links: list[str], start: str) -> str | None:
    """One of the links, if most of them are on one other host."""
    host, count = Counter(map(bare_host, links)).most_common(1)[0] if links else (None, 0)
    is_away = host != bare_host(start) and count * 2 > len(links)
    return next(link for link in links if bare_host(link) == host) if is_away else None


async def _is_served_here(fetcher: Fetcher, url: str) -> bool:
    return (await fetcher.get(url, if_backing_off, follow=lambda to: bare_host(to) == bare_host(url))).ok


def front_page_links(site: Located) -> set[str]:
    """The keys of the blog's other pages that its front page links to."""
    links = page_links(site.home) if site.home else []
    return set(map(page_key, filter(None, map(site.scope.own, links)))) - {page_key(site.scope.home)}


def front_page_is_notice(site: Located, known: Iterable[BlogPage]) -> bool:
    """Whether the front page tells of an outage, or has almost no links. Even a rebuilt blog has menus."""
    if site.home is None:
        return False
    pages = front_page_links(site)
    leads_nowhere = len(pages) <= _MOST_NOTICE_LINKS and pages.isdisjoint(page.page_key for page in known)
    return leads_nowhere or says_down(site.home)
