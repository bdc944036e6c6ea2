"""ARC files and resource records become captures like any other."""

from io import BytesIO
from urllib.request import ProxyHandler, build_opener
from zipfile import ZipFile

import pytest
from warcio.archiveiterator import ArchiveIterator

from seedloft.core.folder import Folder
from seedloft.stages.importing import import_archives
from seedloft.stages.verify import verify
from seedloft.stages.withhold import withhold
from support.blogs import Blog
from support.collections import column
from support.replay import check_warcs, pywb
from support.stages.importing import Paper, posts, saved, written
from support.wacz import Packed
from support.warcs import arc_records, by_record, record, resource, response


def zipped_arc(path, pages):
    with ZipFile(path, "w") as zipped:
        zipped.writestr("crawl/IA-001.ARC.GZ", by_record(arc_records(pages)))
    return path


def resources(path, pages):
    return saved(path, by_record(resource(url, page) for url, page in pages.items()))


@pytest.mark.parametrize("write", [zipped_arc, resources])
def test_they_are_read_as_a_blog_once_and_are_verified_rebuilt_packed_and_replayed(write, tmp_path):
    blog, folder = Blog(Paper(), posts=4), Folder(tmp_path / "c")
    pages = blog.web.pages
    file = write(tmp_path / "given", pages)
    assert import_archives(folder.root, [file]).counts == {"captures": len(pages), "blogs": 1, "posts": 4}
    assert import_archives(folder.root, [file]).counts["captures"] == 0
    (warc,) = folder.warc.iterdir()
    check_warcs(warc)
    assert posts(folder.root) == written(blog)
    assert not verify(folder.root).failures

    folder.database.unlink()
    assert not verify(folder.root, repair=True).failures
    assert posts(folder.root) == written(blog)

    assert Packed(folder.root).urls >= {*pages}
    with pywb(folder.index, folder.warc, tmp_path / "pywb") as replay:
        answer = build_opener(ProxyHandler({})).open(f"{replay}/2030id_/{blog.urls[0]}")
        assert answer.read().decode() == pages[blog.urls[0]]


def test_a_withheld_post_is_taken_out_of_the_resource_records_of_a_wacz(tmp_path):
    blog = Blog(Paper(), posts=4)
    import_archives(tmp_path / "c", [resources(tmp_path / "a.warc.gz", blog.web.pages)])
    withhold(tmp_path / "c", [blog.urls[0]], reason="asked")
    records = ArchiveIterator(BytesIO(Packed(tmp_path / "c").warc), check_digests="raise")
    packed = {each.rec_headers["WARC-Target-URI"]: each.content_stream().read().decode() for each in records}
    assert blog.urls[0] not in packed and packed[blog.urls[1]] == blog.web.pages[blog.urls[1]]
    assert blog.entries[0].title in blog.web.pages[blog.home]
    assert blog.entries[0].title not in packed[blog.home] and blog.entries[1].title in packed[blog.home]


def test_a_screenshot_under_a_pages_url_does_not_stand_for_the_page(collection, tmp_path):
    page = response("http://weir.example/", "<p>Flood", Record_ID="<urn:x:1>")
    picture = record("resource", "http://weir.example/", b"PNG", Concurrent_To="<urn:x:1>")
    import_archives(collection, [saved(tmp_path / "a.warc", page + picture)])
    assert column(collection, "SELECT record_id FROM fetches") == ["<urn:x:1>"]


def test_what_the_first_release_left_out_of_an_index_is_no_fault_and_can_be_imported(collection, tmp_path):
    records = [response("http://weir.example/", "<p>Flood"), resource("http://weir.example/a", "<p>Weir")]
    folder = Folder(collection)
    folder.staging.mkdir(exist_ok=True)
    saved(folder.staging / "import-a-0123abcd.warc.gz.open", by_record(records))
    assert not verify(collection, repair=True).failures
    assert column(collection, "SELECT url FROM fetches") == ["http://weir.example/"]
    import_archives(collection, [saved(tmp_path / "a.warc.gz", by_record(records))])
    assert column(collection, "SELECT count(*) FROM fetches") == [2]
    assert not verify(collection).failures
