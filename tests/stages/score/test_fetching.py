"""Scoring, deciding and capturing."""

import gzip

import pytest

from seedloft.core.errors import StorageError
from seedloft.core.folder import Folder
from seedloft.core.settings.file import update_settings
from seedloft.curate.exports import seed_rows
from seedloft.stages.capture import capture
from seedloft.stages.decide import decide
from seedloft.stages.events.seeds import ScoreEvent
from seedloft.stages.score import score
from seedloft.stages.status import status
from seedloft.store.database import transaction
from support.collections import column, records, share, sql
from support.server import Reply, redirect
from support.shared_runs import SharedRuns

pytestmark = pytest.mark.usefixtures("no_retry_pauses")

FLOOD, CAKE, DEAD = (f"http://news.example/2024/{name}" for name in ("story-one", "story-two", "story-three"))
SHORT = "http://sho.example/x7Q"


runs = SharedRuns()


def article(title, more=""):
    return f"<title>{title}</title><article><h1>{title}</h1><p>{f'{title} today. ' * 40}</p>{more}</article>"


@pytest.fixture
def news(web):
    web.pages |= {FLOOD: article("The river flood"), CAKE: article("A lemon cake"), SHORT: redirect(FLOOD)}
    return web


def ranked(collection, field="url", **selection):
    return [row[field] for row in seed_rows(collection, **selection)]


def share_and_score(collection, urls):
    share(collection, *urls)
    return score(collection)


async def scored(host, *urls):
    await host.run(share_and_score, *urls)
    return host.rows(seed_rows)


def test_seeds_are_fetched_merged_and_ranked(collection, news):
    share(collection, DEAD, CAKE, SHORT, f"{FLOOD}#comments")
    assert not score(collection).failures
    flood, cake, dead = seed_rows(collection)
    assert (flood["url"], flood["title"], flood["times_shared"]) == (FLOOD, "The river flood", 2)
    assert flood["variants"] == [f"{FLOOD}#comments", SHORT]
    assert (cake["liveness"], dead["liveness"], dead["proxies"]["liveness"]) == ("live", "dead", 0)
    assert sorted(news.asked) == sorted(set(news.asked))
    blocks = {head["WARC-Record-ID"]: block for head, block in records(collection)}
    ((record_id, text),) = sql(collection, "SELECT record_id, text FROM seeds WHERE rank = 1")
    assert b"The river flood" in blocks[record_id]
    assert "The river flood today." in text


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


@runs.test
async def test_articles_dumped_on_the_home_page_stay_apart(host):
    urls = [f"{host.home}2024/story-one", f"{host.home}2024/story-two"]
    host.pages |= dict.fromkeys(urls, redirect("/")) | {host.home: article("Front page")}
    seeds = await scored(host, *urls)
    assert sorted((seed["url"], seed["liveness"]) for seed in seeds) == [(url, "soft-404") for url in urls]


@runs.test
async def test_another_variant_of_the_url_is_tried_when_the_best_is_dead(host):
    url = f"{host.home}2024/story-one"
    host.pages[variant := f"{url}?utm_source=feed"] = article("The river flood")
    assert [seed["url"] for seed in await scored(host, url, variant)] == [variant]


def test_offline_fetches_nothing_and_leaves_liveness_unknown(collection, news):
    share(collection, CAKE, "http://news.example/river-flood")
    score(collection, offline=True)
    assert not news.hits
    assert ranked(collection)[0] == "http://news.example/river-flood"
    assert [proxies["liveness"] for proxies in ranked(collection, "proxies")] == [None, None]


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


def test_deciding_twice_or_on_a_stranger_writes_nothing_more(collection):
    share(collection, FLOOD)
    decide(collection, "accept", [FLOOD])
    outcome = decide(collection, "accept", [FLOOD, CAKE])
    assert CAKE in outcome.failures[0]
    assert len((collection / "decisions.jsonl").read_text().splitlines()) == 1


def test_a_line_torn_by_a_crash_costs_no_other_decision(collection):
    share(collection, FLOOD, CAKE)
    decide(collection, "accept", [FLOOD])
    with (collection / "decisions.jsonl").open("a") as log:
        log.write('{"url":"http://ne')
    decide(collection, "accept", [CAKE])
    assert ranked(collection, "decision") == ["accepted", "accepted"]
    with (collection / "decisions.jsonl").open("a") as log:
        log.write('{"url": "x", "decision": "maybe"}\n')
    with pytest.raises(StorageError, match="line 3"):
        ranked(collection)


def test_capture_takes_what_a_chosen_page_needs_and_only_once(collection, news):
    news.pages[FLOOD] = article("The river flood", '<link rel=stylesheet href=/s.css><img src="a.jpg">')
    news.pages[CAKE] = article("A lemon cake", '<img src="cake.jpg">')
    news.pages["http://news.example/s.css"] = Reply('@import "//cdn.example/f.css";', content_type="text/css")
    news.pages["http://cdn.example/f.css"] = Reply("a{src:url(f.woff)}", content_type="text/css")
    news.pages["http://cdn.example/f.woff"] = news.pages["http://news.example/2024/a.jpg"] = Reply(b"\0")
    share(collection, FLOOD, CAKE, DEAD)
    score(collection)
    decide(collection, "accept", [DEAD])
    outcome = capture(collection, top=1)
    assert outcome.counts == {"chosen": 2, "captured": 1, "requisites": 4}
    assert (outcome.failures, outcome.warnings) == ([], [f"Not captured: {DEAD} (HTTP 404)"])
    assert "http://news.example/2024/cake.jpg" not in news.asked
    capture(collection, top=1)
    assert sorted(news.asked) == sorted(set(news.asked))


def test_capture_fails_when_its_only_seed_does(collection, news):
    share(collection, DEAD)
    decide(collection, "accept", [DEAD])
    assert capture(collection).failures
    assert sql(collection, "SELECT status FROM captures WHERE url = ?", DEAD) == [(404,)]
    assert column(collection, "SELECT status FROM runs WHERE stage = 'capture'") == ["failed"]


def test_a_seed_that_leads_to_a_home_or_login_page_is_not_called_captured(collection, web):
    web.pages |= {FLOOD: redirect("/"), CAKE: redirect("/login?next=/2024/story-two"), DEAD: ""}
    web.fallback = article("Front page")
    share(collection, FLOOD, CAKE, DEAD)
    outcome = capture(collection, top=3)
    assert (outcome.counts["captured"], len(outcome.failures)) == (0, 3)


@runs.each("meta tag", "header")
async def test_a_refresh_is_a_redirect(host, way):
    url, short = f"{host.home}2024/story-one", f"{host.other('short')}x7Q"
    tag = f'<noscript><meta http-equiv="refresh" content="0;URL={url}"></noscript><title>Redirecting</title>'
    host.pages[url] = article("The river flood")
    host.pages[short] = tag if way == "meta tag" else Reply("", headers={"Refresh": f"0; url={url}"})
    assert [seed["url"] for seed in await scored(host, short, url)] == [url]


ODD_RESPONSES = {
    "two content types": Reply(article("Flood"), content_type="text/html, text/html; charset=utf-8"),
    "no content type": Reply(f"<!-- cached -->{article('Flood')}", content_type=""),
    "HTTP 203": Reply(article("Flood"), status=203),
    "two gzip members": Reply(
        gzip.compress(b"<html>") + gzip.compress(article("Flood").encode()),
        headers={"Content-Encoding": "gzip"},
    ),
    "a redirect in Latin-1": redirect("/2024/story-one-caf\xe9"),
}


@runs.each(*ODD_RESPONSES)
async def test_odd_responses_that_a_browser_would_show(host, response):
    url = f"{host.home}2024/story-one"
    host.pages |= {url: ODD_RESPONSES[response], f"{url}-caf%E9": article("Flood")}
    assert [seed["title"] for seed in await scored(host, url)] == ["Flood"]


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
