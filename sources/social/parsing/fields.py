"""Typed values from JSON fields that may hold anything. What makes no sense becomes None."""

import re
from datetime import UTC, datetime
from typing import Any

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_LARGEST_COUNT = 2**31 - 1
_YEAR_5000 = 1e11  # in seconds; larger times are in milliseconds


def text(value: Any) -> str | None:
    if not isinstance(value, str):
        return None
    if "\0" in value or not value.isascii():
        value = _UNSTORABLE.sub(lambda found: "" if found[0] == "\0" else "\ufffd", value)
    return value or None


def count(value: Any) -> int | None:
    number = _number(value)
    return int(number) if number is not None and abs(number) <= _LARGEST_COUNT else None


def moment(value: Any) -> datetime | None:
    """From seconds or milliseconds since 1970, or ISO 8601. A time with no zone is in UTC."""
    try:
        if (number := _number(value)) is not None:
            seconds = number / 1000 if number > _YEAR_5000 else number
            return datetime.fromtimestamp(seconds, UTC) if seconds > 0 else None
        parsed = datetime.fromisoformat(value.strip()) if isinstance(value, str) else None
        return parsed and parsed.replace(tzinfo=parsed.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError, OSError):
        return None


def mapping(value: Any, *keys: str) -> dict[str, Any]:
    """With `keys`, the object that they lead to, each inside the one before."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def mappings(value: Any) -> list[dict[str, Any]]:
    return [mapping(item) for item in items(value)]


def _number(value: Any) -> float | None:
    if value is None or isinstance(value, bool):
        return None
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        return None
