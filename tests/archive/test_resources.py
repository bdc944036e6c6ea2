"""`resource` records, which hold content that did not come by HTTP."""

from seedloft.archive.writer import WarcWriter
from seedloft.core.folder import Folder
from seedloft.stages.importing import import_archives
from seedloft.stages.verify import verify
from support.collections import column, records
from support.wacz import Packed
from support.warcs import by_record, record, response

PAGE, PICTURE = "http://news.example/a", b"\x89PNG\r\n\r\npixels"


def resources(collection):
    return [(head, block) for head, block in records(collection) if head["WARC-Type"] == "resource"]


def test_a_resource_alone_in_its_file_survives_a_crash_and_passes_verify(collection):
    warcs = WarcWriter(Folder(collection), "capture", {}, id)
    record_id = warcs.write_resource(f"urn:thumbnail:{PAGE}", "image/png\r\nX-Added: 1", PICTURE)
    warcs.abandon()
    (unfinished,) = Folder(collection).staging.glob("*.open")
    unfinished.write_bytes(unfinished.read_bytes() + b"\x1f\x8b\x08half")
    assert not verify(collection, repair=True).failures
    ((head, block),) = resources(collection)
    assert (head["WARC-Record-ID"], head["WARC-Target-URI"]) == (record_id, f"urn:thumbnail:{PAGE}")
    assert (head["Content-Type"], block) == ("image/png X-Added: 1", PICTURE)
    assert [index.read_bytes() for index in (collection / "index").iterdir()] == [b""]


def test_a_resource_is_imported_and_is_neither_a_capture_nor_in_the_wacz(collection, tmp_path):
    page = response(PAGE, "<title>A page</title>", version="1.1", Record_ID="<urn:x:1>")
    picture = record("resource", PAGE, PICTURE, version="1.1", Concurrent_To="<urn:x:1>")
    (tmp_path / "old.warc.gz").write_bytes(by_record([page, picture]))
    assert not import_archives(collection, [tmp_path / "old.warc.gz"]).failures
    assert [block for _, block in resources(collection)] == [PICTURE]
    assert column(collection, "SELECT record_type FROM fetches") == ["response"]
    assert [head["WARC-Type"] for head in Packed(collection).records] == ["response"]
