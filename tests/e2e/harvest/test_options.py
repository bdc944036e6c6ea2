"""Harvests with an OPML file, with dates, and with two worker processes."""

import pytest

from seedloft.core.folder import Folder
from seedloft.core.settings.file import update_settings
from seedloft.curate.exports import post_rows
from seedloft.stages.events.blogs import HarvestEvent
from seedloft.stages.harvest import harvest
from support.blogs import Blog
from support.collections import column, sql
from support.server import Reply


@pytest.fixture
def blog(web):
    return Blog(web)


def harvested_alone(collection, *urls):
    assert not harvest(collection, urls).failures
    return [post["url"] for post in post_rows(collection)]


def harvest_with_two_failures(collection, web):
    update_settings(Folder(collection), {"fetch.workers": 2})
    failing = {
        "http://down.example/": Reply("<p>No", 404),
        "http://walled.example/": "<title>Checking your browser</title>",
    }
    web.pages |= failing
    return harvest(collection, [*failing, Blog(web).home])


@pytest.mark.parametrize(
    ("home", "words"),
    [("http://down.example/", "HTTP 404"), ("http://walled.example/", "blocked by a bot check")],
)
def test_a_blog_that_fails_is_named_and_archived_and_the_others_finish(collection, build_once, home, words):
    outcome = build_once(harvest_with_two_failures)
    (failure,) = (event.lines[0] for event in outcome.of(HarvestEvent.FAILED) if event.subject == home)
    assert words in failure and "collection.toml" in failure and len(outcome.failures) == 2
    assert len(list(post_rows(collection))) == 8
    assert sql(collection, "FROM captures WHERE url = ?", home)
    assert column(collection, "SELECT status FROM runs") == ["failed"]


def test_blogs_from_an_opml_file_whose_feeds_have_moved(collection, blog, tmp_path):
    other = Blog(blog.web, "http://lock.example/notes/")
    (tmp_path / "mine.opml").write_text(
        f'<opml><body><outline text="R&D"><outline xmlUrl="{other.home}old.rss"/></outline>'
        f'<outline xmlUrl="http://burner.example/weir" htmlUrl="{blog.home}"/></body></opml>'
    )
    assert harvested_alone(collection, tmp_path / "mine.opml") == other.urls + blog.urls


def test_dates_bound_one_harvest(collection, blog):
    harvest(collection, [blog.home], since="2020-01-20", until="2020-02")
    assert [post["published"][:10] for post in post_rows(collection)] == [
        str(entry.day) for entry in blog.entries[1:6]
    ]
    assert harvested_alone(collection) == blog.urls
    assert [blog.web.asked.count(url) for url in blog.urls[-2:]] == [1, 1]
