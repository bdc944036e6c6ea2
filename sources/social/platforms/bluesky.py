"""Bluesky's threads, searches, feeds and quotes as Posts."""

import re
from collections.abc import Iterator
from dataclasses import replace
from html import escape
from typing import Any

from ....core.models.social import Link, Post, PostKind
from ....core.urls import hostname, web_url
from ..base import Reading
from ..parsing import fields
from ..parsing.links import Home, distinct, html_links, with_card
from ..parsing.trees import as_hits, as_thread, digest, placeholder

_HOME = Home("https://bsky.app/", re.compile(r"^(?:[\w-]+\.)*bsky\.app"))
_POST_URI = re.compile(r"at://([\w.:%-]+)/app\.bsky\.feed\.post/([\w.:~-]+)", re.ASCII)
_GIF_PICKERS = ("media.tenor.com", "static.klipy.com")
_LOGIN_ERRORS = ("AuthMissing", "AuthenticationRequired", "ExpiredToken")


def read(value: Any, whole_file: bool) -> Reading | None:
    if isinstance(value, dict):
        if (thread := fields.mapping(value, "thread")) and (_id(thread) or _id(thread.get("post"))):
            posts = thread_posts(thread)
            if not (living := [post for post in posts if not post.deleted]):
                return Reading(refusal="the post is deleted or blocked")
            return Reading([*as_thread(posts), *_others(thread_views(thread), living)])
        if "error" in value:
            return _refusal(value)
        if value.get("feed") == [] or (value.get("posts") == [] and "hitsTotal" in value):
            return Reading()
        value = value.get("posts") or value.get("feed") or [value]
    if not isinstance(value, list):
        return None
    views = [entry.get("post", entry) if isinstance(entry, dict) else None for entry in value]
    if not any(isinstance(view, dict) and "record" in view and _id(view) for view in views):
        return None
    posts = posts_of(views)
    replied_to = [fields.mapping(entry, "reply", place) for entry in value for place in ("root", "parent")]
    return Reading([*as_hits(posts), *_others([*views, *replied_to], posts)], len(views) - len(posts))


def posts_of(views: list[Any]) -> list[Post]:
    """The posts in Bluesky's post views. `replies` counts direct replies, even on a root."""
    return [post for view in fields.mappings(views) if (post := _post(view))]


def thread_posts(thread: Any) -> list[Post]:
    """As `posts_of`, with placeholders for ancestors that no longer exist."""
    posts = posts_of(thread_views(thread))
    for node in _nodes(thread):
        if posts and node.get("notFound") is True and (id_ := _id(node)):
            posts.append(placeholder(id_, posts[0].thread_id))
    return posts


def for_members_only(views: list[Any]) -> set[str]:
    """The ids of posts whose authors ask that they not be shown to anyone who is logged out."""
    closed = (
        v for v in fields.mappings(views) if "!no-unauthenticated" in _labels(v) | _labels(v.get("author"))
    )
    return {id_ for view in closed if (id_ := _id(view))}


def thread_views(thread: Any) -> list[Any]:
    return [node.get("post") for node in _nodes(thread)]


def root_uri(thread: Any) -> str | None:
    """The root's URI, from the requested post's own record. This works even if an ancestor is deleted."""
    return uri[0] if (uri := _uri(fields.mapping(thread, "post", "record", "reply", "root"))) else None


def id_of(uri: str) -> str:
    return f"bluesky:{digest(uri)}"


def _refusal(value: dict[str, Any]) -> Reading | None:
    said = fields.text(value.get("message")) or ""
    is_ours = value["error"] in _LOGIN_ERRORS or (value["error"] == "NotFound" and "at://" in said)
    return Reading(refusal=said[:200] or value["error"]) if is_ours else None


def _nodes(thread: Any) -> list[dict[str, Any]]:
    """Every node of a thread, from the highest ancestor down."""
    above, below = [], [fields.mapping(thread)]
    node = below[0]
    while node := fields.mapping(node, "parent"):
        above.append(node)
    for node in below:
        below += fields.mappings(node.get("replies"))
    return [*reversed(above), *below]


def _others(views: list[Any], have: list[Post]) -> list[Post]:
    """The other posts that a saved file embeds, such as quoted ones, since they cannot be fetched later."""
    quoted = [_quoted(fields.mapping(view).get("embed")) for view in views]
    for view in quoted:
        quoted += map(_quoted, fields.items(view.get("embeds")))
    had = {post.id for post in have}
    return as_hits({post.id: post for post in posts_of([*quoted, *views]) if post.id not in had}.values())


def _quoted(embed: Any) -> dict[str, Any]:
    record = fields.mapping(embed, "record")
    return fields.mapping(record, "record") or record  # one level deeper beside media


def _uri(reference: Any) -> re.Match[str] | None:
    return _POST_URI.fullmatch(fields.text(fields.mapping(reference).get("uri")) or "")


def _id(reference: Any) -> str | None:
    return id_of(uri[0]) if (uri := _uri(reference)) else None


def _url(reference: Any) -> str | None:
    """The post's URL. It uses the DID, because a handle can change or pass to someone else."""
    return f"{_HOME.base}profile/{uri[1]}/post/{uri[2]}" if (uri := _uri(reference)) else None


def _post(view: dict[str, Any]) -> Post | None:
    record = fields.mapping(view.get("record") or view.get("value"))
    if not record or not (id_ := _id(view)):
        return None
    author, reply = fields.mapping(view, "author"), fields.mapping(record, "reply")
    parent, handle = _id(reply.get("parent")), fields.text(author.get("handle"))
    shares = [fields.count(view.get(name)) for name in ("repostCount", "quoteCount")]
    return Post(
        id=id_,
        platform="bluesky",
        kind=PostKind.REPLY if parent else PostKind.ROOT,
        thread_id=_id(reply.get("root")) or parent or id_,
        parent_id=parent,
        url=_url(view),
        author=handle if handle and handle != "handle.invalid" else fields.text(author.get("did")),
        created_at=fields.moment(record.get("createdAt")) or fields.moment(view.get("indexedAt")),
        text=fields.text(record.get("text")),
        links=_links(record),
        votes=fields.count(view.get("likeCount")),
        replies=fields.count(view.get("replyCount")),
        shares=None if shares == [None, None] else sum(filter(None, shares)),
        followers=fields.count(author.get("followersCount")),
        following=fields.count(author.get("followsCount")),
        boilerplate="bot" in _labels(author),
    )


def _labels(thing: Any) -> set[str | None]:
    labels = fields.mappings(fields.mapping(thing).get("labels"))
    return {fields.text(label.get("val")) for label in labels if label.get("neg") is not True}


def _links(record: dict[str, Any]) -> tuple[Link, ...]:
    embed = fields.mapping(record, "embed")
    card = fields.mapping((fields.mapping(embed, "media") or embed).get("external"))
    links = list(html_links("".join(_html(record)), _HOME))
    if url := web_url(fields.text(card.get("uri")) or "") and fields.text(card["uri"]):
        links = with_card(links, _HOME.link(url, context=fields.text(card.get("title")) or ""))
    if quoted := _url(_quoted(embed)):
        links.append(Link(quoted, on_platform=True))
    return distinct(
        replace(link, furniture=hostname(web_url(link.url) or _HOME.base) in _GIF_PICKERS) for link in links
    )


def _html(record: dict[str, Any]) -> Iterator[str]:
    """The text with its link facets as anchors. Their offsets count UTF-8 bytes."""
    text, at = (fields.text(record.get("text")) or "").encode(), 0
    for start, end, url in sorted(_link_facets(record)):
        start, end = max(start, at), max(start, end, at)
        yield escape(text[at:start].decode(errors="ignore"))
        yield f'<a href="{escape(url)}">{escape(text[start:end].decode(errors="ignore"))}</a>'
        at = end
    yield escape(text[at:].decode(errors="ignore"))


def _link_facets(record: dict[str, Any]) -> Iterator[tuple[int, int, str]]:
    for facet in fields.mappings(record.get("facets")):
        index = fields.mapping(facet, "index")
        start, end = (fields.count(index.get(edge)) or 0 for edge in ("byteStart", "byteEnd"))
        for feature in fields.mappings(facet.get("features")):
            if url := fields.text(feature.get("uri")):
                yield start, end, url if ":" in url else f"https://{url}"
