"""The replay's web server. Archived scripts run on its origin, so it offers only the viewer and the WACZ."""

import json
import logging
import os
import re
import secrets
import sys
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qsl, urlencode

from ...core.errors import SeedloftError, UsageError
from ...core.privacy.redaction import redact
from ..markup import render
from .packages import NotShown, Package, Packages

_OWN_HOST = re.compile(r"(?:127\.0\.0\.1|localhost)(?::\d{1,5})?")
_RANGE = re.compile(r"bytes=(?=-?\d)(\d{0,18})-(\d{0,18})")
_BLOCK = 1024 * 1024
_VIEWER = "/replay/view"
# ReplayWeb.page's own policy lets archived pages open WebSockets to any host.
_POLICY = (
    "default-src 'self' 'unsafe-eval' 'unsafe-inline' data: blob:; form-action 'self'; object-src 'none'"
)
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": f"{_POLICY}; frame-ancestors 'self'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}

_log = logging.getLogger(__name__)


class Server(ThreadingHTTPServer):
    allow_reuse_address = os.name == "posix"  # on Windows it would let two programs share the port
    request_queue_size = 128

    def __init__(self, port: int | None, packages: Packages) -> None:
        try:
            super().__init__(("127.0.0.1", port or 0), _Handler)
        except OSError as error:
            cause = os.strerror(error.errno or 0).lower()
            raise UsageError(
                f"Cannot use port {port} ({cause}). Choose another, or leave --port out."
            ) from None
        self.packages, self.key = packages, secrets.token_urlsafe(16)
        self.viewer: dict[str, bytes] = {}
        self.shown = ""  # the name of the package that the viewer was last opened on

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(error := sys.exception(), ConnectionError):  # browsers often drop a request
            _log.warning("A request failed (%s: %s).", type(error).__name__, error)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Server  # pyright: ignore[reportIncompatibleVariableOverride]

    def do_GET(self) -> None:
        if not _OWN_HOST.fullmatch(self.headers.get("Host", "")):  # a site may point its name at this machine
            self._send(HTTPStatus.MISDIRECTED_REQUEST)
            return
        path, _, query = self.path.partition("?")
        name = path.removeprefix("/replay/")
        try:
            if path in ("/", _VIEWER):
                self._send_page(path, dict(parse_qsl(query)))
            elif script := self.server.viewer.get(name):
                self._send(HTTPStatus.OK, script, {"Content-Type": "text/javascript; charset=utf-8"})
            elif (package := self.server.packages.current()) and name == f"{package.name}/collection.wacz":
                self._send_wacz(package)
            else:
                self._send(HTTPStatus.NOT_FOUND)
        except (NotShown, UsageError) as error:
            self._send_message(HTTPStatus.NOT_FOUND, str(error))
        except SeedloftError as error:
            self._send_message(HTTPStatus.INTERNAL_SERVER_ERROR, str(error))

    do_HEAD = do_GET

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def _send_page(self, path: str, query: dict[str, str]) -> None:
        packages, key = self.server.packages, self.server.key
        # The request that follows a redirect does not pack again, or during a harvest there would be no end.
        is_redirected = query.get("customColl", self.server.shown) != self.server.shown
        package = (is_redirected and packages.current()) or packages.latest()
        # The machine's other users can reach this port, and must not see what needed the curator's login.
        if package.is_restricted and not secrets.compare_digest(query.get("key", "").encode(), key.encode()):
            self._send_message(HTTPStatus.FORBIDDEN, "Open the whole address that `seedloft replay` printed.")
            return
        place = "#view=pages" if path == "/" else ""  # a reload keeps its place
        if path == "/" and "url" in query:
            package, page = packages.find(query["url"])
            place = "#" + urlencode({"view": "replay", "url": page.url, "ts": page.timestamp})
        # The viewer reads its options from the address, so an address with any others is not served.
        source = f"http://{self.headers['Host']}/replay/{package.name}/collection.wacz"
        options = {"source": source, "customColl": package.name, "embed": "default", "noCache": "1"}
        options["config"] = json.dumps({"csp": _POLICY})
        if "key" in query:
            options["key"] = query["key"]
        if (path, query) != (_VIEWER, options):
            self._send(HTTPStatus.FOUND, headers={"Location": f"{_VIEWER}?{urlencode(options)}{place}"})
            return
        self.server.shown = package.name
        self._send_html(HTTPStatus.OK, render("replay.html", source=source, name=package.name, message=None))

    def _send_wacz(self, package: Package) -> None:
        headers = {"Content-Type": "application/wacz", "Accept-Ranges": "bytes"}
        status, start, end = HTTPStatus.OK, 0, package.size
        if asked := _RANGE.fullmatch(self.headers.get("Range", "")):
            first, last = asked.groups()
            start = int(first) if first else max(0, end - int(last))
            end = min(end, int(last) + 1) if first and last else end
            if start >= end:
                whole = {"Content-Range": f"bytes */{package.size}"}
                self._send(HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE, headers=whole)
                return
            status = HTTPStatus.PARTIAL_CONTENT
            headers["Content-Range"] = f"bytes {start}-{end - 1}/{package.size}"
        self._send(status, headers=headers | {"Content-Length": str(end - start)})
        for at in range(start, end, _BLOCK) if self.command == "GET" else ():
            if not (block := self.server.packages.read(package, at, min(_BLOCK, end - at))):
                self.close_connection = True
                return
            self.wfile.write(block)

    def _send_message(self, status: HTTPStatus, message: str) -> None:
        self._send_html(status, render("replay.html", source="", name="", message=redact(message)))

    def _send_html(self, status: HTTPStatus, page: str) -> None:
        self._send(status, page.encode(), {"Content-Type": "text/html; charset=utf-8"})

    def _send(self, status: HTTPStatus, body: bytes = b"", headers: dict[str, str] | None = None) -> None:
        self.send_response(status)
        for name, value in (_HEADERS | {"Content-Length": str(len(body))} | (headers or {})).items():
            self.send_header(name, value)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)
