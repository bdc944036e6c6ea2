"""What the platforms share in reading their pages and the answers of their APIs."""

import hashlib
import json
from collections.abc import Callable
from typing import Any

from ....core.models.captures import Failure
from ....core.urls import fetchable, hostname
from ....extract.html.document import Document
from ....fetch.fetcher import Fetcher, Reuse, never
from ....fetch.responses import Response
from .base import ListError, Site

CHANGED = "its answer was not in the expected form"
_MOST_POSTS = 10**9


class NeverAskedError(ListError):
    """The WARCs or the web archive that stand in for the web hold no answer."""


async def ask(fetcher: Fetcher, url: str, reuse: Reuse = never) -> Response:
    """A whole answer from a list of posts."""
    response = await fetcher.get(url, reuse)
    if response.ok and not response.record.truncated:
        return response
    if response.failure == Failure.ROBOTS:
        raise ListError(f"the robots.txt of {hostname(response.url)} forbids it")
    has_answered = response.record.record_id and response.failure != Failure.NOT_ARCHIVED
    raise (ListError if has_answered else NeverAskedError)(response.problem, response.status)


def json_after(text: str, marker: str = "") -> Any:
    """The JSON value that follows `marker`, whatever comes after it. None if there is none."""
    start = text.find(marker)
    try:
        value = text[start + len(marker) :].lstrip("\ufeff \t\r\n=")
        return json.JSONDecoder(strict=False).raw_decode(value)[0] if start >= 0 else None
    except (ValueError, RecursionError):
        return None


def json_of(response: Response, marker: str = "") -> Any:
    return json_after(response.body().decode(errors="replace"), marker)


def assigned_to(page: Document, name: str) -> str:
    """The code after a script's `name =`, or nothing. A post's text may quote such code too."""
    for script in page.tree.tags("script") if name.encode() in page.source else ():
        for rest in script.text().split(name)[1:]:
            if (code := rest.lstrip()).startswith("=") and not code.startswith("=="):
                return code[1:]
    return ""


def generator(page: Document) -> str:
    """What the page's generator tags say, in lower case."""
    tags = page.tree.css("meta[name=generator i]")
    return "\n".join(tag.attrs.get("content") or "" for tag in tags).lower()


def at(value: Any, *names: str) -> Any:
    """The value under nested keys, or None if the JSON has another shape."""
    for name in names:
        value = value.get(name) if isinstance(value, dict) else None
    return value


def number(value: Any) -> int | None:
    """A count, which some APIs write as a string."""
    digits = str(value)
    return int(digits) if digits.isdecimal() and len(digits) < len(str(_MOST_POSTS)) else None


def digest(*values: Any) -> str:
    """A stamp for a post whose list gives no time of its last edit."""
    return hashlib.sha256(repr(values).encode()).hexdigest()[:16]


def is_on_site(link: Any, site: Site) -> bool:
    return bool((url := fetchable(str(link))) and site.scope.shares_host(url))


def posts_in(rows: Any, read: Callable[[dict], tuple[Any, Any]], base: str) -> list[tuple[str, str]]:
    """`read` gives a row's URL and stamp. One odd row is passed over; all of them mean a changed API."""
    if not isinstance(rows, list):
        raise ListError(CHANGED)
    pairs = (read(row) for row in rows if isinstance(row, dict))
    posts = [
        (url, str(stamp))
        for link, stamp in pairs
        if link and isinstance(link, str) and (url := fetchable(link, base))
    ]
    if rows and not posts:
        raise ListError(CHANGED)
    return posts
