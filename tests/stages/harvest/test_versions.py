"""A later visit never makes the archive worse."""

import csv
import gzip
import io
import json
import zipfile
from pathlib import Path

import pytest

from seedloft.core.errors import UsageError
from seedloft.curate.exports import comment_rows, export, post_rows
from seedloft.stages.extract import extract
from seedloft.stages.harvest import harvest
from seedloft.stages.status import status
from seedloft.stages.verify import verify
from support import valley
from support.blogs import Blog, prose
from support.collections import column, sql, unpacked
from support.server import Reply, redirect

slow = pytest.mark.slow
ADA, BEN, CY = (("Ada", prose("first", 12)), ("Ben", prose("second", 12)), ("Cy", prose("third", 12)))


def posts(collection, field):
    return {post["url"]: post[field] for post in post_rows(collection)}


def held(collection):
    return [
        sql(collection, f"SELECT {columns} ORDER BY ALL")
        for columns in (
            "url, text, flags, gone, versions FROM blog_posts",
            'url, version, text, flags, "current" FROM blog_post_versions',
            "post_url, place, id, author, text, gone FROM blog_comments",
        )
    ]


def assert_rebuilt_alike(collection):
    before = held(collection)
    extract(collection)
    assert held(collection) == before
    (collection / "collection.duckdb").unlink()
    assert not verify(collection, repair=True).failures
    assert held(collection) == before


def worsened(collection, web):
    """Gives the blog, its posts' first texts, and the second harvest's outcome."""
    blog = Blog(web, posts=7)
    teaser, spam, stub, notice, edited, foreign, _ = blog.entries
    teaser.comments, edited.comments = [ADA], [ADA, BEN, CY]
    teaser.body += '<img src="/heron.png">'
    web.pages[f"{blog.home}heron.png"] = Reply("heron", content_type="image/png")
    blog.publish()
    harvest(collection, [blog.home])
    texts = posts(collection, "text")
    teaser.body, teaser.comments = "<p>This post is for paying subscribers only.</p>", []
    spam.body += '<p style="display:none">Buy cheap viagra online, no prescription.</p>'
    stub.body, notice.body = "<p>Hups.</p>", "<p>This post has been removed.</p>"
    edited.body, edited.comments = f"{edited.body}<p>Correction: a cormorant.</p>", [BEN]
    blog.publish()
    web.pages[blog.url(foreign)] = blog.frame("Huolto", f"<h1>Huolto</h1><p>{prose('katko', 150)}</p>")
    return blog, texts, harvest(collection, full=True)


def test_the_good_text_and_the_comments_stay_and_the_rest_is_told(collection, web, tmp_path):
    blog, texts, outcome = worsened(collection, web)
    texts[blog.urls[4]] += "\n\nCorrection: a cormorant."
    now = list(post_rows(collection))
    assert {post["url"]: post["text"] for post in now} == texts
    assert [post["flags"] for post in now] == [["teaser"], ["spam"], ["stub"], ["notice"], [], ["notice"], []]
    assert [(post["versions"], post["gone"]) for post in now] == [(2, False)] * 6 + [(1, False)]
    assert "5 posts are flagged" in outcome.warnings[0]
    for said in (outcome.summary, status(collection).summary):
        assert any(f"flagged {blog.urls[0]} as teaser" in line for line in said)

    comments = [(row["post_url"], row["author"], row["gone"]) for row in comment_rows(collection)]
    edited = blog.urls[4]
    assert comments == [
        (edited, "Ben", False),
        (edited, "Ada", True),
        (edited, "Cy", True),
        (blog.urls[0], "Ada", False),
    ]
    assert len({comment["id"] for comment in now[4]["comments"]}) == 3

    export(collection, "versions", tmp_path / "versions.csv")
    with (tmp_path / "versions.csv").open(newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["url"] == blog.urls[0]]
    assert [(row["version"], row["current"], row["flags"]) for row in rows] == [
        *(("1", "True", ""), ("2", "False", "teaser"))
    ]


@slow
def test_a_wacz_lists_the_good_capture_and_has_its_pictures(collection, web, tmp_path):
    blog, texts, _ = worsened(collection, web)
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


@slow
def test_it_all_comes_back_from_the_warcs_and_a_mended_post_loses_its_flag(collection, web):
    blog, texts, _ = worsened(collection, web)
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


@slow
def test_a_comment_is_known_through_an_edit_and_a_new_id_but_not_through_a_removal(collection, web):
    blog = Blog(web, posts=4)
    first, second, third, fourth = blog.entries
    for entry in blog.entries:
        entry.comments = [ADA, BEN]
    blog.publish()
    harvest(collection, [blog.home])
    first.comments = [ADA, ("Ben", f"{BEN[1]} And an otter.")]
    second.comments = [ADA, ("Ben", "This comment has been removed by the author.")]
    blog.publish()
    web.pages[blog.url(third)] = blog.page(third).replace('id="comment-', 'id="comment-9')
    del web.pages[blog.url(fourth)]
    harvest(collection, full=True)
    comments = posts(collection, "comments")
    assert [[comment["gone"] for comment in comments[url]] for url in blog.urls] == [
        *([False, False], [False, False, True], [False, False], [True, True])
    ]
    assert comments[blog.urls[1]][2]["text"] == BEN[1]


@slow
@pytest.mark.parametrize(
    "mark",
    [
        '<div class="paywall"><h2>This post is for paid subscribers</h2></div>',
        '<script type="application/ld+json">{"isAccessibleForFree": false}</script>',
    ],
)
def test_a_post_first_seen_behind_a_paywall_is_flagged(collection, web, mark):
    blog = Blog(web, posts=6)
    blog.sidebar += "<p>Thanks to all our subscribers.</p>"
    blog.publish()
    web.pages[blog.urls[5]] = blog.page(blog.entries[5]).replace('<div id="comments">', mark + "<div>")
    assert "1 post is flagged" in harvest(collection, [blog.home]).warnings[0]
    assert list(posts(collection, "flags").values()) == [[]] * 5 + [["teaser"]]


def everywhere(notice):
    return lambda blog: dict.fromkeys([blog.home, *blog.urls], notice(blog))


OUTAGES = {
    "bare": everywhere(lambda _: "<title>Huoltokatko</title><p>Palaamme pian."),
    "in the theme": everywhere(lambda blog: blog.frame("Down for maintenance", "<p>Back in an hour.")),
    "in another language": everywhere(lambda blog: blog.frame("Huolto", "<p>Palaamme pian.")),
    "of posts only": lambda blog: dict.fromkeys(blog.urls, blog.frame("Huolto", "<p>Palaamme pian.")),
    "at a post's kind of address": lambda blog: (
        dict.fromkeys(blog.urls, redirect(f"{blog.home}2020/05/note-down-9/", 302))
        | {f"{blog.home}2020/05/note-down-9/": "<title>Just a moment...</title><p>Checking your browser."}
    ),
    "by a redirect": lambda blog: (
        dict.fromkeys(blog.urls, redirect(f"{blog.home}huolto.html", 302))
        | {f"{blog.home}huolto.html": "<p>Palaamme pian."}
    ),
}


@slow
@pytest.mark.parametrize(
    ("outage", "has_feed"),
    [*((name, True) for name in OUTAGES), ("bare", False), ("in another language", False)],
)
def test_maintenance_marks_nothing_gone(collection, web, outage, has_feed):
    blog = Blog(web, posts=5)
    blog.entries[1].comments = [ADA]

    def publish():
        blog.publish()
        if not has_feed:
            del web.pages[f"{blog.home}feed/"]

    publish()
    harvest(collection, [blog.home])
    before = sql(collection, "SELECT url, text, gone, comments FROM blog_posts ORDER BY url")
    assert len(before) == 5
    web.pages |= OUTAGES[outage](blog)
    outcome = harvest(collection, full=True)
    assert sql(collection, "SELECT url, text, gone, comments FROM blog_posts ORDER BY url") == before
    assert outcome.counts.get("flagged") == 5 or "a notice stands" in outcome.failures[0]
    assert not list(collection.glob("rules/learned/*@until*"))
    publish()
    outcome = harvest(collection)
    assert (outcome.failures, outcome.counts.get("flagged")) == ([], 0)


@slow
def test_a_deleted_post_that_redirects_to_another_stays_a_post_of_its_own(collection, web):
    blog = Blog(web, posts=5)
    harvest(collection, [blog.home])
    texts, deleted = posts(collection, "text"), blog.url(blog.entries.pop(1))
    blog.publish()
    web.pages[deleted] = redirect(blog.urls[0])
    harvest(collection)
    assert posts(collection, "text") == texts
    assert column(collection, "SELECT url FROM blog_posts WHERE gone OR versions > 1") == [deleted]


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


@pytest.mark.slow
def test_a_new_owners_posts_do_not_join_the_blog(collection, web):
    blog = Blog(web, posts=4)
    harvest(collection, [blog.home])
    before = held(collection)
    other = start_afresh(web, blog.home)
    (failure,) = harvest(collection).failures
    assert "changed hands" in failure
    assert held(collection) == before
    assert set(web.asked).isdisjoint(other.urls)
    assert sql(collection, "SELECT title FROM blogs") == [("Weir notes",)]


@slow
@pytest.mark.parametrize("way", ["keeps the title", "answers every address", "redirects", "has no feed"])
def test_a_new_owner_is_known_in_any_guise(collection, web, way):
    blog = Blog(web, posts=4)
    harvest(collection, [blog.home])
    before = held(collection)
    home = "http://tips.example/" if way == "redirects" else blog.home
    other = start_afresh(web, home, title="Weir notes" if way == "keeps the title" else "Top tips")
    if way == "answers every address":
        web.pages |= dict.fromkeys(blog.urls, web.pages[other.urls[0]])
    elif way == "redirects":
        web.pages |= dict.fromkeys([blog.home, *blog.urls], redirect(home))
    elif way == "has no feed":
        del web.pages[f"{home}feed/"]
    for _ in range(2):
        assert "changed hands" in harvest(collection).failures[0]
    assert held(collection) == before
    assert_rebuilt_alike(collection)


@slow
@pytest.mark.parametrize("sign", ["its author", "its old posts", "the curator's word"])
def test_a_blog_that_starts_afresh_is_still_known_by(collection, web, sign):
    blog = Blog(web, posts=4)
    harvest(collection, [blog.home])
    old = {url: web.pages[url] for url in blog.urls}
    other = start_afresh(web, blog.home, **({"author": "Ines Marlow"} if sign == "its author" else {}))
    web.pages |= old if sign == "its old posts" else {}
    assert not harvest(collection, [blog.home], same_owner=sign == "the curator's word").failures
    assert not harvest(collection).failures
    assert set(posts(collection, "url")) == {*blog.urls, *other.urls}
    (collection / "collection.duckdb").unlink()
    verify(collection, repair=True)
    assert set(posts(collection, "url")) == {*blog.urls, *other.urls}


@slow
def test_an_upgrade_restores_texts_and_extract_restores_comments(web, tmp_path):
    path = unpacked(Path(__file__).parents[2] / "fixtures/harvested-v1.tar.xz", tmp_path) / "valley"
    _, mill, _ = valley.publish(web)
    paywalled = next(post for post in post_rows(path) if post["url"] == mill.urls[1])
    assert (paywalled["flags"], prose(4) in paywalled["text"]) == (["teaser"], True)
    extract(path)
    restored = posts(path, "comments")[mill.urls[0]]
    assert [(comment["author"], comment["gone"]) for comment in restored] == [("Odile", True), ("Tam", True)]
    assert web.hits == []


@pytest.mark.parametrize("what", ["seeds", "posts", "versions", "comments", "records", "wacz"])
def test_an_export_to_an_unknown_ending_is_refused(tmp_path, what):
    with pytest.raises(UsageError, match=r"ending \.md"):
        export(tmp_path, what, tmp_path / "p.md")
    assert not (tmp_path / "p.md").exists()


@slow
def test_a_paywall_that_comes_back_does_not_take_the_whole_text_away(collection, web):
    blog = Blog(web, posts=5)
    entry = blog.entries[1]
    whole = entry.body
    for body in (valley.TEASER, whole, valley.TEASER):
        entry.body = body
        blog.publish()
        harvest(collection, [blog.home], full=True)
    post = list(post_rows(collection))[1]
    assert (prose(entry.number) in post["text"], post["flags"], post["versions"]) == (True, ["teaser"], 2)


@slow
def test_a_faulty_theme_takes_no_post_or_date_away(collection, web):
    blog = Blog(web, posts=6, in_feed=2)
    web.pages |= {
        url: web.pages[url].replace("<header>", f'<link rel=canonical href="{url}"><header>')
        for url in blog.urls
    }
    harvest(collection, [blog.home])
    before = posts(collection, "text"), posts(collection, "published")
    for entry in blog.entries:
        page = blog.page(entry).replace("<header>", f'<link rel=canonical href="{blog.urls[0]}"><header>')
        web.pages[blog.url(entry)] = page
    web.pages[blog.urls[4]] = blog.page(blog.entries[4]).replace(f"{blog.entries[4].day:%d %B %Y}", "")
    harvest(collection, full=True)
    assert (posts(collection, "text"), posts(collection, "published")) == before


@slow
def test_comments_in_the_same_words_are_kept_apart(collection, web):
    blog = Blog(web, posts=3)
    for count in (3, 1):
        blog.entries[0].comments = [("Anonymous", prose("same", 12))] * count
        blog.publish()
        harvest(collection, [blog.home])
    assert [row["gone"] for row in comment_rows(collection)] == [False, True, True]
