"""Two harvests of a blog on each platform, and a rebuild from their WARCs."""

import gzip
import shutil
from types import SimpleNamespace
from urllib.parse import quote

import pytest

from seedloft.stages.harvest import harvest
from seedloft.stages.status import status
from seedloft.stages.withhold import withhold
from support import platform_blogs as made
from support.blogs import Blog, prose
from support.certificates import Authority
from support.collections import sql
from support.server import Reply, Site, as_json, once, redirect, use_as_proxy
from support.steps import lose_database_and_repair
from support.wacz import Packed

WORKING = {
    "substack": made.Substack,
    "ghost": made.Ghost,
    "wordpress": made.WordPress,
    "wordpresscom": made.WordPressCom,
    "blogger": made.Blogger,
    "tumblr": made.Tumblr,
    "squarespace": made.Squarespace,
}
FAILING = {  # after the list's first page, in the first harvest; and the cause that is then given
    "refused": (made.Substack, Reply("No", 403), "HTTP 403"),
    "html": (made.Tumblr, Reply("<h1>Sign in</h1>"), "not in the expected form"),
    "reshaped": (made.WordPressCom, as_json({"items": []}), "not in the expected form"),
    "short": (made.Tumblr, as_json({"posts": []}), "it gave 4 of 10"),
}
SECRET = "The key to the sluice lies under the third stone."  # in each blog's post number 4
ORIGINAL, LOST = "http://pictures.example/weir.png", "http://pictures.example/lost.png"
RESIZED = {url: f"http://substackcdn.com/image/fetch/w_848/{quote(url, safe='')}" for url in (ORIGINAL, LOST)}


def publish(web):
    blogs = {name: kind(web, f"http://{name}.example/") for name, kind in WORKING.items()}
    for name, (kind, fault, _) in FAILING.items():
        blogs[name] = kind(web, f"http://{name}.example/")
        blogs[name].fault = fault
    blogs["medium"] = made.Medium(web, "http://medium.com/@ines/")
    blogs["forbidden"] = made.Squarespace(web, "http://forbidden.example/", 5)
    web.pages["http://forbidden.example/robots.txt"] = "User-agent: *\nDisallow:/*?format=json"
    web.pages["http://forbidden.example/sitemap.xml"] = blogs["forbidden"].sitemap(blogs["forbidden"].entries)
    blogs["shut"] = made.WordPress(web, "http://shut.example/", 4)
    web.pages[blogs["shut"].list_url] = as_json({"code": "rest_disabled"}, 401)
    for name in WORKING:
        blogs[name].entries[5].body += f"<p>{SECRET}</p>"
        blogs[name].publish()

    substack = blogs["substack"]
    substack.entries[6].body += "".join(f'<img src="{url}">' for url in RESIZED.values())
    substack.entries[7].body += made.preloads(audience="only_paid", wordcount=900)
    substack.entries[8].body += made.preloads(audience="only_paid", wordcount=120)
    substack.publish()
    web.pages |= dict.fromkeys([ORIGINAL, *RESIZED.values()], made.PICTURE)
    busy = f"{substack.home}api/v1/archive?sort=new&offset=4&limit=25"
    web.pages[busy] = once(Reply("Wait", 429, {"Retry-After": "0"}), substack.answer)
    return blogs


def publish_partly(web):
    """A blog with a text far shorter than its page says, and a post whose second page fails."""
    blog = Blog(web, "http://partly.example/", 6, in_feed=3)
    short, paged = blog.urls[4:]
    web.pages[short] += (
        '<script type="application/ld+json">{"@type": "BlogPosting", "wordCount": 900}</script>'
    )
    web.pages[paged] += (
        f'<link rel="next" href="{paged}2/"><div class="page-links">1 <a href="{paged}2/">2</a></div>'
    )
    web.pages[f"{paged}2/"] = Reply("Busy", 500)
    return blog


def held(path):
    blogs = sql(path, "SELECT blog, posts, claimed_posts, warnings FROM blogs")
    posts = sql(path, "SELECT url, text, media, flags, gone FROM blog_posts")
    return SimpleNamespace(
        counts={blog: (posts, claimed) for blog, posts, claimed, _ in blogs},
        warnings={blog: " ".join(warnings) for blog, *_, warnings in blogs},
        posts={url: SimpleNamespace(text=t, media=m, flags=f, gone=g) for url, t, m, f, g in posts},
        gaps=sql(path, "SELECT page, url, reason FROM gaps WHERE kind IN ('post', 'file') AND matters"),
    )


@pytest.fixture(scope="module")
def run(blank_collection, tmp_path_factory):
    path = shutil.copytree(blank_collection, tmp_path_factory.mktemp("platforms") / "c")
    with Site() as web, pytest.MonkeyPatch.context() as patch:
        web.authority = Authority(tmp_path_factory.mktemp("authority"))
        use_as_proxy(web, patch)
        patch.setattr("seedloft.fetch.client._FIRST_RETRY_PAUSE", 0.001)
        blogs = publish(web)
        outcome = harvest(path, [blog.home for blog in blogs.values()])
        first, asked, told = held(path), web.asked, status(path)
        for name in WORKING:
            blogs[name].edit(blogs[name].write(), "Written later.")
            blogs[name].edit(
                blogs[name].entries[1 if name in ("substack", "tumblr", "squarespace") else 9], "Edited."
            )
        for name in FAILING:
            blogs[name].fault = None
        deleted = blogs["blogger"].url(blogs["blogger"].entries.pop(7))
        del web.pages[deleted]
        web.hits.clear()
        harvest(path)
        second = held(path)
    lose_database_and_repair(path)
    return SimpleNamespace(
        path=path,
        blogs=blogs,
        said="\n".join([*outcome.summary, *outcome.warnings]),
        status="\n".join(told.summary),
        asked=asked,
        deleted=deleted,
        first=first,
        second=second,
        rebuilt=held(path),
    )


@pytest.mark.parametrize("name", WORKING)
def test_every_post_is_listed_and_counted(run, name):
    home = run.blogs[name].home
    assert run.first.counts[home] == (10, 10)
    assert not run.first.warnings[home] and not run.second.warnings[home]
    assert f"{home}  10 of 10 known posts;" in run.said


@pytest.mark.parametrize("name", WORKING)
def test_a_later_harvest_finds_new_posts_and_edits_and_keeps_the_total(run, name):
    blog = run.blogs[name]
    assert run.second.counts[blog.home] == (11, len(blog.entries))
    endings = [run.second.posts[url].text.rpartition("\n")[2] for url in blog.urls]
    assert endings[0] == "Written later." and "Edited." in endings


@pytest.mark.parametrize("name", [name for name in WORKING if name != "blogger"])
def test_a_later_harvest_reads_only_the_top_of_the_list(run, name):
    assert len(run.blogs[name].asked) == 1


def test_a_total_that_does_not_add_up_shows_which_post_was_deleted(run):
    assert [url for url, post in run.second.posts.items() if post.gone] == [run.deleted]


@pytest.mark.parametrize("name", FAILING)
def test_a_list_that_fails_is_reported_and_then_read_to_its_end(run, name):
    home, cause = run.blogs[name].home, FAILING[name][2]
    assert run.first.counts[home][0] >= 4
    assert cause in run.first.warnings[home] and f"{home}: {run.first.warnings[home]}" in run.said
    assert run.second.counts[home] == (10, 10) and not run.second.warnings[home]


def test_half_a_list_gives_no_total_but_the_one_that_it_states(run):
    assert run.first.counts["http://refused.example/"] == (4, None)
    assert run.first.counts["http://reshaped.example/"] == (4, 10)
    line = "http://reshaped.example/  4 of 4 known posts, but the blog counts 10;"
    assert line in run.said and line in run.status
    assert any(page == "http://reshaped.example/" and "6 of 10" in why for page, _, why in run.first.gaps)
    assert {page for page, *_ in run.second.gaps} == {run.blogs["medium"].home}


def test_robots_txt_holds_for_a_list(run):
    home = run.blogs["forbidden"].home
    assert run.first.counts[home] == (5, None) and "robots.txt" in run.first.warnings[home]
    assert f"{home}?format=json" not in run.asked


def test_a_wordpress_that_has_shut_its_api_is_no_cause_for_a_warning(run):
    assert not run.first.warnings["http://shut.example/"]


def test_medium_stays_within_one_author_and_claims_no_total(run):
    blog = run.blogs["medium"]
    assert run.first.counts[blog.home] == (4, None)
    assert f"{blog.home}  4 of 4 known posts, total unknown;" in run.said
    assert any(page == blog.home and "no list of all posts" in why for page, _, why in run.first.gaps)
    asked = {url for url in run.asked if "//medium.com/" in url}
    assert asked >= set(blog.urls[1:4])
    assert not [
        url for url in asked if any(part in url for part in ("source=", "/m/", "@bo", "follow", "sitemap"))
    ]


def test_only_the_preview_of_a_paid_post_is_flagged(run):
    flagged = {url: post.flags for url, post in run.first.posts.items() if post.flags}
    assert flagged == {next(url for url in run.blogs["substack"].urls if url.endswith("-2")): ["teaser"]}


def test_media_names_an_original_only_if_it_is_held(run):
    assert [post.media for post in run.first.posts.values() if post.media] == [[ORIGINAL, RESIZED[LOST]]]
    assert {LOST, *RESIZED.values()} <= set(run.asked)
    assert LOST not in [url for _, url, _ in run.first.gaps]


def test_a_short_text_and_a_missing_later_page_are_gaps_of_their_posts(collection, web):
    blog = publish_partly(web)
    harvest(collection, [blog.home])
    found = sql(
        collection, "SELECT page, url, reason FROM gaps WHERE kind = 'partial' ORDER BY url NULLS FIRST"
    )
    short, paged = blog.urls[4:]
    assert [(page, url) for page, url, _ in found] == [(short, None), (paged, f"{paged}2/")]
    assert "far shorter" in found[0][2] and "HTTP 500" in found[1][2]


def test_a_deleted_post_that_was_listed_by_a_short_url_is_gone_and_not_missed(collection, web):
    blog = made.Tumblr(web, "http://weir.example/", 6)
    short = {url.rpartition("/")[0]: url for url in blog.urls}
    web.pages |= {url: redirect(to) for url, to in short.items()}
    web.pages[blog.list_url] = lambda _: as_json(
        {"posts-total": len(short), "posts": [{"url": url} for url in short]}
    )
    harvest(collection, [blog.home])
    for url in (deleted := short.popitem()):
        del web.pages[url]
    harvest(collection)
    assert sql(collection, "SELECT url FROM blog_posts WHERE gone") == [(deleted[1],)]
    assert sql(collection, "SELECT missed FROM blogs") == [(0,)]


def test_a_rebuild_gives_the_same_posts_and_totals(run):
    assert run.rebuilt.counts == run.second.counts
    assert run.rebuilt.warnings == run.second.warnings
    assert run.rebuilt.posts == run.second.posts


def test_a_list_does_not_give_away_a_withheld_post(run, tmp_path):
    path = shutil.copytree(run.path, tmp_path / "c")
    posts = [(blog, entry) for blog in run.blogs.values() for entry in blog.entries if entry.number == 4]
    withhold(path, [blog.url(entry) for blog, entry in posts], reason="Asked")
    packed = gzip.decompress(Packed(path).warc).decode(errors="replace")
    assert SECRET not in packed and prose(5) in packed
    assert not [url for blog, entry in posts if (url := blog.url(entry)) in packed]
