"""Blogs that scripts draw, harvested and then read through `seedloft replay`."""

import gzip
import shutil
from urllib.parse import quote

import pytest

from seedloft.stages.events.exports import WaczEvent
from seedloft.stages.harvest import harvest
from seedloft.stages.withhold import withhold
from support.browser import browser_allowed, chromium
from support.collections import new_collection
from support.replay import Reader, check_warcs, replay_command, validate_wacz, viewer_folder
from support.routed_blogs import JsonBlog, MarkdownBlog
from support.server import Site
from support.wacz import Packed


@pytest.fixture(scope="module")
def harvested(tmp_path_factory):
    """The blogs' server is gone by the time of the replay."""
    collection = new_collection(tmp_path_factory.mktemp("drawn") / "c", replay__viewer=str(viewer_folder()))
    with Site() as web, browser_allowed(), pytest.MonkeyPatch.context() as patch:
        patch.setenv("http_proxy", web.origin)
        blogs = JsonBlog(web), MarkdownBlog(web)
        assert not harvest(collection, [blog.home for blog in blogs]).failures
    return collection, *blogs


@pytest.fixture(scope="module")
def browser(harvested):
    with chromium() as opened:
        yield opened


def test_posts_are_read_with_no_missing_request(harvested, browser):
    collection, with_json, with_markdown = harvested
    routed = with_markdown.posts[0]
    with (
        replay_command(collection, routed["url"].removeprefix("http://")) as command,
        browser.new_context() as context,
    ):
        reader = Reader(context)
        reader.page.goto(command.address)
        reader.sees(routed["text"])
        reader.page.goto(command.address.partition("&")[0])
        reader.listed(with_json.posts[1]["title"]).click()
        reader.sees(with_json.comments[with_json.posts[1]["slug"]][0]["text"])
        for blog in (with_json, with_markdown):
            post = blog.posts[2]
            reader.page.goto(f"{command.address.partition('&')[0]}&url={quote(blog.home)}")
            reader.archived.get_by_role("link", name=post["title"]).click()
            reader.sees(post["text"])
            assert reader.picture_widths() == [40]
    assert reader.missing == [with_json.posts[1]["url"]]  # its status was 404 on the live web too


def test_the_wacz_lists_the_posts_and_leaves_out_the_rendered_pages(harvested, tmp_path):
    packed = Packed(harvested[0])
    texts = {page["url"]: page.get("text") for page in packed.pages}
    assert all(texts[post["url"]] == post["text"] for blog in harvested[1:] for post in blog.posts)
    assert not packed.of_type("conversion", "resource")
    (tmp_path / "all.wacz").write_bytes(packed.bytes)
    validate_wacz(tmp_path / "all.wacz")
    check_warcs(*harvested[0].glob("warc/*"))


def test_what_is_withheld_is_in_no_data_and_the_other_posts_still_replay(harvested, browser, tmp_path):
    collection, with_json, with_markdown = shutil.copytree(harvested[0], tmp_path / "c"), *harvested[1:]
    hidden, shown = [with_json.posts[0], with_markdown.posts[0]], with_json.posts[1]
    withhold(collection, [post["url"] for post in hidden], reason="asked")
    withhold(collection, [with_json.home], commenter="Ada", reason="asked")
    packed = Packed(collection)
    everything = gzip.decompress(packed.warc).decode() + str(packed.pages)
    for post in hidden:
        assert not [
            part for part in (post["title"], post["text"][:60], post["text"][-60:]) if part in everything
        ]
    assert with_markdown.posts[0]["picture"] not in packed.urls
    assert not [ada for ada, _ in with_json.comments.values() if ada["text"] in everything]
    assert with_json.comments[hidden[0]["slug"]][1]["text"] not in everything
    [prefetched] = packed.outcome.of(WaczEvent.NOT_REDACTED, WaczEvent.DATA_LEFT_OUT)
    assert prefetched.lines[0].endswith(f": {with_json.home}api/{hidden[0]['slug']}.json")
    with replay_command(collection, shown["url"]) as command, browser.new_context() as context:
        reader = Reader(context)
        reader.page.goto(command.address)
        reader.sees(shown["text"])
        reader.sees(with_json.comments[shown["slug"]][1]["text"])
    assert reader.missing == [shown["url"]]
