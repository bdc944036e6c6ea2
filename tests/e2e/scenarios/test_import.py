"""Importing wget's WARC, and imports that meet other imports and harvests."""

import gzip
import os
import shutil
import subprocess

import pytest

from seedloft.core.folder import Folder
from seedloft.core.settings.file import read_settings
from seedloft.curate.exports import post_rows
from seedloft.stages.extract import extract
from seedloft.stages.harvest import harvest
from seedloft.stages.importing import import_archives
from seedloft.stages.verify import verify
from support.blogs import Blog, prose
from support.browser import lacking
from support.collections import column
from support.server import Site
from support.stages.importing import LATER, Paper, posts, responses, saved, written
from support.steps import harvested_blog
from support.warcs import by_record, head, response


def stored(collection):
    return b"".join(gzip.decompress(path.read_bytes()) for path in (collection / "warc").iterdir())


def in_chunks(text):
    def answer(handler):
        parts = [text.encode()[at : at + 100] for at in range(0, len(text), 100)]
        handler.wfile.write(head("text/html", "200 OK", "Transfer-Encoding: chunked", "Connection: close"))
        handler.wfile.write(b"".join(b"%x\r\n%s\r\n" % (len(part), part) for part in [*parts, b""]))

    return answer


@pytest.fixture(scope="module")
def wget(tmp_path_factory):
    """A blog, and the WARC that wget made of it. The blog's server is gone."""
    folder = tmp_path_factory.mktemp("wget")
    with Site() as web:
        blog = Blog(web)
        web.pages |= {blog.url(entry): in_chunks(blog.page(entry)) for entry in blog.entries}
        command = [
            shutil.which("wget") or lacking("wget"),
            "--no-config",
            "-qr",
            "--warc-file=weir",
            blog.home,
        ]
        subprocess.run(command, cwd=folder, env={"http_proxy": web.origin, "PATH": os.defpath}, timeout=120)
    return blog, folder / "weir.warc.gz"


def test_a_blog_is_found_and_read_in_wgets_warc_whose_records_stay_as_they_were(wget, tmp_path):
    blog, warc = wget
    original = gzip.decompress(warc.read_bytes())
    assert b"Transfer-Encoding: chunked" in original
    outcome = import_archives(tmp_path / "c", [warc])
    assert not outcome.failures and not outcome.warnings
    assert posts(tmp_path / "c") == written(blog)
    assert stored(tmp_path / "c") == original
    assert read_settings(Folder(tmp_path / "c")).blogs == ()
    assert not verify(tmp_path / "c").failures

    again = import_archives(tmp_path / "c", [warc, saved(tmp_path / "unpacked.txt", original)])
    assert again.counts["captures"] == 0 and not again.failures and not again.warnings
    assert stored(tmp_path / "c") == original


def test_imported_blogs_come_back_after_the_database_is_lost(collection, wget):
    blog, warc = wget
    import_archives(collection, [warc])
    (collection / "collection.duckdb").unlink()
    extract(collection)
    assert posts(collection) == written(blog)


def test_a_cut_file_is_named_with_its_offset_and_a_sound_copy_adds_only_the_rest(collection, wget, tmp_path):
    blog, warc = wget
    original = gzip.decompress(warc.read_bytes())
    offset = original.rindex(b"WARC/1.0\r\nWARC-Type: response")
    cut = import_archives(collection, [saved(tmp_path / "cut.warc", original[: offset + 900])])
    [failure] = cut.failures
    assert "cut.warc" in failure and f"at byte {offset} " in failure
    assert stored(collection) == original[:offset]
    assert import_archives(collection, [warc]).counts["captures"] == 1
    assert stored(collection).count(b"WARC-Type: response") == original.count(b"WARC-Type: response")
    assert posts(collection) == written(blog)


@pytest.mark.parametrize("page, feed", [("", "feed/"), ("about/", "feed/"), ("", "all-posts.xml")])
def test_a_blog_is_one_blog_whichever_pages_of_its_site_advertise_it(collection, tmp_path, page, feed):
    notes, photos = (Blog(Paper(), f"http://site.example/{name}/", posts=3) for name in ("notes", "photos"))
    notes.web.pages[notes.home + feed] = notes.feed(notes.entries)
    notes.web.pages[f"http://site.example/{page}"] = (
        f'<link rel="alternate" type="application/rss+xml" href="{notes.home}{feed}">'
        f'<title>Welcome</title><p>{prose(page)}</p><a href="{notes.home}">Notes</a>'
    )
    import_archives(collection, [saved(tmp_path / "a.warc", b"".join(responses(notes) + responses(photos)))])
    assert column(collection, "SELECT blog FROM blogs ORDER BY blog") == [notes.home, photos.home]
    assert sorted(row["url"] for row in post_rows(collection)) == sorted(notes.urls + photos.urls)


def test_pages_beside_a_blog_that_name_its_missing_feed_are_no_blogs(collection, tmp_path):
    blog = Blog(Paper(), "http://site.example/notes/", posts=3)
    blog.head = blog.head.replace("site.example", "former.example")
    blog.publish()
    blog.web.pages["http://site.example/cv/"] = blog.frame("CV", prose(0))
    blog.web.pages["http://site.example/tags/"] = blog.frame("Tags", '<a href="index.xml">Feed of tags</a>')
    import_archives(collection, [saved(tmp_path / "a.warc", b"".join(responses(blog)))])
    assert column(collection, "SELECT blog FROM blogs") == [blog.home]


def test_a_collections_own_warcs_add_nothing_and_ask_for_nothing(collection, build_once):
    blog = build_once(harvested_blog)
    (said,) = import_archives(collection, list((collection / "warc").glob("*.warc.gz"))).summary
    assert said.startswith("Imported 0 captures;") and posts(collection) == written(blog)


def test_a_later_crawl_adds_posts_and_versions_and_a_harvest_carries_on(collection, web, tmp_path):
    blog = Blog(web)
    import_archives(collection, [saved(tmp_path / "1.warc", b"".join(responses(blog)))])
    blog.entries[-1].body += "<p>And a correction.</p>"
    blog.write()
    blog.publish()
    import_archives(collection, [saved(tmp_path / "2.warc", b"".join(responses(blog, Date=LATER)))])
    assert posts(collection) == written(blog) and not web.hits
    assert column(collection, "SELECT url FROM blog_posts WHERE versions = 2") == blog.urls[-1:]

    blog.write()
    blog.publish()
    harvest(collection, [blog.home])
    assert posts(collection) == written(blog)
    assert len(set(web.asked) & set(blog.urls)) <= 3


def test_an_old_crawl_does_not_bring_a_deleted_post_back_to_life(collection, web, build_once, tmp_path):
    blog = build_once(harvested_blog)
    old = saved(tmp_path / "old.warc", b"".join(responses(blog)))
    del web.pages[blog.urls[-1]]
    harvest(collection, full=True)
    import_archives(collection, [old])
    assert column(collection, "SELECT url FROM blog_posts WHERE gone") == blog.urls[-1:]


def test_an_import_that_is_cut_off_once_in_the_manifest_leaves_no_missing_file(tmp_path, monkeypatch):
    def interrupt(*_paths):
        raise KeyboardInterrupt

    old = saved(tmp_path / "old.warc.gz", by_record([response("http://a.example/", "A page")]))
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("seedloft.archive.files.move", interrupt)
        import_archives(tmp_path / "c", [old])
    assert not import_archives(tmp_path / "c", [old]).failures
    assert not verify(tmp_path / "c").failures
    assert column(tmp_path / "c", "SELECT url FROM captures") == ["http://a.example/"]
