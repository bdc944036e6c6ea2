from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from seedloft.core.errors import UsageError
from seedloft.core.settings.file import parse_settings
from seedloft.core.settings.schedules import Cron, Interval, read_schedule

HOUR, DAY = timedelta(hours=1), timedelta(days=1)
MEANINGS = {
    6 * HOUR: ["every 6 hours", " Every  six\u00a0hours. ", "6h", "6 hrs", "4 times a day", "6 hourly"],
    HOUR / 2: ["every 30 minutes", "30 min", "every 0.5 hours", "twice an hour"],
    DAY / 2: ["twice a day", "twice daily"],
    DAY: ["daily", "every day", "once a day", "once every day", "@daily"],
    2 * DAY: ["every other day", "2d"],
    30 * DAY: ["monthly"],
    "0 3 * * *": ["daily at 03:00", "at 3am", "every day at 3 a.m.", "0  3 * * *"],
    "0 0 * * *": ["daily at 12 am", "daily at midnight"],
    "30 12 * * 1-5": ["weekdays at 12.30 pm"],
    "15 21 * * 1,4": ["Mondays and Thursdays at 9:15pm", "every Mon, Thu at 21h15"],
    "0 0 * * 0": ["on Sundays"],
    None: ["never", "Off", ""],
}


@pytest.mark.parametrize(("text", "meaning"), [(t, m) for m, texts in MEANINGS.items() for t in texts])
def test_a_schedule_is_read_as_it_was_meant(text, meaning):
    assert read_schedule(text) == meaning


@pytest.mark.parametrize(
    ("line", "remedy"),
    [
        ('harvest = "every 6 huors"', '"every 6 hours"'),
        ('harvest = "6m"', '"every 6 hours"'),  # minutes, or months?
        ('harvest = "every 1,5 hours"', '"every 6 hours"'),
        ("harvest = 6", '"every 6 hours"'),
        ("harvest = true", '"every 6 hours"'),
        ('harvest = "every 2 days at 3:00"', '"daily at 03:00"'),
        ('harvest = "every 0 hours"', '"never"'),
        ('harvest = "daily at 25:00"', '"at 03:00"'),
        ('harvest = "daily at 3:00 CET"', "`timezone`"),
        ('harvest = "0 3 * *"', "five fields"),
        ('harvest = "0 24 * * *"', "bad hour"),
        ('harvest = "0 0 30 2 *"', "not cron"),
        ('timezone = "Paris"', '"Europe/Paris"'),
        ('score = "daily"', "collect, capture, harvest, verify"),
    ],
)
def test_a_mistake_is_named_with_its_own_line_and_a_remedy(line, remedy):
    with pytest.raises(UsageError, match=r"collection\.toml, line 4") as error:
        parse_settings(f"[harvest]\nmax_pages = 5\n[schedule]\n{line}\n", Path("collection.toml"))
    assert remedy in str(error.value)


def test_toml_s_own_false_and_time_of_day_are_understood():
    text = '[schedule]\nverify = false\nharvest = 03:30:00\ntimezone = "america/new york"'
    schedule = parse_settings(text, Path()).schedule
    assert (schedule.verify, schedule.harvest) == ("never", "daily at 03:30")
    assert schedule.timezone == "America/New_York"


def test_the_next_time_is_always_later_and_follows_the_clocks_changing():
    noon = datetime(2026, 3, 28, 12, tzinfo=UTC)
    assert Interval(6 * HOUR, noon).next_after(noon) == noon + 6 * HOUR
    assert Interval(6 * HOUR, noon).next_after(noon + 13 * HOUR) == noon + 18 * HOUR
    assert Cron("0 13 * * *", "Europe/Paris").next_after(noon) == noon + 23 * HOUR
