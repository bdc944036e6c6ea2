from datetime import UTC, datetime

import pytest

from seedloft.core.errors import SourceError
from seedloft.fetch.api import Api
from seedloft.sources.social.base import Gone
from seedloft.sources.social.platforms import lemmy, lemmy_api
from seedloft.sources.social.platforms.lemmy_api import Lemmy
from support.fediverse import LemmyServer
from support.server import Reply, as_json, once
from support.sources import Using

TOWN = "https://town.example"
API = f"{TOWN}/api/v3"


def post(number=1, comments=320, local=True, **more):
    return {
        "post": {"id": number, "ap_id": f"{TOWN}/post/{number}", "name": "Flood"} | more,
        "creator": {"name": "ann", "actor_id": f"{TOWN}/u/ann"},
        "community": {"name": "news", "actor_id": f"{TOWN}/c/news", "local": local},
        "counts": {"score": 4, "comments": comments},
    }


def comment(number, **more):
    path = f"0.1.{number}" if number > 1 else "0.1"
    return post() | {
        "comment": {"id": number, "ap_id": f"https://far.example/comment/9{number}", "path": path} | more
    }


def page_of(entries, handler):
    size = min(50, int(handler.query["limit"]))
    return entries[(int(handler.query["page"]) - 1) * size :][:size]


@pytest.fixture
def town(secure_web):
    comments, posts = [comment(n) for n in range(1, 321)], [post(n) for n in range(1, 71)]
    secure_web.pages |= {
        f"{API}/post?id=1": as_json({"post_view": post()}),
        f"{API}/comment?id=2": as_json({"comment_view": comment(2)}),
        f"{API}/comment/list?*": lambda asked: as_json(
            {"comments": comments[:300] if "max_depth" in asked.query else page_of(comments, asked)}
        ),
        f"{API}/post/list?*": lambda asked: as_json({"posts": page_of(posts, asked)}),
        f"{API}/search?*": lambda asked: as_json(
            {"posts": page_of(posts, asked), "comments": page_of(comments[:5], asked)}
        ),
    }
    return secure_web


@pytest.mark.parametrize("path", ["post/1", "comment/2"])
def test_comments_are_paged_past_three_hundred(town, path):
    thread = Using("lemmy").thread(f"{TOWN}/{path}")
    root, first, second, *_ = thread.posts
    assert thread.whole and len(thread.posts) == 321
    assert (first.parent_id, second.parent_id) == (root.id, "lemmy:far.example/comment/91")
    assert (root.author, root.community, root.replies) == ("ann@town.example", "news@town.example", 320)


@pytest.mark.parametrize(("top", "hides"), [(post(comments=400), True), (post(local=False), False)])
def test_a_short_count_or_a_copy_is_not_whole(town, top, hides):
    town.pages[f"{API}/post?id=1"] = as_json({"post_view": top})
    thread = Using("lemmy").thread(f"{TOWN}/post/1")
    assert (thread.whole, thread.posts[0].hides_replies) == (False, hides)


@pytest.mark.parametrize("later", [None, as_json({"error": "couldnt_get_comments"}, 400)])
def test_paging_that_repeats_or_fails_keeps_what_came(town, later):
    first = as_json({"comments": [comment(n) for n in range(1, 51)]})
    town.pages[f"{API}/comment/list?*"] = lambda asked: (asked.query["page"] != "1" and later) or first
    thread = Using("lemmy").thread(f"{TOWN}/post/1")
    assert (len(thread.posts), thread.whole, thread.posts[0].hides_replies) == (51, False, True)


@pytest.mark.parametrize(
    ("code", "said", "gone"),
    [("couldnt_find_post", "no longer", True), ("instance_is_private", "LEMMY_TOKEN", False)],
)
def test_a_private_server_is_not_a_deletion(town, code, said, gone):
    town.fallback = as_json({"error": code}, 400)
    with pytest.raises(SourceError, match=said) as failure:
        Using("lemmy").thread(f"{TOWN}/post/7")
    assert isinstance(failure.value, Gone) == gone


@pytest.mark.parametrize("throttle", [as_json({"error": "rate_limit_error"}, 400), as_json({}, 429)])
def test_a_throttle_is_waited_out(town, monkeypatch, throttle):
    monkeypatch.setattr(lemmy_api, "THROTTLED_PAUSES", (0.2,))
    town.pages[f"{API}/post?id=1"] = once(throttle, town.pages[f"{API}/post?id=1"])
    assert Using("lemmy").thread(f"{TOWN}/post/1").whole
    assert town.hits[2].at - town.hits[1].at >= 0.2


def test_a_throttle_that_lasts_is_a_failure(town, monkeypatch):
    monkeypatch.setattr(lemmy_api, "THROTTLED_PAUSES", (0, 0))
    town.pages[f"{API}/search?*"] = as_json({"error": "rate_limit_error"}, 400)
    with pytest.raises(SourceError, match="rate_limit_error"):
        Using("lemmy").search("flood@town.example")
    assert sum(url.startswith(API) for url in town.asked) == 3


def test_a_blog_with_the_same_shape_of_url_is_named_as_such(town):
    with pytest.raises(SourceError, match=r"blog\.example does not respond as a Lemmy server"):
        Using("lemmy").thread("https://blog.example/post/7")
    assert not Lemmy.is_post("https://ann.tumblr.com/post/1234")


def test_search_pages_at_its_own_pace(town, monkeypatch):
    paces = []
    monkeypatch.setattr(lemmy_api, "QUICK_SEARCHES", 1)
    monkeypatch.setattr(Api, "keep_pace", lambda _, url, seconds: paces.append((len(town.hits), seconds)))
    hits = Using("lemmy").search("flood@town.example")
    assert (len(hits), sum(hit.standalone for hit in hits)) == (75, 5)
    assert paces == [(0, 0), (2, 0), (2, 10), (3, 0)]


@pytest.mark.parametrize(
    ("query", "asked"),
    [
        ("!news@town.example", "post/list?community_name=news&"),
        ("!news@far.example@town.example", "post/list?community_name=news%40far.example&"),
        ("dam !news", "search?community_name=news&type_=All&sort=New&q=dam&"),
        ("dam @bo@far.example", "search?type_=All&sort=New&q=dam+%40bo%40far.example&"),
    ],
)
def test_query_forms(town, query, asked):
    Using("lemmy", lemmy_host="town.example").search(query, since=datetime(2020, 1, 1, tzinfo=UTC))
    assert town.asked[1].startswith(f"{API}/{asked}")


@pytest.mark.parametrize(
    ("home", "sent"), [("town.example", "Bearer sesame"), ("far.example", None), ("", None)]
)
def test_the_token_goes_only_to_its_host(town, monkeypatch, home, sent):
    monkeypatch.setenv("LEMMY_TOKEN", "sesame")
    monkeypatch.setenv("LEMMY_HOST", home)
    Using("lemmy").search("flood@town.example")
    assert {hit.headers.get("Authorization") for hit in town.hits} == {sent}


def test_a_saved_comment_list_gives_its_post_links_and_placeholders():
    text = "[map](https://a.example/Weir_(dam)), https://blog.example/post/3 and [this](/post/2)"
    saved = [comment(1, content=text, distinguished=True), comment(2, content="Oops", deleted=True)]
    root, notice, deleted = lemmy.read({"comments": saved}, True).posts
    assert root.id == notice.thread_id == "lemmy:town.example/post/1" and notice.boilerplate
    outside = [link.url for link in notice.links if not link.on_platform]
    assert outside == ["https://a.example/Weir_(dam)", "https://blog.example/post/3"]
    assert (deleted.deleted, deleted.text, deleted.author) == (True, None, None)


def test_a_federated_blogs_article_is_a_seed():
    saved = post(ap_id="https://blog.example/?p=3", url="https://blog.example/flood")
    (article,) = lemmy.read({"posts": [saved]}, True).posts
    assert article.url == f"{TOWN}/post/1" and not article.links[0].on_platform


def test_a_search_that_ignores_paging_is_not_taken_for_whole(town):
    town.pages[f"{API}/search?*"] = as_json({"posts": [post(n) for n in range(1, 21)], "comments": []})
    using = Using("lemmy")
    assert len(using.search("flood@town.example")) == 20 and using.coverage.is_partial


def test_a_search_that_reaches_the_last_page_allowed_is_not_whole(town, monkeypatch):
    monkeypatch.setattr(lemmy_api, "_MOST_PAGES", 1)
    using = Using("lemmy")
    assert len(using.search("flood@town.example")) == 55 and using.coverage.is_partial


def test_version_3_is_searched_by_url(town):
    assert len(Using("lemmy", lemmy_host="town.example").posts_linking("https://a.example/", 3)) == 3
    assert town.asked[-1].startswith(f"{API}/search?q=https%3A%2F%2Fa.example%2F&type_=Url&")


@pytest.fixture
def new_town(secure_web):
    server = LemmyServer(secure_web)
    for number in range(1, 61):
        server.post(number, url=f"https://a.example/{number}/")
        server.comment(number, 1, "flood" if number <= 55 else "Yes")
    server.post(61, "Something else")
    return server


@pytest.mark.parametrize(("query", "found"), [("flood", 115), ("!news", 61), ("drought", 0)])
def test_version_4_is_paged_to_the_end(new_town, query, found):
    using = Using("lemmy", lemmy_host="town.example")
    hits = using.search(query, limit=None)
    assert len(hits) == found and all(hit.created_at for hit in hits) and not using.coverage.is_partial


def test_version_4_lists_that_ignore_the_words_give_no_hits(new_town, secure_web):
    secure_web.pages[f"{TOWN}/api/v4/post/list?*"] = as_json({"items": [new_town.view("post", 61)]})
    using = Using("lemmy")
    assert len(using.search("flood@town.example")) == 40 and using.coverage.is_partial


def test_a_removed_comment_among_the_hits_does_not_discredit_the_lists(new_town, secure_web):
    removed = new_town.view("comment", 1)
    removed["comment"] = removed["comment"] | {"content": "", "removed": True}
    secure_web.pages[f"{TOWN}/api/v4/comment/list?*"] = as_json({"items": [removed]})
    assert len(Using("lemmy").search("flood@town.example")) == 60


def test_a_full_page_with_no_cursor_is_not_taken_for_whole(new_town, secure_web):
    page = {"posts": [new_town.view("post", n) for n in range(1, 51)], "comments": []}
    secure_web.pages[f"{TOWN}/api/v4/search?*"] = as_json(page)
    secure_web.pages[f"{TOWN}/api/v4/comment/list?*"] = as_json({"error": "no_id_given"}, 400)
    using = Using("lemmy")
    assert len(using.search("flood@town.example")) == 50 and using.coverage.is_partial


@pytest.mark.parametrize(("path", "gone"), [("post/7", True), ("comment/7", False)])
def test_the_version_3_of_lemmy_1_names_only_a_posts_deletion(town, path, gone):
    town.fallback = as_json({"error": "not_found"}, 404)
    town.pages[f"{API}/post/list?*"] = as_json({"posts": []})
    with pytest.raises(SourceError) as failure:
        Using("lemmy").thread(f"{TOWN}/{path}")
    assert isinstance(failure.value, Gone) == gone


def test_an_error_in_version_4_does_not_lead_to_the_lossy_version_3(new_town, secure_web):
    secure_web.pages[f"{TOWN}/api/v4/search?*"] = Reply(status=500)
    with pytest.raises(SourceError, match="500"):
        Using("lemmy").search("flood@town.example")


@pytest.mark.parametrize("path", ["post/1", "comment/60"])
def test_version_4_gives_a_whole_thread(new_town, path):
    thread = Using("lemmy").thread(f"{TOWN}/{path}")
    root = thread.posts[0]
    assert thread.whole and len(thread.posts) == 61
    assert (root.author, root.votes, root.replies) == ("post1@town.example", 4, 60)


@pytest.mark.parametrize("path", ["post/99", "comment/99"])
def test_version_4_names_a_deletion(new_town, path):
    with pytest.raises(Gone):
        Using("lemmy").thread(f"{TOWN}/{path}")


def test_not_found_from_a_server_without_the_api_is_no_deletion(secure_web):
    secure_web.fallback = as_json({"error": "not_found"}, 404)
    secure_web.pages[f"{API}/site?*"] = as_json({"version": "PieFed"})
    with pytest.raises(SourceError, match="does not respond as a Lemmy server"):
        Using("lemmy").thread(f"{TOWN}/post/1")


def test_version_4_is_searched_by_url(new_town):
    (hit,) = Using("lemmy", lemmy_host="town.example").posts_linking("https://a.example/7/")
    assert hit.links[0].url == "https://a.example/7/"


def test_the_checks_name_the_version_and_try_the_login(new_town, secure_web, monkeypatch):
    monkeypatch.setenv("LEMMY_TOKEN", "sesame")
    monkeypatch.setenv("LEMMY_HOST", "town.example")
    secure_web.pages[f"{TOWN}/api/v4/account/validate_auth"] = as_json({"error": "incorrect_login"}, 401)
    using = Using("lemmy", lemmy_host="town.example")
    assert using.run(lambda source: source.checks()[0].ask()).detail == "version 4 of the API"
    with pytest.raises(SourceError, match="LEMMY_TOKEN"):
        using.run(lambda source: source.checks()[1].ask())


def test_saved_lists_of_version_4(new_town):
    comments = lemmy.read({"items": [new_town.view("comment", n) for n in (1, 2)]}, True)
    assert [(post.id.rpartition("example/")[2], post.standalone) for post in comments.posts] == [
        ("post/1", False),
        ("comment/1", False),
        ("comment/2", False),
    ]
    mixed = [{"type_": "person", "person": {}}, {"type_": "post"} | new_town.view("post", 2)]
    (found,), skipped, _ = lemmy.read({"items": mixed, "next_page": "x"}, True)
    assert (found.votes, found.community, skipped) == (4, "news@town.example", 0)
    assert lemmy.read({"items": [{"title": "A feed's entry"}]}, True) is None
