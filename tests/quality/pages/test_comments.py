"""Joining the copies that a harvest and exports have of one post's comments."""

import pytest

from seedloft.core.models.blogs import Comment
from seedloft.quality.pages.comments import Copy, Source, join_comments

HARVEST, SERVICE, BLOG = Source
LONG = "The sluice was mended in the spring, and the eels have come back to the pool below the weir."
NOON, MIDNIGHT = "2024-03-01T12:00:00Z", "2024-03-01T00:00:00Z"


def said(source, id, text="Thanks!", author="Ben", instant=None, **more):
    return Copy(source, Comment(id=id, text=text, author=author, **more), instant)


def groups(*copies):
    return [joined.copies for joined in join_comments(copies)]


@pytest.mark.parametrize(
    ("harvested", "exported", "is_same"),
    [
        ({"text": "It’s FINE :-)"}, {"text": "It's fine"}, True),
        ({"id": "li-comment-7", "text": "Edited."}, {"id": "comment-7"}, True),
        ({"id": "c7", "text": "Edited."}, {"id": "7"}, True),
        ({"id": "reply-7", "text": "Other."}, {"id": "7"}, False),
        ({"id": "comment-7", "author": "Cy"}, {"id": "comment-7"}, False),
        ({"id": "c7", "author": "A blog", "pingback": True}, {"id": "7", "pingback": True}, True),
        ({"text": "Edited.", "published": NOON, "instant": 1}, {"published": NOON, "instant": 1}, True),
        ({"text": "Other.", "published": NOON, "instant": 1}, {"published": NOON, "instant": 2}, False),
        (
            {"text": "Other.", "published": MIDNIGHT, "instant": 1},
            {"published": MIDNIGHT, "instant": 1},
            False,
        ),
        ({"text": "Other.", "published": NOON[:10], "instant": 1}, {"published": NOON, "instant": 1}, False),
        ({"text": LONG, "author": None}, {"text": LONG}, True),
        ({"text": f"{LONG} Reply"}, {"text": LONG}, True),
        ({"author": "Cy"}, {}, False),
    ],
)
def test_what_shows_two_copies_to_be_one_comment(harvested, exported, is_same):
    found = groups(said(HARVEST, **{"id": "a"} | harvested), said(BLOG, **{"id": "b"} | exported))
    assert found == ([(0, 1)] if is_same else [(0,), (1,)])


def test_what_was_said_twice_stays_twice():
    assert groups(said(BLOG, "a"), said(BLOG, "b")) == [(0,), (1,)]
    twice, thrice = [said(HARVEST, id) for id in "ab"], [said(BLOG, id) for id in "xyz"]
    assert groups(*twice, *thrice) == [(0, 2), (1, 3), (4,)]


def test_an_id_counts_for_more_than_the_same_words():
    assert groups(said(HARVEST, "comment-2"), said(BLOG, "1"), said(BLOG, "2")) == [(0, 2), (1,)]


def test_a_copy_that_is_like_only_the_second_of_two_joins_both():
    copies = said(HARVEST, "a", LONG, None), said(SERVICE, "7", LONG), said(BLOG, "7", "Edited.")
    assert groups(*copies) == [(0, 1, 2)]


def test_the_first_copy_takes_only_what_it_lacks():
    [_, reply] = join_comments(
        [
            said(HARVEST, "a"),
            said(HARVEST, "b", LONG, None),
            said(BLOG, "1"),
            said(BLOG, "2", LONG.upper(), "Cy", parent="1", published=NOON),
        ]
    )
    assert reply.comment == Comment(id="b", text=LONG, parent="a", author="Cy", published=NOON)


def test_ids_are_unique_and_parents_are_those_of_the_same_source():
    copies = [
        said(HARVEST, "1"),
        said(BLOG, "1", "Which weir?", "Cy"),
        said(BLOG, "2", "The upper one.", parent="1"),
        said(BLOG, "3", "To one that was deleted.", parent="9"),
        said(BLOG, "4", "To itself.", parent="4"),
    ]
    threads = [(joined.comment.id, joined.comment.parent) for joined in join_comments(copies)]
    assert threads == [("1", None), ("1~2", None), ("2", "1~2"), ("3", None), ("4", None)]
