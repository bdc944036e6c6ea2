"""A real HTTP server on loopback whose pages a test sets. It also acts as a proxy."""

import hashlib
import json
import os
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Reply:
    body: bytes | str = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    content_type: str = "text/html"


NOT_FOUND = Reply("<title>Not found</title>", 404)


@dataclass
class Hit:
    target: str
    headers: dict
    at: float


def redirect(location, status=301):
    return Reply(status=status, headers={"Location": location})


def as_json(value, status=200, **headers):
    named = {name.replace("_", "-"): str(value) for name, value in headers.items()}
    return Reply(json.dumps(value), status, named, "application/json")


def once(first, page):
    """Responds with `first` once, and with `page` after that."""
    waiting = [first]
    return lambda handler: waiting.pop() if waiting else page(handler) if callable(page) else page


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    tunnel_origin = ""

    def do_GET(self):
        site = self.server
        self.path = self.tunnel_origin + self.path
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.query = dict(parse_qsl(urlsplit(self.path).query))
        site.hits.append(Hit(self.path, dict(self.headers), time.monotonic()))
        any_query = site.pages.get(self.path.partition("?")[0] + "?*", site.fallback)
        page = site.pages.get(self.path, any_query)
        if callable(page):
            page = page(self)
        if page is None:  # the function wrote its own bytes
            self.close_connection = True
            return
        self.answer(page if isinstance(page, Reply) else Reply(page))

    do_POST = do_GET

    def do_CONNECT(self):
        self.close_connection = True
        if self.server.authority is None:
            self.send_error(502)
            return
        self.wfile.write(b"HTTP/1.1 200 Tunnel\r\n\r\n")
        context = self.server.authority.context(self.path.rpartition(":")[0])
        inner = type("Tunnelled", (Handler,), {"tunnel_origin": f"https://{self.path.removesuffix(':443')}"})
        with context.wrap_socket(self.connection, server_side=True) as inside:
            inner(inside, self.client_address, self.server)

    def answer(self, reply):
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        status, headers = reply.status, {"Content-Type": reply.content_type, **reply.headers}
        if status == 200 and self.server.etags:
            headers["ETag"] = f'"{hashlib.sha1(body).hexdigest()}"'
            if self.headers.get("If-None-Match") == headers["ETag"]:
                status, body = 304, b""
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass


class Site(ThreadingHTTPServer):
    """`pages` maps a path, or a whole URL, to text, a Reply, or a function of the handler.

    A key that ends in `?*` takes any query, which the function finds in `handler.query`.
    """

    request_queue_size = 256

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.pages = {}
        self.fallback = NOT_FOUND
        self.etags = True
        self.authority = None
        self.hits = []

    @property
    def asked(self):
        return [hit.target for hit in self.hits]

    def handle_error(self, request, client_address):
        pass  # clients hang up on purpose

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()


def use_as_proxy(web, patch):
    """Send every request through `web`, and trust its certificates if it has an authority."""
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        patch.delenv(name)
    patch.setenv("HTTP_PROXY", web.origin)
    if web.authority:
        patch.setenv("HTTPS_PROXY", web.origin)
        for name in ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE"):
            patch.setenv(name, str(web.authority.certificate))
