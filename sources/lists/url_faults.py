"""Slips of typing and pasting. A URL parser takes most of these, and gives a URL that nobody meant."""

import re
from contextlib import suppress

from ...core.urls import host, hostname, typed_url

_HOST = re.compile(r"(?:[a-z0-9_-]{1,63}\.)+[a-z][a-z0-9-]{1,62}\.?|localhost")
_IP_ADDRESS = re.compile(
    r"(?:https?://)?(?:[^/@]*@)?(?:\d{1,3}(?:\.\d{1,3}){3}|\[[\da-f:.]+\])(?![\w.])", re.I
)
_SCHEME_TWICE = re.compile(r"(?:https?:/+)(?:www\.)?h?t{1,2}ps?(?::|//)", re.IGNORECASE)
# A URL inside another, as in a web archive's, comes after punctuation or an escape.
_RUN_TOGETHER = re.compile(r"[^\W_](?<!%[\da-f]{2})https?://", re.IGNORECASE)
_HOST_SO_FAR = re.compile(r"(?:https?://)?[\w.-]+(?<!\.com|\.org|\.net|\.gov|\.edu)", re.IGNORECASE)
_REST_OF_HOST = re.compile(r"(?:[,;]|\. | \.)(?:(?:com|org|net|gov|edu|co\.[a-z]{2})\b(?![.-])|[a-z]{2}/)")
_SPACED_FILE = re.compile(r"[^/ ]*/[a-z][^/ ]* [A-Z]")


def fault_in(address: str, line: str) -> str | None:
    """Why an address that was found on a line cannot be taken as it stands, if it cannot."""
    if _SCHEME_TWICE.match(address):
        return "begins with http twice"
    if _RUN_TOGETHER.search(address):
        return "is two addresses with no space between them"
    after = line.partition(address)[2]
    if not _has_sound_host(address) or (_HOST_SO_FAR.fullmatch(address) and _REST_OF_HOST.match(after)):
        return "has a mistake in its host name"
    if "…" in address[-1] + after[:1] or after.startswith("..."):
        return "is cut short"
    if _is_garbled(address):
        return "has garbled letters (type them again, and save the list as UTF-8)"
    if _SPACED_FILE.match(address, address.rfind("/", 0, max(address.find(" "), 0))):
        return "may be one address or an address and a title (write a space in an address as %20)"
    return None


def _is_garbled(address: str) -> bool:
    """Whether a letter was lost, or UTF-8 was at some time read as Windows text, as in Ã© for é."""
    for encoding in () if address.isascii() else ("cp1250", "cp1251", "cp1252"):
        with suppress(UnicodeError):
            # Windows leaves a few bytes unassigned, and they come through as control characters.
            b"".join(c.encode("latin-1" if c < "\xa0" else encoding) for c in address).decode()
            return True
    return "\ufffd" in address


def _has_sound_host(address: str) -> bool:
    if (url := typed_url(address)) is None:
        return False
    name = hostname(url)
    is_a_machine = name != host(url) and re.fullmatch(r"[a-z][\w-]*", name)  # as in intranet:8080
    return bool(_HOST.fullmatch(name) or _IP_ADDRESS.match(address) or is_a_machine)
