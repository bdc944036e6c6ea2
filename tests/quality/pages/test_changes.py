from datetime import UTC, datetime, timedelta

import pytest

from seedloft.core.models.recrawl import SeedRecrawl
from seedloft.core.models.seeds import Liveness
from seedloft.core.settings import RevisitSettings
from seedloft.quality.pages.changes import PageVisit, after_visit, passages
from seedloft.quality.relevance.terms import terms
from support.stories import ADVERTS, FLOOD, HACKED, RECIPE, UPDATE

START, DAY = datetime(2024, 3, 1, tzinfo=UTC), timedelta(days=1)
DEAD, DOWN, SHUT, PARKED = Liveness.DEAD, Liveness.UNREACHABLE, Liveness.BLOCKED, Liveness.PARKED


def recrawled(*visits, topic="river flood", apart=DAY):
    """Each visit finds a text, or a liveness."""
    state = SeedRecrawl(url="http://news.example/a", checked_at=START)
    for n, found in enumerate(visits):
        liveness, text = (found, "") if isinstance(found, Liveness) else (Liveness.LIVE, found)
        visit = PageVisit(
            at=START + n * apart, liveness=liveness, detail=liveness, text=text, record_id=str(n)
        )
        state = after_visit(state, visit, terms(topic), RevisitSettings())
    return state


@pytest.mark.parametrize(
    ("before", "now", "changed"),
    [
        (f"{FLOOD}\n{ADVERTS[0]}", f"{ADVERTS[1]}\n{FLOOD}", False),
        (FLOOD.replace(",", " 10:41 a8f3c,"), FLOOD.replace(",", " 11:07 77e0b,"), False),
        (FLOOD, "\n".join(reversed(FLOOD.splitlines())), False),
        (FLOOD, f"{UPDATE}\n{FLOOD}", True),
        (f"{FLOOD}\n{UPDATE}", FLOOD, True),
        ("The bridge is open.", "The bridge is closed.", True),
        ("河水在黎明前漫过堤坝。", "河水在黎明前漫过堤坝。士兵们午后带着水泵赶到了医院。", True),
    ],
)
def test_text_is_a_change_and_adverts_and_tokens_are_not(before, now, changed):
    state = recrawled(before, now)
    assert (bool(state.changed_at), state.problem) == (changed, None)


def test_small_additions_add_up():
    steps = [f"{FLOOD}\n" + "\n".join(UPDATE.splitlines()[:n]) for n in range(4)]
    assert not recrawled(*steps[:2]).changed_at
    assert recrawled(*steps).changed_at


@pytest.mark.parametrize(
    ("visits", "flag"),
    [
        ([DEAD], None),
        ([DEAD, DEAD], "died"),
        ([DEAD, DOWN, Liveness.SOFT_404], "died"),
        ([DOWN, DEAD], None),
        ([DEAD, FLOOD, DEAD], None),
        ([DOWN] * 7, None),
        ([DOWN] * 8, "died"),
        ([SHUT] * 30, None),
        ([PARKED], "parked"),
        ([PARKED, SHUT, *[DOWN] * 9], "parked"),
        ([HACKED], "hacked"),
        ([RECIPE], "drifted"),
        (["We will be back shortly."], None),
        ([f"{UPDATE} The river flood goes on."], None),
    ],
)
def test_what_is_flagged_and_that_it_clears(visits, flag):
    state = recrawled(FLOOD, *visits)
    assert state.flag == flag
    if flag:
        assert (state.flagged_since, state.record_id, bool(state.flag_reason)) == (START + DAY, "0", True)
    back = recrawled(FLOOD, *visits, FLOOD)
    assert (back.flag, back.flag_reason, back.flagged_since, back.failures) == (None, None, None, 0)


def test_two_faults_far_apart_are_no_death():
    assert recrawled(FLOOD, DOWN, DOWN, apart=30 * DAY).flag is None


@pytest.mark.parametrize(
    "visits", [[HACKED, HACKED], [RECIPE, RECIPE], [RECIPE, FLOOD], [DEAD] * 3, [PARKED]]
)
def test_a_page_is_flagged_only_for_what_it_has_lost_since_its_capture(visits):
    assert recrawled(*visits).flag is None


def test_drift_needs_no_topic_and_names_the_words():
    reason = recrawled(FLOOD, RECIPE, topic="").flag_reason
    assert "river" in reason.partition("now")[0]
    assert "whisk" in reason.partition("now")[2]


def test_stored_checksums_stay_valid():
    assert passages("Running floods reached the cities. Überschwemmungen 洪水") == (
        439690945284,
        504234529028,
    )
