"""Visiting made-up pages in the real browser, with every request answered from a dictionary."""

import asyncio
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urljoin, urlsplit

from selectolax.lexbor import LexborHTMLParser

from seedloft.core.settings import FetchSettings
from seedloft.fetch.browser.model import Reply
from seedloft.fetch.browser.pool import Browsers
from support.browser import find_chromium, lacking

HOME = "https://fen.example"
PROSE = f"<p>{'The river rose in the night, and by morning the lower meadow was a lake. ' * 3}</p>"


def page(body):
    """It has enough text not to be taken for a page that is yet to be drawn."""
    return f"<!doctype html><title>Fen</title><body>{PROSE}{body}"


class Web:
    """`pages` maps a path on any host to text, a Reply, or an async function of the request."""

    def __init__(self, pages, fallback=None):
        self.pages, self.fallback, self.requests = pages, fallback, []

    async def __call__(self, request, resource_type):
        self.requests.append(request)
        path = urlsplit(request.url).path
        found = self.pages.get(path, self.fallback)
        if callable(found):
            found = await found(request)
        if isinstance(found, str):
            kind = "text/javascript" if path.endswith(".js") else "text/html; charset=utf-8"
            return Reply(200, [("Content-Type", kind)], found.encode())
        return found

    def asked(self, method="GET"):
        return [request.url.removeprefix(HOME) for request in self.requests if request.method == method]


def new_browsers(**settings):
    return Browsers(Path(find_chromium() or lacking("Chromium on PATH")), FetchSettings(**settings), "Tester")


@contextmanager
def visiting(**settings):
    """Gives `visit(web, path="/", ...)`."""
    browsers = new_browsers(**settings)
    try:
        yield lambda web, path="/", *more, **named: asyncio.run(
            browsers.visit(urljoin(HOME, path), web, *more, **named)
        )
    finally:
        asyncio.run(browsers.close())


def links(visit, selector="a"):
    """The text of each link, by its target."""
    found = LexborHTMLParser(visit.dom).css(f"{selector}[href]")
    return {link.attributes["href"].removeprefix(HOME): link.text(strip=True) for link in found}
