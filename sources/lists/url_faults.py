"""Typing and pasting mistakes in URLs. A URL parser accepts most of them, and gives the wrong URL."""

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


def fault_in(url: str, line: str) -> str | None:
    """What is wrong with a URL that was found in `line`, or None if it can be used."""
    if _SCHEME_TWICE.match(url):
        return "begins with http twice"
    if _RUN_TOGETHER.search(url):
        return "is two URLs with no space between them"
    after = line.partition(url)[2]
    if not _has_valid_host(url) or (_HOST_SO_FAR.fullmatch(url) and _REST_OF_HOST.match(after)):
        return "has a mistake in its host name"
    if "…" in url[-1] + after[:1] or after.startswith("..."):
        return "is cut short"
    if _is_garbled(url):
        return "has garbled letters (type them again, and save the list as UTF-8)"
    if _SPACED_FILE.match(url, url.rfind("/", 0, max(url.find(" "), 0))):
        return "may be one URL or a URL and a title (write a space in a URL as %20)"
    return None


def _is_garbled(url: str) -> bool:
    """Whether a letter was lost, or UTF-8 was at some time read as Windows text, as in Ã© for é."""
    for encoding in () if url.isascii() else ("cp1250", "cp1251", "cp1252"):
        with suppress(UnicodeError):
            # Windows leaves a few bytes unassigned, and they come through as control characters.
            b"".join(c.encode("latin-1" if c < "\xa0" else encoding) for c in url).decode()
            return True
    return "\ufffd" in url


def _has_valid_host(typed: str) -> bool:
    if (url := typed_url(typed)) is None:
        return False
    name = hostname(url)
    is_a_machine = name != host(url) and re.fullmatch(r"[a-z][\w-]*", name)  # as in intranet:8080
    return bool(_HOST.fullmatch(name) or _IP_ADDRESS.match(typed) or is_a_machine)
