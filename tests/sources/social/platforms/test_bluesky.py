import json
import time

import pytest

from seedloft.core.errors import SourceError
from seedloft.sources.social.base import Gone, Unusable
from seedloft.sources.social.platforms import bluesky
from seedloft.sources.social.platforms.bluesky_api import Bluesky
from support.server import as_json, once
from support.sharing import BlueskySearch
from support.sources import Using

PUBLIC = "https://public.api.bsky.app/xrpc"
SEARCH = "xrpc/app.bsky.feed.searchPosts?*"
POST = "https://bsky.app/profile/ann.example/post/"


def ref(number):
    return {"uri": f"at://did:plc:a/app.bsky.feed.post/{number}"}


def view(number, **record):
    reply = {"reply": {"root": ref(0), "parent": ref(number - 1)}} if number else {}
    return ref(number) | {"author": {"handle": "ann.example"}, "record": {"text": "Hi"} | reply | record}


@pytest.fixture
def sky(secure_web):
    """One chain of 25 posts, shown ten levels at a time."""
    secure_web.deleted, secure_web.closed = set(), set()

    def labelled(number):
        labels = [{"val": "!no-unauthenticated"}] if number in secure_web.closed else []
        return view(number) | {"author": {"handle": "ann.example", "labels": labels}}

    def node(number, below=0, above=False):
        if number in secure_web.deleted:
            return ref(number) | {"notFound": True}
        has_reply = number < 24 and number + 1 not in secure_web.deleted
        shown = {"post": labelled(number) | {"replyCount": int(has_reply)}}
        shown |= {"replies": [node(number + 1, below - 1)]} if below and has_reply else {}
        return shown | ({"parent": node(number - 1, above=True)} if above and number else {})

    def thread(handler):
        if (number := int(handler.query["uri"].rpartition("/")[2])) in secure_web.deleted:
            return as_json({"error": "NotFound", "message": f"Post not found: {handler.query['uri']}"}, 400)
        return as_json({"thread": node(number, 10, True)})

    def search(handler):
        start = int(handler.query.get("cursor", 0))
        more = {"cursor": str(start + 100)} if start < 200 else {}
        return as_json({"posts": [labelled(n) for n in range(start, start + 100)]} | more)

    def log_in(handler):
        is_right = json.loads(handler.body) == {"identifier": "ann.example", "password": "sesame"}
        return as_json({"accessJwt": "jwt"}) if is_right else as_json({"message": handler.body.decode()}, 401)

    secure_web.pages |= {
        f"{PUBLIC}/com.atproto.identity.resolveHandle?handle=ann.example": as_json({"did": "did:plc:a"}),
        f"{PUBLIC}/app.bsky.feed.getPostThread?*": thread,
        f"https://api.bsky.app/{SEARCH}": search,
        f"https://pds.example/{SEARCH}": search,
        "https://pds.example/xrpc/app.bsky.feed.getPostThread?*": thread,
        "https://pds.example/xrpc/com.atproto.server.createSession": log_in,
    }
    return secure_web


@pytest.fixture
def login(monkeypatch):
    for name, value in {"HANDLE": "@ann.example", "APP_PASSWORD": "sesame", "HOST": "pds.example"}.items():
        monkeypatch.setenv(f"BLUESKY_{name}", value)


@pytest.mark.parametrize("start", [0, 12])
def test_replies_past_ten_levels_are_fetched(sky, start):
    posts = Using("bluesky").thread(f"{POST}{start}").posts
    assert len(posts) == 25 and {post.thread_id for post in posts} == {posts[0].id}
    assert posts[0].replies is None and not any(post.hides_replies for post in posts)


def test_a_failed_branch_is_marked_and_the_rest_kept(sky):
    url = f"{PUBLIC}/app.bsky.feed.getPostThread?*"
    response = sky.pages[url]
    sky.pages[url] = lambda asked: response(asked) if asked.query["uri"].endswith("/0") else as_json({}, 403)
    using = Using("bluesky")
    assert [post.hides_replies for post in using.thread(f"{POST}0").posts] == [False] * 10 + [True]
    assert "blocked" in using.notes[0]


def test_the_root_is_reached_past_a_deleted_parent(sky):
    sky.deleted.add(3)
    thread = Using("bluesky").thread(f"{POST}5")
    assert (len(thread.posts), sum(post.deleted for post in thread.posts), thread.whole) == (25, 1, False)
    with pytest.raises(Gone):
        Using("bluesky").thread(f"{POST}3")


def test_a_deleted_root_does_not_make_its_reply_gone(sky):
    sky.deleted.add(0)
    assert sum(not post.deleted for post in Using("bluesky").thread(f"{POST}20").posts) == 24


def test_an_unknown_handle_is_not_a_deletion(sky):
    with pytest.raises(SourceError) as unknown:
        Using("bluesky").thread("https://bsky.app/profile/old.example/post/1")
    assert not isinstance(unknown.value, Gone)


def test_anonymous_search_takes_one_page_and_says_so(sky):
    using = Using("bluesky")
    hits = using.search("flood", limit=250)
    assert (len(hits), len(sky.hits), hits[1].standalone) == (100, 1, True)
    assert using.coverage.is_partial and "BLUESKY_HANDLE" in using.coverage.remarks[0]
    assert Bluesky.is_post(hits[0].url)


def test_refused_anonymous_search_is_not_tried_elsewhere(sky):
    sky.pages[f"https://api.bsky.app/{SEARCH}"] = as_json({}, 403)
    with pytest.raises(Unusable, match=r"blocked.*BLUESKY_HANDLE"):
        Using("bluesky").search("flood")
    assert {target.split("/")[2] for target in sky.asked} == {"api.bsky.app"}


def test_a_login_pages_and_is_renewed_when_it_expires(sky, login):
    search, expiry = sky.pages[f"https://pds.example/{SEARCH}"], [as_json({"error": "ExpiredToken"}, 400)]
    sky.pages[f"https://pds.example/{SEARCH}"] = lambda asked: (
        expiry.pop() if expiry and "cursor" in asked.query else search(asked)
    )
    assert len(Using("bluesky").search("flood", limit=999)) == 300
    assert sum("createSession" in target for target in sky.asked) == 2
    assert sky.hits[-1].headers["Authorization"] == "Bearer jwt"


def test_a_throttle_is_waited_out(sky):
    url, reset = f"https://api.bsky.app/{SEARCH}", int(time.time()) + 2
    throttle = as_json({"error": "RateLimitExceeded"}, 429, RateLimit_Remaining=0, RateLimit_Reset=reset)
    sky.pages[url] = once(throttle, sky.pages[url])
    assert len(Using("bluesky").search("flood")) == 100
    assert time.time() >= reset and len(sky.hits) == 2


def test_authors_who_ask_for_a_login_are_left_out_without_one(sky):
    sky.closed.add(2)
    using = Using("bluesky")
    posts = using.thread(f"{POST}0").posts
    assert (len(posts), [post.url[-2:] for post in posts if post.hides_replies]) == (24, ["/1"])
    assert len(using.search("flood")) == 99 and "logged in" in using.notes[0]
    sky.closed.update(range(25))
    with pytest.raises(Unusable, match="BLUESKY_HANDLE"):
        using.thread(f"{POST}0")


def test_with_a_login_they_are_read_through_it(sky, login):
    sky.closed.add(2)
    assert len(Using("bluesky").thread(f"{POST}0").posts) == 25
    assert {hit.headers["Authorization"] for hit in sky.hits if "Thread" in hit.target} == {"Bearer jwt"}


def test_a_wrong_password_is_never_repeated(sky, login, monkeypatch):
    monkeypatch.setenv("BLUESKY_APP_PASSWORD", "barley")
    with pytest.raises(SourceError, match="refused the login") as refused:
        Using("bluesky").search("flood")
    assert "barley" not in str(refused.value)


def test_links_come_from_facets_and_cards_and_never_from_the_text():
    facet = {"index": {"byteStart": 3, "byteEnd": 23}, "features": [{"uri": "https://a.example/long-story"}]}
    embed = {"media": {"external": {"uri": "https://media.tenor.com/x.gif"}}, "record": {"record": ref(9)}}
    saved = view(0, text="é a.example/long-st... b.example/x", facets=[facet], embed=embed)
    story, gif, quoted = bluesky.read({"posts": [saved]}, True).posts[0].links
    assert (story.url, story.anchor) == ("https://a.example/long-story", "a.example/long-st...")
    assert gif.furniture and quoted.on_platform and Bluesky.is_post(quoted.url)


def test_a_saved_feed_gives_the_posts_that_it_quotes():
    card = {"external": {"uri": "https://a.example/", "title": "Dam fails"}}
    inner = {"record": ref(9) | {"value": {"embed": card}}}
    quoting = view(0) | {"embed": {"record": ref(8) | {"value": {"text": "Look"}, "embeds": [inner]}}}
    _, _, quoted = bluesky.read({"feed": [{"post": quoting}]}, True).posts
    assert quoted.links[0].context == "Dam fails"


def test_a_url_is_looked_up_under_https_too(secure_web):
    BlueskySearch(secure_web).thread("Read this", "https://www.a.example/weir/")
    assert [post.text for post in Using("bluesky").posts_linking("http://a.example/weir")] == ["Read this"]
