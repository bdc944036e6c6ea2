"""Charts, the search of posts and tag clusters, without a collection."""

import unicodedata
from datetime import UTC, datetime, timedelta
from itertools import combinations

import duckdb
import pytest
from hypothesis import given
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser as Html

from seedloft.curate.panels import charts
from seedloft.curate.panels.blogs import MOST_TAGS, cluster_tags, marked, parse_search, snippet

NOON = datetime(2024, 12, 30, 12, 30, tzinfo=UTC)


@pytest.mark.parametrize(
    ("days", "period", "counts"),
    [
        (0, "Hour (UTC)", [2]),
        (3, "Day", [1, 0, 0, 1]),
        (63, "Week from", [1, *[0] * 8, 1]),
        (370, "Month", [1, *[0] * 12, 1]),
        (4010, "Year", [1, *[0] * 10, 1]),
    ],
)
def test_time_is_cut_into_periods_that_suit_it_with_none_missing(days, period, counts):
    name, bars = charts.time_bars([NOON + timedelta(days=days), NOON])
    assert (name, [count for _, count in bars]) == (period, counts)


@given(st.lists(st.datetimes(datetime(1970, 1, 1), datetime(2100, 1, 1), timezones=st.just(UTC))))  # noqa: DTZ001
def test_every_moment_is_in_one_bar(moments):
    assert sum(count for _, count in charts.time_bars(moments)[1]) == len(moments)


def test_charts_say_what_they_leave_out():
    seed = {"first_shared_at": None, "post_classes": [], "score": None}
    seeds = [seed | {"site": f"<i>{n}"} for n in range(12)]
    seeds.append(
        {"first_shared_at": "2024-01-01T23:00-05:00", "site": "a", "post_classes": ["PnAn"], "score": 1}
    )
    drawn = Html(charts.seed_charts(seeds))
    assert [title.text() for title in drawn.css("rect title")] == ["2024-01-02 04h: 1", "0.95 to 1.00: 1"]
    for words in ("12 seeds with no date", "12 seeds not ranked", "3 seeds on 3 other sites", "<i>0"):
        assert words in drawn.text()


@pytest.fixture(scope="module")
def database():
    with duckdb.connect() as connection:
        yield connection


@given(
    text=st.text(st.characters(exclude_categories=["Cs", "Cc", "Cf"], exclude_characters=":"), max_size=12)
)
def test_any_text_finds_itself_in_duckdb_and_is_marked(database, text):
    text = unicodedata.normalize("NFC", text)
    for pattern in parse_search(text).patterns:
        assert database.execute("SELECT regexp_matches(?, ?)", [text, f"(?i){pattern}"]).fetchone() == (True,)
        assert "<mark>" in marked(text, [pattern])


def test_a_snippet_is_the_passage_around_the_match():
    found = snippet(["None here.", "early " * 50 + "a <weir> " + "late " * 90], parse_search("weir").patterns)
    assert found.startswith("…early ") and found.endswith(" late…") and "&lt;<mark>weir</mark>&gt;" in found


def test_a_tag_on_every_post_does_not_merge_the_clusters():
    groups = [{"bread", "oven", "yeast"}, {"gauge", "rain", "weir"}]
    posts = [[*pair, "diary"] for group in groups for pair in combinations(sorted(group), 2)] * 3
    clusters = cluster_tags([*posts, ["alone"], []]).clusters
    assert sorted(({tag.key for tag in cluster} - {"diary"} for cluster in clusters), key=sorted) == groups


def test_the_graph_keeps_to_the_commonest_tags():
    graph = cluster_tags([*([f"tag{n}", "zebra"] for n in range(200)), ["yak", "zebra"], ["yak"]])
    shown = [tag.key for cluster in graph.clusters for tag in cluster]
    assert len(shown) == MOST_TAGS and {"yak", "zebra"} <= set(shown)
