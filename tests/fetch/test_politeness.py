import asyncio
import threading
import time
from datetime import UTC, datetime
from itertools import pairwise

import pytest

from seedloft.archive.http_messages import HttpHeaders
from seedloft.archive.rate_limits import pause_asked, retry_after
from seedloft.fetch.client import each_by_host, run_to_end
from seedloft.fetch.fetcher import if_settled
from support.collections import sql
from support.server import Reply, redirect


def gaps(hits):
    return [later.at - earlier.at for earlier, later in pairwise(hits)]


def test_one_host_is_asked_at_its_pace(site, run):
    run(lambda fetcher: asyncio.gather(*(fetcher.get(f"{site.origin}/{n}") for n in range(3))), delay=0.1)
    assert len(site.hits) == 4
    assert min(gaps(site.hits)) >= 0.1


def test_hosts_are_asked_side_by_side(web, run):
    all_waiting = threading.Barrier(5, timeout=10)
    urls = [f"http://host{n}.example/" for n in range(5)]
    web.pages = dict.fromkeys(urls, lambda handler: f"arrived {all_waiting.wait()}")
    run(lambda fetcher: each_by_host(urls, str, fetcher.get))
    assert not all_waiting.broken
    assert set(urls) <= set(web.asked)


def test_crawl_delay_holds_unless_a_delay_is_given(site, fetch):
    site.pages["/robots.txt"] = "User-agent: *\nCrawl-delay: 1.3"
    fetch(f"{site.origin}/a", delay=None)
    assert gaps(site.hits)[0] >= 1.3


def test_robots_rules_are_obeyed_on_every_hop(site, fetch, collection):
    site.pages["/robots.txt"] = "User-agent: *\nDisallow: /\n\nUser-agent: seedloft\nDisallow: /private"
    site.pages |= {"/open": "hello", "/door": redirect("/private/a")}
    for _ in range(2):
        allowed, refused = fetch(f"{site.origin}/open", f"{site.origin}/door")
    assert (allowed.ok, refused.failure) == (True, "robots")
    assert "/private/a" not in site.asked
    assert site.asked.count("/robots.txt") == 1
    assert sql(collection, "SELECT url, failure FROM fetch_failures") == [
        (f"{site.origin}/private/a", "robots")
    ]


def test_a_robots_error_page_is_not_permission(site, fetch):
    site.pages |= {"/robots.txt": Reply("<h1>Busy</h1>", 503), "/a": "hello"}
    assert "HTTP 503" in fetch(f"{site.origin}/a").problem
    assert set(site.asked) == {"/robots.txt"}
    del site.pages["/robots.txt"]
    assert fetch(f"{site.origin}/a", reuse=if_settled).ok


def test_retry_after_is_waited_out(site, fetch):
    replies = iter([Reply(status=429, headers={"Retry-After": "1"}), "hello"])
    site.pages["/a"] = lambda handler: next(replies)
    assert fetch(f"{site.origin}/a").body() == b"hello"
    assert gaps(site.hits)[-1] >= 1


def test_a_long_retry_after_ends_the_visit_to_that_host(site, fetch):
    site.pages["/a"] = Reply(status=429, headers={"Retry-After": "3600"})
    first, second = fetch(f"{site.origin}/a", f"{site.origin}/b")
    assert (first.status, second.failure) == (429, "backoff")
    assert site.asked == ["/robots.txt", "/a"]


def test_a_host_that_keeps_failing_is_given_up(site, fetch, monkeypatch):
    monkeypatch.setattr("seedloft.fetch.client._FIRST_RETRY_PAUSE", 0)
    site.pages = {f"/{n}": Reply(status=503) for n in range(5)}
    answers = fetch(*(f"{site.origin}/{n}" for n in range(5)))
    assert [answer.failure or answer.status for answer in answers] == [503, 503, 503, "backoff", "backoff"]


@pytest.mark.parametrize(
    ("header", "seconds"),
    [
        ("7", 7),
        ("Fri, 01 Jan 2021 00:01:00 GMT", 60),
        ("soon", 0),
        ("Fri, 31 Dec 99999999999999999999 23:59:59 GMT", 0),
        ("²", 0),
        (None, 0),
    ],
)
def test_retry_after_in_either_form(header, seconds):
    assert retry_after(header, datetime(2021, 1, 1, tzinfo=UTC)) == seconds


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ("X-Ratelimit-Remaining: 0.0\nX-Ratelimit-Reset: 30", 30),
        ("X-RateLimit-Remaining: 0\nX-RateLimit-Reset: 2021-01-01T00:00:45.000Z", 45),
        ("RateLimit-Remaining: 0\nRateLimit-Reset: 1609459260", 60),
        ("X-RateLimit-Remaining: 0\nX-RateLimit-Reset: 1609459220000", 20),
        ("X-RateLimit-Remaining: 5\nX-RateLimit-Reset: 30", 0),
        ("X-RateLimit-Remaining: 0\nX-RateLimit-Reset: nan", 0),
    ],
)
def test_a_spent_allowance_is_waited_out(headers, seconds):
    head = HttpHeaders(f"HTTP/1.1 200 OK\n{headers}\n\n".encode())
    assert pause_asked(head, datetime(2021, 1, 1, tzinfo=UTC), is_busy=False) == seconds


def test_an_address_is_requested_once_in_a_run(site, run):
    site.pages |= {"/a": redirect("/c"), "/b": redirect("/c#part"), "/c": "meet"}
    answers = run(lambda fetcher: asyncio.gather(*(fetcher.get(f"{site.origin}/{name}") for name in "abc")))
    assert [answer.body() for answer in answers] == [b"meet"] * 3
    assert sorted(site.asked) == ["/a", "/b", "/c", "/robots.txt"]


def test_failures_are_named(site, fetch):
    site.pages |= {"/a": redirect("/b"), "/b": redirect("/a"), "/file": redirect("file:///notes.txt")}
    site.pages["/slow"] = lambda handler: time.sleep(1)
    loop, slow, file = fetch(*(f"{site.origin}/{name}" for name in ("a", "slow", "file")), timeout=0.5)
    assert (loop.failure, slow.failure, file.problem) == ("redirect-loop", "timeout", "HTTP 301")


def test_work_can_start_from_a_notebooks_running_loop():
    async def cell():
        return run_to_end(asyncio.sleep(0, "done"))

    assert asyncio.run(cell()) == "done"


def test_a_long_retry_after_holds_in_later_runs(site, fetch):
    site.pages["/a"] = Reply(status=503, headers={"Retry-After": "3600"})
    answers = [fetch(f"{site.origin}/a") for _ in range(3)]
    assert [answer.failure for answer in answers] == [None, "backoff", "backoff"]
    assert site.asked == ["/robots.txt", "/a"]


def test_the_pace_comes_back_by_steps_after_a_fault(site, fetch):
    replies = iter([Reply(status=503), "hello"])
    site.pages["/a"] = lambda handler: next(replies)
    fetch(f"{site.origin}/a", f"{site.origin}/b")
    assert gaps(site.hits)[-1] >= 0.125
