"""A rule that fails on some of a blog's posts, from the lesson or the edit to the tables and the message."""

import pytest

from seedloft.core.folder import Folder
from seedloft.stages.extract import extract
from seedloft.stages.harvest import harvest
from seedloft.stages.rules import try_rules
from seedloft.stages.steps.rule_files import rule_path, taught_path
from seedloft.stages.teach import teach
from support.blogs import Blog, prose
from support.collections import sql


def harvest_uneven_blog(collection, web):
    """Most posts are wrapped in a <div>. In three, the first <div> holds a picture or nothing."""
    blog = Blog(web, posts=14)
    for entry, opening in zip(blog.entries[1:4], ("<img src=/a.jpg>", "", " "), strict=True):
        entry.body = f"<div>{opening}</div>{entry.body}"
    for entry in (blog.entries[0], *blog.entries[4:]):
        entry.body = f"<div>{entry.body}</div>"
    blog.entries[0].comments = [("Odile", prose("one", 20))]
    blog.publish()
    harvest(collection, [blog.home], delay=0)
    return blog


@pytest.fixture
def blog(build_once):
    return build_once(harvest_uneven_blog)


def posts(collection):
    return sql(collection, "SELECT url, title, text, len(comments), versions FROM blog_posts ORDER BY url")


def says(outcome, words):
    return any(words in line for line in outcome.summary)


@pytest.mark.parametrize("folder", ["", "learned"])
def test_an_edit_in_place(collection, blog, folder):
    before, own = posts(collection), rule_path(Folder(collection), blog.home)
    path = own.parent / folder / own.name
    text = path.read_text()
    assert text.count('select = "div.story"') == 1
    path.write_text(text.replace('select = "div.story"', 'select = "div.story > div"'))
    told = "body: the learned rule answered on 3 of 14 posts"
    assert says(extract(collection), told)
    assert posts(collection) == before
    assert says(try_rules(collection), told)
    assert says(try_rules(collection, blog.urls[1]), "body (learned)")


def test_a_lesson_tells_of_its_sample_and_then_of_every_post(collection, blog):
    before, path = posts(collection), taught_path(Folder(collection), blog.home)
    path.parent.mkdir()
    path.write_text('body = "div.story > div"')
    outcome = teach(collection, blog.urls[0], {"title": blog.entries[0].title})
    assert says(outcome, "Tried on 11 other pages, a sample of the blog's 14 posts")
    assert says(outcome, "body: the learned rule answered on 3 of 14 posts")
    assert posts(collection) == before


def test_a_harvest_reads_the_held_posts_too_with_an_edited_rule(collection, blog):
    rule_path(Folder(collection), blog.home).write_text('body = ".story > div"\ncomments.select = ".absent"')
    blog.write().comments = [("Piet", prose("two", 20))]
    blog.publish()
    outcome = harvest(collection, delay=0)
    assert says(outcome, "body: the learned rule answered on 4 of 15 posts")
    assert says(outcome, "comments: the learned rule answered on ")
    assert sql(collection, "SELECT count_if(text <> ''), sum(len(comments)) FROM blog_posts") == [(15, 2)]
