"""A recovery keeps to an archive's limits, and says why when the archive gives nothing."""

from collections import Counter
from itertools import count, pairwise

import pytest

from seedloft.sources.web_archives import client
from seedloft.stages.harvest import harvest
from support.blogs import Blog
from support.collections import column
from support.server import Reply
from support.web_archive import ARCHIVE, PARKED, WebArchive, said

HOME = "http://weir.example/"


@pytest.fixture
def archive(web):
    Blog(web, posts=8)
    archive = WebArchive(web, rows_a_page=4)
    archive.snapshot("2020-06")
    archive.take_down()
    return archive


def recover(collection, base=ARCHIVE):
    return harvest(collection, [HOME], recover_from=base)


def limit(archive, mark, after, **headers):
    """Answers 429 once, when `after` requests with `mark` have been served."""
    served = count()
    archive.interrupt = lambda url: mark in url and next(served) == after and Reply("Slow down", 429, headers)


@pytest.mark.parametrize(("mark", "after"), [("matchType", 2), ("/2020/", 5)], ids=["listing", "copies"])
def test_a_429_stops_the_run_and_the_next_one_repeats_nothing(collection, web, archive, mark, after):
    limit(archive, mark, after, **{"Retry-After": "1"})

    stopped = recover(collection)

    assert "archive.example asked for a pause (HTTP 429)" in stopped.failures[0]
    refused, first = web.hits[-1], len(web.hits)
    assert mark in refused.target
    assert column(collection, "SELECT stopped FROM blogs") in ([], ["archive.example gave no more copies"])
    assert not recover(collection).failures
    assert column(collection, "SELECT count(*) FROM blog_posts") == [8]
    again = [hit for hit in web.hits[first:] if hit.target.startswith(ARCHIVE)]
    assert again[0].at - refused.at >= 1
    assert Counter(web.asked[:first]).keys() & {hit.target for hit in again} <= {
        refused.target,
        f"{ARCHIVE}/20200601120000id_/{HOME}",  # it was looked at to choose the period, and not stored then
    }


def test_a_long_pause_holds_for_the_next_run(collection, web, archive):
    limit(archive, "/2020/", 0, **{"Retry-After": "3600"})
    recover(collection)
    web.hits.clear()

    outcome = recover(collection)

    assert "has asked for a pause" in outcome.failures[0]
    assert not archive.queries and not archive.copies_asked


def test_a_ban_stops_the_run_but_an_excluded_post_is_a_gap(collection, archive):
    served = count()
    archive.interrupt = lambda url: "id_/" in url and next(served) >= 7 and Reply("Forbidden", 403)
    assert "has begun to refuse every request" in recover(collection).failures[0]

    archive.interrupt, archive.excluded = lambda _url: None, ["note-river-0"]
    assert not recover(collection).failures
    assert column(collection, "SELECT count(*) FROM blog_posts") == [7]
    (reason,) = column(collection, "SELECT reason FROM gaps WHERE url LIKE '%note-river-0%'")
    assert "archive.example has excluded it" in reason


def test_an_archived_429_is_no_request_to_stop(collection, archive):
    archive.captures.clear()
    archive.add(HOME, "2020", Blog(archive.web).listing([]) + '<img src="http://pictures.example/a.png">')
    archive.take_down()
    archive.add("http://pictures.example/a.png", "2020", Reply("Slow down", 429))
    archive.add("http://pictures.example/a.png", "2015", Reply(b"png", content_type="image/png"))

    assert "stopped" not in said(recover(collection))
    assert column(collection, "SELECT year(fetched_at) FROM captures WHERE url LIKE '%.png'") == [2015]


def test_the_wayback_machines_pace_holds_with_no_delay(collection, web, monkeypatch):
    monkeypatch.setattr(client, "SECONDS_BETWEEN_QUERIES", 0.4)
    Blog(web, posts=3)
    archive = WebArchive(
        web, "http://web.archive.org/web", cdx="http://web.archive.org/cdx/search/cdx", rows_a_page=3
    )
    archive.snapshot("2020-06")
    archive.take_down()

    assert not harvest(
        collection, [f"http://web.archive.org/web/2020*/{HOME}"], recover_from=archive.base
    ).failures

    for mark, pause in (("/cdx/", 0.4), ("id_/", client.SECONDS_BETWEEN_COPIES)):
        times = [hit.at for hit in web.hits if mark in hit.target]
        assert len(times) > 2 and min(later - earlier for earlier, later in pairwise(times)) >= pause


def test_a_list_that_is_cut_with_no_resume_key_is_asked_for_whole(collection, web, archive, monkeypatch):
    monkeypatch.setattr(client, "_ROWS_A_PAGE", 3)
    archive.rows_a_page, archive.gives_resume_keys = 1000, False

    recover(collection)

    assert column(collection, "SELECT count(*) FROM blog_posts") == [8]


def test_a_list_that_is_cut_with_no_sign_does_not_pass_for_whole(collection, archive):
    archive.rows_a_page, archive.gives_resume_keys = 100, False
    for number in range(95):
        archive.add(f"{HOME}0/{number}.png", "2020-06", Reply(b"png", content_type="image/png"))

    assert "may be cut short after 100 URLs" in said(recover(collection))

    assert column(collection, "SELECT count(*) FROM blog_posts") == [8]


def test_numbered_pages_are_all_read(collection, archive):
    archive.gives_resume_keys, archive.numbers_pages = False, True

    recover(collection)

    assert column(collection, "SELECT count(*) FROM blog_posts WHERE 'archive' IN routes") == [8]


@pytest.mark.usefixtures("no_retry_pauses")
def test_each_reason_for_recovering_nothing_is_named(collection, web, archive):
    def failure(base=ARCHIVE):
        (said,) = recover(collection, base).failures
        return said

    assert "there is no CDX API at http://archive.example/wrong/cdx (HTTP 404)" in failure(
        "http://archive.example/wrong"
    )
    archive.interrupt = lambda _url: Reply("<title>Welcome</title>")
    assert "something other than a list of copies. Check --recover-from" in failure()
    archive.interrupt = lambda _url: Reply("Gateway timeout", 504)
    assert "fails to list its copies (HTTP 504)" in failure()
    archive.interrupt, archive.excluded = lambda _url: None, ["weir.example"]
    assert "archive.example has excluded it" in failure()
    archive.excluded, archive.captures = [], []
    assert "archive.example has no copy of it" in failure()
    archive.add(HOME, "2022", PARKED)
    assert "show only a parked domain" in failure()
    assert not column(collection, "FROM fetches")
