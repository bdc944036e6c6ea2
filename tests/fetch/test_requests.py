"""Request methods and headers, as the server sees them and as the WARC records them."""

import pytest

from seedloft.archive.http_messages import Request, referer_for
from seedloft.archive.reader import read_fetches
from seedloft.core.folder import Folder
from seedloft.core.models.renderings import Conversion, Resource
from seedloft.fetch.client import run_to_end
from seedloft.fetch.offline import OfflineFetcher
from support.collections import column, records
from support.server import Handler, Reply, redirect

URL = "http://news.example/a"
ODD = b'{\r\n"a": "\xff 100%"}'


@pytest.fixture
def send(web, run, monkeypatch):
    """Sends the requests in turn through one fetcher, to a server that echoes the method and the body."""
    for method in ("HEAD", "PUT", "OPTIONS"):
        monkeypatch.setattr(Handler, f"do_{method}", Handler.do_GET, raising=False)

    def echo(request):
        body = request.command.encode() + b" " + request.body
        head = b"HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: %d\r\n\r\n" % len(body)
        request.wfile.write(head if request.command == "HEAD" else head + body)

    def send(*requests, ignore_robots=True):
        async def in_turn(fetcher):
            return [await fetcher.send(request) for request in requests]

        return run(in_turn, ignore_robots=ignore_robots)

    web.fallback = echo
    return send


def blocks(path, kind):
    return [block for head, block in records(path) if head["WARC-Type"] == kind]


def test_each_method_is_sent_once_and_indexed_under_a_url_of_its_own(send, collection):
    requests = [
        Request(URL, "PUT", body=ODD),
        Request(URL, "HEAD"),
        Request(URL, "POST", body=b"q=a+%C3%A9"),
        Request(URL, "POST", body=b""),
        Request(URL, "OPTIONS"),
        Request(URL),
    ]
    responses = send(*requests, *requests)[len(requests) :]
    assert [response.body() for response in responses] == [
        *(b"PUT " + ODD, b"", b"POST q=a+%C3%A9", b"POST ", b"OPTIONS ", b"GET ")
    ]
    sent = [
        (block.split()[0].decode(), block.partition(b"\r\n\r\n")[2])
        for block in blocks(collection, "request")
    ]
    assert sent == [(request.method, request.body or b"") for request in requests]
    keys = ['PUT&{%0D%0A"a":%20"%FF%20100%"}', "HEAD", "POST&q=a+%C3%A9", "POST&", "OPTIONS"]
    urls = [*(f"{URL}?__wb_method={key}" for key in keys), URL]
    assert [request.indexed_url for request in requests] == urls
    assert column(collection, "SELECT url FROM fetches ORDER BY warc_offset") == urls
    assert [fetch.url for warc in (collection / "warc").iterdir() for fetch in read_fetches(warc)] == urls
    (index,) = (collection / "index").iterdir()
    assert index.read_text().count(f'"url": "{URL}"') == len(urls)


def test_robots_txt_judges_a_head_by_its_plain_url(send, web):
    web.pages["http://news.example/robots.txt"] = "User-agent: *\nDisallow: /*?\nDisallow: /b$"
    responses = send(Request(URL, "HEAD"), Request("http://news.example/b", "HEAD"), ignore_robots=False)
    assert [response.failure for response in responses] == [None, "robots"]


@pytest.mark.parametrize(
    ("method", "status", "echoed"),
    [("POST", 302, b"GET "), ("POST", 307, b"POST q"), ("PUT", 301, b"PUT q"), ("PUT", 303, b"GET ")],
)
def test_a_redirect_changes_the_method_as_in_a_browser(send, web, method, status, echoed):
    web.pages[URL] = redirect("/b", status)
    assert send(Request(URL, method, body=b"q"))[0].body() == echoed


def test_a_redirected_head_does_not_capture_the_page(send, web):
    web.pages[URL] = Reply(status=303, headers={"Location": "/b"}, body="")
    assert send(Request(URL, "HEAD"))[0].url == "http://news.example/b?__wb_method=HEAD"


def test_headers_follow_a_redirect_only_within_their_origin(send, web):
    web.pages |= {URL: redirect("/b"), "http://news.example/b": redirect("http://other.example/")}
    web.pages["http://other.example/"] = redirect("http://news.example/c")
    send(Request(URL, headers={"Cookie": "id=1"}))
    assert [hit.headers.get("Cookie") for hit in web.hits] == ["id=1", "id=1", None, None]


def test_only_the_live_fetcher_stores_a_rendered_page(web, run, collection):
    async def picture(fetcher):
        page = await fetcher.get(URL)
        view = Resource("view", "image/png", b"pixels")
        return fetcher.note_conversion(
            Conversion(
                url=URL, source=page.record, dom=b"<p>", added=(), resources=(view,), is_restricted=False
            )
        )

    conversion = run(picture)
    assert run_to_end(picture(OfflineFetcher(Folder(collection), {}))) is None
    (head,) = (head for head, _ in records(collection) if head["WARC-Type"] == "resource")
    assert head["WARC-Concurrent-To"] == conversion.record_id
    assert (blocks(collection, "conversion"), blocks(collection, "resource")) == ([b"<p>"], [b"pixels"])


@pytest.mark.parametrize(
    ("referrer", "url", "sent"),
    [
        ("https://me:secret@a.example/p?q#part", "https://a.example/x", "https://a.example/p?q"),
        ("https://a.example/p", "https://cdn.example/x", "https://a.example/"),
        ("http://a.example/p", "https://a.example/x", "http://a.example/"),
        ("https://a.example/p", "http://a.example/x", None),
        (f"https://a.example/{'p' * 5000}", "https://a.example/x", "https://a.example/"),
        ("data:text/css,", "https://a.example/x", None),
    ],
    ids=range(6),
)
def test_the_referer_follows_a_browsers_default_policy(referrer, url, sent):
    assert referer_for(referrer, url) == sent


def test_the_referer_lasts_through_redirects_and_yields_to_a_header(send, web):
    page = "http://news.example/post"
    web.pages |= {URL: redirect("/b"), "http://news.example/b": redirect("http://cdn.example/")}
    send(Request(URL, referrer=page), Request(f"{URL}2", headers={"referer": URL}, referrer=page))
    sent = [hit.headers.get("Referer") or hit.headers["referer"] for hit in web.hits]
    assert sent == [page, page, "http://news.example/", URL]


def test_headers_add_to_the_defaults_or_replace_them_for_one_request(send, web, collection):
    headers = {"user-agent": "Other/1", "Referer": "http://a.example/", "X-Empty": ""}
    send(Request(URL, headers=headers), Request(f"{URL}2"))
    first, second = blocks(collection, "request")
    assert first.endswith(b"gzip\r\nuser-agent: Other/1\r\nReferer: http://a.example/\r\nX-Empty:\r\n\r\n")
    assert b"Seedloft" not in first and web.hits[0].headers["Referer"] == "http://a.example/"
    assert b"Seedloft" in second and b"Referer" not in second


@pytest.mark.parametrize(
    "arguments",
    [
        {"headers": {"Referer": "a\r\nCookie: b"}},
        {"headers": {"Referer": "a\n"}},
        {"headers": {"Referer": "a\0"}},
        {"headers": {"Cookie: b\r\nReferer": "a"}},
        {"method": "GET / HTTP/1.1\r\n"},
        {"method": "CONNECT"},
        {"method": ""},
    ],
)
def test_a_request_that_could_carry_another_is_refused(send, web, arguments):
    (response,) = send(request := Request(URL, **arguments))
    assert (response.url, response.failure, web.hits) == (request.indexed_url, "error", [])
    assert response.detail.startswith("the request")
