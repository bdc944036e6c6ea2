"""What Seedloft writes, in other people's tools."""

import subprocess
import time
from zipfile import ZipFile

import pytest

from seedloft.cli.demo import story
from seedloft.cli.demo.pages import web_pages
from seedloft.stages.capture import capture
from seedloft.stages.decide import add_seeds
from seedloft.stages.harvest import harvest
from support.browser import chromium
from support.collections import column, new_collection
from support.replay import check_warcs, pywb, replaywebpage, tool, validate_wacz
from support.server import Reply, Site
from support.wacz import Packed

BLOG, POST = next((blog, post) for blog in story.blogs() for post in blog.posts if post.picture)
URL = BLOG.link(POST)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A captured seed, and a demo blog harvested three times to get both kinds of revisit; and their WACZ."""
    tool("wayback")
    folder = tmp_path_factory.mktemp("replay")
    collection = new_collection(folder / "c")
    with Site() as web, pytest.MonkeyPatch.context() as patch:
        for name in ("http_proxy", "https_proxy"):
            patch.setenv(name, web.origin)
        for url, page in web_pages(story.news(), [BLOG]).items():
            headers = {"Location": page.location} if page.location else {}
            web.pages[url] = Reply(page.text, page.status, headers, f"{page.content_type}; charset=utf-8")
        web.pages["http://seed.example/"] = "<title>A seed</title><p>Some words."
        add_seeds(collection, ["http://seed.example/"])
        capture(collection)
        for web.etags in (True, True, False):
            time.sleep(1 - time.time() % 1)  # replay tells captures apart by the second
            harvest(collection, [BLOG.url], full=True)
    (folder / "all.wacz").write_bytes(Packed(collection).bytes)
    with ZipFile(folder / "all.wacz") as wacz:
        wacz.extractall(folder / "unpacked")
    return folder


@pytest.fixture(scope="module")
def browser():
    with chromium() as opened:
        yield opened


@pytest.fixture(scope="module")
def moments(folder):
    """The timestamps of the post's response, its 304 revisit and its identical-payload revisit."""
    rows = "FROM captures WHERE url = ? ORDER BY fetched_at"
    kinds = column(folder / "c", f"SELECT record_type || ' ' || status {rows}", URL)
    assert kinds == ["response 200", "revisit 304", "revisit 200"]
    return column(folder / "c", f"SELECT strftime(fetched_at AT TIME ZONE 'UTC', '%Y%m%d%H%M%S') {rows}", URL)


def assert_replays(browser, replay_url):
    """In a new context each time, so that no cache can stand in for the archive."""
    context, asked, results = browser.new_context(), set(), {}
    server = "/".join(replay_url.split("/")[:3])

    def stay_on_the_server(route):
        route.continue_() if route.request.url.startswith(f"{server}/") else route.abort()

    context.route("**", stay_on_the_server)
    page = context.new_page()
    page.on("request", lambda request: asked.add(request.url))
    page.on("response", lambda response: results.setdefault(response.url, response.status))
    page.on("requestfailed", lambda request: results.setdefault(request.url, request.failure))

    def of_the_page():
        """The statuses of the archived page's requests, without the replay tool's own files."""
        return {one: results.get(one) for one in asked if "_/http" in one or not one.startswith(server)}

    def is_over():
        has_banner = any(one.endswith("/banner.svg") for one in asked)  # the style sheet asks for it
        statuses = set(of_the_page().values())
        return statuses - {200, None} or (has_banner and None not in statuses)

    page.goto(replay_url, wait_until="commit", timeout=120_000)
    deadline = time.monotonic() + 120
    while not is_over():
        assert time.monotonic() < deadline, of_the_page()
        page.wait_for_timeout(100)
    assert set(of_the_page().values()) <= {200, None}, of_the_page()
    [frame] = [frame for frame in page.frames if frame.url.endswith(f"mp_/{URL}")]
    frame.wait_for_function("document.readyState === 'complete'", timeout=120_000)
    assert POST.title in frame.inner_text("body") and POST.text[:20] in frame.inner_text("body")
    widths = frame.evaluate("[...document.images].map(image => [image.alt, image.naturalWidth])")
    assert all(width for _, width in widths) and POST.picture in dict(widths)
    assert frame.evaluate("document.querySelector('link[rel=stylesheet]').sheet.cssRules.length")
    assert set(of_the_page().values()) == {200}, of_the_page()
    context.close()


def test_pywb_replays_each_capture_of_a_post_from_the_collections_folders(folder, moments, browser):
    with pywb(folder / "c" / "index", folder / "c" / "warc", folder / "pywb") as replay:
        for moment in moments:
            assert_replays(browser, f"{replay}/{moment}/{URL}")


def test_pywb_replays_a_post_from_the_waczs_records_with_an_index_of_its_own_making(folder, moments, browser):
    archive, index = folder / "unpacked" / "archive", folder / "index"
    index.mkdir()
    subprocess.run([tool("cdx-indexer"), "-sj", "-o", index / "all.cdxj", archive], check=True, timeout=300)
    with pywb(index, archive, folder / "pywb-wacz") as replay:
        for moment in moments[1:]:
            assert_replays(browser, f"{replay}/{moment}/{URL}")


def test_replaywebpage_replays_a_posts_revisits_from_the_wacz(folder, moments, browser, site):
    replay_url = replaywebpage(site, folder / "all.wacz")
    for moment in moments[1:]:
        assert_replays(browser, replay_url(moment, URL))


def test_the_validators_accept_the_warcs_and_the_wacz(folder):
    check_warcs(*folder.glob("c/warc/*"), folder / "unpacked/archive/data.warc.gz")
    validate_wacz(folder / "all.wacz")
