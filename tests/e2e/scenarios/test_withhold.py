"""Takedowns through later harvests, a move to a new domain and a lost database."""

import gzip
from zipfile import ZipFile

import pytest

from seedloft.core.errors import UsageError
from seedloft.core.folder import Folder
from seedloft.core.privacy.withholding import WITHHELD
from seedloft.core.settings.file import update_settings
from seedloft.curate.exports import comment_rows, export, post_rows, seed_rows
from seedloft.stages.capture import capture
from seedloft.stages.harvest import harvest
from seedloft.stages.score import score
from seedloft.stages.withhold import lift, withhold
from support.blogs import Blog
from support.collections import share, sql
from support.server import redirect

SECRET, OPEN, SHORT = (
    "http://secret.example/2024/a-story",
    "http://open.example/2024/news",
    "http://sho.example/x",
)


def urls(rows):
    return sorted(row["url"] for row in rows)


def article(more=""):
    return f"<title>Flood</title><article><p>{'The river rose again today. ' * 40}</p>{more}</article>"


def test_a_url_that_was_copied_with_its_mask_names_the_page(collection):
    share(collection, "http://a.example/x?token=1f8e7d6c5b4a39281706", other := "http://a.example/y")
    (masked,) = set(urls(seed_rows(collection))) - {other}
    assert "REDACTED" in masked and withhold(collection, [masked], reason="asked").counts["seeds"] == 1
    assert urls(seed_rows(collection)) == [other]
    assert not lift(collection, [masked]).failures
    with pytest.raises(UsageError, match="masked token"):
        withhold(collection, ["http://a.example/z?token=REDACTED"], reason="asked")


def test_no_request_reaches_a_withheld_site_until_it_is_lifted(collection, web):
    update_settings(Folder(collection), {"ranking.site_profiles": 5})
    images = '<img src="http://img.secret.example/a.png"><img src="/moved.png">'
    web.pages |= {SECRET: article(), OPEN: article(images), SHORT: redirect(SECRET)}
    web.pages |= {f"http://open.example/{path}": redirect(SECRET) for path in ("moved.png", "")}
    share(collection, SECRET, OPEN, SHORT)
    withhold(collection, ["secret.example"], extent="site", reason="Asked")
    for _ in range(2):
        assert not score(collection).failures
        assert not capture(collection, top=5).failures
        assert urls(seed_rows(collection)) == [OPEN]
        (collection / "collection.duckdb").unlink()
    assert {SHORT, "http://open.example/moved.png", "http://open.example/"} <= set(web.asked)
    assert not [url for url in web.asked if "secret.example" in url]

    outcome = lift(collection, [SECRET])
    assert outcome.failures and "still withheld, with the site secret.example" in outcome.warnings[0]
    assert not lift(collection, ["http://www.secret.example"]).failures
    score(collection)
    assert sql(collection, "SELECT url, liveness FROM seeds ORDER BY url") == [
        (OPEN, "live"),
        (SECRET, "live"),
    ]


def test_a_withheld_post_is_counted_but_no_miss_and_in_no_export(collection, web, tmp_path):
    blog = Blog(web)
    for entry in blog.entries:
        entry.comments = [("Cy", f"A word on number {entry.number}.")]
    blog.publish()
    never, later, *rest = blog.urls
    withhold(collection, [never], reason="Asked")
    harvest(collection, [blog.home])
    withhold(collection, [later], reason="Asked")
    assert never not in web.asked
    web.hits.clear()
    summary = "\n".join(harvest(collection, full=True).summary)
    assert not {never, later} & set(web.asked)
    assert "6 of 6 known posts" in summary
    assert f"2 posts {WITHHELD}" in summary and "missed" not in summary
    assert never not in summary and later not in summary
    assert (
        urls(post_rows(collection))
        == sorted(row["post_url"] for row in comment_rows(collection))
        == sorted(rest)
    )
    assert export(collection, "posts", tmp_path / "posts.parquet").counts == {"posts": 6}

    lift(collection, [never, later])
    harvest(collection)
    assert urls(post_rows(collection)) == sorted(blog.urls)

    withhold(collection, [blog.home], extent="prefix", reason="Asked")
    web.hits.clear()
    outcome = harvest(collection)
    assert (web.hits, outcome.failures, list(post_rows(collection))) == ([], [], [])
    assert sql(collection, "SELECT withheld, posts FROM blogs") == [(True, 0)]


def test_a_takedown_follows_its_blog_to_a_new_domain(collection, web, tmp_path):
    blog, new = Blog(web, posts=3), "http://new-home.example/notes/"
    harvest(collection, [old := blog.home])
    withhold(collection, [address := blog.urls[0]], reason="asked")
    web.pages |= {url: redirect(url.replace(old, new)) for url in web.pages}
    blog.home, blog.head, blog.sidebar = new, blog.head.replace(old, new), blog.sidebar.replace(old, new)
    blog.entries[0].body += "<p>A secret postscript.</p>"
    blog.publish()
    harvest(collection)
    assert sorted(row["url"] for row in post_rows(collection)) == sorted(blog.urls[1:])
    export(collection, "wacz", tmp_path / "a.wacz")
    with ZipFile(tmp_path / "a.wacz") as packed:
        held = b"".join(gzip.decompress(packed.read(n)) for n in packed.namelist() if n.endswith(".warc.gz"))
    assert blog.entries[1].body.encode() in held
    assert b"secret postscript" not in held
    web.hits.clear()
    harvest(collection, full=True)
    assert {hit.target for hit in web.hits}.intersection(blog.urls) == set(blog.urls[1:])
    lift(collection, [address])
    assert blog.urls[0] in [row["url"] for row in post_rows(collection)]
