"""What Seedloft writes, in other people's tools."""

import shutil
import subprocess
import sys
import time
from pathlib import Path
from zipfile import ZipFile

import pytest

from seedloft.cli.demo import proxy, story
from seedloft.cli.demo.pages import web_pages
from seedloft.core.folder import Folder
from seedloft.core.settings.file import update_settings
from seedloft.stages.harvest import harvest
from support.browser import chromium
from support.collections import column
from support.replay import check_warcs, pywb, replaywebpage, tool, validate_wacz

pytestmark = pytest.mark.slow


def seedloft(*arguments):
    command = [Path(sys.executable).with_name("seedloft"), *arguments]
    done = subprocess.run(command, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr


def ignoring_validators(handler, answer=proxy._Handler.do_GET):
    del handler.headers["If-None-Match"]
    answer(handler)


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    """The demo's collection; and a copy that was harvested again, with both kinds of revisit."""
    tool("wayback")
    folder = tmp_path_factory.mktemp("replay")
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("PREFECT_API_URL", raising=False)
        patch.setenv("PREFECT_HOME", str(folder / "prefect"))
        seedloft("demo", folder / "before")
    after = shutil.copytree(folder / "before", folder / "after")
    update_settings(Folder(after), {"fetch.workers": 1})
    pages = web_pages(story.news(), story.blogs())
    with proxy.serving(pages), pytest.MonkeyPatch.context() as patch:
        for _ in range(2):
            time.sleep(1)  # replay tells captures apart by the second
            harvest(after, full=True, delay=0)
            patch.setattr(proxy._Handler, "do_GET", ignoring_validators)
    seedloft("export", after, "wacz", "-o", folder / "demo.wacz")
    with ZipFile(folder / "demo.wacz") as wacz:
        wacz.extractall(folder / "unpacked")
    return folder


@pytest.fixture(scope="module")
def browser():
    with chromium() as opened:
        yield opened


def illustrated_post():
    return next((blog.link(post), post) for blog in story.blogs() for post in blog.posts if post.picture)


def moments(collection, url):
    """Those of the last response and of the two revisits, if there are any."""
    query = "SELECT strftime(fetched_at AT TIME ZONE 'UTC', '%Y%m%d%H%M%S') FROM captures WHERE url = ?"
    return sorted(column(collection, query, url))[-3:]


def assert_replays(browser, address, url, post):
    """In a new context each time, so that no cache can stand in for the archive."""
    context, asked, answers = browser.new_context(), set(), {}
    server = "/".join(address.split("/")[:3])

    def stay_on_the_server(route):
        route.continue_() if route.request.url.startswith(f"{server}/") else route.abort()

    context.route("**", stay_on_the_server)
    page = context.new_page()
    page.on("request", lambda request: asked.add(request.url))
    page.on("response", lambda answer: answers.setdefault(answer.url, answer.status))
    page.on("requestfailed", lambda request: answers.setdefault(request.url, request.failure))

    def of_the_page():
        """As against the replay tool's own files."""
        return {one: answers.get(one) for one in asked if "_/http" in one or not one.startswith(server)}

    def is_over():
        has_banner = any(one.endswith("/banner.svg") for one in asked)  # the style sheet asks for it
        statuses = set(of_the_page().values())
        return statuses - {200, None} or (has_banner and None not in statuses)

    page.goto(address, wait_until="commit", timeout=120_000)
    deadline = time.monotonic() + 120
    while not is_over():
        assert time.monotonic() < deadline, of_the_page()
        page.wait_for_timeout(100)
    assert set(of_the_page().values()) <= {200, None}, of_the_page()
    [frame] = [frame for frame in page.frames if frame.url.endswith(f"mp_/{url}")]
    frame.wait_for_function("document.readyState === 'complete'", timeout=120_000)
    assert post.title in frame.inner_text("body") and post.text[:20] in frame.inner_text("body")
    widths = frame.evaluate("[...document.images].map(image => [image.alt, image.naturalWidth])")
    assert all(width for _, width in widths) and post.picture in dict(widths)
    assert frame.evaluate("document.querySelector('link[rel=stylesheet]').sheet.cssRules.length")
    assert set(of_the_page().values()) == {200}, of_the_page()
    context.close()


@pytest.mark.parametrize(("name", "revisits"), [("before", []), ("after", [304, 200])])
def test_pywb_replays_each_capture_of_a_post_from_the_collections_folders(demo, browser, name, revisits):
    collection, (url, post) = demo / name, illustrated_post()
    query = "SELECT status FROM captures WHERE url = ? AND record_type = 'revisit' ORDER BY fetched_at"
    assert column(collection, query, url) == revisits
    with pywb(collection / "index", collection / "warc", demo / f"pywb-{name}") as replay:
        for moment in moments(collection, url):
            assert_replays(browser, f"{replay}/{moment}/{url}", url, post)


def test_pywb_replays_a_post_from_the_waczs_records_with_an_index_of_its_own_making(demo, browser):
    archive, index = demo / "unpacked" / "archive", demo / "index"
    index.mkdir()
    subprocess.run([tool("cdx-indexer"), "-sj", "-o", index / "all.cdxj", archive], check=True, timeout=300)
    url, post = illustrated_post()
    with pywb(index, archive, demo / "pywb-wacz") as replay:
        for moment in moments(demo / "after", url)[1:]:
            assert_replays(browser, f"{replay}/{moment}/{url}", url, post)


def test_replaywebpage_replays_a_posts_revisits_from_the_wacz(demo, browser, site):
    address = replaywebpage(site, demo / "demo.wacz")
    url, post = illustrated_post()
    for moment in moments(demo / "after", url)[1:]:
        assert_replays(browser, address(moment, url), url, post)


def test_the_validators_accept_the_demos_warcs_and_its_wacz(demo):
    check_warcs(*(demo / "after" / "warc").iterdir(), demo / "unpacked" / "archive" / "data.warc.gz")
    validate_wacz(demo / "demo.wacz")
