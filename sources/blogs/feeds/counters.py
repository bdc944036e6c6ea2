"""Where a feed's links lead, when they go through a click counter or another redirector."""

from collections import Counter
from collections.abc import Container, Iterable
from functools import cached_property

from ....core.models.blogs import Feed, FeedEntry
from ....core.urls import bare_host, fetchable
from ....core.urls.identity import page_key
from ....extract.html.document import Document
from ....extract.html.links import page_links
from ....extract.words import letters
from ....fetch.fetcher import Fetcher, if_held

_MOST_HOPS = 3
_TRIED = 2  # links, before a host is known to be a counter or none
_LEAST_SHARE = 1 / 3  # of a feed's links; asking for fewer would archive the sites that a link blog cites


class Counters:
    """`hosts` are the blog's own, and `page` is one of its pages that links to its newest posts."""

    def __init__(
        self, fetcher: Fetcher, hosts: Iterable[str], page: Document | None, excluded: Container[str]
    ) -> None:
        self._fetcher, self._hosts, self._page, self._excluded = fetcher, set(hosts), page, excluded
        self.former_host: str | None = None  # the blog's, whose links need no request
        self._is_counter: dict[str, bool] = {}  # by host

    async def follow(self, feed: Feed) -> None:
        """Ask each counter where its links lead. A link that is held is not asked for again."""
        if bare_host(fetchable(feed.home or "") or feed.url) not in self._hosts:
            return  # another site's feed
        links = [url for entry in feed.entries if (url := self._doubtful_link(entry))]
        for host, count in Counter(map(bare_host, links)).items():
            its = list(dict.fromkeys(url for url in links if bare_host(url) == host))
            if host == self.former_host:
                continue
            if host not in self._is_counter and count >= _LEAST_SHARE * len(feed.entries):
                self._is_counter[host] = await self._proves_counter(host, its) or self._is_shut(feed, its[0])
            for url in its if self._is_counter.get(host) else ():
                await self._ask(url)

    def destination(self, entry: FeedEntry) -> str | None:
        """The page behind the entry's link, by the redirects that are held, or else by its title."""
        url = fetchable(entry.url or "")
        if url and self._is_counter.get(bare_host(url)) and (target := self._held_target(url)):
            return target
        is_own = url is None or (bare_host(url) in self._hosts and not self._is_counter.get(bare_host(url)))
        is_away = not is_own and not self._has_own_guid(entry)
        return self._titled.get(letters(entry.title)) if is_away and entry.title else None

    def _has_own_guid(self, entry: FeedEntry) -> bool:
        return bool((guid := fetchable(entry.guid or "")) and bare_host(guid) in self._hosts)

    def _doubtful_link(self, entry: FeedEntry) -> str | None:
        url = fetchable(entry.url or "")
        if url is None or url in self._excluded:
            return None
        return url if bare_host(url) in self._hosts or not self._has_own_guid(entry) else None

    async def _proves_counter(self, host: str, links: list[str]) -> bool:
        if host not in self._hosts:
            for url in links[:_TRIED]:
                if await self._ask(url):
                    return True
                if (past := self._fetcher.histories.get(url)) and past.original:  # it serves pages itself
                    break
            return False
        if self._page is None or len(links) < _TRIED:
            return False
        shown = {page_key(url) for url in (self._page.url, *page_links(self._page))}
        if not shown.isdisjoint(map(page_key, links)) or not (first := await self._ask(links[0])):
            return False
        return await self._ask(links[1]) not in (None, first)  # in an outage, all lead to one notice

    def _is_shut(self, feed: Feed, link: str) -> bool:
        """Whether a link on the blog's own host is refused, and its title leads to another of its pages."""
        past = self._fetcher.histories.get(link) if bare_host(link) in self._hosts else None
        if past is None or past.original or past.latest.succeeded:
            return False
        titles = (letters(entry.title) for entry in feed.entries if entry.title and entry.url == link)
        return any(page_key(url) != page_key(link) for url in map(self._titled.get, titles) if url)

    async def _ask(self, link: str) -> str | None:
        url = link
        for _ in range(_MOST_HOPS):
            url = (await self._fetcher.get(url, if_held, follow=lambda _: False)).redirects_to
            if url is None or url in self._excluded or bare_host(url) in self._hosts:
                break
        return self._held_target(link)

    def _held_target(self, link: str) -> str | None:
        url = link
        for _ in range(_MOST_HOPS):
            if not ((past := self._fetcher.histories.get(url)) and (url := past.latest.location)):
                return None
            if bare_host(url) in self._hosts:
                return url if page_key(url) != page_key(link) else None
        return None

    @cached_property
    def _titled(self) -> dict[str, str | None]:
        """The blog's page that each link text leads to. None for a text that leads to several."""
        found: dict[str, str | None] = {}
        for node in self._page.tree.css("a[href]") if self._page else ():
            url = self._page and self._page.resolve(node.attributes["href"] or "")
            if url and bare_host(url) in self._hosts:
                title = letters(node.text())
                found[title] = url if found.get(title, url) == url else None
        return found
