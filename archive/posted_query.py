"""A request's body as a query string, which is how pywb and ReplayWeb.page look up its response."""

import base64
import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import IO, Any
from urllib.parse import urlencode

from ..core.privacy.credentials import is_login_form
from .reader import read_head

_METHODS = ("POST", "PUT")
_LONGEST_BODY = 1024 * 1024
_LONGEST_QUERY = 4096  # as in pywb
_FORM_PART = re.compile(r' name="([^"\r\n]{1,200})"\r\n\r\n([^\r\n]*+)')


def posted_query(request: IO[bytes]) -> tuple[str, str] | None:
    """The method and the query of an HTTP request that sends data. A login's values are left out."""
    head = read_head(request)
    if (method := head.raw.partition(b" ")[0].decode("latin-1")) not in _METHODS:
        return None
    body = request.read(_LONGEST_BODY)
    if is_login_form(body.decode(errors="replace")):
        return method, ""
    return method, _as_query(body, (head.get("Content-Type") or "").partition(";")[0])[:_LONGEST_QUERY]


def _as_query(body: bytes, mime: str) -> str:
    text = body.decode(errors="replace")
    if mime == "application/x-www-form-urlencoded":
        return text
    if mime == "multipart/form-data":
        return urlencode(_FORM_PART.findall(text))
    if mime in ("application/json", "text/plain"):
        try:
            return urlencode(list(_numbered(_leaves(json.loads(text), ""))), errors="replace")
        except (ValueError, RecursionError):
            if mime == "application/json":
                return ""
    return f"__wb_post_data={base64.b64encode(body).decode()}"


def _leaves(value: Any, name: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for key, member in value.items():
            yield from _leaves(member, key)
    elif isinstance(value, list):
        for item in value:
            yield from _leaves(item, name)
    elif value != "":
        yield name, value if isinstance(value, str) else json.dumps(value)


def _numbered(pairs: Iterator[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    seen = Counter[str]()
    for name, value in pairs:
        seen[name] += 1
        yield (name if seen[name] == 1 else f"{name}.{seen[name]}_"), value
