"""Asking a CDX server or a Memento TimeMap whether a page has been archived."""

import re
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from enum import Enum, auto
from urllib.parse import urlencode

from ...archive.http_messages import pause_asked
from ...core.urls import hostname
from ...fetch.api import Api, ApiError

_CAPTURES_ASKED = 50
_MOST_BYTES = 200_000  # the TimeMap of a well-known page runs to many megabytes
_CDX_TIME = re.compile(r'[" ]\d{14}[" ]')
# The status is a column in text and JSON rows, or a named field in pywb's JSON. Revisit records have none.
_CDX_STATUS = re.compile(r'"status(?:code)?": ?"?(\d{3})|^\S+ \d{14} \S+ \S+ (\d{3}) |/[^"/]*", ?"(\d{3})"')
_NO_ROWS = re.compile(r'\s*+(?:\[\s*+(?:\[\s*"urlkey"[^\]]*\])?\s*\])?\s*')
_LINK = re.compile(r'<[^<>]*>((?:\s*;\s*[\w-]+\s*=\s*(?:"[^"]*"|[^\s,;]+))+)')
_RELATION = re.compile(r'rel\s*=\s*(?:"([^"]*)"|(\w+))')
_DATETIME = re.compile(r'datetime\s*=\s*"([^"]*)"')


class Holding(Enum):
    ARCHIVED = auto()
    NONE = auto()
    NOT_FOUND = auto()  # a 404, which is how a TimeMap says "none", and also what a wrong URL gets


class RateLimited(ApiError):
    def __init__(self, host: str, seconds: float) -> None:
        super().__init__(f"{host} is limiting the rate of requests (HTTP 429)", 429)
        self.seconds = seconds


async def look_up(api: Api, index: str, url: str) -> Holding:
    """Whether the archive holds `url`. Raises ApiError if its response does not say."""
    is_timemap, host = "timemap" in index.lower(), hostname(f"{index}/")
    # Servers differ in how they filter by status, and a filter that one misreads matches nothing.
    query = urlencode({"url": url, "output": "json", "limit": _CAPTURES_ASKED})
    request_url = f"{index}/{url}" if is_timemap else f"{index}{'&' if '?' in index else '?'}{query}"
    head, body = await api.get_start(request_url, _MOST_BYTES)
    text = body.decode(errors="replace")
    if head.status == 429:
        raise RateLimited(host, pause_asked(head, datetime.now(UTC), is_busy=True))
    if head.status == 404 and "no captures found" in text.lower():
        return Holding.NONE
    if head.status == 404 and is_timemap:
        return Holding.NOT_FOUND
    if head.status != 200:
        raise ApiError(f"{host} failed (HTTP {head.status})", head.status)
    if (archived := in_timemap(text) if is_timemap else in_cdx(text)) is None:
        raise ApiError(f"{host} sent no {'TimeMap' if is_timemap else 'CDX response'} that settles it")
    return Holding.ARCHIVED if archived else Holding.NONE


def in_cdx(text: str) -> bool | None:
    """Whether a CDX response lists a capture other than an error page. None if it does not say."""
    if _NO_ROWS.fullmatch(text):
        return False
    rows = [row for row in re.split(r"\n|\],\s*\[", text) if _CDX_TIME.search(row)]
    if not rows or text.lstrip().startswith("<"):
        return None
    statuses = [int(found[found.lastindex or 0]) for row in rows if (found := _CDX_STATUS.search(row))]
    if not statuses or min(statuses) < 400:
        return True
    return False if len(rows) < _CAPTURES_ASKED else None


def in_timemap(text: str) -> bool | None:
    links = [
        (" ".join(found.groups("")).split(), attributes)
        for attributes in _LINK.findall(text)
        if (found := _RELATION.search(attributes))
    ]
    if any("memento" in relations and not _is_in_future(attributes) for relations, attributes in links):
        return True
    # An index of further TimeMaps has no mementos of its own, but gives each one's span.
    if any(relations == ["timemap"] and "from=" in attributes for relations, attributes in links):
        return True
    return False if not text.strip() or any("original" in relations for relations, _ in links) else None


def _is_in_future(attributes: str) -> bool:
    """Memento aggregators list some captures with dates in the future."""
    try:
        stated = parsedate_to_datetime(found[1] if (found := _DATETIME.search(attributes)) else "")
    except (ValueError, OverflowError):
        return False
    return stated.date() > datetime.now(UTC).date()
