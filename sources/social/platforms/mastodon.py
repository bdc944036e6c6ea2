"""Mastodon's statuses, contexts, timelines and searches as Posts.

A status has another number on every server that shows it, so its id comes from its `uri`.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from selectolax.lexbor import LexborHTMLParser

from ....core.models.social import Link, Post, PostKind
from ....core.urls import host, hostname, origin, web_url
from ..base import Reading
from ..parsing import fields
from ..parsing.links import Home, distinct, html_links, html_text, titled, with_card
from ..parsing.trees import as_hits, as_thread, digest, highest_ancestors

POST_URL = re.compile(
    r"https?://[^/]+/(?:(?:web/|deck/)?@[\w.-]+(?P<remote>(?:@|%40)[\w.-]+)?|(?:ap/)?users/[\w.-]+/statuses"
    r"|(?P<any>web/statuses))/(?P<number>\d+)(?:/|/embed)?(?:[?#].*)?"
)
_URI = re.compile(r"https?://([^/]+)/.*/statuses/(\d+)|tag:([^,]+),[\d-]+:objectId=(\d+):objectType=Status")
_NO_HOST = re.compile(r"(?!)")
_ERRORS = ("Record not found", "The access token is invalid", "This method requires an authenticated user")

Status = dict[str, Any]


def read(value: Any, whole_file: bool) -> Reading | None:
    if isinstance(value, dict):
        if is_context(value):
            entries = [*value["ancestors"], *value["descendants"]]
            posts = posts_of(entries)
            # A context omits the requested status, so it is unknown whether its ancestors hide replies.
            above = {post.id for post in posts_of(value["ancestors"])}
            marked = [replace(p, hides_replies=None) if p.id in above else p for p in as_thread(posts)]
            return Reading(marked, sum(not is_status(entry) for entry in entries))
        if len(value) == 1 and value.get("error") in _ERRORS:
            return Reading(refusal=value["error"])
        if "hashtags" in value and "accounts" in value and value.get("statuses") == []:
            return Reading()
        value = value.get("statuses", [value])
    if isinstance(value, list) and any(map(is_status, value)):
        return Reading(as_hits(posts_of(value)), sum(not is_status(entry) for entry in value))
    return None


def is_status(value: Any) -> bool:
    return (
        isinstance(value, dict)
        and isinstance(value.get("account"), dict)
        and "content" in value
        and bool(fields.text(value.get("uri")) and value.get("id"))
    )


def is_context(value: Any) -> bool:
    return isinstance(value, dict) and all(
        isinstance(value.get(side), list) for side in ("ancestors", "descendants")
    )


def original(status: Status) -> Status:
    """The boosted status, if this is a boost; else the status itself."""
    return status["reblog"] if is_status(status.get("reblog")) else status


def id_of(status: Status) -> str:
    uri = fields.text(status["uri"]) or ""
    named = _URI.fullmatch(uri)
    return f"mastodon:{'/'.join(filter(None, named.groups())) if named else digest(uri)}"


def posts_of(entries: list[Any], server: str | None = None) -> list[Post]:
    """The public statuses that one server showed. `replies` counts direct replies, even on a root."""
    statuses = {str(status["id"]): status for status in map(original, filter(is_status, entries))}
    server = server or next(_server_origins(list(statuses.values())), None)
    # A missing parent gets an id from its number on this server, which is right if it was written here.
    here = f"mastodon:{host(f'{server}/') if server else 'unknown'}"
    parent_of: dict[str, str | None] = {}
    for status in statuses.values():
        number = str(status.get("in_reply_to_id") or "")
        parent = id_of(statuses[number]) if number in statuses else f"{here}/{number}"
        parent_of[id_of(status)] = fields.text(parent) if number else None
    root_of = highest_ancestors(parent_of)
    return [
        _post(status, parent_of[id_of(status)], root_of[id_of(status)], server)
        for status in statuses.values()
        if status.get("visibility") not in ("private", "direct")
    ]


def _server_origins(statuses: list[Status]) -> Iterator[str]:
    """Clues to which server sent these: it names its own accounts with no host, and hosts their tags."""
    for status in statuses:
        people = map(fields.mapping, [status["account"], *fields.items(status.get("mentions"))])
        local = [person for person in people if "@" not in (fields.text(person.get("acct")) or "@")]
        for thing in [*local, *fields.mappings(status.get("tags"))]:
            if url := _url(thing):
                yield origin(url)


def _url(thing: dict[str, Any]) -> str | None:
    return web_url(fields.text(thing.get("url")) or "")


def _post(status: Status, parent: str | None, root: str, server: str | None) -> Post:
    account, html = status["account"], fields.text(status.get("content")) or ""
    name, url = fields.text(account.get("acct")), _url(status)
    if name and server and not (url and POST_URL.fullmatch(url)):  # written with other software
        url = web_url(f"{server}/@{name}/{status['id']}")
    if name and "@" not in name and (profile := _url(account)):
        name = f"{name}@{hostname(profile)}"
    return Post(
        id=id_of(status),
        platform="mastodon",
        kind=PostKind.REPLY if parent else PostKind.ROOT,
        thread_id=root,
        parent_id=parent,
        url=url,
        author=name,
        created_at=fields.moment(status.get("created_at")),
        title=fields.text(status.get("spoiler_text")),
        text=html_text(html),
        links=_links(status, html, url),
        votes=fields.count(status.get("favourites_count")),
        replies=fields.count(status.get("replies_count")),
        shares=fields.count(status.get("reblogs_count")),
        followers=_unless_hidden(account.get("followers_count")),
        following=_unless_hidden(account.get("following_count")),
        boilerplate=account.get("bot") is True,
    )


def _unless_hidden(value: Any) -> int | None:
    return None if (number := fields.count(value)) and number < 0 else number


def _links(status: Status, html: str, url: str | None) -> tuple[Link, ...]:
    # No host counts as the platform's own: a blog that federates its posts links to its own articles.
    home = Home(url or "https://unknown.invalid/", _NO_HOST)
    page = LexborHTMLParser(html)
    people = set(map(_url, fields.mappings(status.get("mentions"))))
    for anchor in page.css("a.mention, a.hashtag, a[rel~=tag], .h-card a"):
        anchor.attrs["href"] = ""
    links = list(html_links(page.html or "", home))
    links = [link for link in links if link.url not in people and not re.fullmatch(r"#\w+", link.anchor)]
    card = fields.mapping(status, "card")
    title = fields.text(card.get("title")) or ""
    shown = home.link(_url(card) or "", context=title)
    if len(links) == 1:  # the card is for this link, though it gives the URL after redirects
        links = [titled(links[0], title)]
    elif shown and (not links or any(link.url == shown.url for link in links)):
        links = with_card(links, shown)
    if quoted := _url(fields.mapping(status, "quote", "quoted_status")):
        links.append(Link(quoted))
    return distinct(replace(link, on_platform=bool(POST_URL.fullmatch(link.url))) for link in links)
