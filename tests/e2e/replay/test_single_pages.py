"""What the notebook's “View archived” is given for each kind of page."""

import gzip
import shutil
import socket
import time
from io import BytesIO
from urllib.parse import urlencode, urlsplit
from zipfile import ZipFile

import pytest

from seedloft import capture, decide, harvest, import_archives, qa, score, withhold
from seedloft.core.errors import UsageError
from seedloft.core.folder import Folder
from seedloft.core.settings.file import update_settings
from seedloft.curate.replay import replaying
from seedloft.curate.review.archived import replay_address
from seedloft.curate.review.launch import REPLAY_PORT_VARIABLE, serving
from support.blogs import Blog, Entry, prose
from support.collections import column, new_collection, share, sql
from support.pdfs import pdf
from support.replay import ask, viewer_folder, viewer_options
from support.server import Reply, Site, redirect
from support.wacz import Packed
from support.warcs import response
from support.web_archive import ARCHIVE, be_an_archive

NEWS, BLOG = "http://news.example/", "http://weir.example/"
SHORT, DEAD, SHUT = "http://short.example/1", "http://gone.example/story", "http://shut.example/private/a"
SAID = "The otters under the mill were never counted by anybody from the county"


def story(name):
    return f"<title>{name}</title><h1>{name}</h1><p>{prose(name, 150)}</p><img src=/{name}.png>"


def picture(name):
    return Reply(f"pixels of {name}", content_type="image/png")


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    settings = {"capture__recover_dead": True, "capture__recover_from": ARCHIVE}
    path = tmp_path_factory.mktemp("pages") / "c"
    collection = new_collection(path, replay__viewer=str(viewer_folder()), **settings)
    with Site() as web, pytest.MonkeyPatch.context() as patch:
        patch.setenv("http_proxy", web.origin)
        be_an_archive(web, {DEAD: {"20231115000000": Reply(story("recovered"))}})
        for name in ("scored", "rejected", "moved"):
            web.pages |= {NEWS + name: story(name), f"{NEWS}{name}.png": picture(name)}
        web.pages |= {
            SHORT: redirect(f"{NEWS}moved"),
            f"{NEWS}report.pdf": Reply(pdf("Flood report"), content_type="application/pdf"),
            f"{NEWS}lost": Reply("<h1>We have mislaid it</h1>", 404),
            "http://shut.example/robots.txt": Reply("User-agent: *\nDisallow: /", content_type="text/plain"),
        }
        share(
            collection,
            *(NEWS + name for name in ("scored", "rejected", "report.pdf", "lost")),
            SHORT,
            DEAD,
            SHUT,
        )
        score(collection)
        decide(collection, "reject", [f"{NEWS}rejected"])
        decide(collection, "accept", [SHORT, DEAD])
        capture(collection)

        blog = Blog(web, posts=6)
        for entry in blog.entries:
            entry.body += f"<p><img src=/{entry.number}.png></p>"
            entry.comments = [("Ada Quill", f"{SAID} {entry.number}."), ("Bo", prose(entry.slug, 20))]
            web.pages[f"{BLOG}{entry.number}.png"] = picture(entry.number)
        del web.pages[f"{BLOG}1.png"]
        pageless = [
            blog.item(Entry(number, "", f"Aside {number}", prose(url)), url, url)
            for number, url in enumerate((f"{BLOG}#aside", "http://elsewhere.example/linked"))
        ]
        for _ in range(2):
            blog.publish()
            web.pages[blog.urls[0]] = Reply(status=404)
            items = [*map(blog.item, blog.entries[:4]), *pageless]
            web.pages[f"{BLOG}feed/"] = blog.feed([], items=items)
            harvest(collection, [blog.home])
            blog.entries[1].body += "<p>Corrected since.</p>"
            time.sleep(1)  # a link names a capture to the second
    return collection, blog


@pytest.fixture
def copy(made, tmp_path):
    return shutil.copytree(made[0], tmp_path / "c")


def link(collection, url, **more):
    return f"{replay_address(Folder(collection))}&{urlencode({'url': url, **more})}"


class Opened:
    def __init__(self, collection, url, **more):
        first = ask(address := link(collection, url, **more))
        assert first.status == 302, first.body
        viewer = urlsplit(first.headers["Location"])
        self.frame = ask(address, f"{viewer.path}?{viewer.query}").body.decode()
        self.options = viewer_options(address)
        self.url, self.source = self.options["url"], self.options["source"]
        with ZipFile(BytesIO(ask(self.source).body)) as wacz:
            self.warc = gzip.decompress(wacz.read("archive/data.warc.gz")).decode("latin-1")


def refusal(collection, url, **more):
    answer = ask(link(collection, url, **more))
    assert answer.status >= 400
    return answer.body.decode()


def test_a_seed_is_shown_whatever_was_decided_and_says_what_it_lacks(made):
    collection = made[0]
    for name in ("scored", "rejected"):
        opened = Opened(collection, f"https://www.news.example/{name}/?utm_source=x")
        assert opened.url == NEWS + name and prose(name, 150) in opened.warc
        assert "only to rank it" in opened.frame and "pixels" not in opened.warc
        assert NEWS + name not in Packed(collection).urls
    for url in (SHORT, f"{NEWS}moved"):
        opened = Opened(collection, url)
        assert opened.url == f"{NEWS}moved" and "pixels of moved" in opened.warc
        assert 'role="note"' not in opened.frame
    report, lost, dead = (Opened(collection, url) for url in (f"{NEWS}report.pdf", f"{NEWS}lost", DEAD))
    assert "%PDF" in report.warc and 'role="note"' not in report.frame
    assert "We have mislaid it" in lost.warc and "HTTP 404" in lost.frame
    assert prose("recovered", 150) in dead.warc and "came from a web archive" in dead.frame
    for url in (SHUT, f"{NEWS}never"):
        assert "is not held" in (said := refusal(collection, url)) and "<code>" not in said


def test_a_post_comes_with_only_its_own_files_and_in_the_version_asked_for(made):
    collection, blog = made
    url = blog.urls[1]
    current = Opened(collection, url)
    assert "Corrected since" in current.warc and "pixels of 4" in current.warc
    assert "pixels of 3" not in current.warc and prose(3) not in current.warc
    times = (
        "SELECT strftime(fetched_at, '%Y%m%d%H%M%S') FROM blog_post_versions WHERE url = ? ORDER BY version"
    )
    versions = [Opened(collection, url, at=at).warc for at in column(collection, times, url)]
    assert [(prose(4) in warc, "Corrected since" in warc) for warc in versions] == [
        (True, False),
        (True, True),
    ]
    assert "is not a time" in refusal(collection, url, at="yesterday")


def test_a_post_that_only_the_feed_gave_is_shown_as_text(made):
    collection, blog = made
    page = ask(link(collection, blog.urls[0])).body.decode()
    assert "feed gave it" in page and blog.entries[0].title in page and prose(5) in page
    for url in (f"{BLOG}#aside", "http://elsewhere.example/linked"):
        assert prose(url) in ask(link(collection, url)).body.decode()


def test_the_text_from_a_feed_names_nothing_withheld(collection, web):
    blog = Blog(web, posts=3)
    blog.entries[0].body += f"<p>See {blog.urls[1]} too.</p>"
    blog.publish()
    web.pages[blog.urls[0]] = Reply(status=404)
    harvest(collection, [blog.home])
    assert blog.urls[1] in ask(link(collection, blog.urls[0])).body.decode()
    withhold(collection, [blog.urls[1]], reason="asked")
    page = ask(link(collection, blog.urls[0])).body.decode()
    assert prose(2) in page and blog.entries[1].slug not in page


def test_an_open_page_outlasts_decisions_and_a_patch_shows_at_the_next_click(made, copy, web):
    url = made[1].urls[4]
    before = Opened(copy, url)
    assert "pixels of 1" not in before.warc
    decide(copy, "accept", [f"{NEWS}scored"])
    web.pages[f"{BLOG}1.png"] = picture(1)
    qa(copy, [url], patch=True)
    after = Opened(copy, url)
    assert "pixels of 1" in after.warc and "HTTP/1.1 404" not in after.warc
    assert [ask(each.source).status for each in (before, after)] == [200, 200]


def test_nothing_withheld_is_shown_even_if_it_was_open(made, copy):
    blog = made[1]
    hidden, other = blog.entries[2], blog.entries[3]
    was_open = Opened(copy, blog.url(hidden))
    assert SAID in was_open.warc and "pixels of 3" in Opened(copy, f"{BLOG}3.png").warc
    withhold(copy, [blog.url(hidden), blog.urls[0], f"{NEWS}moved", f"{BLOG}2.png"], reason="asked")
    withhold(copy, [BLOG], commenter="Ada Quill", reason="asked")
    assert ask(was_open.source).status == 404
    for url in (blog.url(hidden), blog.urls[0], SHORT):
        assert "is withheld" in (said := refusal(copy, url)) and prose(5) not in said
    for url in (f"{BLOG}feed/", f"{BLOG}3.png"):
        assert "is withheld" in refusal(copy, url)
    warc = Opened(copy, blog.url(other)).warc
    assert prose(other.slug, 20) in warc and SAID not in warc and "pixels of 2" not in warc
    home = Opened(copy, BLOG).warc
    assert blog.entries[1].title in home and hidden.title not in home and hidden.slug not in home


def test_without_the_key_nothing_is_shown(made):
    collection, blog = made
    home = replay_address(Folder(collection)).partition("?")[0]
    opened = Opened(collection, f"{NEWS}scored")
    keyless = {
        name: value for name, value in opened.options.items() if name not in ("key", "url", "ts", "view")
    }
    for query in ({}, {"url": blog.urls[1]}, {"url": blog.urls[0], "key": "guess"}, keyless):
        for path in ("", "replay/view"):
            assert ask(f"{home}{path}?{urlencode(query)}").status == 403
    assert ask(f"{home}elsewhere?{urlencode({'url': BLOG})}").status == 404


def test_the_command_gives_a_reader_with_no_key_only_what_an_export_has(made):
    collection, blog = made
    with replaying(collection, f"{NEWS}scored") as replay:
        home = replay.address().partition("?")[0]
        assert ask(f"{home}?url={blog.urls[1]}").status == 302
        for url in (f"{NEWS}scored", blog.urls[0]):
            assert b"is not held" in ask(f"{home}?url={url}").body
        name = viewer_options(replay.address(f"{NEWS}scored"))["customColl"]
        assert ask(f"{home}replay/view?customColl={name}").status == 403


def test_an_imported_page_comes_with_files_that_no_table_ties_to_it(copy, tmp_path):
    page, data = "http://other.example/", Reply('"asked for by a script"', content_type="application/json")
    (tmp_path / "other.warc").write_bytes(response(page, story("other")) + response(f"{page}data", data))
    import_archives(copy, [tmp_path / "other.warc"])
    first = Opened(copy, page)
    assert "asked for by a script" in first.warc
    decide(copy, "reject", [f"{NEWS}scored"])
    assert Opened(copy, page).source == first.source


def test_a_damaged_record_is_named_and_other_pages_still_open(copy):
    place = "SELECT warc_file, warc_offset + warc_length // 2 FROM captures WHERE url = ?"
    [(name, offset)] = sql(copy, place, f"{NEWS}scored")
    (path := copy / "warc" / name).chmod(0o644)
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(b"damage")
    assert f"{name} is missing or damaged" in refusal(copy, f"{NEWS}scored")
    assert prose("rejected", 150) in Opened(copy, f"{NEWS}rejected").warc


def test_a_missing_viewer_is_explained_and_sought_again(copy):
    update_settings(Folder(copy), {"replay.viewer": "viewer"})
    assert "Save ui.js and sw.js" in refusal(copy, f"{NEWS}scored")
    (copy / "viewer").symlink_to(viewer_folder())
    assert Opened(copy, f"{NEWS}scored")


def test_it_starts_once_and_takes_another_port_if_its_own_is_in_use(copy, monkeypatch, caplog):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        monkeypatch.setenv(REPLAY_PORT_VARIABLE, str(port := taken.getsockname()[1]))
        address = replay_address(Folder(copy))
        for asked, fault in (({}, "leave --replay-port out"), ({"port": port}, "must differ")):
            with pytest.raises(UsageError, match=fault), serving(copy, replay_port=port, **asked):
                pass
    assert urlsplit(address).port != port and f"port {port}" in caplog.text
    assert replay_address(Folder(copy)) == address and Opened(copy, f"{NEWS}scored")
