"""Redacting WARC records for export: credentials and withheld content are removed.

A record that needs no redaction is copied byte for byte. Any other gets new lengths and digests.
"""

import re
import shutil
from collections.abc import Container, Iterator, Mapping
from dataclasses import replace
from io import BytesIO
from tempfile import SpooledTemporaryFile
from typing import IO

from ..core.models.captures import Fetch, target_url
from ..core.models.revisits import Originals
from ..core.privacy.credentials import is_login_form
from ..core.privacy.redaction import redact, without_passwords
from ..core.urls import fetchable
from .compression import gzip_member
from .reader import POSTED_FIELD, Span, digest_of, read_head, warc_records

REDACTED_FIELD = "Seedloft-Redacted"
_BLOCK = 1024 * 1024

_FIELD = re.compile(r"^.+(?:\n[ \t]+\S.*)*\n?", re.MULTILINE)  # a header with its continuation lines
_CREDENTIAL_HEADER = re.compile(
    r"(?!access-control-)[\w-]*?"
    r"(?:cookie|authoriz|authentication|(?<![a-z])auth(?![a-z])|token|secret|passw|session|[cx]srf|jwt"
    r"|signature|credential|(?:api|access|subscription)[_-]?key)[\w-]{0,200}[ \t]{0,200}:",
    re.IGNORECASE,
)
# Crawlers write their command line, settings and browser storage into warcinfo and metadata records.
_CREDENTIAL_IN_NOTE = re.compile(
    r"""(?:cookies?|authorization|password|token|api[_-]?key|storage)\\?["']?[ \t]?:"""
    r"""|["'](?:(?:set-)?cookie|authorization)\\?["']|--[\w-]{0,20}(?:passw|cookie|header|user|post-data)""",
    re.IGNORECASE,
)
_BODY_HEADER = re.compile(
    r"(?:content-(?:length|encoding|md5|digest)|transfer-encoding|etag|(?:repr-)?digest)[ \t]*:",
    re.IGNORECASE,
)
_URI_FIELDS = ("warc-target-uri", "warc-refers-to-target-uri")


class Redactor:
    def __init__(
        self,
        captures: Mapping[str, Fetch],
        signed: Container[str],
        bodies: Mapping[str, bytes],
        withheld: Container[str],
    ) -> None:
        """`signed` URLs keep their tokens. `bodies` maps a response's id to its redacted, decoded body."""
        self._signed, self._bodies, self._withheld = signed, bodies, withheld
        self._originals = {record_id: record_id for record_id in bodies}
        originals = Originals(captures.values() if bodies else ())
        for capture in captures.values():
            if capture.record_type == "revisit" and (original := originals.of(capture)):
                self._originals[capture.record_id] = original.record_id

    def capture(self, capture: Fetch) -> Fetch:
        """A capture with the URL and digest of its redacted record, for the index."""
        target, body = target_url(capture.url), self._new_body(capture.record_id)
        digest = capture.payload_digest if body is None else digest_of(BytesIO(body))
        url = shown_url(target, self._signed) + capture.url[len(target) :]
        return replace(capture, url=url, payload_digest=digest)

    def record(self, file: IO[bytes], span: Span) -> Iterator[bytes]:
        """The redacted record, as one gzip member."""
        file.seek(span.offset)
        record = next(warc_records(file))
        kind, field, stream = record.rec_type, record.rec_headers.get_header, record.raw_stream
        if kind in ("warcinfo", "metadata"):
            old_head, old_body = b"", stream.read()
            head, body = b"", self._note(old_body, field("Content-Type", ""))
        elif kind == "resource":
            old_head, old_body, head, body = b"", None, b"", None
        else:
            old_head, old_body = read_head(stream).raw, stream.read() if kind == "request" else None
            head = self._head(old_head, field("WARC-Target-URI", "").strip("<>"), kind)
            body = b"" if old_body and is_login_form(_text(old_body)) else old_body
        payload = body if body != old_body else self._new_body(span.record_id)
        fields = self._fields(record.rec_headers.headers)
        if (fields, head, payload) == (record.rec_headers.headers, old_head, None):
            file.seek(span.offset)
            return (file.read(min(_BLOCK, span.length - start)) for start in range(0, span.length, _BLOCK))
        changes = {REDACTED_FIELD: "headers"}
        if payload is not None:
            head, body = _head_for_body(head, payload), b"" if kind == "revisit" else payload
            changes = {REDACTED_FIELD: "payload"}
            if field("WARC-Payload-Digest") or kind in ("response", "revisit"):
                changes["WARC-Payload-Digest"] = digest_of(BytesIO(payload))
        rest = stream if body is None else BytesIO(body)
        return gzip_member(_rebuilt(record.rec_headers.protocol, fields, changes, head, rest))

    def _new_body(self, record_id: str) -> bytes | None:
        """The redacted body, if there is one. A revisit has that of its original."""
        return self._bodies.get(self._originals.get(record_id, ""))

    def _fields(self, fields: list[tuple[str, str]]) -> list[tuple[str, str]]:
        kept = []
        for name, value in fields:
            if name.lower() in _URI_FIELDS:
                kept.append((name, shown_url(value, self._signed)))
            elif name == POSTED_FIELD:  # a search form's values, which replay needs
                kept.append((name, value))
            elif not _has_credential(f"{name}: {value}"):
                kept.append((name, redact(value, self._withheld)))
        return kept

    def _head(self, head: bytes, target: str, kind: str) -> bytes:
        def redacted(found: re.Match[str]) -> str:
            line = found[0]
            if kind == "request" and not found.start():
                return without_passwords(line) if (fetchable(target) or "") in self._signed else redact(line)
            name, _, value = line.partition(":")
            if name.lower() == "location" and (url := value.strip()):
                if (fetchable(url, target) or "") not in self._withheld:
                    return line.replace(url, shown_url(url, self._signed, target))
                return ""
            return "" if _CREDENTIAL_HEADER.match(line) else redact(line, self._withheld)

        return _bytes(_FIELD.sub(redacted, _text(head)))

    def _note(self, block: bytes, content_type: str) -> bytes:
        text = _text(block)
        if "warc-fields" not in content_type and _CREDENTIAL_IN_NOTE.search(text):
            return b""  # in an unknown format the end of a credential cannot be found, so drop it all
        kept = _FIELD.sub(lambda found: "" if _has_credential(found[0]) else found[0], text)
        return _bytes(redact(kept, self._withheld))


def shown_url(url: str, signed: Container[str], base: str | None = None) -> str:
    """A URL as exported: without its password and, unless it is `signed`, without its tokens."""
    masked = redact(url)
    return without_passwords(url) if masked != url and (fetchable(url, base) or "") in signed else masked


def _has_credential(field: str) -> bool:
    return bool(_CREDENTIAL_HEADER.match(field) or _CREDENTIAL_IN_NOTE.search(field))


def _head_for_body(head: bytes, body: bytes) -> bytes:
    if not head.strip():
        return head
    kept = _FIELD.sub(lambda found: "" if _BODY_HEADER.match(found[0]) else found[0], _text(head))
    return _bytes(kept).rstrip(b"\r\n") + b"\r\nContent-Length: %d\r\n\r\n" % len(body)


def _rebuilt(
    version: str, fields: list[tuple[str, str]], changes: dict[str, str], head: bytes, rest: IO[bytes]
) -> Iterator[bytes]:
    """A record's bytes, with `changes` made to its fields and a new length and block digest."""
    with SpooledTemporaryFile(16 * _BLOCK) as block:
        block.write(head)
        shutil.copyfileobj(rest, block)
        block.seek(0)
        changes = changes | {"WARC-Block-Digest": digest_of(block), "Content-Length": str(block.tell())}
        outdated = {name.lower() for name in changes}
        fields = [*(field for field in fields if field[0].lower() not in outdated), *changes.items()]
        yield _bytes("\r\n".join([version, *map(": ".join, fields), "\r\n"]))
        block.seek(0)
        while part := block.read(_BLOCK):
            yield part
        yield b"\r\n\r\n"


def _text(data: bytes) -> str:
    return data.decode(errors="surrogateescape")


def _bytes(text: str) -> bytes:
    return text.encode(errors="surrogateescape")
