"""Capturing chosen seeds with their page requisites."""

import pytest

from seedloft.stages.capture import capture
from seedloft.stages.decide import decide
from seedloft.stages.score import score
from support.collections import column, share, sql
from support.server import Reply, redirect
from support.stages.news import CAKE, DEAD, FLOOD, SHORT, article

pytestmark = pytest.mark.usefixtures("no_retry_pauses")


@pytest.fixture
def news(web):
    web.pages |= {FLOOD: article("The river flood"), CAKE: article("A lemon cake"), SHORT: redirect(FLOOD)}
    return web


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
    replay = dict.fromkeys(("whole", "whole_by_browser", "whole_by_template", "whole_by_parser"), 0)
    assert outcome.counts == {"chosen": 2, "captured": 1, "requisites": 4, "pages": 1, "gaps": 3, **replay}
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
