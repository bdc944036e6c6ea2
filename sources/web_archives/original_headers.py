"""The headers that a page had when it was captured, from those that an archive sends with its copy."""

from ...archive.http_messages import HttpHeaders
from ...core.urls import fetchable
from .addresses import Archive

_ORIGINAL = b"x-archive-orig-"
_OF_THE_BODY = (b"content-type", b"content-encoding", b"location")
_OF_THE_TRANSFER = (b"content-length", b"transfer-encoding", b"x-orig-transfer-encoding", b"connection")
_OF_THE_ARCHIVE = (
    *(b"memento-datetime", b"content-location", b"content-security-policy", b"preference-applied"),
    *(b"date", b"set-cookie"),
)


def original_head(head: HttpHeaders, length: int, archive: Archive, copy_url: str) -> HttpHeaders:
    """pywb passes the headers on and adds a few. Wayback gives them a prefix, and sends its own beside them.

    The body is stored as the archive sent it, so its length and coding are those of that response.
    """
    status_line, *lines = head.raw.rstrip().split(b"\n")
    sent = [(name.strip(), value.strip()) for name, _, value in (line.partition(b":") for line in lines)]
    prefixed = [(name[len(_ORIGINAL) :], value) for name, value in sent if name.lower().startswith(_ORIGINAL)]
    kept = [pair for pair in prefixed if pair[0].lower() not in (*_OF_THE_TRANSFER, b"content-encoding")]
    named = {name.lower() for name, _ in kept}
    all_have_prefix = archive.is_wayback_machine or b"date" in named
    for name, value in sent:
        if not value or name.lower() in named or _is_the_archives(name.lower(), value, all_have_prefix):
            continue
        if name.lower() == b"location" and (target := fetchable(head.forwards_to or "", copy_url)):
            is_rewritten = b"id_/" in value or not value.startswith(b"/")
            original = archive.original_of(target) if is_rewritten else None
            value = original[0].encode() if original and original[1] else value
        kept.append((name, value))
    fields = (b"%s: %s" % pair for pair in [*kept, (b"Content-Length", b"%d" % length)])
    return HttpHeaders(b"\r\n".join([status_line.strip(), *fields, b"", b""]))


def redirect_head(target: str) -> HttpHeaders:
    """What an archive answers when it holds a page under another spelling, with its own URLs taken out."""
    lines = ("HTTP/1.1 302 Found", f"Location: {target}", "X-Archive-Redirect-Reason: found capture")
    return HttpHeaders("\r\n".join([*lines, "Content-Length: 0", "", ""]).encode())


def _is_the_archives(name: bytes, value: bytes, all_have_prefix: bool) -> bool:
    if all_have_prefix:
        return name not in _OF_THE_BODY
    is_timemap = name == b"link" and b'rel="original"' in value
    return is_timemap or name in (*_OF_THE_ARCHIVE, *_OF_THE_TRANSFER) or name.startswith(b"x-archive-")
