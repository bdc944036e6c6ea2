"""Offering the posts that a platform's API lists to a crawl."""

from ....core.models.harvests import Route
from ....core.urls.identity import page_key
from ....fetch.fetcher import Fetcher
from ..frontier import Frontier
from ..locate import Located
from . import post_lists


class ApiListing:
    def __init__(self, fetcher: Fetcher, site: Located, frontier: Frontier) -> None:
        self._fetcher, self._site, self._frontier = fetcher, site, frontier

    async def read(self, *, everything: bool) -> None:
        for list_posts in post_lists(self._site):
            async for posts in list_posts(self._fetcher, self._site, everything):
                reached_known = False
                for url, edited in posts:
                    if own := self._site.scope.own(url):
                        earlier = self._frontier.pages.get(page_key(own))
                        reached_known |= bool(earlier and earlier.stamps.get(Route.API) == edited)
                        self._frontier.offer(own, Route.API, listed=True, stamp=edited)
                if reached_known and not everything:
                    break
