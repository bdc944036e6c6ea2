"""A recovered blog in replay, in `qa`, under a takedown, and in what readers are shown."""

import json
from urllib.request import ProxyHandler, build_opener

import pytest

from seedloft.core.folder import Folder
from seedloft.curate.exports import export
from seedloft.curate.report import report
from seedloft.stages.events.qa import QaEvent
from seedloft.stages.harvest import harvest
from seedloft.stages.importing import import_archives
from seedloft.stages.qa import qa
from seedloft.stages.status import status
from seedloft.stages.wacz.lookup import FeedPost, find_page
from seedloft.stages.withhold import withhold
from support.blogs import Blog, prose
from support.collections import column
from support.desk import ask
from support.replay import pywb, validate_wacz
from support.server import Reply
from support.wacz import Packed
from support.web_archive import ARCHIVE, WebArchive
from support.xml_exports import wxr, wxr_item

HOME = "http://weir.example/"
HERON, MISSING = f"{HOME}heron.gif", f"{HOME}otter.gif"
PARKER = "<title>weir.example</title><h1>This domain is for sale</h1>"
THEN = "20210301120000"


def recover(collection, web):
    """A blog that was found parked, and was then recovered. Gives its posts' URLs."""
    blog, archive = Blog(web, HOME, posts=4), WebArchive(web)
    blog.entries[0].body += f'<img src="{HERON}"><img src="{MISSING}">'
    blog.entries[1].body += "<script>new Image().src = '/re' + 'ed.gif'</script>"
    blog.publish()
    web.pages[HERON] = Reply("GIF89a", content_type="image/gif")
    archive.snapshot("2021-03")
    archive.take_down(Reply(PARKER))
    assert harvest(collection, [HOME]).failures
    assert not harvest(collection, [HOME], recover_from=ARCHIVE, render="never").failures
    return blog.urls


@pytest.fixture
def posts(build_once):
    return build_once(recover)


def offered(packed, url):
    lines = (line.split(" ", 2) for line in packed.index)
    return [stamp for _, stamp, fields in lines if json.loads(fields)["url"] == url]


def test_the_copy_opens_and_not_the_parkers_page(collection, posts, tmp_path, monkeypatch):
    packed = Packed(collection)
    listed = {page["url"]: (page["ts"], page["recovered_from"]) for page in packed.pages}
    assert listed == {url: ("2021-03-01T12:00:00Z", f"{ARCHIVE}/{THEN}id_/{url}") for url in (HOME, *posts)}
    assert [offered(packed, url) for url in (HOME, HERON, f"{HOME}feed/")] == [[THEN]] * 3
    assert find_page(Folder(collection), HOME).timestamp == THEN
    (wacz := tmp_path / "all.wacz").write_bytes(packed.bytes)
    validate_wacz(wacz)
    monkeypatch.delenv("HTTP_PROXY")  # pywb talks to itself by HTTP
    with pywb(collection / "index", collection / "warc", tmp_path / "pywb") as replay:
        home, heron = (build_opener(ProxyHandler({})).open(f"{replay}/{THEN}id_/{u}") for u in (HOME, HERON))
        assert home.headers["Memento-Datetime"] == "Mon, 01 Mar 2021 12:00:00 GMT"
        assert b"Weir notes" in home.read() and heron.read() == b"GIF89a"


def test_a_patch_asks_the_parker_for_nothing(collection, web, posts):
    web.hits.clear()
    assert qa(collection, patch=True).of(QaEvent.RECOVERED)
    assert web.asked == []


@pytest.mark.usefixtures("with_browser")
def test_qa_opens_the_copies_in_a_browser(collection, web, posts):
    harvest(collection, [HOME])  # the parker's page is the latest again
    web.hits.clear()
    lacking = "SELECT coalesce(url, page) FROM gaps WHERE matters ORDER BY url"
    assert column(collection, lacking) == [MISSING, posts[1]]
    qa(collection)
    assert column(collection, lacking) == [MISSING, f"{HOME}reed.gif"]
    assert web.asked == []


def test_a_takedown_covers_the_copies(collection, posts):
    withhold(collection, [posts[0]], reason="asked")
    packed = Packed(collection)
    assert posts[1] in packed.urls and packed.urls.isdisjoint({posts[0], HERON, f"{HOME}feed/"})
    assert posts[0] not in json.dumps(packed.pages)


def test_nobody_takes_a_copy_for_a_capture(collection, posts, tmp_path):
    told, source = "4 posts recovered from a web archive", f"{ARCHIVE}/{THEN}id_/{posts[0]}"
    report(collection, tmp_path / "report.html")
    export(collection, "posts", tmp_path / "posts.csv")
    assert told in "\n".join(status(collection).summary)
    assert told in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert source in (tmp_path / "posts.csv").read_text(encoding="utf-8")
    assert source in ask("Blogs", Folder(collection), "show", post=posts[0]).html


def test_an_exports_records_stay_out_of_a_wacz(collection, posts):
    site, only = HOME.rstrip("/"), f"{HOME}post-9/"
    items = wxr_item(1, prose("longer", 300), link=posts[2], site=site), wxr_item(9, "Unseen", site=site)
    (file := collection.parent / "weir.xml").write_text(wxr(*items, site=site))
    import_archives(collection, [file])
    packed = Packed(collection)
    assert not packed.of_type("resource") and {page["url"] for page in packed.pages} == {HOME, *posts}
    assert b"urn:export" not in b"".join(path.read_bytes() for path in (collection / "index").iterdir())
    assert find_page(Folder(collection), posts[2]).timestamp == THEN
    assert find_page(Folder(collection), only) == FeedPost("Post 9", "Unseen")
