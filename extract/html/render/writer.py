"""The walk that writes a part of a page as text and as inert HTML."""

import re
from collections.abc import Callable, Collection
from html import escape

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ...requisites.scripts import json_object
from ..pictures import PICTURE_TAGS, Attributes, Picture, backgrounds, picture_of
from .characters import after_a_word, emoji_of, formula_of, unmasked
from .code import code_beside, code_of, continues_code, gutter_of, language_of
from .formulas import formula_text, tex
from .output import BREAKS, UNSEEN, WRITTEN, Output
from .plain_text import BR, LINE, NOTE_END, NOTE_START, PARAGRAPH, without_marks
from .traits import Trait, holds_own_text, is_among_words, is_notice, trait_of

_PASSED_OVER = UNSEEN - {"script", "svg", "button", "textarea"} | {None}
_ICON_WIDTH = re.compile(r"[1-4]?\d")
_DEEPEST = 200


class Writer(Output):
    def __init__(self, base: str, left_out: Collection[int]) -> None:
        super().__init__(base)
        self.left_out = left_out

    def inside(self, root: LexborNode) -> None:
        """The root was chosen by the caller, so it is written even if it is hidden."""
        own = root.attributes
        trait = trait_of(root, root.tag or "", own) if own else None
        if trait is Trait.MASKED:
            self.masked(root, own, 0)
            return
        self.children(root, 0)
        if trait is Trait.KEEPS_LINES or root.tag == "pre":
            self.keep_line_feeds(0, 0)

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
            elif (tag := node.tag) is None or tag in _PASSED_OVER:
                continue
            elif depth >= _DEEPEST:
                self.write(node.text(separator=" ") if tag not in UNSEEN else "")
            elif (own := node.attributes) and (trait := trait_of(node, tag, own)):
                _BY_TRAIT[trait](self, node, own, depth + 2)
            elif tag in _BY_TAG:
                _BY_TAG[tag](self, node, own, depth + 1)
            elif tag in WRITTEN:
                start_tag, end_tag, gap = WRITTEN[tag]
                add_html(f"{start_tag[:-1]}{self.attributes(tag, own)}>" if own else start_tag)
                add_text(gap)
                self.children(node, depth + 1)
                add_text(gap)
                add_html(end_tag)
            else:
                self.children(node, depth + 1)

    def element(self, node: LexborNode, own: Attributes, depth: int) -> None:
        """Write an element as its tag says, whatever its trait."""
        _BY_TAG.get(node.tag or "", Writer.ordinary)(self, node, own, depth)

    def ordinary(self, node: LexborNode, own: Attributes, depth: int) -> None:
        start_tag, end_tag, gap = WRITTEN.get(tag := node.tag or "", ("", "", ""))
        self.html.append(start_tag and f"{start_tag[:-1]}{self.attributes(tag, own)}>")
        self.text.append(gap)
        self.children(node, depth + 1)
        self.text.append(gap)
        self.html.append(end_tag)

    def html_only(self, node: LexborNode, own: Attributes, depth: int) -> str:
        """Write an element's HTML. Returns its text, which is not written."""
        start, blocks = len(self.text), len(self.code)
        self.ordinary(node, own, depth)
        code = self.code[blocks:]
        del self.code[blocks:]
        return " ".join([self.taken_from(start), *code])

    def line_break(self, node: LexborNode, own: Attributes, depth: int) -> None:
        self.text.append(BR)
        self.html.append("<br>")

    def line(self, node: LexborNode, own: Attributes, depth: int) -> None:
        is_inline = node.tag not in BREAKS and node.tag not in _BY_TAG
        self.text.append(LINE * is_inline)
        self.html.append("<div>" * is_inline)
        self.element(node, own, depth)
        self.text.append(LINE * is_inline)
        self.html.append("</div>" * is_inline)

    def keep_lines(self, node: LexborNode, own: Attributes, depth: int) -> None:
        start, html_start = len(self.text), len(self.html)
        self.element(node, own, depth)
        self.keep_line_feeds(start, html_start)

    def join_lines(self, node: LexborNode, own: Attributes, depth: int) -> None:
        start, html_start = len(self.text), len(self.html)
        self.element(node, own, depth)
        self.text.append(self.taken_from(start).replace("\n", " "))
        self.replace_line_feeds(html_start, " ")

    def note(self, node: LexborNode, own: Attributes, depth: int) -> None:
        self.html.append(" <small>(")
        self.text += [NOTE_START, without_marks(self.html_only(node, own, depth)), NOTE_END]
        self.html.append(")</small>")

    def footnote_mark(self, node: LexborNode, own: Attributes, depth: int) -> None:
        self.html_only(node, own, depth)
        mark = node.text(strip=True)
        self.text.append(mark if self.last_character() == "[" else f"[{mark}]")

    def raised_or_lowered(self, node: LexborNode, own: Attributes, depth: int) -> None:
        if not self.last_character().strip() or node.css_first("p, div, br, pre"):
            self.ordinary(node, own, depth)
            return
        text = without_marks(self.html_only(node, own, depth))
        self.text += [after_a_word(text, is_raised=node.tag == "sup"), " " * node.text()[-1:].isspace()]

    def masked(self, node: LexborNode, own: Attributes, depth: int) -> None:
        self.write(unmasked(own["data-cfemail"]) or node.text())

    def preformatted(self, node: LexborNode, own: Attributes, depth: int) -> None:
        text, inner = code_of(node)
        self.listing(text, language_of(node))
        for each in inner:
            if each.tag == "a":
                self.link(each.attributes.get("href") or "")
            elif not emoji_of(each.attributes):
                self.image(each, each.attributes, depth)

    def table(self, node: LexborNode, own: Attributes, depth: int) -> None:
        if not (gutter := gutter_of(node)):
            self.ordinary(node, own, depth)
            return
        if caption := node.css_first("caption"):
            self.children(caption, depth + 1)
        block = node.css("pre")[-1:]
        language = language_of(block[0]) if block else None
        self.listing(code_beside(gutter), language, continues=continues_code(gutter))

    def text_area(self, node: LexborNode, own: Attributes, depth: int) -> None:
        if holds_own_text(node):
            self.listing(node.text(), None)

    def math(self, node: LexborNode, own: Attributes, depth: int) -> None:
        self.html_only(node, own, depth)
        gap = PARAGRAPH * (own.get("display") == "block")
        self.text += [gap, formula_text(node), gap]

    def drawn_math(self, node: LexborNode, own: Attributes, depth: int) -> None:
        """MathJax draws a formula, and may add its MathML for screen readers or its TeX."""
        if math := node.css_first("math"):
            self.math(math, math.attributes, depth)
            return
        source = node.css_first("[data-latex]")
        text = tex(source.attributes["data-latex"] or "") if source else formula_text(node)
        self.formula(text, is_block=own.get("display") in ("true", "block"))

    def undrawn_math(self, node: LexborNode, own: Attributes, depth: int) -> None:
        """Substack leaves the element empty, for a script to draw the TeX in its attribute."""
        source = json_object((own.get("data-attrs") or "").encode()).get("persistentExpression")
        if isinstance(source, str) and source.replace("\n", "").isprintable() and not node.text(strip=True):
            self.formula(tex(source), is_block=True)
        else:
            self.element(node, own, depth)

    def script(self, node: LexborNode, own: Attributes, depth: int) -> None:
        kind = own.get("type") or ""
        if kind.startswith("math/mml") and (math := LexborHTMLParser(node.text()).css_first("math")):
            self.formula(formula_text(math), is_block=False)
        elif kind.startswith("math/"):
            self.formula(tex(node.text()), is_block="display" in kind)

    def image(self, node: LexborNode, own: Attributes, depth: int) -> None:
        if emoji := emoji_of(own):
            # Text that is pasted from Facebook has the character again, after its picture.
            is_repeated = node.next is not None and node.next.is_element_node and node.next.text() == emoji
            self.write("" if is_repeated else emoji)
            return
        picture = picture_of(node, own, self.base)
        if source := formula_of(own):
            self.text.append(tex(source))
            self.html.append(self.image_tag(picture, own) if picture else escape(source))
        elif picture:
            self.picture(picture, own, node)

    def background(self, node: LexborNode, own: Attributes, depth: int) -> None:
        for url in backgrounds(own, self.base) if node.tag not in PICTURE_TAGS else ():
            if not emoji_of({"src": url}):
                self.picture(Picture(url, may_be_placeholder=True), {}, node)
        self.element(node, own, depth)

    def drawing(self, node: LexborNode, own: Attributes, depth: int) -> None:
        """The pictures and labels of an SVG drawing."""
        for each in node.css("image, :is(text, foreignObject):not(text *, foreignObject *)"):
            attributes = each.attributes
            if each.tag == "image":
                self.image(each, {"src": attributes.get("href") or attributes.get("xlink:href")}, depth)
            elif own.get("aria-hidden") != "true" and not (each.tag == "text" and _is_fallback(each)):
                label = each.text(separator=" ")
                if any(map(str.isalnum, label)):  # others are ornaments
                    self.text.append(LINE)
                    self.write(f" {label} ")
                    self.text.append(LINE)

    def button(self, node: LexborNode, own: Attributes, depth: int) -> None:
        if is_among_words(node):
            self.children(node, depth + 1)
        else:
            self.control(node, own, depth)

    def control(self, node: LexborNode, own: Attributes, depth: int) -> None:
        for each in node.css("img"):
            attributes = each.attributes
            is_icon = (attributes.get("src") or "").endswith(".svg")
            is_icon = is_icon or _ICON_WIDTH.fullmatch(attributes.get("width") or "")
            if not (is_icon or each.mem_id in self.left_out):
                self.image(each, attributes, depth)

    def noscript(self, node: LexborNode, own: Attributes, depth: int) -> None:
        if not is_notice(node):
            self.children(node, depth + 1)

    def source(self, node: LexborNode, own: Attributes, depth: int) -> None:
        if node.parent is None or node.parent.tag != "picture":
            self.media_source(own)

    def frame(self, node: LexborNode, own: Attributes, depth: int) -> None:
        if not self.embed(own) and node.tag == "object" and (inner := node.css_first("embed")):
            self.embed(inner.attributes)


def _is_fallback(label: LexborNode) -> bool:
    """In a <switch>, only the first label that a browser can draw is shown."""
    return label.parent is not None and label.parent.tag == "switch" and label.prev is not None


_Handler = Callable[[Writer, LexborNode, Attributes, int], object]
_BY_TAG: dict[str, _Handler] = {
    "br": Writer.line_break,
    "table": Writer.table,
    "textarea": Writer.text_area,
    "math": Writer.math,
    "mjx-container": Writer.drawn_math,
    "script": Writer.script,
    "svg": Writer.drawing,
    "button": Writer.button,
    "noscript": Writer.noscript,
    "source": Writer.source,
    **dict.fromkeys(["pre", "xmp", "listing"], Writer.preformatted),
    **dict.fromkeys(["sup", "sub"], Writer.raised_or_lowered),
    # A reading stands above its word, and a player's own text is for browsers that cannot play.
    **dict.fromkeys(["rt", "rp", "rtc", "video", "audio"], Writer.html_only),
    **dict.fromkeys(PICTURE_TAGS, Writer.image),
    **dict.fromkeys(["iframe", "embed", "object", "amp-iframe"], Writer.frame),
}
_BY_TRAIT: dict[Trait, _Handler] = {
    Trait.UNSEEN: lambda *_: None,
    Trait.GUTTER: lambda *_: None,
    Trait.FORMULA: Writer.undrawn_math,
    Trait.MASKED: Writer.masked,
    Trait.CONTROL: Writer.control,
    Trait.BACKGROUND: Writer.background,
    Trait.FOOTNOTE_MARK: Writer.footnote_mark,
    Trait.NOTE: Writer.note,
    Trait.LINE: Writer.line,
    Trait.KEEPS_LINES: Writer.keep_lines,
    Trait.JOINS_LINES: Writer.join_lines,
}
