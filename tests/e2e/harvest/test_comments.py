"""Comments through a whole harvest."""

import csv

import duckdb

from seedloft.curate.exports import comment_rows, export, post_rows
from seedloft.stages.harvest import harvest
from support.blogs import Blog, prose
from support.collections import records
from support.shared_runs import SharedRuns

runs = SharedRuns()


def commented(blog):
    blog.entries[-1].comments = [("Odile", prose("one", 20)), ("=Piet", prose("two", 20))]
    blog.publish()
    return blog


def announce(blog, *entries):
    items = [
        f"<item><link>{blog.url(entry)}#comment-{entry.number}{n}</link><guid>c{entry.number}{n}</guid>"
        f"<author>{author}</author><pubDate>0{n + 1} Mar 2024 10:00:00 +0100</pubDate>"
        f"<description>{text}</description></item>"
        for entry in entries
        for n, (author, text) in enumerate(entry.comments)
    ]
    blog.web.pages[f"{blog.home}comments/feed/"] = blog.feed([], items=items[::-1])


def said(comments):
    return [(row["author"], row["text"]) for row in comments]


def test_comments_are_rows_in_every_export(collection, web, tmp_path):
    blog = commented(Blog(web, generator="WordPress"))
    harvest(collection, [blog.home])
    *_, oldest = post_rows(collection)
    assert (
        [(c["author"], c["text"]) for c in oldest["comments"]]
        == said(comment_rows(collection))
        == blog.entries[-1].comments
    )
    assert oldest["comments"][0]["published"] == "2024-03-01T10:00:00+01:00"
    for what, count in (("posts", 8), ("comments", 2)):
        for ending in ("csv", "parquet", "jsonl"):
            export(collection, what, tmp_path / f"{what}.{ending}")
            counted = duckdb.sql(f"SELECT count(text) FROM '{tmp_path}/{what}.{ending}'").fetchall()
            assert counted == [(count,)]
    with (tmp_path / "comments.csv").open(encoding="utf-8", newline="") as file:
        assert [row["author"] for row in csv.DictReader(file)] == ["Odile", "'=Piet"]


@runs.test
async def test_comments_continue_across_pages(host):
    blog = commented(host.blog(generator="WordPress"))
    entry, url = blog.entries[-1], blog.urls[-1]
    first_page = blog.page(entry) + '<a href="comment-page-2/">Newer comments</a>'
    entry.comments.append(("Runa", prose("three", 20)))
    host.pages |= {url: first_page, f"{url}comment-page-2/": blog.page(entry)}
    await host.harvest(blog.home)
    assert [post["url"] for post in host.posts] == blog.urls
    assert said(host.rows(comment_rows, "post_url")) == entry.comments
    targets = {head["WARC-Record-ID"]: head.get("WARC-Target-URI") for head, _ in records(host.collection)}
    assert [targets[row["record_id"]] for row in host.rows(comment_rows, "post_url")] == [
        url,
        url,
        f"{url}comment-page-2/",
    ]


@runs.test
async def test_the_comment_feed_brings_an_old_post_back(host):
    blog = commented(host.blog(generator="WordPress"))
    announce(blog, blog.entries[-1])
    await host.harvest(blog.home)
    blog.entries[-2].comments = [("Runa", prose("three", 20))]
    blog.publish()
    announce(blog, blog.entries[-1], blog.entries[-2])
    host.hits.clear()
    await host.harvest()
    assert len(said(host.rows(comment_rows, "post_url"))) == 3
    assert {post["versions"] for post in host.posts} == {1}
    assert blog.urls[-3] not in host.asked


@runs.test
async def test_comments_that_pages_load_by_script_come_from_the_feed(host):
    blog = commented(host.blog(generator="WordPress"))
    entry = blog.entries[-1]
    announce(blog, entry)
    comments, entry.comments = entry.comments, []
    blog.publish()
    await host.harvest(blog.home)
    assert said(host.rows(comment_rows, "post_url")) == comments


@runs.test
async def test_a_comments_feed_that_is_really_the_posts_teaches_nothing(host):
    blog = commented(host.blog(generator="WordPress"))
    blog.head += '<link rel="alternate" type="application/rss+xml" title="Comments" href="comments.xml">'
    blog.publish()
    host.pages |= {f"{url}comments.xml": blog.feed(blog.entries[:4]) for url in blog.urls}
    await host.harvest(blog.home)
    assert said(host.rows(comment_rows, "post_url")) == blog.entries[-1].comments
