"""Which copies a recovery takes, as a blog is parked, hijacked, renamed or brought back."""

from html import escape

import pytest

from seedloft.stages.extract import extract
from seedloft.stages.harvest import harvest
from support.blogs import Blog, xml
from support.collections import column, sql
from support.drawn_blogs import DrawnBlog
from support.server import Reply, redirect
from support.web_archive import ARCHIVE, PARKED, WebArchive, said

SHOP = (
    "<title>{}</title><h1>Garden furniture</h1><p>We deliver benches and tables to all parts of the country."
    + "".join(f'<a href="/products/teak-garden-bench-{n}/">Teak garden bench {n}</a>' for n in range(4))
)


def recover(collection, url="weir.example", **options):
    return harvest(collection, [url], recover_from=ARCHIVE, **options)


def posts(collection):
    return dict(sql(collection, "SELECT url, year(fetched_at) FROM blog_posts"))


@pytest.mark.parametrize("title", ["Benches direct", "Weir notes"], ids=["new title", "kept title"])
def test_a_hijackers_pages_are_left_out_now_and_by_a_later_harvest(collection, web, title):
    blog, archive, shop = Blog(web, posts=5), WebArchive(web), SHOP.format(title)
    archive.snapshot("2020-06")
    archive.add(blog.home, "2021-01", PARKED)
    # The archive met the new owner on other pages before it did on the front page.
    for url in (blog.urls[0], f"{blog.home}2020/09/best-benches/"):
        archive.add(url, "2020-09", SHOP.format("Benches direct"))
    for url in (blog.home, *blog.urls):
        archive.add(url, "2022-01", shop)
    archive.take_down(Reply(shop))

    outcome = recover(collection)

    assert posts(collection) == dict.fromkeys(blog.urls, 2020)
    assert f"Today its URL shows another site, “{title}”" in said(outcome)
    assert column(collection, "SELECT DISTINCT fetched_at::DATE::VARCHAR FROM captures") == ["2020-06-01"]
    before = sql(collection, "FROM fetches ORDER BY ALL"), sql(collection, "FROM blogs")
    later = harvest(collection)
    assert "has not come back" in said(later) and not later.failures
    assert (sql(collection, "FROM fetches ORDER BY ALL"), sql(collection, "FROM blogs")) == before


def test_a_harvest_after_a_recovery_that_stored_nothing_leaves_out_the_new_owner(collection, web):
    blog, archive = Blog(web, posts=4), WebArchive(web)
    archive.snapshot("2020-06")
    archive.take_down(Reply(SHOP.format("Benches direct")))
    archive.interrupt = lambda url: "matchType" in url and Reply("Slow down", 429)
    assert recover(collection, blog.home).failures

    assert "has not come back" in said(harvest(collection))
    assert not column(collection, "FROM fetches")


def test_what_another_owner_served_during_a_lapse_is_left_out(collection, web):
    blog, archive, shop = Blog(web, posts=4), WebArchive(web), SHOP.format("Benches direct")
    archive.snapshot("2020-06")
    for url in (blog.home, blog.urls[0], f"{blog.home}2021/05/best-benches/"):
        archive.add(url, "2021-06", shop)
    archive.add(
        f"{blog.home}robots.txt", "2021-06", Reply("User-agent: *\nDisallow: /", content_type="text/plain")
    )
    archive.add(
        f"{blog.home}sitemap.xml", "2021-06", xml(f"<urlset><url><loc>{blog.home}2021/05/teak/</loc></url>")
    )
    archive.snapshot("2022-06", only=[blog.home, blog.urls[1]])
    archive.take_down()

    recover(collection)

    assert posts(collection) == dict.fromkeys(blog.urls, 2020) | {blog.urls[1]: 2022}
    assert not column(collection, "SELECT url FROM captures WHERE year(fetched_at) = 2021")


def test_as_of_gives_the_blog_as_it_was_and_a_later_run_brings_it_up_to_date(collection, web):
    blog, archive = Blog(web, posts=4), WebArchive(web)
    archive.snapshot("2020-06")
    old = blog.urls
    blog.write()
    blog.entries[-1].comments = [("Bo", "A late word on this.")]
    blog.publish()
    archive.snapshot("2021-06")
    archive.take_down()

    recover(collection, as_of="2020")
    assert posts(collection) == dict.fromkeys(old, 2020)
    recover(collection)
    assert set(posts(collection)) == set(blog.urls)
    assert column(collection, "SELECT text FROM blog_comments") == ["A late word on this."]

    warcs = set((collection / "warc").iterdir())
    web.hits.clear()
    recover(collection)
    assert set((collection / "warc").iterdir()) == warcs and not archive.copies_asked


def test_a_blog_that_comes_back_is_harvested_live(collection, web):
    blog, archive = Blog(web, posts=4), WebArchive(web)
    archive.snapshot("2020-06")
    archive.take_down(PARKED)
    assert "parked" in said(harvest(collection, ["http://www.weir.example"]))
    assert not recover(collection, f"{ARCHIVE}/20200601120000/{blog.urls[1]}").failures
    extract(collection)
    assert set(posts(collection)) == set(blog.urls)
    assert column(collection, "SELECT problem FROM blogs") == [None]
    assert not column(collection, "SELECT url FROM fetches WHERE contains(url, 'archive.example')")

    new = blog.url(blog.write())
    blog.publish()
    web.pages["http://www.weir.example/"] = redirect(blog.home)
    archive.live = Reply("Not found", 404)
    assert not harvest(collection).failures
    assert sql(collection, "SELECT recovered_from FROM blog_posts WHERE url = ?", new) == [(None,)]
    copies = "SELECT record_id FROM fetches WHERE recovered_from NOTNULL"
    assert not column(collection, f"FROM fetches WHERE refers_to IN ({copies})")


def test_posts_that_were_harvested_live_are_kept_and_older_ones_added(collection, web):
    blog, archive = Blog(web, posts=5), WebArchive(web)
    archive.snapshot("2020-06")
    deleted = blog.url(blog.entries.pop())
    del web.pages[deleted]
    blog.publish()
    harvest(collection, [blog.home])
    archive.take_down(PARKED)

    assert not recover(collection, blog.home).failures

    assert column(collection, "SELECT url FROM blog_posts WHERE recovered_from NOTNULL") == [deleted]
    assert len(posts(collection)) == 5
    assert not [url for url in archive.copies_asked if url.endswith(tuple(blog.urls))]


def test_a_renamed_blog_that_still_served_its_posts_is_one_blog(collection, web):
    blog, archive = Blog(web, posts=4, per_page=4), WebArchive(web)
    archive.snapshot("2020-06")
    for _ in range(4):
        blog.write()
    blog.publish()
    web.pages |= {
        url: page.replace("Weir notes", "Upstream")
        for url, page in web.pages.items()
        if isinstance(page, str)
    }
    archive.snapshot("2022-06")
    archive.take_down()

    recover(collection)

    assert posts(collection) == dict.fromkeys(blog.urls, 2022)


@pytest.mark.parametrize("is_alive", [True, False], ids=["alive", "dead"])
def test_new_permalinks_without_redirects_are_no_new_owner(collection, web, is_alive):
    blog, archive = Blog(web, posts=4, per_page=4), WebArchive(web)
    archive.snapshot("2020-06")
    web.pages.clear()
    blog.url = lambda entry: f"{blog.home}essays/{entry.slug}.html"
    for _ in range(4):
        blog.write()
    blog.publish()
    if not is_alive:
        archive.add(blog.home, "2021-06", PARKED)
        archive.snapshot("2022-06")
        archive.take_down()

    outcome = recover(collection)

    assert set(column(collection, "SELECT title FROM blog_posts")) == {entry.title for entry in blog.entries}
    assert "another site" not in said(outcome)


def test_same_owner_vouches_for_what_stands_there_today(collection, web):
    archive = WebArchive(web)
    archive.add("http://weir.example/", "2015", SHOP.format("Benches direct"))
    blog = Blog(web, posts=4)

    recover(collection, blog.home, same_owner=True)

    assert set(posts(collection)) == set(blog.urls)


def test_cookies_go_to_a_closed_blog_but_not_to_a_parker_or_the_archive(collection, web, tmp_path):
    blog, archive, cookies = Blog(web, posts=4), WebArchive(web), tmp_path / "cookies.txt"
    cookies.write_text("# Netscape HTTP Cookie File\nweir.example\tFALSE\t/\tFALSE\t0\tsid\tsecret\n")
    archive.snapshot("2020-06")
    archive.take_down(PARKED)

    recover(collection, blog.home, cookies=cookies)
    harvest(collection, cookies=cookies)

    assert set(posts(collection)) == set(blog.urls)
    assert not [hit.target for hit in web.hits if "secret" in str(hit.headers)]

    blog.write()
    blog.publish()
    front = web.pages[blog.home]
    web.pages[blog.home] = lambda asked: Reply(front, 200 if "secret" in str(asked.headers) else 401)
    harvest(collection, cookies=cookies)
    assert set(posts(collection)) == set(blog.urls)


def test_spellings_redirects_and_robots_are_those_of_the_period(collection, web):
    blog, archive = Blog(web, "http://www.weir.example/blog/", posts=5), WebArchive(web)
    moved, deleted, forbidden, bare, _ = blog.urls
    rules = f"User-agent: *\nDisallow: {escape(forbidden.removeprefix('http://www.weir.example'))}"
    web.pages["http://www.weir.example/robots.txt"] = Reply(rules, content_type="text/plain")
    archive.add(bare.replace("www.weir.example", "weir.example:80"), "2020-05", web.pages.pop(bare))
    archive.add(f"{blog.home}2020/03/first-name/", "2020-04", web.pages[moved])
    archive.add(f"{blog.home}2020/03/first-name/", "2020-06", redirect(moved))
    archive.snapshot("2020-06")
    archive.add(deleted, "2020-06-01-13", redirect(blog.home))
    archive.add("http://www.weir.example/shop/", "2020-06", SHOP)
    archive.take_down(Reply("User-agent: *\nDisallow: /cgi-bin", 404))

    recover(collection, "https://weir.example/blog")

    assert set(posts(collection)) == set(blog.urls) - {forbidden}
    assert not [url for url in archive.copies_asked if url.endswith((forbidden, "/shop/"))]
    assert "robots.txt" in column(collection, "SELECT reason FROM gaps WHERE url = ?", forbidden)[0]


def test_a_blog_whose_front_page_was_never_captured_is_found_by_its_posts(collection, web):
    blog, archive = Blog(web, posts=5), WebArchive(web)
    del web.pages[blog.home]
    archive.snapshot("2020-06")
    archive.take_down()

    recover(collection)

    assert set(posts(collection)) == set(blog.urls)


def test_the_remedy_for_copies_that_no_browser_has_opened_works(collection, web, request):
    blog, archive = DrawnBlog(web, "http://weir.example/", 2, hashed=True), WebArchive(web)
    archive.snapshot("2020-06")
    archive.take_down()

    assert "harvest again, with `--recover`" in said(recover(collection, blog.home))
    request.getfixturevalue("with_browser")
    recover(collection, blog.home)

    assert set(posts(collection)) == set(blog.texts)


def test_a_blog_that_scripts_draw_is_drawn_from_its_copies(collection, web, with_browser):
    blog, archive = DrawnBlog(web, "http://weir.example/", 2, hashed=True), WebArchive(web)
    archive.snapshot("2020-06")
    archive.take_down(PARKED)

    recover(collection, blog.home)

    drawn = "SELECT url, year(fetched_at) FROM blog_posts WHERE recovered_from NOTNULL"
    assert dict(sql(collection, drawn)) == dict.fromkeys(blog.texts, 2020)
    assert set(archive.live_asked) == {blog.home, f"{blog.home}robots.txt"}
    warcs = set((collection / "warc").iterdir())
    recover(collection, blog.home)
    extract(collection)
    assert set((collection / "warc").iterdir()) == warcs
    assert dict(sql(collection, drawn)) == dict.fromkeys(blog.texts, 2020)
