import gzip
from zipfile import ZipFile

import pytest

from seedloft.core.errors import UsageError
from seedloft.core.folder import Folder
from seedloft.core.settings.file import read_settings
from seedloft.stages.importing import import_archives
from support.blogs import Blog, prose
from support.collections import column
from support.stages.importing import LATER, Paper, posts, responses, saved, written
from support.warcs import base32, body_of, by_record, head, hexadecimal, record, response


def test_heritrix_revisits_are_followed_and_its_other_records_are_no_captures(collection, tmp_path):
    blog = Blog(Paper(), posts=5)
    pages, moved_feed = blog.web.pages, f"{blog.home}index.xml"
    feed = pages.pop(f"{blog.home}feed/")
    first, second, third = blog.urls[:3]
    pages[third.replace("http://", "https://www.")] = pages.pop(third)
    records = [
        record("response", "dns:weir.example", b"20210304050607\nweir.example. 300 IN A 192.0.2.1\n"),
        record("metadata", blog.home, b"outlink: http://elsewhere.example/ L a/@href\r\n"),
        response(moved_feed, feed),
        *responses(blog),
        record(
            "revisit", f"{blog.home}feed/", head("text/xml"), Payload_Digest=base32(body_of(feed)), Date=LATER
        ),
        record("revisit", first, Payload_Digest=base32(body_of(pages[first])), Date=LATER),
        record(
            "revisit",
            second,
            Profile="http://netpreserve.org/warc/1.0/revisit/server-not-modified",
            Date=LATER,
        ),
        record("revisit", blog.home, head(), Payload_Digest=base32(b"in another file"), Date=LATER),
    ]
    outcome = import_archives(collection, [saved(tmp_path / "a.warc.gz", gzip.compress(b"".join(records)))])
    assert outcome.counts == {"captures": len(records) - 2, "blogs": 1, "posts": 5}
    assert sorted(posts(collection).values()) == sorted(written(blog).values())
    assert column(collection, "SELECT feed FROM blogs") == [f"{blog.home}feed/"]


def test_a_wacz_is_read_without_unpacking_whatever_its_names(tmp_path):
    blog = Blog(Paper(), posts=4)
    records = responses(blog, version="1.1", digest=hexadecimal, Date="2024-05-06T07:08:09.123Z")
    with ZipFile(tmp_path / "crawl.wacz", "w") as wacz:
        wacz.writestr(
            "archive/rec.warc.gz", by_record([record("resource", "urn:pageinfo:x", b"{}"), *records[2:]])
        )
        wacz.writestr("../../escaped.warc", records[0])
        wacz.writestr(f"{tmp_path}/absolute.warc", records[1])
        wacz.writestr("../collection.toml", "topic = 1")
    assert not import_archives(tmp_path / "deep" / "c", [tmp_path / "crawl.wacz"]).failures
    assert posts(tmp_path / "deep" / "c") == written(blog)
    assert {path.name for path in (*tmp_path.iterdir(), *(tmp_path / "deep").iterdir())} == {
        "crawl.wacz",
        "deep",
        "c",
    }


def test_files_that_are_no_archives_are_named_and_odd_records_do_no_harm(tmp_path):
    odd = [
        response(
            "http://a.example", "<title>Bare</title>", Payload_Digest=None, Block_Digest=base32(b"wrong")
        ),
        response("http://a.example/undated", "x", Date="yesterday"),
        record("response", "http://a.example/status", b"HTTP/1.1 99999999999 Odd\r\n\r\n"),
        record("response", None, head()),
    ]
    wrong = {"empty.warc": b"", "page.warc": b"<html>", "cut.wacz": b"PK\x03\x04 and no more"}
    files = [saved(tmp_path / name, data) for name, data in {**wrong, "odd": by_record(odd)}.items()]
    outcome = import_archives(tmp_path / "c", files, blogs=["b.example"])
    assert all(name in failure for name, failure in zip([*wrong, "b.example"], outcome.failures, strict=True))
    assert "1 record whose digest" in outcome.warnings[0]
    assert column(tmp_path / "c", "SELECT [url, payload_digest] FROM captures") == [
        ["http://a.example/", base32(b"<title>Bare</title>")]
    ]
    with pytest.raises(UsageError, match="no file"):
        import_archives(tmp_path / "new", [tmp_path / "missing.warc"])
    assert not (tmp_path / "new").exists()


def test_a_blog_with_no_feed_is_found_by_its_posts_or_can_be_named(collection, tmp_path):
    dated = Blog(Paper(), "http://dated.example/notes/", posts=3)
    del dated.web.pages[f"{dated.home}feed/"]
    stories = {f"http://plain.example/{slug}/": prose(slug) for slug in ("otters", "herons")}
    plain = [
        response(url, f'<title>Of {url[21:-1]}</title><article class="h-entry"><h1>Of {url[21:-1]}</h1>'
                      f'<time class="dt-published">2020-01-02</time><p class="e-content">{text}</article>')
        for url, text in stories.items()
    ]  # fmt: skip
    front = response("http://plain.example/", "".join(f'<a href="{url}">More</a>' for url in stories))
    warc = saved(tmp_path / "a.warc.gz", by_record([*responses(dated), *plain, front]))
    import_archives(collection, [warc])
    assert column(collection, "SELECT blog FROM blogs") == [dated.home]
    import_archives(collection, [warc], blogs=["plain.example"])
    assert posts(collection).keys() >= stories.keys()
    assert read_settings(Folder(collection)).blogs == ("http://plain.example/",)
