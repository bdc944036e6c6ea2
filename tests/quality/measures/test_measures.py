from math import sqrt

import pytest

from seedloft.quality.measures import (
    Member,
    by_post_class,
    content_diversity,
    distance,
    frequent_phrases,
    measure,
    name_diversity,
    page_overlap,
    reading_grade,
    site_overlap,
    source_diversity,
    text_sample,
    text_statistics,
)


def member(key, *aliases, **known):
    site = ".".join(key.partition("/")[0].split(".")[-2:])
    return Member(url=f"http://{key}", site=site, keys=[key, *aliases], **known)


def test_content_diversity():
    assert content_diversity([{"a": 1}, {"a": 3}]) == pytest.approx(0)
    assert content_diversity([{"a": 1}, {"b": 1}]) == 1
    assert content_diversity([{"a": 1}, {"a": 1, "b": 1}, {"c": 1}]) == pytest.approx(1 - sqrt(2 * 0.5 / 6))
    assert content_diversity([{"a": 1}, {}]) is None


def test_pages_are_alike_if_they_share_enough_names():
    assert text_statistics("Then the mayor, Ana Ruiz, left Bonn. Rain fell.").names == {"Ana Ruiz", "Bonn"}
    assert name_diversity([set("abc"), set("ade")]) == 0  # 0.4 / 5 + 0.6 / 3 is 0.28
    assert name_diversity([set("abc"), set("adef")]) == 1  # 0.4 / 6 + 0.6 / 3 is below 0.27
    assert name_diversity([set("abc"), set()]) is None


def test_frequent_phrases_are_whole_and_in_any_script():
    texts = ["The World Health Organization met. Dam burst", "A world health organization of the dam. Burst"]
    assert frequent_phrases([*map(text_statistics, texts), text_statistics("rain")]) == {
        "world health organization": 2 / 3
    }
    assert frequent_phrases([text_statistics("洪水警報"), text_statistics("大洪水")]) == {"洪水": 1}


def test_the_reading_grade_is_the_mean_of_three_and_for_english_prose_only():
    # 6 words, 17 letters and 6 syllables a sentence: the three grades are -1.45, -4.07 and -5.09.
    assert reading_grade("A heading\n" + "The cat sat on the mat. " * 20) == pytest.approx(-3.536, abs=0.001)
    assert reading_grade("The investigation of the contamination necessitated considerable delay. " * 20) > 16
    assert reading_grade("Die Katze sitzt auf der Matte. " * 30) is None
    assert reading_grade("The cat sat.") is None


def test_source_diversity():
    assert [source_diversity(*counts) for counts in [(0, 0), (1, 1), (1, 5), (3, 5)]] == [None, 0, 0, 0.5]


def test_the_measures_of_a_collection_and_of_a_class():
    members = [
        member(
            "a.example/1", posts=[["P1A1", "PnAn"], ["PnAn"]], published="2020-05-01T10:00", archived=True
        ),
        member("news.a.example/2", posts=[["P1A1"]], published="2021-01-01", has_text=True),
        member("b.example/3", archived=False, has_text=True),
    ]
    statistics = {
        "news.a.example/2": text_statistics("In 1993, $2000 or 2015.5"),
        "b.example/3": text_statistics("rain"),
    }
    found = measure(members, statistics)
    assert found["source_diversity"] == {"pages": 0.5, "hosts": 1, "domains": 0.5}
    assert found["exposure"] == {"looked_up": 2, "archived": 0.5, "shared_again": 0.5}
    assert found["temporal_distribution"]["published"] == {"2020": 0.5, "2021": 0.5}
    assert found["temporal_distribution"]["mentioned"] == {"1993": 0.5}
    classes = by_post_class(members)
    assert {name: len(group) for name, group in classes.items()} == {"P1A1": 2, "PnAn": 1}
    assert measure(classes["P1A1"], statistics, "P1A1")["exposure"]["shared_again"] == 0


def test_what_is_not_known_is_none():
    found = measure([member("a.example/1")], {})
    assert found["topic_distribution"] is found["audience"]["grade"] is found["exposure"]["archived"] is None
    assert found["content_diversity"] == {"words": None, "names": None}
    assert distance(found, measure([], {})) == {"value": None, "over": []}


def test_the_sample_is_bounded_spread_and_independent_of_order():
    members = [member(f"a.example/{n}", has_text=True) for n in range(2000)]
    sample = text_sample(members)
    assert len(sample) == 500 and sample == text_sample(reversed(members))
    assert 200 < sum(int(seed.rpartition("/")[2]) < 1000 for seed in sample) < 300


def test_overlap_follows_either_sides_redirects():
    here = [member("a.example/1", "short.example/x"), member("a.example/2"), member("b.example/3")]
    there = [member("short.example/x"), member("c.example/4")]
    pages = page_overlap(here, there)
    assert (pages["both"], pages["jaccard"], pages["overlap"]) == (1, 0.25, 0.5)
    assert (pages["novelty_here"], pages["only_there"]) == (2 / 3, ["http://c.example/4"])
    assert page_overlap(there, here)["novelty_there"] == 2 / 3
    assert (
        page_overlap([member("a.example/", "b.example/")], [member("b.example/", "a.example/")])["both"] == 1
    )
    assert site_overlap(here, [member("news.b.example/9")])["only_here"] == ["a.example"]


def test_distance_is_over_what_both_know():
    here = measure([member("a.example/1", archived=True), member("b.example/2")], {})
    there = measure([member("x.a.example/1"), member("y.a.example/2")], {})
    over = ["source_diversity.hosts", "source_diversity.domains"]
    assert distance(here, there) == distance(there, here) == {"value": sqrt(0.5), "over": over}
    assert distance(here, here)["value"] == 0
