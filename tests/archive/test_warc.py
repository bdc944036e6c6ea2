import gzip
import json
import random
import zlib
from datetime import datetime, timedelta, timezone
from io import BytesIO

import brotli
import pytest
import zstandard
from hypothesis import given, settings
from hypothesis import strategies as st
from warcio.archiveiterator import ArchiveIterator

from seedloft.archive import http_messages
from seedloft.archive.files import salvage_abandoned
from seedloft.archive.http_messages import HttpExchange, HttpHeaders, Request, decode_body
from seedloft.archive.reader import read_body, read_fetches
from seedloft.archive.writer import WarcWriter
from seedloft.core.folder import Folder
from seedloft.core.models.captures import Purpose
from support.collections import records
from support.server import Reply


def raw(data):
    def write(handler):
        handler.wfile.write(data)

    return write


def chunked(*chunks):
    body = b"".join(b"%x\r\n%s\r\n" % (len(chunk), chunk) for chunk in (*chunks, b""))
    return raw(b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\nConnection: close\r\n\r\n" + body)


def of(collection, url):
    return [(head, block) for head, block in records(collection) if head.get("WARC-Target-URI") == url]


def exchange(url, body, head=b"HTTP/1.1 200 OK\r\n\r\n"):
    return HttpExchange(
        Request(url), sent=b"GET / HTTP/1.1\r\n\r\n", head=HttpHeaders(head), body=BytesIO(body)
    )


def test_the_bytes_on_the_wire_are_what_is_stored(site, fetch, collection):
    body = gzip.compress(b"<p>weir</p>")
    head = (
        b"HTTP/1.1 200 Fine\r\nx-odd:  caf\xe9 \r\nContent-Encoding: gzip\r\nContent-Length: %d\r\n\r\n"
        % len(body)
    )
    site.pages["/a?b=%e9"] = raw(b"HTTP/1.1 103 Early Hints\r\nLink: </s.css>\r\n\r\n" + head + body)
    response = fetch(f"{site.origin}/a?b=%e9", contact="archive@example.org")
    (stored, block), (request, sent) = of(collection, response.url)
    assert block == head + body
    assert response.body() == b"<p>weir</p>"
    assert stored["WARC-IP-Address"] == "127.0.0.1"
    assert request["WARC-Concurrent-To"] == stored["WARC-Record-ID"]
    seen = site.hits[-1]
    lines = [f"GET {seen.target} HTTP/1.1", *(f"{name}: {value}" for name, value in seen.headers.items())]
    assert sent.decode() == "\r\n".join([*lines, "", ""])
    assert "archive@example.org" in seen.headers["User-Agent"]
    info, fields = records(collection)[0]
    assert info["WARC-Type"] == "warcinfo"
    assert b"software: Seedloft/" in fields


def test_chunk_framing_is_no_part_of_the_payload(site, fetch, collection):
    site.pages["/a"] = chunked(b"abc", b"def")
    first = fetch(f"{site.origin}/a")
    site.pages["/a"] = chunked(b"ab", b"cdef")
    second = fetch(f"{site.origin}/a")
    kinds = {head["WARC-Type"]: (head, block) for head, block in of(collection, first.url)}
    assert kinds["response"][1].endswith(
        b"X-Orig-Transfer-Encoding: chunked\r\nConnection: close\r\n\r\nabcdef"
    )
    assert kinds["revisit"][0]["WARC-Payload-Digest"] == kinds["response"][0]["WARC-Payload-Digest"]
    assert kinds["revisit"][0]["WARC-Profile"].endswith("/1.1/revisit/identical-payload-digest")
    assert second.body() == b"abcdef"


def test_a_not_modified_revisit_names_its_original(site, fetch, collection):
    site.pages["/a"] = "steady"
    responses = [fetch(f"{site.origin}/a") for _ in range(3)]
    heads = [head for head, _ in of(collection, responses[0].url)]
    (original,) = (head for head in heads if head["WARC-Type"] == "response")
    revisits = [head for head in heads if head["WARC-Type"] == "revisit"]
    assert len(revisits) == 2
    for revisit in revisits:
        assert revisit["WARC-Profile"].endswith("/1.1/revisit/server-not-modified")
        assert revisit["WARC-Refers-To"] == original["WARC-Record-ID"]
        assert revisit["WARC-Refers-To-Date"] == original["WARC-Date"]
        assert revisit["WARC-Refers-To-Target-URI"] == original["WARC-Target-URI"]
        assert revisit["Content-Length"] == "0" and revisit["WARC-Etag"] == responses[0].record.etag
    notes = [block for head, block in of(collection, responses[0].url) if head["WARC-Type"] == "metadata"]
    assert [note.split(b"\r\n")[0] for note in notes] == [b"status-line: HTTP/1.1 304 Not Modified"] * 2
    assert [(response.status, response.body()) for response in responses] == [(200, b"steady")] * 3


def test_the_index_points_at_each_record(web, fetch, collection):
    web.pages["http://www.town.example/b/?z=1&a=2"] = Reply(
        "notice", content_type="text/plain; charset=utf-8"
    )
    fetch("http://www.town.example/b/?z=1&a=2")
    (index,) = (collection / "index").iterdir()
    lines = index.read_text().splitlines()
    assert lines == sorted(lines)
    key, _, fields = lines[0].split(" ", 2)
    fields = json.loads(fields)
    assert (key, fields["mime"], fields["status"]) == ("example,town)/b?a=2&z=1", "text/plain", "200")
    member = (collection / "warc" / fields["filename"]).read_bytes()[int(fields["offset"]) :][
        : int(fields["length"])
    ]
    assert next(ArchiveIterator(BytesIO(member))).content_stream().read() == b"notice"


def test_a_cut_response_is_kept_and_marked(site, fetch, collection):
    site.pages["/big"] = "x" * 5000
    site.pages["/cut"] = raw(b"HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\nhalf")
    big, cut = fetch(f"{site.origin}/big", f"{site.origin}/cut", max_megabytes=0.001)
    assert (of(collection, big.url)[0][0]["WARC-Truncated"], big.body()) == ("length", b"x" * 1000)
    assert (of(collection, cut.url)[0][0]["WARC-Truncated"], cut.failure) == ("disconnect", "disconnect")


@settings(max_examples=25)
@given(st.lists(st.tuples(st.binary(max_size=3000), st.binary(max_size=20)), min_size=1, max_size=4))
def test_what_is_written_reads_back(tmp_path_factory, pages):
    folder = Folder(tmp_path_factory.mktemp("c"))
    folder.create()
    warcs = WarcWriter(folder, Purpose.TEACH, {}, id)
    heads = [b"HTTP/1.1 200 OK\r\nETag: x%s\r\n\r\n" % tag.translate(None, b"\r\n") for _, tag in pages]
    written = [
        warcs.write(exchange("http://a.example/", body, head))
        for (body, _), head in zip(pages, heads, strict=True)
    ]
    warcs.finish()
    assert list(read_fetches(folder.warc / written[0].warc_file)) == written
    assert [read_body(folder, fetch) for fetch in written] == [body for body, _ in pages]


def test_files_roll_over_by_size(collection):
    finished = []
    warcs = WarcWriter(Folder(collection), Purpose.TEACH, {}, finished.append, megabytes=1e-6)
    written = [warcs.write(exchange(f"http://a.example/{n}", b"page")) for n in range(3)]
    warcs.finish()
    assert [file.name for file in finished] == [fetch.warc_file for fetch in written]
    assert [head["WARC-Type"] for head, _ in records(collection)] == ["warcinfo", "response", "request"] * 3


@pytest.mark.parametrize("tail", [b"", b"\0" * 500])
def test_an_abandoned_file_keeps_its_whole_records(collection, tail):
    folder = Folder(collection)
    warcs = WarcWriter(folder, Purpose.TEACH, {}, id)
    written = [warcs.write(exchange(f"http://a.example/{n}", b"page %d" % n)) for n in range(3)]
    warcs.abandon()
    (unfinished,) = folder.staging.glob("*.open")
    unfinished.write_bytes(unfinished.read_bytes()[: written[2].warc_offset + 40] + tail)
    assert len(list(folder.staging.glob(f"{Purpose.TEACH}-*"))) == 2  # the file and its lease
    salvage_abandoned(folder)
    assert list(read_fetches(folder.warc / written[0].warc_file)) == written[:2]
    assert len(records(collection)) == 5
    assert not list(folder.staging.glob(f"{Purpose.TEACH}-*"))


def test_a_file_whose_writer_lives_is_left_alone(collection):
    folder = Folder(collection)
    warcs = WarcWriter(folder, Purpose.TEACH, {}, id)
    warcs.write(exchange("http://a.example/", b"page"))
    salvage_abandoned(folder, patience=0)
    assert not list(folder.warc.iterdir())
    warcs.finish()


@pytest.mark.parametrize(
    ("coding", "payload"),
    [
        ("gzip", gzip.compress(b"text", mtime=0)),
        ("deflate", zlib.compress(b"text")),
        ("deflate", zlib.compress(b"text")[2:-4]),
        ("br", brotli.compress(b"text")),
        ("zstd", zstandard.compress(b"te") + zstandard.compress(b"xt")),
        ("gzip", b"text"),
        ("zstd", b"text"),
    ],
)
def test_content_codings(coding, payload):
    assert decode_body(payload, coding) == b"text"


def test_a_body_is_not_inflated_without_end(monkeypatch):
    monkeypatch.setattr(http_messages, "MAX_DECODED_BYTES", 100)
    assert decode_body(gzip.compress(b"0" * 10**6), "gzip") == b"0" * 100
    assert decode_body(zstandard.compress(b"0" * 10**6), "zstd") == b"0" * 100


def test_the_size_is_a_setting_and_every_record_has_a_digest(site, fetch, collection):
    site.pages |= {"/a": "page", "/b": Reply(status=301, headers={"Location": "/b"})}
    for _ in range(2):
        fetch(f"{site.origin}/a", f"{site.origin}/b", warc_megabytes=1e-6)
    heads = [head for head, _ in records(collection)]
    kinds = [head["WARC-Type"] for head in heads]
    assert set(kinds) == {"warcinfo", "request", "response", "revisit", "metadata"}
    assert kinds.count("warcinfo") * 2 == sum("WARC-Concurrent-To" not in head for head in heads)
    assert all(head["WARC-Block-Digest"] for head in heads)


def test_dates_are_written_in_utc_with_microseconds(collection):
    warcs, visit = (
        WarcWriter(Folder(collection), Purpose.TEACH, {}, id),
        exchange("http://a.example/", b"page"),
    )
    visit.started_at = datetime(2020, 1, 2, 3, 4, 5, tzinfo=timezone(timedelta(hours=9)))
    warcs.write(visit)
    warcs.finish()
    assert {head["WARC-Date"] for head, _ in of(collection, visit.request.url)} == {
        "2020-01-01T18:04:05.000000Z"
    }


def test_a_large_gzipped_body_does_not_grow_and_its_digests_hold(tmp_path):
    folder, text = Folder(tmp_path), random.Random(0).randbytes(50_000)
    folder.create()
    writer = WarcWriter(folder, Purpose.HARVEST, {"software": "test"}, lambda _file: None)
    head, body = b"HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\n\r\n", gzip.compress(text)
    fetch = writer.write(exchange("https://a.example/", body, head))
    writer.finish()
    assert fetch.warc_length < len(body) + 1000
    assert read_body(folder, fetch) == text
    with (folder.warc / fetch.warc_file).open("rb") as file:
        for record in ArchiveIterator(file, check_digests=True):
            record.raw_stream.read()
            assert record.digest_checker.passed
