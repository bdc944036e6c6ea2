"""Cookies, logins and faulty certificates, as the server sees them and as the WARC records them."""

import gzip
from functools import partial

import pytest

from seedloft.archive.bounces import without_bounces
from seedloft.archive.http_messages import Request
from seedloft.archive.reader import read_fetches
from seedloft.core.errors import LocalError
from seedloft.core.folder import Folder
from seedloft.core.models.captures import Purpose
from seedloft.engine.job import Job, Plan, RunSettings, Split
from seedloft.engine.run import run_job
from seedloft.fetch.api import Api, ApiError
from seedloft.fetch.client import Client, run_to_end
from seedloft.fetch.fetcher import if_held
from seedloft.fetch.offline import OfflineFetcher
from seedloft.store.capture_index import histories
from support.certificates import Authority
from support.collections import column, records, sql
from support.fetching import get_each
from support.server import Reply, Site, redirect

PAGE, GATE = "http://blog.example/post", "http://blog.example/gate"
STYLE = "http://blog.example/style.css"


def setting(cookie, location):
    return Reply(status=302, headers={"Location": location, "Set-Cookie": cookie})


def needing(cookie, page, otherwise):
    return lambda request: page if cookie in request.headers.get("Cookie", "") else otherwise


async def hop_by_hop(fetcher, url):
    while url := (response := await fetcher.get(url, if_held, follow=lambda _url: False)).redirects_to:
        pass
    return response


async def at_once(fetcher, url):
    return await fetcher.get(url, if_held)


def fetches(collection):
    return [fetch for warc in sorted((collection / "warc").iterdir()) for fetch in read_fetches(warc)]


@pytest.fixture
def login(tmp_path):
    def login(host="blog.example"):
        lines = (f".{name}\tTRUE\t/\tFALSE\t0\tsession\tzebra77\n" for name in (host, "ads.example"))
        (tmp_path / "cookies.txt").write_text("".join(lines))
        return {"cookies": "../cookies.txt", "named": [host]}

    return login


@pytest.mark.parametrize("get", [at_once, hop_by_hop])
@pytest.mark.parametrize("bounce", [setting("ok=1", PAGE), redirect(GATE, 302)], ids=["itself", "gate"])
def test_a_bounce_for_a_cookie_ends_in_the_page(web, run, collection, get, bounce):
    web.pages |= {PAGE: needing("ok=1", "words", bounce), GATE: setting("ok=1", PAGE)}
    response = run(partial(get, url=PAGE))
    offline = OfflineFetcher(Folder(collection), histories(Folder(collection), [Purpose.TEACH]))
    for got in (response, run_to_end(offline.get(PAGE))):
        assert (got.url, got.body(), got.hops) == (PAGE, b"words", ())
    assert [fetch.status for fetch in without_bounces(fetches(collection)) if fetch.url == PAGE] == [200]


def test_a_later_run_has_no_cookie_and_goes_through_the_gate_again(web, run):
    web.pages |= {PAGE: needing("ok=1", "words", redirect(GATE, 302)), GATE: setting("ok=1", PAGE)}
    run(partial(at_once, url=PAGE))

    async def again(fetcher):
        await fetcher.get(PAGE, follow=lambda _url: False)
        return await at_once(fetcher, GATE)

    assert run(again).body() == b"words"
    assert web.asked.count(GATE) == 2


@pytest.mark.parametrize("get", [at_once, hop_by_hop])
def test_a_loop_ends_although_it_sets_cookies(web, run, get):
    web.pages |= {PAGE: redirect(GATE), GATE: lambda _request: setting(f"n={len(web.hits)}", PAGE)}
    assert run(partial(get, url=PAGE)).failure == "redirect-loop"
    assert web.asked.count(PAGE) == 3


def test_cookies_that_workers_got_serve_the_runs_next_job(web, collection):
    pages = [f"http://{name}.example/" for name in "ab"]
    web.pages |= {url: Reply(headers={"Set-Cookie": f"from={url}"}) for url in pages}
    settings = RunSettings(delay=0, workers=2, ignore_robots=True)

    def get_all(urls):
        plan = Plan(sizes=dict.fromkeys(urls, 1), task=lambda part: partial(get_each, part), extra_workers=1)
        run_job(Job(Folder(collection), Purpose.TEACH, Split(lambda _planning: plan), settings))

    get_all(pages)
    get_all([f"{url}picture" for url in pages])
    sent = {hit.target: hit.headers.get("Cookie") for hit in web.hits}
    assert sent == dict.fromkeys(pages) | {f"{url}picture": f"from={url}" for url in pages}


def test_a_login_is_marked_and_its_values_are_stored_nowhere(web, fetch, collection, login):
    packed = Reply(gzip.compress(b"<p>Hello zebra77 and okapi88"), headers={"Content-Encoding": "gzip"})
    web.pages |= {
        GATE: needing("zebra77", setting("session=okapi88; Path=/", "/post?sid=okapi88"), "Log in"),
        f"{PAGE}?*": needing("okapi88", packed, "Log in"),
        STYLE: Reply("/* okapi88 */", headers={"X-Echo": "okapi88"}, content_type="text/css"),
    }
    page, style, _, out = fetch(GATE, STYLE, "http://ads.example/", "http://blog.example/logout", **login())
    assert (page.body(), style.body()) == (b"<p>Hello xxxxxxx and xxxxxxx", b"/* xxxxxxx */")
    assert out.failure and not [url for url in web.asked if "logout" in url]
    assert not [hit for hit in web.hits if "ads." in hit.target and "Cookie" in hit.headers]
    stored = repr([records(collection), sql(collection, "FROM fetches")])
    assert "zebra" not in stored and "okapi" not in stored
    assert {(fetch.url.split("/")[2], fetch.restricted) for fetch in fetches(collection)} == {
        ("blog.example", True),
        ("ads.example", None),
    }


def test_captures_with_and_without_the_login_never_stand_for_each_other(web, fetch, collection, login):
    web.etags, dated = False, {"Last-Modified": "Fri, 25 Jun 2010 15:00:00 GMT"}
    web.pages[PAGE] = needing("zebra77", Reply("whole", headers=dated), Reply("teaser", headers=dated))
    web.pages |= {STYLE: "same", GATE: "same"}
    fetch(PAGE, STYLE)
    page, style, _ = fetch(PAGE, STYLE, GATE, reuse=if_held, **login())
    assert (page.body(), page.record.restricted, style.record.restricted) == (b"whole", True, None)
    assert fetch(PAGE, reuse=if_held, **login()).record == page.record
    page, gate = fetch(PAGE, GATE, reuse=if_held)
    assert (page.body(), gate.record.restricted) == (b"teaser", None)
    assert not [hit for hit in web.hits if "If-Modified-Since" in hit.headers]
    assert column(collection, "SELECT restricted FROM fetches WHERE record_type = 'revisit'") == [True]


@pytest.mark.parametrize("host", ["expired.example", "misnamed.example"])
def test_a_faulty_certificate_is_recorded_and_gets_no_key(secure_web, run, collection, login, host):
    secure_web.fallback = Reply("public", headers={"Set-Cookie": "planted=1"})
    keys = {
        "Authorization": "Bearer 1",
        "Cookie": "a=1",
        "X-Key": "1",
        "Referer": "https://a.example/?apikey=1",
    }

    async def visit(fetcher):
        pages = [await fetcher.send(Request(f"https://{host}/{n}", headers=keys)) for n in range(3)]
        assert secure_web.authority.handshakes == [host] * 2
        assert all(hit.headers.keys().isdisjoint(keys) for hit in secure_web.hits)
        assert (await fetcher.get(f"https://{host}/?access_token=1a2b")).failure == "tls"
        await fetcher.get(f"http://{host}/")
        return pages

    for page in run(visit, ignore_robots=True, **login(host)):
        assert (page.body(), page.record.restricted) == (b"public", None)
        assert ("expired" if "expired" in host else "name") in page.record.certificate_fault
    assert secure_web.hits[-1].headers["Cookie"] == "session=zebra77"
    assert not [url for url in secure_web.asked if "token" in url]
    assert [bool(fetch.certificate_fault) for fetch in fetches(collection)] == [True] * 4 + [False]


def test_an_api_call_needs_a_trusted_certificate(secure_web, tmp_path):
    async def call():
        client = Client(RunSettings(delay=0), tmp_path)
        try:
            await Api(client).call("https://expired.example/api")
        finally:
            await client.close()

    with pytest.raises(ApiError, match="expired"):
        run_to_end(call())
    assert not secure_web.hits


def test_an_https_proxy_needs_a_trusted_certificate(fetch, tmp_path, monkeypatch, no_retry_pauses):
    proxy = Site()
    proxy.socket = Authority(tmp_path).context("localhost").wrap_socket(proxy.socket, server_side=True)
    monkeypatch.setenv("ALL_PROXY", proxy.origin.replace("http:", "https:"))
    with proxy, pytest.raises(LocalError, match=r"The proxy cannot be reached.*certificate"):
        fetch(PAGE)
    assert not proxy.hits
