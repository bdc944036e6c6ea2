"""What every comment service has in common."""

import re
from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import dataclass
from typing import Any

import orjson
from selectolax.lexbor import LexborHTMLParser

from ....core.models.blogs import Comment
from ....core.text import one_line
from ....extract.html.document import Document
from ....extract.html.render import render_html
from ....extract.metadata.dates import parse_date
from ....fetch.responses import Response
from ..platforms.reading import at
from .requests import Requests

_EMAIL = re.compile(r"([^\s@]++)@[\w-]++\.[\w.-]++")


@dataclass(frozen=True, slots=True, kw_only=True)
class Thread:
    """Where a service keeps one post's comments, as the post's page tells it."""

    url: str  # the first request
    page: str
    fallback: str | None = None  # the request to make if the first does not find it
    term: str = ""  # what it is looked up by
    is_gated: bool = False  # only subscribers may take part
    stated: int | None = None  # how many comments the page says that it has


@dataclass(frozen=True, slots=True, kw_only=True)
class Part:
    """The comments in one response."""

    comments: Sequence[Comment] = ()
    record_id: str = ""
    removed: Sequence[Comment] = ()  # deleted or spam. Only their ids and parents count
    stated: int | None = None  # how many the service says that the whole thread has


@dataclass(frozen=True, slots=True, kw_only=True)
class CommentService:
    name: str  # stored, and the same as in extract.comments.widgets
    mark: bytes  # every page that has a thread holds this, so the others need not be parsed
    find: Callable[[Document], Thread | None]
    # Raises Unread where the rest cannot be had. A thread that is empty or unknown just ends.
    read: Callable[[Thread, Requests], AsyncIterator[Part]]
    is_the_blogs: bool = False  # the blog's own platform, so the count on the page is this thread's


def json_of(response: Response) -> Any:
    return parsed_json(response.body().removeprefix(b"\xef\xbb\xbf"))


def parsed_json(source: str | bytes) -> Any:
    try:
        return orjson.loads(source)
    except orjson.JSONDecodeError:
        return None


def text_at(data: Any, *path: str) -> str:
    value = at(data, *path)
    return str(value) if type(value) in (str, int) else ""


def count_at(data: Any, *path: str) -> int | None:
    value = at(data, *path)
    return value if type(value) is int and 0 <= value < 10**9 else None


def objects_in(value: Any) -> list[dict[str, Any]] | None:
    """The items of a list of objects that each have an id. None if it is anything else."""
    return value if isinstance(value, list) and all(text_at(item, "id") for item in value) else None


def comment(id: str, parent: str, author: str, time: str, text: str) -> Comment:
    """A time with no zone is in UTC, as the services keep them."""
    published = parse_date(time) if time else None
    if published and "T" in published and not re.search(r"[+-]\d\d:?\d\d$", published):
        published += "+00:00"
    author = one_line(author)
    name = address[1] if (address := _EMAIL.fullmatch(author)) else author  # guests mistake the two fields
    return Comment(id=id, parent=parent or None, author=name or None, published=published, text=text.strip())


def plain_text(html: str, base: str, unwrap: Callable[[str], str] = str) -> str:
    """A link that shows its own URL, perhaps cut short, gives all of it."""
    tree = LexborHTMLParser(html)
    for link in tree.css("a[href]"):
        target, shown = unwrap(link.attributes["href"] or ""), unwrap(link.text().strip())
        start = shown.rstrip(".…")
        is_cut_short = start != shown and "." in start and start in target
        if target.startswith("http") and (shown == target or is_cut_short):
            link.replace_with(target)
    return render_html((tree.body and tree.body.inner_html) or "", base).text
