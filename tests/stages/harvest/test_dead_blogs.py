import pytest

from seedloft.stages.harvest import harvest
from support.blogs import Blog
from support.collections import column, sql
from support.server import Reply
from support.web_archive import ARCHIVE, PARKED, WebArchive, said

PICTURE = "http://pictures.example/weir.png"


@pytest.fixture
def blog(web):
    blog = Blog(web, posts=6)
    blog.entries[0].body += f'<img src="{PICTURE}"><img src="/lost.png">'
    blog.entries[1].comments = [("Bo", "The gauge read two metres.")]
    blog.publish()
    web.pages[PICTURE] = Reply(b"png", content_type="image/png")
    return blog


def test_a_parked_blog_is_taken_from_its_lifetime(collection, web, blog):
    blog.unlink_older_posts()
    del web.pages[f"{blog.home}page/2/"]
    archive = WebArchive(web, rows_a_page=7)
    archive.snapshot("2021-03")
    archive.add(blog.urls[0], "2021-06", Reply("Database error", 500))
    archive.add(blog.urls[1], "2021-07", "<title>Just a moment...</title>Checking your browser")
    archive.add(blog.home, "2021-08", web.pages[blog.home])
    archive.add(
        f"{blog.home}robots.txt", "2021-12", Reply("User-agent: *\nDisallow: /", content_type="text/plain")
    )
    for url in (blog.home, *blog.urls, f"{blog.home}cheap-domains/"):
        archive.add(url, "2022-01", PARKED)
    archive.take_down(PARKED)

    outcome = harvest(collection, ["weir.example"], recover_from=ARCHIVE)

    assert not outcome.failures
    assert "from 2021-03-01 to 2021-08-01. From 2022-01-01 the archive shows a parked domain" in said(outcome)
    posts = sql(
        collection, "SELECT url, fetched_at::DATE::VARCHAR, recovered_from FROM blog_posts ORDER BY url"
    )
    assert posts == [(url, "2021-03-01", f"{ARCHIVE}/20210301120000id_/{url}") for url in sorted(blog.urls)]
    assert column(collection, "SELECT text FROM blog_comments") == ["The gauge read two metres."]
    held = column(collection, "SELECT url FROM fetches WHERE status IS NOT NULL")
    assert sorted(held) == sorted([blog.home, f"{blog.home}feed/", f"{blog.home}about/", PICTURE, *blog.urls])
    assert sql(collection, "SELECT url, reason FROM gaps WHERE kind = 'file'") == [
        (f"{blog.home}lost.png", "It could not be recovered: archive.example has no copy.")
    ]
    assert set(archive.live_asked) <= {blog.home, f"{blog.home}robots.txt"}
    assert "6 of 6 known posts, total unknown" in said(outcome)
