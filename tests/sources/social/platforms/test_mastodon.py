from datetime import UTC, datetime, timedelta

import pytest

from seedloft.core.errors import SourceError
from seedloft.sources.social.base import Gone, Unusable
from seedloft.sources.social.platforms import mastodon
from support.server import Reply, as_json, once
from support.sources import Using

TOWN = "https://town.example"


def status(number, parent=None, **more):
    return {
        "id": str(number),
        "in_reply_to_id": parent and str(parent),
        "uri": f"{TOWN}/users/ann/statuses/{number}",
        "url": f"{TOWN}/@ann/{number}",
        "content": "<p>Hi</p>",
        "account": {"acct": "ann", "url": f"{TOWN}/@ann", "followers_count": 7},
    } | more


def serve_thread(web, parents):
    """With the limits for anonymous callers: 40 ancestors, 60 descendants, 20 levels."""

    def shown(number):
        return status(number, parents[number], replies_count=list(parents.values()).count(number))

    def above(number):
        return [*above(parents[number]), parents[number]] if parents[number] else []

    def below(number, depth):
        children = [child for child in parents if parents[child] == number and depth]
        return [found for child in children for found in [child, *below(child, depth - 1)]]

    for n in parents:
        context = {
            "ancestors": [*map(shown, above(n)[-40:])],
            "descendants": [*map(shown, below(n, 20)[:60])],
        }
        web.pages[f"{TOWN}/api/v1/statuses/{n}"] = as_json(shown(n))
        web.pages[f"{TOWN}/api/v1/statuses/{n}/context"] = as_json(context)


@pytest.fixture
def token(monkeypatch):
    monkeypatch.setenv("MASTODON_HOST", "town.example")
    monkeypatch.setenv("MASTODON_TOKEN", "sesame")


def test_a_long_chain_is_followed_up_and_down(secure_web):
    serve_thread(secure_web, {n: n - 1 or None for n in range(1, 81)})
    posts = Using("mastodon").thread(f"{TOWN}/@ann/50").posts
    assert len(posts) == 80 and {post.thread_id for post in posts} == {"mastodon:town.example/1"}
    assert not any(post.hides_replies for post in posts)


def test_replies_past_the_anonymous_limit_are_marked(secure_web):
    serve_thread(secure_web, {1: None} | dict.fromkeys(range(2, 72), 1))
    thread = Using("mastodon").thread(f"{TOWN}/@ann/1")
    assert (len(thread.posts), thread.posts[0].hides_replies, thread.whole) == (61, True, False)


@pytest.mark.parametrize(("path", "gone"), [("@ann/5", True), ("@bo@far.example/5", False)])
@pytest.mark.parametrize("said", ["Record not found", "Not Found"])
def test_only_a_posts_own_server_can_say_that_it_is_gone(secure_web, path, gone, said):
    secure_web.fallback = as_json({"error": said}, 404)
    secure_web.pages[f"{TOWN}/api/v1/instance?*"] = as_json({"version": "4.5.0"})
    with pytest.raises(SourceError) as missing:
        Using("mastodon").thread(f"{TOWN}/{path}")
    assert isinstance(missing.value, Gone) == gone


def test_a_server_that_finds_no_route_has_deleted_nothing(secure_web):
    secure_web.fallback = as_json({"error": "Not Found"}, 404)
    with pytest.raises(SourceError) as missing:
        Using("mastodon").thread(f"{TOWN}/@ann/5")
    assert not isinstance(missing.value, Gone)


@pytest.mark.parametrize("response", [Reply("<p>No", 404), Reply("<p>A blog"), as_json({"ok": 1})])
def test_another_kind_of_server_is_named_as_such(secure_web, response):
    secure_web.fallback = response
    with pytest.raises(SourceError, match="does not respond as a Mastodon server"):
        Using("mastodon").thread(f"{TOWN}/@ann/5")


def test_a_hashtag_is_paged_and_the_token_stays_at_home(secure_web, token):
    def timeline(handler):
        return as_json([status(n) for n in range(int(handler.query.get("max_id", 91)) - 1, 0, -1)][:40])

    secure_web.pages["https://far.example/api/v1/timelines/tag/%C3%A9t%C3%A9?*"] = timeline
    assert len(Using("mastodon").search("#été@far.example")) == 90
    assert len(Using("mastodon", mastodon_host="far.example").search("#été", limit=41)) == 41
    assert not any("Authorization" in hit.headers for hit in secure_web.hits)


def test_a_throttle_is_waited_out(secure_web):
    reset = datetime.now(UTC) + timedelta(seconds=1)
    throttle = as_json({}, 429, X_RateLimit_Remaining=0, X_RateLimit_Reset=reset.isoformat())
    secure_web.fallback = once(throttle, as_json([status(1)]))
    assert len(Using("mastodon").search("#flood@town.example")) == 1
    assert datetime.now(UTC) >= reset


def test_paging_ends_at_old_posts_and_at_repeats(secure_web):
    secure_web.fallback = as_json([status(1, created_at="2020-01-01T00:00:00Z")])
    assert Using("mastodon").search("#flood@town.example", since=datetime(2021, 1, 1, tzinfo=UTC)) == []
    assert len(Using("mastodon").search("#flood@town.example")) == 1
    assert len(secure_web.hits) == 3


def test_text_search_uses_the_token_and_leaves_out_private_posts(secure_web, token):
    found = [status(n, visibility="public" if n > 5 else "direct") for n in range(1, 51)]
    secure_web.fallback = lambda asked: as_json({"statuses": found[int(asked.query["offset"]) :][:40]})
    using = Using("mastodon")

    async def query(source):
        return source.topic_query("flint water")

    assert len(using.search(using.run(query))) == 45
    assert {hit.headers["Authorization"] for hit in secure_web.hits} == {"Bearer sesame"}


def test_without_a_token_a_topic_is_a_hashtag(secure_web):
    async def query(source):
        return source.topic_query("Flint's water crisis")

    assert Using("mastodon").run(query) == "#Flintswatercrisis"
    with pytest.raises(Unusable, match="MASTODON_TOKEN"):
        Using("mastodon").search("flint water@town.example")


def test_a_post_is_the_same_on_another_server_and_when_boosted():
    copy = status(1) | {"id": "900", "account": {"acct": "ann@town.example"}}
    saved = (status(1), [copy], {"statuses": [status(2, reblog=copy)]})
    found = {(post.id, post.author) for value in saved for post in mastodon.read(value, True).posts}
    assert found == {("mastodon:town.example/1", "ann@town.example")}


def test_a_saved_context_names_its_absent_root():
    posts = mastodon.read({"ancestors": [], "descendants": [status(2, 1), status(3, 2)]}, True).posts
    assert {post.thread_id for post in posts} == {"mastodon:town.example/1"}


def test_mentions_and_hashtags_are_no_links_and_a_card_adds_its_title():
    content = (
        f'<a class="u-url mention" href="{TOWN}/@bo">@bo</a> <a href="{TOWN}/tags/x">#<span>x</span></a> '
        '<a href="https://a.example/long"><span class="invisible">https://</span>a.example/lo</a>'
    )
    saved = status(1, content=content, card={"url": "https://a.example/moved", "title": "Dam fails"})
    (link,) = mastodon.read(saved, True).posts[0].links
    assert link.url == "https://a.example/long" and link.context.startswith("Dam fails")
