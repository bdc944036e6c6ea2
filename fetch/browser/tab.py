"""One page in a browser context of its own: calling the scripts in static/, and waiting for quiet."""

import asyncio
import json
from base64 import b64decode
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from playwright.async_api import Browser, BrowserContext, CDPSession, Error

from .traffic import Traffic

_WIDTH, _HEIGHT = 1280, 900
_THUMBNAIL_WIDTH = 400
_WORLD = "seedloft"  # an isolated world shares the page's DOM, but not the built-ins that old libraries alter
_HELPERS = ("words", "elements", "watching", "scrolling", "notices", "clicking", "more", "snapshot")
_TRIES = 30  # a call is lost each time that the page goes to another
# Quiet is counted in pauses that the page itself makes, which a busy machine stretches.
_PAUSE_SECONDS = 0.1
_BRIEF_SECONDS = 0.025
_PAUSES_AFTER_CODE = 4
_TIMER_SECONDS = 3  # a reader would see what a timer this short does
_MOST_HURRIES = 5
_BLANK_TIMER_SECONDS = 5
_MOST_PAUSES = 60  # with no request, for a page that keeps moving


class Tab:
    _context: BrowserContext
    _session: CDPSession

    def __init__(self, traffic: Traffic) -> None:
        self.traffic = traffic
        self.crashed: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self.is_sound = False  # its browser may show another page
        self._worlds: dict[str, int] = {}
        self._navigated = asyncio.Event()
        self._code_events = 0

    async def open(self, browser: Browser, user_agent: str) -> None:
        self._context = await browser.new_context(
            viewport={"width": _WIDTH, "height": _HEIGHT},
            user_agent=user_agent,
            service_workers="block",
            accept_downloads=False,
        )
        page = await self._context.new_page()
        page.on("crash", lambda _: None if self.crashed.done() else self.crashed.set_result(None))
        page.on("websocket", lambda socket: self.traffic.streams.setdefault(socket.url))
        self._session = await self._context.new_cdp_session(page)
        self._session.on("Page.frameNavigated", self._on_navigated)
        add, helpers = "Page.addScriptToEvaluateOnNewDocument", "\n".join(map(_script, _HELPERS))
        frames, *_ = await asyncio.gather(
            self._session.send("Page.getFrameTree"),
            self._session.send("Page.enable"),
            self._session.send(add, {"source": _script("hooks")}),
            self._session.send(add, {"source": helpers, "worldName": _WORLD}),
        )
        self.traffic.top_frame = frames["frameTree"]["frame"]["id"]
        self.traffic.start_clock()
        self.is_sound = True

    async def close(self) -> None:
        await self._context.close()

    async def load(self, url: str) -> bool:
        """False if there is no page to show: nothing came, or a file that a browser would download."""
        if (await self._session.send("Page.navigate", {"url": url})).get("errorText"):
            return False
        await self.settle(is_loading=True)
        return True

    async def reload(self) -> None:
        await self.allow_navigation()
        self._navigated.clear()
        await self._session.send("Page.reload")
        for _ in range(_MOST_PAUSES):
            await self.traffic.answered()
            if self._navigated.is_set():
                break
            await asyncio.sleep(_PAUSE_SECONDS)
        await self.settle(is_loading=True)

    async def allow_navigation(self) -> None:
        self.traffic.allow_navigation()
        await self.call("setGuard", "host")

    async def stay(self) -> str:
        """Keep the page from going to another. Returns its URL."""
        self.traffic.may_navigate = False
        return await self.call("setGuard", "document")

    async def call(self, function: str, *arguments: object, frame: str = "") -> Any:
        """Call a function of the scripts in static/."""
        frame = frame or self.traffic.top_frame
        expression = f"{function}(...{json.dumps(arguments)})"
        for _ in range(_TRIES if frame == self.traffic.top_frame else 1):
            with suppress(Error):
                return await self._evaluate(expression, contextId=await self._world(frame))
            self._worlds.pop(frame, None)
        raise Error(f"{function} failed")

    async def frames(self) -> list[str]:
        trees = [(await self._session.send("Page.getFrameTree"))["frameTree"]]
        for tree in trees:
            trees += tree.get("childFrames", ())
        return [tree["frame"]["id"] for tree in trees[1:]]

    async def find_listeners(self) -> None:
        with suppress(Error):
            await self._evaluate(_script("listeners"), includeCommandLineAPI=True)

    async def press_more(self, *, is_brief: bool = False) -> dict[str, Any] | None:
        """Press "load more" or "next", if there is one. Returns what that did."""
        if not await self.call("findMore"):
            return None
        self.traffic.has_clicked = True
        self.traffic.reader_acts()
        await self.call("pressMore")
        await self.settle(is_brief=is_brief)
        return await self.call("effectOfMore")

    async def move_mouse(self) -> None:
        """Some pages put off their scripts until there is a sign of a reader."""
        await self._session.send("Input.dispatchMouseEvent", {"type": "mouseMoved", "x": 1, "y": 1})

    async def settle(self, *, is_loading: bool = False, is_brief: bool = False) -> None:
        """Wait until the page asks for nothing, grows no more, and has no short timer running."""
        traffic, seconds = self.traffic, _BRIEF_SECONDS if is_brief else _PAUSE_SECONDS
        since_request, quiet, needed, hurries = 0, 0, 1, 0  # all but the last count pauses
        while since_request < _MOST_PAUSES:
            await traffic.answered()
            if traffic.code_events != self._code_events:
                self._code_events = traffic.code_events
                quiet, needed, seconds = 0, _PAUSES_AFTER_CODE, _PAUSE_SECONDS
            events = traffic.events
            state = await self.call("pause", seconds)
            if traffic.events != events:
                since_request = 0
                continue
            since_request += 1
            quiet = 0 if state["hasGrown"] or (is_loading and not state["isLoaded"]) else quiet + 1
            if quiet < (needed if state["hasScripts"] else 1):
                continue
            patience = state["patience"] if is_loading else 0
            longest = _BLANK_TIMER_SECONDS if patience else _TIMER_SECONDS
            if hurries < _MOST_HURRIES and any(delay <= longest for delay in state["timers"]):
                await self.call("hurryTimers", longest)
                hurries, quiet = hurries + 1, needed - 2
            elif since_request * seconds >= patience:
                return

    async def stop_scripts(self) -> None:
        await self._session.send("Runtime.terminateExecution")
        await self._session.send("Emulation.setScriptExecutionDisabled", {"value": True})

    async def thumbnail(self) -> bytes | None:
        clip = {"x": 0, "y": 0, "width": _WIDTH, "height": _HEIGHT, "scale": _THUMBNAIL_WIDTH / _WIDTH}
        with suppress(Error):
            arguments = {"format": "jpeg", "quality": 70, "clip": clip}
            return b64decode((await self._session.send("Page.captureScreenshot", arguments))["data"])
        return None

    def _on_navigated(self, event: dict[str, Any]) -> None:
        self._worlds.pop(event["frame"]["id"], None)
        if event["frame"]["id"] == self.traffic.top_frame:
            self.traffic.has_page = True
            self._navigated.set()

    async def _world(self, frame: str) -> int:
        if frame not in self._worlds:
            made = await self._session.send(
                "Page.createIsolatedWorld", {"frameId": frame, "worldName": _WORLD}
            )
            self._worlds[frame] = made["executionContextId"]
        return self._worlds[frame]

    async def _evaluate(self, expression: str, **options: object) -> Any:
        arguments = {"expression": expression, "awaitPromise": True, "returnByValue": True, **options}
        answer = await self._session.send("Runtime.evaluate", arguments)
        if "exceptionDetails" in answer:
            raise Error(answer["result"].get("description", ""))
        return answer["result"].get("value")


@cache
def _script(name: str) -> str:
    return (Path(__file__).parent / "static" / f"{name}.js").read_text(encoding="utf-8")
