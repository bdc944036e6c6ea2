"""Disqus's XML: a list of threads, one for each URL that ever showed its frame, and then the comments."""

from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple
from xml.etree.ElementTree import Element

from ...core.models.blog_exports import Damage, ExportedSite, ExportedThread, Part, Reason
from ...core.urls import bare_host, fetchable, hostname, on_origin, origin
from ...core.urls.identity import page_key, without_tracking
from ...core.urls.wrappers import carried_url, wrapper_of
from ...fetch.ssrf import is_public_name
from ..blogs.comments.base import comment
from ..blogs.comments.disqus import SERVICE, message_text
from .base import ExportFormat, Member
from .markup.comments import Listed, all_left_out, approved, not_shown
from .markup.lines import public_name, shown_line
from .markup.paragraphs import with_paragraphs
from .xml_stream.elements import elements, opening
from .xml_stream.parsing import markup_of, text_of
from .xml_stream.spill import Spill

# The only address of a thread whose page the file does not name.
_AT_DISQUS = "https://disqus.com/api/3.0/threads/details.json?thread="
_OF_A_PREVIEW = ("preview", "preview_id", "preview_nonce", "_thumbnail_id", "_ppp", "post_format")


class _Thread(NamedTuple):
    url: str | None
    title: str | None
    is_deleted: bool


def _recognises(member: Member) -> bool:
    return bool(opening(member, "disqus"))


def _read(member: Member) -> Iterator[Part]:
    yield ExportedSite(url=None)
    origins = Counter[str]()
    with (
        closing(Spill[_Thread]()) as threads,
        closing(Spill[Listed]()) as comments,
        closing(Spill[tuple[_Thread, list[Listed]]]()) as pages,
    ):
        for each in elements(member, "disqus", ["thread", "post"], ["title", "message", "name"]):
            if isinstance(each, Damage):
                yield each
            elif each.tag == "post":
                comments.add(_id(each.find("thread")), _comment(each))
            else:
                threads.add(_id(each), thread := _thread(each))
                if thread.url and is_public_name(hostname(thread.url)):
                    origins[f"{origin(thread.url)}/"] += 1
        home = max(origins, key=origins.__getitem__, default=None)
        for name, listed in comments.pop_all():
            thread = next(iter(threads.get(name)), _Thread(None, None, False))
            if thread.is_deleted or not (thread.url or name.isdecimal()):
                yield from all_left_out(listed, Reason.DELETED if thread.is_deleted else Reason.NO_URL)
                continue
            url = _on_the_blog(thread.url, home) if thread.url and home else thread.url or _AT_DISQUS + name
            pages.add(page_key(url), (thread._replace(url=url), listed))
        for _, found in pages.pop_all():
            if kept := (yield from approved([each for _, listed in found for each in listed])):
                main = max(found, key=lambda each: len(each[1]))[0]
                yield ExportedThread(
                    url=main.url or "", service=SERVICE.name, comments=kept, title=main.title
                )


def _thread(element: Element) -> _Thread:
    """Its link is wherever the frame was first shown: perhaps in a translator, or in a draft's preview."""
    is_deleted = _has_flag(element, "isDeleted")
    # WordPress's plugin ends the id with the post's URL.
    url = fetchable(text_of(element, "link")) or fetchable(text_of(element, "id").rpartition(" ")[2])
    if not url:
        return _Thread(None, None, is_deleted)
    url = without_tracking(wrapper.original if (wrapper := wrapper_of(url)) else url)
    page, _, query = url.partition("?")
    if not any(pair.startswith(("preview=", "preview_id=")) for pair in query.split("&")):
        return _Thread(url, shown_line(markup_of(element, "title")), is_deleted)
    query = "&".join(pair for pair in query.split("&") if pair.partition("=")[0] not in _OF_A_PREVIEW)
    return _Thread(f"{page}?{query}" if query else page, None, is_deleted)


def _on_the_blog(url: str, home: str) -> str:
    """Readers' comments join a thread that the owner's own computer or a proxy made first."""
    if (inner := carried_url(url)) and bare_host(inner) == bare_host(home) != bare_host(url):
        url = inner
    is_the_blogs = bare_host(url) == bare_host(home) or not is_public_name(hostname(url))
    return on_origin(url, home) if is_the_blogs else url


def _comment(post: Element) -> Listed:
    name, parent = _id(post), _id(post.find("parent"))
    if _has_flag(post, "isSpam"):
        return not_shown(name, parent or None, Reason.SPAM)
    if _has_flag(post, "isDeleted"):
        return not_shown(name, parent or None, Reason.DELETED)
    if text_of(post, "isApproved") == "false":
        return not_shown(name, parent or None, Reason.UNAPPROVED)
    author = public_name(shown_line(text_of(post, "author/name") or text_of(post, "author/username")))
    text = message_text(with_paragraphs(markup_of(post, "message")))
    return Listed(comment(name, parent, author or "", text_of(post, "createdAt"), text))


def _has_flag(element: Element, name: str) -> bool:
    """A value that cannot be read counts as set, so that nothing hidden gets through."""
    return text_of(element, name).lower() not in ("", "false", "0")


def _id(element: Element | None) -> str:
    return "" if element is None else element.get("dsq:id", "")


FORMAT = ExportFormat("Disqus", _recognises, _read)
