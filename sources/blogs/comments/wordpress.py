"""WordPress, for pages that lack their comments: the REST API, or else the post's comment feed."""

import re
from collections.abc import AsyncIterator
from html import unescape
from typing import Any

from ....core.models.blogs import Comment, Feed
from ....core.urls import hostname
from ....extract.comments.structured import comments_from_feed
from ....extract.html.document import Document
from ....fetch.responses import Response
from ..locate import advertised_feeds, feed_of
from .base import CommentService, Part, Thread, comment, count_at, json_of, objects_in, plain_text, text_at
from .requests import Cause, Requests, Unread

_PER_PAGE = 100
_MOST_PAGES = 200
_USUAL_FEED_LENGTH = 10
_POST_ID = re.compile(r"(?:\bpostid-|/wp/v2/posts/|[?&]p=)(\d{1,18})\b")
_NAMING_THE_POST = 'body, link[rel=shortlink], link[rel=alternate][type="application/json"]'


def _api(document: Document) -> str | None:
    link = document.tree.css_first('link[rel="https://api.w.org/"][href]')
    if link and (root := document.resolve(link.attributes["href"] or "")):
        return f"{root}wp/v2/"
    if document.tree.css_first('meta[name=generator][content="WordPress.com"]'):
        return f"https://public-api.wordpress.com/wp/v2/sites/{hostname(document.url)}/"
    return None


def _find(document: Document) -> Thread | None:
    names = (node.attributes for node in document.tree.css(_NAMING_THE_POST))
    post = _POST_ID.search(" ".join(each.get("href") or each.get("class") or "" for each in names))
    own = document.url.rstrip("/")
    feeds = advertised_feeds(document, of_comments=True)
    feed = next((url for url in feeds if url.startswith(f"{own}/") or _POST_ID.search(url)), None)
    if not (post and (api := _api(document))):
        return Thread(url=feed, page=document.url, fallback=feed) if feed else None
    query = f"post={post[1]}&per_page={_PER_PAGE}&order=asc"
    return Thread(url=f"{api}comments{'&' if '?' in api else '?'}{query}", page=document.url, fallback=feed)


def _items(response: Response) -> list[dict[str, Any]] | None:
    return objects_in(json_of(response)) if response.ok else None


def _comment_feed(response: Response) -> Feed | None:
    """Some sites serve the feed of posts at every feed URL."""
    feed = feed_of(response)
    return feed if feed and all("#" in (entry.url or "") for entry in feed.entries) else None


async def _read(thread: Thread, requests: Requests) -> AsyncIterator[Part]:
    seen: set[str] = set()
    try:
        for number in range(1, _MOST_PAGES) if thread.url != thread.fallback else ():
            items, record_id = await requests.get(f"{thread.url}&page={number}", _items)
            comments = [each for item in items if (each := _comment(item, thread.page)).id not in seen]
            seen.update(each.id for each in comments)
            yield Part(comments=comments, record_id=record_id)
            # A site may serve fewer than were asked for.
            if not comments or (len(comments) < _PER_PAGE and len(seen) >= (thread.stated or 0)):
                return
    except Unread:
        if seen or not thread.fallback:
            raise
    if thread.fallback and not seen:
        feed, record_id = await requests.get(thread.fallback, _comment_feed)
        yield Part(comments=comments_from_feed(feed.entries), record_id=record_id)
        if len(feed.entries) < _USUAL_FEED_LENGTH:  # it does not page, so a full one may lack the oldest
            return
    raise Unread(Cause.PARTIAL)


def _comment(item: dict[str, Any], page: str) -> Comment:
    parent = f"comment-{item['parent']}" if count_at(item, "parent") else ""
    author, text = unescape(text_at(item, "author_name")), text_at(item, "content", "rendered")
    return comment(f"comment-{item['id']}", parent, author, text_at(item, "date_gmt"), plain_text(text, page))


SERVICE = CommentService(name="WordPress", mark=b"", find=_find, read=_read, is_the_blogs=True)
