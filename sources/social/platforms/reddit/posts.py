"""One Reddit object (submission, comment, wiki page or live update) as a post."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from .....core.models.social import Link, Post, PostKind
from .....core.text import one_line
from .....core.urls import typed_url
from ...noise import is_roundup
from ...parsing import fields
from ...parsing.links import Home, distinct, html_links, markdown_links

Row = dict[str, Any]

PLATFORM = "reddit"
# Media hosts (i.redd.it, v.redd.it, preview.redd.it) are left out: what they hold is worth archiving.
HOME = Home(
    "https://www.reddit.com/",
    re.compile(r"^(?:(?:.+\.)?reddit\.com|(?:www\.)?redd\.it|reddit\.app\.link)\.?"),
)

_GONE = re.compile(
    r"\s*\[ ?(?:deleted|removed)(?: by (?:user|moderator|reddit)[^\]]*)? ?\]\s*", re.IGNORECASE
)
# These take a post off its subreddit's lists, and a moderator can undo them. `reddit` is the spam filter.
_UNLISTINGS = ("moderator", "automod_filtered", "reddit")
_OFFICIALS = ("moderator", "admin")
_NAME = re.compile(r"(?:(t\d)_)?([0-9a-z_-]+)", re.IGNORECASE)
_NEEDS_ESCAPING = re.compile(r"[<>]|&(?!amp;|lt;|gt;)")
_PERMALINK_THREAD = re.compile(r"/comments/([0-9a-z]+)")


def submission(row: Row) -> Post | None:
    if not (name := _own_name(row, "t3")):
        return None
    text, links, text_is_gone = body(row, "selftext", "selftext_html")
    title_is_gone = bool(_GONE.fullmatch(fields.text(row.get("title")) or ""))
    deleted = title_is_gone or (text_is_gone and not _is_only_unlisted(row))
    post = Post(
        id=name,
        platform=PLATFORM,
        kind=PostKind.ROOT,
        thread_id=name,
        url=_permalink(row) or f"{HOME.base}comments/{short_id(name)}/",
        community=fields.text(row.get("subreddit")),
        author=_author(row),
        created_at=fields.moment(row.get("created_utc")),
        title=_title(row),
        text=text,
        links=() if deleted else distinct([*_target(row), *links, *_captioned(row), *_crossposted(row)]),
        votes=fields.count(row.get("score")),
        replies=fields.count(row.get("num_comments")),
        shares=fields.count(row.get("num_crossposts")),
        deleted=deleted,
    )
    is_notice = row.get("distinguished") in _OFFICIALS and row.get("stickied") and not is_roundup(post)
    return replace(post, boilerplate=True) if is_notice else post


def comment(row: Row, thread: str | None = None, standalone: bool = False) -> Post | None:
    """`thread` is for a comment that does not name its own."""
    name = _own_name(row, "t1")
    thread = full_name(row.get("link_id"), "t3") or thread or _implied_thread(row)
    if not name or not thread:
        return None
    text, links, deleted = body(row)
    return Post(
        id=name,
        platform=PLATFORM,
        kind=PostKind.REPLY,
        thread_id=thread,
        parent_id=_parent(row, thread),
        url=_permalink(row) or f"{HOME.base}comments/{short_id(thread)}/_/{short_id(name)}/",
        community=fields.text(row.get("subreddit")),
        author=_author(row),
        created_at=fields.moment(row.get("created_utc")),
        text=text,
        links=links,
        votes=fields.count(row.get("score")),
        boilerplate=row.get("distinguished") in _OFFICIALS or row.get("stickied") is True,
        deleted=deleted,
        standalone=standalone,
    )


def wiki_page(row: Row) -> Post | None:
    """A wiki page. Reddit's response has no page name or subreddit, so the id is a hash of the content."""
    text, links, deleted = body(row, "content_md", "content_html")
    if not (content := text or fields.text(row.get("content_html"))):
        return None
    name = f"{PLATFORM}:wiki_{hashlib.sha256(content.encode()).hexdigest()[:16]}"
    return Post(
        id=name,
        platform=PLATFORM,
        kind=PostKind.WIKI,
        thread_id=name,
        created_at=fields.moment(row.get("revision_date")),
        text=text,
        links=links,
        deleted=deleted,
    )


def live_update(row: Row, oldest: Row) -> Post | None:
    """A live thread's update. Updates name no thread, so those saved together take the oldest one's id."""
    if not (name := fields.text(row.get("id"))):
        return None
    text, links, deleted = body(row)
    return Post(
        id=f"{PLATFORM}:LiveUpdate_{name}",
        platform=PLATFORM,
        kind=PostKind.REPLY,
        thread_id=f"{PLATFORM}:live_{fields.text(oldest.get('id')) or name}",
        author=_author(row),
        created_at=fields.moment(row.get("created_utc")),
        text=text,
        links=links,
        deleted=deleted,
    )


def full_name(value: Any, kind: str) -> str | None:
    """A post id from `t1_abc`, from `abc`, or from the number that Pushshift gives in its place."""
    if type(value) is int and 0 < value < 36**13:
        value = _base36(value)
    found = _NAME.fullmatch(value.strip()) if isinstance(value, str) else None
    return f"{PLATFORM}:{found[1] or kind}_{found[2]}" if found else None


def _base36(number: int) -> str:
    digits = ""
    while number:
        number, digit = divmod(number, 36)
        digits = "0123456789abcdefghijklmnopqrstuvwxyz"[digit] + digits
    return digits


def _own_name(row: Row, kind: str) -> str | None:
    return full_name(row.get("id"), kind) or full_name(row.get("name"), kind)


def short_id(name: str) -> str:
    return name.partition("_")[2]


def _implied_thread(row: Row) -> str | None:
    if found := _PERMALINK_THREAD.search(fields.text(row.get("permalink")) or ""):
        return full_name(found[1], "t3")
    parent = full_name(row.get("parent_id"), "t1")
    return parent if parent and parent.startswith(f"{PLATFORM}:t3_") else None


def _parent(row: Row, thread: str) -> str | None:
    value = row.get("parent_id")
    return thread if full_name(value, "t3") == thread else full_name(value, "t1")


def _permalink(row: Row) -> str | None:
    path = fields.text(row.get("permalink")) or ""
    if path.startswith(("/r/", "/user/")):
        return HOME.base + path[1:]
    link = HOME.link(path) if path.startswith("http") else None
    return link.url if link and link.on_platform else None


def _title(row: Row) -> str | None:
    title = " ".join((_plain(row.get("title")) or "").split())
    return None if not title or _GONE.fullmatch(title) else title


def _author(row: Row) -> str | None:
    name = fields.text(row.get("author"))
    return None if name is None or name.startswith("[") else name


def body(
    row: Row, field: str = "body", html_field: str = "body_html"
) -> tuple[str | None, tuple[Link, ...], bool]:
    """The text, its links, and whether it was deleted."""
    markdown, html = fields.text(row.get(field)), fields.text(row.get(html_field))
    if _removals(row) or (markdown and _GONE.fullmatch(markdown)):
        return None, (), True
    if html is None or html.lstrip().startswith("&lt;"):
        markdown, html = _plain(markdown), html and _unescape(html)
    if html is None:
        return markdown, distinct(markdown_links(markdown, HOME)) if markdown else (), False
    return markdown, distinct(html_links(html, HOME)) if "href" in html else (), False


def _removals(row: Row) -> list[Any]:
    """Who removed the post. Archives keep text that has since gone from Reddit, and flag it."""
    meta = fields.mapping(row, "_meta")
    later = (meta.get("removal_type") or "deleted") if meta.get("was_deleted_later") else None
    return [removal for removal in (row.get("removed_by_category"), later) if removal]


def _is_only_unlisted(row: Row) -> bool:
    """Whether a removed submission is a link post whose title and link Reddit still shows."""
    text = fields.text(row.get("selftext")) or ""
    if _GONE.fullmatch(text) and re.search("deleted|reddit", text, re.IGNORECASE):
        return False
    return all(removal in _UNLISTINGS for removal in _removals(row)) and any(_target(row))


def _target(row: Row) -> Iterator[Link]:
    """Where a link post leads."""
    url = _plain(row.get("url_overridden_by_dest")) or _plain(row.get("url"))
    title = _title(row) or ""
    if not url or not (link := HOME.link(url, title, title)):
        return
    thread = _PERMALINK_THREAD.search(link.url) if link.on_platform else None
    if not thread or full_name(thread[1], "t3") != _own_name(row, "t3"):
        yield link


def _captioned(row: Row) -> Iterator[Link]:
    """The links under a gallery's pictures, and in their captions."""
    title = _title(row) or ""
    for item in fields.mappings(fields.mapping(row, "gallery_data").get("items")):
        caption = one_line(_plain(item.get("caption")) or "")
        url = (_plain(item.get("outbound_url")) or "").strip()
        href = url if "://" in url else typed_url(url)  # Reddit takes a URL with no scheme
        if href and (link := HOME.link(href, caption, caption or title)):
            yield link
        yield from markdown_links(caption, HOME)


def _crossposted(row: Row) -> Iterator[Link]:
    for original in fields.mappings(row.get("crosspost_parent_list")):
        _, links, text_is_gone = body(original, "selftext", "selftext_html")
        if not text_is_gone or _is_only_unlisted(original):
            yield from (*_target(original), *links, *_captioned(original))


def _plain(value: Any) -> str | None:
    """Text without Reddit's escaping of `&`, `<` and `>`. A bare one shows that it was not escaped."""
    text = fields.text(value)
    return _unescape(text) if text and "&" in text and not _NEEDS_ESCAPING.search(text) else text


def _unescape(text: str) -> str:
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&quot;", '"').replace("&amp;", "&")
