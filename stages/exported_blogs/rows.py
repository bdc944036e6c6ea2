"""The rows that one record of an export gives. No I/O."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from typing import Any

from ...core.models.blog_exports import ExportedPost, ExportedThread, ExportRecord, ExportSummary
from ...core.models.blogs import BlogPost, FeedEntry
from ...core.models.captures import Fetch
from ...core.models.harvests import (
    AsExported,
    ExportedComment,
    ExportReading,
    PostReading,
    Route,
    StandingPage,
)
from ...core.urls.identity import page_key
from ...extract.html.document import Document
from ...extract.posts.read import post_from_entry
from ...extract.words import normal_tag
from ...sources.blogs.platforms import full_sizes, with_full_sizes
from ...sources.blogs.readings import content_digest
from ...sources.requisites import requisites_of

_UNREAD = "its HTML could not be read ({}), so its text is only in its WARC record"


def rows_of(record: ExportRecord, fetch: Fetch, blog: str, now: datetime) -> Iterator[Any]:
    """The last row marks the record as read."""
    content = record.content
    read = ExportReading(
        record_id=fetch.record_id,
        blog=blog,
        site=record.site,
        file=record.file.name,
        format=record.file.format,
        fetched_at=fetch.fetched_at,
        read_at=now,
        is_of_service=isinstance(content, ExportedThread),
    )
    match content:
        case ExportedPost():
            yield from _of_post(content, fetch.url, read)
            yield from _of_comments(content, "", read)
        case ExportedThread():
            yield from _of_comments(content, content.service, read)
        case ExportSummary():
            read = replace(
                read, is_of_service=content.posts is None, title=content.site.title, is_whole=content.is_whole
            )
    yield read


def _of_post(exported: ExportedPost, record_url: str, read: ExportReading) -> Iterator[Any]:
    try:
        document = Document(exported.url, exported.html.encode(errors="replace"), "text/html; charset=utf-8")
        post = _as_post(exported)
    except Exception as error:  # one post must not hold up the others, now and at every later run
        document = None
        post = replace(_as_post(replace(exported, html="")), warnings=(_UNREAD.format(error),))
    originals = full_sizes(post.media)
    # The row is the record's, so that it stands beside that of the captured page.
    needed = requisites_of(read.blog, record_url, document, post.links)
    yield with_full_sizes(needed, originals)
    key = page_key(exported.url)
    if exported.is_page:
        yield StandingPage(
            blog=read.blog,
            page_key=key,
            record_id=read.record_id,
            fetched_at=read.fetched_at,
            read_at=read.read_at,
            url=post.url,
            title=post.title,
            text=post.text,
            html=post.html,
            language=post.language,
            links=post.links,
            media=post.media,
            is_exported=True,
        )
        return
    yield PostReading(
        blog=read.blog,
        page_key=key,
        post_key=key,
        # With its key, it is never that of a capture, nor of a copy that the owner published twice.
        # An older export that is imported later must not take the place of a newer one's reading.
        digest=content_digest((key, post.title, post.text or post.media, exported.updated)),
        named=True,
        record_id=read.record_id,
        fetched_at=read.fetched_at,
        read_at=read.read_at,
        post=post,
        normal_tags=tuple(dict.fromkeys(map(normal_tag, post.tags))),
        full_sizes=originals,
        exported=AsExported(
            url=exported.url, guid=exported.guid, updated=exported.updated, restricted=exported.restricted
        ),
    )


def _as_post(post: ExportedPost) -> BlogPost:
    entry = FeedEntry(
        url=post.url,
        title=post.title,
        html=post.html,
        published=post.published,
        author=post.author,
        tags=post.tags,
    )
    read = post_from_entry(entry, post.url)
    return replace(read, sources=dict.fromkeys(read.sources, Route.EXPORT.value))


def _of_comments(
    page: ExportedPost | ExportedThread, service: str, read: ExportReading
) -> Iterator[ExportedComment]:
    key = page_key(page.url)
    for place, comment in enumerate(page.comments):
        yield ExportedComment(
            page_key=key,
            digest=content_digest((service, comment.id, comment.text)),
            url=page.url,
            title=page.title,
            service=service,
            record_id=read.record_id,
            read_at=read.read_at,
            place=place,
            comment=comment,
        )
