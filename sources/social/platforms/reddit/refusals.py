"""Errors that services send in place of posts, and that people save by mistake."""

from typing import Any

from ...parsing import fields

_WORDS = ("error", "code", "status", "title", "message", "reason", "detail", "info", "error_description")
_ONLY_IN_ERRORS = {*_WORDS, "type", "errors", "__twarc"}


def refusal(value: Any) -> str | None:
    """What the service said, if `value` is an error of any platform."""
    if not isinstance(value, dict) or "id" in value or value.get("data"):
        return None
    errors = fields.items(value.get("errors")) or fields.items(
        fields.mapping(value.get("json")).get("errors")
    )
    explains = "message" in value or "detail" in value
    if errors:
        said = _said(errors[0])
    elif isinstance(value.get("error"), dict):
        said = _said(value["error"])
    elif value.get("error") or (explains and ("reason" in value or value.keys() <= _ONLY_IN_ERRORS)):
        said = _said(value)
    else:
        return None
    words = " ".join(dict.fromkeys(str(part) for part in said if type(part) in (str, int)))
    return "".join(filter(str.isprintable, words))[:200] or "no reason given"


def _said(error: Any) -> list[Any]:
    if isinstance(error, dict):
        return [error.get(key) for key in _WORDS]
    return error[:2] if isinstance(error, list) else [error]
