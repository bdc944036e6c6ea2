"""Outages, paywalls and new owners take no text or comment away, even through a rebuild."""

import gzip
import io
import json
import zipfile
from pathlib import Path

from seedloft.curate.exports import comment_rows, export, post_rows
from seedloft.stages.events.blogs import HarvestEvent
from seedloft.stages.extract import extract
from seedloft.stages.harvest import harvest
from support import valley
from support.blogs import Blog, prose
from support.collections import column, sql, unpacked
from support.server import Reply, redirect
from support.shared_runs import SharedRuns
from support.stages.versions import ADA, BEN, CY, posts, worsened
from support.steps import lose_database_and_repair

runs = SharedRuns()
rebuilding = SharedRuns()  # for the tests that end by losing the database


HELD = (
    "SELECT url, text, flags, gone, versions FROM blog_posts ORDER BY ALL",
    'SELECT url, version, text, flags, "current" FROM blog_post_versions ORDER BY ALL',
    "SELECT post_url, place, id, author, text, gone FROM blog_comments ORDER BY ALL",
)


def held(host):
    return [host.sql(query) for query in HELD]


def by_url(host, field):
    return {post["url"]: post[field] for post in host.posts}


def assert_rebuilt_alike(collection):
    before = [sql(collection, query) for query in HELD]
    for rebuild in (extract, lose_database_and_repair):
        assert not rebuild(collection).failures
        assert [sql(collection, query) for query in HELD] == before


def test_a_wacz_lists_the_good_capture_and_has_its_pictures(collection, build_once, tmp_path):
    blog, texts, _ = build_once(worsened)
    export(collection, "wacz", tmp_path / "c.wacz")
    with zipfile.ZipFile(tmp_path / "c.wacz") as wacz:
        pages = {
            page.get("url"): page for page in map(json.loads, io.BytesIO(wacz.read("pages/pages.jsonl")))
        }
        records = b"".join(
            gzip.decompress(wacz.read(name)) for name in wacz.namelist() if name.endswith(".warc.gz")
        )
    assert b"URI: http://weir.example/heron.png" in records
    assert pages[blog.urls[0]]["text"] == texts[blog.urls[0]]
    assert pages[blog.urls[0]]["ts"] == posts(collection, "fetched_at")[blog.urls[0]]


def test_it_all_comes_back_from_the_warcs_and_a_mended_post_loses_its_flag(collection, web, build_once):
    blog, texts, _ = build_once(worsened)
    assert_rebuilt_alike(collection)
    mended = Blog(web, posts=7)
    mended.entries[4].comments = [ADA, BEN, CY]
    mended.publish()
    harvest(collection)  # which asks for the last of them only because of its notice
    assert posts(collection, "text") == texts | {
        blog.urls[4]: texts[blog.urls[4]] + "\n\nCorrection: a cormorant."
    }
    harvest(collection, full=True)
    assert (posts(collection, "text"), column(collection, "SELECT DISTINCT flags FROM blog_posts")) == (
        texts,
        [[]],
    )
    assert column(collection, "SELECT count(*) FROM blog_post_versions WHERE flags <> []") == [5]
    assert column(collection, "SELECT author FROM blog_comments WHERE NOT gone ORDER BY 1") == [
        "Ada",
        "Ben",
        "Cy",
    ]
    assert_rebuilt_alike(collection)


@runs.test
async def test_a_comment_is_known_through_an_edit_and_a_new_id_but_not_through_a_removal(host):
    blog = host.blog(posts=4)
    first, second, third, fourth = blog.entries
    for entry in blog.entries:
        entry.comments = [ADA, BEN]
    blog.publish()
    await host.harvest(blog.home)
    first.comments = [ADA, ("Ben", f"{BEN[1]} And an otter.")]
    second.comments = [ADA, ("Ben", "This comment has been removed by the author.")]
    blog.publish()
    host.pages[blog.url(third)] = blog.page(third).replace('id="comment-', 'id="comment-9')
    del host.pages[blog.url(fourth)]
    await host.harvest(full=True)
    comments = by_url(host, "comments")
    assert [[comment["gone"] for comment in comments[url]] for url in blog.urls] == [
        *([False, False], [False, False, True], [False, False], [True, True])
    ]
    assert comments[blog.urls[1]][2]["text"] == BEN[1]


PAYWALLS = {
    "in the markup": '<div class="paywall"><h2>This post is for paid subscribers</h2></div>',
    "in JSON-LD": '<script type="application/ld+json">{"isAccessibleForFree": false}</script>',
}


@runs.each(*PAYWALLS)
async def test_a_post_first_seen_behind_a_paywall_is_flagged(host, mark):
    blog = host.blog(posts=6)
    blog.sidebar += "<p>Thanks to all our subscribers.</p>"
    blog.publish()
    host.pages[blog.urls[5]] = blog.page(blog.entries[5]).replace(
        '<div id="comments">', PAYWALLS[mark] + "<div>"
    )
    outcome = await host.harvest(blog.home)
    assert outcome.of(HarvestEvent.FLAGGED) and f"flagged {blog.urls[5]} as teaser" in "".join(
        outcome.summary
    )
    assert list(by_url(host, "flags").values()) == [[]] * 5 + [["teaser"]]


def everywhere(notice):
    return lambda blog: dict.fromkeys([blog.home, *blog.urls], notice(blog))


OUTAGES = {
    "bare": everywhere(lambda _: "<title>Huoltokatko</title><p>Palaamme pian."),
    "in the theme": everywhere(lambda blog: blog.frame("Down for maintenance", "<p>Back in an hour.")),
    "in another language": everywhere(lambda blog: blog.frame("Huolto", "<p>Palaamme pian.")),
    "of posts only": lambda blog: dict.fromkeys(blog.urls, blog.frame("Huolto", "<p>Palaamme pian.")),
    "at a post's kind of URL": lambda blog: (
        dict.fromkeys(blog.urls, redirect(f"{blog.home}2020/05/note-down-9/", 302))
        | {f"{blog.home}2020/05/note-down-9/": "<title>Just a moment...</title><p>Checking your browser."}
    ),
    "by a redirect": lambda blog: (
        dict.fromkeys(blog.urls, redirect(f"{blog.home}huolto.html", 302))
        | {f"{blog.home}huolto.html": "<p>Palaamme pian."}
    ),
}


@runs.each(*OUTAGES, "bare, no feed", "in another language, no feed")
async def test_maintenance_marks_nothing_gone(host, outage):
    blog = host.blog(posts=5)
    blog.entries[1].comments = [ADA]

    def publish():
        blog.publish()
        if outage.endswith(", no feed"):
            del host.pages[f"{blog.home}feed/"]

    publish()
    await host.harvest(blog.home)
    before = host.sql("SELECT url, text, gone, comments FROM blog_posts ORDER BY url")
    assert len(before) == 5
    host.pages |= OUTAGES[outage.removesuffix(", no feed")](blog)
    outcome = await host.harvest(full=True)
    assert host.sql("SELECT url, text, gone, comments FROM blog_posts ORDER BY url") == before
    assert all(by_url(host, "flags").values()) or "a notice stands" in outcome.failures[0]
    assert not list(host.collection.glob(f"rules/learned/{host.name}*@until*"))
    publish()
    outcome = await host.harvest()
    assert (outcome.failures, list(by_url(host, "flags").values())) == ([], [[]] * 5)


@runs.test
async def test_a_deleted_post_that_redirects_to_another_stays_a_post_of_its_own(host):
    blog = host.blog(posts=5)
    await host.harvest(blog.home)
    texts, deleted = by_url(host, "text"), blog.url(blog.entries.pop(1))
    blog.publish()
    host.pages[deleted] = redirect(blog.urls[0])
    await host.harvest()
    assert by_url(host, "text") == texts
    assert host.column("SELECT url FROM blog_posts WHERE gone OR versions > 1") == [deleted]


def start_afresh(web, home, *, author="Lucky Lou", title="Top tips"):
    """Another blog on the same platform, in place of all that was there."""
    web.pages.clear()
    other = Blog(web, home, posts=0)
    for _ in range(5):
        entry = other.write()
        entry.slug, entry.title = f"tip-{entry.number}", f"Tip number {entry.number}"
        entry.body = f"<p>{prose(f'tip {entry.number}', 90)}</p>"
    other.publish()
    for url, page in web.pages.items():
        text = page.body if isinstance(page, Reply) else page
        text = text.replace("Ines Marlow", author).replace("Weir notes", title)
        web.pages[url] = Reply(text, content_type=page.content_type) if isinstance(page, Reply) else text
    return other


@runs.test
async def test_a_new_owners_posts_do_not_join_the_blog(host):
    blog = host.blog(posts=4)
    await host.harvest(blog.home)
    before = held(host)
    other = start_afresh(host, blog.home)
    (failure,) = (await host.harvest()).failures
    assert "changed hands" in failure
    assert held(host) == before
    assert set(host.asked).isdisjoint(other.urls)
    assert host.sql("SELECT title FROM blogs") == [("Weir notes",)]


@rebuilding.each("keeps the title", "serves every URL", "redirects", "has no feed")
async def test_a_new_owner_is_known_in_any_guise(host, way):
    blog = host.blog(posts=4)
    await host.harvest(blog.home)
    before = held(host)
    home = host.other("tips") if way == "redirects" else blog.home
    other = start_afresh(host, home, title="Weir notes" if way == "keeps the title" else "Top tips")
    if way == "serves every URL":
        host.pages |= dict.fromkeys(blog.urls, host.pages[other.urls[0]])
    elif way == "redirects":
        host.pages |= dict.fromkeys([blog.home, *blog.urls], redirect(home))
    elif way == "has no feed":
        del host.pages[f"{home}feed/"]
    for _ in range(2):
        assert "changed hands" in (await host.harvest()).failures[0]
    assert held(host) == before
    for rebuild in (extract, lose_database_and_repair):
        assert not (await host.run(rebuild)).failures
        assert held(host) == before


@rebuilding.each("its author", "its old posts", "the curator's word")
async def test_a_blog_that_starts_afresh_is_still_known_by(host, sign):
    blog = host.blog(posts=4)
    await host.harvest(blog.home)
    old = {url: host.pages[url] for url in blog.urls}
    other = start_afresh(host, blog.home, **({"author": "Ines Marlow"} if sign == "its author" else {}))
    host.pages |= old if sign == "its old posts" else {}
    options = {"same_owner": True} if sign == "the curator's word" else {}
    assert not (await host.harvest(**options)).failures
    assert not (await host.harvest()).failures
    assert set(by_url(host, "url")) == {*blog.urls, *other.urls}
    await host.run(lose_database_and_repair)
    assert set(by_url(host, "url")) == {*blog.urls, *other.urls}


def test_an_upgrade_restores_texts_and_extract_restores_comments(web, tmp_path):
    path = unpacked(Path(__file__).parents[2] / "fixtures/harvested-v1.tar.xz", tmp_path) / "valley"
    _, mill, _ = valley.publish(web)
    paywalled = next(post for post in post_rows(path) if post["url"] == mill.urls[1])
    assert (paywalled["flags"], prose(4) in paywalled["text"]) == (["teaser"], True)
    extract(path)
    restored = posts(path, "comments")[mill.urls[0]]
    assert [(comment["author"], comment["gone"]) for comment in restored] == [("Odile", True), ("Tam", True)]
    assert web.hits == []


@rebuilding.test
async def test_a_paywall_that_comes_back_does_not_take_the_whole_text_away(host):
    blog = host.blog(posts=5)
    entry = blog.entries[1]
    whole = entry.body
    for body in (valley.TEASER, whole, valley.TEASER):
        entry.body = body
        blog.publish()
        await host.harvest(blog.home, full=True)
    post = host.posts[1]
    assert (prose(entry.number) in post["text"], post["flags"], post["versions"]) == (True, ["teaser"], 2)


@runs.test
async def test_a_faulty_theme_takes_no_post_or_date_away(host):
    blog = host.blog(posts=6, in_feed=2)
    host.pages |= {
        url: host.pages[url].replace("<header>", f'<link rel=canonical href="{url}"><header>')
        for url in blog.urls
    }
    await host.harvest(blog.home)
    before = by_url(host, "text"), by_url(host, "published")
    for entry in blog.entries:
        page = blog.page(entry).replace("<header>", f'<link rel=canonical href="{blog.urls[0]}"><header>')
        host.pages[blog.url(entry)] = page
    host.pages[blog.urls[4]] = blog.page(blog.entries[4]).replace(f"{blog.entries[4].day:%d %B %Y}", "")
    await host.harvest(full=True)
    assert (by_url(host, "text"), by_url(host, "published")) == before


@runs.test
async def test_comments_in_the_same_words_are_kept_apart(host):
    blog = host.blog(posts=3)
    for count in (3, 1):
        blog.entries[0].comments = [("Anonymous", prose("same", 12))] * count
        blog.publish()
        await host.harvest(blog.home)
    assert [row["gone"] for row in host.rows(comment_rows, "post_url")] == [False, True, True]
