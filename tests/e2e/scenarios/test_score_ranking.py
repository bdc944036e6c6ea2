"""Near-duplicates, learning from decisions, domain tables and PDFs, through whole collections."""

import pytest

from seedloft.core.folder import Folder
from seedloft.core.settings.file import update_settings
from seedloft.curate.exports import seed_rows
from seedloft.stages.decide import decide
from seedloft.stages.events.seeds import ScoreEvent
from seedloft.stages.explain import explain
from seedloft.stages.score import score
from support.blogs import prose
from support.collections import share
from support.server import Reply
from support.stages.ranking import BIG, MIRROR, SMALL, page, ranked, score_reports


@pytest.fixture
def scored(collection, build_once):
    build_once(score_reports)
    return collection


def test_explain_shows_what_an_unrated_site_counts_as(scored):
    (scored / "mine.csv").write_text("big.example,0.9\n")
    update_settings(Folder(scored), {"ranking.domain_table": "mine.csv"})
    score(scored, offline=True)
    (line,) = (line for line in explain(scored, SMALL).summary if "domain_rating" in line)
    assert all(part in line for part in ("0.50", "%", "not in the table", "taken as middling"))
    assert [seed["proxies"]["domain_rating"] for seed in seed_rows(scored) if seed["url"] == SMALL] == [None]


def test_settings_that_move_nothing_are_noted(collection):
    share(collection, BIG, SMALL)
    update_settings(Folder(collection), {"ranking.weights": {"unarchived": 1, "scarcity": 1}})
    update_settings(Folder(collection), {"topic": "the", "about.place": "43.01, -83.69"})
    outcome = score(collection, offline=True, profile="local")
    assert outcome.of(ScoreEvent.TOPIC_HAS_NO_TERM) and outcome.of(ScoreEvent.NO_DISTANCES)
    assert "a value for unarchived (" in outcome.of(ScoreEvent.IDLE_WEIGHTS)[0].lines[0]


def test_a_copy_is_grouped_under_the_best_and_stays_a_row(scored, web):
    web.pages[MIRROR] = page("Untitled", f"{prose(1, 300)} Reprinted with permission.")
    share(scored, *[BIG] * 8, SMALL, MIRROR)
    score(scored)
    assert list(zip(ranked(scored), ranked(scored, "duplicate_of"), strict=True))[:3] == [
        (BIG, None),
        (MIRROR, BIG),
        (SMALL, None),
    ]
    told = ["whatever its own score" in "".join(explain(scored, url).summary) for url in (BIG, MIRROR)]
    assert told == [False, True]
    decide(scored, "reject", [BIG])
    score(scored, offline=True)
    assert set(ranked(scored, "duplicate_of")) == {None}


def test_decisions_rerank_the_rest_and_survive(collection):
    urls = [
        f"http://{site}{n}.example/river-flood-{word}"
        for n in range(4)
        for site, word in (("a", "levee"), ("b", "music"))
    ]
    share(collection, *urls)
    for liked, disliked in ((0, 1), (1, 0)):
        decide(collection, "accept", [urls[liked]])
        decide(collection, "reject", [urls[disliked]])
        score(collection, offline=True)
        assert set(ranked(collection)[:4]) == set(urls[liked::2])
        assert ranked(collection, "decision").count("accepted") == 1


def test_a_pdf_is_read(collection, web):
    stream = b"BT /F1 12 Tf 50 700 Td (The river flood closed the mill.) Tj ET"
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[3 0 R]/Count 1>>",
        b"<</Type/Page/Parent 2 0 R/Contents 4 0 R"
        b"/Resources<</Font<</F1<</Subtype/Type1/BaseFont/Helvetica>>>>>>>>",
        b"<</Length %d>>stream\n%s\nendstream" % (len(stream), stream),
    ]
    body = b"".join(b"%d 0 obj\n%s\nendobj\n" % pair for pair in enumerate(objects, 1))
    pdf = b"%PDF-1.4\n" + body + b"trailer\n<</Root 1 0 R/Size 5>>\nstartxref\n0\n%%EOF\n"
    web.pages |= {
        SMALL: Reply(pdf, content_type="application/octet-stream"),
        BIG: page("Cake", "Lemon and sugar."),
    }
    share(collection, BIG, SMALL)
    score(collection)
    best = next(seed_rows(collection))
    assert (best["url"], "flood" in best["evidence"]["relevance"]) == (SMALL, True)
