"""What a page, a frame, an SVG file or a web app manifest needs in order to replay."""

import re
from contextlib import suppress
from itertools import pairwise

from selectolax.lexbor import LexborNode

from ...core.markup_limits import PastLimit
from ...core.models.captures import Role
from ..html.document import Document
from ..html.pictures import (
    LAZY_BACKGROUNDS,
    NOT_IN_URL,
    PICTURE_TAGS,
    Attributes,
    full_sizes,
    lazy_sources,
    plain_sources,
    sources_in,
)
from .found import Found
from .linked_files import kind_of_file
from .scripts import add_inline_script, json_object
from .styles import add_inline_style

_PAINTS = ("fill", "stroke", "filter", "mask", "clip-path", "marker-start", "marker-mid", "marker-end")
_ELEMENTS = (
    "img, link, script, style, iframe, frame, source, video, audio, track, embed, object, param, "
    "meta:is([property*=image], [name*=image]), input[type=image i], use, image, feImage"
)
# An attribute is looked for on every element, so only where the page's source has a sign of it.
_RARE = {
    b"url(": '[style*="url(" i]',
    b"image-set(": '[style*="image-set(" i]',
    b'="url(': ", ".join(f'[{name}^="url("]' for name in _PAINTS),
    b" background": "[background]",
    b"<amp-": "amp-img, amp-anim",
    b"data-thumb": "[data-thumb], [data-thumbnail]",
    b"data-b": "[data-bg], [data-bgset], [data-bg-image], [data-background], [data-background-image]",
}
_LAZY_NAME = re.compile(rb"data-[a-z-]{0,20}?src(?:set)?(?==)")
_MOST_LAZY_NAMES = 20
_NEEDED_RELS = {"stylesheet", "preload", "modulepreload", "manifest"}
_ICON_RELS = {"icon", "apple-touch-icon", "apple-touch-icon-precomposed", "mask-icon"}
_PREVIEWS = {"og:image", "og:image:url", "og:image:secure_url", "twitter:image", "twitter:image:src"}
_SCRIPT_TYPES = ("", "module", "text/javascript", "application/javascript")
_PREFETCHED = re.compile(r"\.(?:m?js|css|json|woff2?|jpe?g|png|gif|webp|avif|svg)(?:\?|$)", re.IGNORECASE)
_PLAYLIST = re.compile(r"\.m3u8(?:[?#]|$)", re.IGNORECASE)
_QUOTE = re.compile(r"""["'`]""")
_XML_STYLE_SHEET = re.compile(rb"""<\?xml-stylesheet\s[^<>]{0,200}?href=["']([^"'<>]++)""")
_DEEPEST_SRCDOC = 3


def requisites(document: Document) -> list[str]:
    return list(found_in_page(document).needs)


def found_in_page(document: Document) -> Found:
    return _PageReader(document, 0).read()


def found_in_svg(document: Document) -> Found:
    found = found_in_page(document)
    found.add(href.decode() for href in _XML_STYLE_SHEET.findall(document.source))
    return found


def found_in_manifest(url: str, body: bytes) -> Found:
    found, manifest = Found(url), json_object(body.removeprefix(b"\xef\xbb\xbf"))
    icons = manifest.get("icons") if manifest.keys() & {"name", "short_name", "start_url", "display"} else ()
    sources = (icon.get("src") for icon in icons if isinstance(icon, dict)) if isinstance(icons, list) else ()
    found.add_alternatives(source for source in sources if isinstance(source, str))
    return found


class _PageReader:
    def __init__(self, document: Document, depth: int) -> None:
        self._document, self._depth = document, depth
        self._found = Found(document.base, document.encoding)
        self._source = source = document.source.lower()
        self._has_playlists = b".m3u8" in source
        self._reads_scripts = self._has_playlists or any(
            s in source for s in (b"import", b"export", b"worker")
        )
        self._icons: list[str] = []

    def read(self) -> Found:
        rare = (selector for sign, selector in _RARE.items() if sign in self._source)
        names = list(dict.fromkeys(_LAZY_NAME.findall(self._source)))[:_MOST_LAZY_NAMES]
        lazy = (f"[{name.decode()}]" for name in names)
        selector = "*" if self._has_playlists else ", ".join((_ELEMENTS, *rare, *lazy))
        for node in self._document.tree.css(selector):
            attributes = node.attributes
            _READERS.get(node.tag or "", _PageReader._other)(self, node, attributes)
            if style := attributes.get("style"):
                add_inline_style(self._found, style)
            if self._has_playlists:
                for name, value in attributes.items():
                    self._playlists(value if value and name.startswith("data-") else "")
        self._found.add_alternatives(self._icons)
        return self._found

    def _picture(self, node: LexborNode, attributes: Attributes) -> None:
        """The plain source of a lazy picture is a placeholder, so it is no alternative to the others."""
        plain, lazy = [], []
        for each in (*sources_in(node.parent), attributes):
            plain += plain_sources(each)
            lazy += lazy_sources(each)
        if lazy:
            self._found.add(plain)
        self._found.add_alternatives([*(lazy or plain), *full_sizes(attributes)])

    def _media(self, node: LexborNode, attributes: Attributes) -> None:
        formats = []
        for each in (attributes, *(source.attributes for source in node.css("source"))):
            for source in filter(None, (each.get("src"), each.get("data-src"))):
                is_stream = "mpegurl" in (each.get("type") or "").lower() or _PLAYLIST.search(source)
                formats += self._found.add([source], Role.STREAM if is_stream else None)
        self._found.add_alternatives(formats)
        self._found.add(attributes.get(name) or "" for name in ("poster", "data-poster"))

    def _source_element(self, node: LexborNode, attributes: Attributes) -> None:
        self._found.add([*plain_sources(attributes), *lazy_sources(attributes)])

    def _link(self, _node: LexborNode, attributes: Attributes) -> None:
        rels, href = set((attributes.get("rel") or "").lower().split()), attributes.get("href") or ""
        if rels & _ICON_RELS:
            self._icons.append(href)
        elif rels & _NEEDED_RELS and attributes.get("as") != "document":
            sizes = plain_sources({"srcset": attributes.get("imagesrcset")})
            self._found.add_alternatives([href, *sizes])
        elif "prefetch" in rels and _PREFETCHED.search(href):  # a prefetched page is no part of this one
            self._found.add([href])

    def _meta(self, _node: LexborNode, attributes: Attributes) -> None:
        """No reader sees a page's preview picture, so it is not missed if it cannot be had."""
        if (attributes.get("property") or attributes.get("name")) in _PREVIEWS:
            self._found.possible += self._found.resolved([attributes.get("content") or ""])

    def _script(self, node: LexborNode, attributes: Attributes) -> None:
        source = attributes.get("src") or attributes.get("data-src") or _svg_href(attributes)
        if source:
            self._found.add([source])
        elif self._reads_scripts and (attributes.get("type") or "").strip().lower() in _SCRIPT_TYPES:
            add_inline_script(self._found, code := node.text(), self._document)
            self._playlists(code if self._has_playlists else "")

    def _playlists(self, text: str) -> None:
        """A player's settings name the playlist alone, or as a string in JSON or in code."""
        for before, string in pairwise(["", *_QUOTE.split(text)]):
            is_whole = not (before.rstrip().endswith("+") or " " in string or NOT_IN_URL.search(string))
            if is_whole and _PLAYLIST.search(string, 1):
                self._found.add([string.replace("\\/", "/").replace("\\u0026", "&")], Role.STREAM)

    def _style(self, node: LexborNode, _attributes: Attributes) -> None:
        add_inline_style(self._found, node.text())

    def _frame(self, _node: LexborNode, attributes: Attributes) -> None:
        if not (markup := attributes.get("srcdoc")):
            self._found.add([attributes.get("src") or "", *lazy_sources(attributes)], Role.FRAME)
        elif self._depth < _DEEPEST_SRCDOC:
            with suppress(PastLimit):
                inner = Document(self._document.base, markup.encode(), "text/html; charset=utf-8")
                self._found.include(_PageReader(inner, self._depth + 1).read())

    def _object(self, _node: LexborNode, attributes: Attributes) -> None:
        mime = (attributes.get("type") or "html").lower()
        written = [attributes.get("data") or attributes.get("src") or "", *lazy_sources(attributes)]
        for url in self._found.resolved(written):
            self._found.add([url], Role.FRAME if "html" in mime and not kind_of_file(url) else None)

    def _parameter(self, _node: LexborNode, attributes: Attributes) -> None:
        if (attributes.get("name") or "").lower() in ("movie", "src"):
            self._found.add([attributes.get("value") or ""])

    def _svg_reference(self, _node: LexborNode, attributes: Attributes) -> None:
        self._found.add([_svg_href(attributes)])

    def _other(self, node: LexborNode, attributes: Attributes) -> None:
        found = self._found
        found.add(plain_sources(attributes) if node.tag in ("track", "input") else ())
        found.add([attributes.get("background") or ""])
        for name, value in attributes.items():
            if value and (name in _PAINTS or name in LAZY_BACKGROUNDS) and "url(" in value:
                add_inline_style(found, value)
        # On other elements than pictures, data-src may hold anything.
        lazy = found.resolved(lazy_sources(attributes))
        is_background = any(name in attributes for name in LAZY_BACKGROUNDS)
        found.add(url for url in lazy if is_background or kind_of_file(url) in ("image", "document"))


_READERS = {
    **dict.fromkeys(PICTURE_TAGS, _PageReader._picture),
    "video": _PageReader._media,
    "audio": _PageReader._media,
    "source": _PageReader._source_element,
    "link": _PageReader._link,
    "meta": _PageReader._meta,
    "script": _PageReader._script,
    "style": _PageReader._style,
    "iframe": _PageReader._frame,
    "frame": _PageReader._frame,
    "object": _PageReader._object,
    "embed": _PageReader._object,
    "param": _PageReader._parameter,
    "use": _PageReader._svg_reference,
    "image": _PageReader._svg_reference,
    "feImage": _PageReader._svg_reference,
}


def _svg_href(attributes: Attributes) -> str:
    return attributes.get("href") or attributes.get("xlink:href") or ""
