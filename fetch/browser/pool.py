"""A few browsers, driven from a thread of their own.

The caller's loop may be busy for long, and on Windows it cannot start processes.
"""

import asyncio
import sys
import threading
from collections.abc import Coroutine
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from ...archive.http_messages import Request
from ...core.settings import FetchSettings
from .model import Answer, Clicks, Reply, Visit

if TYPE_CHECKING:
    from .driver import Driver

_T = TypeVar("_T")


class Browsers:
    """Nothing is started before the first visit."""

    def __init__(self, program: Path, settings: FetchSettings, user_agent: str) -> None:
        self._arguments = program, settings, user_agent
        self._running: tuple[Driver, asyncio.AbstractEventLoop] | None = None

    async def visit(
        self, url: str, answer: Answer, clicks: Clicks | None = None, *, scroll: bool = True
    ) -> Visit:
        """Read a page, with `answer` called on the caller's loop for each request.

        With `clicks`, what is clickable is tried for routes. Without `scroll`, the page is only loaded.
        """
        home = asyncio.get_running_loop()
        answering: set[asyncio.Task[Any]] = set()
        is_over = False

        async def answer_at_home(request: Request, resource_type: str) -> Reply | None:
            if is_over or (task := asyncio.current_task()) is None:
                return None
            answering.add(task)
            task.add_done_callback(answering.discard)
            return await answer(request, resource_type)

        async def ask(request: Request, resource_type: str) -> Reply | None:
            return None if is_over else await _run_on(home, answer_at_home(request, resource_type))

        driver, loop = self._running = self._running or self._start()
        try:
            return await _run_on(loop, driver.visit(url, ask, clicks, scroll=scroll))
        finally:
            is_over = True
            for task in answering:
                if not task.cancelling():
                    task.cancel()
            await asyncio.gather(*answering, return_exceptions=True)

    async def close(self) -> None:
        if self._running:
            (driver, loop), self._running = self._running, None
            closing = asyncio.run_coroutine_threadsafe(driver.close(), loop)
            closing.add_done_callback(lambda _: loop.call_soon_threadsafe(loop.stop))
            await asyncio.shield(asyncio.wrap_future(closing))

    def _start(self) -> "tuple[Driver, asyncio.AbstractEventLoop]":
        from .driver import Driver

        loop = asyncio.ProactorEventLoop() if sys.platform == "win32" else asyncio.SelectorEventLoop()
        loop.set_exception_handler(lambda *_: None)  # calls that a closed page left unanswered are no news

        def run() -> None:
            with asyncio.Runner(loop_factory=lambda: loop) as runner:
                runner.get_loop().run_forever()

        threading.Thread(target=run, name="browsers", daemon=True).start()
        return Driver(*self._arguments), loop


async def _run_on(loop: asyncio.AbstractEventLoop, work: Coroutine[Any, Any, _T]) -> _T:
    return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work, loop))
