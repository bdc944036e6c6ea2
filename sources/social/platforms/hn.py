"""Hacker News's items and search hits, in the form of its Algolia API, as Posts."""

import re
from typing import Any

from ....core.models.social import Post, PostKind
from ..base import Reading
from ..parsing import fields
from ..parsing.links import Home, distinct, html_links, html_text
from ..parsing.trees import emptied

_HOME = Home("https://news.ycombinator.com/", re.compile(r"news\.ycombinator\.com|hn\.algolia\.com"))


def read(value: Any, whole_file: bool) -> Reading | None:
    if is_item(value):
        return reading_of(flattened(value), standalone=False)
    hits = value.get("hits", [value]) if isinstance(value, dict) else value
    if isinstance(hits, list) and (any(map(_is_hit, hits)) or (not hits and "nbHits" in value)):
        return reading_of(hits, standalone=True)
    return None


def is_item(value: Any) -> bool:
    return isinstance(value, dict) and "created_at_i" in value and "children" in value and "id" in value


def _is_hit(value: Any) -> bool:
    return isinstance(value, dict) and "objectID" in value and "created_at_i" in value


def flattened(item: dict[str, Any]) -> list[dict[str, Any]]:
    story = item.get("story_id") or item.get("parent_id") or item.get("id")
    found = [item]
    for parent in found:
        found += (
            child | {"parent_id": parent.get("id"), "story_id": story}
            for child in fields.mappings(parent.get("children"))
        )
    return found


def reading_of(entries: list[Any], standalone: bool) -> Reading:
    posts = [post for entry in fields.mappings(entries) if (post := _post(entry, standalone))]
    return Reading(posts, len(entries) - len(posts))


def _post(item: dict[str, Any], standalone: bool) -> Post | None:
    if not (number := fields.count(item.get("objectID") or item.get("id"))):
        return None
    parent = fields.count(item.get("parent_id"))
    title = fields.text(item.get("title"))
    html = fields.text(item.get("text") or item.get("comment_text") or item.get("story_text")) or ""
    shared = _HOME.link(fields.text(item.get("url")) or "", context=title or "")
    post = Post(
        id=f"hn:{number}",
        platform="hn",
        kind=PostKind.REPLY if parent else PostKind.ROOT,
        thread_id=f"hn:{(fields.count(item.get('story_id')) or parent) if parent else number}",
        parent_id=f"hn:{parent}" if parent else None,
        url=f"{_HOME.base}item?id={number}",
        author=fields.text(item.get("author")),
        created_at=fields.moment(item.get("created_at_i")) or fields.moment(item.get("created_at")),
        title=title,
        text=html_text(html),
        links=distinct([*filter(None, [shared]), *html_links(html, _HOME)]),
        votes=fields.count(item.get("points")),
        replies=None if parent else fields.count(item.get("num_comments")),
        standalone=standalone and bool(parent),
    )
    # A field that an export left out is no sign of deletion.
    is_blank = "author" in item and not (post.author or title or html)
    return emptied(post) if is_blank or post.text == "[deleted]" else post
