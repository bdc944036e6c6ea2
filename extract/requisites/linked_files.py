"""Which of a page's links lead to files that are kept with it, and which may."""

import re
from collections.abc import Collection
from functools import lru_cache
from typing import Literal

from selectolax.lexbor import LexborNode

from ...core.models.captures import Role
from ...core.urls import bare_host, path_of
from ..html.document import Document
from .found import Found

Kind = Literal["image", "document", "other"]

_FILE = re.compile(
    r"\.(?:(jpe?g|png|gif|webp|avif|svg|bmp|tiff?|ico)"
    r"|(pdf|epub|docx?|xlsx?|pptx?|ppsx?|od[tspg]|rtf|txt|[ct]sv|kml|kmz|gpx|geojson"
    r"|mp[34]|m4[av]|og[gav]|opus|wav|flac|mov|webm)"
    r"|zip|gz|tgz|bz2|xz|7z|rar|tar|jar|exe|dmg|msi|deb|rpm|apk|iso|avi|wmv|flv|swf|css|ttf|woff2?)$",
    re.IGNORECASE,
)
_DOCUMENT_TYPE = re.compile(
    r"image/|audio/|video/|text/(?:csv|tab-separated|rtf)|application/(?:(?:x-)?pdf|epub|msword|rtf|ogg|gpx"
    r"|geo\+json|vnd\.(?:ms-(?:excel|powerpoint|word)|openxmlformats|oasis\.opendocument|google-earth))"
)
_UNTYPED = ("", "application/octet-stream", "binary/octet-stream", "application/force-download", "text/plain")
_PAGE_PATH = re.compile(r"(?:/|\.s?html?)$", re.IGNORECASE)
# Wikis and code hosts put a file's name in the URL of the page about it.
_ABOUT_A_FILE = re.compile(r"/blob/|/wiki/[^/:%]{1,40}(?::|%3A)")
_HINT_IN_URL = re.compile(r"(?<![a-z])(?:pdf|download|attachment|getfile|bitstream)(?![a-z])", re.IGNORECASE)
_HINT_IN_TEXT = re.compile(r"\b(?:pdf|docx?|xlsx?|pptx?|csv|epub|mp3)\b", re.IGNORECASE)
_ICON_WIDTH = re.compile(r"[1-4]?\d")
_SHARES = re.compile(r"/(?:share|intent|submit|pin/create)[\w./-]{0,30}+\?")
_NAMES_A_TYPE = re.compile(rb"(?:PDF|pdf|DOCX?|XLSX?|PPTX?|CSV|EPUB|MP3)[^<>\"'/]{0,30}+</a>")
_END_OF_LINK = re.compile(rb"</[aA]>")


def kind_of_file(url: str) -> Kind | None:
    """By its extension. "other" is for archives, software, and the like."""
    return _kind_of_name(path_of(url))


def _kind_of_name(name: str) -> Kind | None:
    match = _FILE.search(name[-8:])
    return match and ("image" if match[1] else "document" if match[2] else "other")


def is_named_as_file(url: str, *, is_own: bool) -> bool:
    kind = kind_of_file(url)
    return bool(kind) if is_own else kind in ("image", "document") and not _ABOUT_A_FILE.search(path_of(url))


def is_kept_file(mime: str, name: str, *, is_own: bool) -> bool:
    """A site's own files are all kept. Of another's, pictures and documents are, but software is not."""
    if "html" in mime:
        return False
    if is_own or _DOCUMENT_TYPE.match(mime):
        return True
    return mime in _UNTYPED and _kind_of_name(name) in ("image", "document")


def add_linked_files(found: Found, page: Document, links: Collection[str]) -> None:
    """`links` are those of the page's links that may be followed."""
    own, marked = bare_host(page.url), _marked_links(found, page) if links else {}
    for url in links:
        is_sure = _by_url(url, own)
        if is_sure is None and url in marked and kind_of_file(url) is None:
            is_sure = marked[url]
        if is_sure or (is_sure is False and marked.get(url)):
            found.add([url], Role.LINK)
        elif is_sure is False:
            found.possible.append(url)


@lru_cache(maxsize=8192)  # a site repeats its links on every page
def _by_url(url: str, own_host: str) -> bool | None:
    """True for a file to keep, False for a possible one, and None if the URL gives no sign."""
    if kind := kind_of_file(url):
        return is_named_as_file(url, is_own=bare_host(url) == own_host) or (
            None if kind == "other" else False
        )
    return False if _may_be_file(url) and _HINT_IN_URL.search(url, url.index("/", 8)) else None


def _may_be_file(url: str) -> bool:
    path = path_of(url)
    return not _PAGE_PATH.search(path) or (path.endswith("/") and "?" in url)


def _marked_links(found: Found, page: Document) -> dict[str, bool]:
    """The links whose markup speaks of a file, and whether it leaves no doubt."""
    marked: dict[str, bool] = {}
    for link in page.tree.css("a[href]") if _has_link_naming_a_type(page) else ():
        if _HINT_IN_TEXT.search(link.text()[-200:]):
            marked |= dict.fromkeys(filter(_may_be_file, found.resolved([link.attrs["href"] or ""])), False)
    for node in page.tree.css("a[href] img, a[href][download], a[href][type]"):
        link = node
        while link.tag != "a" and link.parent:
            link = link.parent
        for url in found.resolved([link.attrs.get("href") or ""]):
            if link is not node:
                if _may_be_file(url) and not (marked.get(url) or _is_button(node, url)):
                    shown = found.resolved([node.attrs.get("data-src") or node.attrs.get("src") or ""])
                    marked[url] = any(_is_size_of(picture, url) for picture in shown)
            elif _DOCUMENT_TYPE.match((link.attrs.get("type") or "").lower()):
                marked[url] = True
            elif "download" in link.attrs:
                is_own, kind = (
                    bare_host(url) == bare_host(page.url),
                    _kind_of_name(link.attrs["download"] or ""),
                )
                marked[url] = is_own or kind in ("image", "document")
    return marked


def _has_link_naming_a_type(page: Document) -> bool:
    """Only the links' last words are searched, which is faster than searching the page."""
    last_words = [before[-40:] for before in _END_OF_LINK.split(page.source)]
    return _NAMES_A_TYPE.search(b"</a>".join(last_words)) is not None


def _is_button(picture: LexborNode, url: str) -> bool:
    """Icons, badges and share buttons link to pages."""
    width, source = picture.attrs.get("width") or "", picture.attrs.get("src") or ""
    is_icon = _ICON_WIDTH.fullmatch(width) or source.partition("?")[0].endswith((".svg", ".ico"))
    is_placeholder = any(name.startswith("data-") for name in picture.attributes)
    return bool(is_icon and not is_placeholder) or bool(_SHARES.search(url))


def _is_size_of(thumbnail: str, url: str) -> bool:
    """Picture hosts put the size after a picture's URL."""
    return thumbnail.startswith(url) and thumbnail[len(url) : len(url) + 1] in ("", "=", "&", "@", "!", ":")
