import re
from datetime import UTC, datetime

import pytest

from seedloft.core.errors import SourceError
from seedloft.sources.social.base import Gone
from seedloft.sources.social.platforms import hn
from support.server import Reply, as_json
from support.sharing import Algolia
from support.sources import Using

API = "https://hn.algolia.com/api/v1"
OFFICIAL = "https://hacker-news.firebaseio.com/v0/item"
ITEM = "https://news.ycombinator.com/item?id="


def item(number, *children, **more):
    return {"id": number, "created_at_i": 1000 + number, "author": "ann", "children": list(children)} | more


LINKED = 'See <a href="https:&#x2F;&#x2F;a.example&#x2F;long?x=1&amp;y=2">https://a.example/lo...</a><p>Next'
COMMENT = item(2, item(3, text="Yes"), text=LINKED, parent_id=1, story_id=1)
STORY = item(1, COMMENT, item(4, author=None, text=None), title="Flood", url="https://b.example/", points=9)


@pytest.fixture
def news(secure_web):
    def search(handler):
        hits = [{"objectID": str(n), "created_at_i": n // 3, "title": "Flood"} for n in range(4250, 3000, -1)]
        for sign, bound in re.findall(r"(>=|<)(\d+)", handler.query.get("numericFilters", "")):
            hits = [hit for hit in hits if (hit["created_at_i"] < int(bound)) == (sign == "<")]
        size, page = int(handler.query["hitsPerPage"]), int(handler.query["page"])
        return as_json({"hits": hits[:1000][page * size :][:size], "nbPages": -(-len(hits[:1000]) // size)})

    secure_web.pages |= {
        f"{API}/items/1": as_json(STORY),
        f"{API}/items/2": as_json(COMMENT),
        f"{OFFICIAL}/1.json": as_json({"descendants": 2}),
        f"{API}/search?*": search,
        f"{API}/search_by_date?*": search,
    }
    return secure_web


def test_a_comments_url_gives_its_whole_story(news):
    thread = Using("hn").thread(f"{ITEM}2")
    root, comment, deleted, reply = thread.posts
    assert thread.whole and {post.thread_id for post in thread.posts} == {"hn:1"}
    assert (root.votes, root.replies, root.links[0].context) == (9, 2, "Flood")
    assert [link.url for link in comment.links] == ["https://a.example/long?x=1&y=2"]
    assert comment.text == "See https://a.example/lo...\nNext"
    assert deleted.deleted and reply.parent_id == "hn:2"


@pytest.mark.parametrize(
    ("official", "hides"), [(as_json({"descendants": 5}), True), (Reply(status=404), False)]
)
def test_a_thread_is_whole_only_if_the_site_confirms_its_count(news, official, hides):
    news.pages[f"{OFFICIAL}/1.json"] = official
    thread = Using("hn").thread(f"{ITEM}1")
    assert (thread.whole, thread.posts[0].hides_replies) == (False, hides)


def test_only_the_site_itself_can_say_that_an_item_is_gone(news):
    with pytest.raises(SourceError) as missing:
        Using("hn").thread(f"{ITEM}7")
    assert not isinstance(missing.value, Gone)
    news.pages[f"{OFFICIAL}/7.json"] = as_json({"deleted": True})
    with pytest.raises(Gone):
        Using("hn").thread(f"{ITEM}7")


def test_search_is_sliced_past_a_thousand_hits_and_loses_none_at_the_seam(news):
    assert len({post.id for post in Using("hn").search("flood", limit=5000)}) == 1250


def test_search_keeps_to_the_window_and_asks_no_further(news):
    since, until = (datetime.fromtimestamp(second, UTC) for second in (1100, 1110))
    assert len(Using("hn").search("flood", since=since, until=until)) == 30
    assert len(Using("hn").search("flood", limit=100)) == 100
    assert len(news.hits) == 2


def test_search_waits_when_throttled_and_a_block_is_an_error(news):
    responses = [as_json({}, 429, Retry_After=0), as_json({"hits": []}), Reply("<h1>Sign in</h1>")]
    news.pages[f"{API}/search?*"] = lambda _: responses.pop(0)
    assert Using("hn").search("flood") == []
    with pytest.raises(SourceError, match="blocked"):
        Using("hn").search("flood")


def test_a_saved_comment_hit_stands_alone_without_its_storys_link():
    hit = {
        "objectID": "3",
        "created_at_i": 5,
        "parent_id": 2,
        "story_id": 1,
        "story_url": "https://b.example/",
    }
    (post,) = hn.read({"hits": [hit | {"comment_text": "Yes"}]}, True).posts
    assert (post.id, post.thread_id, post.standalone, post.links) == ("hn:3", "hn:1", True, ())


def test_a_search_does_not_match_misspellings(secure_web):
    algolia = Algolia(secure_web)
    for title in ("Flint water", "Fling water"):
        algolia.story(title)
    assert [post.title for post in Using("hn").search("flint water")] == ["Flint water"]


def test_a_search_that_cannot_get_past_one_second_says_so(news):
    hits = [{"objectID": str(n), "created_at_i": 5, "title": "Flood"} for n in range(1, 1001)]
    news.pages[f"{API}/search_by_date?*"] = as_json({"hits": hits, "nbPages": 1})
    using = Using("hn")
    assert len(using.search("flood", limit=5000)) == 1000 and using.coverage.is_partial


def test_a_long_url_is_found_in_stories_and_in_comments_that_show_only_its_start(secure_web):
    algolia, path = Algolia(secure_web), "news.example/2016/01/21/the-weir-that-nobody-mended-in-forty-years"
    algolia.story("Ask HN: Good long reads?", None, [f"https://www.{path}"])
    algolia.story("A weir", f"http://{path}/?utm_source=x")
    algolia.story("Another", "https://news.example/2016/01/22/other")
    assert {post.id for post in Using("hn").posts_linking(f"https://{path}")} == {"hn:101", "hn:300"}
    assert Using("hn").posts_linking(f"https://{path}{'-again' * 100}")
