"""Searching Reddit's archives as they behave: frozen, throttling, gone, or timing out."""

import time

import pytest

from seedloft.core.errors import SourceError
from seedloft.sources.social.platforms.reddit import search, subreddits
from support.reddit import ARCTIC, PULLPUSH, START, Archives, at, data, names, submission, subreddit
from support.server import Reply
from support.sources import Using

NOW = int(time.time()) - START
SUBMISSIONS = f"{PULLPUSH}/reddit/search/submission/?*"


@pytest.fixture
def archives(secure_web):
    posts = [
        submission("old", subreddit="rivers"),
        submission("town", NOW - 3),
        submission("rivers", NOW - 2, subreddit="rivers"),
        submission("flood", NOW - 1, subreddit="flood"),
        submission("fair", NOW, title="Fair"),
    ]
    return Archives(secure_web.pages, posts, [subreddit("flood")], frozen_at=0)


def using(**settings):
    return Using("reddit", **{"arctic_shift": ARCTIC, "pullpush": PULLPUSH, **settings})


def is_read(reddit):
    return not reddit.coverage.is_partial and reddit.coverage.end is None


def test_with_pullpush_frozen_each_kind_of_subreddit_is_searched(archives):
    reddit = using(communities=["town"])
    assert sorted(names(reddit.search("Flood", since=at(10)))) == ["flood", "rivers", "town"]
    assert is_read(reddit)
    assert "looked in r/town, r/flood and r/rivers" in reddit.coverage.remarks
    assert "PullPush has posts up to 2015-12-13" in reddit.coverage.remarks
    assert f"Arctic Shift has posts up to {at(NOW):%Y-%m-%d}" in reddit.coverage.remarks


@pytest.mark.parametrize(
    "response", [data(), Reply(status=521), Reply(status=429, headers={"Retry-After": "600"})]
)
def test_without_pullpush_the_settings_add_and_leave_out(archives, secure_web, response):
    secure_web.pages[SUBMISSIONS] = response
    reddit = using(subreddits=["r/rivers", "-Town"], communities=["town"])
    assert names(reddit.search("Flood")) == ["rivers", "flood", "old"]
    assert is_read(reddit) and "PullPush" in reddit.notes[0]
    assert response.status == 200 or sum(url.startswith(PULLPUSH) for url in secure_web.asked) == 1


def test_names_are_guessed_when_the_search_for_subreddits_fails(archives, secure_web):
    secure_web.pages[f"{ARCTIC}/api/subreddits/search?*"] = Reply(status=404)
    assert names(using(pullpush="").search("Flood")) == ["flood"]


def test_an_archive_that_lists_only_by_subreddit_has_one_reach(archives):
    archives.aborts = lambda query: "subreddit" not in query
    archives.posts[:] = [submission("old", subreddit="flood"), submission("fair", 200_000, title="Fair")]
    reddit = using(pullpush="", subreddits=["empty", "town"])
    assert names(reddit.search("Flood")) == ["old"]
    assert reddit.coverage.remarks[1:] == ["Arctic Shift has posts up to 2015-12-15"]
    assert (reddit.coverage.end, reddit.coverage.is_partial) == (at(200_000), False)


def test_a_topic_with_no_subreddit_is_looked_for_in_the_news(archives):
    archives.posts.append(submission("quake", NOW, subreddit="worldnews", title="Quake"))
    assert names(using().search("quake")) == ["quake"]


@pytest.mark.parametrize(("most", "sizes"), [(25, [100, 100, 25]), (10, [100, 100, 25, 25, 10])])
def test_an_aborted_search_is_asked_again_and_then_for_less(archives, most, sizes):
    archives.posts += [submission(f"p{n}", n) for n in range(30)]
    archives.aborts = lambda query: int(query["limit"]) > most
    reddit = using()
    assert len(reddit.search("r/town Flood")) == 31 and is_read(reddit)
    assert [int(query["limit"]) for query in archives.searches if "query" in query][: len(sizes)] == sizes


def test_without_keywords_posts_are_listed_and_matched_within_a_bound(archives, monkeypatch):
    archives.posts += [
        submission(f"p{n}", NOW - 9 - n, title="Fair" if n % 99 else "Floods") for n in range(150)
    ]
    archives.aborts = lambda query: "query" in query
    reddit = using()
    assert names(reddit.search("r/town the flood")) == ["town", "p0", "p99"] and is_read(reddit)
    monkeypatch.setattr(search, "MOST_LISTED", 100)
    monkeypatch.setattr(search, "LEAST_SHARE", 100)
    assert names(reddit.search("r/town flood")) == ["town", "p0"] and reddit.coverage.is_partial
    assert f"--until {at(NOW - 105):%Y-%m-%d}" in reddit.coverage.remarks[-1]


def test_one_subreddit_neither_takes_the_limit_nor_ends_the_others(archives):
    archives.posts += [submission(f"p{n}", NOW - 9 - n) for n in range(9)]
    archives.aborts = lambda query: query.get("subreddit") == "busy"
    reddit = using(pullpush="", subreddits=["busy", "town"])
    assert names(reddit.search("Flood", limit=3)) == ["town", "flood", "p0"]
    assert "r/busy could not be searched" in reddit.coverage.remarks and reddit.coverage.is_partial


@pytest.mark.parametrize("query", ["Flood", "r/town Flood"])
def test_a_window_that_nothing_read_is_a_failure(archives, query):
    archives.aborts = lambda query: True
    with pytest.raises(SourceError, match="Timeout"):
        using().search(query, since=at(10))


@pytest.mark.parametrize(
    ("query", "settings"), [("Flood", {}), ("r/rivers Flood", {}), ("Flood", {"arctic_shift": ""})]
)
def test_a_window_is_read_only_as_far_as_the_archives_reach(archives, query, settings):
    del archives.posts[1:]
    reddit = using(**settings)
    assert names(reddit.search(query)) == ["old"]
    assert (reddit.coverage.end, reddit.coverage.is_partial) == (at(0), False)


def test_subreddits_are_chosen_by_name_and_description():
    flint = [
        subreddit("Flintstones", 9000, title="The Flintstones"),
        subreddit("flint", 4000, public_description="Flint, Michigan", description="See /r/Detroit"),
        subreddit("FlintMI", 300),
        subreddit("flintwater", 12),
        subreddit("FlintHookups", 8000, over18=True),
        subreddit("flint_bob", 3),
    ]
    water = [subreddit("WaterPolo", 10**5), subreddit("water", 50_000), subreddit("waterloo", 90_000)]
    words = subreddits.name_words("the Flint water-crisis -filter")
    assert words == ["flint", "water", "crisis"]
    named = subreddits.named_for(
        dict(zip(words, map(subreddits.usable, (flint, water, [subreddit("CrisisCore")])), strict=True))
    )
    assert [sub.name for sub in named] == ["flintwater", "flint", "water", "FlintMI"]
    assert subreddits.pointed_to(named, words) == ["Michigan", "Detroit"]


def test_pullpush_goes_first_when_arctic_shift_is_the_frozen_one(archives, secure_web):
    secure_web.pages[SUBMISSIONS] = data(submission("new", NOW, subreddit="rivers"))
    del archives.posts[1:]
    reddit = using()
    assert names(reddit.search("r/rivers Flood")) == ["new", "old"] and is_read(reddit)
