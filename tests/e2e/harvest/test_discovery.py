"""Finding all of a blog, and nothing else."""

import gzip
import json
import re

import pytest

from seedloft.core.folder import Folder
from seedloft.core.settings.file import read_settings
from seedloft.curate.exports import post_rows
from seedloft.stages.harvest import harvest
from support.blogs import Blog, prose, xml
from support.collections import records
from support.server import Reply, redirect
from support.shared_runs import SharedRuns

runs = SharedRuns()


@pytest.fixture
def blog(web):
    return Blog(web)


async def harvested(host, *urls):
    assert not (await host.harvest(*urls)).failures
    return host.post_urls


def reason(host, url):
    return dict(host.sql("SELECT url, reason FROM blog_pages"))[url]


def test_older_posts_are_found_and_read_by_rules_learned_from_the_feed(collection, blog):
    outcome = harvest(collection, [blog.home])
    assert outcome.summary[0].startswith(f"{blog.home}  8 of 8 known posts; ")
    assert outcome.summary[0].endswith(" replay whole (found by feed 4, link 8)")
    *_, oldest = post_rows(collection)
    assert (oldest["url"], oldest["blog"], oldest["title"]) == (
        blog.urls[-1],
        blog.home,
        blog.entries[-1].title,
    )
    assert (oldest["published"], oldest["author"]) == ("2020-01-05", "Ines Marlow")
    assert oldest["text"].split() == f"{prose(0)} {prose(-1)}".split()
    heads = {head["WARC-Record-ID"]: head for head, _ in records(collection)}
    assert heads[oldest["record_id"]]["WARC-Target-URI"] == oldest["url"]
    assert ".story" in (collection / "rules" / "weir.example.toml").read_text()
    assert read_settings(Folder(collection)).blogs == (blog.home,)
    assert sorted(blog.web.asked) == sorted(set(blog.web.asked))


@runs.each("feed", "new post", "old post", "moved", "no slash")
async def test_any_url_of_a_blog_leads_to_the_whole_of_it(host, start):
    blog = Blog(host, f"{host.home}blog/")
    blog.sidebar += '<a href="/shop/">Shop</a>'
    blog.publish()
    host.pages |= dict.fromkeys([f"{host.home}old/", f"{host.home}blog"], redirect("/blog/"))
    starts = {"feed": f"{blog.home}feed/", "new post": blog.urls[0], "old post": blog.urls[-1]}
    starts |= {"moved": f"{host.home}old/", "no slash": f"{host.home}blog#top"}
    assert await harvested(host, starts[start]) == blog.urls
    assert f"{host.home}shop/" not in host.asked


@runs.test
async def test_a_bare_host_falls_back_on_http_and_two_urls_make_one_blog(host):
    blog = host.blog()
    assert await harvested(host, host.name, blog.urls[2]) == blog.urls
    assert host.sql("SELECT blog, stopped FROM blogs") == [(blog.home, None)]


@runs.test
async def test_a_dead_advertised_feed_gives_way_to_the_usual_paths(host):
    blog = host.blog()
    host.pages[f"{blog.home}atom.xml"] = host.pages.pop(f"{blog.home}feed/")
    await host.harvest(blog.home)
    assert host.column("SELECT feed FROM blogs") == [f"{blog.home}atom.xml"]


@runs.test
async def test_a_feed_that_still_names_the_former_host(host):
    blog = host.blog()
    former = host.other("former")
    items = [blog.item(entry, blog.url(entry).replace(blog.home, former), "x") for entry in blog.entries[:4]]
    host.pages[f"{blog.home}feed/"] = blog.feed([], items=items)
    assert await harvested(host, blog.home) == blog.urls
    assert not [url for url in host.asked if former in url]


@runs.test
async def test_wordpress_feeds_are_paged_to_the_end(host):
    blog = host.blog(posts=23, in_feed=10, generator="https://wordpress.org/?v=6.4")
    blog.unlink_older_posts()
    host.pages |= {
        f"{blog.home}feed/?paged={n}": blog.feed(blog.entries[n * 10 - 10 : n * 10]) for n in (2, 3)
    }
    assert await harvested(host, blog.home) == blog.urls
    assert f"{blog.home}feed/?paged=5" not in host.asked


@runs.test
async def test_the_wordpress_api_lists_what_nothing_links_to(host):
    blog = host.blog(generator="WordPress")
    blog.unlink_older_posts()
    listing = json.dumps([{"link": url, "modified_gmt": "2024-01-01T00:00:00"} for url in blog.urls])
    missing, first_feed_page = host.fallback, host.pages[f"{blog.home}feed/"]
    responses = {
        "/wp-json/wp/v2/posts?": Reply(listing, content_type="application/json"),
        "?paged=": first_feed_page,
    }
    host.fallback = lambda handler: next(
        (a for part, a in responses.items() if part in handler.path), missing
    )
    assert await harvested(host, blog.home) == blog.urls
    assert len([url for url in host.asked if "?" in url]) == 3  # paging that makes no progress stops


@runs.test
async def test_blogger_is_paged_by_the_entries_received(host):
    blog = host.blog(posts=16, generator="Blogger")
    blog.unlink_older_posts()
    missing = host.fallback

    def at_most_five(handler):
        start = re.search(r"/feeds/posts/default\?start-index=(\d+)", handler.path)
        return blog.feed(blog.entries[int(start[1]) - 1 :][:5]) if start else missing

    host.fallback = at_most_five
    assert await harvested(host, blog.home) == blog.urls


@runs.test
async def test_blogger_is_paged_though_its_feed_was_handed_to_feedburner(host):
    blog = host.blog(posts=16, generator="Blogger")
    blog.unlink_older_posts()
    burner, missing = host.other("feedburner"), host.fallback
    host.pages[burner], host.pages[f"{blog.home}feed/"] = (
        blog.feed(blog.entries[:4]),
        redirect(burner, 302),
    )

    def redirects_unless_told_not_to(handler):
        if not (start := re.search(r"/feeds/posts/default\?start-index=(\d+)", handler.path)):
            return missing
        if handler.query.get("redirect") != "false":
            return redirect(burner, 302)
        return blog.feed(blog.entries[int(start[1]) - 1 :][:5])

    host.fallback = redirects_unless_told_not_to
    assert await harvested(host, blog.home) == blog.urls


@runs.test
async def test_archived_feeds_are_followed(host):
    blog = host.blog()
    blog.unlink_older_posts()
    host.pages[f"{blog.home}feed/"] = blog.feed(
        blog.entries[:4], '<atom:link rel="prev-archive" href="../2020.xml"/>'
    )
    host.pages[f"{blog.home}2020.xml"] = blog.feed(blog.entries[4:])
    assert await harvested(host, blog.home) == blog.urls


@runs.test
async def test_sitemaps_through_robots_an_index_and_gzip(host):
    blog = host.blog()
    blog.unlink_older_posts()
    pages = host.pages
    pages[f"{blog.home}robots.txt"] = f"Sitemap: {blog.home}maps/all.xml"
    pages[f"{blog.home}maps/all.xml"] = xml(
        "<sitemapindex><sitemap><loc>a.xml.gz</loc></sitemap></sitemapindex>"
    )
    pages[f"{blog.home}maps/a.xml.gz"] = Reply(gzip.compress(blog.sitemap(blog.entries).body.encode()))
    assert await harvested(host, blog.home) == blog.urls
    assert [post["routes"] for post in host.posts][3:] == [
        ["feed", "link", "sitemap"],
        *[["sitemap"]] * 4,
    ]
    assert host.posts[0]["published_raw"] == "Sun, 08 Mar 2020 09:00:00 +0100"


@runs.test
async def test_each_miss_is_named_with_its_reason(host):
    blog = host.blog()
    pages, (*_, forbidden, walled, lost, broken) = host.pages, blog.urls
    pages[f"{blog.home}sitemap.xml"] = blog.sitemap(blog.entries[:-1])
    pages[f"{blog.home}robots.txt"] = f"User-agent: *\nDisallow: /{forbidden.removeprefix(blog.home)}"
    pages[walled] = "<title>Checking your browser</title><p>One moment.</p>"
    del pages[lost], pages[broken]
    outcome = await host.harvest(blog.home)
    assert "4 of 7 known posts" in outcome.summary[0]
    assert set(host.sql("SELECT url, reason, broken_link FROM blog_misses")) == {
        (forbidden, "robots.txt forbids it", False),
        (walled, "blocked by a bot check", False),
        (lost, "HTTP 404", False),
        (broken, "HTTP 404", True),
    }
    assert f"    missed {lost}: HTTP 404" in outcome.summary
    assert not outcome.failures


@runs.test
async def test_one_post_under_several_urls_is_one_row(host):
    blog = host.blog()
    entry, url = blog.entries[-1], blog.urls[-1]
    others = [
        f"{url}index.html",
        f"{url}?utm_source=x",
        f"{blog.home}?p=0",
        f"{blog.home}2019/01/copy-of-it-0/",
    ]
    blog.sidebar += "".join(f'<a href="{other}">again</a>' for other in others)
    blog.publish()
    host.pages |= dict.fromkeys(others, blog.page(entry)) | {others[2]: redirect(url)}
    assert len(await harvested(host, blog.home)) == 8


@runs.test
async def test_reply_and_share_links_are_skipped_and_comment_pages_are_not(host):
    blog = host.blog()
    url = blog.urls[0]
    links = "".join(
        f'<a href="{link}">x</a>' for link in ("?replytocom=4", "?share=email", "comment-page-2/")
    )
    host.pages[url] += links
    await host.harvest(blog.home)
    assert (reason(host, f"{url}?replytocom=4"), reason(host, f"{url}?share=email")) == (
        "a reply link",
        "a share link",
    )
    assert [asked for asked in host.asked if asked.startswith(url)] == [url, f"{url}comment-page-2/"]


@runs.test
async def test_an_endless_calendar_is_left_and_reported(host):
    blog = host.blog()
    blog.sidebar += f'<a href="{blog.home}archive/202001">January</a>'
    blog.publish()
    missing = host.fallback

    def month(handler):
        number = re.search(r"/archive/(\d+)", handler.path)
        return blog.frame(number[1], f'<a href="{int(number[1]) + 1}">Next</a>') if number else missing

    host.fallback = month
    assert await harvested(host, blog.home) == blog.urls
    assert 3 < len([url for url in host.asked if "/archive/" in url]) < 30
    assert host.column("SELECT state FROM blog_pages").count("trap") == 1


@runs.test
async def test_soft_404s_with_relative_links_come_to_an_end(host):
    blog = host.blog()
    blog.sidebar += f'<a href="{blog.home}lost/">Lost</a><img src="/img/img/a.png">'
    blog.publish()
    host.pages[f"{blog.home}img/img/a.png"] = Reply(b"\x89PNG", content_type="image/png")
    host.fallback = lambda handler: (
        f'<title>Weir</title>{handler.path} <a href="more/">a</a><a href="else/">b</a>'
    )
    assert await harvested(host, blog.home) == blog.urls
    assert len([url for url in host.asked if "/lost/" in url]) == 3
    assert "soft 404" in reason(host, f"{blog.home}lost/more/")
    assert f"{blog.home}img/img/a.png" in host.asked


@runs.test
async def test_what_a_post_needs_is_captured_on_any_host(host):
    blog = host.blog()
    blog.entries[-1].body += (
        f'<a href="//pics-{host.name}/full.jpg">'
        '<img src="blank.gif" data-src="weir.jpg" srcset="m.jpg 2x"></a>'
        f'<a href="/papers/flood.pdf">ours</a> <a href="//other-{host.name}/theirs.pdf">theirs</a>'
    )
    blog.head += f'<link rel="stylesheet" href="//cdn-{host.name}/s.css"><script src="/app.js"></script>'
    blog.publish()
    host.pages[f"http://cdn-{host.name}/s.css"] = Reply(
        "@font-face{src:url('f.woff2')}", content_type="text/css"
    )
    await host.harvest(blog.home)
    wanted = {f"{blog.urls[-1]}{name}" for name in ("blank.gif", "weir.jpg", "m.jpg")}
    wanted |= {f"http://pics-{host.name}/full.jpg", f"http://cdn-{host.name}/f.woff2", f"{blog.home}app.js"}
    assert wanted | {f"{blog.home}papers/flood.pdf"} <= set(host.column("SELECT url FROM captures", by="url"))
    on_other_host = [url.rpartition("/")[2] for url in host.asked if host.other("other") in url]
    assert on_other_host == ["robots.txt", "theirs.pdf"]  # its document, and not its pages


@runs.test
async def test_a_post_that_the_feed_lists_again_under_a_new_title_is_one_post(host):
    blog = host.blog()
    items = [blog.item(entry) for entry in blog.entries[:4]]
    again = items[1].replace(blog.entries[1].title, "Its first title")
    host.pages[f"{blog.home}feed/"] = blog.feed([], items=[*items, again])
    assert await harvested(host, blog.home) == blog.urls


@runs.test
async def test_entries_that_share_one_link_all_survive(host):
    blog = host.blog()
    guids = ("/#a", "/#b", "/#b")
    items = [blog.item(entry, blog.home, guid) for entry, guid in zip(blog.entries, guids, strict=False)]
    host.pages |= {blog.home: blog.frame("Notes", ""), f"{blog.home}feed/": blog.feed([], items=items)}
    for _ in range(2):
        assert await harvested(host, blog.home) == [f"{blog.home}#{name}" for name in "abb"]


@runs.test
async def test_a_post_whose_page_is_gone_is_kept_from_the_feed_and_named(host):
    blog = host.blog()
    del host.pages[blog.urls[1]]
    summary = (await host.harvest(blog.home)).summary
    assert "7 of 8 known posts" in summary[0]
    assert summary[1].endswith("HTTP 404; the feed's copy is kept")
    post = host.posts[1]
    assert (post["title"], post["sources"]["body"]) == (blog.entries[1].title, "feed")


@runs.test
async def test_a_post_published_twice_is_two_posts_if_each_names_itself(host):
    blog = host.blog()
    twice = blog.urls[-1].replace("-0/", "-0-2/")
    namesake = blog.urls[-1].removesuffix("/") + ".html"
    blog.sidebar += f'<a href="{twice}">again</a><a href="{namesake}">the first</a>'
    blog.publish()
    for url in (*blog.urls, twice, namesake):
        page = host.pages[url if url in blog.urls else blog.urls[-1]].split("<link rel=canonical")[0]
        host.pages[url] = f'{page}<link rel=canonical href="{url}">'
    assert sorted(await harvested(host, blog.home)) == sorted([*blog.urls, twice])


@runs.test
async def test_a_listed_post_that_shows_the_home_page_is_a_miss(host):
    blog = host.blog()
    host.pages[blog.urls[-1]] = host.pages[blog.home]
    host.pages[f"{blog.home}robots.txt"] = f"Sitemap: {blog.home}post-sitemap.xml"
    host.pages[f"{blog.home}post-sitemap.xml"] = blog.sitemap(blog.entries)
    assert await harvested(host, blog.home) == blog.urls[:-1]
    assert "soft 404" in host.column("SELECT reason FROM blog_misses")[0]
