from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from seedloft.core.models.recrawl import BlogRecrawl, RecrawlState, is_due
from seedloft.core.settings import RevisitSettings

START, HOUR, DAY = datetime(2024, 3, 1, tzinfo=UTC), timedelta(hours=1), timedelta(days=1)
BOUNDS = RevisitSettings()
NEW = RecrawlState(url="http://weir.example/", checked_at=START)


def pause(watch, bounds=BOUNDS):
    return watch.due_at(bounds) - watch.checked_at


def followed(every, days, watch=NEW):
    """The watch after each visit to something that changes at a steady rate."""
    visits, end = [], watch.checked_at + days * DAY
    while (at := watch.due_at(BOUNDS)) < end:
        watch = watch.found(at, (at - START) // every - (watch.checked_at - START) // every, BOUNDS)
        visits.append(watch)
    return visits


@pytest.mark.parametrize("every", [DAY, 3 * DAY, 10 * DAY])
def test_the_interval_settles_near_the_rate_of_change(every):
    assert all(every / 8 <= pause(watch) <= every for watch in followed(every, 400)[-20:])


def test_the_quiet_are_left_for_longest_and_are_caught_up_with_when_they_wake():
    quiet = followed(9999 * DAY, 100)[-1]
    assert pause(quiet) == BOUNDS.longest
    assert pause(followed(HOUR, 15, quiet)[0]) == BOUNDS.shortest


def test_failures_back_off_up_to_the_bound_and_leave_the_learned_interval():
    watch = learned = followed(3 * DAY, 60)[-1]
    pauses = []
    for _ in range(2000):
        watch = watch.failed(watch.due_at(BOUNDS), "HTTP 503")
        pauses.append(pause(watch))
    assert (pauses[:3], pauses[-1]) == ([6 * HOUR, 12 * HOUR, DAY], BOUNDS.longest)
    assert (watch.failing_since, watch.wait) == (learned.due_at(BOUNDS), learned.wait)
    back = watch.found(watch.checked_at, 0, BOUNDS)
    assert (back.failing_since, back.problem, pause(back)) == (None, None, pause(learned))


@given(st.lists(st.tuples(st.integers(-(10**6), 10**8), st.none() | st.integers(0, 500))))
def test_whatever_happens_the_interval_is_within_the_bounds_that_now_hold(visits):
    watch, narrower = NEW, RevisitSettings(shortest="1 day", longest="2 days")
    for seconds, changes in visits:
        at = watch.checked_at + timedelta(seconds=seconds)
        watch = watch.failed(at, "down") if changes is None else watch.found(at, changes, BOUNDS)
        assert BOUNDS.shortest <= pause(watch) <= BOUNDS.longest
        assert DAY <= pause(watch, narrower) <= 2 * DAY


def test_a_run_that_is_a_little_early_counts_and_so_does_one_after_a_wrong_clock():
    moments = (START + HOUR, START + 5.9 * HOUR, START - DAY)
    assert [is_due(NEW, BOUNDS, now) for now in moments] == [False, True, True]


@pytest.mark.parametrize(("age", "expected"), [(None, 6 * HOUR), (2 * DAY, 30 * HOUR), (900 * DAY, 14 * DAY)])
def test_a_blogs_first_interval_comes_from_its_newest_post(age, expected):
    watch = BlogRecrawl(url=NEW.url, checked_at=START).counted(START, 50, 0, age and START - age, BOUNDS)
    assert (watch.checked_at, pause(watch)) == (START, expected)


@pytest.mark.parametrize(
    ("bounds", "words"),
    [
        ({"shortest": 6}, "6 hours"),
        ({"longest": "never"}, "length of time"),
        ({"longest": "daily at 03:00"}, "length of time"),
        ({"shortest": "2 days", "longest": "1 day"}, "less than `shortest`"),
    ],
)
def test_bounds_that_make_no_sense_are_refused(bounds, words):
    with pytest.raises(ValidationError, match=words):
        RevisitSettings(**bounds)
