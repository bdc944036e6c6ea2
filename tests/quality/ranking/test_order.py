from hypothesis import given, settings
from hypothesis import strategies as st

from seedloft.core.models.seeds import Candidate, Liveness, Share, TopicSpec
from seedloft.quality.ranking.order import rank
from seedloft.quality.ranking.profiles import PROFILES

TOPIC = TopicSpec(topic="the Millbrook flood")


def share(author="ann", thread="t1", anchor="", context=""):
    return Share(
        post_id=f"{thread}-{author}",
        thread_id=thread,
        author=author,
        url="",
        anchor=anchor,
        context=context,
        thread_title=None,
    )


def seed(name, title=None, *, shares=None, state=Liveness.LIVE, path="", site=None):
    site = site or f"{name}.example"
    return Candidate(
        seed=name,
        url=f"https://{site}/{path}",
        site=site,
        shares=tuple(shares or [share(name, name)]),
        title=title,
        liveness=state,
    )


def order(*seeds, spec=TOPIC, profile="balanced"):
    return [score.seed for score in rank(seeds, spec, profile=PROFILES[profile])]


def test_a_dead_link_on_the_topic_beats_a_popular_live_one_off_it():
    popular = seed("a", "A cat video", shares=[share(f"u{n}") for n in range(50)])
    dead = seed("y", state=Liveness.DEAD, path="millbrook-flood")
    assert order(popular, dead, seed("z", path="millbrook-flood")) == ["z", "y", "a"]


def test_a_link_not_yet_fetched_stands_between_the_live_and_the_dead():
    states = {"a": Liveness.DEAD, "b": None, "c": Liveness.LIVE}
    seeds = [seed(name, state=state, path="millbrook-flood") for name, state in states.items()]
    for spec in (TOPIC, TopicSpec()):
        assert order(*seeds, spec=spec) == ["c", "b", "a"]


def test_the_local_profile_puts_the_near_first_and_the_unplaced_before_the_far():
    sites = {"a": "news.co.nz", "b": "news.com", "c": "news.lu"}
    seeds = [seed(name, "Millbrook flood", site=site) for name, site in sites.items()]
    assert order(*seeds, spec=TopicSpec(topic=TOPIC.topic, place="49.6, 6.1"), profile="local") == [
        "c",
        "b",
        "a",
    ]


texts = st.lists(st.sampled_from(["Millbrook", "flood", "levee", "bread", "水", "", "%"]), max_size=4).map(
    " ".join
)
shares = st.builds(share, st.sampled_from(["ann", "bo", None]), st.sampled_from(["t1", "t2"]), texts, texts)
facts = st.tuples(st.none() | texts, st.lists(shares, max_size=3), st.none() | st.sampled_from(Liveness))


@settings(max_examples=40)  # each is a whole ranking
@given(st.lists(facts, max_size=8), texts, st.sampled_from(list(PROFILES.values())))
def test_any_collection_is_ranked_within_bounds_whatever_its_order(rows, topic, profile):
    seeds = [
        seed(str(n), title, shares=said, state=state, site=f"s{n % 2}.example")
        for n, (title, said, state) in enumerate(rows)
    ]
    ranked = rank(seeds, TopicSpec(topic=topic), profile=profile)
    assert ranked == rank(reversed(seeds), TopicSpec(topic=topic), profile=profile)
    assert [score.rank for score in ranked] == list(range(1, len(rows) + 1))
    assert [s.score for s in ranked] == sorted((s.score for s in ranked), reverse=True)
    assert all(0 <= (value or 0) <= 1 for s in ranked for value in (s.score, *s.proxies.values()))
