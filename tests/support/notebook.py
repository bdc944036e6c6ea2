"""The review notebook in a real Chromium, started by the real command."""

import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import expect

from support.browser import chromium

PATIENCE = 180  # seconds
expect.set_options(timeout=PATIENCE * 1000)


@contextmanager
def notebook(collection, *options):
    """The page, which may ask for nothing beyond its own server and meet no error."""
    command = [Path(sys.executable).with_name("seedloft"), "review", collection, "--no-browser", *options]
    with chromium() as browser, subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            page = browser.new_context(viewport={"width": 1400, "height": 900}).new_page()
            asked, errors = [], []
            page.set_default_timeout(PATIENCE * 1000)
            page.on("request", lambda request: asked.append(request.url))
            page.on("websocket", lambda socket: asked.append(socket.url))
            page.on("pageerror", lambda error: errors.append(error.stack or error.message))
            page.goto(address := server.stdout.readline().strip())
            page.server = server  # for a test to stop
            yield page
            assert server.poll() is not None or not errors, errors  # without its server a page meets some
        finally:
            server.terminate()
    assert urlsplit(address).hostname == "127.0.0.1"
    assert {urlsplit(url).netloc for url in asked} - {""} == {urlsplit(address).netloc}
    assert server.returncode == 0
