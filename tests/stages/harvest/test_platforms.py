"""Blogs that are very plain, that hide what they run on, or that change their URLs."""

import json

from seedloft.sources.blogs import platforms
from seedloft.sources.blogs.platforms.base import BlogPlatform, ListPage, PostList
from seedloft.stages.harvest import harvest
from support.blogs import Blog
from support.collections import sql
from support.server import as_json
from support.stages.harvest_platforms import urls


async def list_quill_posts(fetcher, site):
    response = await fetcher.get(f"{site.scope.home}quill/posts")
    yield ListPage([(url, "2020-01-01") for url in json.loads(response.body())])


QUILL = BlogPlatform(
    runs=lambda site: site.feed.generator == "Quill",
    next_feed_page=lambda site, position: f"{position.first.url}?skip={position.entries}",
    comment_feed=lambda site, advertised: f"{site.scope.home}quill/talk",
    post_lists=[PostList(list_quill_posts)],
    post_of_comment_page=lambda url: url.removesuffix("talk") if url.endswith("/talk") else None,
    post_of_comment_link=lambda url: url.partition("remark-")[0] if "/remark-" in url else None,
)


def test_a_new_platform_needs_only_its_line_in_the_registry(collection, web, monkeypatch):
    monkeypatch.setattr(platforms, "PLATFORMS", [*platforms.PLATFORMS, QUILL])
    blog, other = Blog(web, posts=5, in_feed=2, generator="Quill"), Blog(web, "http://mill.example/", posts=2)
    blog.unlink_older_posts()
    url = blog.urls[0]
    blog.entries[0].comments = [("Bo", "Nice photos")]
    web.pages[url] += '<a href="talk">All</a> <a href="remark-7">One</a>'
    web.pages |= {
        f"{url}talk": blog.page(blog.entries[0]),
        f"{blog.home}feed/?skip=2": blog.feed(blog.entries[2:4]),
        f"{blog.home}quill/posts": as_json(blog.urls[4:]),
    }
    harvest(collection, [blog.home, other.home])
    assert urls(collection) == [*other.urls, *blog.urls]
    assert sql(collection, "SELECT post_url, text FROM blog_comments") == [(url, "Nice photos")]
    assert f"{url}remark-7" not in web.asked
    assert {url for url in web.asked if "quill" in url} == {
        f"{blog.home}quill/{x}" for x in ("posts", "talk")
    }


def test_comments_on_a_page_of_their_own_belong_to_the_post(collection, web):
    blog = Blog(web, posts=3)
    blog.url = lambda entry: f"{blog.home}p/{entry.slug}"
    blog.publish()
    url = blog.urls[0]
    web.pages[url] += f'<a href="{url}/comments">All</a> <a href="{url}/comment/7">One</a>'
    blog.entries[0].comments = [("Bo", "Nice photos")]
    web.pages[f"{url}/comments"] = blog.page(blog.entries[0])
    harvest(collection, [blog.home])
    assert urls(collection) == blog.urls
    assert sql(collection, "SELECT post_url, text FROM blog_comments") == [(url, "Nice photos")]
    assert f"{url}/comment/7" not in web.asked
