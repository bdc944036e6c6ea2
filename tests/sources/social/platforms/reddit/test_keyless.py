"""Reddit without keys, against stand-ins for Arctic Shift and PullPush."""

import pytest

from seedloft.core.errors import SourceError
from seedloft.sources.social.base import Gone, Unusable
from seedloft.sources.social.platforms.reddit import archives
from support.reddit import (
    ARCTIC,
    PULLPUSH,
    THREAD,
    TIMED_OUT,
    Archives,
    at,
    comment,
    data,
    hiding,
    names,
    newest_first,
    reply,
    stub,
    submission,
)
from support.server import Reply, as_json
from support.sources import Using

IDS, TREE, SEARCH = (f"{ARCTIC}/api/{path}?*" for path in ("posts/ids", "comments/tree", "posts/search"))
SUBMISSIONS, COMMENTS = (f"{PULLPUSH}/reddit/search/{kind}/?*" for kind in ("submission", "comment"))


@pytest.fixture
def pages(secure_web):
    yield secure_web.pages
    assert all(url.startswith((ARCTIC, PULLPUSH)) for url in secure_web.asked)


def using(**settings):
    return Using("reddit", **{"arctic_shift": ARCTIC, "pullpush": PULLPUSH, **settings})


def by_time(rows):
    return lambda request: data(*newest_first(rows, request.query))


def test_a_thread_from_arctic_shift_is_unfolded_but_never_whole(pages):
    pages[IDS] = data(submission())
    pages[TREE] = data(reply("a", "t3_x9", reply("a1", "t1_a")), stub("t3_x9", ["b"]))
    pages[f"{ARCTIC}/api/comments/ids?ids=b"] = data(comment("b"))
    thread = using().thread(THREAD)
    assert (names(thread.posts), hiding(thread), thread.whole) == (["x9", "a", "a1", "b"], [], False)


@pytest.mark.parametrize("response", [data(), TIMED_OUT, as_json({"data": None, "error": "x"}), Reply("<p>")])
def test_pullpush_stands_in_and_its_pages_lose_no_ties(pages, response):
    pages[IDS], pages[SUBMISSIONS] = response, data(submission())
    pages[COMMENTS] = by_time([comment(f"c{n}", seconds=n // 7) for n in range(250)])
    reddit = using()
    thread = reddit.thread(THREAD)
    assert (len(thread.posts), thread.whole) == (251, False)
    assert not any(post.standalone for post in thread.posts)
    assert "so PullPush is asked instead" in reddit.notes[0]


def test_a_thread_that_neither_has_is_not_gone(pages):
    pages[IDS] = pages[SUBMISSIONS] = data()
    with pytest.raises(SourceError, match=r"Arctic Shift does not have.*PullPush does not have") as raised:
        using().thread(THREAD)
    assert not isinstance(raised.value, Gone)


def test_the_submission_is_kept_when_no_archive_sends_comments(pages):
    pages[IDS], pages[TREE] = data(submission()), TIMED_OUT
    reddit = using()
    assert hiding(reddit.thread(THREAD)) == ["x9"]
    assert "is partial" in reddit.notes[-1] and "Timeout" in reddit.notes[-1]


def test_comment_pages_are_bounded(pages, monkeypatch):
    monkeypatch.setattr(archives, "MOST_COMMENT_PAGES", 1)
    pages[SUBMISSIONS] = data(submission())
    pages[COMMENTS] = by_time([comment(f"c{n}", seconds=n) for n in range(150)])
    thread = using(arctic_shift="").thread(THREAD)
    assert (len(thread.posts), hiding(thread)) == (101, ["x9"])


def test_a_throttle_is_waited_out(pages, secure_web):
    responses = [
        as_json({"error": "slow down"}, 429, X_RateLimit_Remaining=0, X_RateLimit_Reset=1),
        data(submission()),
    ]
    pages[IDS], pages[TREE] = lambda request: responses.pop(0), data()
    assert names(using().thread(THREAD).posts) == ["x9"]
    assert secure_web.hits[1].at - secure_web.hits[0].at >= 0.9


def test_share_links(pages):
    pages[IDS], pages[TREE], pages[f"{ARCTIC}/api/short_links?*"] = data(submission()), data(), data()
    pages[f"{ARCTIC}/api/short_links?paths=%2Fr%2Ftown%2Fs%2FAb12"] = data(
        {"from": "/r/town/s/Ab12", "to": "/r/town/comments/x9/flood/"}
    )
    assert names(using().thread("https://www.reddit.com/r/town/s/Ab12").posts) == ["x9"]
    for reddit in (using(), using(arctic_shift="")):
        with pytest.raises(SourceError, match="unresolved"):
            reddit.thread("https://www.reddit.com/r/town/s/Other")


def test_a_wiki_page(pages):
    pages[f"{ARCTIC}/api/subreddits/wikis?paths=%2Fr%2FTown%2Fwiki%2Ffaq"] = data(
        {"path": "/r/Town/wiki/faq", "content": "[map](https://a.example/map)"}
    )
    thread = using().thread("https://www.reddit.com/r/Town/wiki/faq")
    (page,) = thread.posts
    assert (page.id, page.links[0].url, thread.whole) == (
        "reddit:wiki_town/faq",
        "https://a.example/map",
        False,
    )


def test_what_cannot_be_done_says_what_it_needs(pages):
    with pytest.raises(Unusable, match="REDDIT_CLIENT_ID"):
        using().thread("https://www.reddit.com/live/abc")
    with pytest.raises(Unusable, match=r"collect\.arctic_shift"):
        using(arctic_shift="", pullpush="").thread(THREAD)

    async def topic(source):
        return source.topic_query("Flood")

    with pytest.raises(Unusable, match="REDDIT_CLIENT_ID"):
        using(arctic_shift="", pullpush="").run(topic)
    assert using(pullpush="").run(topic) == "Flood"


def test_half_a_key_is_pointed_out(pages, monkeypatch):
    monkeypatch.setenv("REDDIT_CLIENT_ID", "id")
    pages[SEARCH] = data()
    reddit = using()
    assert reddit.search("r/town") == []
    assert "only one of" in reddit.notes[0]


@pytest.mark.parametrize("query", ["r/town Flood", "Flood"])
def test_a_search_pages_by_time_within_the_window(pages, query):
    rows = [submission(f"p{n}", n // 3) for n in range(400)] + [submission("other", 50, title="Fair")]
    pages[SEARCH if query.startswith("r/") else SUBMISSIONS] = by_time(rows)
    found = using().search(query, since=at(10), until=at(110), limit=1000)
    assert sorted(names(found)) == sorted(f"p{n}" for n in range(30, 330))
    assert len(using().search(query, limit=5)) == 5


def test_a_second_with_more_than_a_page_is_passed_and_noted(pages):
    pages[SEARCH] = by_time([submission(f"p{n}", 5) for n in range(120)] + [submission("old")])
    reddit = using()
    assert names(reddit.search("r/town", limit=1000))[100:] == ["old"]
    assert "may be missing" in reddit.notes[0]


def test_paging_ends_if_the_service_ignores_it(pages):
    pages[SEARCH] = data(*(submission(f"p{n}", n) for n in range(100)))
    with pytest.raises(SourceError, match="same page"):
        using(pullpush="").search("r/town", limit=1000)


def test_a_search_that_fails_midway_goes_on_at_pullpush_without_repeats(pages):
    response = by_time([submission(f"p{n}", n) for n in range(150)])
    pages[SEARCH] = lambda request: TIMED_OUT if "before" in request.query else response(request)
    pages[SUBMISSIONS] = response
    assert names(using().search("r/town", limit=1000)) == [f"p{n}" for n in range(149, -1, -1)]


def test_a_tree_that_times_out_is_read_by_pages(pages):
    pages[IDS], pages[TREE] = data(submission()), TIMED_OUT
    pages[f"{ARCTIC}/api/comments/search?*"] = by_time([comment(f"c{n}", seconds=n) for n in range(150)])
    thread = using().thread(THREAD)
    assert (len(thread.posts), hiding(thread)) == (151, [])


def test_comments_that_one_archive_lacks_come_from_the_other(pages):
    pages[IDS], pages[TREE], pages[COMMENTS] = data(submission(num_comments=1)), data(), data(comment("a"))
    assert names(using().thread(THREAD).posts) == ["x9", "a"]


def test_posts_that_link_to_a_page(pages):
    urls = ["https://a.example/1", "http://a.example/1/?x=y", "https://a.example/12", "https://a.example/"]
    archives = Archives(pages, [submission(f"p{n}", url=url) for n, url in enumerate(urls)])
    assert names(using().posts_linking("https://a.example/1/")) == ["p0", "p1"]
    assert names(using().posts_linking("https://a.example/")) == ["p3"]
    archives.aborts = lambda query: True
    with pytest.raises(SourceError, match="PullPush is not up to date"):
        using().posts_linking("https://a.example/1")


def test_each_archive_is_checked_for_its_reach(pages):
    archives = Archives(pages, [submission("old"), submission("new", 9)], frozen_at=5)
    archives.aborts = lambda query: "query" in query

    async def answers(source):
        return {check.name: (await check.ask()).newest for check in source.checks()}

    reddit = using()
    assert reddit.run(answers) == {"Arctic Shift": at(9), "PullPush": at(0)}
    assert "keyword search" in reddit.notes[0]


def test_comments_of_another_thread_are_left_out(pages):
    pages[SUBMISSIONS], pages[COMMENTS] = data(submission()), data(comment("a"), comment("b", link_id="t3_y"))
    assert names(using(arctic_shift="").thread(THREAD).posts) == ["x9", "a"]
