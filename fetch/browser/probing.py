"""Finding the routes that only scripts make, by clicking what is no link and seeing where it would lead."""

from collections import deque
from collections.abc import Container
from dataclasses import dataclass, field

from .model import Clickable, Clicks
from .tab import Tab


@dataclass(slots=True)
class Findings:
    """What a page has offered in any of its states."""

    links: dict[str, str] = field(default_factory=dict)  # labels by URL
    clickables: dict[str, Clickable] = field(default_factory=dict)  # by key

    async def survey(self, tab: Tab) -> list[Clickable]:
        """Add what the page shows. Returns the clickable elements that are new."""
        await tab.find_listeners()
        found = await tab.call("survey")
        new = [Clickable(**each) for each in found["clickables"] if each["key"] not in self.clickables]
        self.links = dict(found["links"]) | self.links
        self.clickables |= {element.key: element for element in new}
        return new


class Prober:
    def __init__(self, tab: Tab, page: str, found: Findings, clicks: Clicks) -> None:
        self._tab, self._page, self._found, self._clicks = tab, page, found, clicks
        self._openers: dict[
            str, Clickable
        ] = {}  # the tab or menu that shows an element, by the element's key
        self._has_routed = False  # since the page was last loaded

    async def probe(self, known: Container[str]) -> None:
        waiting = deque(element for key, element in self._found.clickables.items() if key not in known)
        lost: set[str] = set()  # looks of elements that did not come back when the page was loaded again
        while waiting:
            element = waiting.popleft()
            if element.look in lost or not self._clicks.is_worth_trying(element, self._page):
                continue
            self._tab.traffic.has_clicked = self._tab.traffic.is_probing = True
            if not await self._bring_back(element):
                lost.add(element.look)
                self._clicks.add(element, self._page, None)
                continue
            route = await self._follow(element)
            if not route and self._has_routed and await self._reload_to(element):  # the router may be stuck
                route = await self._follow(element)
            opened = [] if route else await self._opened_by(element)
            self._clicks.add(element, self._page, route, has_opened=bool(opened))
            waiting.extendleft(reversed(opened))

    async def _follow(self, element: Clickable) -> str | None:
        self._tab.traffic.reader_acts()
        if not (route := await self._tab.call("probe", element.key)):
            await self._tab.settle(is_brief=True)
            route = await self._tab.call("routeTaken")
        if route and await self._tab.call("routerHasMoved"):
            self._has_routed = True
            await self._tab.settle(is_brief=True)
            if await self._tab.call("returnRouter"):
                await self._tab.settle(is_brief=True)
        return route

    async def _opened_by(self, element: Clickable) -> list[Clickable]:
        """The titles and menu items that a click has brought into the page. What they open is left."""
        new = await self._found.survey(self._tab)
        opened = [] if element.key in self._openers else [each for each in new if each.is_constant]
        self._openers |= {each.key: element for each in opened}
        return opened

    async def _bring_back(self, element: Clickable) -> bool:
        """Have the page show the element, as it did before other clicks."""
        if element.key in self._openers:
            is_there = await self._tab.call("hasClickable", element.key)
        else:
            is_there = await self._tab.call("isSamePage") and await self._expand_to(element)
        return is_there or await self._reload_to(element)

    async def _reload_to(self, element: Clickable) -> bool:
        self._tab.traffic.reader_acts()
        self._has_routed = False
        await self._tab.reload()
        await self._tab.stay()
        await self._tab.call("markPage")
        if (opener := self._openers.get(element.key)) and await self._expand_to(opener):
            await self._follow(opener)
        return await self._expand_to(element)

    async def _expand_to(self, element: Clickable) -> bool:
        if await self._tab.call("hasClickable", element.key) or await self._go_on_to(element):
            return True
        await self._tab.call("startAgain")  # a router may have drawn the list afresh
        return await self._go_on_to(element)

    async def _go_on_to(self, element: Clickable) -> bool:
        while True:
            await self._tab.find_listeners()
            if await self._tab.call("hasClickable", element.key):
                return True
            if await self._tab.call("canScroll"):
                self._tab.traffic.reader_acts()
                await self._tab.call("scrollDown", True)
                await self._tab.settle(is_brief=True)
            elif not await self._tab.press_more(is_brief=True):
                return False
