"""Lemmy's posts, comment lists, listings, searches and user pages (API v3 and v4) as Posts.

A post has another number on every server that shows it, so its id comes from its `ap_id`.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ....core.models.social import Link, Post, PostKind
from ....core.urls import host, hostname, origin, web_url
from ..base import Reading
from ..parsing import fields
from ..parsing.links import Home, distinct, markdown_links, titled
from ..parsing.trees import digest, emptied

# Lemmy's post numbers fit in 32 bits, so a longer one is Tumblr's.
POST_URL = re.compile(
    r"https?://(?![^/]*\.tumblr\.com/)(?P<host>[^/]+)/(?P<kind>post|comment)/(?P<number>\d{1,9})"
    r"(?:/\d+)?/?(?:[?#].*)?"
)
_PERSON_OR_COMMUNITY = re.compile(r"[!@][\w.-]+@[\w.-]+")
_ERRORS = ("couldnt_find_post", "couldnt_find_comment", "couldnt_find_community", "instance_is_private")
_LISTS = ("posts", "comments", "items", "results", "search")  # betas of 1.0 have used the last two
_PARTS = frozenset({"post_view", "comment_view", "post", "error", *_LISTS})

View = dict[str, Any]


def read(value: Any, whole_file: bool) -> Reading | None:
    if isinstance(value, dict):
        if _PARTS.isdisjoint(value):
            return None
        if value.get("error") in _ERRORS:
            return Reading(refusal=value["error"])
        views = [value] if is_view(value) else views_in(value)
        if not views and ("type_" in value or "person_view" in value or value == {"comments": []}):
            return Reading()
    else:
        views = fields.items(value)
    if not any(map(is_view, views)):
        return None
    posts = posts_of(views, standalone=not (isinstance(value, dict) and _is_comment_list(value)))
    return Reading([*_roots_of(views, posts), *posts], len(views) - len(posts))


def _is_comment_list(response: dict[str, Any]) -> bool:
    """Version 4 has one shape for all lists, so there it is one that holds only comments on one post."""
    if items := fields.mappings(response.get("items")):
        return all("comment" in item for item in items) and len({_id(i.get("post")) for i in items}) == 1
    return "comments" in response and "posts" not in response


def is_list(response: Any) -> bool:
    return any(isinstance(fields.mapping(response).get(name), list) for name in _LISTS)


def views_in(response: dict[str, Any]) -> list[Any]:
    """The entries that should be posts or comments. A list in version 4 may hold people too."""
    single = [response[name] for name in ("post_view", "comment_view") if name in response]
    listed = (entry for name in _LISTS for entry in fields.items(response.get(name)))
    kinds = ("post", "comment")
    return [*single, *(e for e in listed if str(fields.mapping(e).get("type_", "post")).lower() in kinds)]


def is_view(value: Any) -> bool:
    has_creator = isinstance(value, dict) and "creator" in value
    return has_creator and all(_ap_id(value.get(part)) for part in {"post", _part(value)})


def posts_of(entries: list[Any], standalone: bool, server: str | None = None) -> list[Post]:
    """The posts and comments that one server showed."""
    views = list(filter(is_view, entries))
    things = (fields.mapping(thing) for view in views for thing in view.values())
    local = (_ap_id(thing) for thing in things if thing.get("local") is True)
    server = server or next((origin(url) for url in local if url), None)
    comments = {str(view["comment"].get("id")): _id(view["comment"]) for view in views if "comment" in view}
    return [_post(view, _parent(view, comments, server), standalone, server) for view in views]


def _roots_of(entries: list[Any], have: list[Post]) -> list[Post]:
    """The root posts that comments embed. These lack counts, and an author unless the author commented."""
    views, had = list(filter(is_view, entries)), {post.id for post in have}
    people = {str(fields.mapping(view["creator"]).get("id")): view["creator"] for view in views}
    roots = {
        _id(post): {"post": post, "creator": people.get(str(post.get("creator_id"))), "community": community}
        for post, community in ((view["post"], view.get("community")) for view in views)
    }
    return posts_of([view for id_, view in roots.items() if id_ not in had], standalone=False)


def _part(view: View) -> str:
    return "comment" if "comment" in view else "post"


def _ap_id(thing: Any) -> str | None:
    thing = fields.mapping(thing)
    return web_url(fields.text(thing.get("ap_id") or thing.get("actor_id")) or "")


def _id(thing: Any) -> str:
    named = POST_URL.fullmatch(url := _ap_id(thing) or "")
    return f"lemmy:{'/'.join(named.groups()) if named else digest(url)}"


def _parent(view: View, comments: dict[str, str], server: str | None) -> str | None:
    if "comment" not in view:
        return None
    above = (fields.text(view["comment"].get("path")) or "").split(".")[1:-1]
    if not above:
        return _id(view["post"])
    # A missing parent gets an id from its number on this server, which is right if it was written here.
    return comments.get(above[-1], f"lemmy:{host(f'{server}/') if server else 'unknown'}/comment/{above[-1]}")


def _post(view: View, parent: str | None, standalone: bool, server: str | None) -> Post:
    item = view[_part(view)]
    counts = fields.mapping(view, "counts") or item  # version 4 has them in the item
    url = _ap_id(item) or ""
    if server and not POST_URL.fullmatch(url):  # written with other software
        url = web_url(f"{server}/{_part(view)}/{item.get('id')}") or url
    title, text = fields.text(item.get("name")), fields.text(item.get("content") or item.get("body"))
    post = Post(
        id=_id(item),
        platform="lemmy",
        kind=PostKind.REPLY if parent else PostKind.ROOT,
        thread_id=_id(view["post"]),
        parent_id=parent,
        url=url,
        community=_name(view.get("community")),
        author=_name(view["creator"]),
        created_at=fields.moment(item.get("published_at") or item.get("published")),
        title=title,
        text=text,
        links=distinct(_links(item, title or "", text or "", _home(view, url, server))),
        votes=fields.count(counts.get("score")),
        replies=fields.count(counts.get("child_count" if parent else "comments")),
        boilerplate=fields.mapping(view["creator"]).get("bot_account") is True
        or item.get("distinguished") is True,
        standalone=standalone and bool(parent),
    )
    return emptied(post) if item.get("deleted") is True or item.get("removed") is True else post


def _name(actor: Any) -> str | None:
    name, url = fields.text(fields.mapping(actor).get("name")), _ap_id(actor)
    return f"{name}@{hostname(url)}" if name and url else name


def _home(view: View, url: str, server: str | None) -> Home:
    """Lemmy's own hosts are only those that the post names, since blogs also have URLs such as /post/12."""
    # A blog can federate its articles too, so a URL counts only in Lemmy's own shape.
    named = [ap_id for ap_id in (url, _ap_id(view["post"]) or "") if POST_URL.fullmatch(ap_id)]
    community = _ap_id(view.get("community")) or ""
    named += [f"{server}/" if server else "", community if "/c/" in community else ""]
    hosts = sorted({re.escape(hostname(ap_id)) for ap_id in named if ap_id})
    return Home(url, re.compile("|".join(hosts)))


def _links(item: dict[str, Any], title: str, text: str, home: Home) -> Iterator[Link]:
    if shared := home.link(fields.text(item.get("url")) or "", context=title):
        yield titled(shared, fields.text(item.get("embed_title")) or "")
    for link in markdown_links(text, home):
        yield replace(link, on_platform=True) if _PERSON_OR_COMMUNITY.fullmatch(link.anchor) else link
