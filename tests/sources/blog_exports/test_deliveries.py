"""An export reads the same however it was packed, and a cut keeps what came before it."""

import bz2
import gzip
import io
import random
import tarfile
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

import pytest

from seedloft.core.errors import SourceError
from seedloft.core.models.blog_exports import (
    ExportedPost,
    ExportedSite,
    ExportedThread,
    LeftOut,
    Reason,
)
from seedloft.sources.blog_exports.members import delivered
from seedloft.sources.blog_exports.sites import placed

FILES = {f"blog/posts/{n}.html": random.Random(n).randbytes(20_000).hex().encode() for n in range(3)}


class Pipe(io.BytesIO):
    """A server that zips as it sends cannot go back to write the sizes."""

    def seek(self, *_):
        raise OSError


def zipped(files, method=ZIP_DEFLATED, buffer=io.BytesIO):
    with ZipFile(out := buffer(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return out.getvalue()


def tarred(files):
    with tarfile.open(fileobj=(out := io.BytesIO()), mode="w:gz") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return out.getvalue()


PACKINGS = {
    "zip": zipped,
    "stored zip": lambda files: zipped(files, ZIP_STORED),
    "streamed zip": lambda files: zipped(files, buffer=Pipe),
    "tgz": tarred,
}


def read(delivery):
    return {member.name: member.open().read() for member in delivery.members}


@pytest.mark.parametrize("packing", PACKINGS)
def test_a_packed_export_gives_its_files_and_not_the_litter_of_macos(tmp_path, packing):
    (path := tmp_path / "x").write_bytes(PACKINGS[packing](FILES | {"__MACOSX/blog/._0.html": b"fork"}))
    with delivered(path) as delivery:
        assert (read(delivery), delivery.damage) == (FILES, {})
        assert delivery.members[0].beside("../posts/2.html").open().read() == FILES["blog/posts/2.html"]
        assert delivery.members[0].beside("9.html") is None


@pytest.mark.parametrize("packing", PACKINGS)
def test_a_cut_keeps_the_files_before_it_and_offers_no_half_file_as_whole(tmp_path, packing):
    whole = PACKINGS[packing](FILES)
    (path := tmp_path / "x").write_bytes(whole[: len(whole) * 5 // 6])
    with delivered(path) as delivery:
        first = delivery.members[0]
        assert first.beside("1.html").open().read() == FILES["blog/posts/1.html"]
        assert first.beside("2.html") is None
        assert FILES["blog/posts/2.html"].startswith(read(delivery)["blog/posts/2.html"][:5000] or b"?")
        assert "cut short" in delivery.damage[""]


@pytest.mark.parametrize(
    "pack", [bytes, gzip.compress, bz2.compress, lambda data: zipped({"a.gz": gzip.compress(data)})]
)
def test_a_single_file_is_unpacked_whatever_its_name(tmp_path, pack):
    (path := tmp_path / "export.xml").write_bytes(pack(b"<rss/>"))
    with delivered(path) as delivery:
        assert list(read(delivery).values()) == [b"<rss/>"]


def test_a_zip_with_a_password_says_so(tmp_path):
    data = bytearray(zipped({"a.xml": b"<rss/>"}))
    data[data.index(b"PK\x01\x02") + 8] |= 1
    (path := tmp_path / "x.zip").write_bytes(data)
    with delivered(path) as delivery:
        assert read(delivery) == {"a.xml": b""}
        assert "password" in delivery.damage["a.xml"]


def where(site, url, *given):
    [(home, post)] = placed([ExportedSite(url=site), ExportedPost(url=url, html="")], given)
    return home.url, post.url


@pytest.mark.parametrize(
    ("site", "url", "given", "home", "absolute"),
    [
        ("http://a.example/log", "one/", [], "http://a.example/log/", "http://a.example/log/one/"),
        ("http://a.example", "p/1", ["http://b.example/"], "http://a.example/", "http://a.example/p/1"),
        (None, "p/1", ["http://b.example/log/"], "http://b.example/log/", "http://b.example/log/p/1"),
        (
            None,
            "http://a.example/log/2011/04/x",
            [],
            "http://a.example/log/",
            "http://a.example/log/2011/04/x",
        ),
        (None, "http://a.example/x#top", ["http://b.example/"], "http://a.example/", "http://a.example/x"),
        (
            None,
            "http://a.example/x",
            ["http://b.example/", "https://www.a.example/"],
            "https://www.a.example/",
            "http://a.example/x",
        ),
    ],
)
def test_the_files_own_word_on_its_blog_comes_before_the_curators(site, url, given, home, absolute):
    assert where(site, url, *given) == (home, absolute)


@pytest.mark.parametrize("given", [[], ["http://a.example/", "http://b.example/"]])
def test_relative_permalinks_need_one_blog(given):
    with pytest.raises(SourceError, match="--blog URL"):
        where(None, "p/1", *given)


def test_each_thread_goes_to_its_own_host():
    urls = ["http://a.example/log/2011/04/x", "http://b.example/x", "https://www.a.example/y"]
    threads = [ExportedThread(url=url, service="s", comments=()) for url in urls]
    assert [site.url for site, _ in placed(threads, [])] == [f"http://{name}.example/" for name in "aba"]


def test_a_post_with_no_web_address_is_counted_and_not_kept():
    [lacking] = placed(
        [ExportedSite(url="http://a.example/"), ExportedPost(url="mailto:a@b.example", html="")], []
    )
    assert lacking == LeftOut("post", Reason.NO_URL)
