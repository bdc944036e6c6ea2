"""The pause that a response asks for, by its Retry-After and rate-limit headers."""

import re
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from .http_messages import HttpHeaders

_NUMBER = re.compile(r"\d+(\.\d+)?", re.ASCII)
_EPOCH_SECONDS, _EPOCH_MILLISECONDS = 1e9, 1e12  # no pause is this long, so such a number is a Unix time


def pause_asked(head: HttpHeaders, now: datetime, *, is_busy: bool) -> float:
    remaining = head.get("X-RateLimit-Remaining") or head.get("RateLimit-Remaining") or ""
    is_spent = head.status == 429 or bool(_NUMBER.fullmatch(remaining) and float(remaining) < 1)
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
