from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from seedloft.core.models.seeds import Candidate, Liveness, Share, TopicSpec
from seedloft.quality.ranking.order import rank
from seedloft.quality.ranking.profiles import Profile

TOPIC = TopicSpec(topic="Millbrook flood")
BY_SPAM = Profile({"spam": 1}, frozenset({"spam"}))


def seed(name, site, score, path="", month=1, **more):
    """A seed whose score is as given."""
    at = datetime(2024, month, 1, tzinfo=UTC)
    share = Share(
        post_id=name,
        thread_id=name,
        author=None,
        url="",
        anchor="",
        context="",
        thread_title=None,
        shared_at=at,
    )
    url = f"https://{site}/{path}{name}"
    return Candidate(seed=name, url=url, site=site, shares=(share,), spam=1 - score, **more)


def ranked(*seeds, variety=1):
    return {each.seed: each for each in rank(seeds, TOPIC, profile=BY_SPAM, learn=False, variety=variety)}


PAPER = [seed(f"paper{n:02}", "paper.example", 0.95 - n / 1000) for n in range(30)]
OTHERS = [seed(f"other{n}", f"other{n}.example", 0.9 - n / 1000) for n in range(8)]


def test_seeds_of_like_merit_are_spread_over_sites():
    first = list(ranked(*PAPER, *OTHERS))[:12]
    assert first[0] == "paper00"
    assert Counter(name[:5] for name in first) == {"paper": 4, "other": 8}


def test_variety_changes_ranks_and_no_score():
    plain, varied = ranked(*PAPER, *OTHERS, variety=0), ranked(*PAPER, *OTHERS)
    assert list(plain) == [each.seed for each in (*PAPER, *OTHERS)]
    assert {name: (each.score, each.rank) for name, each in plain.items()} == {
        name: (each.score, each.plain_rank) for name, each in varied.items()
    }
    assert {each.variety for each in plain.values()} == {None}


def test_a_poor_seed_never_passes_a_good_one_however_large_its_site():
    many = [seed(f"paper{n}", "paper.example", 0.95) for n in range(300)]
    assert list(ranked(*many, seed("poor", "rare.example", 0.6, "videos/", month=9)))[-1] == "poor"


def test_more_variety_spreads_further():
    places = [ranked(*PAPER, *OTHERS, variety=variety)["other0"].rank for variety in (0, 0.5, 1, 5)]
    assert places == sorted(set(places), reverse=True)


@pytest.mark.parametrize("rare", [{"path": "videos/"}, {"month": 12}])
def test_a_rare_kind_or_period_rises(rare):
    alike = [seed(f"s{n:02}", f"s{n}.example", 0.9, month=1 + n % 2) for n in range(30)]
    assert ranked(*alike, seed("z", "z.example", 0.897))["z"].rank > 25
    assert ranked(*alike, seed("z", "z.example", 0.897, **rare))["z"].rank < 25


def test_a_dead_page_does_not_rise_for_being_different():
    live, dead = (
        ranked(*PAPER, replace(OTHERS[0], liveness=state)) for state in (Liveness.LIVE, Liveness.DEAD)
    )
    assert live["other0"].rank < 5 < dead["other0"].rank
    assert dead["other0"].variety.startswith("a page that is gone")


def test_rejected_pages_do_not_count_against_their_site():
    rejected = [replace(each, decision="rejected") for each in PAPER[:-1]]
    found = ranked(*rejected, PAPER[-1], *OTHERS)
    assert found["paper29"].rank < found["other0"].rank


def test_the_evidence_counts_the_better_seeds_that_are_like_it():
    found = ranked(*PAPER[:3], seed("z", "other.example", 0.5, "videos/"))
    assert found["paper01"].variety == (
        "of the seeds above it by score, rejected ones and near-duplicates aside, "
        "1 is on paper.example, 1 is mainly of the kind “other” and 1 is from 2024-01-01"
    )
    assert "none is on other.example, none is mainly of the kind “video” and 3 are from" in found["z"].variety
