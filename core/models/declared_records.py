"""Records that a site's rules declare: the entries of a register, or the rows of a table."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from .blogs import FailedCheck


@dataclass(frozen=True, slots=True, kw_only=True)
class RecordReading:
    site: str
    name: str  # of its set
    read_at: datetime
    place: int
    url: str  # the page that lists it
    page_key: str
    record_id: str
    details_url: str | None = None
    details_key: str | None = None
    details_record_id: str | None = None
    fields: dict[str, Any]
    failed_checks: tuple[FailedCheck, ...]
    gone: bool  # only an earlier capture shows it


@dataclass(frozen=True, slots=True, kw_only=True)
class RecordSet:
    """Saved after its records. Only those with its `read_at` count, so an interrupted run changes nothing."""

    site: str
    name: str
    read_at: datetime
    pages: int
    problems: tuple[str, ...]
