"""Turning part of a page into plain text and inert HTML, in one walk that leaves the tree as it is."""

# ruff: noqa: SIM905

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache
from html import escape
from itertools import chain

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ...core.text import one_line
from ...core.urls import web_url
from .class_names import names_comments, names_widget

UNSEEN = frozenset(
    "script style template svg button input select textarea head title meta link dialog canvas "
    "annotation annotation-xml -comment".split()
)
# Marks in the running text. They start with NUL, which the parser never leaves in a page.
_PARAGRAPH, _LINE, _BR, _CELL, _CODE = "\0p", "\0l", "\0b", "\0c", "\0#"
_GAP = re.compile(r"(\0[plbc](?:\s*\0[plbc])*)")
_BREAKS = {
    **dict.fromkeys("p h1 h2 h3 h4 h5 h6 blockquote ul ol dl table figure hr details".split(), _PARAGRAPH),
    **dict.fromkeys("section article aside header footer main address center form nav".split(), _PARAGRAPH),
    **dict.fromkeys("div li dt dd tr caption figcaption summary fieldset".split(), _LINE),
    **dict.fromkeys(["td", "th"], _CELL),
}
_INLINE = (
    "a abbr b bdi bdo cite code del dfn em i ins kbd mark q rp rt ruby s samp small strike strong sub sup"
)
_MATH = (
    "math mi mn mo ms mrow mfrac msqrt mroot msub msup msubsup munder mover munderover mtable mtr mtd mtext"
)
_KEPT = frozenset(f"{_INLINE} {_MATH} time tt u var thead tbody tfoot video audio".split())
_KEPT |= _BREAKS.keys() - {"form", "fieldset", "main", "nav"}
# For each element that leaves a trace: its start and end tags in the HTML, and the break around its text.
_WRITTEN = {
    **{tag: ("<div>", "</div>", gap) for tag, gap in _BREAKS.items()},
    **{tag: (f"<{tag}>", "" if tag == "hr" else f"</{tag}>", _BREAKS.get(tag, "")) for tag in _KEPT},
}
_ATTRIBUTES = frozenset("id title lang dir colspan rowspan start datetime alt width height controls".split())
_HEADINGS = frozenset(["h1", "h2", "h3", "h4", "h5", "h6"])
_LAZY_SOURCES = ("data-src", "data-lazy-src", "data-original", "data-lazy", "data-actualsrc")
_SRCSET_ITEM = re.compile(r"([^\s,](?:\S*[^\s,])?)(?:\s+([\d.]+[wx]))?")
_CODE_LANGUAGE = re.compile(r"\blang(?:uage)?-([\w+#-]+)")
_MEDIA_FILES = (".mp3", ".m4a", ".ogg", ".opus", ".wav", ".flac", ".mp4", ".m4v", ".webm", ".mov")
_DEEPEST = 200


@dataclass(frozen=True, slots=True)
class Content:
    text: str
    html: str
    links: tuple[str, ...]
    media: tuple[str, ...]

    def __bool__(self) -> bool:
        return bool(self.text or self.media)


def render(root: LexborNode, base: str, left_out: Collection[int] = ()) -> Content:
    """What is inside `root`, less the nodes whose `mem_id` is in `left_out`."""
    writer = _Writer(base, left_out)
    writer.children(root, 0)
    html = "".join(writer.html).strip()
    return Content(writer.plain_text(), html, tuple(writer.links), tuple(writer.media))


def render_html(html: str, base: str) -> Content:
    body = LexborHTMLParser(f"<body>{html}").body
    return render(body, base) if body else Content("", "", (), ())


def image_source(attributes: dict[str, str | None]) -> str:
    """The real picture, where `src` is a placeholder that a script would replace."""
    for name in (*_LAZY_SOURCES, "src"):
        if (value := attributes.get(name)) and not value.startswith("data:"):
            return value
    first = _SRCSET_ITEM.search(attributes.get("data-srcset") or attributes.get("srcset") or "")
    return first[1] if first else ""


class _Writer:
    def __init__(self, base: str, left_out: Collection[int]) -> None:
        self.base, self.left_out = base, left_out
        self.text: list[str] = []
        self.html: list[str] = []
        self.links: dict[str, None] = {}
        self.media: dict[str, None] = {}
        self.blocks: list[str] = []  # code, kept apart while white space is collapsed

    def children(self, parent: LexborNode, depth: int) -> None:
        """The hottest loop of a harvest, so the common kinds of node are handled inline."""
        left_out, add_text, add_html = self.left_out, self.text.append, self.html.append
        following = parent.first_child
        while (node := following) is not None:
            following = node.next
            if left_out and node.mem_id in left_out:
                continue
            if (text := node.text_content) is not None:
                add_text(text)
                add_html(
                    text.replace("&", "&amp;").replace("<", "&lt;") if "&" in text or "<" in text else text
                )
            elif (tag := node.tag) in _SPECIAL:
                _SPECIAL[tag](self, node)
            elif not tag or tag in UNSEEN or ((own := node.attributes) and _is_self_link(node, tag, own)):
                continue
            elif depth >= _DEEPEST:
                add_text(text := node.text(separator=" "))
                add_html(escape(text))
            elif tag in _WRITTEN:
                start_tag, end_tag, gap = _WRITTEN[tag]
                add_html(f"{start_tag[:-1]}{self.attributes(tag, own)}>" if own else start_tag)
                add_text(gap)
                self.children(node, depth + 1)
                add_text(gap)
                add_html(end_tag)
            else:
                self.children(node, depth + 1)

    def attributes(self, tag: str, attributes: dict[str, str | None]) -> str:
        written = ""
        for name, value in attributes.items():
            if name in _ATTRIBUTES:
                written += f' {name}="{escape(value or "")}"'
        if tag == "a" and (href := attributes.get("href")):
            if target := href if href.startswith(("#", "mailto:")) else self.link(href):
                written += f' href="{escape(target)}"'
        elif tag in ("video", "audio"):
            for name in ("src", "poster"):
                if url := self.medium(attributes.get(name)):
                    written += f' {name}="{escape(url)}"'
        return written

    def link(self, href: str) -> str | None:
        if url := web_url(href, self.base):
            self.links[url] = None
            if url.partition("#")[0].partition("?")[0].lower().endswith(_MEDIA_FILES):
                self.media[url] = None
        return url

    def plain_text(self) -> str:
        pieces = _GAP.split("".join(self.text))
        pieces[::2] = map(one_line, pieces[::2])
        pieces[1::2] = map(_gap, pieces[1::2])
        prose = "".join(pieces).strip().split(_CODE)
        return "".join(chain.from_iterable(zip(prose, [*self.blocks, ""], strict=True))).strip("\n")

    def medium(self, href: str | None) -> str | None:
        if url := href and web_url(href, self.base):
            self.media[url] = None
        return url

    def line_break(self, node: LexborNode) -> None:
        self.text.append(_BR)
        self.html.append("<br>")

    def code(self, node: LexborNode) -> None:
        inner = node.css("br, div, button, a[href^=http]")
        text = _code_lines(node) if any(each.tag != "a" for each in inner) else node.text()
        if block := text.lstrip("\n").rstrip():
            self.text.append(_PARAGRAPH + _CODE + _PARAGRAPH)
            self.blocks.append(block)
        first = node.first_child
        classes = first.attributes.get("class") if first is not None and first.tag == "code" else ""
        language = _CODE_LANGUAGE.search(f"{classes} {node.attributes.get('class')}")
        label = f' class="language-{language[1]}"' if language else ""
        self.html.append(f"<pre><code{label}>{escape(text, quote=False)}</code></pre>")
        for link in inner:
            if link.tag == "a" and (url := web_url(link.attributes.get("href") or "")):
                self.links[url] = None

    def image(self, node: LexborNode) -> None:
        attributes = node.attributes
        if attributes.get("width") == attributes.get("height") == "1":
            return
        source = image_source(attributes)
        url = source and web_url(source, self.base)
        parent = node.parent
        if not url or (url in self.media and parent is not None and parent.tag == "noscript"):
            return
        self.media[url] = None
        variants = attributes.get("data-srcset") or attributes.get("srcset")
        sizes = self.srcset(variants) if variants else ""
        self.html.append(f'<img src="{escape(url)}"{sizes}{self.attributes("img", attributes)}>')

    def srcset(self, written: str) -> str:
        variants = ((web_url(at, self.base), size) for at, size in _SRCSET_ITEM.findall(written))
        srcset = ", ".join(f"{url} {size}".strip() for url, size in variants if url)
        return f' srcset="{escape(srcset)}"' if srcset else ""

    def source(self, node: LexborNode) -> None:
        if url := self.medium(node.attributes.get("src")):
            self.html.append(f'<source src="{escape(url)}">')

    def embed(self, node: LexborNode) -> None:
        """A frame could run scripts, so a link takes its place."""
        attributes = node.attributes
        if url := self.medium(image_source(attributes) or attributes.get("data")):
            self.html.append(f'<a class="embed" href="{escape(url)}">{escape(url)}</a>')
        elif node.tag == "object" and (inner := node.css_first("embed")):
            self.embed(inner)

    def formula(self, node: LexborNode) -> None:
        if (node.attributes.get("type") or "").startswith("math/tex"):
            self.text.append(f" {node.text()} ")
            self.html.append(f"<code>{escape(node.text())}</code>")


_SPECIAL = {
    "br": _Writer.line_break,
    "pre": _Writer.code,
    "img": _Writer.image,
    "source": _Writer.source,
    "script": _Writer.formula,
    **dict.fromkeys(["iframe", "embed", "object"], _Writer.embed),
}


def _is_self_link(node: LexborNode, tag: str, attributes: dict[str, str | None]) -> bool:
    is_to_fragment = tag == "a" and (attributes.get("href") or "").startswith("#")
    return is_to_fragment and node.text(strip=True) in ("#", "¶", "🔗")


def is_boilerplate(node: LexborNode, tag: str, attributes: dict[str, str | None]) -> bool:
    names = attributes.get("class") or ""
    is_to_fragment = tag == "a" and (attributes.get("href") or "").startswith("#")
    if is_to_fragment and node.text(strip=True) in ("#", "¶", "🔗"):
        return True
    if tag not in _BREAKS or tag in _HEADINGS:
        return names_widget(names)
    # Site generators make ids from headings ("comments-in-python"), so only short ids count.
    identifier = attributes.get("id") or ""
    if identifier and tag == "div" and "section" not in names and identifier.count("-") < 2:
        names = f"{names} {identifier}"
    elif identifier == "comments" and "level" not in names:
        return True
    return names_widget(names) or names_comments(names)


@lru_cache(maxsize=1024)
def _gap(marks: str) -> str:
    """The widest of the consecutive breaks between two texts."""
    if _PARAGRAPH in marks or marks.count(_BR) > 1:
        return "\n\n"
    return "\n" if _LINE in marks or _BR in marks else "\t"


def _code_lines(pre: LexborNode) -> str:
    """Highlighters end lines with `<br>` or wrap each in a `<div>`."""
    parts: list[str] = []
    controls = pre.css("button, script, style, svg")
    unseen = {inner.mem_id for node in controls for inner in node.traverse(include_text=True)}
    for node in pre.traverse(include_text=True):
        if (text := node.text_content) is not None:
            if not (unseen and node.mem_id in unseen):
                parts.append(text)
        elif (tag := node.tag) == "br" or (tag == "div" and parts and not parts[-1].endswith("\n")):
            parts.append("\n")
    return "".join(parts)
