"""RFC 9309, robots tags, and the setting that ignores both."""

from datetime import timedelta

import pytest

from seedloft.archive.http_messages import HttpHeaders
from seedloft.core.settings import FetchSettings
from seedloft.fetch.robots import PARSED_BYTES, Robots, RobotsExemptions, page_directives
from support.collections import records, sql
from support.server import Reply, redirect

CLOSED = "User-agent: *\nDisallow: /"


@pytest.mark.parametrize(
    ("rules", "allowed", "forbidden"),
    [
        (b"User-agent: SEEDLOFT/2.0\nDisallow: /a\nUser-agent: *\nDisallow: /b", "/b", "/a"),
        (
            b"User-agent: Seed\nUser-agent: Seedloft-News\nDisallow: /a\nUser-agent: *\nDisallow: /b",
            "/a",
            "/b",
        ),
        (
            b"User-agent: seedloft\nAllow: /a/b\nUser-agent: x\nAllow: /\nUser-agent: seedloft\nDisallow: /a",
            "/a/b",
            "/a/c",
        ),
        (
            b"User-agent: x\n\nUser-agent: seedloft # us\nUser-agent: y\nSitemap: /s\nDisallow: /a",
            "/A",
            "/ab",
        ),
        (
            b"Disallow: /a\nUser-agent: seedloft\nDisallow:\nDisallow: /b\nUser-agent: *\nDisallow: /",
            "/a",
            "/b",
        ),
        (b"User-agent: *\nDisallow: /a\nAllow: /a\nDisallow: /a/b", "/a", "/a/b"),
        (b"User-agent: *\nDisallow: /\nAllow: /index.html # alone", "/index.html", "/"),
        (b"User-agent: *\nDisallow: /a\nAllow: /a/index.html", "/b/", "/a/"),
        (b"User-agent: *\nDisallow: /*.gif$", "/a.gif?b", "/b/a.gif"),
        (b"User-agent: *\nDisallow: /", "/robots.txt", "/"),
        (b"\xef\xbb\xbfUser-agent: *\rDisallow: /a?b=\r", "/a", "/a?b=1"),
        ("User-agent: *\nDisallow: /ツ".encode(), "/%E3%83%85", "/%e3%83%84"),
        (b"User-agent: *\nDisallow: /caf\xe9", "/cafe", "/caf%E9"),
        (b"User-agent: *\nDisallow: /%62%61%7A\nDisallow: /a%2Fb", "/a/b", "/baz"),
        (b"User-agent: *\nDisallow: /a-%2A", "/a-b", "/a-*"),
        pytest.param(
            b"User-agent: *\n".ljust(PARSED_BYTES - 25, b"#") + b"\nDisallow: /a\nDisallow: /long",
            "/b",
            "/a",
            id="cut",
        ),
    ],
)
def test_rules(rules, allowed, forbidden):
    robots = Robots.parse(rules)
    assert not robots.refusal(f"http://a.example{allowed}")
    assert robots.refusal(f"http://a.example{forbidden}")


def test_what_each_response_for_robots_txt_permits(web, fetch):
    wait = {"Retry-After": "999"}
    responses = {
        "forbidden": (Reply(CLOSED, 403), None),
        "broken": (Reply(status=500), "backoff"),
        "busy": (Reply(status=429, headers=wait), "backoff"),
        "looping": (redirect("/robots.txt"), None),
        "moved": (redirect("http://other.example/1"), "robots"),
    }
    web.pages = {f"http://{name}.example/robots.txt": reply for name, (reply, _) in responses.items()}
    web.pages |= {f"http://other.example/{n}": redirect(f"/{n + 1}") for n in range(1, 5)}
    web.pages["http://other.example/5"] = CLOSED
    *got, other = fetch(*(f"http://{name}.example/a" for name in (*responses, "other")))
    assert [response.failure for response in got] == [failure for _, failure in responses.values()]
    assert not other.failure


def test_rules_expire_during_a_long_run_unless_they_are_out_of_reach(site, run, monkeypatch):
    monkeypatch.setattr("seedloft.fetch.live._ROBOTS_LIFETIME", timedelta(0))
    replies = iter(["", "User-agent: *\nDisallow: /b", Reply(status=500), Reply(status=500)])
    site.pages["/robots.txt"] = lambda handler: next(replies)

    async def in_turn(fetcher):
        return [(await fetcher.get(f"{site.origin}/{name}")).failure for name in ("b1", "b2", "b3", "c")]

    assert run(in_turn) == [None, "robots", "robots", None]


@pytest.mark.parametrize(
    ("headers", "html", "to_all", "to_us"),
    [
        ("", '<META content="noindex, NOFOLLOW" name=Robots>', "nofollow", ""),
        (
            "",
            "<meta name='robots' content='none'><meta name=seedloft content=noarchive>",
            "nofollow",
            "noarchive",
        ),
        (
            "",
            '<meta name="robots" content="max-image-preview: none"><meta name=otherbot content=none>',
            "",
            "",
        ),
        (
            "",
            "<!-- <meta name=robots content=none> --><script>'<meta name=robots content=none>'</script>",
            "",
            "",
        ),
        ("X-Robots-Tag: otherbot: noindex, nofollow\nx-robots-tag: noarchive\n", "", "noarchive", ""),
        ("X-Robots-Tag: max-snippet: 9, nofollow, Seedloft: noarchive\n", "", "nofollow", "noarchive"),
        ("X-Robots-Tag: unavailable_after: Fri, 25 Jun 2010 15:00:00 GMT, nofollow\n", "", "nofollow", ""),
    ],
)
def test_robots_tags(headers, html, to_all, to_us):
    head = HttpHeaders(f"HTTP/1.1 200 OK\n{headers}\n".encode())
    assert page_directives(head, html.encode()) == (set(to_all.split()), set(to_us.split()))


def test_ignoring_robots_is_recorded_in_the_warc(site, fetch, collection):
    site.pages["/robots.txt"] = "User-agent: *\nDisallow: /a"
    site.pages |= {"/a": "hidden", "/b": Reply("private", headers={"X-Robots-Tag": "seedloft: noarchive"})}
    urls = f"{site.origin}/a", f"{site.origin}/b"
    assert [response.failure for response in fetch(*urls)] == ["robots", "noarchive"]
    assert not [block for _, block in records(collection) if b"private" in block]
    assert [response.body() for response in fetch(*urls, ignore_robots=True)] == [b"hidden", b"private"]
    ((name, tags),) = sql(collection, "SELECT warc_file, robots FROM captures WHERE url = ?", urls[1])
    policies = {
        head["WARC-Filename"] == name: block for head, block in records(collection) if "WARC-Filename" in head
    }
    assert (b"robots: ignore" in policies[True], b"robots: obey" in policies[False]) == (True, True)
    assert tags == "noarchive"


@pytest.mark.parametrize(
    ("site", "covered", "not_covered"),
    [
        ("Example.org", "http://www.example.org/a?b", "https://shop.example.org/"),
        (" https://www.example.org/ ", "http://example.org/", "https://example.org.uk/"),
        ("example.org/blog", "https://example.org/blog/post", "https://example.org/blog-archive/"),
        ("http://example.org/blog/", "https://example.org/blog?p=1", "https://example.org/"),
    ],
)
def test_permission_covers_one_site_however_it_is_typed(site, covered, not_covered):
    exempt = RobotsExemptions(FetchSettings(ignore_robots_on=site))
    assert (covered in exempt, not_covered in exempt) == (True, False)


@pytest.mark.parametrize("site", ["", "my blog", "*.example.org", "a.org, b.org", "ftp://example.org"])
def test_permission_must_name_one_site(site):
    with pytest.raises(ValueError, match="is not one site"):
        FetchSettings(ignore_robots_on=[site])


def test_permission_lifts_an_earlier_refusal_on_that_site_alone(web, fetch, collection):
    urls = "http://a.example/post", "http://b.example/post"
    web.pages |= {"http://a.example/robots.txt": CLOSED, "http://b.example/robots.txt": CLOSED}
    web.fallback = "post"
    assert [response.failure for response in fetch(*urls)] == ["robots", "robots"]
    again = fetch(*urls, reuse=lambda _history: True, ignore_robots_on=["a.example"])
    assert [response.failure for response in again] == [None, "robots"]
    assert any(b"robots: ignore on https://a.example/ and" in block for _, block in records(collection))
