"""Which pages are one post, and which comments one comment."""

import pytest

from seedloft.core.privacy.renames import OWN_GUID, Page, Pages, comment_signs, is_same_comment
from support.blogs import prose

TEXTS = {"old": prose(1), "edited": f"{prose(1)} A postscript.", "other": prose(2), "sibling": prose(3)}


def page(key, signs, visit, published="2020-01-05"):
    return Page(key, frozenset(signs.split()), published=published, visits=frozenset([visit]))


@pytest.mark.parametrize(
    ("key", "signs", "visit", "is_same"),
    [
        ("other", "guid:1 title:b day:2", "later", True),
        ("other", "title:a day:1", "later", True),
        ("other", "title:a day:1", "first", False),
        ("other", f"guid:2 {OWN_GUID} title:a day:1", "later", False),
        ("other", "title:a day:2", "later", False),
        ("other", "title:b day:1", "later", False),
        ("edited", "title:b day:1", "later", True),
        ("edited", "title:a day:2", "later", True),
        ("edited", f"guid:2 {OWN_GUID} title:a day:1", "later", True),
    ],
)
def test_a_post_is_known_again_and_no_other_is_taken_for_it(key, signs, visit, is_same):
    old = page("old", f"guid:1 {OWN_GUID} title:a day:1", "first")
    new = page(key, signs, visit)
    assert (key in Pages([old, new], TEXTS.get).names(["old"])) == is_same
    if visit == "later":  # and from the log alone
        logged = Pages([old], TEXTS.get).signs("old")
        assert (key in Pages([new], TEXTS.get).names(["old"], logged)) == is_same


def test_a_title_and_text_that_come_every_week_tell_nothing():
    weeks = [("old", "first"), ("sibling", "first"), ("edited", "later")]
    pages = [page(key, f"title:a text:a day:{n}", visit, str(n)) for n, (key, visit) in enumerate(weeks)]
    assert Pages(pages, lambda _: TEXTS["old"]).names(["old"]) == {"old"}


def test_a_comment_is_known_after_an_edit_or_by_another_id_but_not_by_its_id_alone():
    comment = {"id": "comment-2", "author": "Cy", "published": "2020-01-05T10:00", "text": "Untrue."}
    changes = [
        {"text": "False."},
        {"id": "c2", "published": None},
        {"author": "Bo", "published": "2020-01-06T10:00", "text": "Quite."},
        {"id": "comment-3", "text": "And another thing."},
    ]
    found = [is_same_comment("comment-2", comment_signs(comment), comment | change) for change in changes]
    assert found == [True, True, False, False]
