"""Recognising an exported post in a harvest, and choosing between the two readings."""

import pytest

from seedloft.quality.pages.exports import KnownPost, Reading, Verdict, place_posts, weigh_exports

TEXT = " ".join(f"word{n}" for n in range(100))
OPENING, OTHER = TEXT[:150], TEXT.replace("word", "other")


def post(key, title="The weir", day="2020-03-01", guid=None, imported=None):
    return KnownPost(key, key, f"http://{key}", guid, title, day, imported)


@pytest.mark.parametrize(
    ("captured", "moves", "placed"),
    [
        ([post("b/old", "Renamed", None)], {}, "b/old"),
        ([post("b/new", "The Weir!", None)], {"b/old": "b/via", "b/via": "b/new"}, "b/new"),
        ([post("b/new", "Another post", "2021-01-01")], {"b/old": "b/new"}, "b/old"),
        ([post("b/new", "Renamed", None, guid="b/?p=1")], {}, "b/new"),
        ([post("b/new")], {}, "b/new"),
        ([post("b/new", day="2021-01-01")], {}, "b/old"),
        ([post("b/new"), post("b/twin")], {}, "b/old"),
        ([], {"b/old": "b/old"}, "b/old"),
    ],
)
def test_an_exported_post_is_found_in_a_harvest(captured, moves, placed):
    exported = post("b/old", guid="b/?p=1", imported="first")
    assert place_posts([exported], captured, moves) == {"b/old": (placed, f"http://{placed}")}


@pytest.mark.parametrize(("imported", "placed"), [("first", "b/old"), ("second", "b/new")])
def test_only_a_later_export_moves_a_post_by_its_guid(imported, placed):
    exported = [post("b/old", guid="1", imported="first"), post("b/new", guid="1", imported=imported)]
    assert place_posts(exported, [], {})["b/old"][0] == placed


def page(text=TEXT, **more):
    return Reading(title="The weir", text=text, seen=10, **more)


def export(text=TEXT, seen=20, **more):
    return Reading(title="The weir", text=text, seen=seen, is_exported=True, **more)


@pytest.mark.parametrize(
    ("readings", "shown", "repeats"),
    [
        ([page(f"{TEXT} Share this"), export(f"gallery {TEXT}")], None, {1}),
        ([page(), export(edited=15)], None, {1}),
        ([page(OTHER), export(edited=5)], None, set()),
        ([page(), export(f"{TEXT} Postscript", edited=15)], 1, set()),
        ([page("Subscribe", flag="teaser"), export()], 1, {0}),
        ([page(OPENING), export(restricted=True)], 1, {0}),
        ([page(), export(restricted=True)], None, {1}),
        ([page(OPENING, is_from_feed=True), export()], 1, {0}),
        ([page(OTHER, flag="spam"), export()], 1, set()),
        ([page(), export(""), export("", seen=30)], None, {1, 2}),
        ([export(), export(OTHER, seen=30)], 1, set()),
        ([export(edited=5), export(OTHER, seen=30, edited=2)], 0, set()),
    ],
)
def test_the_better_reading_is_shown_and_its_twin_is_no_version(readings, shown, repeats):
    assert weigh_exports(readings) == Verdict(shown, frozenset(repeats))
