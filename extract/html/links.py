"""What a page links to, and what it needs in order to replay."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from ...core.urls import fetchable, origin
from .document import Document

_NEEDED_RELS = {"stylesheet", "icon", "apple-touch-icon", "preload", "modulepreload"}
_LINKING = "a[href], area[href], link[rel=next], link[rel=prev], frame, meta[http-equiv]"
_EMBEDDING = (
    "img, source, video, audio, track, embed, object, script[src], input[type=image], link[href], style, "
    '[style*="url("], [background], [data-bg], [data-background], [data-background-image]'
)
_URL_ATTRIBUTES = {
    *("src", "poster", "data", "background", "data-bg", "data-background", "data-background-image"),
    *("data-src", "data-lazy-src", "data-original", "data-lazy", "data-actualsrc", "data-echo"),
}
_SRCSET_CANDIDATE = re.compile(r"([^\s,](?:\S*[^\s,])?)(?:,+|[^,]*)")
_CSS_URL = re.compile(
    r"""/\*.*?(?:\*/|\Z)|url\(\s*+(?:"([^"]*+)"|'([^']*+)'|([^()\s]*+))\s*+\)"""
    r"""|@import\s*+(?:"([^"]*+)"|'([^']*+)')""",
    re.DOTALL | re.IGNORECASE,
)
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


def forwarding_url(document: Document) -> str | None:
    """Where a page with next to nothing on it sends the reader, by a <meta> refresh."""
    node = document.tree.css_first("meta[http-equiv=refresh i][content]")
    match = _REFRESH.match(node.attrs["content"] or "") if node else None
    if not match or len(document.source) > _LARGEST_STUB_BYTES:
        return None
    words = "".join(text.text() for text in document.tree.css("p, h1, h2, li, td"))
    return fetchable(match[1], document.base) if len(words.strip()) < _MOST_STUB_TEXT else None


def resolve_all(written: Iterable[str], base: str) -> list[str]:
    site = f"{origin(base)}/"
    # A site repeats its absolute links on every page, so those are cached.
    urls = (
        _resolved(href, site) if href.startswith(("/", "http://", "https://")) else fetchable(href, base)
        for href in dict.fromkeys(written)
        if href.strip() and not href.startswith(("#", "data:"))
    )
    return [url for url in dict.fromkeys(urls) if url]


_resolved = lru_cache(maxsize=32768)(fetchable)


def requisites(document: Document) -> list[str]:
    return resolve_all(_embedded(document), document.base)


def css_requisites(url: str, css: str) -> list[str]:
    return resolve_all(_css_urls.__wrapped__(css), url)


def _embedded(document: Document) -> Iterator[str]:
    for node in document.tree.css(_EMBEDDING):
        attributes = node.attributes
        if node.tag == "style":
            yield from _css_urls(node.text())
        elif node.tag == "link" and _NEEDED_RELS.intersection((attributes.get("rel") or "").lower().split()):
            yield attributes["href"] or ""
        for name, value in attributes.items():
            if not value:
                continue
            if name in _URL_ATTRIBUTES:
                yield value
            elif name.endswith("srcset"):
                yield from _SRCSET_CANDIDATE.findall(value)
            elif name == "style":
                yield from _css_urls(value)


@lru_cache(maxsize=256)  # a theme puts the same styles in every page
def _css_urls(css: str) -> tuple[str, ...]:
    return tuple("".join(groups) for groups in _CSS_URL.findall(css))
