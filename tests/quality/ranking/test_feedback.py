from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seedloft.core.models.seeds import Candidate, Share
from seedloft.quality.ranking.feedback import learn_from_decisions, most_telling
from seedloft.quality.relevance.terms import page_terms


def seed(name, decision=None, *, title=None, text="", site=None, thread=None, author=None, furniture=False):
    share = Share(
        post_id=name,
        thread_id=thread or name,
        author=author,
        url="",
        anchor="",
        context="",
        thread_title=None,
        furniture=furniture,
    )
    return Candidate(
        seed=name,
        url="https://x.example/",
        site=site or name,
        shares=(share,),
        title=title,
        terms=page_terms(text),
        decision=decision,
    )


def learn(*seeds, score=0.5, **values):
    learned = learn_from_decisions(seeds, values, [score] * len(seeds))
    assert learned is not None
    return {each.seed: measure for each, measure in zip(seeds, learned, strict=True)}


def test_nothing_is_learned_without_a_decision():
    assert learn_from_decisions([seed("a")], {"relevance": [0.5]}, [0.5]) is None


@pytest.mark.parametrize(
    ("decision", "sign", "verb"), [("accepted", 1, "raised"), ("rejected", -1, "lowered")]
)
@pytest.mark.parametrize(
    ("trait", "reason"),
    [
        ({"title": "Levee"}, '"levee"'),
        ({"text": "levee"}, '"levee"'),
        ({"site": "news.example"}, "its site"),
        ({"thread": "t"}, "a thread it was shared in"),
        ({"author": "ann"}, "who shared it"),
    ],
)
def test_the_first_decision_moves_like_seeds_a_little_and_no_others(decision, sign, verb, trait, reason):
    found = learn(seed("judged", decision, **trait), seed("like", **trait), seed("unlike"), spam=[1, 1, 0])
    assert 0 < sign * (found["like"].value - 0.5) < 0.2
    assert found["like"].evidence.startswith(verb)
    assert found["like"].evidence.endswith(f"seeds you {decision} in {reason}")
    assert (found["unlike"].value, found["unlike"].evidence) == (0.5, "your decisions so far hardly move it")
    assert found["judged"].evidence == f"you {decision} it"


def test_more_decisions_move_a_seed_further():
    def after(count):
        rejected = [seed(f"r{n}", "rejected", site="shop") for n in range(count)]
        accepted = [seed(f"a{n}", "accepted") for n in range(10)]
        return learn(*rejected, *accepted, seed("z", site="shop"))["z"].value

    assert after(10) < after(3) < after(1) < 0.5


def test_a_surprise_teaches_more_than_an_expected_decision():
    seeds = [seed("a", "rejected", site="s"), seed("z", site="s")]
    surprising, expected = (learn_from_decisions(seeds, {}, [score, 0.5]) for score in (0.9, 0.1))
    assert surprising and expected
    assert (surprising[1].value or 0) < (expected[1].value or 0) < 0.5


def test_what_both_verdicts_share_counts_for_nothing():
    found = learn(
        seed("a", "accepted", title="flood rescue"),
        seed("r", "rejected", title="flood insurance"),
        *(seed(word, title=word) for word in ("rescue", "flood", "insurance")),
    )
    assert found["rescue"].value > found["flood"].value == 0.5 > found["insurance"].value


def test_a_reason_is_the_seeds_own_word_and_not_its_sites_name():
    judged = [seed(f"j{n}", "accepted", title="Government | Gazette") for n in range(3)]
    found = learn(*judged, seed("like", title="Governor | Gazette"), seed("unlike"))
    assert found["like"].evidence.endswith('in "governor" and its wording')


def test_a_taste_for_a_proxy_is_learned_and_null_says_nothing():
    judged = [seed(f"j{n}", "accepted" if n % 2 else "rejected") for n in range(10)]
    distances = [1, 0] * 5 + [0, 1, None]
    found = learn(
        *judged, seed("near"), seed("far"), seed("unknown"), author_distance=distances, spam=[None] * 13
    )
    assert found["near"].value > found["unknown"].value == 0.5 > found["far"].value
    assert found["near"].evidence.endswith("its author distance proxy")


def test_rejecting_a_bots_link_does_not_count_against_its_thread():
    found = learn(seed("bot", "rejected", thread="t", furniture=True), seed("z", thread="t"))
    assert found["z"].value == 0.5


def test_a_curator_who_rejects_the_best_does_not_turn_the_list_over():
    rejected = [seed(f"r{n}", "rejected", title="flood") for n in range(30)]
    scores = [0.8] * 30 + [0.7, 0.1]
    seeds = [*rejected, seed("good", title="flood levee"), seed("junk", title="bread")]
    learned = learn_from_decisions(seeds, {"relevance": scores}, scores)
    assert learned
    assert (learned[-2].value or 0) > (learned[-1].value or 0)


names = st.none() | st.sampled_from(["flood", "levee", "水"])
units = st.floats(0, 1)
facts = st.tuples(st.sampled_from([None, "accepted", "rejected"]), names, names, st.none() | units, units)


@settings(max_examples=40)  # each is a whole ranking
@given(st.lists(facts, min_size=1, max_size=8))
def test_scores_stay_within_bounds_and_are_the_same_each_time(rows):
    seeds = [seed(str(n), verdict, title=a, site=b, author=a) for n, (verdict, a, b, *_) in enumerate(rows)]
    seeds[0] = replace(seeds[0], decision="accepted")
    given_ = (seeds, {"spam": [row[3] for row in rows]}, [row[4] for row in rows])
    learned = learn_from_decisions(*given_)
    assert learned and learned == learn_from_decisions(*given_)
    assert all(each.value is not None and 0 <= each.value <= 1 and each.evidence for each in learned)


def asked(seeds, scores):
    return [seeds[at].seed for at in most_telling(seeds, {}, scores)]


def test_the_most_telling_seeds_are_doubtful_and_stand_for_different_crowds():
    crowds = [seed(f"{word}{n}", title=word) for word in ("levee", "football") for n in range(8)]
    seeds = [seed("sure", title="levee"), seed("loner", title="quince"), *crowds]
    order = asked(seeds, [0.99] + [0.5] * 17)
    assert {name[:-1] for name in order[:2]} == {"levee", "football"}
    assert order[-1] == "sure"


def test_what_decisions_have_answered_is_not_asked_first():
    judged = [seed(f"judged{n}", "accepted", title="levee") for n in range(8)]
    crowds = [seed(f"levee{n}", title="levee") for n in range(9)]
    crowds += [seed(f"football{n}", title="football") for n in range(8)]
    assert asked(crowds, [0.5] * 17)[0].startswith("levee")
    order = asked(judged + crowds, [0.5] * 25)
    assert order[0].startswith("football")
    assert sorted(order) == sorted(each.seed for each in crowds)
    assert asked(judged, [0.5] * 8) == []
