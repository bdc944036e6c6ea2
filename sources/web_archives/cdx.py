"""Reading a CDX API's answers: the text of the Wayback Machine and OpenWayback, and pywb's CDXJ or JSON."""

import re
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import orjson

from ...core.urls import fetchable
from .addresses import date_of

_COLUMNS: tuple[str, ...] = ("urlkey", "timestamp", "url", "mime", "status", "digest")
_TIMESTAMP = re.compile(r"\d{14,20}")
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


@dataclass(frozen=True, slots=True)
class CdxPage:
    copies: list[Copy]
    rows: int  # those that name no web page included
    resume_key: str | None = None


def read_cdx(text: str) -> CdxPage | None:
    """None if the text is no CDX answer."""
    rows, blank, last = text.replace("\r\n", "\n").strip().rpartition("\n\n")
    if not blank or _fields(last):
        rows, last = text, ""
    lines = [line for line in rows.split("\n") if line.strip() and not line.startswith((" CDX", "CDX "))]
    found = [fields for line in lines if (fields := _fields(line))]
    if lines and not found:
        return None
    return CdxPage([copy for fields in found if (copy := _copy(fields))], len(lines), last.strip() or None)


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
