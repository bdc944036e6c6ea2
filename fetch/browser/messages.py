"""Between the DevTools protocol's requests and responses and Seedloft's. No I/O."""

import re
from base64 import b64decode, b64encode
from typing import Any
from urllib.parse import urlsplit

from ...archive.http_messages import Request
from ...core.models.captures import percent_encoded
from .model import Reply

FROM_SCRIPTS = ("XHR", "Fetch")
# The browser is given only the start of a large picture or film, which tells its size.
CUT_SHORT = ("Image", "Media")
_START_BYTES = 2_000_000
_BROWSERS_OWN = re.compile(
    r"sec-|proxy-|if-|(cookie|user-agent|range|host|connection|content-length|accept-(encoding|language)"
    r"|cache-control|pragma|priority|purpose|dnt|upgrade-insecure-requests|x-client-data)$"
)
# These describe the bytes on the wire, or would open connections, start downloads or block a file.
_NOT_PASSED_ON = re.compile(
    r"content-(encoding|length|range|disposition|security-policy)|cross-origin-|proxy-|reporting-"
    r"|(transfer-encoding|connection|keep-alive|upgrade|alt-svc|nel|report-to|strict-transport-security"
    r"|clear-site-data|www-authenticate|x-frame-options|accept-ranges|accept-ch|critical-ch"
    r"|speculation-rules|origin-agent-cluster|document-isolation-policy)$"
)
_TOKEN = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_CONTROLS = re.compile(r"[\x00-\x1f\x7f]")
# A held copy may have been fetched with no Origin, and so lack CORS headers. A page cannot read these types.
_OPEN_TO_ALL = ("Script", "Font")


def read_request(sent: dict[str, Any]) -> Request:
    headers = {
        name: value for name, value in sent["headers"].items() if not _BROWSERS_OWN.match(name.lower())
    }
    body = b"".join(b64decode(entry.get("bytes", "")) for entry in sent.get("postDataEntries", ()))
    return Request(sent["url"], sent["method"], headers, body if sent["method"] == "POST" else None)


def header(request: Request, name: str) -> str:
    return next((value for key, value in request.headers.items() if key.lower() == name), "")


def is_same_host(url: str, other: str) -> bool:
    first, second = ((urlsplit(each).hostname or "").removeprefix("www.") for each in (url, other))
    return first == second


def preflight_reply(request: Request) -> Reply:
    """It allows everything, since the request that follows is judged for itself."""
    allowed = [
        ("Access-Control-Allow-Methods", header(request, "access-control-request-method")),
        ("Access-Control-Allow-Headers", header(request, "access-control-request-headers")),
    ]
    return Reply(204, [*_allowing_origin(request), *allowed], b"")


def fulfilment(reply: Reply, request: Request, resource_type: str) -> dict[str, Any]:
    """The arguments of Fetch.fulfillRequest."""
    headers = [
        (name, _as_sent(value) if name.lower() == "location" else _CONTROLS.sub(" ", value).strip())
        for name, value in reply.headers
        if _TOKEN.fullmatch(name) and not _NOT_PASSED_ON.match(name.lower())
    ]
    if resource_type in _OPEN_TO_ALL and header(request, "origin"):
        headers = [pair for pair in headers if not pair[0].lower().startswith("access-control-")]
        headers += _allowing_origin(request)
    body = reply.body[:_START_BYTES] if resource_type in CUT_SHORT else reply.body
    if resource_type == "Document":
        headers.append(("Content-Security-Policy", "form-action 'none'"))
        body = body or b"\n"  # Chromium would show an error page of its own
    return {
        "responseCode": reply.status,
        "responsePhrase": "-",  # Chromium refuses a status that it has no phrase for
        "responseHeaders": [{"name": name, "value": value} for name, value in headers],
        "body": b64encode(body).decode(),
    }


def _as_sent(location: str) -> str:
    """Headers are read as Latin-1, so each character stands for one of the server's bytes."""
    return percent_encoded(
        location.strip().encode("latin-1" if max(location, default="") <= "\xff" else "utf-8")
    )


def _allowing_origin(request: Request) -> list[tuple[str, str]]:
    return [
        ("Access-Control-Allow-Origin", header(request, "origin")),
        ("Access-Control-Allow-Credentials", "true"),
    ]
