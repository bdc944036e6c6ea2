import math

import pytest

from seedloft.core.errors import UsageError
from seedloft.core.settings import RankingSettings
from seedloft.quality.proxies.registry import PROXIES
from seedloft.quality.ranking.profiles import PROFILES, Profile, chosen_profile

VALUES = {"relevance": [0.9, 0.5, None], "scarcity": [0.9, None, None]}


def test_an_unmeasured_proxy_leaves_the_mean_and_a_flipped_one_counts_as_its_opposite():
    profile = Profile({"relevance": 3, "scarcity": 1}, frozenset({"scarcity"}))
    assert profile.scores(VALUES, 3) == pytest.approx([0.7, 0.5, 0])


def test_the_norm_is_the_vectors_length_over_the_root_of_its_size():
    profile = Profile({"relevance": 1, "scarcity": 1}, frozenset({"scarcity"}), by_norm=True)
    assert profile.scores(VALUES, 3)[0] == pytest.approx(math.hypot(0.9, 0.1) / math.sqrt(2))


@pytest.mark.parametrize("relevance", [0.05, 0.95])
@pytest.mark.parametrize(
    ("profile", "name", "better", "worse"),
    [
        ("balanced", "domain_rating", 0.7, 0.3),
        ("authoritative", "expertise", 0.6, 0.3),
        ("local", "domain_distance", 0.3, 0.7),
        ("local", "author_distance", 0.3, 0.7),
        ("at-risk", "unarchived", 1, 0),
    ],
)
def test_an_unknown_stands_between_the_better_and_the_worse(profile, name, better, worse, relevance):
    values = dict.fromkeys(PROXIES, (None,) * 3) | {"relevance": [relevance] * 3, name: [better, None, worse]}
    first, unknown, last = PROFILES[profile].scores(values, 3)
    assert first > unknown > last


def test_a_proxy_that_no_seed_has_changes_no_score():
    values = dict.fromkeys(PROXIES, (None,)) | {"relevance": [0.9]}
    assert [p.scores(values, 1)[0] for p in PROFILES.values()] == pytest.approx([0.9] * len(PROFILES))


def test_a_much_cited_site_outweighs_a_little_relevance_when_authority_is_wanted():
    values = dict.fromkeys(PROXIES, (None,) * 2) | {"relevance": [0.5, 0.6], "narrow_reputation": [0.08, 0]}
    cited, uncited = PROFILES["authoritative"].scores(values, 2)
    assert cited > uncited


def test_every_profile_names_real_proxies():
    assert list(PROFILES) == ["balanced", "authoritative", "local", "long-tail", "at-risk"]
    assert {name for profile in PROFILES.values() for name in (*profile.weights, *profile.flipped)} <= set(
        PROXIES
    )


def test_the_curator_changes_a_profile():
    profile = chosen_profile(
        RankingSettings(weights={"scarcity": 2, "spam": 0}, flip=["scarcity"], combine="norm")
    )
    assert (profile.weights["scarcity"], "spam" in profile.weights) == (2, False)
    assert ("scarcity" in profile.flipped, profile.by_norm) == (True, True)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"profile": "longtail"}, "Did you mean long-tail"),
        ({"weights": {"relevence": 1}}, "Did you mean relevance"),
        ({"flip": ["post_popularity"]}, "no weight"),
        ({"weights": dict.fromkeys(PROXIES, 0)}, "at least one"),
    ],
)
def test_a_mistake_in_a_profile(settings, words):
    with pytest.raises(UsageError, match=words):
        chosen_profile(RankingSettings(**settings))


def test_the_manual_gives_each_profiles_weights(request):
    manual = (request.config.rootpath / "docs" / "ranking.md").read_text(encoding="utf-8")
    for name in {name for profile in PROFILES.values() for name in profile.weights}:
        cells = [
            f"{'−' * (name in p.flipped)}{p.weights[name]}" if name in p.weights else ""
            for p in PROFILES.values()
        ]
        assert f"| `{name}` | {' | '.join(cells)} |" in manual


def test_a_page_that_could_not_be_read_is_not_suspected_of_spam():
    profile = Profile({"relevance": 3, "spam": 1}, frozenset({"spam"}))
    clean, unread = profile.scores({"relevance": [0.2, 0.2], "spam": [0, None]}, 2)
    assert unread == clean
