"""Checks on a response before it is recorded: the limits on markup, and its robots directives."""

from ..archive.http_messages import LOOKS_LIKE_HTML, MAX_DECODED_BYTES, HttpExchange, decode_body
from ..core.markup_limits import excess
from ..core.models.captures import Failure
from .robots import page_directives

_OPENING_BYTES = 64 * 1024
_MEDIA = ("image/", "video/", "audio/", "font/", "application/pdf")


def check_response(exchange: HttpExchange, *, obey_robots: bool) -> bytes | None:
    """Note any failure or directive on the exchange. Returns the decoded body, if it is usable markup."""
    head = exchange.head
    if exchange.failure or not head:
        return None
    markup, is_html = _markup(exchange)
    for_all, for_us = page_directives(head, markup if is_html else b"")
    exchange.robots = " ".join(sorted(for_all | for_us)) or None
    if obey_robots and "noarchive" in for_us and not exchange.request.url.endswith("/robots.txt"):
        exchange.close()
        exchange.head, exchange.body, exchange.sent = None, None, b""
        exchange.failure, exchange.detail = Failure.NOARCHIVE, "the page tells Seedloft not to archive it"
    elif len(markup) >= MAX_DECODED_BYTES:
        exchange.failure = Failure.TOO_LARGE
        exchange.detail = f"its text runs to over {MAX_DECODED_BYTES // 10**6} MB"
    elif past := excess(markup, is_html=is_html):
        exchange.failure, exchange.detail = past
    return markup if markup and not exchange.failure else None


def _markup(exchange: HttpExchange) -> tuple[bytes, bool]:
    """The decoded body if it is HTML or XML, and whether it is HTML. Other files stay on disk."""
    head, body = exchange.head, exchange.body
    if not (head and body) or (kind := (head.get("Content-Type") or "").lower()).startswith(_MEDIA):
        return b"", False
    coding = head.get("Content-Encoding")
    body.seek(0)
    text = decode_body(body.read(_OPENING_BYTES), coding)
    opening = text[:1024].removeprefix(b"\xef\xbb\xbf").lstrip().lower()
    is_xml = any(sign in opening for sign in (b"<?xml", b"<rss", b"<feed", b"<urlset"))
    is_html = ("html" in kind or bool(LOOKS_LIKE_HTML.match(opening))) and (b"<html" in opening or not is_xml)
    if not (is_html or is_xml or kind.partition(";")[0].endswith("xml")):
        return b"", False
    if body.read(1):
        body.seek(0)
        text = decode_body(body.read(MAX_DECODED_BYTES), coding)
    return text, is_html
