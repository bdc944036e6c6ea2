"""What a reader does on a page: wait, scroll, close notices, ask for more, and try what may be a link."""

from contextlib import suppress
from itertools import count
from typing import Any

from playwright.async_api import Error

from .dom import Snapshot, as_html
from .model import Clickable, Clicks, Visit
from .tab import Tab

_NEEDS_POST = "needs a POST request, and only GET is sent after a click"
_MOST_NOTICES = 3
_MOST_SWAPS = 200
_MOST_DOM_CHARACTERS = 30_000_000


class Reader:
    """What it has found is kept as it goes, since a limit may stop it at any step."""

    def __init__(self, url: str, tab: Tab, clicks: Clicks | None, *, scroll: bool) -> None:
        self._asked_url = self._url = url
        self._tab, self._traffic, self._clicks, self._scrolls = tab, tab.traffic, clicks, scroll
        self._snapshot: Snapshot | None = None
        self._is_final = False  # the page has since shown something else in its place
        self._thumbnail: bytes | None = None
        self._links: dict[str, str] = {}  # of every state, with their labels
        self._clickables: dict[str, Clickable] = {}
        self._routes: dict[str, str] = {}  # of the buttons that were pressed for more
        self._has_routed = False  # since the page was last loaded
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
            await self._probe(self._clicks)

    async def salvage(self) -> None:
        """Keep what a page shows when a limit has stopped the reading."""
        if self._traffic.has_page and not self._snapshot:
            await self._tab.stop_scripts()
            await self._take_snapshot()

    def result(self, problem: str | None) -> Visit:
        routes = dict(self._routes)
        for key, element in self._clickables.items():
            if self._clicks and (route := self._clicks.route(element, self._url)):
                routes[key] = route
        labels = {url: self._clickables[key].label for key, url in routes.items() if key in self._clickables}
        return Visit(
            url=self._url,
            dom=self._snapshot and as_html(self._snapshot, routes, labels | self._links),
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
        await self._tab.find_listeners()
        found = await self._tab.call("survey")
        self._links = dict(found["links"]) | self._links
        self._clickables |= {each["key"]: Clickable(**each) for each in found["clickables"]}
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
            if not (effect := await self._press_more()):
                return
            has_brought = effect["hasNewAddress"] or len(self._traffic.requested) > len(requested)
            self._is_final = self._is_final or effect["hasSwapped"]
            if effect["route"] and not effect["hasAdded"]:  # the button is a link to another page
                self._routes[effect["key"]] = effect["route"]
                self._links.setdefault(effect["route"], effect["label"])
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

    async def _press_more(self) -> dict[str, Any] | None:
        if not await self._tab.call("findMore"):
            return None
        self._traffic.has_clicked = True
        self._traffic.reader_acts()
        await self._tab.call("pressMore")
        await self._tab.settle()
        return await self._tab.call("effectOfMore")

    async def _probe(self, clicks: Clicks) -> None:
        lost: set[str] = set()  # looks of elements that did not come back when the page was loaded again
        for element in list(self._clickables.values()):
            is_known = element.key in self._routes or not clicks.is_worth_trying(element, self._url)
            if is_known or element.look in lost:
                continue
            self._traffic.has_clicked = self._traffic.is_probing = True
            if not await self._bring_back(element):
                lost.add(element.look)
                clicks.add(element, self._url, None)
                continue
            route = await self._follow(element)
            if not route and self._has_routed and await self._reload_to(element):  # the router may be stuck
                route = await self._follow(element)
            clicks.add(element, self._url, route)

    async def _follow(self, element: Clickable) -> str | None:
        self._traffic.reader_acts()
        if not (route := await self._tab.call("probe", element.key)):
            await self._tab.settle(is_brief=True)
            route = await self._tab.call("routeTaken")
        if not route:  # a tab or a menu may have opened
            self._links = dict(await self._tab.call("newLinks")) | self._links
        elif await self._tab.call("routerHasMoved"):
            self._has_routed = True
            await self._tab.settle(is_brief=True)
            if await self._tab.call("returnRouter"):
                await self._tab.settle(is_brief=True)
        return route

    async def _bring_back(self, element: Clickable) -> bool:
        """Have the page show the element, as it did before other clicks."""
        is_there = await self._tab.call("isSamePage") and await self._expand_to(element)
        return is_there or await self._reload_to(element)

    async def _reload_to(self, element: Clickable) -> bool:
        self._traffic.reader_acts()
        self._has_routed = False
        await self._tab.reload()
        await self._tab.stay()
        await self._tab.call("markPage")
        return await self._expand_to(element)

    async def _expand_to(self, element: Clickable) -> bool:
        if await self._tab.call("hasClickable", element.key):
            return True
        await self._tab.call("startAgain")
        while True:
            await self._tab.find_listeners()
            if await self._tab.call("hasClickable", element.key):
                return True
            if await self._tab.call("canScroll"):
                self._traffic.reader_acts()
                await self._tab.call("scrollDown", True)
                await self._tab.settle(is_brief=True)
            elif not await self._press_more():
                return False
