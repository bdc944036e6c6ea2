"""Blogger's old export: an Atom feed with an entry for each post, page, comment, setting and template."""

import re
from collections.abc import Iterator
from dataclasses import replace
from xml.etree.ElementTree import Element

from ...core.models.blog_exports import Damage, ExportedPost, ExportedSite, LeftOut, Part, Reason
from ...extract.metadata.dates import parse_date
from .base import ExportFormat, Member
from .markup.comments import Listed, not_shown
from .markup.lines import shown_line
from .xml_stream.atom import OnPost, anchor, comment_of, joined, post_of
from .xml_stream.elements import elements, opening
from .xml_stream.parsing import text_of

# A blog's public feed has the same entries for posts, but neither this id nor a template.
_MARK = re.compile(
    r"<id>\s*+tag:blogger\.com,1999:blog-\d++\.archive\s*+</id>"
    r"""|<category\s[^<>]{0,200}/blogger/2008/kind#(?:template|settings)["']"""
)
_NOUNS = {"template": "template", "settings": "setting"}


def _recognises(member: Member) -> bool:
    return _MARK.search(opening(member, "feed")) is not None


def _read(member: Member) -> Iterator[Part]:
    site, settings = _site_and_settings(member)
    yield replace(site, language=settings.get("BLOG_LOCALE", "").replace("_", "-") or None)
    yield from joined(member, _comment, _post, settings.get("BLOG_READ_ACCESS_MODE", ""))


def _site_and_settings(member: Member) -> tuple[ExportedSite, dict[str, str]]:
    """The settings come before the first post."""
    url = title = None
    settings: dict[str, str] = {}
    for each in elements(member, "feed", ["title", "link", "entry"]):
        if isinstance(each, Damage):
            break
        if each.tag == "title":
            title = shown_line(each.text or "")
        elif each.tag == "link":
            url = each.get("href") if each.get("rel") == "alternate" else url
        elif _kind(each) in _NOUNS:
            settings[text_of(each, "id").rpartition(".")[2]] = text_of(each, "content")
        else:
            break
    return ExportedSite(url=url, title=title), settings


def _post(entry: Element) -> ExportedPost | LeftOut | None:
    if (kind := _kind(entry)) == "comment":
        return None
    if kind not in ("post", "page"):
        return LeftOut(_NOUNS.get(kind, "item"), Reason.NOT_CONTENT)
    if _is_draft(entry):
        return LeftOut(kind, Reason.DRAFT)
    if not (url := _link(entry, "alternate")):
        return LeftOut(kind, Reason.NO_URL)
    return replace(post_of(entry, url, parse_date), is_page=kind == "page")


def _comment(entry: Element) -> OnPost | None:
    if _kind(entry) != "comment":
        return None
    post = next((each.get("ref", "") for each in entry.findall("thr:in-reply-to")), "")
    parent = anchor(_link(entry, "related"))
    properties = {each.get("name"): each.get("value") for each in entry.findall("gd:extendedProperty")}
    if _is_draft(entry) or properties.get("blogger.contentRemoved") == "true":
        reason = Reason.UNAPPROVED if _is_draft(entry) else Reason.DELETED
        return OnPost(post, not_shown(anchor(text_of(entry, "id")) or "", parent, reason))
    return OnPost(post, Listed(comment_of(entry, parent, parse_date)))


def _kind(entry: Element) -> str:
    kinds = (each for each in entry.findall("category") if each.get("scheme", "").endswith("#kind"))
    return next((each.get("term", "").rpartition("#")[2] for each in kinds), "")


def _is_draft(entry: Element) -> bool:
    flags = (each.text or "" for each in entry.iter() if each.tag.rpartition(":")[2] == "draft")
    return any(flag.strip() != "no" for flag in flags)


def _link(entry: Element, relation: str) -> str:
    return next((each.get("href", "") for each in entry.findall("link") if each.get("rel") == relation), "")


FORMAT = ExportFormat("Blogger", _recognises, _read)
