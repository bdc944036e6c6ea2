"""`resource` records, which hold content that did not come by HTTP."""

from io import BytesIO

from seedloft.archive.http_messages import HttpExchange, HttpHeaders, Request
from seedloft.archive.reader import read_block, read_resources
from seedloft.archive.writer import WarcWriter
from seedloft.core.folder import Folder
from seedloft.core.models.renderings import Conversion, Resource
from seedloft.stages.importing import import_archives
from seedloft.stages.verify import verify
from support.collections import column, records, sql
from support.wacz import Packed
from support.warcs import by_record, record, response

PAGE, PICTURE = "http://news.example/a", b"\x89PNG\r\n\r\npixels"


def resources(collection):
    return [(head, block) for head, block in records(collection) if head["WARC-Type"] == "resource"]


def test_a_rendered_page_survives_a_crash_with_its_thumbnail_and_is_not_indexed(collection):
    folder, page = Folder(collection), f"{PAGE}#/flood"
    warcs = WarcWriter(folder, "capture", {}, id)
    shell = warcs.write(
        HttpExchange(Request(PAGE), head=HttpHeaders(b"HTTP/1.1 200 OK\r\n\r\n"), body=BytesIO(b"<p>"))
    )
    thumbnail = Resource("thumbnail", "image/png", PICTURE)
    row = warcs.write_conversion(
        Conversion(
            url=page,
            source=shell,
            dom=b"<p>Flood",
            added=("text",),
            resources=(thumbnail,),
            is_restricted=False,
        )
    )
    warcs.abandon()
    (unfinished,) = folder.staging.glob("*.open")
    unfinished.write_bytes(unfinished.read_bytes() + b"\x1f\x8b\x08half")
    assert not verify(collection, repair=True).failures
    ((head, _),) = resources(collection)
    assert (head["WARC-Concurrent-To"], head["WARC-Target-URI"]) == (row.record_id, f"urn:thumbnail:{page}")
    assert (read_block(folder, row), read_resources(folder, row)) == (b"<p>Flood", {"image/png": PICTURE})
    rows = sql(collection, "SELECT url, refers_to, detail FROM fetches WHERE record_type = 'conversion'")
    assert rows == [(page, shell.record_id, "text")]
    assert [len(index.read_bytes().splitlines()) for index in (collection / "index").iterdir()] == [1]


def test_a_resource_is_imported_and_is_neither_a_capture_nor_in_the_wacz(collection, tmp_path):
    page = response(PAGE, "<title>A page</title>", version="1.1", Record_ID="<urn:x:1>")
    picture = record("resource", PAGE, PICTURE, version="1.1", Concurrent_To="<urn:x:1>")
    (tmp_path / "old.warc.gz").write_bytes(by_record([page, picture]))
    assert not import_archives(collection, [tmp_path / "old.warc.gz"]).failures
    assert [block for _, block in resources(collection)] == [PICTURE]
    assert column(collection, "SELECT record_type FROM fetches") == ["response"]
    assert [head["WARC-Type"] for head in Packed(collection).records] == ["response"]
