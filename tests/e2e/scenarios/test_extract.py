"""Posts and seeds are read again from the WARC files alone."""

import pytest

from seedloft.core.folder import Folder
from seedloft.core.settings.file import update_settings
from seedloft.curate.exports import post_rows
from seedloft.stages.extract import extract
from seedloft.stages.harvest import harvest
from seedloft.stages.score import score
from support.blogs import Blog
from support.collections import column, share, sql


@pytest.fixture
def blog(web, collection):
    """Harvested twice, with an edit, a removal and a new theme in between; then off the web."""
    blog = Blog(web)
    blog.entries[-1].comments = [("Odile", "The heron was there again this morning.")]
    blog.publish()
    harvest(collection, [blog.home])
    blog.entries[1].body += "<p>Correction: a cormorant.</p>"
    blog.classes = ("masthead", "words")
    blog.write()
    blog.publish()
    harvest(collection)
    web.pages.clear()
    harvest(collection)
    web.hits.clear()
    return blog


def test_the_same_posts_and_versions_come_from_the_warcs_alone(collection, blog, monkeypatch):
    posts, versions = list(post_rows(collection)), sql(collection, "FROM blog_post_versions ORDER BY ALL")
    assert (len(posts), len(versions)) == (9, 10)
    monkeypatch.setattr("seedloft.stages.extract._PAGES_WORTH_A_PROCESS", 1)
    for lose_database, workers in ((False, 1), (False, 2), (True, 1)):
        update_settings(Folder(collection), {"fetch.workers": workers})
        if lose_database:
            (collection / "collection.duckdb").unlink()
        assert extract(collection).counts["posts"] == 9
        for now, before in zip(post_rows(collection), posts, strict=True):
            assert now == before
        assert sql(collection, "FROM blog_post_versions ORDER BY ALL") == versions
    assert not blog.web.hits


def test_seeds_are_read_again_too(collection, web):
    web.pages["http://news.example/a"] = "<title>Flood</title>"
    share(collection, "http://news.example/a")
    score(collection)
    (collection / "collection.duckdb").unlink()
    extract(collection)
    assert column(collection, "SELECT title FROM seeds") == ["Flood"]
    assert web.asked.count("http://news.example/a") == 1


def test_a_post_that_is_also_another_posts_picture_is_read_the_same_again(web, collection):
    blog = Blog(web)
    blog.entries[0].body += "".join(f'<p><img src="{blog.url(entry)}"></p>' for entry in blog.entries[1:])
    blog.publish()
    harvest(collection, [blog.home])
    harvest(collection, full=True)
    posts = list(post_rows(collection))
    extract(collection)
    assert list(post_rows(collection)) == posts
