"""The real sources, through `collect` and `forget`."""

import pytest

from seedloft.curate.exports import seed_rows
from seedloft.stages.collect import collect
from seedloft.stages.forget import forget
from support import reddit
from support.collections import column
from support.server import as_json

ROOT, REPLY = "https://news.example/1", "https://news.example/2"
TOWN = "https://town.example"


def hacker_news(pages, numbers):
    def item(n):
        link = f'<a href="https://news.example/{n}">here</a>'
        return {"id": n, "created_at_i": n, "author": f"user{n}", "text": link, "children": []}

    story = item(1) | {"children": [item(n) for n in numbers[1:]]}
    pages["https://hn.algolia.com/api/v1/items/1"] = as_json(story)
    pages["https://hn.algolia.com/api/v1/search?*"] = as_json({"hits": [item(1) | {"objectID": "1"}]})
    pages["https://hacker-news.firebaseio.com/v0/item/2.json"] = as_json({"deleted": 2 not in numbers})
    return "https://news.ycombinator.com/item?id=1"


def bluesky(pages, numbers):
    def uri(n):
        return f"at://did:plc:u{n}/app.bsky.feed.post/{n}"

    def node(n):
        record = {"embed": {"external": {"uri": f"https://news.example/{n}"}}}
        record |= {"reply": {"root": {"uri": uri(1)}, "parent": {"uri": uri(1)}}} if n > 1 else {}
        view = {"uri": uri(n), "author": {"handle": f"user{n}.example"}, "record": record}
        return {"post": view | {"replyCount": int(n == 1 and 2 in numbers)}}

    def thread(asked):
        if (n := int(asked.query["uri"][-1])) not in numbers:
            return as_json({"error": "NotFound", "message": f"Post not found: {uri(n)}"}, 400)
        return as_json({"thread": node(n) | {"replies": [node(m) for m in numbers if m > n]}})

    pages["https://public.api.bsky.app/xrpc/app.bsky.feed.getPostThread?*"] = thread
    return "https://bsky.app/profile/did:plc:u1/post/1"


def status(n, **more):
    return {
        "id": str(n),
        "in_reply_to_id": "1" if n > 1 else None,
        "uri": f"{TOWN}/users/user{n}/statuses/{n}",
        "url": f"{TOWN}/@user{n}/{n}",
        "content": f'<a href="https://news.example/{n}">here</a>',
        "account": {"acct": f"user{n}", "url": f"{TOWN}/@user{n}"},
    } | more


def mastodon(pages, numbers):
    for n in (1, 2):
        shown = as_json(status(n, replies_count=len(numbers) - n))
        pages[f"{TOWN}/api/v1/statuses/{n}"] = shown if n in numbers else as_json({"error": "Not Found"}, 404)
    context = {"ancestors": [], "descendants": [status(n) for n in numbers[1:]]}
    pages[f"{TOWN}/api/v1/statuses/1/context"] = as_json(context)
    return f"{TOWN}/@user1/1"


def lemmy(pages, numbers):
    def view(n):
        return {
            "post": {"id": 1, "ap_id": f"{TOWN}/post/1", "name": "Flood", "url": ROOT},
            "creator": {"name": f"user{n}", "actor_id": f"{TOWN}/u/user{n}"},
            "community": {"local": True},
            "counts": {"comments": len(numbers) - 1},
        }

    comment = {"id": 2, "ap_id": f"{TOWN}/comment/2", "path": "0.2", "content": REPLY}
    pages[f"{TOWN}/api/v3/post?id=1"] = as_json({"post_view": view(1)})
    comments = [view(n) | {"comment": comment} for n in numbers[1:]]
    pages[f"{TOWN}/api/v3/comment/list?*"] = as_json({"comments": comments})
    return f"{TOWN}/post/1"


def arctic_shift(pages, numbers):
    base = "https://arctic-shift.photon-reddit.com/api"
    said = REPLY if 2 in numbers else "[deleted]"
    comment = reddit.comment("c2", body=said, author="user2", permalink="/r/town/comments/x9/flood/c2/")
    pages[f"{base}/posts/ids?*"] = as_json({"data": [reddit.submission(url=ROOT)]})
    pages[f"{base}/comments/tree?*"] = as_json({"data": [reddit.thing("t1", comment)]})
    return reddit.THREAD


def seeds(collection):
    return sorted(seed["url"] for seed in seed_rows(collection))


@pytest.mark.parametrize("serve", [hacker_news, bluesky, mastodon, lemmy, arctic_shift])
def test_a_reply_that_is_deleted_on_its_platform_is_erased(collection, secure_web, serve):
    collect(collection, [serve(secure_web.pages, [1, 2])])
    assert seeds(collection) == [ROOT, REPLY]
    serve(secure_web.pages, [1])
    outcome = collect(collection, full=True)
    assert (outcome.failures, outcome.counts["new_deleted"], seeds(collection)) == ([], 1, [ROOT])


@pytest.mark.parametrize(
    ("serve", "named"),
    [
        (hacker_news, {"posts": ["https://news.ycombinator.com/item?id=2"]}),
        (bluesky, {"posts": ["https://bsky.app/profile/user2.example/post/2"]}),
        (mastodon, {"posts": [f"{TOWN}/users/user2/statuses/2"]}),
        (mastodon, {"authors": [f"{TOWN}/@user2"]}),
        (lemmy, {"authors": ["user2@town.example"]}),
    ],
)
def test_forgetting_by_what_the_platform_shows(collection, secure_web, serve, named):
    collect(collection, [serve(secure_web.pages, [1, 2])])
    assert forget(collection, **named).counts == {"posts": 1, "seeds": 1}
    collect(collection, full=True)
    assert seeds(collection) == [ROOT]


def test_a_reply_that_is_only_hidden_is_kept_and_a_new_reading_ends_the_partial_mark(collection, secure_web):
    url = mastodon(secure_web.pages, [1, 2])
    collect(collection, [url])
    secure_web.pages[f"{TOWN}/api/v1/statuses/1/context"] = as_json({"ancestors": [], "descendants": []})
    collect(collection, [url])
    assert (seeds(collection), column(collection, "SELECT partial FROM threads")) == ([ROOT, REPLY], [True])
    collect(collection, [mastodon(secure_web.pages, [1, 2])])
    assert column(collection, "SELECT partial FROM threads") == [False]


def test_a_topic_skips_what_needs_a_login(collection, secure_web):
    hacker_news(secure_web.pages, [1, 2])
    closed = as_json({"error": "This method requires an authenticated user"}, 422)
    secure_web.pages |= {
        "https://api.pullpush.io/reddit/search/submission/?*": as_json({"data": []}),
        "https://en.wikipedia.org/w/api.php?*": as_json({"error": {"code": "missingtitle"}}),
        "https://api.bsky.app/xrpc/app.bsky.feed.searchPosts?*": as_json({}, 403),
        "https://mastodon.social/api/v1/timelines/tag/riverflood?*": closed,
        "https://lemmy.world/api/v3/search?*": as_json({"error": "instance_is_private"}, 400),
    }
    outcome = collect(collection)
    assert (outcome.failures, seeds(collection)) == ([], [ROOT, REPLY])
    assert [line.split()[0] for line in outcome.summary if "skipped" in line] == [
        "bluesky",
        "lemmy",
        "mastodon",
    ]
    assert "BLUESKY_HANDLE" in collect(collection, ["bluesky:flood"]).failures[0]


def test_a_token_that_a_server_repeats_is_neither_shown_nor_kept(collection, secure_web, monkeypatch):
    monkeypatch.setenv("MASTODON_HOST", "town.example")
    monkeypatch.setenv("MASTODON_TOKEN", "sesame")
    secure_web.fallback = lambda asked: as_json({"error": f"Bad {asked.headers['Authorization']}"}, 401)
    (failure,) = collect(collection, ["mastodon:flood@town.example"]).failures
    assert "Bad Bearer" in failure and "sesame" not in failure
    assert not [path for path in collection.rglob("*.*") if b"sesame" in path.read_bytes()]
