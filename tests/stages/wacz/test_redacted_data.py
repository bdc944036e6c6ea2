"""Cutting withheld posts and comments out of scripts' data."""

import json

import pytest

from seedloft.stages.wacz.redacted_data import WithheldPosts, without_items
from support.blogs import prose

FOOTER = "Thank you for reading, and do write to us about the river."
HIDDEN, SHOWN = f"{prose('hidden', 200)} {FOOTER}", f"{prose('shown')} {FOOTER}"
POSTS = WithheldPosts(
    [("A hard winter", HIDDEN), ("", "Gone fishing, back soon")], [("Spring at last", SHOWN)]
)
HIDDEN_ITEM = {"title": "A hard winter", "summary": "Words of its own", "body": f"<p>{HIDDEN}</p>"}
SHOWN_ITEM = {"id": 2**70, "title": "Spring at last", "body": SHOWN}


@pytest.mark.parametrize(
    ("data", "rest"),
    [
        ({"posts": [HIDDEN_ITEM, SHOWN_ITEM]}, {"posts": [SHOWN_ITEM]}),
        ([{"title": "A hard winter", "summary": "Words of its own"}, SHOWN_ITEM], [SHOWN_ITEM]),
        ([{"content": {"rendered": HIDDEN[:120]}, "slug": "winter"}, SHOWN_ITEM], [SHOWN_ITEM]),
        (SHOWN_ITEM | {"previous": HIDDEN_ITEM}, SHOWN_ITEM | {"previous": None}),
        (SHOWN_ITEM | {"previous": "A hard winter"}, SHOWN_ITEM | {"previous": "[withheld]"}),
        ([{"body": 1}, HIDDEN, SHOWN], [{"body": 1}, "[withheld]", SHOWN]),  # items that refer by position
        ([{"body": "Gone fishing, back soon"}], []),
    ],
)
def test_json_keeps_the_other_posts(data, rest):
    assert json.loads(POSTS.cut_from(json.dumps(data))) == rest


@pytest.mark.parametrize(
    "source",
    [
        json.dumps(HIDDEN_ITEM | {"next": {"title": "Spring at last"}}),
        json.dumps({"blocks": [{"text": HIDDEN}], "summary": "Words of its own"}),
        f"# A hard winter\n\n**{HIDDEN.replace(' ', '** ', 1)}",
        f"export default () => [h('p', '{HIDDEN[400:]}'), h('p', '{SHOWN}')]",
        "[" * 500 + json.dumps(HIDDEN) + "]" * 500,
    ],
    ids=["own", "blocks", "markdown", "script", "deep"],
)
def test_what_it_cannot_be_cut_from_is_left_out(source):
    assert POSTS.cut_from(source) is None


def test_other_data_is_untouched_but_for_the_title():
    for source in (json.dumps(SHOWN_ITEM, indent=3), f"throw Error('{HIDDEN[400:480]}')", FOOTER, ""):
        assert POSTS.cut_from(source) == source
    assert POSTS.cut_from("* [A hard winter](winter.md)") == "* [[withheld]](winter.md)"


def test_a_comment_is_cut_from_its_list_and_its_parent_stays():
    def is_withheld(text):
        return "unkind" in text

    thread = {"comments": [{"text": "kind", "replies": [{"text": "unkind"}]}]}
    rest = without_items(json.dumps(thread), is_withheld)
    assert json.loads(rest) == {"comments": [{"text": "kind", "replies": []}]}
    assert without_items(json.dumps({"latest": "unkind"}), is_withheld) is None


def test_a_post_that_was_never_read_is_known_by_its_slug():
    posts = WithheldPosts([], [], ["http://a.example/#/posts/hard-winter", "http://a.example/app/"])
    assert posts.are_named_by("http://a.example/page-data/posts/hard-winter/page-data.json")
    assert posts.are_named_by("http://api.example/post?slug=hard-winter")
    assert not any(map(posts.are_named_by, ("http://a.example/app.js", "http://a.example/hard-winter-2.md")))
    entries = [{"path": "/posts/hard-winter/", "summary": "Snow"}, {"path": "/posts/spring/"}]
    assert json.loads(posts.cut_from(json.dumps(entries))) == entries[1:]
