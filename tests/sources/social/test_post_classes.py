from datetime import UTC, datetime

from hypothesis import given
from hypothesis import strategies as st

from seedloft.core.models.social import Link, Post, PostClass, PostKind
from seedloft.sources.social.post_classes import classify


def post(name, author, parent=None, links=1, **more):
    if isinstance(links, int):
        links = [Link(f"https://a.example/{name}/{n}") for n in range(links)]
    more.setdefault("kind", PostKind.ROOT if name == "root" else PostKind.REPLY)
    return Post(
        id=name,
        platform="test",
        thread_id="root",
        parent_id=parent,
        author=author,
        links=tuple(links),
        **more,
    )


def classes(*posts):
    return [(group.post_class, *group.post_ids) for group in classify(posts)]


def test_one_thread_yields_a_group_of_each_class():
    groups = classify(
        [
            post("d", "ann", "c"),
            post("c", "bob", "root"),
            post("b", "ann", "a"),
            post("a", "ann", "root", links=0),
            post("root", "ann"),
        ]
    )
    assert [(group.post_class, group.post_ids, group.authors, group.links) for group in groups] == [
        ("P1A1", ("root",), 1, 1),
        ("PnA1", ("root", "a", "b"), 1, 2),
        ("PnAn", ("root", "a", "b", "c", "d"), 2, 4),
    ]


def test_a_wiki_is_one_page_by_many():
    assert classes(post("w", None, kind=PostKind.WIKI)) == [("P1An", "w")]


def test_a_search_hit_is_a_post_of_its_own_too():
    hit = post("a", "bob", "root", standalone=True)
    assert classes(post("root", "ann", links=0), hit) == [("P1A1", "a"), ("PnAn", "root", "a")]


def test_unknown_authors_are_different_people():
    assert classes(post("root", None, links=0), post("a", None, "root")) == [("PnAn", "root", "a")]


def test_one_authors_replies_with_their_parents_missing():
    posts = post("root", "ann"), post("a", "ann", "lost"), post("b", "ann", "a"), post("c", "ann")
    assert classes(*posts) == [("P1A1", "root"), ("PnA1", "a", "b"), ("P1A1", "c")]


def test_links_within_the_platform_make_no_group():
    assert classes(post("root", "ann", links=[Link("https://forum.example/", on_platform=True)])) == []


def test_older_replies_are_read_first():
    early, late = (datetime(2024, 3, day, tzinfo=UTC) for day in (1, 2))
    posts = post("a", "ann", "root", created_at=late), post("b", "bob", "root", created_at=early)
    assert classes(*posts) == [("PnAn", "b", "a")]


def test_curated_takes_five_distinct_pages_in_one_post():
    four = [Link(f"https://a.example/{n}") for n in range(4)]
    respelled = Link("http://www.a.example/0?utm_source=x")
    assert not any(
        g.curated for g in classify([post("root", "ann", links=[*four, respelled]), post("a", "bob")])
    )
    groups = classify([post("root", "ann"), post("a", "bob", "root", links=5)])
    assert [(group.post_class, group.curated) for group in groups] == [("P1A1", False), ("PnAn", True)]


def test_a_group_keeps_its_id_as_the_thread_grows():
    replies = [post("a", "ann", "root"), post("b", "bob", "root")]
    [before] = classify(replies)
    assert classify([post("root", "ann"), *replies])[-1].id == before.id


def test_a_very_deep_thread():
    posts = [post("root", "ann"), *(post(str(n), "ann", str(n - 1) if n else "root", 0) for n in range(5000))]
    assert classify(posts[::-1])[-1].post_ids == tuple(post.id for post in posts)


NAMES = ["root", *"abcdef"]
threads = st.lists(
    st.builds(
        post,
        st.sampled_from(NAMES),
        st.sampled_from(["ann", "ann", "bob", None]),
        st.sampled_from([*NAMES, None]),
        st.integers(0, 1),
        standalone=st.booleans(),
    ),
    unique_by=lambda post: post.id,
)


@given(threads, st.data())
def test_any_tangle_of_posts_loses_no_link(posts, data):
    groups = classify(posts)
    assert classify(data.draw(st.permutations(posts))) == groups
    assert {post.id for post in posts if post.links} <= {name for group in groups for name in group.post_ids}
    assert len({group.id for group in groups}) == len(groups)
    for group in groups:
        assert group.links
        assert len(set(group.post_ids)) == len(group.post_ids)
        assert (len(group.post_ids) == 1) == (group.post_class is PostClass.P1A1)
        assert (group.authors > 1) == (group.post_class is PostClass.PNAN)
