"""Blogs on one hosting platform share a pace. Only least times are asserted."""

import asyncio
import threading
import time

import pytest

from seedloft.archive.http_messages import Request
from seedloft.core.settings import FetchSettings
from seedloft.fetch.client import Client, all_of, run_to_end
from seedloft.fetch.hosting import Pace, platform_named
from seedloft.fetch.transport import Transport
from support.server import Reply

BLOGS = [f"http://blog{n}.platform.example/" for n in range(6)]


@pytest.fixture
def ask(web, tmp_path):
    """Each list of URLs goes to a client of its own, as to a worker. Returns the exchanges."""

    def ask(*shares, delay):
        exchanges = []

        async def work(urls):
            client = Client(FetchSettings(delay=delay), tmp_path)
            exchanges.extend(await asyncio.gather(*(client.request(Request(url)) for url in urls)))
            await client.close()

        run_to_end(all_of(map(work, shares)))
        return exchanges

    return ask


@pytest.mark.parametrize(
    ("one", "other", "is_shared"),
    [
        ("a.blogspot.com", "www.b.blogspot.com", True),
        ("a.blogspot.com", "b.blogspot.co.uk", True),
        ("a.wordpress.com", "b.files.wordpress.com", True),
        ("a.substack.com", "substack.com", True),
        ("a.github.io", "b.github.io", True),
        ("a.co.uk", "b.co.uk", False),
        ("weir.com", "weir.org", False),
        ("a.example", "b.example", False),
        ("192.0.2.1", "198.51.2.1", False),
        ("[2001:db8::1]", "[2001:db8::2]", False),
    ],
)
def test_platforms_by_name(one, other, is_shared):
    assert (platform_named(f"http://{one}/") == platform_named(f"https://{other}/")) == is_shared


def test_workers_share_a_platforms_pace(web, ask):
    began = time.monotonic()
    ask(BLOGS[:3], BLOGS[3:], delay=0.25)
    assert len(web.hits) == 6
    assert all(hit.at - began >= 0.05 * n for n, hit in enumerate(web.hits))


def test_blogs_with_domains_of_their_own_share_their_servers_pace(web, ask, monkeypatch):
    monkeypatch.setattr(Transport, "address_of", lambda self, url: asyncio.sleep(0, "192.0.2.1"))
    began = time.monotonic()
    ask([f"http://blog{n}.example/" for n in range(5)], delay=0.25)
    assert web.hits[-1].at - began >= 0.2


def test_a_servers_address_is_looked_up_with_no_request(tmp_path):
    async def look_up():
        transport = Transport(connections=1, timeout=30, allowed_hosts=(), scratch=tmp_path)
        address = await transport.address_of("http://blog.localhost/")
        await transport.close()
        return address

    assert run_to_end(look_up()) == "127.0.0.1"


def test_a_silent_blog_holds_up_no_other(web, ask):
    together = threading.Barrier(3, timeout=20)
    web.fallback = lambda handler: f"arrived {together.wait()}"
    ask(BLOGS[:3], delay=0.05)
    assert not together.broken


@pytest.mark.parametrize("limited", [BLOGS[0], "http://own-domain.example/"])
def test_a_429_pauses_the_whole_platform_even_with_no_delay(web, ask, limited, monkeypatch):
    monkeypatch.setattr("seedloft.fetch.client.ATTEMPTS", 1)
    monkeypatch.setattr(
        "seedloft.fetch.hosting._PLATFORM_HEADERS", {"platform.example": ("X-Host", "Platform")}
    )
    web.pages[limited] = Reply(status=429, headers={"Retry-After": "0.6", "X-Host": "Platform 2"})
    ask([limited], delay=0)
    ask([BLOGS[1], "http://elsewhere.example/"], delay=0)
    assert web.asked == [limited, "http://elsewhere.example/", BLOGS[1]]
    assert web.hits[2].at - web.hits[0].at >= 0.6


def test_it_takes_two_blogs_to_close_a_platform(web, ask):
    web.fallback = Reply(status=429, headers={"Retry-After": "3600"})
    failures = [ask([url], delay=0)[0].failure for url in BLOGS[:4]]
    assert (failures, web.asked) == ([None, None, "backoff", "backoff"], BLOGS[:2])


def test_one_blogs_429s_slow_a_platform_once_and_many_blogs_close_it():
    one = many = Pace()
    for now in range(1, 10):
        one = one.after_429("a", now - 0.5, now, 0.2, 0)
        many = many.after_429(f"b{now}", now - 0.5, now, 0.2, 0)
    assert (one.slowed_gap, one.closed_until) == (0.5, 0)
    assert many.closed_until > 600
    for now in range(10, 30):
        one = one.after_start("c", now)
    assert one.wait("c", 0.2, 29) == pytest.approx(0.2)
