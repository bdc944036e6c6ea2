"""Taking a login's values out of an exchange, before it is recorded or read."""

import re
from collections.abc import Collection, Iterable
from http.cookiejar import Cookie
from io import BytesIO
from urllib.parse import quote, unquote

from ...archive.http_messages import MAX_DECODED_BYTES, HttpExchange, HttpHeaders, decode_body
from ...core.privacy.credentials import REDACTED
from .jar import is_http_only

_COOKIE_LINE = re.compile(rb"^(cookie:)[^\r\n]*+", re.IGNORECASE | re.MULTILINE)
_SET_VALUE = re.compile(
    rb"^(set-cookie2?[ \t]*+:(?>(?:[^=;\r\n]*+=)?))[^;\r\n]*+", re.IGNORECASE | re.MULTILINE
)
_ENCODING_LINE = re.compile(rb"^(?=content-(?:encoding|length)[ \t]*+:)", re.IGNORECASE | re.MULTILINE)
_CREDENTIAL_NAME = re.compile(
    r"sess|auth(?!or)|token|log(?:in|ged)|sid|secret|passw?|member|jwt|[cx]srf", re.I
)
_RANDOM_PART = re.compile(r"[A-Za-z0-9]{16,}")
_SHORTEST, _SHORTEST_PLAIN = 6, 12  # a plain value is a word or a number, which a page may have by chance
_MEDIA = ("image/", "video/", "audio/", "font/")


def secrets_of(cookies: Iterable[Cookie], site: str) -> set[bytes]:
    """The strings that give away these cookies, in the spellings that a page may use.

    A language, a name or the last page read is left out. It opens no account, and masking it would
    spoil the page's own text and links.
    """
    found: set[str] = set()
    for cookie in cookies:
        value = (cookie.name if cookie.value is None else cookie.value).strip('"')
        text = unquote(value)
        if text.startswith(("/", "http:", "https:")) or text.endswith(site):
            continue
        parts = _RANDOM_PART.findall(text)
        is_credential = is_http_only(cookie) or _CREDENTIAL_NAME.search(cookie.name)
        shortest = _SHORTEST_PLAIN if text.isalpha() or text.isdigit() else _SHORTEST
        if len(text) >= shortest if is_credential else parts:
            found |= {value, text, quote(value, safe=""), quote(text, safe=""), text.replace("/", r"\/")}
            found.update(parts if is_credential else ())
    return {secret.encode() for secret in found}


def mask_login(exchange: HttpExchange, secrets: Collection[bytes]) -> None:
    """Mask the cookies that were sent and set with the login, and `secrets` wherever they are echoed."""
    sent, head = exchange.sent, exchange.head.raw if exchange.head else b""
    if exchange.restricted:
        sent = _COOKIE_LINE.sub(rb"\1 " + REDACTED.encode(), sent)
        head = _SET_VALUE.sub(rb"\g<1>" + REDACTED.encode(), head)
    sent, head = _masked(sent, secrets), _masked(head, secrets)
    exchange.detail = exchange.detail and _masked(exchange.detail.encode(), secrets).decode()
    if exchange.head and (sent, head) != (exchange.sent, exchange.head.raw):
        exchange.sent, exchange.head, exchange.redacted = sent, HttpHeaders(head), "headers"
    _mask_body(exchange, secrets)


def _mask_body(exchange: HttpExchange, secrets: Collection[bytes]) -> None:
    head, body = exchange.head, exchange.body
    if not (head and body and secrets):
        return
    if (kind := (head.get("Content-Type") or "").lower()).startswith(_MEDIA) and "svg" not in kind:
        return
    body.seek(0)
    coding = head.get("Content-Encoding")
    text = decode_body(body.read(), coding) if coding else body.read()
    if (masked := _masked(text, secrets)) == text:
        return
    body.close()
    exchange.body, exchange.redacted = BytesIO(masked), "payload"
    if coding:  # the body is stored decoded, so its headers are renamed, as Transfer-Encoding is
        exchange.head = HttpHeaders(_ENCODING_LINE.sub(b"X-Orig-", head.raw))
        exchange.truncated = "length" if len(text) == MAX_DECODED_BYTES else exchange.truncated


def _masked(data: bytes, secrets: Collection[bytes]) -> bytes:
    """The mask is as long as the secret, so that Content-Length stays true."""
    for secret in sorted(secrets, key=lambda secret: (-len(secret), secret)):
        data = data.replace(secret, b"x" * len(secret))
    return data
