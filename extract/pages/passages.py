"""A page as a list of passages: the runs of text between the edges of block elements."""

import re
from dataclasses import dataclass, field, replace
from functools import cached_property

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ...core.text import one_line
from ..html.class_names import lineage, names_clutter, names_comments, names_of
from ..words import words

MAIN = "main, [role=main]"
_BLOCKS = (
    "p, h1, h2, h3, h4, h5, h6, blockquote, ul, ol, dl, table, figure, hr, details, section, article, aside, "
    "header, footer, main, address, center, form, nav, div, li, dt, dd, tr, caption, figcaption, summary, "
    "fieldset, pre"
)
_NOT_TEXT = (
    "script, style, template, svg, button, input, select, textarea, noscript, iframe, label, video, audio"
)
_DIALOGS = "dialog, [role=dialog], [role=alertdialog], [aria-modal=true]"
_LANDMARKS = "nav, aside, footer, [role=navigation], [role=complementary], [role=contentinfo]"
_HIDDEN = "[hidden], [style*='display:none'], [style*='display: none']"
_CONSENT = re.compile(r"consent|gdpr|cookie[-_]?(?:ba[nr]|law|noti)", re.IGNORECASE)
# A theme may call the wrapper of everything "has-sidebar", so no name counts against a block this large.
_LARGEST_SHARE = 0.4
_DEEPEST = 200


@dataclass(frozen=True, slots=True)
class Place:
    """Where in the page a passage stands."""

    blocks: tuple[LexborNode, ...]  # those around it, from <body> inwards
    in_content: bool = False  # in <main> or an <article>
    in_template: bool = False  # in a dialog, or in a menu, sidebar or footer outside the content
    in_clutter: bool = False  # hidden, or named as an advert, a byline, share buttons and the like
    in_comments: bool = False


@dataclass(eq=False)
class Passage:
    place: Place
    nodes: list[int] = field(default_factory=list)  # the `mem_id` of each of its leaves
    pieces: list[str] = field(default_factory=list)
    times: list[str] = field(default_factory=list)  # the `datetime` of each <time>
    linked: int = 0  # how many of its characters are in links

    @cached_property
    def text(self) -> str:
        return one_line("".join(self.pieces))

    @cached_property
    def words(self) -> list[str]:
        return words(self.text)

    @property
    def link_ratio(self) -> float:
        return min(self.linked / len(self.text), 1) if self.text else 0

    @property
    def block(self) -> LexborNode:
        return self.place.blocks[-1]

    def is_in(self, block: LexborNode) -> bool:
        return any(each.mem_id == block.mem_id for each in self.place.blocks)


def passages_of(tree: LexborHTMLParser) -> list[Passage]:
    """In the page's order. One with no text holds only pictures, controls and the like."""
    return _Reader(tree, tree.body).passages if tree.body else []


class _Reader:
    def __init__(self, tree: LexborHTMLParser, body: LexborNode) -> None:
        def ids(selector: str) -> set[int]:
            return {node.mem_id for node in tree.css(selector)}

        self._not_text, self._dialogs, self._landmarks = ids(_NOT_TEXT), ids(_DIALOGS), ids(_LANDMARKS)
        self._hidden, self._content = ids(_HIDDEN), ids(f"{MAIN}, article")
        self._blocks = ids(_BLOCKS) | self._dialogs | self._landmarks | self._content
        self._wrappers = {up.mem_id for node in tree.css(f"h1, {MAIN}")[:20] for up in lineage(node)}
        self._largest = _LARGEST_SHARE * (_length(body) - sum(map(_length, body.css("script, style"))))
        self.passages = [Passage(Place((body,)))]
        self._read(body, self.passages[0].place, depth=0, in_link=False)

    def _read(self, parent: LexborNode, place: Place, depth: int, *, in_link: bool) -> None:
        for node in parent.iter(include_text=True):
            key, passage = node.mem_id, self.passages[-1]
            if node.is_empty_text_node and not passage.nodes:
                continue
            if node.tag == "time":
                passage.times.append(node.attributes.get("datetime") or "")
            if key in self._not_text or node.first_child is None or depth > _DEEPEST:
                text = "" if key in self._not_text or node.is_comment_node else node.text()
                passage.nodes.append(key)
                passage.pieces.append(" " if node.tag in ("br", "hr") else text)
                passage.linked += len(text.strip()) if in_link else 0
            elif key in self._blocks:
                self._begin(inner := self._inside(node, place))
                self._read(node, inner, depth + 1, in_link=in_link)
                self._begin(place)
            else:
                passage.pieces.append(" " if node.tag in ("td", "th") else "")
                self._read(node, place, depth + 1, in_link=in_link or node.tag == "a")

    def _begin(self, place: Place) -> None:
        last = self.passages[-1]
        if last.nodes or last.times:
            self.passages.append(Passage(place))
        else:
            last.place = place

    def _inside(self, node: LexborNode, outer: Place) -> Place:
        key, names = node.mem_id, names_of(node)
        in_content = outer.in_content or key in self._content
        place = Place(
            (*outer.blocks, node), in_content, outer.in_template, outer.in_clutter, outer.in_comments
        )
        if key in self._wrappers or outer.in_template:
            return place
        if key in self._dialogs:
            return replace(place, in_template=True)
        if key in self._landmarks or _CONSENT.search(names):
            return replace(place, in_clutter=True, in_template=not in_content)
        if names_comments(names):
            return replace(place, in_comments=True)
        if key in self._hidden or (
            not outer.in_clutter and names_clutter(names) and _length(node) < self._largest
        ):
            return replace(place, in_clutter=True)
        return place


def _length(node: LexborNode) -> int:
    return len(node.text(strip=True))
