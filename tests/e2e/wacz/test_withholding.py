"""Withheld pages stay out of the WACZ through a repair, and after they have moved."""

import gzip
import json

import pytest

from seedloft.curate.exports import post_rows
from seedloft.stages.capture import capture
from seedloft.stages.decide import decide
from seedloft.stages.events.exports import WaczEvent
from seedloft.stages.harvest import harvest
from seedloft.stages.score import score
from seedloft.stages.verify import verify
from seedloft.stages.withhold import lift, withhold
from support.blogs import Blog, prose
from support.collections import new_collection, share
from support.server import Reply, redirect
from support.wacz import Packed

STORY = "http://news.example/2023/weir-fails"
PAGE = f"<title>The weir fails</title><article><p>{prose('weir')}</p><img src=/weir.png></article>"


def test_what_is_embargoed_during_a_repair_stays_out_and_then_comes_back(tmp_path, web):
    collection = new_collection(tmp_path / "c", "river flood")
    blog, short = Blog(web, posts=3), "http://short.example/x"
    web.pages |= {STORY: PAGE, short: redirect(STORY)}
    share(collection, short)
    score(collection)
    decide(collection, "accept", [short])
    capture(collection)
    harvest(collection, [blog.home])
    before = Packed(collection)
    withhold(collection, [blog.urls[0], STORY], reason="asked")
    (collection / "collection.duckdb").unlink()
    assert not verify(collection, repair=True).failures
    during = Packed(collection)
    assert not {blog.urls[0], STORY, short} & during.urls
    assert prose(-3).encode() not in gzip.decompress(during.warc)
    lift(collection, [blog.urls[0], STORY])
    after = Packed(collection)
    assert (after.pages, after.urls) == (before.pages, before.urls)


@pytest.mark.parametrize("named_by", ["old", "new"])
def test_a_withheld_post_stays_out_at_its_former_url_and_its_comment_pages(web, tmp_path, named_by):
    collection, blog = new_collection(tmp_path / "c"), Blog(web, posts=5)
    entry = blog.entries[0]
    entry.body, entry.comments = f"<p>{(words := prose('private'))}</p>", [("Cy", "A private remark.")]
    blog.publish()
    harvest(collection, [blog.home])
    old, entry.slug = blog.url(entry), "renamed"
    blog.publish()
    new = blog.url(entry)
    link = f'<a href="{new}comment-page-1/">Older comments</a></main>'
    page = blog.page(entry).replace("<title>", f'<link rel="canonical" href="{new}"><title>')
    web.pages |= {old: redirect(new), new: page.replace("</main>", link), f"{new}comment-page-1/": page}
    harvest(collection, full=True)
    assert {old, new, f"{new}comment-page-1/"} <= Packed(collection).urls
    withhold(collection, [old if named_by == "old" else new], reason="asked")
    assert {post["url"] for post in post_rows(collection)} == set(blog.urls[1:])
    after = Packed(collection)
    assert set(blog.urls[1:]) <= after.urls
    assert not any(text.encode() in gzip.decompress(after.warc) for text in (words, "A private remark."))


def test_a_withheld_post_is_cut_from_the_data_in_other_pages_and_from_scripts(collection, web):
    blog = Blog(web, posts=4)
    hidden, words = blog.entries[-1], prose(0)
    state = json.dumps({"recent": [{"title": hidden.title, "text": words}, {"title": "</b> Other"}]})
    blog.head += f'<script type="application/json">{state}</script><script>show("{words}")</script>'
    blog.head += '<script src="/posts.js"></script><script src="/menu.js"></script>'
    blog.publish()
    for name, code in (("posts", f'show("{words}")'), ("menu", f'link("{hidden.title}")')):
        web.pages[f"{blog.home}{name}.js"] = Reply(code, content_type="text/javascript")
    harvest(collection, [blog.home])
    withhold(collection, [blog.url(hidden)], reason="asked")
    packed = Packed(collection)
    records = gzip.decompress(packed.warc).decode()
    assert words not in records and hidden.title not in records
    assert '{"recent": [{"title": "<\\/b> Other"}]}' in records and 'link("[withheld]")' in records
    assert set(blog.urls[:-1]) <= packed.urls
    [left_out] = packed.outcome.of(WaczEvent.DATA_LEFT_OUT)
    assert f"{blog.home}posts.js" in left_out.lines[0]
