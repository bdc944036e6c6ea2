"""The text, HTML, links and media that have been written so far."""

# ruff: noqa: SIM905

from html import escape
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from ....core.urls import web_url
from ..pictures import Attributes, Picture, are_sizes_of_one, cached_web_url, image_source
from .characters import MASKED_LINK, unmasked
from .plain_text import CELL, CODE, LINE, PARAGRAPH, visible, with_lines_kept, without_marks

UNSEEN = frozenset(
    "script style template svg button input select textarea head title meta link dialog canvas "
    "annotation annotation-xml -comment".split()
)
BREAKS = {
    **dict.fromkeys("p h1 h2 h3 h4 h5 h6 blockquote ul ol dl table figure hr details".split(), PARAGRAPH),
    **dict.fromkeys("section article aside header footer main address center form nav".split(), PARAGRAPH),
    **dict.fromkeys("div li dt dd tr caption figcaption summary fieldset legend".split(), LINE),
    **dict.fromkeys(["td", "th"], CELL),
}
_INLINE = (
    "a abbr b bdi bdo cite code del dfn em i ins kbd mark q rp rt ruby s samp small strike strong sub sup"
)
_MATH = (
    "math mi mn mo ms mrow mfrac msqrt mroot msub msup msubsup munder mover munderover mtable mtr mtd mtext"
)
_KEPT = frozenset(f"{_INLINE} {_MATH} time tt u var thead tbody tfoot video audio".split())
_KEPT |= BREAKS.keys() - {"form", "fieldset", "legend", "main", "nav"}
# For each element that leaves a trace: its start and end tags in the HTML, and the break around its text.
WRITTEN = {
    **{tag: ("<div>", "</div>", gap) for tag, gap in BREAKS.items()},
    **{tag: (f"<{tag}>", "" if tag == "hr" else f"</{tag}>", BREAKS.get(tag, "")) for tag in _KEPT},
}
_ATTRIBUTES = frozenset(
    "id title lang dir colspan rowspan start datetime alt width height controls display".split()
)
_MEDIA_FILES = (".mp3", ".m4a", ".ogg", ".opus", ".wav", ".flac", ".mp4", ".m4v", ".webm", ".mov")


class _Written(NamedTuple):
    picture: Picture
    node: LexborNode
    is_new: bool  # whether it added its URL to the media
    html_at: int
    text_at: int


class Output:
    def __init__(self, base: str) -> None:
        self.base = base
        self.text: list[str] = []  # with the marks of `plain_text`
        self.html: list[str] = []  # each piece is a text or starts with a tag
        self.code: list[str] = []
        self.links: dict[str, None] = {}
        self.media: dict[str, None] = {}
        self._last: _Written | None = None

    def write(self, text: str) -> None:
        self.text.append(text)
        self.html.append(escape(text, quote=False))

    def taken_from(self, start: int) -> str:
        taken = "".join(self.text[start:])
        del self.text[start:]
        return taken

    def last_character(self) -> str:
        """A break counts as a space."""
        last = next(filter(None, reversed(self.text[-20:])), " ")
        return " " if last[-2:-1] == "\0" else last[-1]

    def keep_line_feeds(self, start: int, html_start: int) -> None:
        self.text.append(with_lines_kept(self.taken_from(start)))
        self.replace_line_feeds(html_start, "<br>")

    def replace_line_feeds(self, start: int, by: str) -> None:
        self.html[start:] = [
            piece if piece.startswith("<") else piece.replace("\n", by) for piece in self.html[start:]
        ]

    def attributes(self, tag: str, attributes: Attributes) -> str:
        written = ""
        for name, value in attributes.items():
            if name in _ATTRIBUTES:
                written += f' {name}="{escape(value) if value and not value.isalnum() else value or ""}"'
        if tag == "a" and (href := attributes.get("href")):
            if target := href if href.startswith(("#", "mailto:")) else self.link(href):
                written += f' href="{escape(target)}"'
        elif tag in ("video", "audio"):
            for name in ("src", "poster"):
                if url := self._medium(attributes.get(f"data-{name}") or attributes.get(name)):
                    written += f' {name}="{escape(url)}"'
        return written

    def link(self, href: str) -> str | None:
        if MASKED_LINK in href:
            address = unmasked(href.partition("#")[2])
            return address and f"mailto:{address}"
        if url := cached_web_url(href, self.base):
            self.links[url] = None
            if url.partition("#")[0].partition("?")[0].lower().endswith(_MEDIA_FILES):
                self.media[url] = None
        return url

    def listing(self, text: str, language: str | None, *, continues: bool = False) -> None:
        block = visible(text).lstrip("\n").rstrip()
        if continues and self.code:
            self.code[-1] += f"\n{block}"
        elif block:
            self.text.append(PARAGRAPH + CODE + PARAGRAPH)
            self.code.append(block)
        label = f' class="language-{language}"' if language else ""
        self.html.append(f"<pre><code{label}>{escape(text, quote=False)}</code></pre>")

    def formula(self, text: str, *, is_block: bool) -> None:
        self.text += [PARAGRAPH * is_block, text, PARAGRAPH * is_block]
        self.html.append(f"<code>{escape(text)}</code>")

    def picture(self, picture: Picture, attributes: Attributes, node: LexborNode) -> None:
        """Of a picture and its twin, such as a placeholder or a copy in <noscript>, the larger is kept."""
        last, self._last = self._last, None
        is_twin = last is not None and self._is_twin(last, picture, node)
        if last and is_twin:
            if _worth(picture, node) <= _worth(last.picture, last.node):
                return
            self.html[last.html_at] = ""
            if last.is_new:
                del self.media[last.picture.url]
        if not is_twin:
            self._last = _Written(
                picture, node, picture.url not in self.media, len(self.html), len(self.text)
            )
        self.media[picture.url] = None
        self.html.append(self.image_tag(picture, attributes))

    def image_tag(self, picture: Picture, attributes: Attributes) -> str:
        srcset = ", ".join(" ".join(size).strip() for size in picture.srcset)
        sizes = f' srcset="{escape(srcset)}"' if srcset else ""
        return f'<img src="{escape(picture.url)}"{sizes}{self.attributes("img", attributes)}>'

    def media_source(self, attributes: Attributes) -> None:
        if url := self._medium(image_source(attributes)):
            self.html.append(f'<source src="{escape(url)}">')

    def embed(self, attributes: Attributes) -> bool:
        """A frame could run scripts, so a link takes its place."""
        if url := self._medium(image_source(attributes) or attributes.get("data")):
            self.html.append(f'<a class="embed" href="{escape(url)}">{escape(url)}</a>')
        return bool(url)

    def _medium(self, href: str | None) -> str | None:
        if url := href and web_url(href, self.base):
            self.media[url] = None
        return url

    def _is_twin(self, last: _Written, picture: Picture, node: LexborNode) -> bool:
        noscript = _noscript_around(node)
        is_pair = (noscript is None) != (_noscript_around(last.node) is None) or last.node.tag != node.tag
        if not is_pair or without_marks("".join(self.text[last.text_at :])):
            return False
        follows = (
            noscript is not None and noscript.prev is not None and noscript.prev.mem_id == last.node.mem_id
        )
        return follows or are_sizes_of_one(last.picture.url, picture.url)


def _noscript_around(node: LexborNode) -> LexborNode | None:
    parent = node.parent
    if parent is not None and parent.tag in ("picture", "a"):
        parent = parent.parent
    return parent if parent is not None and parent.tag == "noscript" else None


def _worth(picture: Picture, node: LexborNode) -> tuple[bool, float, bool]:
    is_real = not picture.may_be_placeholder or _noscript_around(node) is not None
    return is_real, max((size.rank[0] for size in picture.srcset), default=0), node.tag == "img"
