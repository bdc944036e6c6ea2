"""UzunExt: cutting elements out of a page's bytes by their literal opening tag, with no tree.

The method is Erdinç Uzun's. His hints are never rechecked, so here they make only a guess, which is
then checked against the markup. The answer is the parser's, or there is none.
"""

import re
from functools import lru_cache

from selectolax.lexbor import LexborHTMLParser

from .nesting import REST_OF_TAG, SELF_CONTAINED, is_one_element, open_elements

Span = tuple[int, int]

_OF_ONE_TAG = re.compile(r"""([a-z][a-z0-9]*)(?:[.#]([\w-]+))*""", re.ASCII)
_BODY_TAG = re.compile(
    f"<body(?={REST_OF_TAG})".encode() + rb'(?: (?!class[= ])[a-z-]+="[^"]*"){0,200} class="([\w -]*)"'
)
# Other references could spell a class name.
_REFERENCE = re.compile(rb"&(?!amp;|quot;|lt;|gt;)")


class Slicer:
    """Finds what one selector matches on the pages of one site, and learns from each."""

    def __init__(self, selector: str, name: bytes, mark: bytes) -> None:
        self._selector, self._mark = selector, mark
        self._opening, self._closing = b"<" + name, b"</" + name + b">"
        # Looking ahead, a tag that a script leaves unfinished cannot swallow the next.
        self._tags = re.compile(self._opening + rf"(?=({REST_OF_TAG})|[\s/])".encode())
        self._literal = b""
        self._start = 0  # the earliest that the literal has stood
        self._closings: int | None = None  # the number of end tags in every slice so far, if it is one number
        self._repeats = False

    @classmethod
    def for_selector(cls, selector: str) -> "Slicer | None":
        """None unless the selector is a tag name with any classes and id, which an opening tag settles."""
        match = _OF_ONE_TAG.fullmatch(selector)
        # A stray </p> makes a paragraph that has no opening tag.
        if not match or match[1].encode() not in SELF_CONTAINED or selector == "p":
            return None
        return cls(selector, match[1].encode(), (match[2] or "").lower().encode())

    def slices(self, source: bytes) -> list[bytes] | None:
        """The markup of each match, which parses alone as it does in the page. None leaves it to a parser."""
        page = source.lower()
        # Even a late <frameset> can take the place of the body.
        if b"<frameset" in page or (openings := self._openings(source, page)) is None:
            return None
        starts, spans = [start for start, _ in openings], self.guess(source)
        if [start for start, _ in spans] != starts or not _are_elements(page, spans):
            counted = [(start, self._counted_end(page, start)) for start in starts]
            if counted == spans or not _are_elements(page, spans := counted):
                return None
        if spans:
            self._learn(source[slice(*openings[0])], spans, page)
        return [source[start:end] for start, end in spans]

    def guess(self, source: bytes) -> list[Span]:
        """What the hints alone say, unchecked."""
        spans: list[Span] = []
        start = source.find(self._literal, self._start) if self._literal else -1
        while start >= 0:
            end = self._hinted_end(source, start) if self._closings else self._counted_end(source, start)
            spans.append((start, end))
            start = source.find(self._literal, end) if self._repeats else -1
        return spans

    def _hinted_end(self, page: bytes, end: int) -> int:
        for _ in range(self._closings or 0):
            end = self._next_end(page, end)
        return end

    def _counted_end(self, page: bytes, start: int) -> int:
        """Go from end tag to end tag until they are as many as the opening tags."""
        depth = 0
        while start < len(page):
            end = self._next_end(page, start)
            if (depth := depth + page.count(self._opening, start, end) - 1) <= 0:
                return end
            start = end
        return start

    def _next_end(self, page: bytes, start: int) -> int:
        at = page.find(self._closing, start)
        return at + len(self._closing) if at >= 0 else len(page)

    def _openings(self, source: bytes, page: bytes) -> list[Span] | None:
        """Everything that looks like a matching tag, however it is spelled and wherever it stands."""
        found = []
        for tag in self._tags.finditer(page):
            if (rest := tag[1]) is None:
                return None
            if self._mark in rest or (b"&" in rest and _REFERENCE.search(rest)):
                verdict = _matches(source[tag.start() : tag.end(1)], self._selector)
                if verdict is None:
                    return None
                found += [(tag.start(), tag.end(1))] * verdict
        return found

    def _learn(self, literal: bytes, spans: list[Span], page: bytes) -> None:
        counts = {page.count(self._closing, start, end) for start, end in spans}
        if self._literal:
            counts.add(self._closings or 0)
        self._closings = counts.pop() if len(counts) == 1 else None
        self._start = min(spans[0][0], self._start) if self._literal else spans[0][0]
        self._repeats |= len(spans) > 1
        self._literal = literal


def body_classes(source: bytes) -> tuple[set[str], int]:
    """The classes in what looks like the `<body>` tag, and its place, for `is_first_body_tag` to confirm."""
    tag = _BODY_TAG.search(source)
    return (set(tag[1].decode().split()), tag.start()) if tag else (set(), 0)


def is_first_body_tag(source: bytes, start: int) -> bool:
    """Whether the parser meets a tag here, and no other `<body>` before it."""
    before = source[:start].lower()
    return b"<body" not in before and open_elements(before, 0, start, []) is not None


def _are_elements(page: bytes, spans: list[Span]) -> bool:
    around, done = [], 0
    for start, end in spans:
        around = open_elements(page, done, start, around) if done <= start else None
        if around is None or not is_one_element(page, start, end, around):
            return False
        done = end
    return True


@lru_cache(maxsize=256)
def _matches(tag: bytes, selector: str) -> bool | None:
    """None if it depends on the doctype: without one, class names and ids match in any case."""
    if LexborHTMLParser(tag).css_first(selector) is None:
        return False
    return True if LexborHTMLParser(b"<!doctype html>" + tag).css_first(selector) is not None else None
