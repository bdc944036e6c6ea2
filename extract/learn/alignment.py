"""Aligning a feed entry with its page: which pieces of the page are the entry, and what the others are."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ...core.models.blogs import FeedEntry
from ..html.class_names import heads_comments, names_comments, names_of, names_surroundings
from ..html.document import Document
from ..html.render import UNSEEN, image_source, readable
from ..metadata.dates import parse_date, same_day
from ..metadata.language import declared_language
from ..words import letters, words

_SHINGLE = 3
_IMAGE_WEIGHT = 3
_ENOUGH_PROSE = 40
_APART = frozenset(["nav", "footer", "aside", "form"])
_CUT_SHORT = re.compile(r"(…|\.\.\.)\W*(\w+\W+){0,2}\w*\W*$|(?i:read more|continue reading)")
_DIGITS = re.compile(r"\d+")


@dataclass(slots=True)
class Piece:
    """A text node, a code block or an image."""

    text: str
    words: list[str]
    linked: bool
    matched: int = 0  # how much of its weight is also in the entry
    kind: str = "own"  # or template, field, title, or apart (comments and sidebars)

    @property
    def weight(self) -> int:
        return len(self.words) or _IMAGE_WEIGHT


@dataclass(slots=True)
class Span:
    """An element, as the run of pieces inside it."""

    node: LexborNode
    start: int
    end: int = 0


class Tally(NamedTuple):
    matched: int  # in the entry
    own: int  # not in the entry, yet seen on this page alone
    linked: int  # the same, but the text of links
    other: int  # template, fields, comments
    title: int


@dataclass
class Sample:
    entry: FeedEntry
    document: Document
    language: str | None
    pieces: list[Piece]
    spans: dict[int, Span]  # by mem_id, in page order
    entry_weight: int = 0
    cut_short: bool = False
    sums: list[list[int]] = field(default_factory=list)

    def tally(self, start: int, end: int) -> Tally:
        return Tally(*[sums[end] - sums[start] for sums in self.sums])

    def weight_of(self, span: Span) -> int:
        return sum(piece.weight for piece in self.pieces[span.start : span.end])

    def inside(self, span: Span) -> Tally:
        return self.tally(span.start, span.end)

    @cached_property
    def short_elements(self) -> list[tuple[LexborNode, str]]:
        """Each element that holds at most about a line of text, with its letters."""
        return [
            (span.node, "".join(word for piece in self.pieces[span.start : span.end] for word in piece.words))
            for span in self.spans.values()
            if 0 < span.end - span.start <= 12 and span.node.tag != "pre" and self.weight_of(span) <= 90
        ]


def align(pairs: Sequence[tuple[FeedEntry, Document]]) -> list[Sample]:
    """Classify each page's pieces. Running sums then give any element's tally in constant time."""
    samples = [Sample(entry, doc, declared_language(doc.tree), *outline(doc.tree)) for entry, doc in pairs]
    seen = Counter(text for sample in samples for text in {_pattern(piece) for piece in sample.pieces})
    repeated = {text for text, count in seen.items() if count >= max(2, 0.4 * len(samples))}
    for sample in samples:
        _match_entry(sample)
        _mark_apart(sample)
        _mark_fields(sample, repeated)
        for piece in sample.pieces[_end_of_post(sample) :]:
            piece.kind = "apart" if piece.kind == "own" else piece.kind
        columns = zip(*map(_tally_of, sample.pieces), strict=True) if sample.pieces else [()] * 5
        sample.sums = [list(accumulate(column, initial=0)) for column in columns]
    return samples


def outline(tree: LexborHTMLParser) -> tuple[list[Piece], dict[int, Span]]:
    pieces: list[Piece] = []
    spans: dict[int, Span] = {}
    waiting: list[tuple[LexborNode | Span, bool]] = [(tree.body, False)] if tree.body else []
    while waiting:
        node, linked = waiting.pop()
        if isinstance(node, Span):
            node.end = len(pieces)
        elif (tag := node.tag) == "-text":
            if found := words(text := readable(node.text())):
                pieces.append(Piece(text, found, linked))
        elif tag not in UNSEEN and tag != "iframe":
            spans[node.mem_id] = span = Span(node, len(pieces))
            waiting.append((span, linked))
            if tag == "img":
                file_name = image_source(node.attributes).partition("?")[0].split("/")[-1]
                pieces.append(Piece(file_name, [], False))
            elif tag == "pre":
                pieces.append(Piece(text := node.text(), words(text), False))
            else:
                inner = list(node.iter(include_text=True, skip_empty=True))
                waiting += [(child, linked or tag == "a") for child in reversed(inner)]
    return pieces, spans


def shingles(tokens: list[str], size: int = _SHINGLE) -> list[tuple[str, ...]]:
    return list(zip(*(tokens[offset:] for offset in range(size)), strict=False))


def is_cut_short(text: str) -> bool:
    return bool(_CUT_SHORT.search(text[-200:]))


def _pattern(piece: Piece) -> str:
    return _DIGITS.sub("0", " ".join(piece.words)) if piece.words else piece.text


def _match_entry(sample: Sample) -> None:
    tree = LexborHTMLParser(sample.entry.html or "")
    wanted, _ = outline(tree)
    tokens = [word for piece in wanted for word in piece.words]
    images = {piece.text for piece in wanted if piece.text and not piece.words}
    sample.entry_weight = sum(piece.weight for piece in wanted)
    sample.cut_short = is_cut_short(tree.body.text() if tree.body else "")
    size = min(_SHINGLE, len(tokens))
    known = set(shingles(tokens, size))
    on_page = [word for piece in sample.pieces for word in piece.words]
    covered = bytearray(len(on_page))
    for at, shingle in enumerate(shingles(on_page, size)):
        if shingle in known:
            covered[at : at + size] = b"\1" * size
    at = 0
    for piece in sample.pieces:
        count = covered.count(1, at, at := at + len(piece.words))
        if not piece.words:
            piece.matched = _IMAGE_WEIGHT * (piece.text in images)
        elif count * 2 >= len(piece.words) or count >= min(12, len(tokens)):
            piece.matched = count


def _mark_apart(sample: Sample) -> None:
    """Mark elements named as comments, sidebars or the like, unless they hold the entry or its title."""
    matched = list(accumulate((piece.matched for piece in sample.pieces), initial=0))
    title = words(sample.entry.title or "")
    titles = list(accumulate((p.words == title and not p.linked for p in sample.pieces), initial=0))
    done = 0
    for span in sample.spans.values():
        if span.start < done or span.start == span.end or (tag := span.node.tag) == "body":
            continue
        names = names_of(span.node)
        if _opens_comments(span, sample) and (parent := span.node.parent) is not None:
            for piece in sample.pieces[span.start : sample.spans[parent.mem_id].end]:
                piece.kind = "apart"
        if "footnote" in names:
            continue
        if tag in _APART or names_comments(names) or names_surroundings(names):
            holds_entry = matched[span.end] - matched[span.start] > matched[-1] / 2
            is_wrapper = not names_comments(names) and titles[span.end] > titles[span.start]
            if not holds_entry and not is_wrapper:
                done = span.end
                for piece in sample.pieces[span.start : span.end]:
                    piece.kind = "apart"


def _opens_comments(span: Span, sample: Sample) -> bool:
    if span.node.tag not in ("h1", "h2", "h3", "h4"):
        return False
    pieces = sample.pieces[span.start : span.end]
    return not any(piece.matched for piece in pieces) and heads_comments(span.node.text())


def _mark_fields(sample: Sample, repeated: set[str]) -> None:
    entry = sample.entry
    title = words(entry.title or "")
    values = {letters(value) for value in (entry.author, *entry.tags) if value}
    for piece in sample.pieces:
        if title and piece.words == title:
            piece.kind = "title"
        elif _pattern(piece) in repeated:
            piece.kind = "template"
        elif len(piece.words) < 16 and ("".join(piece.words) in values or _gives_date(piece, sample)):
            piece.kind = "field"


def _end_of_post(sample: Sample) -> int:
    """The index of the piece at which the post ends: after its `<article>`, or at its closing dateline."""
    pieces = sample.pieces
    at = max(range(len(pieces)), key=lambda at: pieces[at].matched * (pieces[at].kind == "own"), default=0)
    if pieces and not pieces[at].matched:
        at = next((at for at, piece in enumerate(pieces) if piece.kind == "title" and not piece.linked), -1)
    if not pieces or at < 0:
        return len(pieces)
    articles = (sample.spans.get(node.mem_id) for node in sample.document.tree.css("article"))
    end = next((span.end for span in articles if span and span.start <= at < span.end), len(pieces))
    # A dateline ends the post only after enough prose, since it may stand between a summary and the body.
    prose = _ENOUGH_PROSE if sample.cut_short and pieces[at].matched else 0
    for later in range(at + 1, end):
        piece = pieces[later]
        is_dateline = piece.kind == "field" and pieces[later - 1].kind != "own" and _gives_date(piece, sample)
        if is_dateline and prose >= _ENOUGH_PROSE:
            return later
        prose += piece.weight * (piece.kind == "own")
    return end if prose >= _ENOUGH_PROSE else len(pieces)


def _gives_date(piece: Piece, sample: Sample) -> bool:
    if not (sample.entry.published and piece.words and _DIGITS.search(piece.text)):
        return False
    found = parse_date(piece.text, None, sample.language)
    return found is not None and same_day(found, sample.entry.published)


def _tally_of(piece: Piece) -> tuple[int, int, int, int, int]:
    if piece.kind == "title":
        return 0, 0, 0, 0, piece.weight
    rest = piece.weight - piece.matched
    if piece.kind != "own":
        return piece.matched, 0, 0, rest, 0
    return (piece.matched, 0, rest, 0, 0) if piece.linked else (piece.matched, rest, 0, 0, 0)
