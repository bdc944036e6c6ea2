"""Playwright and its browsers, and the limits of a visit. All of this runs in the browsers' thread."""

import asyncio
from collections.abc import Coroutine
from contextlib import suppress
from pathlib import Path
from typing import Any

from playwright.async_api import Error, Playwright, async_playwright

from ...core.settings import FetchSettings
from .chromium import Chromium, unavailable
from .model import Answer, BrowserUnavailable, Clicks, Visit
from .reader import Reader
from .tab import Tab
from .traffic import Traffic

_CRASHED = "it crashed the browser"
_PAGES_IN_A_PROCESS = 200  # what a browser gathers over time must not count against a page
_WATCH_SECONDS = 0.5
_GRACE_SECONDS = 10  # to save what a stopped page shows, and again to close it


class Driver:
    def __init__(self, program: Path, settings: FetchSettings, user_agent: str) -> None:
        self._program, self._settings, self._user_agent = program, settings, user_agent
        self._playwrights: list[Playwright] = []
        self._refusal: BrowserUnavailable | None = None
        self._starting = asyncio.Lock()
        self._turns = asyncio.Semaphore(settings.browsers)
        self._idle: list[Chromium] = []
        self._visits: set[asyncio.Task[Any]] = set()
        self._chores: set[asyncio.Task[Any]] = set()

    async def visit(self, url: str, answer: Answer, clicks: Clicks | None, *, scroll: bool) -> Visit:
        if task := asyncio.current_task():
            self._visits.add(task)
            task.add_done_callback(self._visits.discard)
        async with self._turns:
            async with self._starting:
                await self._finish(self._provide())
                chromium = self._idle.pop()
            traffic = Traffic(url, answer, chromium.send, self._settings.page_requests)
            tab = Tab(traffic)
            try:
                return await self._read(chromium, tab, Reader(url, tab, clicks, scroll=scroll))
            finally:
                await self._finish(self._put_back(chromium, tab))

    async def close(self) -> None:
        for task in self._visits:
            task.cancel()
        await asyncio.gather(*self._visits, return_exceptions=True)
        await asyncio.gather(*self._chores, return_exceptions=True)
        await asyncio.gather(*(chromium.close() for chromium in self._idle))
        for playwright in self._playwrights:
            await playwright.stop()

    async def _finish(self, chore: Coroutine[Any, Any, None]) -> None:
        """Starting and closing go on when a visit is cancelled, so that no process is lost track of."""
        task = asyncio.create_task(chore)
        self._chores.add(task)
        task.add_done_callback(self._chores.discard)
        await asyncio.shield(task)

    async def _provide(self) -> None:
        """Have a running browser last among the idle ones."""
        while self._idle:
            if await (last := self._idle[-1]).is_running():
                return
            self._idle.remove(last)
            await last.close()
        if self._refusal:
            raise self._refusal
        try:
            self._idle.append(await self._start())
        except Exception as error:  # Playwright raises a plain Exception when its own process dies
            self._refusal = unavailable(self._program, error)
            raise self._refusal from error

    async def _start(self) -> Chromium:
        if self._playwrights:
            with suppress(Error):  # Playwright's own process may be what crashed
                return await Chromium.start(self._playwrights[-1], self._program)
        self._playwrights.append(await async_playwright().start())
        return await Chromium.start(self._playwrights[-1], self._program)

    async def _put_back(self, chromium: Chromium, tab: Tab) -> None:
        chromium.on_paused = None
        chromium.pages += 1
        await tab.traffic.close()
        with suppress(Error, TimeoutError):
            if tab.is_sound and chromium.pages < _PAGES_IN_A_PROCESS:
                await asyncio.wait_for(tab.close(), _GRACE_SECONDS)
                self._idle.append(chromium)
                return
        await chromium.close()

    async def _read(self, chromium: Chromium, tab: Tab, reader: Reader) -> Visit:
        async def read() -> str | None:
            try:
                await tab.open(chromium.browser, self._user_agent)
                chromium.on_paused = tab.traffic.on_paused
                await reader.read()
            except Error:
                tab.is_sound = False
                return "the browser could not read it" if await chromium.is_running() else _CRASHED
            return None

        reading = asyncio.create_task(read())
        watches = [asyncio.create_task(each) for each in (self._time(tab), self._memory(chromium, tab))]
        ends: list[asyncio.Future[Any]] = [tab.traffic.failure, tab.crashed, reading, *watches]
        try:
            done, _ = await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in (reading, *watches):
                task.cancel()
            await asyncio.gather(reading, *watches, return_exceptions=True)
        if tab.traffic.failure in done:
            raise tab.traffic.failure.result()
        if tab.crashed.done():
            tab.is_sound = False
            return reader.result(_CRASHED)
        problem = next(end for end in ends if end in done).result()
        if reading not in done and tab.is_sound:
            chromium.on_paused, tab.is_sound = None, False
            with suppress(Error, TimeoutError):
                await asyncio.wait_for(reader.salvage(), _GRACE_SECONDS)
        return reader.result(problem)

    async def _time(self, tab: Tab) -> str:
        most = self._settings.page_seconds
        while (left := most - tab.traffic.own_seconds) > 0:
            await asyncio.sleep(max(left, _WATCH_SECONDS))
        return f"it was still busy after {most:g} seconds (fetch.page_seconds)"

    async def _memory(self, chromium: Chromium, tab: Tab) -> str:
        most = self._settings.page_megabytes
        while (used := await chromium.megabytes()) is not None and used <= most:
            await asyncio.sleep(_WATCH_SECONDS)
        tab.is_sound = False
        return (
            _CRASHED if used is None else f"it took more than {most:,g} MB of memory (fetch.page_megabytes)"
        )
