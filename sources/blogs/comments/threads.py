"""From a post's page to its threads, and from a service's responses to rows.

To add a service, write a module here that defines a `CommentService` named `SERVICE`, and list it below.
"""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from ....core.folder import Folder
from ....core.models.blogs import Comment
from ....core.models.captures import Fetch, History
from ....core.models.comments import ServiceComment, ThreadReading
from ....extract.comments.reading import read_comments
from ....extract.html.document import Document
from ....extract.posts.kinds import rules_for
from ....extract.rules.model import SiteRules
from ....fetch.responses import stored_response
from ...pages import document_of
from ..platforms import comment_count
from . import blogger, disqus, giscus, substack, utterances, wordpress
from .base import CommentService, Part, Thread
from .requests import Requests, Unread

_APART = (substack.SERVICE, disqus.SERVICE, giscus.SERVICE, utterances.SERVICE)
_USUALLY_ON_THE_PAGE = (blogger.SERVICE, wordpress.SERVICE)
SERVICES = {service.name: service for service in (*_APART, *_USUALLY_ON_THE_PAGE)}

_COUNTS = (
    re.compile(rb'"commentCount" ?: ?"?(\d{1,6})\b'),
    re.compile(rb"""itemprop=["']commentCount["'](?: content=["']|>)(\d{1,6})\b"""),
    re.compile(rb"""data-num-comments=["'](\d{1,6})\b"""),
)


def documents_of(folder: Folder, capture: Fetch, dom: Fetch | None) -> Iterator[Document]:
    """A page as it was read, and then as a browser drew it, since a script file may add the widget."""
    for record in dict.fromkeys(filter(None, (capture, dom))):
        if document := document_of(stored_response(folder, History(record))):
            yield document


def stated_count(document: Document) -> int | None:
    """The number of comments in the page's markup. Where counts differ, some are other posts'."""
    counts = {int(count) for pattern in _COUNTS for count in pattern.findall(document.source)}
    return counts.pop() if len(counts) == 1 else comment_count(document)


def thread_of(service: CommentService, document: Document) -> Thread | None:
    thread = service.find(document) if service.mark in document.source else None
    return replace(thread, stated=stated_count(document)) if thread and thread.stated is None else thread


def threads_of(document: Document, rules: SiteRules) -> list[tuple[CommentService, Thread]]:
    """The threads that may have comments which the page does not show."""

    def among(services: Iterable[CommentService]) -> list[tuple[CommentService, Thread]]:
        return [(service, thread) for service in services if (thread := thread_of(service, document))]

    if apart := among(_APART):
        return apart
    count = stated_count(document)
    if count == 0 or (count is None and not rules.comments_in_feed_only):
        return []
    shown = len(read_comments(document, rules_for(document, rules).comments))
    return among(_USUALLY_ON_THE_PAGE)[:1] if shown < (count or 1) else []


def unasked(blog: str, page_key: str, capture: Fetch, stated: int | None = None) -> ThreadReading:
    """What is known of a post's comments before any service has been asked."""
    return ThreadReading(
        blog=blog,
        page_key=page_key,
        service="",
        fetched_at=capture.fetched_at,
        record_id=capture.record_id,
        stated=stated,
    )


async def read_thread(
    before: ThreadReading, service: CommentService, thread: Thread, requests: Requests
) -> tuple[ThreadReading, list[ServiceComment]]:
    requests.begin(is_gated=thread.is_gated)
    parts: list[Part] = []
    reading = replace(before, service=service.name, is_whole=True)
    try:
        async for part in service.read(thread, requests):
            parts.append(part)
    except Unread as unread:
        reading = replace(reading, is_whole=False, cause=unread.cause, detail=unread.detail)
    records = {comment.id: part.record_id for part in parts for comment in part.comments}
    removed = {comment.id: comment.parent for part in parts for comment in part.removed}
    counts = [part.stated for part in parts]
    if service.is_the_blogs or (reading.is_whole and records):
        counts.append(thread.stated)
    stated = max((count for count in counts if count is not None), default=None)
    reading = replace(
        reading,
        fetched_at=max(requests.times, default=before.fetched_at),
        urls=tuple(requests.urls),
        stated=stated and max(stated - len(removed), 0),
    )
    comments = threaded([comment for part in parts for comment in part.comments], removed)
    return reading, [_row(reading, place, each, records[each.id]) for place, each in enumerate(comments)]


def _row(reading: ThreadReading, place: int, comment: Comment, record_id: str) -> ServiceComment:
    return ServiceComment(
        blog=reading.blog,
        page_key=reading.page_key,
        digest=hashlib.sha256(f"{comment.id}\n{comment.text}".encode()).hexdigest()[:32],
        service=reading.service,
        fetched_at=reading.fetched_at,
        record_id=record_id,
        place=place,
        comment=comment,
    )


def threaded(comments: Sequence[Comment], removed: Mapping[str, str | None]) -> list[Comment]:
    """Oldest first, each followed by its replies. Those to a `removed` comment pass to its parent."""
    by_id, onward = {comment.id: comment for comment in comments}, dict(removed)
    replies: defaultdict[str | None, list[str]] = defaultdict(list)
    oldest_first = sorted(by_id.values(), key=lambda comment: comment.published or "")
    for comment in oldest_first:
        parent, passed = comment.parent, set[str]()
        while parent in onward and parent not in passed:
            passed.add(parent)
            parent = onward[parent]
        onward |= dict.fromkeys(passed, parent)
        replies[parent if parent in by_id else None].append(comment.id)
    placed: dict[str, Comment] = {}
    # Every id comes again at the end, for comments that are given as each other's parents.
    waiting: list[tuple[str, str | None]] = [
        (id, None) for id in reversed([*replies[None], *(comment.id for comment in oldest_first)])
    ]
    while waiting:
        id, parent = waiting.pop()
        if id not in placed:
            placed[id] = replace(by_id[id], parent=parent)
            waiting += [(reply, id) for reply in reversed(replies[id])]
    return list(placed.values())
