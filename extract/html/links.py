"""What a page links to."""

import re
from collections.abc import Iterable

from ...core.urls import cached_fetchable, origin
from .document import Document

_LINKING = "a[href], area[href], link[rel=next], link[rel=prev], frame, meta[http-equiv]"
_REFRESH = re.compile(r"""(?<![\s\d])\s*\d+\s*[;,]\s*(?:url\s*=\s*)?["']?([^"']+)""", re.IGNORECASE)
_LARGEST_STUB_BYTES = 8000
_MOST_STUB_TEXT = 400


def hrefs(document: Document) -> list[str]:
    """The page's links as written, with frames and any <meta> refresh."""
    found = []
    for node in document.tree.css(_LINKING):
        attributes = node.attrs
        if target := attributes.get("href") or attributes.get("src"):
            found.append(target)
        elif (attributes.get("http-equiv") or "").lower() == "refresh":
            found += _REFRESH.findall(attributes.get("content") or "")[:1]
    return found


def page_links(document: Document, written: Iterable[str] | None = None) -> list[str]:
    """The pages and files that a page links to. `written` are its `hrefs`, if the caller has them."""
    written = hrefs(document) if written is None else written
    if document.is_rendered:
        return list(dict.fromkeys(filter(None, map(document.link, dict.fromkeys(written)))))
    return resolve_all(written, document.base, document.encoding)


def forwarding_url(document: Document) -> str | None:
    """Where a page with next to nothing on it sends the reader, by a <meta> refresh."""
    node = document.tree.css_first("meta[http-equiv=refresh i][content]")
    match = _REFRESH.match(node.attrs["content"] or "") if node else None
    if not match or len(document.source) > _LARGEST_STUB_BYTES:
        return None
    words = "".join(text.text() for text in document.tree.css("p, h1, h2, li, td"))
    return document.resolve(match[1]) if len(words.strip()) < _MOST_STUB_TEXT else None


def resolve_all(written: Iterable[str], base: str, encoding: str = "utf-8") -> list[str]:
    """`encoding` is that of the page or style sheet in which the URLs are written."""
    site, urls = f"{origin(base)}/", {}
    for href in written:
        if href.startswith(("/", "http://", "https://")):  # these mean the same on every page of the site
            urls[cached_fetchable(href, site, encoding)] = None
        elif href.strip() and not href.startswith(("#", "data:")):
            urls[cached_fetchable(href, base, encoding)] = None
    return list(filter(None, urls))
