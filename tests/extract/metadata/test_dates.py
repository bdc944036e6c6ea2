from datetime import UTC, datetime, timedelta, timezone
from email.utils import format_datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from seedloft.extract.metadata.dates import parse_date


@pytest.mark.parametrize(
    ("text", "language", "date"),
    [
        ("2022-01-01T00:30:00.123+0900", None, "2022-01-01T00:30:00+09:00"),
        ("2022-01-01T00:30Z", None, "2022-01-01T00:30:00+00:00"),
        ("20220101T003000Z", None, "2022-01-01T00:30:00+00:00"),
        ("1600000000", None, "2020-09-13T12:26:40+00:00"),
        ("Wed, 17 Mar 21 09:30 EST", None, "2021-03-17T09:30:00-05:00"),
        ("Wed Mar 17 09:30:00 +0100 2021", None, "2021-03-17T09:30:00+01:00"),
        ("Posted on March 2nd, 2015 at 12:05 a.m. by Ada", None, "2015-03-02T00:05:00"),
        ("Sept. 5, 2015 · 4 min read", None, "2015-09-05"),
        ("3 comments | 5 May 2015", None, "2015-05-05"),
        ("mar. 5 avril 2016 à 14h30", "fr", "2016-04-05T14:30:00"),
        ("segunda-feira, 2 de abril de 2018", "pt-BR", "2018-04-02"),
        ("3. März 2011", "en", "2011-03-03"),
        ("4.3.2011", None, "2011-03-04"),
        ("25/03/2011", None, "2011-03-25"),
        ("17 марта 2021 г.", None, "2021-03-17"),
        ("5 listopada 2020", "pl", "2020-11-05"),
        ("5. listopada 2020.", "hr", "2020-10-05"),
        ("2020. március 5.", "hu", "2020-03-05"),
        ("2010年07月04日 18:38", None, "2010-07-04T18:38:00"),
        ("2021년 1월 3일 오후 2:05", None, "2021-01-03T14:05:00"),
        ("十一月 5, 2012", None, "2012-11-05"),
        ("5 tháng 3, 2020", "vi", "2020-03-05"),
        ("5 मार्च 2020", "hi", "2020-03-05"),
        ("٥ مارس ٢٠٢٠", "ar", "2020-03-05"),
        ("۱ فروردین ۱۴۰۴", "fa", "2025-03-21"),
        ("1398/11/22", "fa", "2020-02-11"),
        ("5 มีนาคม 2563", "th", "2020-03-05"),
    ],
)
def test_dates_are_as_precise_as_they_are_written(text, language, date):
    assert parse_date(text, None, language) == date


@pytest.mark.parametrize(
    "text",
    ["3 days ago", "yesterday 10:30", "March 2020", "March 5", "2021-02-30", "0001-01-01", "v1.2.10", ""],
)
def test_nothing_is_filled_in(text):
    assert parse_date(text) is None


@pytest.mark.parametrize(
    ("zone", "language", "offset"),
    [
        ("AEST", None, "+10:00"),
        ("NZST", None, "+12:00"),
        ("MEST", None, "+02:00"),
        ("Uhr MESZ", "de", "+02:00"),
        ("(SGT)", None, "+08:00"),
        ("ET", None, "-04:00"),
        ("US/Pacific", None, "-07:00"),
        ("Europe/Berlin", None, "+02:00"),
        ("America/Argentina/Buenos_Aires", None, "-03:00"),
        ("GMT+2", None, "+02:00"),
        ("UTC \N{MINUS SIGN}3:30", None, "-03:30"),
        ("GMT+0530 (IST)", None, "+05:30"),
        ("BST", None, "+01:00"),
        ("BST", "bn", "+06:00"),
        ("CST", None, "-06:00"),
        ("CST", "zh-CN", "+08:00"),
        ("IST", "en", ""),
        ("IST", "en-IN", "+05:30"),
        ("Mars/Olympus", None, ""),
        ("get it", None, ""),
        ("RSS", None, ""),
    ],
)
def test_a_named_zone_gives_an_offset_if_its_meaning_is_known(zone, language, offset):
    assert parse_date(f"24 Sep 2021 10:30 {zone}", None, language) == f"2021-09-24T10:30:00{offset}"


def test_capitals_after_a_time_may_be_the_month():
    assert parse_date("10:30 SEP 24, 2021") == "2021-09-24T10:30:00"


def test_an_ambiguous_date_needs_an_order():
    assert [parse_date("01/02/2003", order) for order in (None, "dmy", "mdy")] == [
        None,
        "2003-02-01",
        "2003-01-02",
    ]


@given(st.integers(0, 2**31), st.integers(-24, 28))
def test_feed_dates_keep_their_instant_and_offset(seconds, half_hours):
    moment = datetime.fromtimestamp(seconds, UTC).astimezone(timezone(timedelta(minutes=30 * half_hours)))
    assert parse_date(format_datetime(moment)) == parse_date(moment.isoformat()) == moment.isoformat()


@given(st.text("0123456789²٣ -/.:TZ+年月May", max_size=24), st.sampled_from([None, "dmy", "ymd"]))
def test_any_result_is_a_real_date(text, order):
    if found := parse_date(text, order):
        assert datetime.fromisoformat(found).year >= 1900


@pytest.mark.parametrize("language", ["xx", "../en", "", "zh-Hans"])
def test_english_month_names_are_read_whatever_language_is_declared(language):
    assert parse_date("5 March 2020", None, language) == "2020-03-05"
