"""What another crawler's record says about a fetch. It is read tolerantly, and never rewritten."""

from base64 import b32encode
from collections.abc import Callable
from datetime import UTC, datetime
from hashlib import sha1
from typing import IO

from ..core.urls import fetchable
from .http_messages import HttpHeaders
from .not_modified import not_modified_head

_AS_GIVEN = ("WARC-Type", "WARC-Record-ID", "WARC-Payload-Digest", "WARC-Refers-To", "WARC-Truncated")
_LONGEST_HEAD = 1024 * 1024


def read_foreign(
    field: Callable[[str], str | None], block: IO[bytes]
) -> tuple[dict[str, str], HttpHeaders] | None:
    """Its fields and HTTP head as Seedloft would have written them. None if it is no answer from the web."""
    url = fetchable((field("WARC-Target-URI") or "").strip("<>"))
    date = _in_utc(field("WARC-Date") or "")
    if field("WARC-Type") not in ("response", "revisit") or not url or not date:
        return None
    head = read_head(block)
    if field("WARC-Type") == "revisit" and not head.raw.strip():  # Heritrix may leave the headers out
        head = (
            not_modified_head(field)
            if "not-modified" in (field("WARC-Profile") or "")
            else HttpHeaders(b"HTTP/1.1 200")
        )
    if not 200 <= head.status < 1000:
        return None
    fields = {name: value for name in _AS_GIVEN if (value := field(name))}
    if fields["WARC-Type"] == "response" and "WARC-Payload-Digest" not in fields:
        fields["WARC-Payload-Digest"] = _digest(block)
    return fields | {"WARC-Target-URI": url, "WARC-Date": date}, head


def _in_utc(date: str) -> str | None:
    try:
        moment = datetime.fromisoformat(date)
        return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC).isoformat()
    except (ValueError, OverflowError):
        return None


def read_head(block: IO[bytes]) -> HttpHeaders:
    raw = bytearray()
    while (room := _LONGEST_HEAD - len(raw)) > 0:
        raw += (line := block.readline(room))
        if not line.strip():
            break
    return HttpHeaders(bytes(raw))


def _digest(payload: IO[bytes]) -> str:
    digest = sha1(usedforsecurity=False)
    while part := payload.read(1 << 20):
        digest.update(part)
    return f"sha1:{b32encode(digest.digest()).decode()}"
