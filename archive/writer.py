"""Writing HTTP exchanges as WARC 1.1 records, which warcio builds."""

import os
from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, datetime
from io import BytesIO
from typing import IO

from ..core.folder import Folder
from ..core.models.captures import Fetch, Provenance, WarcFile, percent_encoded, target_url
from ..core.models.renderings import Conversion, Resource
from ..core.text import one_line
from .compression import LEVEL, zlib
from .files import finish, release_lease
from .http_messages import HttpExchange, HttpHeaders, Request, usual_method
from .open_warc import Fields, OpenWarc
from .reader import (
    ADDED_FIELD,
    CERTIFICATE_FIELD,
    DETAIL_FIELD,
    DOM_URN,
    EMPTY_DIGEST,
    FAILURE_FIELD,
    METHOD_FIELD,
    POSTED_FIELD,
    RESTRICTED_FIELD,
    ROBOTS_FIELD,
    SEED_FIELD,
    SOURCE_FIELD,
    VALIDATOR_FIELDS,
    describe,
    digest_of,
    not_modified_head,
)
from .redacted_records import REDACTED_FIELD

_FAST_LEVEL = 1  # for compressed media and for requests, which gain little from more
_WORTH_STORING_BYTES = (
    4096  # a larger gzipped body grows by more, if compressed again, than its headers shrink
)
_ALREADY_COMPRESSED = ("image/", "video/", "audio/", "font/woff", "application/zip", "application/pdf")
_PROFILES = "http://netpreserve.org/warc/1.1/revisit/"

_RESTRICTION = "login"


class WarcWriter:
    """Writes one worker's WARC files. No file is created until there is a record for it."""

    def __init__(
        self,
        folder: Folder,
        purpose: str,
        info: Mapping[str, str],
        finished: Callable[[WarcFile], None],
        megabytes: float = 1000,
    ) -> None:
        self._roll_over_bytes = megabytes * 1_000_000
        self._folder, self._purpose, self._info, self._finished = folder, purpose, info, finished
        self._open: OpenWarc | None = None

    def write(self, exchange: HttpExchange, original: Fetch | None = None) -> Fetch:
        """Record an exchange. It becomes a revisit of `original` on a 304 or an identical payload."""
        if original and original.restricted and not exchange.restricted:
            original = None  # a public capture must not depend on one that packages leave out
        if exchange.recovered_from or (original and original.recovered_from):
            original = None  # a copy and a live capture never stand for each other
        kind, fields, body = _main_record(exchange, original)
        fields |= _circumstances(exchange)
        fields = _target(exchange.request.url, exchange.started_at) | fields | _key_fields(exchange.request)
        return self._append(kind, fields, exchange.head, body, exchange.sent, exchange.request.body)

    def write_provenance(self, capture: Fetch, why: Provenance) -> Fetch:
        """Write a metadata record that says why a seed was captured."""
        fields = _target(capture.url) | {"WARC-Refers-To": capture.record_id, SEED_FIELD: why.seed}
        lines = [
            ("seed", why.seed),
            ("chosen-by", why.chosen_by),
            ("score", None if why.score is None else round(why.score, 4)),
            ("rank", why.rank),
            ("recovered-from", capture.recovered_from),
            *(("shared-in", f"sha256:{post}") for post in why.shared_in),
        ]
        note = "".join(f"{name}: {value}\r\n" for name, value in lines if value is not None)
        return self._append("metadata", fields, None, BytesIO(note.encode()))

    def write_conversion(self, conversion: Conversion) -> Fetch:
        """Write a rendered DOM, and after it its resource records, which have no rows.

        None of them is in the index or in a WACZ: a replay tool runs the page's scripts itself.
        """
        url, source = one_line(conversion.url), conversion.source
        restriction = {RESTRICTED_FIELD: _RESTRICTION} if conversion.is_restricted else {}
        fields = (
            _target(DOM_URN + url, source.fetched_at if source.recovered_from else None)
            | _recovery_fields(source.recovered_from)
            | restriction
            | {
                "Content-Type": "text/html; charset=utf-8",
                "WARC-Refers-To": source.record_id,
                "WARC-Refers-To-Target-URI": target_url(source.url),
                "WARC-Refers-To-Date": _warc_date(source.fetched_at),
            }
        )
        if conversion.added:
            fields[ADDED_FIELD] = " ".join(conversion.added)
        return self._append(
            "conversion", fields, None, BytesIO(conversion.dom), resources=conversion.resources
        )

    def write_resource(self, uri: str, record_id: str, mime: str, block: bytes, is_paid: bool) -> Fetch:
        """Write content that did not come over HTTP."""
        fields = _target(uri) | {"WARC-Record-ID": record_id, "Content-Type": mime}
        return self._append(
            "resource", fields | ({RESTRICTED_FIELD: "paid"} if is_paid else {}), None, BytesIO(block)
        )

    def _current_file(self) -> OpenWarc:
        if self._open and self._open.members.size >= self._roll_over_bytes:
            self.finish()
        self._open = self._open or OpenWarc(self._folder, self._purpose, self._info)
        return self._open

    def _append(
        self,
        kind: str,
        fields: Fields,
        head: HttpHeaders | None,
        body: IO[bytes],
        request: bytes = b"",
        post: bytes | None = None,
        resources: Sequence[Resource] = (),
    ) -> Fetch:
        """Write the record that describes a fetch, and then the records that accompany it."""
        warc = self._current_file()
        offset, block = warc.members.size, head.raw if head else b""
        # pywb would replay a 304 as an empty page. Given a revisit with no head, it uses the original's.
        if not_modified := head if kind == "revisit" and head and head.status == 304 else None:
            fields = fields | _validator_fields(not_modified)
            head, block = not_modified_head(fields.get), b""
        fields = warc.write(kind, fields, block, body, _level(head, body) if head else LEVEL)
        fetch = describe(fields.get, head, warc.name, offset, warc.members.size - offset)
        shared = {name: fields[name] for name in ("WARC-Target-URI", "WARC-Date")}
        shared["WARC-Concurrent-To"] = fetch.record_id
        if request:
            digest = {"WARC-Payload-Digest": digest_of(BytesIO(post)) if post else EMPTY_DIGEST}
            warc.write("request", shared | digest, request, BytesIO(post or b""), _FAST_LEVEL)
        if not_modified:  # Keep the 304's own bytes as warc-fields. As HTTP, pywb would index it as the page.
            warc.write("metadata", shared, b"", BytesIO(b"status-line: " + not_modified.raw), _FAST_LEVEL)
        for resource in resources:
            own = {
                "WARC-Target-URI": f"urn:{resource.kind}:{fetch.url}",
                "Content-Type": resource.content_type,
            }
            warc.write("resource", shared | own, b"", BytesIO(resource.content))
        warc.file.flush()
        warc.fetches.append(fetch)
        return fetch

    def sync(self) -> None:
        if self._open:
            os.fsync(self._open.file.fileno())

    def finish(self) -> None:
        if warc := self._open:
            self.sync()
            warc.file.close()
            self._open = None
            finished = finish(self._folder, warc.path, warc.fetches)
            release_lease(warc.lease)
            self._finished(finished)

    def abandon(self) -> None:
        """Leave the file `.open`, since its last record may be half written. The next run salvages it."""
        if warc := self._open:
            self._open = None
            try:
                warc.file.close()
            finally:
                warc.lease.release()


def _main_record(exchange: HttpExchange, original: Fetch | None) -> tuple[str, Fields, IO[bytes]]:
    """The type, fields and payload of an exchange's record. With no response, it is a metadata record."""
    fields: Fields = {}
    if exchange.failure:
        fields = {FAILURE_FIELD: exchange.failure.value, DETAIL_FIELD: one_line(exchange.detail or "")}
    if not (exchange.head and exchange.body):
        note = f"fetch-failure: {fields[FAILURE_FIELD]}\r\ndetail: {fields[DETAIL_FIELD]}\r\n"
        return "metadata", fields, BytesIO(note.encode())
    if exchange.ip:
        fields["WARC-IP-Address"] = exchange.ip
    if exchange.robots:
        fields[ROBOTS_FIELD] = exchange.robots
    exchange.body.seek(0)
    fields["WARC-Payload-Digest"] = digest_of(exchange.body)
    if exchange.truncated:
        fields["WARC-Truncated"] = exchange.truncated
    elif original and exchange.head.status == 304:
        return "revisit", fields | _refer_to(original, "server-not-modified"), BytesIO()
    elif original and (exchange.head.status, fields["WARC-Payload-Digest"]) == (200, original.payload_digest):
        return "revisit", fields | _refer_to(original, "identical-payload-digest"), BytesIO()
    return "response", fields, exchange.body


def _circumstances(exchange: HttpExchange) -> Fields:
    stated = {
        RESTRICTED_FIELD: exchange.restricted and _RESTRICTION,
        REDACTED_FIELD: exchange.redacted,
        CERTIFICATE_FIELD: one_line(exchange.certificate_fault or ""),
        **_recovery_fields(exchange.recovered_from),
        DETAIL_FIELD: exchange.recovered_from and one_line(exchange.detail or ""),
    }
    return {field: value for field, value in stated.items() if value}


def _recovery_fields(copy: str | None) -> Fields:
    """WARC-Date is the copy's date, so another field says when the record was made."""
    return {SOURCE_FIELD: copy, "WARC-Creation-Date": _warc_date(datetime.now(UTC))} if copy else {}


def _target(url: str, date: datetime | None = None) -> Fields:
    return {"WARC-Target-URI": url, "WARC-Date": _warc_date(date or datetime.now(UTC))}


def _key_fields(request: Request) -> Fields:
    """What `describe` needs for the indexed URL. Percent-encoding keeps line breaks out of the header."""
    fields = {} if request.body is None else {POSTED_FIELD: f"?{percent_encoded(request.body)}"}
    if request.method != usual_method(request.body):
        fields[METHOD_FIELD] = percent_encoded(request.method.encode())
    return fields


def _level(head: HttpHeaders, body: IO[bytes]) -> int:
    coding, kind = head.get("Content-Encoding"), head.get("Content-Type") or ""
    if coding in ("gzip", "br") and body.seek(0, os.SEEK_END) > _WORTH_STORING_BYTES:
        return zlib.Z_NO_COMPRESSION
    return _FAST_LEVEL if coding or (kind.startswith(_ALREADY_COMPRESSED) and "svg" not in kind) else LEVEL


def _refer_to(original: Fetch, profile: str) -> Fields:
    return {
        "WARC-Profile": _PROFILES + profile,
        "WARC-Refers-To": original.record_id,
        "WARC-Refers-To-Target-URI": target_url(original.url),
        "WARC-Refers-To-Date": _warc_date(original.fetched_at),
        "WARC-Payload-Digest": original.payload_digest or "",
        "WARC-Truncated": "length",
    }


def _validator_fields(head: HttpHeaders) -> Fields:
    stated = {field: head.get(header) for header, field in VALIDATOR_FIELDS.items()}
    return {field: value for field, value in stated.items() if value and value.isprintable()}


def _warc_date(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="microseconds").replace("+00:00", "Z")
