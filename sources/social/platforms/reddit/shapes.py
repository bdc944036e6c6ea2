"""The shapes in which Reddit and its archives wrap posts: threads, listings, API responses, dump rows."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from .....core.models.social import Post, PostKind
from ...base import Reading
from ...parsing import fields
from . import posts as reddit_posts
from .posts import Row, full_name

_POST_KINDS = ("t1", "t3", "wikipage", "LiveUpdate")
# Accounts, messages, subreddits and awards share listings with posts.
_KINDS = (*_POST_KINDS, "more", "t2", "t4", "t5", "t6")
_IDENTIFYING_FIELDS = ("link_id", "subreddit", "created_utc", "selftext", "is_self")
_WORDS = ("error", "code", "status", "title", "message", "reason", "detail", "info", "error_description")
_ONLY_IN_ERRORS = {*_WORDS, "type", "errors", "__twarc"}


class _Thing(NamedTuple):
    kind: str | None  # None if it is nothing of Reddit's
    row: Row
    standalone: bool = False
    above: Row | None = None  # the comment among whose replies it came


def read(value: Any, whole_file: bool) -> Reading | None:
    if said := refusal(value):
        return Reading(refusal=said)
    things = list(_things(value, whole_file))
    if things and not any(thing.kind for thing in things):
        return None
    posts: list[Post] = []
    skipped = 0
    oldest_update = next((thing.row for thing in reversed(things) if thing.kind == "LiveUpdate"), {})
    for thing in things:
        if post := _post(thing, posts[-1].thread_id if posts and thing.above else None, oldest_update):
            posts.append(post)
        elif thing.kind is None or thing.kind in _POST_KINDS:
            skipped += 1
    if len(things) > 1:
        stubs = (thing for thing in things if thing.kind == "more")
        cut = {full_name(s.above.get("id") if s.above else s.row.get("parent_id"), "t1") for s in stubs}
        posts = [_marked(post, cut) for post in posts]
    return Reading(posts, skipped)


def _marked(post: Post, cut: set[str | None]) -> Post:
    """Sets `hides_replies`. It is known to be false only for a comment that came within its thread."""
    is_in_thread = post.kind is PostKind.REPLY and not post.standalone
    return replace(post, hides_replies=post.id in cut) if is_in_thread or post.id in cut else post


def row_kind(value: Any) -> str | None:
    """`t1` or `t3` if `value` is a bare row, as the lines of a dump are."""
    kind, row = _identify(value)
    return kind if row is value else None


def _post(thing: _Thing, thread: str | None, oldest_update: Row) -> Post | None:
    match thing.kind:
        case "t1":
            return reddit_posts.comment(thing.row, thread, thing.standalone)
        case "t3":
            return reddit_posts.submission(thing.row)
        case "wikipage":
            return reddit_posts.wiki_page(thing.row)
        case "LiveUpdate":
            return reddit_posts.live_update(thing.row, oldest_update)
    return None


def _things(value: Any, whole_file: bool) -> Iterator[_Thing]:
    """Everything inside `value`, in the order written. No recursion, since threads can be very deep."""
    waiting: list[tuple[Any, bool, Row | None]] = [(value, whole_file, None)]
    while waiting:
        item, standalone, above = waiting.pop()
        kind, row = _identify(item)
        if kind is None and (wrapped := _unwrap(item, outermost=item is value)) is not None:
            children, are_hits = wrapped
            waiting += ((child, are_hits, above) for child in reversed(children))
            continue
        replies = row.get("replies") if kind == "t1" else None
        has_replies = bool(replies) and isinstance(replies, dict | list)
        yield _Thing(kind, row, standalone and not has_replies, above)
        if has_replies:
            waiting.append((replies, False, row))


def _identify(item: Any) -> tuple[str | None, Row]:
    if not isinstance(item, dict):
        return None, {}
    if item.get("kind") in _KINDS and isinstance(item.get("data"), dict):
        return item["kind"], item["data"]
    # A dump's row is bare, so it is known by fields that other platforms lack.
    if item.keys().isdisjoint(_IDENTIFYING_FIELDS):
        return None, {}
    if ("body" in item or "body_html" in item) and (item.get("link_id") or not item.get("title")):
        return "t1", item
    return ("t3", item) if "title" in item or "selftext" in item else (None, {})


def _unwrap(item: Any, outermost: bool) -> tuple[list[Any], bool] | None:
    """What a wrapper holds, and whether those are search hits rather than parts of a thread."""
    match item:
        case list():
            return item, False
        case {"kind": "Listing", "data": {"children": list(children)}}:
            # Comments have `link_title` only when they are listed outside their thread.
            return children, outermost or any("link_title" in _identify(child)[1] for child in children)
        case {"json": {"data": {"things": list(children)}}}:
            return children, False
        case {"data": list(children)}:
            # Arctic Shift wraps the comments of a tree as Reddit does, and leaves search hits bare.
            return children, not any("kind" in fields.mapping(child) for child in children)
    return None


def refusal(value: Any) -> str | None:
    """What the service said, if `value` is an error of any platform."""
    if not isinstance(value, dict) or "id" in value or value.get("data"):
        return None
    errors = fields.items(value.get("errors")) or fields.items(fields.mapping(value, "json").get("errors"))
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
