"""One browser process. It shows one page at a time, so every request that it makes is that page's."""

import asyncio
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

import psutil
from playwright.async_api import Browser, CDPSession, Error, Playwright

from .model import BrowserUnavailable

_DISABLED_FEATURES = (
    # This list replaces Playwright's, so it repeats those that bear on requests and on drawing.
    *("HttpsUpgrades", "HttpsFirstBalancedModeAutoEnable", "AvoidCorsURLLoaderRestartOnRedirect"),
    *("PaintHolding", "DestroyProfileOnBrowserClose", "MediaRouter", "OptimizationHints", "Translate"),
    *("NetworkTimeServiceQuerying", "AimEnabled", "PreconnectToSearch", "AutofillServerCommunication"),
    *("msForceBrowserSignIn", "msEdgeUpdateLaunchServicesPreferredVersion"),
    # The window's own controls and a spare process would more than double the CPU that a page takes.
    *("WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "WebUIOmniboxFullPopup", "InitialWebUI"),
    *("WebUIReloadButton", "PreloadTopChromeWebUI", "SpareRendererForSitePerProcess", "RenderDocument"),
    *("IsolateSandboxedIframes", "Prerender2"),
)
_FLAGS = (
    # What is not intercepted, such as a WebSocket, finds no host, not even by its IP address.
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-gpu",
    "--disable-site-isolation-trials",  # a page and its frames share a process, which holds nothing else
    f"--disable-features={','.join(_DISABLED_FEATURES)}",
)
_START_SECONDS = 120
_CLOSE_SECONDS = 10


class Chromium:
    def __init__(self, browser: Browser, session: CDPSession) -> None:
        self.browser, self._session = browser, session
        self.on_paused: Callable[[dict[str, Any]], None] | None = None
        self.pages = 0
        self._processes: dict[int, psutil.Process] = {}

    @classmethod
    async def start(cls, playwright: Playwright, program: Path) -> Self:
        is_sandboxed = not (hasattr(os, "geteuid") and os.geteuid() == 0)  # Chromium refuses it to root
        browser = await playwright.chromium.launch(
            executable_path=program,
            args=_FLAGS,
            ignore_default_args=["--disable-popup-blocking"],
            chromium_sandbox=is_sandboxed,
            handle_sigint=False,  # the command closes the browser when it is interrupted
            timeout=_START_SECONDS * 1000,
        )
        self = cls(browser, await browser.new_browser_cdp_session())
        self._session.on("Fetch.requestPaused", lambda event: self.on_paused and self.on_paused(event))
        await self._session.send("Fetch.enable")
        await self.megabytes()
        return self

    async def is_running(self) -> bool:
        return bool(await self.send("Browser.getVersion", {}))

    async def send(self, method: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """The result is empty if the request or the browser has gone meanwhile."""
        with suppress(Error):
            return await self._session.send(method, arguments)
        return {}

    async def megabytes(self) -> float | None:
        """The memory of all its processes, apart from the program that they share. None if it has gone."""
        if not (listed := await self.send("SystemInfo.getProcessInfo", {})):
            return None
        used = 0
        for pid in (process["id"] for process in listed["processInfo"]):
            with suppress(psutil.Error):
                memory = self._processes.setdefault(pid, psutil.Process(pid)).memory_info()
                used += memory.rss - getattr(memory, "shared", 0)
        self._processes = {pid: process for pid, process in self._processes.items() if process.is_running()}
        return used / 1e6

    async def close(self) -> None:
        with suppress(Error, TimeoutError):
            await asyncio.wait_for(self.browser.close(), _CLOSE_SECONDS)
        for process in self._processes.values():
            with suppress(psutil.Error):
                process.kill()


def unavailable(program: Path, error: Exception) -> BrowserUnavailable:
    """Playwright's message has its own summary first, and then a log with what the browser printed."""
    summary, *log = str(error).splitlines() or [type(error).__name__]
    printed = [line.partition("[err] ")[2] for line in log]
    cause = max(printed, key=len, default="").strip() or summary
    cause = cause.partition("] ")[2] if cause.startswith("[") else cause  # Chromium's time and source line
    return BrowserUnavailable(
        f"The browser {program} could not be started ({cause[:400].rstrip('.')}). Check that it starts for "
        "this user, with its sandbox and libraries, or name another in fetch.browser."
    )
