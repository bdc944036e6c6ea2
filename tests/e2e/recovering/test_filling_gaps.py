"""`harvest --recover` on a live blog: deleted posts and lost files come from the archive, and no more."""

import json
from dataclasses import replace
from zipfile import ZipFile

import pytest

from seedloft.curate.exports import export
from seedloft.stages.extract import extract
from seedloft.stages.harvest import harvest
from seedloft.stages.importing import import_archives
from seedloft.stages.verify import verify
from seedloft.stages.withhold import withhold
from support.blogs import Blog, prose
from support.collections import column, sql
from support.server import Reply, redirect
from support.web_archive import ARCHIVE, WebArchive
from support.xml_exports import wxr, wxr_item

HOME = "http://weir.example/"
OWN, LOST, PARKED = f"{HOME}map.gif", "http://photos.example/heron.gif", "http://sold.example/otter.gif"
PARKER = "<title>sold.example</title><h1>This domain is for sale</h1>"
POSTS = (
    "SELECT url, gone, recovered_from FROM blog_posts WHERE gone OR recovered_from IS NOT NULL ORDER BY url"
)


def picture(name):
    return Reply(f"GIF89a {name}", content_type="image/gif")


@pytest.fixture
def archive(web):
    return WebArchive(web)


def delete(blog, *entries):
    for entry in entries:
        blog.entries.remove(entry)
        del blog.web.pages[blog.url(entry)]
    blog.publish()


def gaps(collection):
    return sql(collection, "SELECT coalesce(url, page), reason FROM gaps WHERE matters ORDER BY ALL")


def copied(archive):
    return {url.partition("id_/")[2] for url in archive.copies_asked}


def test_only_what_the_live_web_has_lost_comes_from_the_archive(collection, web, archive, tmp_path):
    blog = Blog(web, HOME)
    kept, linked, unlisted, unknown = blog.entries[0], *blog.entries[5:]
    kept.body += f'<img src="{PARKED}"><a href="{blog.url(linked)}">Earlier</a>'
    unknown.body += f'<img src="{OWN}"><img src="{LOST}">'
    unknown.comments = [("Bo", "A fine heron.")]
    blog.publish()
    web.pages |= {url: picture("then") for url in (OWN, LOST, PARKED)}
    archive.snapshot("2021-03")
    archive.add(LOST, "2025", picture("placeholder"))
    delete(blog, linked, unknown)
    blog.entries.remove(unlisted)
    blog.publish()
    del web.pages[LOST], web.pages[f"{HOME}page/3/"]
    web.pages |= {OWN: picture("now"), PARKED: PARKER}

    outcome = harvest(collection, [HOME], recover_from=ARCHIVE)
    deleted = sorted(map(blog.url, (linked, unknown)))
    expected = [(url, True, f"{ARCHIVE}/20210301120000id_/{url}") for url in deleted]
    assert sql(collection, POSTS) == expected
    assert "Filled gaps from archive.example: 2 deleted posts and 2 files." in outcome.summary
    assert (outcome.counts["posts"], outcome.counts["comments"], outcome.counts["whole"]) == (8, 1, 8)
    assert gaps(collection) == []
    read = sql(
        collection, "SELECT title, published[:10], author FROM blog_posts WHERE url = ?", blog.url(unknown)
    )
    assert read == [(unknown.title, str(unknown.day), "Ines Marlow")]
    assert copied(archive) == {HOME, *deleted, LOST, PARKED}  # the front page shows whose blog it was
    years = "SELECT year(fetched_at) FROM captures WHERE url = ? AND status = 200"
    assert column(collection, years, LOST) == [2021]

    export(collection, "wacz", tmp_path / "all.wacz")
    with ZipFile(tmp_path / "all.wacz") as wacz:
        pages = {p.get("url"): p for p in map(json.loads, wacz.read("pages/pages.jsonl").splitlines())}
    assert [(pages[url]["ts"], pages[url]["recovered_from"]) for url in deleted] == [
        ("2021-03-01T12:00:00Z", source) for *_, source in expected
    ]

    web.hits.clear()
    harvest(collection, [HOME], recover_from=ARCHIVE)
    assert not copied(archive)
    for again in (lambda: harvest(collection, full=True), lambda: extract(collection)):
        again()
        assert (sql(collection, POSTS), gaps(collection)) == (expected, [])
    (collection / "collection.duckdb").unlink()
    verify(collection, repair=True)
    assert sql(collection, POSTS) == expected


@pytest.mark.parametrize("answer", ["home", "twin", "soft"])
def test_a_deleted_post_is_recovered_whatever_the_blog_answers(collection, web, archive, answer):
    blog = Blog(web, HOME)
    archive.snapshot("2021-03")
    delete(blog, old := blog.entries[-1])
    soft = blog.frame("Page not found", "<h1>Page not found</h1>")
    web.pages[blog.url(old)] = {"home": redirect(HOME), "twin": web.pages[HOME], "soft": soft}[answer]
    archive.snapshot("2024-03")
    archive.add(f"{HOME}2019/01/never-a-post/", "2024-03", soft)
    harvest(collection, [HOME], recover_from=ARCHIVE)
    expected = [(blog.url(old), True, f"{ARCHIVE}/20210301120000id_/{blog.url(old)}")]
    assert (sql(collection, POSTS), gaps(collection)) == (expected, [])
    (collection / "collection.duckdb").unlink()
    verify(collection, repair=True)
    assert sql(collection, POSTS) == expected
    harvest(collection, full=True)
    assert (sql(collection, POSTS), gaps(collection)) == (expected, [])


def test_posts_in_an_older_theme_are_read_with_its_rules(collection, web, archive):
    blog = Blog(web, HOME, posts=10)
    blog.classes = ("old-title", "old-text")
    blog.publish()
    archive.snapshot("2021-03")
    blog.classes, old = ("headline", "story"), blog.entries[-4:]
    delete(blog, *old)
    harvest(collection, [HOME], recover_from=ARCHIVE)
    read = sql(collection, "SELECT title, text FROM blog_posts WHERE gone ORDER BY published DESC")
    assert read == [(each.title, f"{prose(each.number)}\n\n{prose(-each.number - 1)}") for each in old]


def test_the_page_of_a_post_that_only_the_feed_has_gives_its_whole_text(collection, web, archive):
    blog = Blog(web, HOME)
    archive.snapshot("2021-03")
    entry = blog.entries[1]
    del web.pages[blog.url(entry)]
    entry.body = f"<p>{prose(entry.number)}</p>"
    web.pages[f"{HOME}feed/"] = blog.feed(blog.entries[:4])
    harvest(collection, [HOME], recover_from=ARCHIVE)
    [(text, source, flags)] = sql(collection, "SELECT text, recovered_from, flags FROM blog_posts WHERE gone")
    assert (prose(-entry.number - 1) in text, bool(source), flags, gaps(collection)) == (True, True, [], [])


def test_todays_robots_rules_count_and_a_pause_loses_nothing(collection, web, archive):
    blog = Blog(web, HOME)
    web.pages[f"{HOME}robots.txt"] = Reply("User-agent: *\nDisallow: /2020/", content_type="text/plain")
    archive.snapshot("2021-03")
    delete(blog, *(old := blog.entries[-3:]))
    forbidden, *allowed = sorted(map(blog.url, old))
    rules = f"User-agent: *\nDisallow: /{forbidden.removeprefix(HOME)}"
    web.pages[f"{HOME}robots.txt"] = Reply(rules, content_type="text/plain")
    busy = Reply(status=429, headers={"Retry-After": "0"})
    archive.interrupt = lambda url: busy if url.endswith(allowed[1]) else None
    assert harvest(collection, [HOME], recover_from=ARCHIVE).failures
    assert [url for url, *_ in sql(collection, POSTS)] == allowed[:1]
    archive.interrupt = lambda url: None
    harvest(collection, [HOME], recover_from=ARCHIVE)
    assert [url for url, *_ in sql(collection, POSTS)] == allowed
    assert forbidden not in copied(archive)


def test_an_exports_pictures_are_found_though_the_archive_has_no_page_of_the_blog(collection, web, archive):
    alive, site = "http://cdn.example/reed.gif", HOME.rstrip("/")
    body = "".join(f'<img src="{url}">' for url in (OWN, LOST, alive))
    (file := collection.parent / "weir.xml").write_text(wxr(wxr_item(1, body, site=site), site=site))
    import_archives(collection, [file])
    for url in (OWN, LOST, alive):
        archive.add(url, "2020-04", picture("then"))
    archive.take_down(lambda handler: PARKER if HOME in handler.path else Reply(status=404))
    web.pages[alive] = picture("now")
    outcome = harvest(collection, [HOME], recover_from=ARCHIVE)
    held = "SELECT url, recovered_from IS NOT NULL FROM captures WHERE content_type = 'image/gif'"
    assert sorted(sql(collection, held)) == [(alive, False), (LOST, True), (OWN, True)]
    assert outcome.counts["recovered_files"] == 2 and OWN not in archive.live_asked


def test_a_deleted_post_comes_with_its_later_pages(collection, web, archive):
    blog = Blog(web, HOME)
    old = blog.entries[-1]
    first, second = blog.url(old), f"{blog.url(old)}2/"
    web.pages[second] = blog.page(replace(old, body=f"<p>{prose('the end')}</p>"))
    pager = f'<div class="page-links">Pages: <span>1</span> <a href="{second}">2</a></div>'
    web.pages[first] = blog.page(replace(old, body=old.body + pager))
    archive.snapshot("2021-03")
    delete(blog, old)
    del web.pages[second]
    for again in ({"recover_from": ARCHIVE}, {"full": True}):
        harvest(collection, [HOME], **again)
        [text] = column(collection, "SELECT text FROM blog_posts WHERE gone")
        assert text.endswith(prose("the end")) and gaps(collection) == []


def test_withheld_renamed_and_an_earlier_owners_posts_are_not_added(collection, web, archive):
    loans = f"{HOME}2011/05/cheap-loans/"
    archive.add(HOME, "2012", f'<title>Loan news</title><p>{prose("loans")} <a href="{loans}">Loans</a>')
    archive.add(loans, "2012", f"<title>Loans</title><article><h1>Loans</h1><p>{prose('rates')}</article>")
    archive.add(HOME, "2015", "<title>weir.example</title><h1>This domain is for sale</h1>")
    blog = Blog(web, HOME)
    archive.snapshot("2021-03")
    *_, renamed, hidden = blog.entries
    delete(blog, hidden)
    del web.pages[blog.url(renamed)]
    renamed.slug = "a-better-name"
    blog.publish()
    withhold(collection, [blog.url(hidden)], reason="asked")
    outcome = harvest(collection, [HOME], recover_from=ARCHIVE)
    assert sorted(column(collection, "SELECT url FROM blog_posts")) == sorted(blog.urls)
    assert outcome.counts["recovered_posts"] == 0 and copied(archive).isdisjoint({blog.url(hidden), loans})


@pytest.mark.usefixtures("no_retry_pauses")
def test_a_silent_host_is_taken_for_dead_but_the_blogs_own_fault_may_pass(collection, web, archive):
    blog, frame = Blog(web, HOME, posts=5), "http://maps.example/embed"
    blog.entries[0].body += f'<img src="{OWN}"><img src="{LOST}"><iframe src="{frame}"></iframe>'
    blog.publish()
    web.pages |= {OWN: picture("map"), LOST: picture("heron"), frame: "<p>A map of the weir"}
    unarchived = blog.urls[1]
    del web.pages[unarchived]
    archive.snapshot("2021-03")
    web.pages |= {OWN: Reply(status=500), LOST: Reply(status=500), frame: Reply(status=404)}
    harvest(collection, [HOME], recover_from=ARCHIVE)
    assert copied(archive) == {HOME, LOST, frame}
    left = [gap for gap in gaps(collection) if "no browser" not in gap[1]]
    assert (unarchived, "It could not be recovered: archive.example has no copy.") in left
    assert {url for url, _ in left} == {unarchived, OWN}
