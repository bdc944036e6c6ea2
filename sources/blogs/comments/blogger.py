"""Blogger, for pages that lack their comments: the post's comment feed, which pages by position."""

import re
from collections.abc import AsyncIterator
from dataclasses import replace

from selectolax.lexbor import LexborHTMLParser

from ....core.models.blogs import Feed
from ....extract.comments.structured import comments_from_feed
from ....extract.html.document import Document
from ....fetch.responses import Response
from ..locate import feed_of
from .base import CommentService, Part, Thread
from .requests import Cause, Requests, Unread

_FEED = re.compile(r"/feeds/\d++/comments/default$")
_MOST_PAGES = 500


def _find(document: Document) -> Thread | None:
    links = (document.resolve(link.attributes["href"] or "") for link in document.tree.css("link[href]"))
    url = next((url for url in links if url and _FEED.search(url)), None)
    return Thread(url=url, page=document.url) if url else None


def _feed_and_parents(response: Response) -> tuple[Feed, dict[str, str]] | None:
    if not (feed := feed_of(response)):
        return None
    parents = {}
    for entry in LexborHTMLParser(response.body()).css("entry"):
        links = {link.attributes.get("rel"): link.attributes.get("href") or "" for link in entry.css("link")}
        if "related" in links:
            parents[links.get("alternate", "").partition("#")[2]] = f"c{links['related'].rpartition('/')[2]}"
    return feed, parents


async def _read(thread: Thread, requests: Requests) -> AsyncIterator[Part]:
    url, seen = thread.url, set[tuple[str | None, str | None]]()
    for _ in range(_MOST_PAGES):
        (feed, parents), record_id = await requests.get(url, _feed_and_parents)
        entries = [entry for entry in feed.entries if (entry.url, entry.guid) not in seen]
        seen.update((entry.url, entry.guid) for entry in entries)
        comments = [replace(each, parent=parents.get(each.id)) for each in comments_from_feed(entries)]
        yield Part(comments=comments, record_id=record_id)
        if feed.total is not None and len(seen) >= feed.total:
            return
        if not entries:
            if feed.total is None:
                return
            break
        url = f"{thread.url}?start-index={len(seen) + 1}&max-results=150"
    raise Unread(Cause.PARTIAL)


SERVICE = CommentService(name="Blogger", mark=b"/comments/default", find=_find, read=_read, is_the_blogs=True)
