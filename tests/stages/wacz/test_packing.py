import gzip
import json
import shutil
from hashlib import sha256
from zipfile import ZIP_STORED

import pytest

from seedloft.core.errors import StorageError, UsageError
from seedloft.curate.exports import post_rows
from seedloft.stages.capture import capture
from seedloft.stages.decide import decide
from seedloft.stages.harvest import harvest
from seedloft.stages.importing import import_archives
from seedloft.stages.score import score
from seedloft.stages.withhold import withhold
from support.blogs import Blog, prose
from support.collections import new_collection, share
from support.server import Reply, Site, redirect
from support.wacz import Packed
from support.warcs import base32, by_record, head, record, response

NEWS = "http://news.example/"
SHORT = "http://short.example/x"


def story(name):
    return (
        f'<title>The {name} story</title><link rel="stylesheet" href="/site.css">'
        f'<article><h1>The {name} story</h1><p>{prose(name)}</p><img src="/{name}.png"></article>'
    )


@pytest.fixture(scope="module")
def archived(tmp_path_factory):
    """Accepted, rejected and undecided seeds, and a blog that was harvested three times."""
    collection = new_collection(tmp_path_factory.mktemp("wacz") / "c", "river")
    with Site() as web, pytest.MonkeyPatch.context() as patch:
        for name in ("http_proxy", "HTTP_PROXY"):
            patch.setenv(name, web.origin)
        for name in ("kept", "regretted", "scored", "late"):
            web.pages[NEWS + name] = story(name)
            web.pages[f"{NEWS}{name}.png"] = Reply(name, content_type="image/png")
        web.pages[f"{NEWS}site.css"] = Reply("p { background: url(paper.png) }", content_type="text/css")
        web.pages |= {
            f"{NEWS}paper.png": Reply("paper", content_type="image/png"),
            SHORT: redirect(f"{NEWS}kept"),
        }
        share(collection, SHORT, *(NEWS + name for name in ("regretted", "scored", "late")))
        score(collection)
        decide(collection, "accept", [SHORT, f"{NEWS}regretted"])
        capture(collection)
        decide(collection, "reject", [f"{NEWS}regretted"])
        decide(collection, "accept", [f"{NEWS}late"])
        blog = Blog(web, posts=3)
        blog.entries[0].body += '<img src="/own.png"><img src="/common.png">'
        blog.entries[1].body += '<img src="/common.png">'
        blog.publish()
        web.pages[blog.home] = blog.listing(
            blog.entries, f'{blog.entries[0].body}<a href="/archive/">All</a>'
        )
        web.pages[f"{blog.home}archive/"] = blog.listing(blog.entries)
        web.pages |= {f"{blog.home}{n}.png": Reply(n, content_type="image/png") for n in ("own", "common")}
        harvest(collection, [blog.home])
        harvest(collection, full=True)
        web.etags = False
        harvest(collection, full=True)
    return collection, blog


@pytest.fixture(scope="module")
def packed(archived):
    return Packed(archived[0])


def test_it_holds_accepted_seeds_with_their_redirects_and_requisites_and_no_other_seed(packed):
    names = {"kept", "kept.png", "site.css", "paper.png", "late"}
    assert {url for url in packed.urls if url and url.startswith(NEWS)} == {NEWS + name for name in names}
    assert SHORT in packed.urls
    [warning] = packed.outcome.warnings
    assert "1 accepted seed" in warning and "seedloft capture" in warning


def test_pages_have_their_titles_text_and_times(packed, archived):
    blog = archived[1]
    pages = {page["url"]: page for page in packed.pages}
    assert len(pages) == len(packed.pages)
    assert pages.keys() == {f"{NEWS}kept", f"{NEWS}late", blog.home, *blog.urls}
    assert pages[f"{NEWS}kept"]["title"] == "The kept story" and prose("kept") in pages[f"{NEWS}kept"]["text"]
    assert (
        pages[blog.urls[-1]]["title"] == blog.entries[-1].title and prose(0) in pages[blog.urls[-1]]["text"]
    )
    moments = {
        (one["WARC-Target-URI"], f"{one['WARC-Date'][:19]}Z") for one in packed.of_type("response", "revisit")
    }
    assert {(page["url"], page["ts"]) for page in packed.pages} <= moments


def test_every_revisit_names_an_original_that_is_there(packed):
    originals = {one["WARC-Record-ID"]: one for one in packed.of_type("response")}
    revisits = packed.of_type("revisit")
    profiles = {one["WARC-Profile"].rpartition("/")[2] for one in revisits}
    assert profiles == {"server-not-modified", "identical-payload-digest"}
    for revisit in revisits:
        original = originals[revisit["WARC-Refers-To"]]
        assert revisit["WARC-Refers-To-Target-URI"] == original["WARC-Target-URI"]
        assert revisit["WARC-Refers-To-Date"] == original["WARC-Date"]
        assert revisit["WARC-Payload-Digest"] == original["WARC-Payload-Digest"]


def test_each_capture_keeps_its_request_and_its_files_warcinfo(packed):
    captures = packed.of_type("response", "revisit")
    assert {one["WARC-Concurrent-To"] for one in packed.of_type("request")} == {
        one["WARC-Record-ID"] for one in captures
    }
    assert {one["WARC-Warcinfo-ID"] for one in captures} <= {one["WARC-Record-ID"] for one in packed.records}


def test_a_seed_keeps_the_note_of_why_it_was_captured(packed):
    assert [note["WARC-Target-URI"] for note in packed.of_type("metadata") if "Seedloft-Seed" in note] == [
        f"{NEWS}kept"
    ]


def test_the_index_points_at_the_records_and_the_package_lists_every_file(packed):
    index = packed.zip.read("indexes/index.cdx.gz")
    _, summary = packed.zip.read("indexes/index.idx").splitlines()
    lines = gzip.decompress(index).splitlines()
    assert lines == sorted(lines) and summary.split()[:2] == lines[0].split()[:2]
    assert json.loads(summary.split(b" ", 2)[2])["length"] == len(index)
    entries = [json.loads(line.split(b" ", 2)[2]) for line in lines]
    assert {entry["url"] for entry in entries} == {
        one["WARC-Target-URI"] for one in packed.of_type("response")
    }
    for entry in entries:
        member = packed.warc[int(entry["offset"]) :][: int(entry["length"])]
        assert f"WARC-Target-URI: {entry['url']}\r\n".encode() in gzip.decompress(member)
    resources = json.loads(packed.zip.read("datapackage.json"))["resources"]
    assert {one["path"]: one["hash"] for one in resources} == {
        name: f"sha256:{sha256(packed.zip.read(name)).hexdigest()}"
        for name in packed.zip.namelist()
        if "/" in name
    }
    assert {entry.compress_type for entry in packed.zip.infolist() if ".gz" in entry.filename} == {ZIP_STORED}


def test_a_withheld_page_stays_out_with_what_it_alone_shows(packed, archived, tmp_path):
    collection, blog = shutil.copytree(archived[0], tmp_path / "c"), archived[1]
    withhold(collection, [blog.urls[0], f"{NEWS}kept"], reason="asked")
    after = Packed(collection)
    gone = {blog.urls[0], f"{blog.home}own.png", SHORT, f"{NEWS}kept", f"{NEWS}kept.png"}
    assert gone <= packed.urls - after.urls
    assert {f"{blog.home}common.png", f"{blog.home}archive/", *blog.urls[1:]} <= after.urls
    assert not gone & {page["url"] for page in after.pages}
    assert prose(-3).encode() in gzip.decompress(packed.warc)
    assert prose(-3).encode() not in gzip.decompress(after.warc)  # the feed and the front page had it too


def test_a_damaged_warc_stops_the_export(archived, tmp_path):
    collection = shutil.copytree(archived[0], tmp_path / "c")
    warc = min((collection / "warc").glob("harvest-*"))
    warc.write_bytes(warc.read_bytes()[:-700])
    with pytest.raises(StorageError, match=warc.name):
        Packed(collection)


def test_imported_pages_are_listed_and_revisits_without_an_original_are_left_out(tmp_path):
    collection = new_collection(tmp_path / "c")
    with pytest.raises(UsageError, match="nothing to put"):
        Packed(collection)
    records = [
        record("request", f"<{NEWS}a>", b"GET /a HTTP/1.1\r\n\r\n", Record_ID="<urn:x:1>"),
        response(f"<{NEWS}a>", "<title>An  old page</title>", Concurrent_To="<urn:x:1>"),
        record("revisit", f"{NEWS}b", head(), Payload_Digest=base32(b"in another file")),
    ]
    (tmp_path / "old.warc.gz").write_bytes(by_record(records))
    import_archives(collection, [tmp_path / "old.warc.gz"])
    packed = Packed(collection)
    assert gzip.decompress(packed.warc) == b"".join(records[:2])
    assert packed.pages == [
        {"id": "1", "url": f"{NEWS}a", "title": "An old page", "ts": "2021-03-04T05:06:07Z"}
    ]
    assert f"{NEWS}b" in packed.outcome.warnings[0]


def test_an_exported_blog_can_be_imported_elsewhere(packed, archived, tmp_path):
    (tmp_path / "c.wacz").write_bytes(packed.bytes)
    assert not import_archives(tmp_path / "copy", [tmp_path / "c.wacz"]).failures
    before, after = (
        [(row["url"], row["text"]) for row in post_rows(c)] for c in (archived[0], tmp_path / "copy")
    )
    assert before == after != []
