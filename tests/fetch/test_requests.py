"""Request methods and headers, as the server sees them and as the WARC records them."""

import pytest

from seedloft.archive.writer import WarcWriter
from seedloft.core.folder import Folder
from seedloft.core.settings import FetchSettings
from seedloft.fetch.client import Client, run_to_end
from support.collections import records
from support.server import Handler

URL = "http://news.example/a"


@pytest.fixture
def send(web, tmp_path, monkeypatch):
    """Sends each set of arguments in turn through one client, and records the exchanges in `tmp_path`."""
    for method in ("HEAD", "PUT", "OPTIONS"):
        monkeypatch.setattr(Handler, f"do_{method}", Handler.do_GET, raising=False)

    def echo(request):
        body = request.command.encode() + b" " + request.body
        head = b"HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: %d\r\n\r\n" % len(body)
        request.wfile.write(head if request.command == "HEAD" else head + body)

    async def send_all(requests):
        (folder := Folder(tmp_path)).create()
        client, warcs = Client(FetchSettings(delay=0), tmp_path), WarcWriter(folder, "test", {}, id)
        fetches = [warcs.write(await client.send(URL, **request)) for request in requests]
        warcs.finish()
        await client.close()
        return fetches

    web.fallback = echo
    return lambda *requests: run_to_end(send_all(requests))


def blocks(path, kind):
    return [block for head, block in records(path) if head["WARC-Type"] == kind]


def test_each_method_is_sent_and_recorded_with_its_body(send, tmp_path):
    odd = b'{\r\n"a": "\xff"}'
    send({"method": "PUT", "post": odd}, {"method": "HEAD"}, {"post": b"q=1"}, {"method": "OPTIONS"}, {})
    sent = [
        (block.split(b"\r\n")[0], block.partition(b"\r\n\r\n")[2]) for block in blocks(tmp_path, "request")
    ]
    assert sent == [
        (b"PUT /a HTTP/1.1", odd),
        (b"HEAD /a HTTP/1.1", b""),
        (b"POST /a HTTP/1.1", b"q=1"),
        (b"OPTIONS /a HTTP/1.1", b""),
        (b"GET /a HTTP/1.1", b""),
    ]
    echoed = [block.partition(b"\r\n\r\n")[2] for block in blocks(tmp_path, "response")]
    assert echoed == [b"PUT " + odd, b"", b"POST q=1", b"OPTIONS ", b"GET "]


def test_headers_add_to_the_defaults_or_replace_them_for_one_request(send, web, tmp_path):
    send({"headers": {"user-agent": "Other/1", "Referer": "http://a.example/", "X-Empty": ""}}, {})
    first, second = blocks(tmp_path, "request")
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
    ],
)
def test_a_request_that_could_carry_another_is_refused(send, web, arguments):
    (fetch,) = send(arguments)
    assert (fetch.failure, web.hits) == ("error", [])
    assert fetch.detail.startswith("the request")
