"""Later harvests: after a change, after a limit, and after a crash."""

import os
import signal
import subprocess
import sys
import threading
from datetime import timedelta

import pytest

from seedloft.core.folder import Folder
from seedloft.core.settings.file import update_settings
from seedloft.curate.exports import post_rows
from seedloft.stages.harvest import harvest
from support.blogs import Blog
from support.collections import column, records, sql
from support.server import Reply, redirect

pytestmark = pytest.mark.slow


@pytest.fixture
def blog(web, collection):
    blog = Blog(web, posts=12)
    harvest(collection, [blog.home])
    web.hits.clear()
    return blog


def urls(collection):
    return [post["url"] for post in post_rows(collection)]


def test_an_unchanged_blog_costs_a_few_conditional_requests(collection, blog):
    before = list(post_rows(collection))
    harvest(collection)
    assert list(post_rows(collection)) == before
    assert len(blog.web.hits) == 4  # the home page, the feed, the newest post and one older one
    assert all("If-None-Match" in hit.headers for hit in blog.web.hits)


def test_more_new_posts_than_the_feed_holds_are_all_found(collection, blog):
    for _ in range(7):
        blog.write()
    blog.publish()
    harvest(collection)
    assert urls(collection) == blog.urls


def test_an_edit_becomes_a_new_version(collection, blog):
    blog.entries[2].body += "<p>Correction: it was a cormorant.</p>"
    blog.publish()
    harvest(collection)
    ((url, text),) = sql(collection, "SELECT url, text FROM blog_posts WHERE versions = 2")
    assert (url, text.endswith("cormorant.")) == (blog.urls[2], True)
    assert urls(collection) == blog.urls


def test_a_sitemaps_lastmod_brings_an_old_post_back(collection, blog):
    for day in (1, 2):
        blog.entries[-1].title = f"Revised on day {day}"
        blog.publish()
        blog.web.pages[f"{blog.home}robots.txt"] = f"Sitemap: {blog.home}map.xml"
        blog.web.pages[f"{blog.home}map.xml"] = blog.sitemap(
            blog.entries[-1:], f"<lastmod>2024-01-0{day}</lastmod>"
        )
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("seedloft.fetch.fetcher._ROBOTS_LIFETIME", timedelta(0))
            harvest(collection)
    assert [*post_rows(collection)][-1]["title"] == "Revised on day 2"


def test_a_renamed_post_is_one_post_with_two_versions(collection, blog):
    entry, former = blog.entries[1], blog.urls[1]
    entry.slug, entry.title = "note-mended-10", "A mended headline"
    blog.publish()
    blog.web.pages[former] = redirect(blog.url(entry))
    harvest(collection)
    assert urls(collection) == blog.urls
    assert sql(collection, "SELECT title FROM blog_posts WHERE versions = 2") == [("A mended headline",)]


def test_a_vanished_post_is_kept_and_marked(collection, blog):
    everything = blog.urls
    del blog.web.pages[blog.url(blog.entries.pop(1))]
    blog.publish()
    harvest(collection)
    assert urls(collection) == everything
    assert column(collection, "SELECT url FROM blog_posts WHERE gone") == [everything[1]]


@pytest.mark.parametrize("notice", ["<h1>Page not found</h1>", redirect("http://weir.example/", 302)])
def test_a_post_that_seemed_gone_is_asked_for_again(collection, blog, monkeypatch, notice):
    blog.web.pages[hidden := blog.urls[7]] = notice
    harvest(collection, full=True)
    blog.publish()
    harvest(collection)
    assert column(collection, "SELECT url FROM blog_posts WHERE gone") == [hidden]
    monkeypatch.setattr("seedloft.sources.blogs.rechecks._REST_AFTER_A_NOTICE", timedelta(0))
    harvest(collection)
    assert sql(collection, "SELECT count(*), max(versions) FROM blog_posts WHERE NOT gone") == [(12, 1)]


def test_a_post_first_met_behind_a_bot_check_is_asked_for_again(collection, web, monkeypatch):
    blog = Blog(web)
    web.pages[blog.urls[-1]] = "<title>Just a moment...</title><p>Checking your browser before accessing."
    assert "bot check" in "".join(harvest(collection, [blog.home]).summary)
    blog.publish()
    monkeypatch.setattr("seedloft.sources.blogs.rechecks._REST_AFTER_A_NOTICE", timedelta(0))
    harvest(collection)
    assert urls(collection) == blog.urls


def test_a_new_theme_is_learned(collection, blog):
    blog.classes = ("masthead", "words")
    newest = blog.write()
    blog.publish()
    harvest(collection)
    assert ".words" in (collection / "rules" / "weir.example.toml").read_text()
    assert next(post_rows(collection))["title"] == newest.title
    assert column(collection, "SELECT max(versions) FROM blog_posts") == [1]


def test_a_blog_that_is_down_keeps_what_was_harvested(collection, blog):
    blog.web.pages.clear()
    assert harvest(collection).failures
    assert sql(collection, "SELECT title, posts, problem FROM blogs") == [("Weir notes", 12, "HTTP 404")]


def test_a_bounded_harvest_says_so_and_the_next_carries_on(collection, web):
    blog = Blog(web, posts=12)
    update_settings(Folder(collection), {"harvest.max_pages": 10})
    assert "harvest.max_pages" in "".join(harvest(collection, [blog.home]).summary)
    assert 0 < len(urls(collection)) < 12
    harvest(collection)
    assert urls(collection) == blog.urls


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_harvest_stopped_midway_resumes_without_refetching(collection, web, stop):
    blog = Blog(web, posts=10)
    sixth, arrived, released = blog.urls[5], threading.Event(), threading.Event()
    page = web.pages[sixth]
    web.pages[sixth] = lambda handler: (arrived.set(), released.wait(60), page)[-1]
    command = [
        sys.executable,
        "-c",
        "from seedloft.cli.main import main; main()",
        "harvest",
        collection,
        blog.home,
    ]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        assert arrived.wait(60)
        os.kill(process.pid, stop)
        assert b"Traceback" not in process.stderr.read()
    released.set()
    harvest(collection)
    assert urls(collection) == blog.urls
    assert [url for url in blog.urls if web.asked.count(url) > 1] == [sixth]
    assert column(collection, "SELECT status FROM runs ORDER BY started_at") == ["interrupted", "done"]
    stored = [
        head["WARC-Record-ID"]
        for head, _ in records(collection)
        if head["WARC-Type"] in ("response", "revisit")
    ]
    assert sorted(stored) == sorted(column(collection, "SELECT record_id FROM captures"))


def test_full_rechecks_every_page_and_rotation_gets_there_in_the_end(collection, blog):
    blog.entries[-1].title = "Found by a full harvest"
    blog.publish()
    harvest(collection, full=True)
    assert set(blog.urls) <= set(blog.web.asked)
    blog.entries[-2].title = "Found in its turn"
    blog.publish()
    update_settings(Folder(collection), {"harvest.recheck_share": 0.5})
    for _ in range(2):
        harvest(collection)
    assert [post["title"] for post in post_rows(collection)] == [entry.title for entry in blog.entries]
    assert column(collection, "SELECT count(*) FROM blog_post_versions") == [14]


def test_an_address_that_keeps_failing_is_left_to_rest(collection, web):
    blog = Blog(web)
    web.pages[blog.urls[-1]] = Reply(status=500)
    for _ in range(4):
        harvest(collection, [blog.home])
    assert web.asked.count(blog.urls[-1]) == 3
