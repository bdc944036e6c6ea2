"""WordPress's WXR, versions 1.0 to 1.2: RSS with an item for every post, page, attachment and menu entry."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta, timezone
from itertools import chain
from xml.etree.ElementTree import Element

from ...core.models.blog_exports import Damage, ExportedPost, ExportedSite, LeftOut, Part, Reason
from ...core.models.blogs import Comment
from ..blogs.comments.base import plain_text
from .base import ExportFormat, Member
from .markup.comments import threaded
from .markup.lines import public_name, shown_line
from .markup.paragraphs import with_paragraphs
from .xml_stream.elements import elements, opening
from .xml_stream.parsing import markup_of, text_of

_ROOT = re.compile(r"<rss\s[^<>]*+>")
_NAMESPACE = re.compile(r"""=\s*+["']https?://wordpress\.org/export/\d""")
_OF_THE_SITE = ("title", "link", "language", "wp:wxr_version", "wp:base_blog_url", "wp:author")
_UNESCAPED = ("title", "description", "wp:comment_content", "wp:comment_author", "wp:meta_value")
_BY_STATUS = {"future": Reason.SCHEDULED, "trash": Reason.DELETED} | dict.fromkeys(
    ("draft", "auto-draft", "pending"), Reason.DRAFT
)
_BY_APPROVAL = {"spam": Reason.SPAM, "trash": Reason.DELETED, "post-trashed": Reason.DELETED}
_PINGS = ("pingback", "trackback", "webmention")
_NOUNS = {"attachment": "attachment", "nav_menu_item": "menu item"}


def _recognises(member: Member) -> bool:
    head = opening(member)
    if not (root := _ROOT.search(head)):
        return False
    return bool(_NAMESPACE.search(root[0])) or "<wp:wxr_version>" in head.partition("<item>")[0]


def _read(member: Member) -> Iterator[Part]:
    stream = elements(member, "rss", (*_OF_THE_SITE, "item"), _UNESCAPED)
    site, authors, early = dict[str, str](), dict[str, str](), list[Element | Damage]()
    for each in stream:
        if isinstance(each, Damage):
            early.append(each)
        elif each.tag == "item":
            early.append(each)
            break
        elif each.tag == "wp:author":
            authors[text_of(each, "wp:author_login")] = text_of(each, "wp:author_display_name")
        else:
            site.setdefault(each.tag, (each.text or "").strip())
    yield ExportedSite(
        url=site.get("link") or site.get("wp:base_blog_url") or None,
        title=shown_line(site.get("title", "")),
        language=site.get("language") or None,
    )
    for each in chain(early, stream):
        if isinstance(each, Damage):
            yield each
        elif each.tag == "item":
            yield from _parts(each, authors)


def _parts(item: Element, authors: dict[str, str]) -> Iterator[Part]:
    kind, url = text_of(item, "wp:post_type"), text_of(item, "link")
    comments = item.findall("wp:comment")
    if reason := _why_left_out(item):
        yield LeftOut(kind if kind in ("post", "page") else _NOUNS.get(kind, "item"), reason)
        yield from (LeftOut("comment", _why_not_shown(each) or Reason.ON_UNPUBLISHED) for each in comments)
        return
    kept, parents = [], {}
    for each in comments:
        name, parent = (_comment_id(text_of(each, f"wp:comment_{field}")) for field in ("id", "parent"))
        if reason := _why_not_shown(each):
            parents[name] = parent
            yield LeftOut("comment", reason)
            continue
        kept.append(
            Comment(
                id=name or "",
                parent=parent,
                text=plain_text(with_paragraphs(markup_of(each, "wp:comment_content")), url),
                author=public_name(shown_line(markup_of(each, "wp:comment_author"))),
                published=_date(each, "wp:comment_date"),
                pingback=text_of(each, "wp:comment_type") in _PINGS,
            )
        )
    yield ExportedPost(
        url=url,
        html=with_paragraphs(markup_of(item, "content:encoded")),
        is_page=kind == "page",
        guid=text_of(item, "guid") or None,
        title=shown_line(markup_of(item, "title")),
        published=_date(item, "wp:post_date"),
        updated=_date(item, "wp:post_modified"),
        author=public_name(shown_line(authors.get(text_of(item, "dc:creator"), ""))),
        tags=tuple(dict.fromkeys(filter(None, (shown_line(c.text or "") for c in item.findall("category"))))),
        comments=threaded(kept, parents),
    )


def _why_left_out(item: Element) -> Reason | None:
    if text_of(item, "wp:post_type") not in ("post", "page"):
        return Reason.NOT_CONTENT
    if (status := text_of(item, "wp:status")) != "publish":
        return _BY_STATUS.get(status, Reason.PRIVATE)
    return Reason.PASSWORD if text_of(item, "wp:post_password") else None


def _why_not_shown(comment: Element) -> Reason | None:
    if (approval := text_of(comment, "wp:comment_approved")) != "1":
        return _BY_APPROVAL.get(approval, Reason.UNAPPROVED)
    return None if text_of(comment, "wp:comment_type") in ("", "comment", *_PINGS) else Reason.PRIVATE


def _comment_id(number: str) -> str | None:
    return f"comment-{number}" if number.strip("0") else None


def _date(element: Element, name: str) -> str | None:
    local, utc = _time(text_of(element, name)), _time(text_of(element, f"{name}_gmt"))
    if local and utc and abs(local - utc) <= timedelta(hours=14):
        return local.replace(tzinfo=timezone(local - utc)).isoformat()
    return f"{utc.isoformat()}+00:00" if utc else local and local.isoformat()


def _time(text: str) -> datetime | None:
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        return None


FORMAT = ExportFormat("WordPress", _recognises, _read)
