"""What a reader does on a page: wait, scroll, close notices, ask for more, and try what may be a link."""

from contextlib import suppress
from itertools import count
from typing import Any

from playwright.async_api import Error

from .dom import Snapshot, as_html
from .model import Clicks, Visit
from .probing import Findings, Prober
from .tab import Tab

_NEEDS_POST = "needs a POST request, and only GET is sent after a click"
_MOST_NOTICES = 3
_MOST_SWAPS = 200
_MOST_DOM_CHARACTERS = 20_000_000


class Reader:
    """What it has found is kept as it goes, since a limit may stop it at any step."""

    def __init__(self, url: str, tab: Tab, clicks: Clicks | None, *, scroll: bool) -> None:
        self._asked_url = self._url = url
        self._tab, self._traffic, self._clicks, self._scrolls = tab, tab.traffic, clicks, scroll
        self._snapshot: Snapshot | None = None
        self._is_final = False  # the page has since shown something else in its place
        self._thumbnail: bytes | None = None
        self._found = Findings()
        self._routes: dict[str, str] = {}  # of the buttons that were pressed for more
        self._is_walled = False
        self._problem: str | None = None

    async def read(self) -> None:
        if not await self._tab.load(self._url):
            self._problem = "it gave nothing that a browser shows as a page"
            return
        self._url = await self._tab.stay()
        if self._scrolls:
            await self._tab.move_mouse()
            await self._scroll()
        if await self._close_notices() and self._scrolls:
            refused = self._traffic.refused_posts
            await self._scroll()
            if self._traffic.refused_posts > refused:
                self._problem = f"scrolling on past its consent notice {_NEEDS_POST}"
        await self._tab.call("scrollToTop")
        await self._take_snapshot()
        self._thumbnail = await self._tab.thumbnail()
        if self._scrolls:
            await self._ask_for_more()
        self._is_final = True
        await self._traffic.answered()
        if self._clicks is not None:
            await Prober(self._tab, self._url, self._found, self._clicks).probe(self._routes)

    async def salvage(self) -> None:
        """Keep what a page shows when a limit has stopped the reading."""
        if self._traffic.has_page and not self._snapshot:
            await self._tab.stop_scripts()
            await self._take_snapshot()
            await self._tab.call("scrollTo", 0, 0)
            self._thumbnail = await self._tab.thumbnail()

    def result(self, problem: str | None) -> Visit:
        routes, links = dict(self._routes), dict(self._found.links)
        for key, element in self._found.clickables.items():
            if self._clicks and (route := self._clicks.route(element, self._url)):
                routes[key] = route
                links.setdefault(route, element.label)
        return Visit(
            url=self._url,
            dom=self._snapshot and as_html(self._snapshot, routes, links),
            text=self._snapshot.text if self._snapshot else "",
            thumbnail=self._thumbnail,
            requested=self._traffic.requested,
            dropped=tuple(self._traffic.dropped),
            streams=tuple(self._traffic.streams),
            problem=problem or self._traffic.problem or self._problem,
            is_walled=self._is_walled,
        )

    async def _scroll(self) -> None:
        """Go to the end of the page, and on for as long as that makes it longer."""
        while await self._tab.call("canScroll"):
            self._traffic.reader_acts()
            await self._tab.call("scrollDown")
            await self._tab.settle()

    async def _close_notices(self) -> bool:
        """Returns whether any was pressed."""
        presses = 0
        while (notice := await self._find_notice()) and notice["canClose"] and presses < _MOST_NOTICES:
            presses, events = presses + 1, self._traffic.events
            self._traffic.has_clicked = True
            self._traffic.reader_acts()
            self._traffic.allow_navigation()  # a page may load itself again once it has its answer
            await self._tab.call("setGuard", "reload")
            with suppress(Error):  # a frame may be gone before it answers
                await self._tab.call("closeNotice", frame=notice["frame"])
            await self._tab.settle(is_loading=True)
            await self._tab.stay()
            await self._tab.call("awaitNoticeGone")
            if notice["covers"] or self._traffic.events != events:
                await self._tab.call("forgetScrolling")
        self._is_walled = bool(notice and notice["covers"])
        return presses > 0

    async def _find_notice(self) -> dict[str, Any] | None:
        if notice := await self._tab.call("findNotice"):
            return notice | {"frame": ""}
        if overlay := await self._tab.call("findFramedOverlay"):
            for frame in await self._tab.frames():
                with suppress(Error):
                    if notice := await self._tab.call("findNotice", frame=frame):
                        await self._tab.call("takeOverlayAsNotice")
                        return notice | overlay | {"frame": frame}
        return None

    async def _take_snapshot(self) -> None:
        """Note the links and clickable elements of the page as it is, and its DOM unless that is final."""
        await self._found.survey(self._tab)
        await self._tab.call("markPage")
        if self._is_final:
            return
        if taken := await self._tab.call("snapshot", self._asked_url, _MOST_DOM_CHARACTERS):
            self._snapshot = Snapshot(**taken)
        else:
            self._is_final = True
            self._problem = f"it grew to more than {_MOST_DOM_CHARACTERS:,} characters of HTML"

    async def _ask_for_more(self) -> None:
        """Press "load more" and "next" for as long as they bring something."""
        swaps = count(1)
        while True:
            requested, refused = dict(self._traffic.requested), self._traffic.refused_posts
            if not (effect := await self._tab.press_more()):
                return
            has_brought = effect["hasNewAddress"] or len(self._traffic.requested) > len(requested)
            self._is_final = self._is_final or effect["hasSwapped"]
            if effect["route"] and not effect["hasAdded"]:  # the button is a link to another page
                self._routes[effect["key"]] = effect["route"]
                self._found.links.setdefault(effect["route"], effect["label"])
                self._traffic.requested = requested
                if effect["hasSwapped"]:
                    return
            elif self._traffic.refused_posts > refused and not has_brought:
                self._problem = f'its button "{effect["label"]}" {_NEEDS_POST}'
                await self._tab.call("giveUpMore")
            elif effect["hasAdded"] or effect["hasSwapped"]:
                await self._scroll()
                await self._take_snapshot()
                if effect["hasSwapped"] and next(swaps) >= _MOST_SWAPS:
                    self._problem = f"its list went on after {_MOST_SWAPS} pages"
                    return
