"""A whole page to look at and click on, which runs no script and makes no request."""

# ruff: noqa: SIM905

import re
from base64 import b64encode
from collections.abc import Callable, Mapping, Sequence
from html import escape

from selectolax.lexbor import LexborNode

from ...core.text import decode_body
from ...core.urls import fetchable
from ..requisites.pages import requisites
from ..requisites.styles import css_requisites
from ..teaching.finding import numbered
from .document import Document
from .pictures import image_source

Files = Mapping[str, tuple[str, Callable[[], bytes]]]  # by URL: its content type, and how to read it

NUMBER = "data-seedloft"
# A second guard: the browser is told to block any script or request that the allow-lists miss.
_HEAD = (
    '<!doctype html><meta http-equiv="Content-Security-Policy" content="default-src \'none\'; '
    "style-src 'unsafe-inline'; img-src data:; form-action 'none'; base-uri 'none'\">"
)
_KEPT = frozenset(
    "html body a abbr address article aside b bdi bdo big blockquote br button caption center cite code col "
    "colgroup dd del details dfn div dl dt em fieldset figcaption figure font footer form h1 h2 h3 h4 h5 h6 "
    "header hgroup hr i img input ins kbd label legend li main mark menu nav ol p picture pre q rp rt ruby s "
    "samp section small span strike strong sub summary sup table tbody td tfoot th thead time tr tt u "
    "ul var".split()
)
_DROPPED = frozenset(
    "script title meta base template svg iframe frame object embed applet audio video source track canvas "
    "select textarea dialog noembed noframes annotation annotation-xml".split()
)
_EMPTY = frozenset(["br", "col", "hr", "img", "input"])
_ATTRIBUTES = frozenset(
    "class id dir lang role hidden open alt width height align valign colspan rowspan start type placeholder "
    "bgcolor color face size border cellpadding cellspacing".split()
)
_PICTURE = re.compile(r"image/[\w.+-]+")
_CSS_URL = re.compile(
    r"""(@import\s*+)?url\(\s*+(?:"([^"]*+)"|'([^']*+)'|([^()\s]*+))\s*+\)(?(1)([^;{}]*+);?)"""
    r"""|(@import)\s*+(?:"([^"]*+)"|'([^']*+)')([^;{}]*+);?""",
    re.IGNORECASE,
)
_MOST_BYTES, _MOST_FOR_ONE = 6_000_000, 1_500_000
_DEEPEST_IMPORT = 3


def inert_page(document: Document, find: Callable[[Sequence[str]], Files], *, styled: bool = True) -> str:
    """Each element carries its index in `numbered`, to identify a click. `find` looks up captured files."""
    writer = _Inliner(find)
    writer.look_up(requisites(document))
    numbers = {node.mem_id: at for at, node in enumerate(numbered(document))}
    parts, base = [_HEAD], document.base
    waiting: list[LexborNode | str] = [document.tree.root] if document.tree.root else []
    while waiting:
        node = waiting.pop()
        if isinstance(node, str):
            parts.append(node)
        elif node.is_text_node:
            parts.append(escape(node.text_content or ""))
        elif node.tag in ("style", "link"):
            parts.append(writer.style(node, base) if styled else "")
        elif node.is_element_node and node.tag not in _DROPPED:
            if node.tag != "head":
                tag = node.tag if node.tag in _KEPT else "span"
                attributes = writer.attributes(node, base, styled)
                parts.append(f'<{tag} {NUMBER}="{numbers[node.mem_id]}"{attributes}>')
                waiting.append("" if tag in _EMPTY else f"</{tag}>")
            waiting += reversed(list(node.iter(include_text=True)))
    return "".join(parts)


class _Inliner:
    """Writes captured files into the page, up to a size, and removes the URLs of all others."""

    def __init__(self, find: Callable[[Sequence[str]], Files]) -> None:
        self._find, self._room = find, _MOST_BYTES
        self._files: dict[str, tuple[str, Callable[[], bytes]]] = {}

    def look_up(self, urls: Sequence[str]) -> None:
        self._files |= self._find(urls) if urls else {}

    def attributes(self, node: LexborNode, base: str, styled: bool) -> str:
        given = node.attributes
        kept = {name: value or "" for name, value in given.items() if name in _ATTRIBUTES}
        if styled and (style := given.get("style")):
            kept["style"] = self._css(style, base, _DEEPEST_IMPORT)
        source = image_source(given) or given.get("src") or ""
        if node.tag == "img" and (picture := self._picture(source, base)):
            kept["src"] = picture
        return "".join(f' {name}="{escape(value)}"' for name, value in kept.items())

    def style(self, node: LexborNode, base: str) -> str:
        given = node.attributes
        if node.tag == "style":
            css = self._css(node.text(), base, 0)
        elif (given.get("rel") or "").lower().split() == ["stylesheet"]:
            css = self._sheet(given.get("href") or "", base, 0)
        else:
            return ""
        # A sheet that is meant for the screen may say "print" until a script has loaded it.
        media = "all" if "onload" in given else given.get("media") or "all"
        css = css.replace("</", r"<\/")
        return f'<style media="{escape(media)}">{css}</style>'

    def _read(self, url: str | None) -> bytes:
        body = self._files[url][1]() if url in self._files and self._room > 0 else b""
        if len(body) > _MOST_FOR_ONE:
            return b""
        self._room -= len(body)
        return body

    def _sheet(self, href: str, base: str, depth: int) -> str:
        url = fetchable(href, base) or ""
        if depth >= _DEEPEST_IMPORT or "html" in self._files.get(url, ("html",))[0]:
            return ""
        css = decode_body(self._read(url), "text/css")
        self.look_up(css_requisites(url, css))
        return self._css(css, url, depth + 1)

    def _css(self, css: str, base: str, depth: int) -> str:
        def inlined(match: re.Match[str]) -> str:
            href = match[2] or match[3] or match[4] or match[7] or match[8] or ""
            if not (match[1] or match[6]):
                return f'url("{picture}")' if (picture := self._picture(href, base)) else "none"
            sheet, media = self._sheet(href, base, depth), (match[5] or match[9] or "").strip()
            return f"@media {media} {{{sheet}}}" if media else sheet

        return _CSS_URL.sub(inlined, re.sub(r"(?i)image-set\(", "none(", css))

    def _picture(self, href: str, base: str) -> str:
        if href.startswith("data:image/"):
            return href.replace('"', "%22")
        url = fetchable(href, base) or ""
        kind = self._files.get(url, ("",))[0]
        body = self._read(url) if _PICTURE.fullmatch(kind) else b""
        return f"data:{kind};base64,{b64encode(body).decode()}" if body else ""
