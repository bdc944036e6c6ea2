"""The demo blogs change their themes between harvests, with a feed and without."""

from dataclasses import replace

import pytest
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

from seedloft.cli.demo import story
from seedloft.cli.demo.pages import blog_pages
from seedloft.curate.exports import post_rows
from seedloft.stages.extract import extract
from seedloft.stages.harvest import harvest
from support.collections import column
from support.server import Reply


def publish(web, blog, has_feed):
    pages = blog_pages(blog).items()
    web.pages = {
        url: Reply(page.text, content_type=page.content_type)
        for url, page in pages
        if has_feed or not url.endswith(("/feed/", "/atom.xml"))
    }


def as_harvested(collection):
    return {
        post["url"]: (
            (post["title"], post["author"], post["published"], set(post["tags"])),
            post["text"].split(),
            sorted(comment["author"] for comment in post["comments"]),
        )
        for post in post_rows(collection)
    }


def as_written(blog):
    texts = (LexborHTMLParser(MarkdownIt().render(post.text)).text().split() for post in blog.posts)
    return {
        blog.link(post): (
            (post.title, post.author, post.published.isoformat(), set(post.tags)),
            text,
            sorted(comment.author for comment in post.comments),
        )
        for post, text in zip(blog.posts, texts, strict=True)
    }


@pytest.mark.parametrize("has_feed", [True, False], ids=["feed", "no feed"])
@pytest.mark.parametrize("blog", story.blogs(), ids=lambda blog: blog.theme)
def test_a_demo_blog_changes_its_theme_between_harvests(collection, secure_web, blog, has_feed):
    # A picture's caption would stand in the text, and is not what this is about.
    posts = sorted((replace(post, picture=None) for post in blog.posts), key=lambda post: post.published)
    before = replace(blog, posts=tuple(posts[:-2]))
    after = replace(blog, posts=tuple(posts), theme={"hatom": "microdata", "microdata": "hatom"}[blog.theme])
    publish(secure_web, before, has_feed)
    harvest(collection, [blog.url])
    assert as_harvested(collection) == as_written(before)

    publish(secure_web, after, has_feed)
    for step in (harvest, extract):
        step(collection)
        assert as_harvested(collection) == as_written(after)
        assert {post["sources"]["body"] for post in post_rows(collection)} == {"rule"}
    assert len(list((collection / "rules" / "learned").glob("*@until-*.toml"))) == 1
    assert column(collection, "SELECT max(versions) FROM blog_posts") == [1]
