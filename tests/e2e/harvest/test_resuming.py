"""Blogs that take several harvests: after a limit, a crash or an error page."""

import os
import signal
import subprocess
import threading
from datetime import timedelta

import pytest

from seedloft.core.folder import Folder
from seedloft.core.settings.file import update_settings
from seedloft.curate.exports import post_rows
from seedloft.stages.harvest import harvest
from support.blogs import Blog
from support.collections import column, records
from support.crashes import SEEDLOFT
from support.server import Reply, redirect
from support.shared_runs import SharedRuns

runs = SharedRuns()


async def harvested(host):
    blog = host.blog(posts=12)
    await host.harvest(blog.home)
    host.hits.clear()
    return blog


def harvest_later(collection, urls):
    """As if robots.txt had expired, and the wait after an error page were over."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("seedloft.fetch.live._ROBOTS_LIFETIME", timedelta(0))
        patch.setattr("seedloft.sources.blogs.rechecks._REST_AFTER_A_NOTICE", timedelta(0))
        return harvest(collection, urls)


def urls(collection):
    return [post["url"] for post in post_rows(collection)]


@runs.test
async def test_a_sitemaps_lastmod_brings_an_old_post_back(host):
    blog = await harvested(host)
    for day in (1, 2):
        blog.entries[-1].title = f"Revised on day {day}"
        blog.publish()
        host.pages[f"{blog.home}robots.txt"] = f"Sitemap: {blog.home}map.xml"
        host.pages[f"{blog.home}map.xml"] = blog.sitemap(
            blog.entries[-1:], f"<lastmod>2024-01-0{day}</lastmod>"
        )
        await host.run(harvest_later, blog.home)
    assert host.posts[-1]["title"] == "Revised on day 2"


@runs.each("soft 404", "redirect")
async def test_a_post_that_seemed_gone_is_asked_for_again(host, way):
    blog = await harvested(host)
    hidden = blog.urls[7]
    host.pages[hidden] = redirect(blog.home, 302) if way == "redirect" else "<h1>Page not found</h1>"
    await host.harvest(full=True)
    blog.publish()
    await host.harvest()
    assert host.column("SELECT url FROM blog_posts WHERE gone") == [hidden]
    await host.run(harvest_later, blog.home)
    assert host.sql("SELECT gone, versions FROM blog_posts") == [(False, 1)] * 12


@runs.test
async def test_a_post_first_met_behind_a_bot_check_is_asked_for_again(host):
    blog = host.blog()
    host.pages[blog.urls[-1]] = "<title>Just a moment...</title><p>Checking your browser before accessing."
    assert "bot check" in "".join((await host.harvest(blog.home)).summary)
    blog.publish()
    await host.run(harvest_later, blog.home)
    assert host.post_urls == blog.urls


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
    command = [*SEEDLOFT, "harvest", collection, blog.home]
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


def test_full_rechecks_every_page_and_rotation_gets_there_in_the_end(collection, web):
    blog = Blog(web, posts=12)
    harvest(collection, [blog.home])
    web.hits.clear()
    blog.entries[-1].title = "Found by a full harvest"
    blog.publish()
    harvest(collection, full=True)
    assert set(blog.urls) <= set(web.asked)
    blog.entries[-2].title = "Found in its turn"
    blog.publish()
    update_settings(Folder(collection), {"harvest.recheck_share": 0.5})
    for _ in range(2):
        harvest(collection)
    assert [post["title"] for post in post_rows(collection)] == [entry.title for entry in blog.entries]
    assert column(collection, "SELECT count(*) FROM blog_post_versions") == [14]


@runs.test
async def test_a_url_that_keeps_failing_is_left_to_rest(host):
    blog = host.blog()
    host.pages[blog.urls[-1]] = Reply(status=500)
    for _ in range(4):
        await host.harvest(blog.home)
    assert host.asked.count(blog.urls[-1]) == 3
