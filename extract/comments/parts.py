"""Telling apart the text, the author and the date inside one comment."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import islice

from selectolax.lexbor import LexborNode

from ...core.text import one_line
from ..html.class_names import lineage
from ..html.render import UNSEEN, render
from ..rules.apply import value_of, visible_text
from ..rules.model import LEARNED, CommentRule, FieldRule
from .bylines import (
    LONGEST_BYLINE,
    bare_name,
    could_be_name,
    is_sentence,
    name_in_line,
    tells_time,
    without_remains,
)
from .conventions import Role
from .survey import ABOUT, DEEPEST, Line, Survey, line_around, outer_lines, role_of, text_of

_DATE_ATTRIBUTES = ("datetime", "content", "data-date", "data-time", "data-timestamp", "title")
_EMPHASIS = "b, strong, cite, h3, h4, h5, h6, a:not([href*='#'])"


@dataclass(frozen=True, slots=True)
class Parts:
    text: str
    author: str | None
    dates: tuple[str, ...]  # texts that may hold the date, best first
    is_dated: bool  # even if only as "3 days ago"
    is_blank: bool
    references: tuple[str, ...]  # anchors that it links to
    is_stood_in: bool = False  # a curator's rule left a part empty, and a fallback rule filled it


def parts_of(
    root: LexborNode, replies: Collection[int], rule: CommentRule | None, base: str, language: str | None
) -> Parts:
    """`replies` has the `mem_id` of every comment on the page; those inside `root` are skipped."""
    reader = _Reader(root, replies, rule, language)
    dates = reader.picked(rule and rule.published, " ") or reader.dates()
    author = next(iter(reader.picked(rule and rule.author)), None) or reader.author()
    text, has_media = reader.text(base)
    is_dated = any(tells_time(each, language) for each in dates)
    is_blank = not (text or has_media)
    parts = Parts(text, author, tuple(dates), is_dated, is_blank, tuple(reader.seen.references))
    if rule and rule.origin != LEARNED and not (text and author and is_dated):
        return _filled(parts, parts_of(root, replies, rule.weaker, base, language))
    return parts


def _filled(own: Parts, weaker: Parts) -> Parts:
    parts = replace(own, author=own.author or weaker.author)
    if weaker.is_dated and not own.is_dated:
        parts = replace(parts, dates=own.dates + weaker.dates, is_dated=True)
    if not own.text and not weaker.is_blank:
        parts = replace(parts, text=weaker.text, is_blank=False)
    return replace(parts, is_stood_in=parts != own)


class _Reader:
    """Removes the byline from a comment piece by piece, so `text` must be called last."""

    def __init__(
        self, root: LexborNode, replies: Collection[int], rule: CommentRule | None, language: str | None
    ) -> None:
        self.root, self.replies, self.language = root, replies, language
        self.seen = Survey(root, replies)
        self.left_out = self.seen.controls
        for select in rule.remove if rule else ():
            self.left_out.update(node.mem_id for node in root.css(select))
        stated = list(islice(self.own(rule.text), 1)) if rule and rule.text else []
        self.texts = stated or self.seen.texts
        # In most themes the text has an element of its own, with no part of the byline in it.
        self.is_beside_text = bool(self.texts) and not stated and not self.seen.has_byline_in_text
        self.bylines: set[int] = set()  # what shares a line with the name or the date

    def own(self, selector: str) -> Iterator[LexborNode]:
        """The selector's matches in this comment, leaving out those in its replies."""
        top = self.root.mem_id
        for node in self.root.css(selector):
            owners = (above.mem_id for above in lineage(node))
            if next(key for key in owners if key == top or key in self.replies) == top:
                yield node

    def picked(self, field: FieldRule | None, separator: str = "") -> list[str]:
        for node in self.own(field.select) if field else ():
            if field and (value := value_of(node, field, separator)):
                if not field.attribute:
                    self.take_out(node)
                return [value]
        return []

    def take_out(self, node: LexborNode) -> None:
        self.left_out.add(node.mem_id)
        if self.is_beside_text:
            return
        line = line_around(node, self.root)
        if len(text_of(line)) <= LONGEST_BYLINE:
            self.bylines.update(each.mem_id for each in line)

    def short(self, *roles: Role) -> Iterator[tuple[LexborNode, str]]:
        for role in roles:
            for node in self.seen.parts[role]:
                if len(text := one_line(node.text(separator=" "))) <= LONGEST_BYLINE:
                    yield node, text

    def dates(self) -> list[str]:
        stated: list[str] = []
        shown: list[str] = []
        for node, text in self.short(Role.DATE):
            stated += filter(None, map(node.attributes.get, _DATE_ATTRIBUTES))
            shown.append(text)
            self.take_out(node)
        if any(tells_time(text, self.language) for text in stated + shown):
            return stated + shown
        for _, text in self.short(Role.BYLINE, Role.AUTHOR):
            if tells_time(text, self.language):
                return [text]
        for line in self.unnamed_lines():
            if tells_time(text := text_of(line), self.language) and not is_sentence(text):
                self.bylines.update(node.mem_id for node in line)
                return [text]
        return []

    def author(self) -> str | None:
        for node, _ in self.short(Role.NAME):
            if name := bare_name(node.attributes.get("content") or _without_badge(node)):
                self.take_out(node)
                return name
        for node, text in self.short(Role.AUTHOR):
            if text and (name := self.name_in([node])):
                self.take_out(node)
                return name
        names = (self.name_in([node]) for node, text in self.short(Role.BYLINE) if text)
        return next(filter(None, names), None) or self.unnamed_author()

    def unnamed_author(self) -> str | None:
        """An author that no class marks: from the line that has the date, or else from a short first line."""
        rest = []
        for line in self.unnamed_lines():
            if not any(node.mem_id in self.bylines for node in line):
                rest.append(line)
            elif name := self.name_in(line):
                return name
        if not rest or (len(rest) == 1 and not self.texts):
            return None
        text = text_of(rest[0])
        if len(text) < 50 and (name := self.name_in(rest[0])) and _stands_out(rest[0], text, name):
            self.bylines.update(node.mem_id for node in rest[0])
            return name
        return None

    def unnamed_lines(self) -> list[Line]:
        """The first and last lines outside the comment's text, where an unmarked byline may be."""
        whole = len(self.root.text(strip=True))
        texts = {node.mem_id for node in self.texts if len(node.text(strip=True)) + 5 < whole}
        return outer_lines(self.root, self.left_out | texts)

    def name_in(self, line: Line) -> str | None:
        for inner in (inner for node in line if node.is_element_node for inner in node.css(_EMPHASIS)):
            text = visible_text(inner)
            is_likely = inner.mem_id not in self.left_out and could_be_name(text, self.language)
            if is_likely and (name := bare_name(text)):
                return name
        return name_in_line(" ".join(piece for node in line for piece in self.pieces(node)), self.language)

    def pieces(self, node: LexborNode, depth: int = 0) -> Iterator[str]:
        """The node's texts, with "|" around each element and in place of a date or a control."""
        if (text := node.text_content) is not None:
            yield text
            return
        yield "|"
        is_other = node.mem_id in self.left_out or node.tag in UNSEEN or depth > DEEPEST
        if not is_other and role_of(node) is not Role.DATE:
            for inner in node.iter(include_text=True):
                yield from self.pieces(inner, depth + 1)
            yield "|"

    def text(self, base: str) -> tuple[str, bool]:
        """The comment's text, and whether it has a picture."""
        if self.is_beside_text and len(self.texts) == 1:
            content = render(self.texts[0], base, self.left_out | self.bylines)
            if content:
                return without_remains(content.text), bool(content.media)
        parts = self.seen.parts
        named = [node for role in sorted(ABOUT) for node in parts[role]]
        labels = {node.mem_id for node in named} - {node.mem_id for node in self.texts}
        taken = self.left_out | self.bylines
        # The renderer skips inner elements that are named after comments, so each is rendered on its own.
        boxes = [self.root, *parts[Role.TEXT], *parts[Role.BOX]]
        # An element with a byline's name, such as "comment-details", may hold the text too.
        wrappers = [node for node in named if node.css_first("p, div") is not None]
        attempts = (self.texts, taken), (boxes, taken), (wrappers, taken), (boxes, self.left_out)
        for holders, passed in attempts:
            contents = [render(node, base, passed | labels) for node in holders if node.mem_id not in passed]
            best = max(contents, key=lambda content: len(content.text), default=None)
            if best is not None and (best.text or (best.media and holders is self.texts)):
                return without_remains(best.text), bool(best.media)
        return "", False


def _without_badge(node: LexborNode) -> str:
    """The name without a label that follows it, such as "Author"."""
    first, *others = [inner for inner in node.iter(include_text=True) if inner.text().strip()] or [node]
    has_badge = bool(others) and others[-1].tag == "span" and "class" in others[-1].attributes
    return first.text() if has_badge and first.tag in ("a", "-text") else visible_text(node)


def _stands_out(line: Line, text: str, name: str) -> bool:
    """Whether a first line is a name, and not the comment's own "Thanks!"."""
    parent = line[0].parent
    is_prose = parent is not None and parent.tag == "p" and not any(node.is_element_node for node in line)
    return not is_prose or (text != name and text.endswith((":", "：", "...", "…")))
