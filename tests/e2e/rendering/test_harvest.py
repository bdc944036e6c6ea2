"""Harvesting and capturing with a real browser."""

import pytest

from seedloft import capture, decide, harvest, reextract, score, verify, withhold
from seedloft.core.folder import Folder
from seedloft.core.settings.file import update_settings
from seedloft.stages.events.gaps import GapEvent
from support.blogs import Blog, prose
from support.browser import browser_allowed
from support.collections import column, records, share, sql
from support.drawn_blogs import DrawnBlog
from support.server import Reply, redirect

HOME = "http://sluice.example/"


def script(code):
    return Reply(code, content_type="text/javascript")


def posts(collection):
    return dict(sql(collection, "SELECT url, text FROM blog_posts"))


def checks(collection):
    return dict(sql(collection, "SELECT url, checked_by FROM renderings"))


def thumbnails(collection):
    found = ((head.get("WARC-Target-URI"), block) for head, block in records(collection))
    return {url.removeprefix("urn:thumbnail:") for url, block in found if block.startswith(b"\xff\xd8")}


def lose_database(collection):
    (collection / "collection.duckdb").unlink()
    verify(collection, repair=True)


@pytest.mark.parametrize("hashed", [True, False])
def test_a_drawn_blog_is_harvested_recrawled_and_rebuilt(collection, web, hashed):
    blog = DrawnBlog(web, HOME, 2, hashed=hashed)
    discussed = blog.write([("Mo Reed", "The heron was back at the weir on Tuesday.")])

    outcome = harvest(collection, [HOME])
    assert len(outcome.failures) == len(outcome.of(GapEvent.NO_BROWSER)) == 1
    assert sql(collection, "SELECT page, kind FROM gaps WHERE matters") == [(HOME, "unrendered")]

    with browser_allowed():
        outcome = harvest(collection)
        assert (posts(collection), outcome.counts["whole_by_browser"]) == (blog.texts, 3)
        assert sql(collection, "SELECT post_url, author FROM blog_comments") == [(discussed, "Mo Reed")]
        assert thumbnails(collection) == {HOME, *blog.texts}
        assert web.asked.count(f"{HOME}data/notes/entry-1.json") == 1
        blog.write()  # the HTML stays as it was
        harvest(collection)
    assert posts(collection) == blog.texts

    harvest(collection, full=True)  # with no browser
    web.hits.clear()
    for again in (reextract, lose_database):
        again(collection)
        assert posts(collection) == blog.texts
        assert sql(collection, "SELECT max(versions), bool_or(gone), max(len(flags)) FROM blog_posts") == [
            (1, False, 0)
        ]
        assert sql(collection, "FROM gaps WHERE matters") == []
    assert web.asked == []


def test_an_outage_a_redeploy_and_a_deletion_lose_nothing(collection, web, no_retry_pauses):
    blog = DrawnBlog(web, HOME, hashed=True)
    held = "SELECT url, text, versions, gone FROM blog_posts ORDER BY url"
    with browser_allowed():
        harvest(collection, [HOME])
        web.pages[f"{HOME}data/notes/entry-1.json"] = Reply("{}", 500)  # its script then says "not found"
        del web.pages[f"{HOME}data/notes/entry-2.json"]
        outcome = harvest(collection, full=True)
    assert any("1 page could not be rendered again" in warning for warning in outcome.warnings)
    expected = [(url, text, 1, url.endswith("2")) for url, text in blog.texts.items()]
    assert sql(collection, held) == expected

    web.pages[HOME] = web.pages[HOME].replace("app.js", "app.js?v=2")
    outcome = harvest(collection)
    assert (outcome.failures, outcome.counts["whole"], sql(collection, held)) == ([], 0, expected)
    lose_database(collection)
    assert sql(collection, held) == expected


def test_a_withheld_route_is_not_opened(collection, web, with_browser):
    blog = DrawnBlog(web, HOME, hashed=True)
    withhold(collection, [hidden := f"{HOME}#/notes/entry-1"], reason="The author asked")
    harvest(collection, [HOME])
    assert posts(collection).keys() == blog.texts.keys() - {hidden}
    assert f"{HOME}data/notes/entry-1.json" not in web.asked


def classic_blog(web, count):
    blog = Blog(web, posts=count, per_page=count)
    blog.head += '<script src="/theme.js"></script>'
    blog.entries[-1].body += '<div class="gallery"></div>'
    blog.publish()
    web.pages[f"{blog.home}theme.js"] = script(
        'fetch("/icons.svg"); addEventListener("load", () =>'
        ' document.querySelector(".gallery") && fetch("/slides.txt"))'
    )
    web.pages |= {
        f"{blog.home}{name}": Reply("x", content_type="text/plain") for name in ("icons.svg", "slides.txt")
    }
    return blog


def test_auto_renders_a_few_pages_and_the_odd_one(collection, web, with_browser):
    blog = classic_blog(web, 14)
    outcome = harvest(collection, [blog.home])
    how = checks(collection)
    assert how[blog.urls[-1]] == "browser" and f"{blog.home}slides.txt" in web.asked
    assert outcome.counts["whole"] == 14 and outcome.counts["whole_by_template"] >= 9
    assert len(web.asked) == len(set(web.asked))
    assert column(
        collection, "SELECT DISTINCT record_type FROM blog_posts JOIN fetches USING (record_id)"
    ) == ["response"]

    rendered = sql(collection, "SELECT count(*) FROM fetches WHERE record_type = 'conversion'")
    harvest(collection, full=True)
    assert sql(collection, "SELECT count(*) FROM fetches WHERE record_type = 'conversion'") == rendered
    lose_database(collection)
    assert checks(collection) == how


@pytest.mark.parametrize(("mode", "check"), [("always", "browser"), ("never", "none")])
def test_always_and_never_do_what_they_say(collection, web, with_browser, mode, check):
    blog = classic_blog(web, 4)
    outcome = harvest(collection, [blog.home], render=mode)
    assert set(checks(collection).values()) == {check}
    assert outcome.counts["whole"] == (4 if mode == "always" else 0)


def test_a_page_is_rendered_again_once_its_forbidden_script_may_be_had(collection, web, with_browser):
    blog = classic_blog(web, 6)
    web.pages[f"{blog.home}robots.txt"] = Reply(
        "User-agent: *\nDisallow: /theme.js", content_type="text/plain"
    )
    assert harvest(collection, [blog.home]).counts["whole"] == 0
    update_settings(Folder(collection), {"fetch.ignore_robots_on": ["weir.example"]})
    assert harvest(collection, render="never").counts["whole"] == 0  # what the script loads is unknown
    assert harvest(collection).counts["whole"] == 6
    assert {f"{blog.home}icons.svg", f"{blog.home}slides.txt"} <= set(web.asked)


def test_drawn_seeds_are_captured_and_their_site_gets_a_thumbnail(collection, web, with_browser):
    blog = DrawnBlog(web, HOME, hashed=True)
    web.pages[f"{HOME}flood.html"] = f"<title>River flood</title><p>{prose(1)}"
    share(collection, seed := f"{HOME}#/notes/entry-1", f"{HOME}flood.html")
    update_settings(Folder(collection), {"ranking.site_profiles": 1})
    score(collection)
    assert thumbnails(collection) == {HOME}
    decide(collection, "accept", [seed])
    assert capture(collection).counts["whole_by_browser"] == 1
    decide(collection, None, [seed], scope="host")
    capture(collection)
    for _ in range(2):
        assert {url for url, check in checks(collection).items() if check == "browser"} == {HOME, *blog.texts}
        assert sql(collection, "FROM gaps WHERE matters") == []
        lose_database(collection)


def test_a_redirect_that_leaves_the_blog_and_comes_back_is_followed(collection, web):
    blog = Blog(web, posts=6)
    url, page = blog.urls[-1], web.pages[blog.urls[-1]]
    web.pages[url] = redirect(f"http://id.example/check?to={url}", 302)
    web.pages["http://id.example/check?*"] = redirect(f"{url}?utm_source=id", 302)
    web.pages[f"{url}?*"] = page
    web.pages[blog.urls[-2]] = redirect("http://elsewhere.example/new")
    harvest(collection, [blog.home])
    assert len(posts(collection)) == 5 and "http://elsewhere.example/new" not in column(
        collection, "SELECT url FROM blog_pages"
    )
