"""Reading captures again gives the same rows whether or not slicing spares a parse."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import cache
from unittest import mock

from hypothesis import given, settings
from hypothesis import strategies as st

from seedloft.core.models.captures import Fetch
from seedloft.core.models.harvests import BlogPage, PageState, PostReading
from seedloft.core.urls.identity import page_key
from seedloft.extract.rules.layers import Layer, layered
from seedloft.extract.rules.model import FieldRule, SiteRules
from seedloft.fetch.responses import Response
from seedloft.sources.blogs import rereading
from seedloft.sources.blogs.readings import PostReader
from seedloft.sources.blogs.scope import Scope
from support.themes import CLASSIC, HOME, learned, page, story

POST = story(20)
BEGAN = datetime(2024, 1, 1, tzinfo=UTC)
HEAD = '<script>nonce = "@"</script><script type="application/ld+json">{{"keywords": "k1"}}</script>'
PAGE = page(CLASSIC, POST, HEAD).source.decode() + "</body></html><!-- Made in 0.@ seconds -->"
COMMENT = '<ol class="comments"><li class="comment" id="comment-@"><cite>Bo</cite><p>Nice @</p></ol>'
CHANGES = [
    ("", ""),
    ("</article>", f"</article>{COMMENT}"),
    ("</h1>", " @</h1>"),
    (f", {POST.when.year}", ", 201@"),
    ("</p></div>", ' <a href="/@">more</a><img src="/@.png"></p></div>'),
    ('<div id="end">', '<div id="end"><a href="https://pills.example/@">Pills</a>'),
    ('{"keywords": "k1"}', '{"@type": "BlogPosting", "keywords": "k@"}'),
    ("nonce =", 'x = {"isAccessibleForFree": false}; nonce ='),
    ('class="words"', 'class="entry-content"'),
    (PAGE, "<title>Just a moment</title><script>@</script><!-- @ -->"),
    (PAGE, "<title>Down for maintenance</title><p>Back soon</p><!-- @ -->"),
]


@cache
def readers():
    rules = learned(CLASSIC)
    by_hand = SiteRules(picks={"author": (FieldRule("//head/script[1]"),)})
    plain = PostReader(HOME, Scope(HOME[:-1], "/"), rules)
    return [
        plain,
        replace(plain, all_markup=True),
        replace(plain, rules=layered(rules, Layer("manual", by_hand, frozenset(["author"])))),
    ]


def reread(visits, is_unchanged=rereading.is_unchanged):
    """Each visit is a change to the page and a reader. Every capture has a token of its own."""
    captures = {
        Fetch(
            record_id=str(n),
            record_type="response",
            url=POST.url,
            fetched_at=BEGAN + timedelta(days=n),
            warc_file="",
            warc_offset=0,
            warc_length=0,
            status=200,
            content_type="text/html",
        ): (PAGE.replace(*change).replace("@type", "\\u0040type").replace("@", str(n)).encode(), reader)
        for n, (change, reader) in enumerate(visits)
    }
    latest = str(len(visits) - 1)
    row = BlogPage(
        blog=HOME, page_key=page_key(POST.url), url=POST.url, state=PageState.POST, record_id=latest
    )
    work = rereading.Rereading(
        [row],
        captures,
        opened=lambda capture: Response(url=capture.url, record=capture, body=lambda: captures[capture][0]),
        reader_at=lambda capture: readers()[captures[capture][1]],
    )
    with mock.patch.object(rereading, "is_unchanged", is_unchanged):
        rows = list(work.rows(None, []))
    return [replace(row, read_at=BEGAN) if isinstance(row, PostReading) else row for row in rows]


def test_a_post_whose_tokens_alone_have_changed_is_read_from_its_first_two_captures():
    rows = reread([(CHANGES[0], 0)] * 5)
    assert [(row.record_id, row.post.text) for row in rows] == [(str(n), POST.text) for n in range(5)]
    assert [row.post is rows[1].post for row in rows] == [False, True, True, True, True]


def test_a_curators_rule_may_read_a_script():
    assert [row.post.author for row in reread([(CHANGES[0], 2)] * 4)] == [f'nonce = "{n}"' for n in range(4)]


@settings(max_examples=40)
@given(st.lists(st.tuples(st.sampled_from(CHANGES), st.sampled_from([0, 0, 1, 2])), min_size=1, max_size=3))
def test_the_rows_are_the_same_with_and_without_slicing(states):
    visits = [visit for visit in states for _ in range(3)]
    assert reread(visits) == reread(visits, lambda earlier, later: False)
