"""A WACZ holds none of the credentials with which its pages were fetched."""

import gzip
import json
from io import BytesIO
from zipfile import ZipFile

import pytest
from warcio.archiveiterator import ArchiveIterator

from seedloft.archive.reader import read_fetches
from seedloft.archive.wacz import WaczWriter, excerpt
from seedloft.stages.capture import capture
from seedloft.stages.decide import add_seeds
from seedloft.stages.importing import import_archives
from support.collections import new_collection
from support.server import Reply
from support.wacz import Packed
from support.warcs import base32, by_record, head, record, response

SITE, ID, SID = "http://news.example/", "<urn:uuid:1>", "1f8e7d6c5b4a39281706"
PAGE = b'<title>Members</title><img src="/a.png?sig=in-the-page"><a href="/b?sid=%s">B</a>' % SID.encode()
PROXIED = "image?url=%2Fc.png%3Fsig%3DAb3%252Fx9Kq7LmN2pQr5StUv8Wx%253D"
JSON = "application/json"


def indexed(wacz):
    """Each line of the index, with the record that it points at, whose digests must be right."""
    warc = wacz.read("archive/data.warc.gz")
    for line in gzip.decompress(wacz.read("indexes/index.cdx.gz")).splitlines():
        entry = json.loads(line.split(b" ", 2)[2])
        member = warc[int(entry["offset"]) :][: int(entry["length"])]
        for one in ArchiveIterator(BytesIO(gzip.decompress(member)), check_digests="raise"):
            assert one.rec_headers["WARC-Target-URI"] == entry["url"]
            assert one.rec_headers["WARC-Payload-Digest"].endswith(entry["digest"])
            yield entry["url"], one, one.content_stream().read()


def everything(packed):
    files = {name: packed.zip.read(name) for name in packed.zip.namelist()}
    return b"".join(gzip.decompress(data) if name.endswith(".gz") else data for name, data in files.items())


@pytest.fixture(scope="module")
def imported(tmp_path_factory):
    place = tmp_path_factory.mktemp("logins")
    url = "http://ann:zebra@news.example/members?id=4&access_token=zebra"
    http_head = head(
        "text/html", "200 OK", "set-cookie: a=1;", "\tb=zebra", "Vary: Cookie", "X-CSRF-Token: zebra"
    )
    asked = b"GET /members?id=4&access_token=zebra HTTP/1.1\nCOOKIE: a=zebra\nProxy-Authorization: zebra\n"
    asked += b"Authorization: Bearer zebra\nX-Api-Key: zebra\nReferer: http://a.example/?token=zebra\n\n"
    moved = head("text/html", "302 Found", "Location: /members?id=4&access_token=zebra")
    records = [
        record("warcinfo", None, b'software: Wget\r\nwget-arguments: "--http-password=zebra"\r\n'),
        record(
            "response",
            url,
            http_head + PAGE,
            Record_ID=ID,
            Payload_Digest=base32(PAGE),
            JSON_Metadata='{"storage": "zebra"}',
        ),
        record("request", url, asked, Concurrent_To=ID),
        record("request", url, b"POST / HTTP/1.1\r\n\r\nlog=ann&pwd=zebra", Concurrent_To=ID),
        record("request", url, b"POST / HTTP/1.1\r\n\r\nname=ann&pass=zebra", Concurrent_To=ID),
        record("request", url, b'POST / HTTP/1.1\r\n\r\n{"n": 1, "api_key": "zebra"}', Concurrent_To=ID),
        record("metadata", url, b'[{"name": "Cookie",\n"value": "zebra"}]', Concurrent_To=ID),
        record("metadata", url, b"outlink: http://ann:zebra@a.example/\r\n", Concurrent_To=ID),
        record(
            "revisit", url, http_head, Refers_To=ID, Refers_To_Target_URI=url, Payload_Digest=base32(PAGE)
        ),
        record("response", f"{SITE}in", moved, Payload_Digest=base32(b"")),
        response(f"{SITE}me?access_token=zebra", Reply('{"access_token": "zebra"}', content_type=JSON)),
        response(f"{SITE}report.pdf?access_token=zebra", Reply("%PDF", content_type="application/pdf")),
        response(f"{SITE}b?sid={SID}", Reply(f'<title>B</title><img src="/{PROXIED}">')),
        response(f"{SITE}{PROXIED}", Reply("picture", content_type="image/png")),
        response(f"{SITE}a.png?sig=in-the-page", Reply("picture", content_type="image/png")),
    ]
    (place / "crawl.warc.gz").write_bytes(by_record(records))
    import_archives(collection := new_collection(place / "c"), [place / "crawl.warc.gz"])
    return collection, records, Packed(collection)


def test_no_credential_of_an_imported_crawl_is_in_any_file_or_record(imported):
    collection, records, packed = imported
    assert b"zebra" not in everything(packed) and len(packed.records) == len(records)
    (stored,) = (collection / "warc").iterdir()
    assert gzip.decompress(stored.read_bytes()) == b"".join(records)


def test_the_listed_page_its_redirect_its_link_and_its_signed_picture_still_replay(imported):
    _, records, packed = imported
    found = {url: (one, body) for url, one, body in indexed(packed.zip) if one.rec_type == "response"}
    page, linked = packed.pages
    assert linked["url"] == f"{SITE}b?sid={SID}" and {linked["url"], SITE + PROXIED} <= found.keys()
    one, body = found[page["url"]]
    assert (page["url"], body) == (f"{SITE}members?id=4&access_token=REDACTED", PAGE)
    assert one.http_headers.headers == [("Content-Type", "text/html"), ("Vary", "Cookie")]
    assert one.rec_headers["Seedloft-Redacted"] == "headers"
    assert SITE + found[f"{SITE}in"][0].http_headers["Location"][1:] == page["url"]
    assert f"{SITE}a.png?sig=in-the-page" in found and records[-1] in gzip.decompress(packed.warc)


def test_our_own_captures_lose_their_cookies_and_the_seeds_token(tmp_path, web):
    url = f"{SITE}story?token=zebra"
    web.pages[url] = Reply("<title>A story</title><p>Words.", headers={"Set-Cookie": "id=zebra"})
    add_seeds(collection := new_collection(tmp_path / "c"), [url])
    capture(collection)
    packed = Packed(collection)
    assert b"zebra" not in everything(packed)
    assert [page["url"] for page in packed.pages] == [url for url, _, _ in indexed(packed.zip)] != []


def test_a_new_body_takes_the_place_of_the_old_in_a_response_and_its_revisit(tmp_path):
    old = gzip.compress(b"before")
    http_head = head("text/html", "200 OK", "Content-Encoding: gzip", f"Content-Length: {len(old)}")
    records = [
        record("response", SITE, http_head + old, Record_ID=ID, Payload_Digest=base32(old)),
        record(
            "revisit", SITE, http_head, Refers_To=ID, Payload_Digest=base32(old), Date="2022-01-01T00:00:00Z"
        ),
    ]
    (path := tmp_path / "import-a.warc.gz").write_bytes(by_record(records))
    captures = {fetch.record_id: fetch for fetch in read_fetches(path)}
    with WaczWriter(file := BytesIO()) as wacz:
        wacz.add_records({path: excerpt(path, captures)}, captures, lambda: None, {ID: b"after"})
    found = list(indexed(ZipFile(file)))
    assert [body for _, _, body in found] == [b"after", b""]
    for _, one, _ in found:
        assert one.rec_headers["WARC-Payload-Digest"] == base32(b"after")
        assert one.http_headers.headers == [("Content-Type", "text/html"), ("Content-Length", "5")]
