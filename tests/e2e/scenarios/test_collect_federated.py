"""Searches on Lemmy and Mastodon, whose hits were written on servers that cannot be read."""

import threading

from seedloft.sources.social import servers
from seedloft.stages.collect import collect
from support.collections import column
from support.fediverse import LemmyServer, MastodonServer
from support.server import Reply, as_json
from support.stages.collect_live import seeds

HOMES = {
    "dead.example": lambda _: None,
    "blocking.example": Reply("<title>Just a moment</title>", 403),
    "throttling.example": as_json({}, 429, Retry_After=600),
    "piefed.example": Reply("<title>Not found</title>", 404),
    "other.example": as_json({"error": "not_found"}, 404),
    "misskey.example": as_json({"error": "Not Found", "statusCode": 404}, 404),
    "gotosocial.example": as_json({"error": "Unauthorized: token not supplied"}, 401),
}
HITS = dict(enumerate([host for host in HOMES for _ in range(3)], 1))


def break_homes(web):
    def answer(asked):
        reply = HOMES.get(asked.headers["Host"], Reply(status=404))
        return reply(asked) if callable(reply) else reply

    web.fallback = answer


def asked_of(web, host):
    return {hit.target for hit in web.hits if hit.headers["Host"] == host}


def test_lemmy_threads_are_read_from_the_searched_server(collection, secure_web):
    break_homes(secure_web)
    town = LemmyServer(secure_web)
    for number, host in HITS.items():
        town.post(number, home=f"https://{host}")
        town.comment(number, number, f"https://news.example/{number}")
    outcome = collect(collection, ["lemmy:flood@town.example"])
    assert (outcome.failures, len(outcome.warnings), len(seeds(collection))) == ([], len(HOMES), len(HITS))
    assert len(asked_of(secure_web, "dead.example")) == 1
    assert "lemmy:dead.example/post/91" in column(collection, "SELECT id FROM social_posts")

    # The search does not find them again, and the searched server has dropped one of its copies.
    for post in town.posts.values():
        post["name"] = "Renamed"
    town.comment(100, 1, "https://news.example/late")
    del town.posts[2], town.comments[2]
    outcome = collect(collection)
    assert (outcome.failures, outcome.counts["new_posts"], outcome.counts["new_deleted"]) == ([], 1, 0)
    assert outcome.counts["threads"] == len(HITS)


def test_comments_that_their_own_server_fails_to_list_come_from_the_copy(collection, secure_web):
    town, far = LemmyServer(secure_web), LemmyServer(secure_web, "https://far.example")
    far.post(91)
    town.post(1, home=far.base)
    town.comment(1, 1, "https://news.example/1")
    secure_web.pages[f"{far.base}/api/v4/comment/list?*"] = Reply(status=500)
    collect(collection, ["lemmy:flood@town.example"])
    assert seeds(collection) == ["https://news.example/1"]
    del far.posts[91]
    assert collect(collection).counts["new_deleted"] == 1


def test_what_a_copy_lacks_is_not_erased(collection, secure_web):
    town, far = LemmyServer(secure_web), LemmyServer(secure_web, "https://far.example")
    town.post(1, home=far.base)
    far.post(91)
    far.comment(1, 91, "https://news.example/never-sent-on")
    collect(collection, ["lemmy:flood@town.example"])
    secure_web.pages[f"{far.base}/api/v4/post?*"] = Reply(status=521)
    assert collect(collection).counts["new_deleted"] == 0
    assert seeds(collection) == ["https://news.example/never-sent-on"]


def test_only_the_searched_server_is_waited_for(collection, secure_web, monkeypatch):
    monkeypatch.setattr(servers, "THIRD_PARTY_WAIT", 0.001)
    town, over = LemmyServer(secure_web), threading.Event()
    secure_web.fallback = lambda _: over.wait() and None
    town.post(1, home="https://hanging.example")
    town.comment(1, 1, "https://news.example/1")
    outcome = collect(collection, ["lemmy:flood@town.example"])
    over.set()
    assert (outcome.failures, seeds(collection)) == ([], ["https://news.example/1"])
    assert "hanging.example could not be reached" in outcome.warnings[0]


def test_an_outage_of_the_searched_server_too_ends_the_visits(collection, secure_web):
    town = LemmyServer(secure_web)
    for number in range(1, 7):
        town.post(number, home="https://far.example")
    collect(collection, ["lemmy:flood@town.example"])
    secure_web.pages.clear()
    secure_web.fallback = Reply(status=521)
    assert sum("Could not read the thread" in note for note in collect(collection).warnings) == 2


def test_mastodon_threads_are_read_from_the_searched_server(collection, secure_web):
    break_homes(secure_web)
    town = MastodonServer(secure_web)
    for number, host in HITS.items():
        town.post(number, home=f"https://{host}")
        town.post(100 + number, f'<a href="https://news.example/{number}">here</a>', parent=number)
    outcome = collect(collection, ["mastodon:#flood@town.example"])
    assert (outcome.failures, len(seeds(collection)), outcome.counts["posts"]) == ([], len(HITS), 42)
    assert len(asked_of(secure_web, "dead.example")) == 1

    secure_web.pages[f"{town.base}/api/v1/timelines/tag/flood?*"] = as_json([])
    town.post(200, "A late reply", parent=1)
    outcome = collect(collection)
    assert (outcome.failures, outcome.counts["new_posts"], outcome.counts["new_deleted"]) == ([], 1, 0)
