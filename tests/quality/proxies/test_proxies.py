from datetime import UTC, date, datetime, timedelta
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

import pytest
from hypothesis import given
from hypothesis import strategies as st

from seedloft.core.models.seeds import (
    Candidate,
    Citations,
    Liveness,
    Measure,
    ReferenceData,
    Share,
    TopicSpec,
)
from seedloft.quality.geo.places import gazetteer
from seedloft.quality.proxies import base
from seedloft.quality.proxies.registry import PROXIES, measure_proxies

START = datetime(2020, 3, 1, tzinfo=UTC)
NEED_DATA = """relevance times_shared endorsement effort liveness spam post_popularity author_popularity
    domain_popularity author_distance domain_distance time_gap expertise retrievability broad_reputation
    narrow_reputation scarcity domain_rating unarchived"""


def share(author="ann", day=0, **more):
    fields = {
        "post_id": f"{author}-{day}",
        "thread_id": f"thread-{author}-{day}",
        "url": "https://a.example/",
        "anchor": "",
        "context": "",
        "thread_title": None,
        "platform": "reddit",
        "shared_at": None if day is None else START + timedelta(days=day),
    }
    return Share(author=author, **fields | more)


def listed():
    return share(None, None, platform="curator")


def seed(*shares, site="a.example", url=None, **more):
    url = url or f"https://{site}/"
    return Candidate(seed=url, url=url, site=site, shares=shares, **more)


def all_measures(seeds, relevance=None, topic=None, **reference):
    known = [Measure(value, "given") for value in relevance or [0.5] * len(seeds)]
    return measure_proxies(base.Inputs(seeds, known, topic or TopicSpec(), ReferenceData(**reference)))


def measures(name, *arguments, **options):
    return all_measures(*arguments, **options)[name]


def values(*arguments, **options):
    return [measure.value for measure in measures(*arguments, **options)]


def test_every_proxy_is_measured_even_with_no_seeds():
    assert all_measures([]) == {name: [] for name in PROXIES}


def test_every_proxy_that_is_defined_is_registered():
    package = Path(base.__file__).parent
    modules = [import_module(f"{base.__package__}.{module.name}") for module in iter_modules([package])]
    defined = [each for module in modules for each in vars(module).values() if isinstance(each, base.Proxy)]
    assert sorted(proxy.name for proxy in defined) == sorted(PROXIES)


def test_what_is_not_known_is_null():
    found = all_measures([seed()], [None])
    assert [name for name in NEED_DATA.split() if found[name][0].value is not None] == []


def test_an_author_counts_once_on_each_platform():
    loud = seed(*(share(day=day) for day in range(9)))
    namesakes = seed(share(), share(platform="hn"))
    assert values("times_shared", [loud, namesakes]) == [0.25, 0.4]
    assert measures("times_shared", [loud])[0].evidence == "shared by 1 author in 9 posts of 9 threads"


def test_the_curators_list_is_neither_a_post_nor_a_thread():
    [found] = measures("times_shared", [seed(listed(), share())])
    assert found.evidence == "shared by the curator and 1 author in 1 post of 1 thread"


def test_unknown_authors_count_as_one():
    [found] = measures("times_shared", [seed(share(None), share(None, 1))])
    assert found == Measure(0.25, "shared by someone unknown in 2 posts of 2 threads")


@pytest.mark.parametrize("name", ["times_shared", "endorsement", "effort"])
def test_a_noise_link_counts_for_nothing(name):
    gif = share("bot", 400, furniture=True)
    only, mixed, plain = values(name, [seed(gif), seed(share(), gif), seed(share())])
    assert only == 0
    assert mixed == plain > 0


def test_repeating_oneself_endorses_nothing():
    once, often = values("endorsement", [seed(share("bo")), seed(share(), share(day=200), share(day=400))])
    assert once == often


def test_separate_threads_endorse_more_than_one():
    together = seed(share("a", thread_id="t"), share("b", thread_id="t"))
    one, two, apart = values("endorsement", [seed(share("c")), together, seed(share("d"), share("e"))])
    assert one < two < apart


def test_an_authors_other_links_weigh_their_word():
    seeds = [seed(share(name)) for name in ("sage", "new", "crank", "sage", "crank")]
    sage, new, crank, *_ = values("endorsement", seeds, [0.5, 0.5, 0.5, 0.9, 0.1])
    assert sage > new > crank


def test_a_link_does_not_vouch_for_itself():
    good, bad = values("endorsement", [seed(share("a")), seed(share("b"))], [0.9, 0.1])
    assert good == pytest.approx(bad)


def test_endorsement_fades_from_the_newest_share_and_not_from_today():
    def at(offset):
        return values("endorsement", [seed(share("a", offset)), seed(share("b", offset + 180))])

    assert at(0) == at(-3000) == pytest.approx([0.75 / 2.75, 1 / 3])


def test_a_link_that_resurfaces_beats_one_shared_in_a_burst():
    seeds = [seed(share("a", 0), share("b", 60)), seed(share("c", 59), share("d", 60))]
    back, burst = measures("endorsement", seeds)
    assert back.value > burst.value
    assert "still shared after 60 days" in back.evidence


def test_the_curator_counts_for_more_than_two_authors():
    own, crowd = measures("endorsement", [seed(listed()), seed(share("a"), share("b"))])
    assert own.value > crowd.value
    assert own.evidence == "on the curator's own list"
    assert values("effort", [seed(listed())]) == [None]


def test_an_annotated_list_took_more_effort_than_a_dump_or_a_bare_link():
    def post(name, links, length):
        return [seed(share(name, post_length=length, post_classes=("P1A1",))) for _ in range(links)]

    found = values("effort", [*post("a", 6, 2000), *post("b", 6, 110), *post("c", 1, 18)])
    assert found[0] > found[6] > found[12] == 0


def test_a_series_of_posts_is_one_effort():
    seeds = [seed(share(day=day, thread_id="t", post_classes=("PnA1",))) for day in range(7)]
    assert "series of posts with 7 links" in measures("effort", seeds)[0].evidence


def test_votes_are_compared_within_a_platform_on_a_log_scale():
    votes = [("reddit", -4), ("reddit", 99), ("reddit", 9999), ("hn", 1), ("hn", 5), ("lemmy", 7)]
    seeds = [seed(share(platform=platform, votes=count)) for platform, count in votes]
    assert values("post_popularity", seeds) == pytest.approx([0, 0.5, 1, 0, 1, None])


def test_author_popularity_gives_the_published_values():
    seeds = [seed(share(followers=lead + 50, following=50)) for lead in (5_398_137, 117_523, 8_497, 3_723)]
    found = values("author_popularity", [*seeds, seed(share())])
    assert found == pytest.approx([1, 0.0211, 0.0009, 0, None], abs=5e-5)


def test_one_author_cannot_make_a_domain_popular():
    pushed = [seed(share("a", day), site="pushed.example") for day in range(9)]
    liked = seed(share("b"), share("c"), share("d"))
    assert values("domain_popularity", [liked, *pushed])[:2] == pytest.approx([1, 0.5])


def test_reputation_gives_the_published_values():
    seeds = [seed(site="who.int"), seed()]
    known = {
        "subject_articles": Citations({"who.int": 47}, 57),
        "event_references": Citations({"who.int": 105}, 697),
    }
    assert values("broad_reputation", seeds, **known) == [47 / 57, 0]
    assert values("narrow_reputation", seeds, **known) == [105 / 697, 0]
    assert values("narrow_reputation", seeds, event_references=Citations({}, 0)) == [None, None]


def test_scarcity_falls_as_a_site_fills_the_collection():
    seeds = [seed(site="rare.example"), seed(), seed(), seed(site="other.example")]
    assert values("scarcity", seeds) == pytest.approx([1, 0.5, 0.5, 1])


def test_expertise_is_the_relevance_of_the_sites_other_seeds():
    seeds = [seed(site=f"{name}.example") for name in "aabbc"]
    found = values("expertise", seeds, [0.5, 0.9, 0.5, 0.1, 0.5])
    assert found == pytest.approx([0.7, 0.5, 0.3, 0.5, None])


def test_retrievability_is_one_over_the_page_of_results():
    hits = [seed(share(post_classes=("P1A1",))) for _ in range(201)]
    others = [seed(share(post_classes=("PnAn",))), seed(listed())]
    found = values("retrievability", hits + others, [1 - n / 300 for n in range(201)] + [1, 1])
    assert [found[n] for n in (0, 9, 10, 199, 200, 201, 202)] == [1, 1, 0.5, 0.05, 0, 0, None]


@pytest.mark.parametrize(
    ("url", "rating"),
    [
        ("https://www.paper.example/news", 0.8),
        ("https://eu.paper.example:8443/", 0.8),
        ("https://blogs.paper.example/opinion/x", 0.4),
        ("https://www.paper.example/Opinion?page=2", 0.0),
        ("https://paper.example/opinions", 0.8),
        ("https://newspaper.example/", None),
    ],
)
def test_the_most_specific_rating_wins(url, rating):
    ratings = {"paper.example": 0.8, "paper.example/opinion": 0.0, "blogs.paper.example": 0.4}
    assert values("domain_rating", [seed(url=url)], ratings=ratings) == [rating]


def test_time_gap_runs_from_the_earlier_of_publication_and_sharing():
    seeds = [
        seed(share(day=50), published="2020-03-01T09:00:00Z"),
        seed(share(day=10), published="2024-01-01"),
        seed(published="2020-02-20"),
        seed(published="1990-01-01"),
        seed(published="1970-01-01"),
        seed(published="last spring"),
    ]
    same, after, before, *rest = measures("time_gap", seeds, topic=TopicSpec(began=date(2020, 3, 1)))
    assert 0 == same.value < after.value == before.value
    assert after.evidence == "shared 2020-03-11, 10 days after the event's start, 2020-03-01"
    assert [each.value for each in rest] == [1, None, None]


def test_the_start_is_estimated_from_relevant_seeds():
    seeds = [seed(share(day=day)) for day in [*range(6), *range(-900, -890)]]
    [first, *_] = measures("time_gap", seeds, [0.9] * 6 + [0.1] * 10)
    assert first == Measure(0, "shared 2020-03-01, the day of the event's estimated start, 2020-03-01")
    assert values("time_gap", seeds[:4]) == [None] * 4


def test_liveness_spam_and_archives_pass_on_what_was_found():
    seeds = [
        seed(site="a.example", liveness=Liveness.DEAD, liveness_detail="HTTP 404"),
        seed(site="b.example", liveness=Liveness.LIVE, spam=0.9, spam_evidence="pitches"),
        seed(site="c.example", liveness=Liveness.BLOCKED, spam=0.0),
    ]
    assert values("liveness", seeds) == [0, 1, None]
    assert measures("liveness", seeds)[0].evidence == "dead: HTTP 404"
    assert values("spam", seeds) == [None, 0.9, 0]
    archived = {seeds[0].seed: True, seeds[1].seed: False}
    assert values("unarchived", seeds, archived=archived) == [0, 1, None]


def shared_from(*locations):
    return seed(*(share(location=location) for location in locations))


def test_the_nearest_author_counts():
    places = [("Sydney", "Leeds, UK"), ("Bradford",), ("London",), ("Sydney",), ("Narnia", None)]
    seeds = [shared_from(*each) for each in places]
    here, near, far, farthest, unknown = values("author_distance", seeds, topic=TopicSpec(place="Leeds"))
    assert 0 == here < near < far < farthest < 1
    assert unknown is None


def test_all_of_a_country_is_at_an_event_that_spans_it():
    assert values("author_distance", [shared_from("Vladivostok")], topic=TopicSpec(place="Russia")) == [0]


def test_a_sites_address_comes_before_its_ending():
    seeds = [seed(site=site) for site in ("local.fr", "vague.de", "other.fr", "a.com")]
    addresses = {"local.fr": "Markt 1, 34117 Kassel", "vague.de": "PO Box 7"}
    local, vague, other, unknown = values(
        "domain_distance", seeds, topic=TopicSpec(place="Kassel"), site_addresses=addresses
    )
    assert (local, unknown) == (0, None)
    assert 0.2 < vague < other


def test_a_country_around_the_event_is_not_said_to_lie_away_from_it():
    [found] = measures("domain_distance", [seed(site="a.de")], topic=TopicSpec(place="Kassel"))
    assert "stands for Germany, which as a whole counts as" in found.evidence


@pytest.mark.parametrize("name", ["author_distance", "domain_distance"])
def test_an_event_that_is_not_found_says_so(name):
    found = measures(name, [seed(site="a.de")], topic=TopicSpec(place="Narnia"))
    assert found == [Measure(None, "the event's place was not found")]


def test_the_gazetteer_is_not_loaded_without_a_place():
    gazetteer.cache_clear()
    assert values("domain_distance", [seed(site="a.de")], site_addresses={"a.de": "Bonn"}) == [None]
    assert not gazetteer.cache_info().currsize


counts = st.none() | st.integers(-5, 10**9)
shares = st.builds(
    share,
    st.sampled_from(["a", "b", None]),
    st.none() | st.integers(-20_000, 20_000),
    platform=st.sampled_from(["reddit", "hn", "curator"]),
    furniture=st.booleans(),
    votes=counts,
    followers=counts,
    following=counts,
)
seeds = st.builds(
    lambda found, site: seed(*found, site=site), st.lists(shares, max_size=3), st.sampled_from("xy")
)


@given(st.lists(st.tuples(seeds, st.none() | st.floats(0, 1, width=16)), max_size=6))
def test_values_are_bounded_explained_and_blind_to_order(pairs):
    def measured(pairs):
        return all_measures([s for s, _ in pairs], [v for _, v in pairs])

    backwards = measured(pairs[::-1])
    for name, found in measured(pairs).items():
        assert all(each.evidence and 0 <= (each.value or 0) <= 1 for each in found)
        assert [each.value for each in found] == pytest.approx([each.value for each in backwards[name][::-1]])
