"""HTTP messages, kept as the bytes that crossed the wire, and the pauses that they ask for."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import IO

import brotli
import zstandard

from ..core.models.captures import Failure, indexed_url, percent_encoded
from ..core.urls import cached_fetchable, origin
from .compression import zlib

MAX_DECODED_BYTES = 64_000_000
LOOKS_LIKE_HTML = re.compile(
    rb"(\xef\xbb\xbf)?\s*<(!doctype html|html|head|script|h1|div|table|style|title|body|p[ >]|!--)",
    re.IGNORECASE,
)
_MOST_GZIP_MEMBERS = 100
_LONGEST_REFERER = 4096
_REDIRECTS = (301, 302, 303, 307, 308)
_IMMEDIATE_REFRESH = re.compile(rb"""\s*[01]\s*[;,]\s*url\s*=\s*["']?([^"']+)""", re.IGNORECASE)
_CHUNKED = re.compile(rb"^(?=transfer-encoding[ \t]*:[^\n]*chunked)[^:]+", re.IGNORECASE | re.MULTILINE)
_NUMBER = re.compile(r"\d+(\.\d+)?", re.ASCII)
_EPOCH_SECONDS, _EPOCH_MILLISECONDS = 1e9, 1e12  # no pause is this long, so such a number is a Unix time


@dataclass(frozen=True, slots=True)
class Request:
    url: str
    method: str = "GET"
    headers: Mapping[str, str] = field(default_factory=dict)  # these add to the default ones, or replace them
    body: bytes | None = None
    max_bytes: int | None = None  # the response body is truncated here, or at fetch.max_megabytes
    referrer: str | None = None  # the page or style sheet that asks for it
    timeout: float | None = None  # seconds, if it should be less than fetch.timeout

    @property
    def indexed_url(self) -> str:
        return indexed_url(self.url, self.method, self.body)

    def header(self, name: str) -> str | None:
        return next((value for key, value in self.headers.items() if key.lower() == name.lower()), None)


def referer_for(referrer: str | None, url: str) -> str | None:
    """The Referer that a browser sends by its default policy, strict-origin-when-cross-origin."""
    source = referrer and cached_fetchable(referrer)
    if not source or (source.startswith("https:") and not url.startswith("https:")):
        return None
    is_whole = origin(source) == origin(url) and len(source) <= _LONGEST_REFERER
    return source if is_whole else f"{origin(source)}/"


def usual_method(body: bytes | None) -> str:
    return "GET" if body is None else "POST"


class HttpHeaders:
    """A response's status line and headers."""

    def __init__(self, raw: bytes) -> None:
        self.raw = raw
        first, *lines = raw.split(b"\n")
        code = first.split(None, 2)[1:2]
        self.status = int(code[0]) if code and code[0].isdigit() else 0
        self._headers: dict[bytes, bytes] = {}
        for line in lines:
            name, _, value = line.partition(b":")
            self._headers.setdefault(name.strip().lower(), value)
        # Repeated lines make one list. The Wayback Machine has sent a blank one before the real one.
        if codings := self.every("Content-Encoding"):
            self._headers[b"content-encoding"] = b", ".join(filter(None, codings))

    def get(self, name: str) -> str | None:
        if (value := self._headers.get(name.lower().encode())) is None:
            return None
        try:
            return value.strip().decode()
        except UnicodeDecodeError:
            return value.strip().decode("latin-1")

    def every(self, name: str) -> list[bytes]:
        """The values of a header that may be repeated."""
        if (wanted := name.lower().encode()) not in self._headers:
            return []
        lines = (line.partition(b":") for line in self.raw.split(b"\n"))
        return [value.strip() for key, _, value in lines if key.strip().lower() == wanted]

    @property
    def own_status(self) -> int:
        """The status, but 200 for a web archive's copy: an archived 429 is no request to slow down."""
        return 200 if b"memento-datetime" in self._headers else self.status

    @property
    def forwards_to(self) -> str | None:
        """The target URL of a redirect or an immediate refresh, with the server's bytes percent-encoded."""
        target = self._headers.get(b"location", b"").strip() if self.status in _REDIRECTS else b""
        if self.status == 200 and (refresh := _IMMEDIATE_REFRESH.match(self._headers.get(b"refresh", b""))):
            target = refresh[1].strip()
        return percent_encoded(target) or None

    def for_dechunked_body(self) -> "HttpHeaders":
        """The head to store with a de-chunked body. Transfer-Encoding is renamed, so readers ignore it."""
        if b"transfer-encoding" not in self._headers:
            return self
        return HttpHeaders(_CHUNKED.sub(b"X-Orig-Transfer-Encoding", self.raw))


@dataclass(slots=True)
class HttpExchange:
    """A request with its response or failure. A response that broke off has both `head` and `failure`."""

    request: Request
    started_at: datetime = field(default_factory=lambda: datetime.now(UTC))
    sent: bytes = b""  # the request line and headers
    head: HttpHeaders | None = None
    body: IO[bytes] | None = None  # de-chunked, but with its Content-Encoding still on
    ip: str | None = None
    truncated: str | None = None
    failure: Failure | None = None
    detail: str | None = None
    robots: str | None = None
    restricted: bool = False  # the request carried the curator's login
    redacted: str | None = None  # "headers" or "payload", if the login's values were masked there
    certificate_fault: str | None = None
    tunnel_status: int | None = None  # the HTTP proxy's response to CONNECT
    recovered_from: str | None = None  # the web archive's copy that it is; `started_at` is then its date

    def close(self) -> None:
        if self.body:
            self.body.close()


def decode_body(payload: bytes, content_encoding: str | None) -> bytes:
    """Undo Content-Encoding, up to MAX_DECODED_BYTES. A body that was never encoded passes through."""
    for coding in reversed((content_encoding or "").lower().replace(" ", "").split(",")):
        try:
            if coding in ("gzip", "x-gzip", "deflate"):
                payload = _inflate(payload, headerless_allowed=coding == "deflate")
            elif coding == "br":
                payload = brotli.Decompressor().process(payload, output_buffer_limit=MAX_DECODED_BYTES)
            elif coding == "zstd":
                frames = zstandard.ZstdDecompressor().stream_reader(payload, read_across_frames=True)
                payload = frames.read(MAX_DECODED_BYTES)
        except (zlib.error, brotli.error, zstandard.ZstdError):
            break
    return payload[:MAX_DECODED_BYTES]


def _inflate(payload: bytes, *, headerless_allowed: bool) -> bytes:
    try:
        stream = zlib.decompressobj(zlib.MAX_WBITS | 32)
        body = bytearray(stream.decompress(payload, MAX_DECODED_BYTES))
        for _ in range(_MOST_GZIP_MEMBERS):
            if not (rest := stream.unused_data).startswith(b"\x1f\x8b") or len(body) >= MAX_DECODED_BYTES:
                break
            stream = zlib.decompressobj(zlib.MAX_WBITS | 32)
            body += stream.decompress(rest, MAX_DECODED_BYTES - len(body))
        return bytes(body)
    except zlib.error:
        if not headerless_allowed:
            raise
        return zlib.decompressobj(-zlib.MAX_WBITS).decompress(payload, MAX_DECODED_BYTES)


def pause_asked(head: HttpHeaders, now: datetime, *, is_busy: bool) -> float:
    remaining = head.get("X-RateLimit-Remaining") or head.get("RateLimit-Remaining") or ""
    is_spent = head.own_status == 429 or bool(_NUMBER.fullmatch(remaining) and float(remaining) < 1)
    reset = head.get("X-RateLimit-Reset") or head.get("RateLimit-Reset") or ""
    until_reset = _until_reset(reset, now) if is_spent else 0
    return max(until_reset, retry_after(head.get("Retry-After"), now) if is_busy else 0)


def retry_after(value: str | None, now: datetime) -> float:
    if value and _NUMBER.fullmatch(value):
        return float(value)
    try:
        return _seconds_until(parsedate_to_datetime(value or ""), now)
    except (ValueError, OverflowError):
        return 0


def _until_reset(value: str, now: datetime) -> float:
    """Services give seconds to wait, a Unix time, or an ISO date."""
    if _NUMBER.fullmatch(value):
        number = float(value) / (1000 if float(value) >= _EPOCH_MILLISECONDS else 1)
        return max(0, number - now.timestamp()) if number >= _EPOCH_SECONDS else number
    try:
        return _seconds_until(datetime.fromisoformat(value), now)
    except ValueError:
        return 0


def _seconds_until(moment: datetime, now: datetime) -> float:
    return max(0, (moment.replace(tzinfo=moment.tzinfo or UTC) - now).total_seconds())
