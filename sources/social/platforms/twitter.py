"""Tweets as twarc saves them (API v1.1, and v2 in pages or flattened) and as account archives hold them."""

import html
import re
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import IO, Any, NamedTuple
from zipfile import ZipFile

from ....core.models.social import Link, Post, PostKind
from ..base import Reading
from ..parsing import fields
from ..parsing.links import Home, distinct, html_links
from ..parsing.trees import placeholder

Row = dict[str, Any]

PLATFORM = "twitter"
HOME = Home("https://x.com/", re.compile(r"^(?:.+\.)?(?:twitter|x)\.com\.?"))

_IDENTIFYING_FIELDS = ("id_str", "conversation_id", "edit_history_tweet_ids", "author_id", "__twarc")
_TEXTS = ("full_text", "text")
_URL_IN_TEXT = re.compile(r"(https?://t\.co/\w*…?|https?://[^\s<>\"]*[^\s<>\".,;:!?)])", re.ASCII)
_HANDLE = re.compile(r"\w+", re.ASCII)
_NOTICES = ({"delete"}, {"limit"}, {"scrub_geo"}, {"status_withheld"}, {"user_withheld"})  # of the stream

# An account archive is a zip of scripts, each of which is JSON after an assignment.
_ASSIGNMENT = re.compile(rb"\s*(?:window\.YTD|Grailbird\.data)\.[\w.]+\s*=[ \t]*")
_TWEETS = re.compile(r"(?:^|/)tweets?(?:-part\d+)?\.js$")
_ACCOUNT = "account.js"
_USERNAME = re.compile(rb'"username"\s*:\s*"(\w+)"')
_ACCOUNT_SIZE = 1 << 16


class _Tweet(NamedTuple):
    row: Row
    is_hit: bool  # found on its own, not as part of a conversation or of another tweet


def read(value: Any, whole_file: bool) -> Reading | None:
    if isinstance(value, dict) and set(value) in _NOTICES:
        number = _number(fields.mapping(value, "delete", "status"))
        return Reading([placeholder(f"{PLATFORM}:{number}", f"{PLATFORM}:{number}")] if number else [])
    parts = value if isinstance(value, list) else [value]
    tweets = [tweet for part in parts for tweet in _tweets(fields.mapping(part))]
    if not any(_is_tweet(tweet.row) for tweet in tweets):
        return Reading() if "result_count" in fields.mapping(value, "meta") else None
    users = {_number(user): user for part in parts for user in _included(part, "users")}
    whole: dict[str | None, _Tweet] = {}
    embedded = [_Tweet(row, False) for tweet in tweets for row in _embedded(tweet.row)]
    for tweet in [*tweets, *embedded]:
        if _is_tweet(tweet.row):
            whole.setdefault(_number(tweet.row), tweet)
    posts = [_post(tweet, users, whole) for tweet in whole.values()]
    return Reading(_threaded(posts), skipped=sum(not _is_tweet(tweet.row) for tweet in tweets))


def _tweets(item: Row) -> list[_Tweet]:
    """What a page or an archive's entry holds, or else the item itself."""
    request = fields.text(fields.mapping(item, "__twarc").get("url")) or ""
    are_hits = not re.search(r"query=[^&=]*conversation_id", request)
    match item:
        case {"tweet": dict(row)}:
            return [_Tweet(row, True)]
        case {"statuses": list(rows), "search_metadata": _} | {"data": list(rows)}:
            own = [_Tweet(fields.mapping(row), are_hits) for row in rows]
        case {"data": dict(row)}:
            own = [_Tweet(row, are_hits)]
        case _:
            # Version 1.1 marks what came from a search or from the stream.
            was_found = "id_str" not in item or "metadata" in item or "timestamp_ms" in item
            return [_Tweet(item, are_hits and was_found)]
    return [*own, *(_Tweet(row, False) for row in _included(item, "tweets"))]


def _included(page: Any, kind: str) -> list[Row]:
    return fields.mappings(fields.mapping(page, "includes").get(kind))


def _is_tweet(row: Row) -> bool:
    has_text = isinstance(row.get("full_text") or row.get("text"), str)
    return has_text and not row.keys().isdisjoint(_IDENTIFYING_FIELDS) and _number(row) is not None


def _embedded(row: Row) -> list[Row]:
    """The retweeted, quoted and replied-to tweets that are embedded in this one."""
    retweeted = fields.mapping(row, "retweeted_status")
    inner = [retweeted, row.get("quoted_status"), retweeted.get("quoted_status")]
    return fields.mappings(inner) + fields.mappings(row.get("referenced_tweets"))


def _number(row: Row, field: str = "id") -> str | None:
    """An id. The `_str` field is preferred, since JavaScript rounds numbers of this size."""
    number = str(row.get(f"{field}_str") or row.get(field))
    return number if number.isascii() and number.isdigit() else None


def _referred(row: Row, how: str) -> str | None:
    references = fields.mappings(row.get("referenced_tweets"))
    return next((_number(reference) for reference in references if reference.get("type") == how), None)


def _post(tweet: _Tweet, users: dict[str | None, Row], known: dict[str | None, _Tweet]) -> Post:
    row = tweet.row
    number = _number(row)
    user = fields.mapping(row.get("user") or row.get("author")) or users.get(_number(row, "author_id"), {})
    author = fields.text(user.get("screen_name") or user.get("username"))
    parent = _number(row, "in_reply_to_status_id") or _referred(row, "replied_to")
    thread = _number(row, "conversation_id") or parent or number
    original = _number(fields.mapping(row, "retweeted_status")) or _referred(row, "retweeted")
    quoted = _number(row, "quoted_status_id") or _referred(row, "quoted")
    # A retweet repeats its original's words, links and counts, which must not count twice.
    text, links = (None, []) if original and original in known else _content(row)
    counts = {} if original else fields.mapping(row, "public_metrics") or row
    audience = fields.mapping(user, "public_metrics") or user
    pointed_at = original or quoted
    if pointed_at and not any(pointed_at in link.url for link in links):
        links.append(Link(_url(pointed_at), on_platform=True))
    return Post(
        id=f"{PLATFORM}:{number}",
        platform=PLATFORM,
        kind=PostKind.ROOT if thread == number else PostKind.REPLY,
        thread_id=f"{PLATFORM}:{thread}",
        parent_id=parent and f"{PLATFORM}:{parent}",
        url=_url(number, author),
        author=author,
        created_at=_moment(row.get("created_at")),
        text=text,
        links=distinct(links),
        votes=fields.count(counts.get("like_count", counts.get("favorite_count"))),
        replies=None if thread == number else fields.count(counts.get("reply_count")),  # direct ones only
        shares=fields.count(counts.get("retweet_count")),
        followers=fields.count(audience.get("followers_count")),
        following=fields.count(audience.get("following_count", audience.get("friends_count"))),
        location=fields.text(user.get("location")),
        deleted=bool(row.get("deleted_at")),
        standalone=tweet.is_hit and thread != number,
    )


def _url(number: str | None, author: str | None = None) -> str:
    return f"{HOME.base}{author if author and _HANDLE.fullmatch(author) else 'i'}/status/{number}"


def _moment(value: Any) -> datetime | None:
    try:
        return datetime.strptime(value, "%a %b %d %H:%M:%S %z %Y").astimezone(UTC)
    except (TypeError, ValueError, OverflowError):
        return fields.moment(value)


def _content(row: Row) -> tuple[str | None, list[Link]]:
    """The whole text, with its t.co URLs replaced by where they lead, and its links."""
    long = fields.mapping(row.get("extended_tweet") or row.get("note_tweet"))
    written = next(filter(None, (fields.text(part.get(key)) for part in (long, row) for key in _TEXTS)), "")
    lists = [fields.mapping(part, "entities").get(kind) for part in (row, long) for kind in ("urls", "media")]
    entities = {fields.text(entity.get("url")): entity for each in lists for entity in fields.mappings(each)}
    pieces = _URL_IN_TEXT.split(written.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&"))
    markup = [html.escape(piece) for piece in pieces]
    for index in range(1, len(pieces), 2):
        if not pieces[index].endswith("…"):  # a URL that was cut short leads nowhere
            pieces[index] = _destination(entities.get(pieces[index], {})) or pieces[index]
            markup[index] = '<a href="{0}">{0}</a>'.format(html.escape(pieces[index]))
    titles = {_destination(entity): fields.text(entity.get("title")) for entity in entities.values()}
    in_text = list(html_links("".join(markup), HOME)) if len(pieces) > 1 else []
    attached = filter(None, (HOME.link(url) for url in titles if url))
    links = [replace(link, anchor=titles.get(link.url) or "") for link in (*in_text, *attached)]
    return "".join(pieces) or None, links


def _destination(entity: Row) -> str | None:
    """A link's target: where its redirects ended, unless in an error; else the URL that the author gave."""
    unwound = fields.mapping(entity, "unwound")
    status = fields.count(unwound.get("status", entity.get("status"))) or 200
    final = (unwound.get("url") or entity.get("unwound_url")) if status < 400 else None
    return fields.text(final) or fields.text(entity.get("expanded_url")) or fields.text(entity.get("url"))


def _threaded(posts: list[Post]) -> list[Post]:
    """Files each reply under its highest ancestor among these. A parent's id is the smaller number."""
    threads: dict[str, str] = {}
    for post in sorted(posts, key=lambda post: (len(post.id), post.id)):
        threads[post.id] = threads.get(post.thread_id, post.thread_id)
    return [replace(post, thread_id=threads[post.id]) for post in posts]


def as_json(head: bytes) -> bytes | None:
    """The beginning of a script without its assignment. None if it is no such script."""
    found = _ASSIGNMENT.match(head)
    return head[found.end() :] if found else None


def tweet_scripts(archive: ZipFile) -> list[str]:
    return [name for name in archive.namelist() if _TWEETS.search(name)]


def owner_inside(archive: ZipFile) -> str | None:
    name = next((name for name in archive.namelist() if name.rpartition("/")[2] == _ACCOUNT), None)
    return name and _owner(archive.open(name))


def owner_beside(script: Path) -> str | None:
    with suppress(OSError):
        return _owner(script.with_name(_ACCOUNT).open("rb"))


def _owner(account: IO[bytes]) -> str | None:
    """The account's name, from account.js. The tweets themselves do not name their author."""
    with account:
        return found[1].decode() if (found := _USERNAME.search(account.read(_ACCOUNT_SIZE))) else None
