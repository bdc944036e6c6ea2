import json
import os
from dataclasses import replace
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from seedloft.cli.demo import story
from seedloft.cli.demo.pages import blog_pages, web_pages
from seedloft.cli.demo.proxy import serving

BREACH = "http://harrowmere-courier.example/news/kettle-embankment-breached"


@pytest.fixture
def pages():
    return web_pages(story.news(), story.blogs())


@pytest.fixture
def get(pages):
    with serving(pages) as proxy:
        opener = build_opener(ProxyHandler({"http": proxy}))

        def get(url, **headers):
            try:
                response = opener.open(Request(url, headers=headers), timeout=10)
            except HTTPError as error:
                response = error
            with response:
                response.text = response.read().decode()
            return response

        yield get


def test_other_spellings_and_short_links_lead_to_the_page(get):
    assert get(BREACH.replace("//", "//www.") + "?utm_source=reddit").text == get(BREACH).text
    assert get("http://lnk.example/x7Qp").url == "http://harrowmere-courier.example/news/osier-court-rescue"
    assert get("http://senn-volunteers.example/rota").status == 404


def test_a_page_is_unchanged_until_a_post_is_published(get, pages):
    blog = story.blogs()[0]
    feed = f"{blog.url}feed/"
    unless_same = {"If-None-Match": get(feed).headers["ETag"]}
    assert get(feed, **unless_same).status == 304

    newest = blog.posts[-1]
    post = replace(newest, title="A year on", published=newest.published.replace(year=2026))
    pages |= blog_pages(replace(blog, posts=(*blog.posts, post)))
    assert blog.link(post) in get(feed, **unless_same).text
    assert "A year on" in get(blog.link(post)).text


def test_a_new_theme_keeps_the_urls():
    blog = story.blogs()[0]
    before, after = blog_pages(blog), blog_pages(replace(blog, theme="microdata"))
    link = blog.link(blog.posts[0])
    assert before.keys() == after.keys()
    assert "hentry" in before[link].text and "hentry" not in after[link].text


def test_the_script_drawn_blog_shows_nothing_without_its_script():
    blog = story.script_drawn_blog()
    pages = blog_pages(blog)
    assert {pages[blog.link(post)] for post in blog.posts} == {pages[blog.url]}
    first = json.loads(pages[f"{blog.url}api/posts-1.json"].text)
    more = json.loads(pages[blog.url + first["next"][1:]].text)
    assert [post["title"] for post in first["posts"] + more["posts"]] == [p.title for p in blog.posts[::-1]]


def test_the_users_proxy_settings_yield_to_the_demo_and_come_back(monkeypatch):
    monkeypatch.setenv("https_proxy", "http://proxy.example")
    monkeypatch.setenv("NO_PROXY", "*")
    before = dict(os.environ)
    with serving({}) as proxy:
        assert (os.environ["https_proxy"], os.environ["NO_PROXY"]) == (proxy, "")
    assert dict(os.environ) == before
