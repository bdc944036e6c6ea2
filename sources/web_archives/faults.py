"""Telling a copy that shows a page from one that shows an error, a wall or a parked domain. No I/O."""

from collections.abc import Callable
from uuid import uuid4

from ...archive.http_messages import MAX_DECODED_BYTES, HttpExchange, decode_body
from ...archive.reader import describe
from ...core.models.captures import Failure
from ...extract.pages.interstitials import Interstitial, says_down, says_not_found
from ...extract.pages.parking import is_parked
from ...extract.pages.walls import find_wall
from ...extract.requisites.linked_files import kind_of_file
from ...fetch.responses import Response
from ..pages import document_of

Judge = Callable[[Response], str | None]  # says what is wrong with a copy, in words that follow "shows"
PARKED = "a parked domain"
_NOT_FOUND = "a page that says that it was not found"


def unstored(exchange: HttpExchange) -> Response:
    """A copy as a response, before it has a record. Its body can be read until the exchange is closed."""
    head, payload = exchange.head, exchange.body

    def body() -> bytes:
        if not (head and payload):
            return b""
        payload.seek(0)
        return decode_body(payload.read(MAX_DECODED_BYTES), head.get("Content-Encoding"))

    fields = {
        "WARC-Record-ID": f"<{uuid4().urn}>",
        "WARC-Type": "response",
        "WARC-Target-URI": exchange.request.url,
        "WARC-Date": exchange.started_at.isoformat(),
        "WARC-Source-URI": exchange.recovered_from,
        "WARC-Truncated": exchange.truncated,
    }
    record = describe(fields.get, head, "", 0, 0)
    return Response(
        url=record.url, record=record, failure=exchange.failure, detail=exchange.detail, body=body
    )


def fault_in(copy: Response) -> str | None:
    if (copy.status or 0) >= 400:
        return f"HTTP {copy.status}"
    if copy.redirects_to:
        return None
    if not copy.ok:
        return copy.problem
    if not (page := document_of(copy)):
        return None
    if kind_of_file(copy.url) and b"<" in page.source[:1024]:
        return "a web page in place of the file"
    if (wall := find_wall(page)) not in (None, Interstitial.SCRIPT_ONLY):
        return f"a {wall}"
    if is_parked(page):
        return PARKED
    if says_not_found(page):
        return _NOT_FOUND
    return "a notice of an outage" if says_down(page) else None


def was_missing(response: Response) -> bool:
    """Whether the archive's copies show that the site itself lacked the page. No copy shows nothing."""
    is_said = any(said in (response.detail or "") for said in ("HTTP 404", "HTTP 410", _NOT_FOUND))
    return response.failure == Failure.NOT_ARCHIVED and is_said
