"""Blogs that move, lapse, or are laid out in unusual ways."""

from itertools import product

import pytest

from seedloft.curate.exports import post_rows
from seedloft.stages.extract import extract
from seedloft.stages.harvest import harvest
from support.blogs import Blog, prose
from support.collections import column, sql
from support.server import Reply, as_json, redirect
from support.stages.harvest_platforms import urls


def assert_extract_changes_nothing(collection):
    before = list(post_rows(collection))
    extract(collection)
    assert list(post_rows(collection)) == before


def move(blog, home):
    moved = Blog(blog.web, home, len(blog.entries) + 1)
    old = [url for url in blog.web.pages if url.startswith(blog.home)]
    blog.web.pages |= {url: redirect(url.replace(blog.home, home)) for url in old}
    return moved


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("feed/", "feed/?paged=2"),
        ("feeds/posts/default", "feeds/posts/default?start-index=11&max-results=150"),
    ],
)
def test_a_feed_that_names_no_generator_is_paged_as_its_url_suggests(collection, web, first, second):
    blog = Blog(web, posts=13)
    blog.head = blog.head.replace("feed/", first)
    blog.unlink_older_posts()
    web.pages[blog.home + first] = blog.feed(blog.entries[:10])
    web.pages[blog.home + second] = blog.feed(blog.entries[10:])
    harvest(collection, [blog.home])
    assert urls(collection) == blog.urls


def test_an_unlinked_archive_page_stands_in_for_a_sitemap(collection, web):
    blog = Blog(web)
    blog.unlink_older_posts()
    web.pages[f"{blog.home}archive"] = blog.listing(blog.entries)
    harvest(collection, [blog.home])
    assert urls(collection) == blog.urls


def test_a_json_feed_advertised_as_plain_json(collection, web):
    item = {"id": "1", "url": "http://weir.example/a", "content_text": "River is rising"}
    web.pages |= {
        "http://weir.example/": '<link rel="alternate" type="application/json" href="/notes.json">',
        "http://weir.example/notes.json": as_json(
            {"version": "https://jsonfeed.org/version/1", "items": [item]}
        ),
        item["url"]: "<p>River is rising</p>",
    }
    harvest(collection, ["http://weir.example/"])
    assert urls(collection) == [item["url"]]


def test_the_pictures_of_a_post_kept_from_the_feed_are_captured(collection, web):
    blog = Blog(web)
    blog.entries[0].body += '<img src="gauge.png">'
    blog.publish()
    del web.pages[blog.urls[0]]
    web.pages[picture := f"{blog.urls[0]}gauge.png"] = Reply(b"PNG", content_type="image/png")
    harvest(collection, [blog.home])
    assert column(collection, "SELECT status FROM captures WHERE url = ?", picture) == [200]


def test_links_that_say_where_they_came_from_make_no_new_posts(collection, web):
    blog = Blog(web, posts=3)
    for url, entry in zip(blog.urls, blog.entries, strict=True):
        page = blog.page(entry).replace("<header>", f'<link rel="canonical" href="{url}"><header>')
        web.pages[f"{url}?*"] = web.pages[url] = page
    items = [blog.item(entry, f"{blog.url(entry)}?source=rss") for entry in blog.entries]
    web.pages[f"{blog.home}feed/"] = blog.feed([], items=items)
    heading = harvest(collection, [blog.home]).summary[0]
    assert "3 of 3 known posts;" in heading and heading.endswith("(found by feed 3, link 3)")
    assert urls(collection) == blog.urls
    assert all(post["published"].endswith("T09:00:00+01:00") for post in post_rows(collection))


def test_listings_paged_by_a_query_are_no_trap_though_their_posts_are_known(collection, web):
    blog = Blog(web, posts=10, in_feed=10)
    pages = [blog.home, *(f"{blog.home}?paged={number}" for number in range(2, 11))]
    for url, entry, older in zip(pages, blog.entries, [*pages[1:], blog.home], strict=True):
        web.pages[url] = blog.listing([entry], f'<a href="{older}">Older</a>')
    harvest(collection, [blog.home])
    assert set(pages) <= set(web.asked)


def test_undated_posts_of_blogs_with_no_feed(collection, web):
    markups = [
        "<article><h1>{}</h1><p>{}</p></article>",
        '<div class="h-entry"><h1 class="p-name">{}</h1><p class="e-content">{}</p></div>',
        '<div itemscope itemtype="https://schema.org/BlogPosting"><h1 itemprop="headline">{}</h1>'
        '<p itemprop="articleBody">{}</p></div>',
    ]
    names, starts = ["mud", "rain", "about"], {}
    for number, (markup, start) in enumerate(product(markups, ["", "mud"])):
        home = f"http://town{number}.example/blog/"
        starts[home] = home + start
        web.pages[home] = "<title>Notes</title>" + "".join(f'<a href="{name}">{name}</a>' for name in names)
        for name in names:
            web.pages[home + name] = f"<title>{name}</title>" + markup.format(name, prose(name))
    assert not harvest(collection, list(starts.values())).failures
    assert sql(collection, "SELECT blog, title, text FROM blog_posts ORDER BY url") == [
        (home, name, prose(name)) for home in starts for name in ("mud", "rain")
    ]


def test_a_feed_that_robots_txt_forbids_is_named(collection, web):
    blog = Blog(web)
    web.pages[f"{blog.home}robots.txt"] = Reply("User-agent: *\nDisallow: /feed", content_type="text/plain")
    [warning] = harvest(collection, [blog.home]).warnings
    assert f"{blog.home}feed/: robots.txt forbids it" in warning


def test_rules_learned_late_apply_to_what_was_captured_while_the_feed_was_down(collection, web):
    blog = Blog(web)
    web.pages[f"{blog.home}feed/"] = Reply(status=500)
    harvest(collection, [blog.home])
    blog.publish()
    assert "seedloft extract" in harvest(collection).warnings[0]
    extract(collection)
    assert {(post["author"], post["versions"]) for post in post_rows(collection)} == {("Ines Marlow", 1)}


def test_a_renamed_post_is_followed_wherever_it_stood_in_the_feed(collection, web):
    blog = Blog(web)
    harvest(collection, [blog.home])
    old, entry = blog.urls[3], blog.entries[3]
    entry.slug, entry.title = "flood", "Flood"
    blog.publish()
    web.pages[old] = redirect(blog.url(entry))
    harvest(collection)
    assert urls(collection) == blog.urls


def test_a_blog_that_moves_to_https(collection, secure_web):
    blog = Blog(secure_web)
    harvest(collection, [blog.home])
    move(blog, "https://weir.example/")
    harvest(collection)
    assert len(urls(collection)) == 9
    assert_extract_changes_nothing(collection)


def test_a_blog_that_moves_to_a_new_domain_stays_one_blog(collection, web):
    blog = Blog(web)
    harvest(collection, [blog.home])
    moved = move(blog, "http://mill.example/")
    assert harvest(collection).warnings == [f"{blog.home}: It has moved to {moved.home}"]
    assert urls(collection) == moved.urls
    harvest(collection, [moved.home])
    assert sql(collection, "SELECT blog, posts FROM blogs") == [(blog.home, 9)]
    assert_extract_changes_nothing(collection)


def test_a_lapsed_domain_costs_none_of_its_posts(collection, web):
    blog = Blog(web)
    harvest(collection, [blog.home])
    web.pages |= {blog.home: redirect("http://shop.example/"), "http://shop.example/": f"<p>{prose(1)}</p>"}
    assert "now leads to http://shop.example/" in harvest(collection).failures[0]
    extract(collection)
    assert urls(collection) == blog.urls


def test_a_blog_named_by_its_feed_is_not_said_to_have_moved_when_a_notice_stands_there(collection, web):
    blog = Blog(web, posts=3)
    harvest(collection, [f"{blog.home}feed/"])
    web.pages |= dict.fromkeys(web.pages, "<title>Back soon</title><p>Please try later.")
    assert "its feed is gone" in harvest(collection).failures[0]


def test_a_notice_at_every_url_replaces_no_post(collection, web):
    notices = {
        "http://parked.example/": "<h1>This domain is for sale</h1>",
        "http://mending.example/": "<title>Back soon</title><p>Please <a href=/retry>try later</a>.",
    }
    blogs = [Blog(web, home, posts=3) for home in (*notices, "http://lost-feed.example/")]
    harvest(collection, [blog.home for blog in blogs])
    for home, notice in notices.items():
        web.pages |= {url: notice for url in web.pages if url.startswith(home)}
    del web.pages["http://lost-feed.example/feed/"]
    mending, parked = sorted(harvest(collection, full=True).failures)
    assert ("a notice stands" in mending, "domain is parked" in parked) == (True, True)
    titles = column(collection, "SELECT title FROM blog_posts WHERE NOT gone")
    assert sorted(titles) == sorted(entry.title for blog in blogs for entry in blog.entries)
