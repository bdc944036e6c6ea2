"""The browser has no network of its own, and does nothing in the reader's name."""

import asyncio
import socket

import pytest

from seedloft.fetch.browser.model import Clicks, Reply
from support.visits import HOME, Web, page, visiting


@pytest.fixture(scope="module")
def visit():
    with visiting(browsers=1) as visit:
        yield visit


def test_nothing_reaches_a_server_on_loopback(visit):
    with socket.create_server(("127.0.0.1", 0)) as server, socket.socket(type=socket.SOCK_DGRAM) as stun:
        stun.bind(("127.0.0.1", 0))
        host = f"127.0.0.1:{server.getsockname()[1]}"
        inside = f'new WebSocket("ws://{host}/socket"); fetch("http://{host}/" + name)'
        front = f"""<link rel="preconnect" href="http://{host}"><iframe src="http://{host}/frame"></iframe>
        <img src="/redirect"><img src="/wait"><script>
        fetch("http://{host}/fetch"); new WebSocket("ws://{host}/socket"); new EventSource("/events");
        new Worker("/worker.js", {{ name: "dedicated" }});
        new SharedWorker("/worker.js", {{ name: "shared" }});
        window.open("http://{host}/window");
        const urls = "stun:127.0.0.1:{stun.getsockname()[1]}";
        const peer = new frames[0].RTCPeerConnection({{ iceServers: [{{ urls }}] }});
        peer.createDataChannel(""); peer.setLocalDescription();</script>"""
        expected = {f"http://{host}/{name}" for name in ("frame", "hop", "fetch", "dedicated", "shared")}

        async def until_all_have_tried(request):
            async with asyncio.timeout(60):
                while not expected <= set(web.asked()):
                    await asyncio.sleep(0.05)

        redirect = Reply(302, [("Location", f"http://{host}/hop")], b"")
        web = Web(
            {"/": page(front), "/worker.js": inside, "/redirect": redirect, "/wait": until_all_have_tried}
        )
        seen = visit(web, "http://fen.example/")
        for listener, receive in ((server, server.accept), (stun, lambda: stun.recv(1))):
            listener.setblocking(False)
            with pytest.raises(BlockingIOError):
                receive()
    assert {url for url in web.asked() if host in url} == expected
    assert set(seen.streams) == {f"ws://{host}/socket", "http://fen.example/events"}


def test_only_get_is_sent_after_a_click_and_never_a_form_or_a_beacon(visit):
    front = """<form id="form" method="post" action="/form" target="sink"></form><iframe name="sink"></iframe>
    <form id="search" action="/search"></form><button id="more">Load more</button>
    <p onclick="send('probed')">Open</p><script src="https://www.google-analytics.com/analytics.js"></script>
    <script>
    function send(path) {
      for (const method of ["GET", "HEAD", "POST", "PUT", "DELETE"]) {
        const headers = { "X-Requested-With": "fen" };
        fetch(`https://api.example/${path}`, { method, headers, body: method == "POST" ? "é" : null });
      }
      navigator.sendBeacon("/beacon");
      form.submit();
    }
    document.cookie = "a=b";
    send("loaded");
    search.submit();
    alert("Hello");
    more.onclick = () => fetch("/more", { method: "POST" }).catch(() => more.after("Something went wrong"));
    </script>"""
    web = Web({"/": page(front)})
    seen = visit(web, "/", Clicks())
    loaded = "https://api.example/loaded"
    sent = {(request.method, request.url) for request in web.requests}
    gets = {("GET", url) for url in (f"{HOME}/", loaded, "https://api.example/probed")}
    assert sent == gets | {("HEAD", loaded), ("POST", loaded)}
    post = next(request for request in web.requests if request.method == "POST")
    assert post.body == "é".encode() and post.indexed_url in seen.requested
    assert {name.lower() for name in post.headers} == {
        *("accept", "content-type", "origin", "referer", "x-requested-with")
    }
    assert set(seen.dropped) == {"https://www.google-analytics.com/analytics.js", f"{HOME}/beacon"}
    assert seen.problem == 'its button "Load more" needs a POST request, and only GET is sent after a click'


def test_a_page_leaves_nothing_for_the_next(visit):
    script = """document.write(`Found: ${localStorage.length} ${document.cookie.length}`);
    localStorage.a = document.cookie = "a=b";
    navigator.serviceWorker.register("/service.js");
    onpagehide = () => fetch("/goodbye", { keepalive: true });"""
    cached = Reply(
        200, [("Content-Type", "text/javascript"), ("Cache-Control", "max-age=999")], script.encode()
    )
    web = Web({"/": page('<script src="/app.js"></script>'), "/app.js": cached})
    assert [visit(web, scroll=False).text[-10:] for _ in range(2)] == ["Found: 0 0"] * 2
    assert web.asked() == ["/", "/app.js"] * 2


def test_what_is_no_web_page_is_not_opened(visit, tmp_path):
    (secret := tmp_path / "secret.html").write_text("Secret")
    web = Web(
        {
            "/": Reply(302, [("Location", secret.as_uri())], b""),
            "/file": Reply(200, [("Content-Type", "application/zip")], b"PK"),
        }
    )
    for path in (secret.as_uri(), "/", "/file"):
        seen = visit(web, path)
        assert (seen.dom, seen.problem) == (None, "it gave nothing that a browser shows as a page")
    assert web.asked() == ["/", "/file"]
