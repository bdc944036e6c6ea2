"""A first `collect`, with no keys, while PullPush is frozen and Arctic Shift times out."""

import time

from seedloft.stages.collect import collect
from support.collections import column
from support.reddit import START, Archives, comment, submission, subreddit

NOW = int(time.time()) - START
DAY = 86_400


def test_a_first_collect_finds_its_subreddits_and_loses_no_window(collection, secure_web):
    def post(name, place, days_ago):
        return submission(
            name, NOW - days_ago * DAY, subreddit=place, title="River flood", url=f"https://a.example/{name}"
        )

    archives = Archives(
        secure_web.pages,
        [post("x9", "river", 0), post("x8", "Fenland", 30), post("x7", "cooking", 0) | {"title": "Soup"}],
        [subreddit("river", description="Our neighbours are r/Fenland"), subreddit("Fenland")],
        [comment("c1")],
        frozen_at=0,
        hosts=("https://arctic-shift.photon-reddit.com", "https://api.pullpush.io"),
    )
    archives.posts.append(submission("x1", title="Fair"))
    once = [True]
    archives.aborts = lambda query: (
        query.get("subreddit") == "Fenland" or ("query" in query and once and once.pop())
    )

    def seeds():
        return sorted(url[-2:] for url in column(collection, "SELECT url FROM seeds"))

    outcome = collect(collection)
    (line,) = [line for line in outcome.summary if line.startswith("reddit:")]
    assert (outcome.failures, seeds()) == ([], ["c1", "x9"])
    assert "r/river and r/Fenland" in line and "PullPush has posts up to 2015-12-13" in line

    archives.aborts = lambda query: False
    collect(collection)
    assert seeds() == ["c1", "x8", "x9"]

    archives.searches.clear()
    collect(collection)
    assert {"after" in query for query in archives.searches if "query" in query} == {True}

    archives.posts.append(post("x6", "RiverFlood", 40))
    archives.subreddits.append(subreddit("RiverFlood"))
    archives.searches.clear()
    collect(collection)
    assert seeds() == ["c1", "x6", "x8", "x9"]
    whole = {query["subreddit"] for query in archives.searches if "query" in query and "after" not in query}
    assert whole == {"RiverFlood"}
