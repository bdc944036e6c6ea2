"""Harvesting a blog that wants a login, or a cookie before it shows anything."""

import gzip

from seedloft.stages.events.login import LoginEvent
from seedloft.stages.harvest import harvest
from support.blogs import Blog
from support.collections import column, sql
from support.server import Reply, redirect


def guard(web, urls, cookie, refusal):
    for url in urls:
        web.pages[url] = lambda request, url=url, page=web.pages[url]: (
            page if cookie in request.headers.get("Cookie", "") else refusal(url)
        )


def test_a_login_opens_the_blog_and_is_left_in_no_file(web, collection, tmp_path):
    blog = Blog(web, posts=5)
    blog.sidebar += '<a href="/sign-out/">Leave</a><img src="/me.png"><img src="http://ads.example/a.png">'
    blog.publish()
    web.pages[picture := f"{blog.home}me.png"] = Reply("pixels", content_type="image/png")
    web.pages[blog.urls[-1]] += "<!-- zebra77 -->"
    guard(web, [*blog.urls[1:], picture], "zebra77", lambda _url: Reply("Members only", 403))
    lines = (f"{host}\tFALSE\t/\tFALSE\t0\tsession\tzebra77\n" for host in ("weir.example", "ads.example"))
    (cookies := tmp_path / "cookies.txt").write_text("".join(lines))

    harvest(collection, [blog.home])
    web.hits.clear()
    outcome = harvest(collection, [blog.home], cookies=cookies)

    assert LoginEvent.USED in [event.kind for event in outcome.events]
    held = column(collection, "SELECT url FROM fetches WHERE status < 400 AND restricted")
    assert {*blog.urls, picture} <= set(held)
    assert {hit.target.split("/")[2] for hit in web.hits if "Cookie" in hit.headers} == {"weir.example"}
    assert not [url for url in web.asked if "sign-out" in url]
    for path in filter(lambda path: path.is_file(), collection.rglob("*")):
        assert b"zebra77" not in (gzip.decompress if path.suffix == ".gz" else bytes)(path.read_bytes()), path


def test_the_index_lists_the_page_and_not_its_bounce(web, collection):
    blog = Blog(web, posts=5)
    bounce = {"Set-Cookie": "ok=1; Path=/"}
    guard(web, [blog.home], "ok=1", lambda url: Reply(status=302, headers=bounce | {"Location": url}))
    harvest(collection, [blog.home])
    assert sql(collection, "SELECT count(*) FROM blog_posts") == [(5,)]
    assert column(collection, "SELECT url FROM fetches WHERE status = 302") == [blog.home]
    assert not [index for index in (collection / "index").iterdir() if '"302"' in index.read_text()]


def test_the_crawl_passes_a_gate_that_each_post_has(web, collection):
    blog = Blog(web, posts=14)
    for n, url in enumerate(blog.urls):
        guard(web, [url], f"pass{n}=1", lambda _url, n=n: redirect(f"/gate?{n}", 302))
        back = {"Set-Cookie": f"pass{n}=1", "Location": url}
        web.pages[f"{blog.home}gate?{n}"] = Reply(status=302, headers=back)
    harvest(collection, [blog.home])
    assert sql(collection, "SELECT count(*) FROM blog_posts") == [(14,)]
