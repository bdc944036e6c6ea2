import json
from dataclasses import astuple
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from seedloft.core.models.social import Link, Post, PostKind
from seedloft.sources.social.dumps.files import read_file
from seedloft.sources.social.platforms.reddit import shapes

NOON = datetime(2024, 3, 1, 12, tzinfo=UTC)
PAGE = "https://a.example/x"


def thing(kind, **data):
    return {"kind": kind, "data": data}


def listing(*children):
    return thing("Listing", children=list(children))


def story(**changes):
    return {"id": "x9", "subreddit": "town", "author": "ann", "title": "Flood", "selftext": "", **changes}


def reply(name="c1", **changes):
    return {"id": name, "link_id": "t3_x9", "parent_id": "t3_x9", "author": "bob", "body": PAGE, **changes}


@pytest.fixture
def read(tmp_path):
    def read(*values):
        path = tmp_path / "saved"
        path.write_text("\n".join(map(json.dumps, values)))
        return list(read_file(path, pytest.fail))

    return read


def test_a_link_post(read):
    row = story(
        title="Flood &amp; after",
        url="https://a.example/?id=7&amp;p=2",
        permalink="/r/town/comments/x9/flood/",
        created_utc=NOON.timestamp(),
        score=12,
        num_comments=5,
    )
    assert read(thing("t3", **row)) == [
        Post(
            id="reddit:t3_x9",
            platform="reddit",
            kind=PostKind.ROOT,
            thread_id="reddit:t3_x9",
            url="https://www.reddit.com/r/town/comments/x9/flood/",
            community="town",
            author="ann",
            created_at=NOON,
            title="Flood & after",
            links=(Link("https://a.example/?id=7&p=2", "Flood & after", "Flood & after"),),
            votes=12,
            replies=5,
        )
    ]


def test_a_self_post_does_not_link_to_itself(read):
    [post] = read(story(url="https://www.reddit.com/r/town/comments/x9/flood/", selftext=PAGE))
    assert [link.url for link in post.links] == [PAGE]


def test_a_thread_keeps_its_tree_and_says_where_replies_are_hidden(read):
    deep = thing("t1", **reply("c2", parent_id="t1_c1", replies=listing(thing("more", count=0, children=[]))))
    comments = listing(thing("t1", **reply(replies=listing(deep))), thing("more", parent_id="t3_x9"))
    posts = read([listing(thing("t3", **story())), comments])
    assert [(post.id, post.parent_id, post.hides_replies, post.standalone) for post in posts] == [
        ("reddit:t3_x9", None, True, False),
        ("reddit:t1_c1", "reddit:t3_x9", False, False),
        ("reddit:t1_c2", "reddit:t1_c1", True, False),
    ]


def test_morechildren(read):
    things = [thing("t1", **reply()), thing("t1", **reply("c2")), thing("more", parent_id="t1_c1")]
    posts = read({"json": {"errors": [], "data": {"things": things}}})
    assert [(post.hides_replies, post.standalone) for post in posts] == [(True, False), (False, False)]


@pytest.mark.parametrize(
    ("values", "standalone"),
    [
        ([thing("t1", **reply())], True),
        ([reply()], True),
        ([listing(thing("t1", **reply()))], True),
        ([[listing(thing("t1", **reply(link_title="Flood")))]], True),
        ([{"data": [reply(), reply("c2")], "error": None}], True),
        ([{"data": [thing("t1", **reply())]}], False),
        ([[reply(), reply("c2")]], False),
        ([reply(link_title="Flood"), reply("c2")], False),
    ],
)
def test_only_single_comments_and_search_hits_stand_alone(read, values, standalone):
    assert {post.standalone for post in read(*values)} == {standalone}


def test_what_a_dump_lacks_is_unknown(read):
    [post] = read({"id": "c1", "link_id": "x9", "body": "hello", "author": "[deleted]"})
    assert (post.parent_id, post.votes, post.created_at, post.author) == (None, None, None, None)
    assert (post.thread_id, post.deleted) == ("reddit:t3_x9", False)


def test_rows_from_one_table_of_posts_and_comments(read):
    posts = read(story(body=None, link_id=None), reply(title=None, selftext=None))
    assert [post.kind for post in posts] == [PostKind.ROOT, PostKind.REPLY]


def test_parents_given_as_numbers(read):
    posts = read(reply(parent_id=int("x9", 36)), reply("c2", parent_id=int("c1", 36)))
    assert [post.parent_id for post in posts] == ["reddit:t3_x9", "reddit:t1_c1"]


@pytest.mark.parametrize(
    "written",
    [1709294400, "1709294400", "1709294400.0", 1709294400000, "2024-03-01 12:00", "2024-03-01T13:00+01:00"],
)
def test_times_in_every_spelling(read, written):
    assert read(reply(created_utc=written))[0].created_at == NOON


@pytest.mark.parametrize(
    "row",
    [
        reply(body="[deleted]", body_html=f'<a href="{PAGE}">a</a>'),
        reply(body="[removed]"),
        reply(body="[ Removed by Reddit ]"),
        reply(_meta={"was_deleted_later": True}),
        story(selftext=PAGE, removed_by_category="moderator"),
        story(url=PAGE, removed_by_category="deleted"),
        story(url=PAGE, removed_by_category="copyright_takedown"),
        story(url=PAGE, selftext="[deleted]"),
        story(url=PAGE, title="[ Removed by moderator ]", removed_by_category="moderator"),
        story(url=PAGE, _meta={"was_deleted_later": True, "removal_type": "deleted"}),
        story(url="https://www.reddit.com/r/town/comments/x9/flood/", selftext="[removed]"),
        story(selftext="[deleted]", crosspost_parent_list=[story(id="o1", url=PAGE)]),
    ],
)
def test_deleted_text_leaves_nothing(read, row):
    [post] = read(row)
    assert (post.deleted, post.text, post.links) == (True, None, ())


@pytest.mark.parametrize(
    "removal",
    [
        {"selftext": "[removed]"},
        {"selftext": "www.b.example", "removed_by_category": "moderator"},
        {"removed_by_category": "automod_filtered"},
        {"removed_by_category": "reddit"},
        {"_meta": {"was_deleted_later": True, "removal_type": "moderator"}},
    ],
)
def test_a_link_post_taken_off_its_subreddit_keeps_its_title_and_target(read, removal):
    [post] = read(story(url=PAGE, num_crossposts=2, **removal))
    assert (post.deleted, post.title, post.text, post.shares) == (False, "Flood", None, 2)
    assert [link.url for link in post.links] == [PAGE]


def test_moderators_notices(read):
    notices = [
        reply(distinguished="moderator"),
        reply(stickied=True),
        story(distinguished="admin", stickied=True),
    ]
    others = [reply(distinguished=None, stickied=False), story(stickied=True)]
    assert [post.boilerplate for post in read(*notices, *others)] == [True] * 3 + [False] * 2


def test_a_crosspost_has_the_links_of_its_original(read):
    original = story(id="o1", url=PAGE, selftext="www.b.example")
    [post] = read(story(url="/r/news/comments/o1/flood/", crosspost_parent_list=[original]))
    assert [link.url for link in post.links if not link.on_platform] == [PAGE, "http://www.b.example"]


def test_wiki_pages(read):
    [page] = read(thing("wikipage", content_md=f"[help]({PAGE})", revision_date=NOON.timestamp()))
    [other] = read(thing("wikipage", content_md="Rules"))
    assert (page.kind, page.created_at, page.links[0].url) == (PostKind.WIKI, NOON, PAGE)
    assert page.id == page.thread_id != other.id


def test_live_updates_share_a_thread_that_newer_ones_do_not_rename(read):
    updates = [thing("LiveUpdate", id=f"u-{n}", author="ann", body=PAGE) for n in (3, 2, 1)]
    posts = read(listing(*updates)) + read(listing(*updates[1:]))
    assert len({post.id for post in posts}) == 3
    assert {(post.thread_id, post.standalone) for post in posts} == {("reddit:live_u-1", False)}


def test_text_that_cannot_be_stored_is_mended(read):
    assert read(reply(body="a\0b \ud83d c"), reply("c2"))[0].text == "ab \ufffd c"


FIELDS = [
    *story(),
    *reply(),
    *("name", "body_html", "selftext_html", "content_md", "url", "permalink", "created_utc", "score"),
    *("num_comments", "replies", "crosspost_parent_list", "_meta", "kind", "data", "json", "error"),
]
odd = st.recursive(
    st.sampled_from(
        [None, True, -1, 10**400, 1e300, float("nan"), "", "nan", "\0\ud800", f"{PAGE}\udc00\0", "t1"]
    ),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(FIELDS), inner, max_size=2),
    max_leaves=3,
)


@given(st.sampled_from(["t1", "t3", "wikipage", "LiveUpdate"]), st.dictionaries(st.sampled_from(FIELDS), odd))
def test_odd_values_harm_neither_their_post_nor_the_next(kind, changes):
    row = {**story(content_md=PAGE), **reply(), **changes}
    posts = shapes.read([{"kind": kind, "data": row}, row, reply("last")], False).posts
    assert posts[-1].id == "reddit:t1_last"
    for post in posts:
        values = [*astuple(post), *(value for link in post.links for value in astuple(link))]
        assert b"\0" not in "".join(value for value in values if isinstance(value, str)).encode()
        assert abs(post.votes or 0) < 2**31


@pytest.mark.parametrize("is_crosspost", [False, True])
def test_links_under_the_pictures_of_a_gallery(is_crosspost):
    items = [
        {"caption": "The dyke", "outbound_url": "https://a.example/?a=1&amp;b=2"},
        {"caption": "From https://b.example/map.", "outbound_url": "c.example/story"},
        {"outbound_url": "javascript:x"},
        None,
    ]
    gallery = {"id": "g1", "subreddit": "fen", "title": "Breach", "gallery_data": {"items": items}}
    row = {"id": "x1", "subreddit": "town", "title": "Look", "crosspost_parent_list": [gallery]}
    (post,) = shapes.read(row if is_crosspost else gallery, True).posts
    assert [link.url for link in post.links] == [
        "https://a.example/?a=1&b=2",
        "https://c.example/story",
        "https://b.example/map",
    ]
    assert post.links[0].anchor == "The dyke"
    assert not shapes.read(gallery | {"removed_by_category": "deleted"}, True).posts[0].links
