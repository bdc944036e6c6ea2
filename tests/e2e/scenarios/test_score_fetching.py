"""Scoring and capturing again: failing seeds, no network, worker processes and a lost database."""

import pytest

from seedloft.core.errors import StorageError
from seedloft.core.folder import Folder
from seedloft.core.settings.file import update_settings
from seedloft.stages.capture import capture
from seedloft.stages.decide import decide
from seedloft.stages.events.seeds import ScoreEvent
from seedloft.stages.score import score
from seedloft.stages.status import status
from seedloft.store.database import transaction
from support.collections import column, share
from support.server import Reply, redirect
from support.stages.news import CAKE, DEAD, FLOOD, SHORT, article, ranked

pytestmark = pytest.mark.usefixtures("no_retry_pauses")


@pytest.fixture
def news(web):
    web.pages |= {FLOOD: article("The river flood"), CAKE: article("A lemon cake"), SHORT: redirect(FLOOD)}
    return web


def test_scoring_again_asks_only_for_what_was_unsettled(collection, news):
    share(collection, FLOOD, CAKE, DEAD)
    news.pages[CAKE] = Reply(status=500)
    score(collection)
    news.pages[CAKE] = article("A lemon cake")
    news.hits.clear()
    score(collection)
    assert news.asked == [CAKE]
    assert ranked(collection, "liveness") == ["live", "live", "dead"]


def test_a_seed_that_keeps_failing_waits_a_day(collection, news):
    share(collection, FLOOD, CAKE)
    news.pages[CAKE] = Reply(status=500)
    outcomes = [score(collection) for _ in range(4)]
    assert [outcome.counts["fetched"] for outcome in outcomes] == [2, 1, 1, 0]
    assert "1 seed that kept failing" in outcomes[-1].summary[0]
    with transaction(Folder(collection)) as connection:
        connection.execute("UPDATE fetches SET fetched_at = fetched_at - INTERVAL 25 HOURS")
    news.pages[CAKE] = article("A lemon cake")
    score(collection)
    assert ranked(collection, "liveness") == ["live", "live"]


def test_seeds_that_failed_only_while_nothing_answered_do_not_wait(collection, news):
    share(collection, FLOOD)
    score(collection)
    share(collection, FLOOD, other := "http://other.example/2024/story")
    usual, news.fallback = news.fallback, lambda handler: None
    assert [score(collection).counts["fetched"] for _ in range(4)] == [1] * 4
    news.fallback, news.pages[other] = usual, article("A lemon cake")
    score(collection)
    assert ranked(collection, "liveness") == ["live", "live"]


def test_with_no_network_no_link_is_called_dead(collection, web):
    web.fallback = lambda handler: None
    share(collection, FLOOD)
    assert score(collection).of(ScoreEvent.NO_NETWORK)
    assert ranked(collection, "liveness") == ["unreachable"]


def test_two_worker_processes_give_every_seed_its_page(collection, web):
    update_settings(Folder(collection), {"fetch.workers": 2})
    web.fallback = lambda handler: f"<title>At {handler.path}</title>"
    share(collection, *(f"http://host{n % 7}.example/page/{n}" for n in range(120)))
    score(collection)
    assert column(collection, "SELECT count(*) FROM seeds WHERE title = 'At ' || url") == [120]
    assert len(list((collection / "warc").iterdir())) == 2


def test_decisions_follow_a_seed_through_merges_and_a_lost_database(collection, news):
    share(collection, SHORT, CAKE, DEAD)
    decide(collection, "accept", [SHORT, "https://www.news.example/2024/story-two/?utm_medium=x"])
    decide(collection, "reject", [DEAD])
    decide(collection, "reset", [CAKE])
    for _ in range(2):
        score(collection)
        assert ranked(collection, accepted=True) == [FLOOD]
        assert ranked(collection, "decision") == ["accepted", None]
        (collection / "collection.duckdb").unlink()
    assert sorted(news.asked) == sorted(set(news.asked))


def test_a_seed_that_leads_to_a_home_or_login_page_is_not_called_captured(collection, web):
    web.pages |= {FLOOD: redirect("/"), CAKE: redirect("/login?next=/2024/story-two"), DEAD: ""}
    web.fallback = article("Front page")
    share(collection, FLOOD, CAKE, DEAD)
    outcome = capture(collection, top=3)
    assert (outcome.counts["captured"], len(outcome.failures)) == (0, 3)


def test_a_lost_database_is_made_again_with_its_merges_and_no_request(collection, news):
    share(collection, SHORT, FLOOD, CAKE)
    score(collection)
    decide(collection, "reject", [SHORT])
    for offline in (True, False):
        (collection / "collection.duckdb").unlink()
        assert status(collection).counts["captures"] == len(news.hits)
        score(collection, offline=offline)
        assert ranked(collection, "title") == ["A lemon cake"]


def test_a_decisions_file_that_was_edited(collection):
    share(collection, FLOOD, CAKE)
    decide(collection, "accept", [FLOOD])
    log = collection / "decisions.jsonl"
    log.write_text(log.read_text().strip(), encoding="utf-16")
    decide(collection, "accept", [CAKE])
    assert ranked(collection, "decision") == ["accepted", "accepted"]
    log.write_text(log.read_text().replace("}", "},"))
    with pytest.raises(StorageError, match="line 1"):
        ranked(collection)
