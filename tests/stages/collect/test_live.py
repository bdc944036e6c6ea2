import json

import pytest

from seedloft.core.errors import UsageError
from seedloft.core.folder import Folder
from seedloft.core.settings.file import read_settings, update_settings
from seedloft.sources.social.registry import PLATFORMS
from seedloft.stages.collect import collect
from support.board import BOARD, DOWN, LOCKED, BoardServer, post_url
from support.collections import sql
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


def test_a_hit_becomes_its_whole_thread_and_nothing_enters_a_warc(collection, board):
    outcome = collect(collection, ["board:river flood"])
    assert outcome.summary[0] == "board:river flood  1 hit"
    assert seeds(collection) == [A, B]
    assert sql(collection, "SELECT thread_id, replies, partial FROM threads") == [("board:1", 2, False)]
    assert not list((collection / "warc").iterdir())
    assert not [url for url in board.web.asked if "robots" in url]


def test_a_topic_alone_searches_every_source_and_one_failure_stops_no_other(collection, board):
    outcome = collect(collection)
    assert outcome.summary[:2] == ["board:river flood  1 hit", "locked  skipped: it needs LOCKED_TOKEN"]
    assert outcome.failures == []
    assert outcome.warnings[0] == "Could not collect down: down.example failed (HTTP 404)."
    assert seeds(collection) == [A, B]


def test_a_login_page_is_a_block_and_not_an_empty_search(collection, board):
    board.web.pages["http://board.example/search?*"] = "<form>Sign in</form>"
    outcome = collect(collection, ["board:flood"])
    assert "board.example is blocked" in outcome.failures[0]
    assert "hits" not in "".join(outcome.summary)


def test_dates_and_the_limit_bound_the_hits(collection, board):
    for number in (10, 11, 12):
        board.post(number, "an old flood", f"{C}{number}", days_ago=4000)
    outcome = collect(collection, ["board:flood"], until="2020", limit=2)
    assert "2 hits; --limit" in outcome.summary[0]
    assert seeds(collection) == [f"{C}10", f"{C}11"]


def test_links_to_other_posts_are_followed_one_level_and_once(collection, board):
    board.post(4, "See also", post_url(20), parent=1)
    board.post(20, "Elsewhere", C, days_ago=30)
    board.post(21, "And further", post_url(30), parent=20, days_ago=30)
    board.post(30, "Too far", f"{C}30")
    collect(collection, [post_url(2)])
    collect(collection)
    assert seeds(collection) == [A, B, C]
    assert board.threads_asked == [1, 2, 20]


def test_a_later_run_asks_for_what_is_new_and_revisits_active_threads(collection, board):
    board.post(10, "an old flood", days_ago=30)
    collect(collection, ["board:flood"])
    board.post(5, "A late reply", C, parent=1)
    board.post(11, "A reply that nobody is watching for", f"{C}11", parent=10, days_ago=29)
    board.web.hits.clear()
    assert "1 hit since" in collect(collection).summary[0]
    assert (seeds(collection), len(board.threads_asked)) == ([A, B, C], 1)
    collect(collection, full=True)
    assert seeds(collection) == [A, B, C, f"{C}11"]


def test_bare_words_are_shown_how_to_become_a_search(collection):
    with pytest.raises(UsageError, match='"all:river flood"'):
        collect(collection, ["river flood"])


def test_only_what_has_worked_is_remembered(collection, board):
    assert len(collect(collection, [post_url(1), post_url(99), "down:flood"]).failures) == 2
    assert [spec.source for spec in read_settings(Folder(collection)).sources] == [post_url(1)]
    assert collect(collection).failures == []


def test_a_later_run_in_which_nothing_responds_is_a_failure(collection, board):
    collect(collection, [post_url(1)])
    board.failing = {1}
    assert "none could be read" in collect(collection).failures[0]


def test_a_platform_gets_its_server_and_login_from_the_registry(collection, board, monkeypatch):
    asked = []
    board.web.pages["http://other.example/search?*"] = lambda request: (
        asked.append(request.headers["Authorization"]) or board.search(request)
    )
    monkeypatch.setenv("BOARD_TOKEN", "sesame")
    update_settings(Folder(collection), {"collect.board_host": "http://other.example/"})
    collect(collection, ["board:flood"])
    assert (asked, seeds(collection)) == (["Bearer sesame"], [A, B])
    update_settings(Folder(collection), {"collect.baord_host": "other.example"})
    with pytest.raises(UsageError, match=r"no setting `collect\.baord_host`.* board_host"):
        collect(collection)


def test_a_platform_reads_its_saved_files(collection, board, tmp_path):
    (path := tmp_path / "saved.json").write_text(json.dumps({"board_thread": list(board.posts.values())}))
    collect(collection, [path])
    assert (seeds(collection), board.web.asked) == ([A, B], [])
