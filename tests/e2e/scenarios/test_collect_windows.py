"""A search's window is marked as done only when it was read; and which failures fail a run."""

from datetime import UTC, datetime, timedelta

import pytest

from seedloft.core.errors import SourceError
from seedloft.sources.social.registry import PLATFORMS, Platform
from seedloft.stages.collect import collect
from support.board import BOARD, DOWN, LOCKED, Board, BoardServer
from support.server import Reply
from support.stages.collect_live import A, seeds


@pytest.fixture
def board(web):
    real = PLATFORMS.copy()
    PLATFORMS[:] = [BOARD, LOCKED, DOWN]
    yield BoardServer(web)
    PLATFORMS[:] = real


def post(board, *numbers, days_ago=0):
    for number in numbers:
        board.post(number, "river flood", f"{A}{number}", days_ago=days_ago)


def held(collection):
    return sorted(int(url.removeprefix(A)) for url in seeds(collection))


def after_one_hit(monkeypatch, stop):
    search = Board.search

    async def cut_short(self, query, window):
        async for hit in search(self, query, window):
            yield hit
            stop(self)
            return

    monkeypatch.setattr(Board, "search", cut_short)


def test_a_first_limit_means_the_best_and_a_later_one_loses_nothing(collection, board):
    post(board, 1, 2, 3, days_ago=30)
    collect(collection, ["board:flood"], limit=2)
    post(board, 4, 5, 6, 7, 8, days_ago=1)
    assert "later runs take the rest" in collect(collection).summary[0]
    assert held(collection) == [1, 2, 4, 5]
    collect(collection, full=True)
    collect(collection)
    assert "--limit" not in collect(collection).summary[0]
    assert held(collection) == [1, 2, 4, 5, 6, 7, 8]


def test_an_error_halfway_keeps_the_hits_and_leaves_the_window(collection, board, monkeypatch):
    def refuse(_):
        raise SourceError("the second page was refused")

    post(board, 1, 2, days_ago=30)
    with monkeypatch.context() as patch:
        after_one_hit(patch, refuse)
        outcome = collect(collection, ["board:flood"])
    assert "refused" in outcome.failures[0] and "hit" not in "".join(outcome.summary)
    assert held(collection) == [1]
    collect(collection, ["board:flood"])
    assert held(collection) == [1, 2]


def test_a_search_that_is_cut_short_still_finds_new_hits_and_later_the_rest(collection, board, monkeypatch):
    post(board, 1, 2, days_ago=30)
    with monkeypatch.context() as patch:
        after_one_hit(patch, lambda source: source.coverage.missed("one page only"))
        assert collect(collection, ["board:flood"]).summary[0] == (
            "board:flood  1 hit; one page only; the next run asks for these dates again"
        )
        post(board, 3)
        collect(collection)
    assert held(collection) == [1, 3]
    collect(collection)
    assert held(collection) == [1, 2, 3]


def test_a_search_of_an_archive_carries_on_from_where_the_archive_ended(collection, board, monkeypatch):
    post(board, 1, days_ago=60)
    post(board, 2, days_ago=30)
    with monkeypatch.context() as patch:
        after_one_hit(patch, lambda source: source.coverage.ends_at(datetime.now(UTC) - timedelta(days=50)))
        collect(collection, ["board:flood"])
    assert "1 hit since" in collect(collection).summary[0]
    assert held(collection) == [1, 2]


def test_a_default_source_that_failed_is_asked_again_for_its_whole_window(collection, board):
    post(board, 1, days_ago=30)
    search = board.web.pages["http://board.example/search?*"]
    board.web.pages["http://board.example/search?*"] = Reply(status=500)
    assert "No source answered" in collect(collection).failures[-1]
    board.web.pages["http://other.example/search?*"] = "[]"
    PLATFORMS.append(Platform("other", source=BOARD.source, server="http://other.example"))
    outcome = collect(collection)
    assert outcome.failures == [] and "Could not collect board" in "".join(outcome.warnings)
    board.web.pages["http://board.example/search?*"] = search
    assert (collect(collection).failures, held(collection)) == ([], [1])

    # A source that the curator named fails the run, and so does one in which no default source answers.
    collect(collection, ["other:flood"])
    board.web.pages["http://other.example/search?*"] = Reply(status=500)
    assert [line.split()[3] for line in collect(collection).failures] == ["other:flood:"]
    board.web.pages["http://board.example/search?*"] = Reply(status=500)
    assert "No source answered" in collect(collection).failures[-1]
