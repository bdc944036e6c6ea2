"""Part of a page as the text that a reader would copy, and as inert HTML. The tree is left as it is."""

from collections.abc import Collection
from dataclasses import dataclass

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ....core.text import one_line
from ..pictures import image_source
from .output import UNSEEN
from .plain_text import plain_text, readable
from .writer import Writer

__all__ = ["UNSEEN", "Content", "image_source", "readable", "render", "render_html", "text_line"]

# Without these, an element's text is its text nodes run together.
_CHANGES_TEXT = (
    "br, script, style, svg, button, img, math, mjx-container, rt, sup, sub, "
    "[data-cfemail], [hidden], [aria-hidden], a[href*='#']"
)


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
    writer = Writer(base, left_out)
    writer.inside(root)
    text = plain_text("".join(writer.text), writer.code)
    return Content(text, "".join(writer.html).strip(), tuple(writer.links), tuple(writer.media))


def render_html(html: str, base: str) -> Content:
    body = LexborHTMLParser(f"<body>{html}").body
    return render(body, base) if body else Content("", "", (), ())


def text_line(node: LexborNode, left_out: Collection[int] = (), separator: str = "") -> str:
    """The same text on one line, as for a title or a name. `separator` goes between its text nodes."""
    first = node.first_child
    is_one_text = first is not None and first.next is None and first.is_text_node
    if (is_one_text and "data-cfemail" not in node.attrs) or not (left_out or node.css_first(_CHANGES_TEXT)):
        return one_line(readable(node.text(separator=separator)))
    writer = Writer("", left_out)
    writer.inside(node)
    return one_line(plain_text(separator.join(filter(None, writer.text)), writer.code))
