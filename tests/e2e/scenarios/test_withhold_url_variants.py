"""A withheld page is named in nothing that is made for readers, by any spelling or short link."""

import gzip

from seedloft.curate.exports import comment_rows, post_rows, seed_rows
from seedloft.stages.capture import capture
from seedloft.stages.collect import collect
from seedloft.stages.decide import add_seeds, decide
from seedloft.stages.explain import explain
from seedloft.stages.harvest import harvest
from seedloft.stages.score import score
from seedloft.stages.withhold import withhold
from support.blogs import Blog, prose
from support.collections import column, dump, submission
from support.leaks import published, showing
from support.server import Reply, redirect
from support.wacz import Packed

SHORT, HOP, NEWS = "http://sho.example/hush1", "http://hop.example/hush2", "http://news.example/story"
OLD, OWN = "http://old.example/", "http://wp.example/hush3"


def test_no_export_names_it(collection, web, tmp_path):
    blog = Blog(web, posts=3)
    post, other, _ = blog.entries
    post.slug, post.title = "note-hush-2", "Hush now"
    secret = blog.url(post)
    bare = secret.removeprefix("http://")
    other.body = (
        f'<p>See <a href="/{bare.partition("/")[2]}">this</a>, <a href="{SHORT}">that</a> or {bare}.</p>'
    )
    other.comments = [
        ("Cy", f"It is at {HOP} and {OWN} too."),
        ("Hush now | Weir notes", "[…] hush words […]"),
    ]
    other.comments.append(("Zelpha", "Zelpha was here."))
    blog.publish()
    data = '{"@type": "BlogPosting", "comment": {"@type": "Comment", "author": "Zelpha", "text": "Here."}}'
    web.pages[blog.url(other)] += f'<script type="application/ld+json">{data}</script>'
    web.pages[secret] += f'<link rel="shortlink" href="{OWN}">'
    web.pages |= {
        SHORT: redirect(HOP),
        HOP: redirect(f"{secret}?utm_source=x"),
        f"{secret}?utm_source=x": web.pages[secret],
        NEWS: f'<title>News</title><meta name="description" content="After {SHORT}">'
        f"<article><p>{prose('news')} {secret} {prose('more')}</p></article>",
    }
    text = f"Read {NEWS} and {SHORT} or www.{bare} or http://archive.example/web/2020/{secret}"
    collect(collection, [dump(tmp_path / "posts.ndjson", submission("a", text, title=f"On {secret}"))])
    decide(collection, "accept", [NEWS, SHORT], note=f"Answers {secret}")
    old = f'<p>Река <a href="{secret}">тут</a>'.encode("cp1251")
    web.pages[OLD] = Reply(old, content_type="text/html; charset=windows-1251")
    add_seeds(collection, [OLD, blog.url(other)])
    score(collection)
    capture(collection)
    harvest(collection, [blog.home])

    withhold(collection, [secret], reason="asked")
    withhold(collection, commenter="Zelpha", reason="asked")
    texts = published(collection) | {"explain": repr(explain(collection, NEWS))}
    assert not showing(texts, "hush", "Hush", "Zelpha")
    assert explain(collection, SHORT).failures
    assert {row["url"] for row in seed_rows(collection)} == {NEWS, OLD, blog.url(other)}
    assert len(list(post_rows(collection))) == 2
    assert [row["text"] for row in comment_rows(collection)] == ["It is at [withheld] and [withheld] too."]
    packed = Packed(collection)
    assert {NEWS, blog.url(other), OLD} <= packed.urls
    assert "\ufeff<html><head></head><body><p>Река <a>тут</a>".encode() in gzip.decompress(packed.warc)
    views = column(collection, "SELECT view_name FROM duckdb_views() WHERE view_name LIKE 'visible%'")
    for view in views:
        keys = column(
            collection,
            f"SELECT coalesce(j ->> 'seed', j ->> 'page_key') FROM (SELECT to_json(v) j FROM {view} v)",
        )
        assert not [key for key in keys if "hush" in (key or "")], view


def test_a_page_that_repeats_the_post_under_its_canonical_url_stays_out(collection, web):
    blog = Blog(web, posts=3)
    post, permalink = blog.entries[0], f"{blog.home}comment/7"
    blog.sidebar += f'<a href="{permalink}">A comment</a>'
    blog.publish()
    web.pages[permalink] = f'<link rel="canonical" href="{blog.url(post)}"><h1>A comment</h1>{post.body}'
    harvest(collection, [blog.home])
    assert permalink in Packed(collection).urls
    withhold(collection, [blog.url(post)], reason="asked")
    assert permalink not in Packed(collection).urls
