"""A dead blog is read from copies of many years: each in its own theme, and with the feed of its time."""

import re
import shutil
from dataclasses import replace
from datetime import date, timedelta

import pytest

from seedloft.curate.exports import post_rows
from seedloft.stages.extract import extract, upgrade
from seedloft.stages.harvest import harvest
from support import rethemed_blog
from support.blogs import Blog, prose
from support.collections import column, sql
from support.rethemed_blog import FEED, HOME, PER_THEME, POSTS, copy_over_the_years, feed_of, page_of
from support.server import NOT_FOUND
from support.steps import lose_database_and_repair
from support.web_archive import ARCHIVE, WebArchive


@pytest.fixture
def archive(web):
    return WebArchive(web)


def recover(collection, **options):
    return harvest(collection, [HOME], recover=True, recover_from=ARCHIVE, **options)


def as_read(collection):
    return {
        post["url"]: (
            (post["title"], post["published"][:10], post["author"]),
            post["text"],
            tuple((comment["author"], comment["text"]) for comment in post["comments"]),
        )
        for post in post_rows(collection)
    }


def as_written(posts=POSTS):
    return {
        post.url: ((post.title, str(post.day), post.author), "\n\n".join(post.paragraphs), post.comments)
        for post in posts
    }


def everything(collection):
    names = ("url", "title", "published", "author", "tags", "text", "html", "comments", "sources", "routes")
    return sorted(([post[name] for name in names] for post in post_rows(collection)), key=str)


FEEDS = {
    "every year's feed": lambda post: FEED,
    "the last feed": lambda post: FEED if post is POSTS[-1] else None,
    "no feed": lambda post: None,
}


@pytest.mark.parametrize("feeds", FEEDS)
def test_each_theme_is_read_by_its_own_rules_and_the_same_again_offline(
    collection, web, archive, feeds, monkeypatch
):
    copy_over_the_years(archive, feed_at=FEEDS[feeds])
    recover(collection)
    assert as_read(collection) == as_written()
    assert {post["sources"]["body"] for post in post_rows(collection)} == {"rule"}
    first = everything(collection)

    def after_an_upgrade(collection):
        monkeypatch.setattr(upgrade, "reader_digest", lambda: "later")
        extract(collection)

    def from_the_warcs_alone(collection):
        shutil.rmtree(collection / "rules")
        lose_database_and_repair(collection)

    for step in (recover, extract, lose_database_and_repair, after_an_upgrade, from_the_warcs_alone):
        web.hits.clear()
        step(collection)
        assert everything(collection) == first, step.__name__
        assert column(collection, "SELECT max(versions) FROM blog_posts") == [1], step.__name__
        # Each recovery looks at the front page again, to choose its period.
        asked = (
            [url for url in archive.copies_asked if not url.endswith(HOME)] if step is recover else web.asked
        )
        assert not asked, step.__name__


def test_old_feeds_give_times_tags_and_the_posts_that_have_no_copy(collection, archive):
    lacking = [POSTS[2], *POSTS[-4:]]
    copy_over_the_years(
        archive, feed_at=lambda post: f"{HOME}syndication.php" if post.number < 10 else FEED, lacking=lacking
    )
    recover(collection)
    first = everything(collection)
    for step in (extract, lose_database_and_repair):
        posts = {post["url"]: post for post in post_rows(collection)}
        assert {url: (post["published"], post["tags"], post["text"]) for url, post in posts.items()} == {
            post.url: (f"{post.day}T09:00:00+01:00", [post.tag], "\n\n".join(post.paragraphs))
            for post in POSTS
        }
        from_feeds = {url for url, post in posts.items() if post["sources"]["body"] == "feed"}
        assert from_feeds == {post.url for post in lacking}
        step(collection)
        assert everything(collection) == first, step.__name__


GIVEN = {"respelled": "www.weir.example", "pasted": f"{ARCHIVE}/20090101000000/{POSTS[3].url}", "same": HOME}


@pytest.mark.parametrize("name", GIVEN)
def test_a_parked_blog_is_read_the_same_offline_however_it_was_named(collection, secure_web, archive, name):
    copy_over_the_years(archive, lacking=[POSTS[2]])
    archive.take_down("<title>For sale</title><h1>This domain is for sale</h1>")
    if name != "pasted":
        assert harvest(collection, [GIVEN[name]]).failures
    harvest(collection, [GIVEN[name]], recover=True, recover_from=ARCHIVE)
    first = everything(collection)
    assert len(first) == len(POSTS)
    for step in (extract, lose_database_and_repair):
        step(collection)
        assert everything(collection) == first, step.__name__


def test_few_of_a_feeds_many_copies_are_needed_to_see_every_entry(collection, archive):
    copy_over_the_years(archive, feed_at=FEEDS["the last feed"])
    for day in (date(2008, 1, 20) + timedelta(days=n) for n in range(0, 2200, 4)):
        reply = feed_of([post for post in POSTS if post.day < day])
        reply.body += f"<!-- made on {day} -->"
        archive.add(FEED, str(day), reply)
    recover(collection)
    assert {post["url"]: post["tags"] for post in post_rows(collection)} == {p.url: [p.tag] for p in POSTS}
    assert len([url for url in archive.copies_asked if url.endswith(FEED)]) < 15


def test_themes_that_share_a_layout_are_told_apart(collection, archive, monkeypatch):
    layout, comment = rethemed_blog.THEMES[2]
    renamed = layout.replace("headline", "top").replace('"when"', '"day"').replace('"entry"', '"words"')
    monkeypatch.setattr(rethemed_blog, "THEMES", ((renamed, comment), (layout, comment), (layout, comment)))
    copy_over_the_years(archive, feed_at=FEEDS["the last feed"])
    recover(collection)
    assert as_read(collection) == as_written()
    assert {post["sources"]["body"] for post in post_rows(collection)} == {"rule"}


def test_a_first_theme_with_other_urls_and_titles_is_read_after_a_stop(collection, archive):
    moved = [replace(post, url=f"{HOME}archives/{100 + post.number}.html") for post in POSTS[:PER_THEME]]
    copy_over_the_years(archive, feed_at=FEEDS["the last feed"], lacking=POSTS[:PER_THEME])
    for post in moved:
        title = f"<title>Notes: {post.title} - the life of one small river</title>"
        archive.add(post.url, str(post.day), re.sub("<title>.*</title>", title, page_of(post, 0, None)))
    recover(collection, max_pages=12)
    recover(collection)
    read = as_read(collection)
    assert {post.url: read.get(post.url) for post in moved} == as_written(moved)


def test_what_the_archive_lacks_is_no_fault_of_the_blog(collection, web, archive):
    blog = Blog(web, posts=30, generator="https://wordpress.org/?v=6.4")
    blog.head += f'<link rel="https://api.w.org/" href="{HOME}wp-json/">'
    dead_link, uncopied = f"{HOME}2019/01/a-dead-link/", blog.urls[10]
    blog.sidebar += f'<a href="{dead_link}">Once</a>'
    blog.publish()
    del web.pages[uncopied]
    archive.snapshot("2021-03")
    archive.add(dead_link, "2021-03", NOT_FOUND)
    archive.take_down()
    outcome = recover(collection)
    assert column(collection, "SELECT warnings FROM blog_harvests") == [[]]
    assert not outcome.failures and "there may be more posts" in "\n".join(outcome.summary)
    misses = sql(collection, "SELECT url, broken_link FROM blog_misses")
    assert dict(misses) == {dead_link: True, uncopied: False}
    assert not [url for url in web.asked if "wp-json" in url or "paged" in url]


def test_comments_that_only_a_feed_had_come_from_its_old_copies(collection, web, archive):
    blog, url = Blog(web), f"{HOME}comments/feed/"
    blog.head += f'<link rel="alternate" type="application/rss+xml" title="Comments" href="{url}">'
    blog.publish()
    said = {post: prose(f"on {post}", 12) for post in blog.urls[:3]}
    for month, (post, text) in enumerate(said.items(), 1):
        link = f"{post}#comment-{month}"
        item = f"<item><title>By Bo</title><link>{link}</link><description>{text}</description></item>"
        archive.add(url, f"2021-0{month}", blog.feed([], items=[item]))
    archive.snapshot("2021-01")
    archive.snapshot("2021-04")
    archive.take_down()
    for step in (recover, extract, lose_database_and_repair):
        step(collection)
        assert {url: read[2][0][1] for url, read in as_read(collection).items() if read[2]} == said
