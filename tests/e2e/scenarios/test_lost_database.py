"""What blogs went through over several harvests comes back from the WARCs alone."""

import pytest

from seedloft.stages.extract import extract
from seedloft.stages.harvest import harvest
from seedloft.stages.verify import verify
from support.blogs import Blog, prose
from support.collections import sql
from support.server import redirect
from support.shared_runs import SharedRuns
from support.steps import lose_database_and_repair

runs = SharedRuns()


def edit_a_post(blog):
    blog.entries[5].body = f"<p>{prose('edited')}</p>"
    blog.publish()


def delete_posts(blog):
    missing, noticed, sent_home = (blog.url(blog.entries.pop(4)) for _ in range(3))
    del blog.web.pages[missing]
    blog.web.pages[noticed] = blog.frame("Page not found", "<h1>Page not found</h1>")
    blog.web.pages[sent_home] = redirect(blog.home)
    blog.publish()


def change_the_theme(blog):
    blog.classes = ("name", "words")
    blog.write()
    blog.publish()


def pages_of(blog):
    return [url for url in blog.web.pages if url.startswith(blog.home)]


def shut_down(blog):
    for url in pages_of(blog):
        del blog.web.pages[url]


def lapse(blog):
    blog.web.pages |= dict.fromkeys(pages_of(blog), "<title>For sale</title><h1>This domain is for sale</h1>")


def move(blog):
    old, new = blog.home, "http://new-home.example/"
    blog.web.pages |= {url: redirect(url.replace(old, new)) for url in pages_of(blog)}
    blog.home, blog.head, blog.sidebar = new, blog.head.replace(old, new), blog.sidebar.replace(old, new)
    edit_a_post(blog)


def held(collection):
    return [
        sql(collection, f"SELECT blog, {columns} ORDER BY ALL")
        for columns in (
            "url, title, gone FROM blog_posts",
            "url, md5(text) FROM blog_post_versions",
            "post_url, text FROM blog_comments",
            "posts FROM blogs",
        )
    ]


def bare_notice(blog):
    return "<title>Back soon</title><h1>Down for maintenance</h1><p>We are upgrading our servers.</p>"


def notice_in_the_theme(blog):
    story = '<h2 class="headline">Down for maintenance</h2><div class="story"><p>Back shortly.</p></div>'
    return blog.frame("Maintenance", f'<div class="post">{story}</div>')


@runs.each(bare_notice, notice_in_the_theme)
async def test_a_notice_at_every_page_is_never_read_as_a_post_or_a_new_theme(host, notice):
    def writing():
        return (
            host.sql("SELECT url, md5(text) FROM blog_post_versions ORDER BY ALL"),
            host.sql("SELECT post_url, text FROM blog_comments ORDER BY ALL"),
        )

    blog = host.blog(posts=5)
    blog.entries[1].comments = [("Ada", prose("first", 12))]
    blog.publish()
    await host.harvest(blog.home)
    before = writing()
    host.pages |= {url: notice(blog) for url in pages_of(blog) if not url.endswith("/feed/")}
    await host.harvest(full=True)
    assert writing() == before
    assert not list(host.collection.glob(f"rules/learned/{host.name}*@until*"))
    blog.publish()
    await host.harvest()
    await host.run(lose_database_and_repair)
    assert writing() == before
    await host.harvest(full=True)
    await host.run(extract)
    assert writing() == before
    assert host.column("SELECT gone FROM blog_posts") == [False] * 5


def harvest_through_changes(collection, web):
    changes = [edit_a_post, delete_posts, change_the_theme, shut_down, lapse, move]
    blogs = [Blog(web, f"http://{change.__name__.replace('_', '-')}.example/") for change in changes]
    for blog in blogs:
        blog.entries[1].comments = [("Ada", prose("first", 12)), ("Ben", prose("second", 12))]
        blog.publish()
    harvest(collection, [blog.home for blog in blogs])
    for change, blog in zip(changes, blogs, strict=True):
        change(blog)
    harvest(collection, full=True)
    before = held(collection)
    assert len(before[0]) == 49
    assert [gone for blog, *_, gone in before[0] if blog == blogs[1].home].count(True) == 3
    return before


@pytest.mark.parametrize("harvested_meanwhile", [False, True])
def test_a_repair_brings_back_all_that_was_held(collection, build_once, harvested_meanwhile):
    before = build_once(harvest_through_changes)
    (collection / "collection.duckdb").unlink()
    if harvested_meanwhile:
        harvest(collection)
    assert not verify(collection, repair=True).failures
    for table, was in zip(held(collection), before, strict=True):
        assert set(table) ^ set(was) == set()
