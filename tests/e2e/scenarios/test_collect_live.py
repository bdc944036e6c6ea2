"""Collecting from live platforms over several runs."""

import pytest

from seedloft.sources.social.registry import PLATFORMS
from seedloft.stages.collect import collect
from seedloft.stages.decide import decide
from support.board import BOARD, DOWN, LOCKED, BoardServer, post_url
from support.collections import column, sql
from support.stages.collect_live import A, B, C, seeds


@pytest.fixture
def board(web):
    real = PLATFORMS.copy()
    PLATFORMS[:] = [BOARD, LOCKED, DOWN]
    server = BoardServer(web)
    server.post(1, "What a week", A)
    server.post(2, "Indeed", parent=1)
    server.post(3, "The river flood", B, parent=2)
    yield server
    PLATFORMS[:] = real


def test_a_hit_whose_thread_fails_is_kept_and_completed_later(collection, board):
    board.post(10, "an old flood", C, days_ago=30)
    board.post(11, "A reply", f"{C}11", parent=10, days_ago=30)
    board.failing = {10}
    outcome = collect(collection, ["board:old flood"])
    assert ["Could not read" in outcome.warnings[0], "Partial thread" in outcome.warnings[1]] == [True, True]
    board.failing = set()
    collect(collection)
    assert seeds(collection) == [C, f"{C}11"]
    assert column(collection, "SELECT partial FROM threads") == [False]


def test_a_post_that_has_gone_is_erased_with_the_seed_that_only_it_shared(collection, board):
    board.post(4, "secret-words", C, parent=1, author="secret-name")
    board.post(5, "Again", A, parent=1)
    collect(collection, [post_url(1)])
    decide(collection, "accept", [B])
    for number in (3, 4, 5):
        del board.posts[number]
    assert collect(collection).counts["new_deleted"] == 3
    assert sql(collection, "SELECT DISTINCT author, text, url, links FROM social_posts WHERE deleted") == [
        (None, None, None, [])
    ]
    for _ in range(2):
        assert seeds(collection) == [A, B]
        assert not [path for path in collection.rglob("*.*") if b"secret-" in path.read_bytes()]
        (collection / "collection.duckdb").unlink()
    decide(collection, "reset", [B])
    assert seeds(collection) == [A]


def test_a_named_post_that_has_been_deleted(collection, board):
    collect(collection, [post_url(3)])
    del board.posts[3]
    assert "deleted" in collect(collection, [post_url(3)]).failures[0]
    assert seeds(collection) == [A]
    assert collect(collection, full=True).failures == []


def test_threads_that_are_lost_for_good_do_not_fail_every_run(collection, board):
    for number in (10, 11, 12):
        board.post(number, "an old flood", days_ago=30)
    board.failing = {10, 11, 12}
    assert collect(collection, ["board:old flood"]).failures
    collect(collection, ["board:river"])
    assert collect(collection).failures
    assert not collect(collection).failures
    board.web.hits.clear()
    collect(collection)
    assert board.threads_asked == [3]
