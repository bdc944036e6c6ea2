"""WordPress's WXR, versions 1.0 to 1.2: RSS with an item for every post, page, attachment and menu entry."""

import re
from collections.abc import Callable, Iterator
from contextlib import closing
from datetime import datetime, timedelta, timezone
from itertools import chain
from xml.etree.ElementTree import Element

from ...core.models.blog_exports import Damage, ExportedPost, ExportedSite, LeftOut, Part, Reason
from ...core.models.blogs import Comment
from ...extract.metadata.dates import parse_date
from ..blogs.comments.base import plain_text
from .base import ExportFormat, Member
from .markup.blocks import has_paywall
from .markup.comments import Listed, all_left_out, approved, not_shown
from .markup.lines import public_name, shown_line
from .markup.paragraphs import with_paragraphs
from .markup.wordpress import Body
from .xml_stream.elements import opening
from .xml_stream.parsing import markup_of, text_of
from .xml_stream.spill import Spill
from .xml_stream.wxr import FileLibrary, meta_of, wxr_elements

_MARK = re.compile(r"""xmlns:wp=["']https?://wordpress\.org/export/\d|<wp:wxr_version>""")
_OF_THE_SITE = ("title", "link", "language", "wp:wxr_version", "wp:base_blog_url", "wp:author")
_BY_STATUS = {
    **dict.fromkeys(["draft", "auto-draft", "pending"], Reason.DRAFT),
    "future": Reason.SCHEDULED,
    "trash": Reason.DELETED,
}
_BY_APPROVAL = {"spam": Reason.SPAM, "trash": Reason.DELETED, "post-trashed": Reason.DELETED}
_PINGS = ("pingback", "trackback", "webmention", "mention", "like", "repost", "bookmark")
_NOUNS = {"attachment": "attachment", "nav_menu_item": "menu item"}
_TYPE = re.compile(r"[a-z0-9_-]{1,20}")
_OF_TAGS = (None, "category", "tag", "post_tag")  # others hold formats, languages and co-authors' logins
_OF_PAID_POSTS = ("_jetpack_newsletter_access", "_members_access_role", "_is_paid", "_wpmem_block")
_OPEN_TO_ALL = ("", "0", "everybody")
_FARTHEST_ZONE = timedelta(hours=14)


def _recognises(member: Member) -> bool:
    return _MARK.search(opening(member, "rss").partition("<item>")[0]) is not None


def _read(member: Member) -> Iterator[Part]:
    stream = wxr_elements(member, _OF_THE_SITE)
    site, authors, early = dict[str, str](), dict[str, str | None](), list[Element | Damage]()
    for each in stream:
        if isinstance(each, Damage) or each.tag == "item":
            early.append(each)
            if not isinstance(each, Damage):
                break
        elif each.tag == "wp:author":
            name = public_name(shown_line(text_of(each, "wp:author_display_name")))
            authors[text_of(each, "wp:author_login").casefold()] = name
        else:
            site.setdefault(each.tag, (each.text or "").strip())
    yield ExportedSite(
        url=site.get("link") or site.get("wp:base_blog_url") or None,
        title=shown_line(site.get("title", "")),
        language=site.get("language") or None,
    )

    def author(creator: str) -> str | None:
        """Version 1.0 lists no authors, and names each as the blog did. Later ones give the login."""
        is_name = not authors and site.get("wp:wxr_version", "1.0") == "1.0"
        return public_name(shown_line(creator)) if is_name else authors.get(creator.casefold())

    with closing(FileLibrary(member)) as library, closing(Spill[tuple[str, str]]()) as owners:
        for each in chain(early, stream):
            if isinstance(each, Damage):
                yield each
            elif each.tag == "item":
                yield from _parts(each, author, library, owners)


def _parts(
    item: Element, author: Callable[[str], str | None], library: FileLibrary, owners: Spill[tuple[str, str]]
) -> Iterator[Part]:
    kind, id = text_of(item, "wp:post_type") or "post", text_of(item, "wp:post_id")
    reason = _why_left_out(item, kind)
    url = "" if reason else _own_url(item, owners)
    reason = reason or (None if url else Reason.NO_URL)
    comments = [_comment(each, url) for each in item.findall("wp:comment")]
    if reason:
        is_other = reason is Reason.NOT_CONTENT
        yield LeftOut(_noun(kind) if is_other else kind, reason)
        yield from all_left_out(comments, Reason.ON_OTHER if is_other else Reason.ON_UNPUBLISHED)
        return
    meta, pub_date, markup = meta_of(item), text_of(item, "pubDate"), markup_of(item, "content:encoded")
    body = Body(id, markup, meta, library)
    is_paid = has_paywall(markup) or any(meta.get(key, "") not in _OPEN_TO_ALL for key in _OF_PAID_POSTS)
    yield from [LeftOut("passage", Reason.MEMBERS_ONLY)] * body.hidden
    yield from [LeftOut("picture", Reason.NO_URL)] * body.unknown
    tags = (
        shown_line(each.text or "") for each in item.findall("category") if each.get("domain") in _OF_TAGS
    )
    yield ExportedPost(
        url=url,
        html=body.html,
        is_page=kind == "page",
        guid=text_of(item, "guid") or None,
        title=shown_line(markup_of(item, "title")),
        published=_date(item, "wp:post_date") or (None if "-0001" in pub_date else parse_date(pub_date)),
        updated=_date(item, "wp:post_modified"),
        author=author(text_of(item, "dc:creator")),
        tags=tuple(dict.fromkeys(filter(None, tags))),
        restricted=is_paid or bool(body.hidden),
        comments=(yield from approved(comments)),
    )


def _noun(kind: str) -> str:
    """Plugins add types, from form entries to recipes. The name tells a curator whether to ask for them."""
    return _NOUNS.get(kind) or (f"“{kind}” item" if _TYPE.fullmatch(kind) else "item")


def _own_url(item: Element, owners: Spill[tuple[str, str]]) -> str:
    """Two posts can share a permalink, which shows only one. WordPress also finds each by number and slug."""
    owner = id, slug = text_of(item, "wp:post_id"), text_of(item, "wp:post_name")
    by_id, by_slug = ("page_id", "pagename") if text_of(item, "wp:post_type") == "page" else ("p", "name")
    link = text_of(item, "link")
    # The link may itself be the one by number.
    numbered = f"?{by_id}={id}" if id and not link.endswith(f"?{by_id}={id}") else ""
    for url in filter(None, (link, numbered, slug and f"?{by_slug}={slug}")):
        if not (earlier := owners.get(url)):
            owners.add(url, owner)
        if earlier in ([], [owner]):
            return url
    return ""


def _why_left_out(item: Element, kind: str) -> Reason | None:
    if kind not in ("post", "page"):
        return Reason.NOT_CONTENT
    if (status := text_of(item, "wp:status")) != "publish":
        return _BY_STATUS.get(status, Reason.PRIVATE)
    return Reason.PASSWORD if text_of(item, "wp:post_password") else None


def _comment(element: Element, url: str) -> Listed:
    id, parent = (_anchor(text_of(element, f"wp:comment_{field}")) for field in ("id", "parent"))
    kind = text_of(element, "wp:comment_type")
    if (approval := text_of(element, "wp:comment_approved")) != "1":
        return not_shown(id or "", parent, _BY_APPROVAL.get(approval, Reason.UNAPPROVED))
    if kind not in ("", "comment", *_PINGS):  # such as a shop's or an editor's notes
        return not_shown(id or "", parent, Reason.PRIVATE)
    comment = Comment(
        id=id or "",
        text=plain_text(with_paragraphs(markup_of(element, "wp:comment_content")), url),
        parent=parent,
        author=public_name(shown_line(markup_of(element, "wp:comment_author"))),
        published=_date(element, "wp:comment_date"),
        pingback=kind in _PINGS,
    )
    return Listed(comment)


def _anchor(number: str) -> str | None:
    return f"comment-{number}" if number.strip("0") else None


def _date(element: Element, name: str) -> str | None:
    """The author's offset is the gap between the local time and GMT. Either may be all zeros."""
    local, utc = _time(text_of(element, name)), _time(text_of(element, f"{name}_gmt"))
    if not (local and utc):
        return f"{utc.isoformat()}+00:00" if utc else local and local.isoformat()
    offset = timedelta(minutes=15 * round((local - utc) / timedelta(minutes=15)))
    if abs(offset) > _FARTHEST_ZONE or abs(local - utc - offset) > timedelta(minutes=1):
        return local.isoformat()  # a tool changed one of them, and the blog showed this one
    return local.replace(tzinfo=timezone(offset)).isoformat()


def _time(text: str) -> datetime | None:
    try:
        return datetime.fromisoformat(text).replace(tzinfo=None)
    except ValueError:
        return None


FORMAT = ExportFormat("WordPress", _recognises, _read)
