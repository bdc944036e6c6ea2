"""Finding out, before any work, whether pages can be rendered on this machine."""

import asyncio

from ..archive.http_messages import Request
from ..core.settings import FetchSettings
from ..fetch.browser.model import BrowserUnavailable, Reply
from ..sources.rendering.browsing import open_browsers


def can_render(settings: FetchSettings) -> bool:
    """False if no browser is installed or wanted. One that does not start raises a `SeedloftError`."""

    async def empty_page(_request: Request, _resource_type: str) -> Reply:
        return Reply(200, [("Content-Type", "text/html")], b"<!doctype html>")

    async def open_a_page() -> bool:
        async with open_browsers(settings) as browsers:
            if browsers is None:
                return False
            visit = await browsers.visit("http://empty.invalid/", empty_page, scroll=False)
            if visit.dom is None:
                raise BrowserUnavailable(
                    f"The browser starts, but cannot show an empty page ({visit.problem}). "
                    "Update it, or name another in fetch.browser."
                )
            return True

    return asyncio.run(open_a_page())
