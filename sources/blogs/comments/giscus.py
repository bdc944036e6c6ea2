"""giscus: a GitHub discussion for each post, read through the endpoint that its widget uses."""

from collections.abc import AsyncIterator
from typing import Any
from urllib.parse import quote, urlencode

from ....core.models.blogs import Comment
from ....core.urls import origin
from ....extract.html.document import Document
from ....fetch.responses import Response
from ..platforms.reading import at
from .base import (
    CommentService,
    Part,
    Thread,
    comment,
    count_at,
    json_of,
    objects_in,
    plain_text,
    text_at,
)
from .embeds import Settings, mapped_term, of_attributes, of_frame, of_scripts, repository_in, scripts_naming
from .requests import Cause, Requests, Unread

_HOME = "https://giscus.app"
_TAGS = "script[src*=giscus][data-repo], giscus-widget[repo], [data-repo][data-repo-id]"
_MOST_PAGES = 500


def _settings(document: Document) -> Settings:
    if frame := of_frame(document, "giscus.app/"):
        return frame | {"mapping": "number" if frame.get("number") else "specific"}
    if tag := document.tree.css_first(_TAGS):
        return of_attributes(tag.attributes)
    return of_scripts(document, scripts_naming(document, "giscus"))


def _find(document: Document) -> Thread | None:
    settings = _settings(document)
    if not (repository := repository_in(settings)) or (mapping := settings.get("mapping", "")) is None:
        return None
    if mapping in ("specific", "number"):
        term = settings.get("term") or settings.get("number")
    else:
        term = mapped_term(document, mapping if mapping in ("url", "title", "og:title") else "pathname")
    if not term:
        return None
    query = {
        "repo": repository,
        "number" if mapping == "number" else "term": term,
        "category": settings.get("category") or "",
        "strict": "true" if settings.get("strict") in ("1", "true") else "false",
        "first": 20,
    }
    client = document.resolve(settings.get("src") or "") or ""
    home = origin(client) if client.endswith("/client.js") else _HOME  # some blogs run their own copy
    return Thread(url=f"{home}/api/discussions?{urlencode(query, quote_via=quote)}", page=document.url)


def _discussion(response: Response) -> dict[str, Any] | None:
    """Empty if there is none, as before a post's first comment."""
    data = json_of(response)
    if response.status == 404 and at(data, "error"):
        return {}
    if not (response.ok and isinstance(data, dict) and "discussion" in data):
        return None
    discussion = data["discussion"] or {}
    return discussion if not discussion or objects_in(at(discussion, "comments")) is not None else None


async def _read(thread: Thread, requests: Requests) -> AsyncIterator[Part]:
    cursors, lacks_replies = [""], False
    while len(cursors) <= _MOST_PAGES:
        after = f"&after={quote(cursors[-1], safe='')}" if cursors[-1] else ""
        discussion, record_id = await requests.get(thread.url + after, _discussion)
        if after and not discussion:
            break
        items: list[tuple[dict[str, Any], str]] = []
        for item in discussion.get("comments", ()):
            replies = objects_in(item.get("replies")) or []
            lacks_replies |= (count_at(item, "replyCount") or 0) > len(replies)
            items += [(item, ""), *((reply, text_at(item, "id")) for reply in replies)]
        yield Part(
            comments=[_comment(*each) for each in items if not _is_removed(each[0])],
            removed=[_comment(*each) for each in items if _is_removed(each[0])],
            record_id=record_id,
        )
        cursor, has_next = (
            text_at(discussion, "pageInfo", "endCursor"),
            at(discussion, "pageInfo", "hasNextPage"),
        )
        if not (cursor and items if has_next is None else has_next):
            if lacks_replies:
                break
            return
        if cursor in cursors:
            break
        cursors.append(cursor)
    raise Unread(Cause.PARTIAL)


def _is_removed(item: dict[str, Any]) -> bool:
    """The widget does not show a comment that a moderator has minimised."""
    return bool(item.get("deletedAt") or item.get("isMinimized"))


def _comment(item: dict[str, Any], parent: str) -> Comment:
    text = plain_text(text_at(item, "bodyHTML"), "https://github.com/")
    author = text_at(item, "author", "login")
    return comment(text_at(item, "id"), parent, author, text_at(item, "createdAt"), text)


SERVICE = CommentService(name="giscus", mark=b"giscus", find=_find, read=_read)
