"""Serves made-up pages on loopback as an HTTP proxy, so that their URLs look real and never change."""

import hashlib
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from ...flows.environment import either_case, environment
from .pages import Page

NOT_FOUND = Page("<!doctype html><title>Page not found</title><h1>Page not found</h1>", status=404)


@contextmanager
def serving(pages: Mapping[str, Page], unproxied: str = "") -> Iterator[str]:
    """Make `pages` the whole web for this process and its children, and yield the proxy's URL.

    Nothing is passed on to a real host. Changes to `pages` show at once.
    """
    with _Proxy(pages) as proxy:
        threading.Thread(target=proxy.serve_forever, args=(0.05,), daemon=True).start()
        url = f"http://127.0.0.1:{proxy.server_port}"
        variables = either_case("no_proxy", unproxied)
        for name in ("http_proxy", "https_proxy", "all_proxy"):
            variables |= either_case(name, url)
        try:
            with environment(variables):
                yield url
        finally:
            proxy.shutdown()


def find_page(pages: Mapping[str, Page], url: str) -> Page:
    """Like most real sites, the made-up ones ignore an unknown query and redirect from `www`."""
    if url.startswith("http://www."):
        return Page(status=301, location=url.replace("www.", "", 1))
    return pages.get(url.partition("?")[0], NOT_FOUND)


class _Proxy(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, pages: Mapping[str, Page]) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.pages = pages

    def handle_error(self, request: Any, client_address: Any) -> None:
        """Print no traceback when a client hangs up."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        assert isinstance(self.server, _Proxy)
        page = find_page(self.server.pages, self.path)
        body = page.text.encode()
        etag = f'"{hashlib.sha256(body).hexdigest()[:16]}"'
        unchanged = page.status == 200 and self.headers["If-None-Match"] == etag
        self.send_response(304 if unchanged else page.status)
        if page.status == 200:
            self.send_header("ETag", etag)
        if page.location:
            self.send_header("Location", page.location)
        if not unchanged:
            self.send_header("Content-Type", f"{page.content_type}; charset=utf-8")
            self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if not unchanged:
            self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        """Log no requests, since the terminal shows the pipeline's progress."""
