"""The notebook's tabs, called as the page calls them."""

import shutil
import socket
from html import escape

import pytest
from filelock import FileLock
from selectolax.lexbor import LexborHTMLParser

from seedloft.core.errors import UsageError
from seedloft.core.folder import Folder
from seedloft.core.settings.file import read_settings
from seedloft.curate.review import downloads, ranking, seeds
from seedloft.curate.review.desk import TABS
from seedloft.curate.review.launch import serving
from seedloft.curate.review.reasons import best_quote, main_reasons
from seedloft.quality.proxies.registry import PROXIES
from seedloft.stages.collect import collect
from seedloft.stages.decide import decide
from seedloft.stages.score import score
from seedloft.stages.withhold import withhold
from seedloft.store.curation import review
from seedloft.store.database import execute
from support.blogs import prose
from support.collections import column, comment, dump, new_collection, submission
from support.server import Site

HOSTILE = '"><img src=x onerror=alert(1)><script>alert(1)</script>'
LEVEE, CAFE, GONE, TRAP, SECRET = URLS = [
    "http://www.news.example/levee",
    "http://sport.news.example/cafe",
    "http://gone.example/story",
    "http://trap.example/page",
    "http://secret.example/letter",
]


def page_of(title, language, day):
    return (
        f"<html lang={language}><meta charset=utf-8><title>{escape(title)}</title>"
        f'<meta name=description content="{escape(title)}!">'
        f'<meta property="article:published_time" content="{day}">'
        f"<p>{escape(title)} {prose(title) if language == 'en' else ''}</p>"
    )


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    root = new_collection(tmp_path_factory.mktemp("review") / "flood", "levee")
    posts = [
        submission("a", f"Sandbags ran out, says [this]({LEVEE})", title=HOSTILE),
        comment("b", "a", f"{escape(HOSTILE)} [this]({TRAP}) and <{SECRET}>", author=HOSTILE),
        submission("c", f"<{CAFE}>"),
        submission("d", f"<{GONE}>"),
    ]
    with Site() as web, pytest.MonkeyPatch.context() as patch:
        for name in ("http_proxy", "HTTP_PROXY", "https_proxy", "HTTPS_PROXY"):
            patch.setenv(name, web.origin)
        for name in ("no_proxy", "NO_PROXY"):
            patch.delenv(name, raising=False)
        web.pages |= {
            LEVEE: page_of("The levee broke", "en", "2020-03-01"),
            CAFE: page_of("Le café est fermé à 100%", "fr-CA", "2021-05-01"),
            TRAP: page_of(HOSTILE, "en", "2019-01-01"),
            SECRET: page_of("The levee letter", "en", "2020-03-01"),
        }
        collect(root, [dump(root.parent / "posts.ndjson", *posts)])
        score(root)
    decide(root, "reject", [GONE], note=HOSTILE, tags=["rot"])
    withhold(root, [SECRET], reason="asked")
    return Folder(root)


@pytest.fixture
def own(folder, tmp_path):
    return Folder(shutil.copytree(folder.root, tmp_path / "own"))


def ask(tab, folder, call, **fields):
    reply = TABS[tab].answer(folder, call, fields)
    assert not reply.problem
    return reply


def texts(reply, selector):
    return [" ".join(node.text().split()) for node in LexborHTMLParser(reply.html).css(selector)]


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({}, {LEVEE, CAFE, GONE, TRAP}),
        ({"text": "FERME 100%"}, {CAFE}),
        ({"text": "“sandbags ran” levee"}, {LEVEE}),
        ({"text": "' OR true --"}, set()),
        ({"site": " https://www.News.example/ "}, {LEVEE, CAFE}),
        ({"site": "sport.news.example", "language": "fr", "platform": "reddit"}, {CAFE}),
        ({"platform": "mastodon"}, set()),
        ({"lowest": "0", "highest": "1", "text": "café"}, {CAFE}),
        ({"highest": "0", "liveness": "live"}, set()),
        ({"post_class": "PnAn", "decision": "undecided"}, {LEVEE, TRAP}),
        ({"since": "2020-03-01", "until": "2021-05-01"}, {LEVEE, CAFE}),
        ({"since": "2023-01-01"}, {GONE}),  # undated, so by when it was shared
        ({"decision": "rejected", "tag": "rot", "flag": "has a note", "liveness": "dead"}, {GONE}),
    ],
)
def test_filters(folder, fields, expected):
    keys = review.matching_seeds(folder, seeds.read_filter(fields))
    assert {key.split("/")[-1] for key in keys} == {url.split("/")[-1] for url in expected}


def test_a_row_says_what_the_page_would_and_web_text_stays_text(folder):
    page = ask("Queue", folder, "page")
    first = texts(page, ".row")[0]
    for words in (
        "The levee broke!",
        "Sandbags ran out",
        "news.example",
        "live",
        "2020-03-01",
        "▲ Relevance",
    ):
        assert words in first
    assert HOSTILE in texts(page, ".title")
    detail = ask("Queue", folder, "detail", seed="trap.example/page")
    assert texts(detail, "h2") == [HOSTILE]
    assert "In 1 micro-collection" in texts(detail, "h3")
    for reply in (page, detail):
        assert not LexborHTMLParser(reply.html).css("img, script, [onerror]")
        assert "secret.example" not in reply.html


def test_reasons_are_what_sets_a_seed_apart():
    weights = {"relevance": 0.6, "spam": 0.2, "liveness": 0.2}
    means = {"relevance": 0.5, "spam": 0.0, "liveness": 1.0}
    in_force = {"weights": weights, "flipped": ["spam"], "means": means}
    proxies = {"relevance": 0.6, "spam": 0.9, "liveness": 1.0}
    seed = {"proxies": proxies, "evidence": dict.fromkeys(proxies, ""), "learned": None}
    pulls = [(part.label, round(part.pull, 2)) for part in main_reasons(seed, in_force)]
    assert pulls == [("Signs of spam", -0.18), ("Relevance", 0.06)]


def test_the_quote_is_neither_a_url_nor_the_title_again():
    contexts = ["https://news.example/a", "The levee broke at dawn", "Source", "We were there"]
    shares = [{"context": context, "anchor": ""} for context in contexts]
    assert best_quote(shares, "The Levee Broke at Dawn | News") == "We were there"


def test_every_proxy_can_be_weighed_and_is_explained(folder):
    labels = [proxy.label for proxy in PROXIES.values()]
    weights = texts(ask("Ranking", folder, "show"), ".weights label")
    assert [label.removesuffix(" (−)") for label in weights] == labels
    detail = ask("Queue", folder, "detail", seed="trap.example/page")
    assert all(label in " ".join(texts(detail, ".part")) for label in labels)


def test_ranking_does_not_wait_for_another_command(own):
    with FileLock(own.staging / "work.lock"):
        reply = ranking.TAB.answer(own, "apply", {"profile": "long-tail", "relevance": "1"})
    assert "Another command is at work" in reply.problem
    assert read_settings(own).ranking.profile == "balanced"


def test_a_busy_port_is_named(folder):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(UsageError, match=f"port {port} .*in use"), serving(folder.root, port=port):
            pass


def test_pages_go_by_place_so_that_deciding_skips_nothing(own, monkeypatch):
    monkeypatch.setattr(seeds, "PAGE_SIZE", 1)
    seen, after = [], 0
    for _ in range(3):
        page = ask("Queue", own, "page", filter={"decision": "undecided"}, after=after)
        row = LexborHTMLParser(page.html).css_first(".row").attributes
        ask("Queue", own, "decide", decision="accept", seeds=[row["data-seed"]])
        seen, after = [*seen, row["data-seed"]], int(row["data-place"])
    assert seen == column(own.root, "SELECT seed FROM seeds WHERE decision = 'accepted' ORDER BY rank")


def test_the_most_telling_seeds_can_come_first(own):
    execute(own, "UPDATE seed_scores SET telling = 10 - rank")  # so few seeds may well come in one order
    best, telling = (
        [row["seed"] for row in review.queue_page(own, seeds.read_filter(fields), 50)]
        for fields in ({}, {"order": "telling"})
    )
    assert telling == best[::-1] != best


def test_a_micro_collection_is_decided_and_taken_back_as_one(own):
    [group] = column(own.root, "SELECT id FROM micro_collections")
    assert (
        ask("Queue", own, "decide", decision="accept", filter={"group": group}).message == "Accepted 2 seeds."
    )
    action = LexborHTMLParser(ask("History", own, "show").html).css_first("button").attributes["value"]
    assert ask("History", own, "undo", action=action).message == "Undone: accepted 2 seeds."
    assert column(own.root, "SELECT decision FROM decisions") == ["rejected"]


def test_a_site_is_named_when_it_is_decided(own):
    reply = ask("Queue", own, "decide", decision="reject", filter={"site": "news.example"})
    assert reply.message == "news.example: Rejected 2 seeds."


def test_weights_change_the_order_and_are_kept(own):
    for weights, complaint in [({}, "weight of 0"), ({"effort": "-1"}, "0 or more")]:
        assert complaint in ranking.TAB.answer(own, "apply", {"profile": "balanced", **weights}).problem
    ordering = ask("Queue", own, "page").data["ordering"]
    reply = ask("Ranking", own, "apply", profile="balanced", scarcity="1")
    assert ask("Queue", own, "page", after=2, ordering=ordering).data["first"] == 1
    stale = seeds.TAB.answer(own, "decide", {"decision": "reject", "filter": {}, "ordering": ordering})
    assert "ranked again since you selected" in stale.problem
    assert "▲" in texts(reply, "td")[1]
    assert "news.example" not in texts(reply, "td")[3]
    saved = read_settings(own).ranking
    assert (saved.weights["scarcity"], saved.weights["relevance"], saved.learn) == (1, 0, False)
    assert "1 decision" in ask("Queue", own, "learn").message


def test_seeds_added_by_hand_join_the_queue_and_a_mistake_stays_in_the_form(own):
    fields = {"urls": "new.example/a\r\n\r\nnot an address", "note": "", "tags": "mine", "scope": "prefix"}
    reply = TABS["Add seeds"].answer(own, "add", fields)
    assert reply.html is None
    assert reply.problem.startswith("line 3: ") and "`not an address`" in reply.problem
    [mark] = ask("Queue", own, "page", filter={"flag": "added by hand"}).data["marks"]
    assert (mark["decision"], mark["tags"], mark["scope"]) == ("accepted", ["mine"], "prefix")
    detail = ask("Queue", own, "detail", seed=mark["seed"])
    assert "Added by hand" in texts(detail, "h3")
    assert "everything under https://new.example/a/" in detail.html


def test_a_download_holds_the_chosen_seeds(folder):
    reply = ask("Export", folder, "download", export="seeds txt", top="1")
    assert (reply.file, reply.message) == (f"{LEVEE}\n".encode(), "Wrote 1 seed to seeds.txt.")


def test_an_archive_too_large_for_the_page_gets_its_command(folder, monkeypatch):
    monkeypatch.setattr(downloads, "_LARGEST", 100)
    reply = downloads.TAB.answer(folder, "download", {"export": "wacz wacz"})
    assert f"Run: seedloft export {folder.root} wacz" in reply.problem


def test_every_tab_opens_on_an_empty_collection(collection):
    empty = Folder(collection)
    assert "no seeds yet" in ask("Queue", empty, "page").html
    for tab in TABS.keys() - {"Queue"}:
        assert ask(tab, empty, "show").html
