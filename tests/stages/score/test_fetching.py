"""Fetching seeds to score them."""

import gzip

import pytest

from seedloft.curate.exports import seed_rows
from seedloft.stages.score import score
from support.collections import records, share, sql
from support.server import Reply, redirect
from support.shared_runs import SharedRuns
from support.stages.news import CAKE, DEAD, FLOOD, SHORT, article, ranked

pytestmark = pytest.mark.usefixtures("no_retry_pauses")


runs = SharedRuns()


@pytest.fixture
def news(web):
    web.pages |= {FLOOD: article("The river flood"), CAKE: article("A lemon cake"), SHORT: redirect(FLOOD)}
    return web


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
