"""Reading a CDX API's answers: the text of the Wayback Machine and OpenWayback, and pywb's CDXJ or JSON."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import orjson

from ...core.urls import fetchable
from .addresses import date_of

_COLUMNS: tuple[str, ...] = ("urlkey", "timestamp", "url", "mime", "status", "digest")
_TIMESTAMP = re.compile(r"\d{14,20}")
_PAGE_COUNT = re.compile(rb'(\d{1,5})\Z|\{[^}]*"pages": ?(\d{1,5})\b')
_ROWS_AT_ONCE = 10_000
_REVISIT = "warc/revisit"


@dataclass(frozen=True, slots=True)
class Copy:
    """One capture that an archive lists."""

    url: str
    date: datetime
    status: int | None = None  # a revisit may have none
    mime: str = ""
    digest: str = ""

    @property
    def is_error(self) -> bool:
        return self.status is not None and self.status >= 400

    @property
    def is_redirect(self) -> bool:
        return self.status is not None and 300 <= self.status < 400 and self.status != 304

    @property
    def is_good(self) -> bool:
        return not (self.is_error or self.is_redirect)


@dataclass(frozen=True, slots=True)
class CdxPage:
    copies: list[Copy]
    rows: int  # those that name no web page included
    resume_key: str | None = None
    may_be_cut: bool = False  # the list ends here, and may go on in the archive


class NotCdx(ValueError):
    """The answer is no list of copies."""


def read_cdx(lines: Iterable[str]) -> Iterator[CdxPage]:
    """One answer, in parts that fit in memory. The last has the key that follows a blank line, if any."""
    copies, rows, has_any, after_blank, key = [], 0, False, False, None
    for line in map(str.strip, lines):
        if fields := _fields(line):
            copies += filter(None, [_copy(fields)])
            rows, has_any, key = rows + 1, True, None
        elif after_blank and line and not line.startswith("<"):
            key = line
        elif line and not has_any and not line.startswith("CDX "):
            raise NotCdx
        after_blank = not line
        if rows == _ROWS_AT_ONCE:
            yield CdxPage(copies, rows)
            copies, rows = [], 0
    yield CdxPage(copies, rows, key)


def page_count(answer: bytes) -> int:
    """From an answer to `showNumPages`: a number, or pywb's object. A server that lacks it sends rows."""
    found = _PAGE_COUNT.match(answer.strip())
    return int(found[1] or found[2]) if found else 1


def _fields(line: str) -> dict[str, Any] | None:
    words = line.strip().split(" ", 2)
    try:
        if line.startswith("{"):
            fields = orjson.loads(line)
        elif len(words) == 3 and words[2].startswith("{"):
            fields = orjson.loads(words[2]) | {"timestamp": words[1]}
        else:
            fields = dict(zip(_COLUMNS, line.split(), strict=False))
    except orjson.JSONDecodeError:
        return None
    return fields if "url" in fields and _TIMESTAMP.fullmatch(str(fields.get("timestamp"))) else None


def _copy(fields: dict[str, Any]) -> Copy | None:
    url, date = fetchable(str(fields["url"])), date_of(str(fields["timestamp"]))
    if not (url and date) or fields.get("method", "GET") != "GET" or fields.get("access") == "block":
        return None
    status, mime, digest = (str(fields.get(name) or "").strip("-") for name in ("status", "mime", "digest"))
    code = int(status) if len(status) == 3 and status.isdecimal() else None
    return Copy(url, date, code, "" if mime == _REVISIT else mime.lower(), digest.removeprefix("sha1:"))
