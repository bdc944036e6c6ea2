"""Disqus: the page of its frame holds the first comments as JSON. The rest need a key to its API."""

import re
from collections.abc import AsyncIterator
from typing import Any
from urllib.parse import parse_qsl, quote, urlencode

from ....core.models.blogs import Comment
from ....extract.html.document import Document
from ....fetch.responses import Response
from ...pages import document_of
from ..platforms.reading import at
from .base import CommentService, Part, Thread, comment, objects_in, parsed_json, plain_text, text_at
from .embeds import Settings, of_attributes, of_frame, of_scripts, scripts_naming
from .requests import Cause, Requests, Unread

_FRAME = "https://disqus.com/embed/comments/"
_SCRIPT = re.compile(r"//([\w-]{1,100})\.disqus\.com\\?/(?:embed|count|blogger_item)\.js")
_FORUM = re.compile(r"[\w-]{1,100}", re.ASCII)
_WRAPPER = re.compile(r"(?:https?:)?//disq\.us/(?:url)?\?")
_FAULTS = (13, 14, 15, 16, 19, 20)  # its codes for rate limits and outages, which are told in words too
_SIGNATURE = re.compile(r":[\w-]{20,40}$")


def _find(document: Document) -> Thread | None:
    scripts, frame = scripts_naming(document, "disqus"), of_frame(document, "disqus.com/embed/comments")
    holders = document.tree.css("#disqus_thread, [data-disqus-shortname]")
    tags = [tag.html or "" for tag in document.tree.css("script[src*=disqus], script[data-src*=disqus]")]
    if not (holders or frame or any(".disqus.com/embed" in text for text in (*scripts, *tags))):
        return None
    settings = of_scripts(document, scripts)
    for holder in holders:
        settings |= of_attributes(holder.attributes)
    named = (found[1] for text in (*tags, *scripts) if (found := _SCRIPT.search(text)))
    forum = frame.get("f") or next(named, None) or _first(settings, "disqusshortname", "shortname")
    if not (forum and _FORUM.fullmatch(forum)):
        return None
    names = "disqusidentifier", "identifier"
    identifier = frame.get("ti") or _first(settings, *names)
    if not (identifier or frame) and any(settings.get(name, "") is None for name in names):
        identifier = None  # a script works it out, so the URL may not find the thread
    url = frame.get("tu") or _first(settings, "disqusurl", "disqusbloggercurrenturl", "url") or document.url
    by_url = _url(forum, t_u=url)
    if identifier:
        return Thread(url=_url(forum, t_i=identifier), page=document.url, fallback=by_url, term=identifier)
    return Thread(url=by_url, page=document.url, term="" if identifier is None else url)


def _first(settings: Settings, *names: str) -> str:
    return next(filter(None, map(settings.get, names)), "")


def _url(forum: str, **thread: str) -> str:
    return f"{_FRAME}?{urlencode({'base': 'default', 'f': forum, **thread}, quote_via=quote)}"


def _thread_data(response: Response) -> dict[str, Any] | None:
    document = document_of(response) if response.ok or response.status in (400, 404) else None
    script = document and document.tree.css_first("script#disqus-threadData")
    data = parsed_json(script.text()) if script else None
    return data if _is_unknown(data) or objects_in(at(data, "response", "posts")) is not None else None


def _is_unknown(data: Any) -> bool:
    return isinstance(at(data, "response"), str) and at(data, "code") not in _FAULTS


async def _read(thread: Thread, requests: Requests) -> AsyncIterator[Part]:
    data, record_id = await requests.get(thread.url, _thread_data)
    if _is_unknown(data) and thread.fallback:
        try:
            data, record_id = await requests.get(thread.fallback, _thread_data)
        except Unread as unread:
            if unread.status not in (400, 404):
                raise
    if _is_unknown(data) and not thread.term:
        raise Unread(Cause.FAILED, "a script names the thread, and the page's URL does not find it")
    posts = at(data, "response", "posts") or []
    yield Part(
        comments=[_comment(post) for post in posts if not _is_removed(post)],
        removed=[_comment(post) for post in posts if _is_removed(post)],
        record_id=record_id,
    )
    if at(data, "cursor", "hasNext") or at(data, "response", "cursor", "hasNext"):
        raise Unread(Cause.PARTIAL)


def _is_removed(post: dict[str, Any]) -> bool:
    return bool(post.get("isDeleted") or post.get("isSpam") or post.get("isApproved") is False)


def _comment(post: dict[str, Any]) -> Comment:
    author = text_at(post, "author", "name") or text_at(post, "author", "username")
    text = message_text(text_at(post, "message"))
    return comment(text_at(post, "id"), text_at(post, "parent"), author, text_at(post, "createdAt"), text)


def message_text(html: str) -> str:
    return plain_text(html, _FRAME, _unwrapped)


def _unwrapped(url: str) -> str:
    wrapper = _WRAPPER.match(url)
    return _SIGNATURE.sub("", dict(parse_qsl(url[wrapper.end() :])).get("url", url)) if wrapper else url


SERVICE = CommentService(name="Disqus", mark=b"disqus", find=_find, read=_read)
