"""Ranking profiles, spam and `explain`, through whole collections."""

import pytest

from seedloft.core.errors import UsageError
from seedloft.core.folder import Folder
from seedloft.core.settings.file import read_settings, update_settings
from seedloft.curate.exports import seed_rows
from seedloft.stages.decide import decide
from seedloft.stages.explain import explain
from seedloft.stages.score import score
from seedloft.store.database import execute
from support.blogs import prose
from support.collections import column, share
from support.stages.ranking import BIG, SMALL, page, ranked, score_reports


@pytest.fixture
def scored(collection, build_once):
    build_once(score_reports)
    return collection


def test_another_profile_reorders_with_no_fetching_and_is_remembered(scored, web):
    assert ranked(scored)[:2] == [BIG, SMALL]
    assert "long-tail" in score(scored, offline=True, profile="long-tail").summary[0]
    assert ranked(scored)[:2] == [SMALL, BIG]
    assert read_settings(Folder(scored)).ranking.profile == "long-tail"
    assert not web.hits


def test_explain_gives_every_proxy_and_who_shared_it(scored):
    decide(scored, "reject", ["http://big.example/cake-0"])
    score(scored, offline=True)
    text = "\n".join(explain(scored, "https://www.big.example/report?utm_source=x").summary)
    (seed,) = (seed for seed in seed_rows(scored) if seed["url"] == BIG)
    assert [name for name, words in seed["evidence"].items() if name not in text or words not in text] == []
    for part in (
        f"{seed['score']:.3f} by the balanced profile",
        "Shared in 8 posts",
        "user7 on reddit town",
        "Learned",
    ):
        assert part in text
    assert explain(scored, "http://big.example/absent").failures


def test_explain_says_when_its_reasons_are_an_earlier_versions(scored):
    assert "earlier version" not in "\n".join(explain(scored, BIG).summary)
    execute(Folder(scored), "UPDATE seed_scores SET plain_rank = NULL, variety = NULL")  # as when migrated
    assert "An earlier version ranked it" in "\n".join(explain(scored, BIG).summary)


def test_the_undecided_seeds_are_stored_in_the_most_telling_order(scored):
    decide(scored, "accept", [BIG])
    score(scored, offline=True)
    sql = "SELECT telling FROM seed_scores JOIN seeds USING (seed) ORDER BY decision NULLS LAST, telling"
    decided, *others = column(scored, sql)
    assert (decided, others[:3]) == (None, [1, 2, 3])


def test_a_mistake_in_the_domain_table_is_met_before_any_fetching(collection, web):
    share(collection, BIG)
    update_settings(Folder(collection), {"ranking.domain_table": "absent.csv"})
    with pytest.raises(UsageError, match="domain_table"):
        score(collection)
    assert not web.hits


def test_spam_and_a_parked_domain_are_marked(collection, web):
    pitch = "Buy viagra online cheap, cialis without prescription, order levitra pills, "
    pitch += "best price tramadol pharmacy. "
    web.pages[BIG] = page("River flood diary", f"{prose(1)} {pitch * 6} {prose(2)}")
    web.pages[SMALL] = (
        "<title>small.example is for sale</title><h1>This domain is for sale</h1><p>Make an offer."
    )
    share(collection, BIG, SMALL)
    assert "1 flagged as spam" in score(collection).summary[1]
    assert {seed["url"]: (seed["flags"], seed["liveness"]) for seed in seed_rows(collection)} == {
        BIG: (["spam"], "live"),
        SMALL: ([], "parked"),
    }
