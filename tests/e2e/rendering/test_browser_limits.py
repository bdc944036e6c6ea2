"""A page that misbehaves costs that page alone, and no process outlives the command."""

import asyncio
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
import pytest

from seedloft.core.errors import LocalError
from seedloft.core.settings import FetchSettings
from seedloft.fetch.browser.model import BrowserUnavailable
from seedloft.fetch.browser.pool import Browsers
from support.visits import HOME, Web, new_browsers, page, visiting

GOOD = Web({"/": page("The end")})


@pytest.fixture(scope="module")
def visit():
    with visiting(browsers=1, page_requests=20, page_megabytes=700) as visit:
        yield visit


def script(code, **others):
    return Web(
        {"/": page(f"<script>{code}</script>")} | {f"/{name}": each for name, each in others.items()}, ""
    )


def test_an_endless_loop_is_stopped_but_waiting_for_answers_is_not_counted():
    async def slow(request):
        await asyncio.sleep(7)
        return ""

    with visiting(page_seconds=6) as visit:
        web = script("fetch('/slow').then(() => { document.body.append('Answered'); for (;;); })", slow=slow)
        seen = visit(web)
    assert seen.problem == "it was still busy after 6 seconds (fetch.page_seconds)"
    assert seen.text.endswith("Answered") and seen.thumbnail


def test_a_page_may_ask_only_so_often(visit):
    seen = visit(script("for (let n = 0; n < 50; n++) fetch(`/part/${n}`)"))
    assert seen.problem == "it was still asking after 20 requests (fetch.page_requests)"
    assert len(seen.requested) == 19 and seen.dom


def test_a_file_that_is_too_large_for_the_browser_is_named(visit):
    seen = visit(
        script("fetch('/data'); new Image().src = '/photo'", data="x" * 21_000_000, photo="x" * 21_000_000)
    )
    assert seen.problem == f"{HOME}/data is more than the 20 MB that a browser is given"
    assert len(seen.requested) == 2


def test_polling_is_answered_but_not_waited_for(visit):
    code = """const poll = () => fetch(`/news?_=${Date.now()}&r=${Math.random()}`).then(poll); poll();
    Promise.all([...Array(9)].map(() => fetch("/same"))).then(() => document.body.append("All nine"));
    onpagehide = () => { for (;;); };"""
    seen = visit(script(code))
    assert seen.problem is None and seen.text.endswith("All nine")


def test_a_page_that_asks_for_ever_new_paths_is_cut_short(visit, monkeypatch):
    async def slow(request):
        await asyncio.sleep(0.25)
        return ""

    monkeypatch.setattr("seedloft.fetch.browser.polling._MOST_ROUNDS", 4)
    web = script("let n = 0; const poll = () => fetch(`/tick/${n++}`).then(poll); poll()")
    web.fallback = slow
    assert visit(web).problem == f"it never stopped asking for URLs like {HOME}/tick/4"


def test_a_page_may_take_only_so_much_memory(visit):
    seen = visit(script("const kept = new Uint8Array(8e8).fill(1); for (;;);"))
    assert seen.problem == "it took more than 700 MB of memory (fetch.page_megabytes)"
    assert visit(GOOD).problem is None


@pytest.mark.parametrize("victim", ["--type=renderer", "--remote-debugging-pipe", "run-driver"])
def test_a_crash_costs_one_page(victim):
    others = set(psutil.Process().children(recursive=True))

    async def crash(request):
        for process in set(psutil.Process().children(recursive=True)) - others:
            with suppress(psutil.Error):
                if victim in " ".join(process.cmdline()):
                    process.kill()
        await asyncio.Event().wait()

    with visiting() as visit:
        assert visit(script("fetch('/crash')", crash=crash)).problem == "it crashed the browser"
        assert visit(GOOD).text.endswith("The end")


def test_a_failed_answer_or_a_cancelled_visit_leaves_nothing_running():
    async def run():
        asked = asyncio.Event()

        async def never(request):
            asked.set()
            await asyncio.Event().wait()

        async def fail(request):
            await asked.wait()
            raise LocalError("The proxy is down.")

        with pytest.raises(LocalError):
            await browsers.visit(HOME, script("fetch('/never'); fetch('/fail')", never=never, fail=fail))
        asked.clear()
        visit = asyncio.create_task(browsers.visit(HOME, script("fetch('/never')", never=never)))
        await asked.wait()
        visit.cancel()
        await asyncio.wait([visit])
        assert visit.cancelled() and len(asyncio.all_tasks()) == 1
        await browsers.close()

    others, browsers = set(psutil.Process().children(recursive=True)), new_browsers()
    asyncio.run(run())
    assert not living(set(psutil.Process().children(recursive=True)) - others)


def test_a_browser_that_cannot_start_says_why_and_is_tried_once(tmp_path):
    broken = tmp_path / "chrome"
    broken.write_text(f"#!/bin/sh\necho >> {tmp_path}/tries\necho 'libnss3.so: cannot open' >&2\nexit 127\n")
    broken.chmod(0o755)
    browsers = Browsers(broken, FetchSettings(), "Tester")
    for _ in range(2):
        with pytest.raises(BrowserUnavailable, match=r"could not be started \(libnss3.so: cannot open\)"):
            asyncio.run(browsers.visit(HOME, GOOD))
    asyncio.run(browsers.close())
    assert (tmp_path / "tries").read_text() == "\n"


COMMAND = """
import asyncio, contextlib
from support.visits import Web, visiting

async def looping(request):
    print("looping", flush=True)

with contextlib.suppress(KeyboardInterrupt), visiting() as visit:
    visit(Web({"/": "<script>const x = new XMLHttpRequest; x.open('GET', '/x', false);"
                    "try { x.send() } finally { for (;;); }</script>", "/x": looping}))
"""


def living(processes):
    def lives(process):
        with suppress(psutil.NoSuchProcess):
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE

    deadline = time.monotonic() + 60
    while (left := list(filter(lives, processes))) and time.monotonic() < deadline:
        time.sleep(0.1)
    return left


@pytest.mark.parametrize(
    ("send", "number"), [(os.kill, signal.SIGKILL), (os.killpg, signal.SIGKILL), (os.killpg, signal.SIGINT)]
)
def test_no_process_outlives_a_killed_command(send, number):
    new_browsers()  # skips the test if there is no browser
    with (
        TemporaryDirectory() as temporary,  # Chromium's socket needs a short path
        subprocess.Popen(
            [sys.executable, "-c", COMMAND],
            cwd=Path(__file__).parents[2],
            env=os.environ | {"TMPDIR": temporary},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
        ) as command,
    ):
        assert command.stdout.readline() == b"looping\n"
        started = psutil.Process(command.pid).children(recursive=True)
        send(command.pid, number)
        assert len(started) > 2 and not living(started)
        assert command.communicate() == (b"", b"")
        if (send, number) != (os.killpg, signal.SIGKILL):  # the driver lived to tidy up
            assert not list(Path(temporary).iterdir())
