import asyncio
import threading
from itertools import pairwise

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


def test_crawl_delay_holds_unless_a_delay_is_given(site, fetch, monkeypatch):
    monkeypatch.setattr("seedloft.fetch.client.DEFAULT_DELAY", 0.01)
    site.pages["/robots.txt"] = "User-agent: *\nCrawl-delay: 0.3"
    fetch(f"{site.origin}/a", delay=None)
    assert gaps(site.hits)[0] >= 0.3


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


def test_a_robots_error_page_is_not_permission(site, fetch, monkeypatch):
    monkeypatch.setattr("seedloft.fetch.client._FIRST_RETRY_PAUSE", 0)
    site.pages |= {"/robots.txt": Reply("<h1>Busy</h1>", 503), "/a": "hello"}
    assert "HTTP 503" in fetch(f"{site.origin}/a").problem
    assert set(site.asked) == {"/robots.txt"}
    del site.pages["/robots.txt"]
    assert fetch(f"{site.origin}/a", reuse=if_settled).ok


def test_retry_after_is_waited_out(site, fetch):
    replies = iter([Reply(status=429, headers={"Retry-After": "0.4"}), "hello"])
    site.pages["/a"] = lambda handler: next(replies)
    assert fetch(f"{site.origin}/a").body() == b"hello"
    assert gaps(site.hits)[-1] >= 0.4


def test_a_long_retry_after_ends_the_visit_to_that_host(site, fetch):
    site.pages["/a"] = Reply(status=429, headers={"Retry-After": "3600"})
    first, second = fetch(f"{site.origin}/a", f"{site.origin}/b")
    assert (first.status, second.failure) == (429, "backoff")
    assert site.asked == ["/robots.txt", "/a"]


def test_a_host_that_keeps_failing_is_given_up(site, fetch, monkeypatch):
    monkeypatch.setattr("seedloft.fetch.client._FIRST_RETRY_PAUSE", 0)
    site.pages = {f"/{n}": Reply(status=503) for n in range(5)}
    responses = fetch(*(f"{site.origin}/{n}" for n in range(5)))
    assert [response.failure or response.status for response in responses] == [
        503,
        503,
        503,
        "backoff",
        "backoff",
    ]


def test_a_url_is_requested_once_in_a_run(site, run):
    site.pages |= {"/a": redirect("/c"), "/b": redirect("/c#part"), "/c": "meet"}
    responses = run(lambda fetcher: asyncio.gather(*(fetcher.get(f"{site.origin}/{name}") for name in "abc")))
    assert [response.body() for response in responses] == [b"meet"] * 3
    assert sorted(site.asked) == ["/a", "/b", "/c", "/robots.txt"]


def test_failures_are_named(site, fetch):
    site.pages |= {"/a": redirect("/b"), "/b": redirect("/a"), "/file": redirect("file:///notes.txt")}
    loop, file = fetch(f"{site.origin}/a", f"{site.origin}/file")
    site.pages["/slow"] = lambda handler: handler.rfile.read() or None  # silent until the client hangs up
    slow = fetch(f"{site.origin}/slow", timeout=0.1)
    assert (loop.failure, slow.failure, file.problem) == ("redirect-loop", "timeout", "HTTP 301")


def test_work_can_start_from_a_notebooks_running_loop():
    async def cell():
        return run_to_end(asyncio.sleep(0, "done"))

    assert asyncio.run(cell()) == "done"


def test_a_long_retry_after_holds_in_later_runs(site, fetch):
    site.pages["/a"] = Reply(status=503, headers={"Retry-After": "3600"})
    responses = [fetch(f"{site.origin}/a") for _ in range(3)]
    assert [response.failure for response in responses] == [None, "backoff", "backoff"]
    assert site.asked == ["/robots.txt", "/a"]


def test_the_pace_comes_back_by_steps_after_a_fault(site, fetch):
    replies = iter([Reply(status=503), "hello"])
    site.pages["/a"] = lambda handler: next(replies)
    fetch(f"{site.origin}/a", f"{site.origin}/b")
    assert gaps(site.hits)[-1] >= 0.125
