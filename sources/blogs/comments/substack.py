"""Substack: a page shows two comments, and the publication's API has the whole thread."""

import re
from collections.abc import AsyncIterator
from typing import Any

from ....core.models.blogs import Comment
from ....core.urls import origin, path_of
from ....extract.html.document import Document
from ....fetch.responses import Response
from ..platforms.reading import at
from ..platforms.substack import PLATFORM, preloads
from .base import (
    CommentService,
    Part,
    Thread,
    comment,
    count_at,
    json_of,
    objects_in,
    text_at,
)
from .requests import Cause, Requests, Unread

_POST = re.compile(r"/p/([^/]++)/?")


def _find(document: Document) -> Thread | None:
    """A page that does not give its post's id leaves that to be looked up by the slug."""
    if thread := _thread(document.url, preloads(document).get("post")):
        return thread
    if not ((slug := _POST.fullmatch(path_of(document.url))) and PLATFORM.made(document)):
        return None
    return Thread(url=f"{origin(document.url)}/api/v1/posts/{slug[1]}", page=document.url, term=slug[1])


def _thread(page: str, post: Any) -> Thread | None:
    if not (number := text_at(post, "id")).isdecimal():
        return None
    readers = {text_at(post, "audience"), text_at(post, "write_comment_permissions")}
    return Thread(
        url=f"{origin(page)}/api/v1/post/{number}/comments?all_comments=true&sort=oldest_first",
        page=page,
        is_gated=not readers <= {"", "everyone", "none"},
        stated=count_at(post, "comment_count"),
    )


def _looked_up(response: Response) -> Thread | None:
    return _thread(response.url, json_of(response)) if response.ok else None


def _top_comments(response: Response) -> list[dict[str, Any]] | None:
    return objects_in(at(json_of(response), "comments")) if response.ok else None


async def _read(thread: Thread, requests: Requests) -> AsyncIterator[Part]:
    if thread.term:
        thread, _ = await requests.get(thread.url, _looked_up)
    top, record_id = await requests.get(thread.url, _top_comments)
    if thread.is_gated and thread.stated and not top:
        raise Unread(Cause.GATED)
    comments: list[Comment] = []
    removed: list[Comment] = []
    waiting = [(item, "") for item in top]
    for item, parent in waiting:  # the list grows, since replies nest to any depth
        id = f"comment-{item['id']}"  # as on the page
        is_removed = item.get("deleted") or text_at(item, "status") not in ("", "published")
        said = comment(id, parent, text_at(item, "name"), text_at(item, "date"), text_at(item, "body"))
        (removed if is_removed or item.get("body") is None else comments).append(said)
        waiting += [(reply, id) for reply in objects_in(item.get("children")) or ()]
    yield Part(comments=comments, removed=removed, record_id=record_id)


SERVICE = CommentService(name="Substack", mark=b"", find=_find, read=_read, is_the_blogs=True)
