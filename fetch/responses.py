"""The response to a request, as its WARC records hold it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial

from ..archive.http_messages import LOOKS_LIKE_HTML
from ..archive.reader import EMPTY_DIGEST, read_block, read_body
from ..core.folder import Folder
from ..core.models.captures import Failure, Fetch, History


@dataclass(frozen=True, slots=True, kw_only=True)
class Response:
    """Where a request ended. After a revisit, `record` is the original that holds the body."""

    url: str
    record: Fetch
    hops: tuple[str, ...] = ()  # the URLs that redirected, beginning with the one asked for
    unchanged: bool = False
    failure: str | None = None
    detail: str | None = None
    body: Callable[[], bytes]
    drawn_from: Fetch | None = (
        None  # for a rendered DOM, the record of the response that the browser was given
    )

    @property
    def source(self) -> Fetch:
        """The record that a replay begins with."""
        return self.drawn_from or self.record

    @property
    def status(self) -> int | None:
        return self.record.status

    @property
    def ok(self) -> bool:
        return self.status in (200, 203) and not self.failure

    @property
    def is_empty(self) -> bool:
        return self.record.payload_digest == EMPTY_DIGEST

    @property
    def redirects_to(self) -> str | None:
        return self.record.location

    @property
    def is_html(self) -> bool:
        mime = self.record.mime
        if mime in ("", "text/plain") and self.record.record_type == "response":
            return LOOKS_LIKE_HTML.match(self.body()) is not None
        return mime in ("text/html", "application/xhtml+xml")

    @property
    def problem(self) -> str:
        """Why this is not the whole of a page, in words."""
        if self.failure:
            return self.detail or self.failure
        return "larger than fetch.max_megabytes" if self.ok else f"HTTP {self.status}"


def stored_response(folder: Folder, history: History, body: Callable[[], bytes] | None = None) -> Response:
    """`body` is for a caller that still has it, so that it need not be read from the WARC."""
    latest = history.latest
    if latest.is_conversion:
        record = replace(latest, status=200, content_type="text/html; charset=utf-8")
        return Response(url=latest.url, record=record, body=lambda: read_block(folder, latest))
    unchanged = latest.record_type == "revisit"
    record = history.original if unchanged and history.original else latest
    return Response(
        url=latest.url,
        record=record,
        unchanged=unchanged,
        failure=latest.failure,
        detail=latest.detail,
        body=body or (partial(read_body, folder, record) if record.record_type == "response" else bytes),
    )


def unrecorded(url: str, failure: Failure, detail: str) -> Response:
    """Stands for a URL that was not requested, and has no record."""
    fetch = Fetch(
        record_id="",
        record_type="metadata",
        url=url,
        fetched_at=datetime.now(UTC),
        warc_file="",
        warc_offset=0,
        warc_length=0,
        failure=failure,
        detail=detail,
    )
    return Response(url=url, record=fetch, failure=failure, detail=detail, body=bytes)
