"""PRAW itself, over HTTPS, against a stand-in for Reddit."""

import asyncio
import time
from datetime import UTC, datetime, timedelta
from urllib.parse import parse_qsl

import pytest
from prawcore.sessions import FiniteRetryStrategy

from seedloft.core.errors import SourceError
from seedloft.core.models.social import Window
from seedloft.sources.social.base import Gone
from seedloft.sources.social.platforms.reddit import official
from support.reddit import (
    ARCTIC,
    THREAD,
    Archives,
    at,
    hiding,
    listing,
    names,
    reply,
    stub,
    submission,
    thing,
)
from support.server import Reply, as_json, redirect
from support.sources import Using

API = "https://oauth.reddit.com"
TOKEN = "https://www.reddit.com/api/v1/access_token"
COMMENTS = f"{API}/comments/x9/?*"
MORE = f"{API}/api/morechildren/?*"


@pytest.fixture
def pages(secure_web, monkeypatch):
    monkeypatch.setenv("REDDIT_CLIENT_ID", "id")
    monkeypatch.setenv("REDDIT_CLIENT_SECRET", "hush")
    monkeypatch.setattr(FiniteRetryStrategy, "sleep", lambda self: None)
    secure_web.pages[TOKEN] = as_json({"access_token": "t", "expires_in": 3600, "scope": "*"})
    return secure_web.pages


@pytest.fixture
def reddit(pages):
    return Using("reddit")


def page(*comments, **root):
    return as_json([listing([thing("t3", submission(**root))]), listing(list(comments))])


def in_turn(*replies):
    waiting = list(replies)
    return lambda request: waiting.pop(0)


def more_children(known, most=100):
    def response(request):
        asked = dict(parse_qsl(request.body.decode()))["children"].split(",")
        if len(asked) > 100:
            return as_json({"json": {"errors": [["TOO_MANY"]]}})
        things = [found for name in asked[:most] for found in known.get(name, [])]
        return as_json({"json": {"errors": [], "data": {"things": things}}})

    return response


def paged(things):
    def response(request):
        found = things(request.query) if callable(things) else things
        start = int(request.query.get("after", 0))
        end = start + min(100, int(request.query["limit"]))
        return as_json(listing(found[start:end], str(end) if end < len(found) else None))

    return response


def hits(prefix, number):
    return [thing("t3", submission(f"{prefix}{n}", -n)) for n in range(number)]


def test_every_kind_of_stub_is_expanded(reddit, pages, secure_web):
    pages[COMMENTS] = page(
        reply("a", "t3_x9", stub("t1_a")),
        reply("b", "t3_x9", stub("t1_b", ["b1"], count=0)),
        stub("t3_x9", ["c", "deleted"]),
    )
    pages[MORE] = more_children(
        {"c": [reply("c"), stub("t1_c", ["c1"])], "c1": [reply("c1", "t1_c")], "b1": [reply("b1", "t1_b")]}
    )
    pages[f"{API}/comments/x9/_/a?*"] = page(reply("a", "t3_x9", reply("a1", "t1_a")))
    pages[f"{API}/comments/x9/_/b?*"] = page(reply("b", "t3_x9", reply("b1", "t1_b"), reply("b2", "t1_b")))
    thread = reddit.thread(THREAD)
    assert sorted(names(thread.posts)) == ["a", "a1", "b", "b1", "b2", "c", "c1", "x9"]
    assert thread.whole and not hiding(thread) and not reddit.notes
    assert not any(post.standalone for post in thread.posts)
    assert thread.posts[-1].links[0].url == "https://a.example/b2"
    assert [url for url in secure_web.asked if not url.startswith(API)] == [TOKEN]


def test_stubs_share_requests_and_short_responses_are_asked_again(reddit, pages, secure_web):
    pages[COMMENTS] = page(*(reply(f"p{n}", "t3_x9", stub(f"t1_p{n}", [f"c{n}"])) for n in range(150)))
    pages[MORE] = more_children({f"c{n}": [reply(f"c{n}", f"t1_p{n}")] for n in range(150)}, most=60)
    assert len(reddit.thread(THREAD).posts) == 301
    assert sum("morechildren" in url for url in secure_web.asked) == 3


@pytest.mark.parametrize("fault", [Reply(status=503), as_json({"json": {"errors": [["RATELIMIT"]]}})])
def test_a_failed_expansion_leaves_the_thread_partial(reddit, pages, fault):
    pages[COMMENTS] = page(reply("a", "t3_x9", stub("t1_a", ["a1"])), reply("b"))
    pages[MORE] = fault
    thread = reddit.thread(THREAD)
    assert (names(thread.posts), hiding(thread), thread.whole) == (["x9", "a", "b"], ["a"], False)
    assert "is partial" in reddit.notes[0]


def test_expansion_is_bounded(reddit, pages, monkeypatch):
    monkeypatch.setattr(official, "MOST_REQUESTS", 2)
    pages[COMMENTS] = page(stub("t3_x9", ["a", "b", "c"]))
    pages[MORE] = more_children({name: [reply(name)] for name in "abc"}, most=1)
    thread = reddit.thread(THREAD)
    assert (names(thread.posts), hiding(thread), thread.whole) == (["x9", "a", "b"], ["x9"], False)


def test_stubs_that_lead_to_themselves_end_as_partial(reddit, pages):
    pages[COMMENTS] = page(reply("a", "t3_x9", stub("t1_a")), stub("t3_x9", ["b"]))
    pages[f"{API}/comments/x9/_/a?*"] = page(reply("a", "t3_x9", stub("t1_a")))
    pages[MORE] = more_children({"b": [stub("t3_x9", ["b"])]})
    thread = reddit.thread(THREAD)
    assert (hiding(thread), thread.whole) == (["x9", "a"], False)


@pytest.mark.parametrize(("advertised", "whole"), [(5, True), (5000, False)])
def test_fewer_comments_than_advertised(reddit, pages, advertised, whole):
    pages[COMMENTS] = page(*map(reply, "abc"), num_comments=advertised)
    thread = reddit.thread(THREAD)
    assert (len(thread.posts), thread.posts[0].replies, thread.whole) == (4, advertised, whole)


def test_a_deleted_submission_keeps_its_comments(reddit, pages):
    pages[COMMENTS] = page(reply("a"), selftext="[deleted]")
    assert [post.deleted for post in reddit.thread(THREAD).posts] == [True, False]


def test_a_crosspost_leads_to_the_original(reddit, pages):
    original = submission("o1", url="https://a.example/news")
    pages[COMMENTS] = page(crosspost_parent="t3_o1", crosspost_parent_list=[original])
    links = {link.url: link.on_platform for link in reddit.thread(THREAD).posts[0].links}
    assert links == {"https://a.example/news": False, "https://www.reddit.com/comments/o1/": True}


def test_share_links(reddit, pages):
    pages[COMMENTS] = page()
    pages[f"{API}/r/town/s/Ab12?*"] = redirect(f"{THREAD}?share_id=1")
    pages[f"{API}/r/town/s/Old?*"] = redirect("https://www.reddit.com/r/town/")
    assert names(reddit.thread("https://www.reddit.com/r/town/s/Ab12").posts) == ["x9"]
    with pytest.raises(SourceError, match="unresolved"):
        reddit.thread("https://www.reddit.com/r/town/s/Old")


def test_a_wiki_page_keeps_its_id_when_edited(reddit, pages):
    edits = (as_json(thing("wikipage", {"content_md": f"https://a.example/{n}"})) for n in (1, 2))
    pages[f"{API}/r/town/wiki/index?*"] = in_turn(*edits)
    (old,) = reddit.thread("https://old.reddit.com/r/town/wiki").posts
    (new,) = reddit.thread(old.url).posts
    assert old.id == new.id == new.thread_id == "reddit:wiki_town/index"
    assert (new.community, new.links[0].url) == ("town", "https://a.example/2")


def test_a_live_thread_is_paged_and_survives_a_failed_page(reddit, pages):
    about = {"title": "Flood", "resources": "[map](https://a.example/map)"}
    updates = [thing("LiveUpdate", {"id": f"u{n}", "body": "Rising"}) for n in range(130, 0, -1)]
    pages[f"{API}/api/live/abc/about/?*"] = as_json(thing("LiveUpdateEvent", about))
    pages[f"{API}/live/abc?*"] = paged(updates)
    thread = reddit.thread("https://www.reddit.com/live/abc")
    root, first, *rest = thread.posts
    assert (root.title, root.links[0].url, len(rest), thread.whole) == (
        "Flood",
        "https://a.example/map",
        129,
        True,
    )
    assert first.parent_id == first.thread_id == root.id == "reddit:live_abc"
    assert first.url == "https://www.reddit.com/live/abc/updates/u1"
    pages[f"{API}/live/abc?*"] = in_turn(as_json(listing(updates[:100], "next")), Reply(status=404))
    thread = reddit.thread(first.url)
    assert (len(thread.posts), hiding(thread), thread.whole) == (101, ["abc"], False)


def test_the_orderings_share_the_limit_without_repeats(reddit, pages):
    pages[f"{API}/r/all/search/?*"] = paged(lambda query: hits("same", 1) + hits(query["sort"], 9))
    found = names(reddit.search("flint water", limit=6))
    assert found == ["same0", "top0", "new0", "comments0", "relevance0", "top1"]


def test_a_search_that_meets_the_cap_says_so(reddit, pages, secure_web):
    pages[f"{API}/r/town/search/?*"] = paged(hits("a", 250))
    assert len(reddit.search("r/town flood", limit=1000)) == 250
    assert "newest 250" in reddit.coverage.remarks[0] and reddit.coverage.is_partial
    assert "restrict_sr=True" in secure_web.asked[-1]


def test_a_subreddit_is_read_within_the_window(reddit, pages, secure_web):
    for order in ("hot", "top", "controversial"):
        pages[f"{API}/r/town/{order}?*"] = paged([])
    pages[f"{API}/r/town/new?*"] = paged(hits("a", 1000))
    assert names(reddit.search("r/town", since=at(-3), until=at(-1))) == ["a2", "a3"]
    assert sum("/new?" in url for url in secure_web.asked) == 1


def test_a_recent_search_for_a_url(reddit, pages, secure_web):
    pages[f"{API}/r/all/search/?*"] = paged([])
    reddit.search("https://a.example/", since=datetime.now(UTC) - timedelta(days=3))
    asked = dict(parse_qsl(secure_web.asked[-1].partition("?")[2]))
    assert (asked["q"], asked["t"]) == ('url:"https://a.example/"', "week")


@pytest.mark.parametrize(
    ("response", "said"),
    [
        (redirect(f"{API}/subreddits/search.json?q=town", 302), "^Reddit has no r/town$"),
        (as_json({"reason": "private"}, 403), "403: private"),
        (as_json(listing(hits("a", 1), "same")), "do not come to an end"),
        (as_json({"error": 500}), "other than a list"),
    ],
)
def test_a_failed_search_is_never_zero_results(reddit, pages, response, said):
    pages[f"{API}/r/town/search/?*"] = response
    with pytest.raises(SourceError, match=said):
        reddit.search("r/town flood")


@pytest.mark.parametrize(
    ("response", "said"),
    [
        (Reply("<form>Log in</form>"), "is blocked"),
        (as_json({"error": 403}, 403), "refuses access"),
        (Reply('[{"kind"'), "broken data"),
        (as_json([]), "other than a thread"),
        (as_json({"error": 404}, 404), "no such page"),
        (as_json({"reason": "bad"}, 400), "rejected"),
        (Reply(status=451), "legal"),
        (Reply(status=503), "HTTP 503"),
        (Reply(status=429, headers={"Retry-After": "0"}), "limiting the rate"),
        (Reply(status=429, headers={"Retry-After": "9999"}), "limiting the rate"),
        (lambda request: None, "could not be reached"),
    ],
)
def test_faults_are_named_and_erase_nothing(reddit, pages, response, said):
    pages[COMMENTS], pages[f"{API}/r/all/new?*"] = response, paged([])
    with pytest.raises(SourceError, match=said) as raised:
        reddit.thread(THREAD)
    assert not isinstance(raised.value, Gone)


def test_a_throttle_is_waited_out_and_passing_faults_are_retried(reddit, pages, secure_web):
    throttle = Reply(status=429, headers={"Retry-After": "1"})
    pages[COMMENTS] = in_turn(throttle, Reply(status=502), as_json({}, 401), page())
    assert reddit.thread(THREAD).whole
    assert secure_web.hits[2].at - secure_web.hits[1].at >= 1


@pytest.mark.parametrize("first", ["search", "thread"])
@pytest.mark.parametrize(
    ("at_the_token", "response"),
    [
        (True, as_json({"error": 401}, 401)),
        (True, as_json({"error": "invalid_grant"})),
        (False, as_json({"error": 401}, 401)),
        (False, Reply("<p>Blocked</p>", 403)),
    ],
)
def test_refused_keys_are_named_once_and_the_archives_take_over(
    pages, secure_web, at_the_token, response, first
):
    Archives(pages, [submission()])
    secure_web.fallback = response
    if at_the_token:
        pages[TOKEN] = response

    async def both(source):
        if first == "thread":
            await source.thread(THREAD)
        found = [post async for post in source.search("r/town flood", Window())]
        return names([*found, *(await source.thread(THREAD)).posts])

    reddit = Using("reddit", arctic_shift=ARCTIC, pullpush="")
    assert reddit.run(both) == ["x9", "x9"]
    (note,) = reddit.notes
    assert "refused the keys" in note and "reported" in note and "2027-01-12" in note and "hush" not in note
    assert not at_the_token or secure_web.asked.count(TOKEN) == 1


def test_the_check_of_the_keys_has_no_fallback(reddit, pages):
    pages[f"{API}/r/all/new?*"] = as_json({"error": 403}, 403)
    with pytest.raises(SourceError, match="refused the keys"):
        reddit.run(lambda source: source.checks()[-1].ask())


def test_posts_that_link_to_a_page(reddit, pages):
    pages[f"{API}/r/all/search/?*"] = paged(lambda query: hits("a", 3 * (query["q"] == 'url:"a.example/1"')))
    assert names(reddit.posts_linking("https://www.a.example/1/", 2)) == ["a0", "a1"]


def test_calls_run_off_the_loop_one_at_a_time(reddit, pages):
    events = []

    def slow(request):
        events.append("asked")
        time.sleep(0.05)
        events.append("answered")
        return page()

    async def two_threads(source):
        both = asyncio.gather(source.thread(THREAD), source.thread(THREAD))
        seen_waiting = False
        while not both.done():
            seen_waiting |= events[-1:] == ["asked"]
            await asyncio.sleep(0.001)
        return seen_waiting

    pages[COMMENTS] = slow
    assert reddit.run(two_threads)
    assert events == ["asked", "answered"] * 2
