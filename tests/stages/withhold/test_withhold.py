"""Takedowns and embargoes."""

from datetime import UTC, date, datetime, timedelta

import pytest

from seedloft.core.errors import UsageError
from seedloft.core.privacy.withholding import Withheld, target_of
from seedloft.core.urls.identity import page_key
from seedloft.curate.exports import seed_rows
from seedloft.stages.withhold import withhold, withholdings
from support.collections import column, share
from support.stages.withhold import OPEN, SECRET, urls

COVERS = [
    ("page", "http://a.example/x", "https://www.a.example/x/?utm_source=y", True),
    ("page", "http://a.example/x", "http://a.example/x/y", False),
    ("page", "http://a.example/?p=1", "http://a.example/?p=12", False),
    ("page", "http://a.example/x", "https://archive.example/web/2020id_/http://www.a.example/x/", True),
    ("page", "http://a.example/x", "https://archive.example/web/2020/http://a.example/x/y", False),
    ("site", "http://a.example/", "https://archive.example/20200101000000/https://b.a.example/x", True),
    ("page", "http://a.example/x", "https://archive.example/2020.01.01-1200/https://a.example/x", True),
    ("page", "http://a.example/x", "https://archive.example/web/20200101000000/a.example/x/", True),
    ("page", "http://a.example/x", "https://proxy.example/?q=https%3A%2F%2Fa.example%2Fx%2F&z=1", True),
    ("page", "http://a.example/x.html", "http://a.example/x.html?showComment=1588", True),
    ("page", "http://a.example/?p=1", "http://a.example/?p=1&cpage=2&replytocom=7", True),
    ("page", "http://a.example/x", "http://a.example/x/comment-page-1/?replytocom=7", True),
    ("page", "http://a.example/x", "http://a.example/x/amp/", True),
    ("page", "http://a.example/the-flood", "http://a.example/the-flood/2/", True),
    ("page", "http://a.example/2020/05/flood", "http://a.example/2020/05/flood/2/", True),
    ("page", "http://a.example/2020/05", "http://a.example/2020/05/12/", False),
    ("page", "http://a.example/node", "http://a.example/node/12", False),
    ("page", "http://a.example/", "http://a.example/feed/", False),
    ("page", "http://a.example/x", "http://a.example/x?id=2", False),
    ("prefix", "http://a.example/x/", "http://a.example/x", True),
    ("prefix", "http://a.example/x", "http://m.a.example/x/y?z=1", True),
    ("prefix", "http://a.example/x", "http://a.example/xy", False),
    ("prefix", "http://a.example/", "http://b.a.example/", False),
    ("site", "http://www.a.example/x", "http://b.a.example:8080/y", True),
    ("site", "http://a.example/", "http://aa.example/a.example", False),
    ("site", "http://b.a.example/", "http://a.example/", False),
    ("site", "http://a.example:81/", "http://a.example:82/", False),
]


def test_python_and_sql_agree_on_what_is_covered(collection):
    for extent, named, url, expected in COVERS:
        target = target_of(named, extent)
        in_sql = column(collection, "SELECT covers(?, ?, ?)", extent, target, page_key(url))[0]
        assert (url in Withheld([(extent, target)]), in_sql) == (expected, expected), (extent, named, url)


def test_an_embargo_ends_on_its_day(collection):
    share(collection, SECRET, OPEN)
    today = datetime.now(UTC).date()
    withhold(collection, [SECRET], until=(end := today + timedelta(days=9)), reason="A trial", curator="Ana")
    assert urls(seed_rows(collection)) == [OPEN]
    assert [(row["until"], row["reason"], row["curator"]) for row in withholdings(collection)] == [
        (str(end), "A trial", "Ana")
    ]
    log = collection / "decisions.jsonl"
    log.write_text(log.read_text().replace(str(end), str(today)))
    assert (urls(seed_rows(collection)), withholdings(collection)) == ([OPEN, SECRET], [])


@pytest.mark.parametrize(
    ("url", "options", "words"),
    [
        (SECRET, {"reason": " "}, "Say why"),
        (SECRET, {"until": "3/4/2040"}, "not a date"),
        (SECRET, {"until": date(2020, 1, 1)}, "over already"),
        ("*.secret.example", {}, "--site"),
    ],
)
def test_mistakes_are_refused(tmp_path, url, options, words):
    with pytest.raises(UsageError, match=words):
        withhold(tmp_path, [url], **{"reason": "Asked", **options})
