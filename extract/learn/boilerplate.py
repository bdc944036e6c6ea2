"""Learning what a template puts inside the element that holds the body: heading, byline, tags, buttons."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from selectolax.lexbor import LexborNode

from ..html.selectors import Costed, own_selectors, place_of
from ..rules.model import BodyRule
from .alignment import Sample, Span

_DEEPEST = 3
_LONGEST_PREAMBLE = 60
_WRAPPERS = frozenset(["div", "section", "article", "main", "header", "footer", "td", "span", "font"])
# A subheading that recurs, such as "Introduction", is the author's and not boilerplate.
_SUBHEADINGS = frozenset(["h2", "h3", "h4", "h5", "h6"])


@dataclass(slots=True)
class _Body:
    sample: Sample
    span: Span
    start: int  # the first piece that is the author's
    end: int  # the piece after the author's last

    def spans(self, selector: str) -> list[Span]:
        found = (self.sample.spans.get(node.mem_id) for node in self.span.node.css(selector))
        return [span for span in found if span and span is not self.span]

    def is_outside(self, span: Span) -> bool:
        return span.end <= self.start or span.start >= self.end

    def words_in(self, start: int, end: int) -> set[int]:
        return {at for at in range(start, end) if self.sample.pieces[at].words}


def with_boilerplate(selector: str, samples: Sequence[Sample], whole: bool) -> BodyRule:
    bodies = []
    for sample in samples:
        if (node := sample.document.tree.css_first(selector)) is not None:
            bodies.append(_locate_writing(sample, sample.spans[node.mem_id], whole))
    left = [b.words_in(b.span.start, b.start) | b.words_in(b.end, b.span.end) for b in bodies]
    candidates: Costed = {}
    for body in bodies:
        for node in _outer_elements(body, body.span.node, 1):
            candidates |= _selectors(node, body, selector)
    usable = {name: cost for name, cost in candidates.items() if _is_boilerplate(name, cost, bodies)}
    remove = _cover(usable, bodies, left)
    edges = [name for name in sorted(usable, key=usable.__getitem__) if ":nth" not in name]
    start, end = (_edge(edges, bodies, left, before) for before in (True, False))
    return BodyRule(selector, remove, start, end)


def _locate_writing(sample: Sample, span: Span, whole: bool) -> _Body:
    pieces = sample.pieces
    inside = range(span.start, span.end)
    matched = [at for at in inside if pieces[at].matched and pieces[at].kind != "title"]
    sure = [at for at in matched if pieces[at].kind == "own"] or matched
    own = [at for at in inside if pieces[at].kind == "own" and pieces[at].words and not pieces[at].linked]
    if not sure and not own:
        return _Body(sample, span, span.start, span.end)
    start = sure[0] if sure else own[0]
    # After this much prose, the match is a hand-written summary, and does not mark the start of the text.
    if sample.tally(span.start, start).own > _LONGEST_PREAMBLE:
        start = own[0]
    end = sure[-1] if whole and sure else max(sure[-1:] + own[-1:])
    while not sure and start > span.start and pieces[start - 1].kind == "own":
        start -= 1
    while start - 1 in matched:
        start -= 1
    while end + 1 in matched:
        end += 1
    return _Body(sample, span, start, end + 1)


def _outer_elements(body: _Body, parent: LexborNode, depth: int) -> Iterator[LexborNode]:
    """Elements with words that lie before or after the author's text, or that are mostly template."""
    for node in parent.iter():
        span = body.sample.spans.get(node.mem_id)
        if span is None or not body.words_in(span.start, span.end):
            continue
        if body.is_outside(span) or _is_template(body, span):
            yield node
        elif depth < _DEEPEST and node.tag in _WRAPPERS and (span.start < body.start or span.end > body.end):
            yield from _outer_elements(body, node, depth + 1)


def _is_template(body: _Body, span: Span) -> bool:
    tally = body.sample.inside(span)
    if span.node.tag in _SUBHEADINGS and not tally.title:
        return False
    is_at_an_end = span.start - body.span.start < 20 or body.span.end - span.end < 20
    return is_at_an_end and tally.matched <= 3 and tally.other + tally.title > 2 * (tally.own + tally.matched)


def _selectors(node: LexborNode, body: _Body, container: str) -> Costed:
    found = {name: cost for name, cost in own_selectors(node).items() if not name.startswith("a[")}
    parent, tag = node.parent, node.tag or ""
    if parent is None or not tag.isalnum():
        return found
    anchors = [container] if parent.mem_id == body.span.node.mem_id else list(own_selectors(parent))[:1]
    span = body.sample.spans[node.mem_id]
    labels = [p.text for p in body.sample.pieces[span.start : span.end] if p.kind == "template" and p.words]
    for anchor in anchors:
        if tag in ("header", "footer", "nav", "time", "form"):
            found[f"{anchor} > {tag}"] = 2
        for label in labels[:2]:
            phrase = max(re.split(r"[\d\"\\\n\r\t\f]", label), key=len).strip()[:40]
            if len(phrase) > 3 and phrase in node.text(deep=False):
                found[f'{anchor} > {tag}:lexbor-contains("{phrase}")'] = 5
        if span.start < body.start:
            found[f"{anchor} > {tag}:nth-of-type({place_of(node)})"] = 6
        else:
            found[f"{anchor} > {tag}:nth-last-of-type({place_of(node, 'next')})"] = 6
    return found


def _is_boilerplate(selector: str, cost: float, bodies: Sequence[_Body]) -> bool:
    """Whether a selector's matches recur, never hold the author's text, and are mostly template."""
    pages = own = other = 0
    for body in bodies:
        spans = [span for span in body.spans(selector) if span.start < span.end]
        if not all(body.is_outside(span) or _is_template(body, span) for span in spans):
            return False
        pages += bool(spans)
        for span in spans:
            tally = body.sample.inside(span)
            is_preamble = span.end <= body.start and cost < 5 and span.node.css_first("img") is None
            own += 0 if is_preamble else tally.own + tally.linked / (2 if cost < 5 else 1)
            other += tally.other + tally.title + is_preamble
    needed = len(bodies) * (0.8 if cost >= 5 or selector[:2] in _SUBHEADINGS else 0.3)
    return pages >= max(needed, min(2, len(bodies))) and other > own / 2


def _cover(usable: Costed, bodies: Sequence[_Body], left: list[set[int]]) -> tuple[str, ...]:
    """The cheapest selectors that together remove all boilerplate. What they remove is taken from `left`."""
    chosen = []
    taken: list[set[int]] = [set() for _ in bodies]
    for selector in sorted(usable, key=usable.__getitem__):
        covered = [
            {at for span in body.spans(selector) for at in body.words_in(span.start, span.end)}
            for body in bodies
        ]
        if any(new - old for new, old in zip(covered, taken, strict=True)):
            chosen.append(selector)
            for new, old, rest in zip(covered, taken, left, strict=True):
                old |= new
                rest -= new
    return tuple(chosen)


def _edge(selectors: list[str], bodies: Sequence[_Body], left: list[set[int]], before: bool) -> str | None:
    """A selector that marks where the author's text starts or ends, to cut off what no selector removes."""

    def gain(selector: str) -> int:
        total = 0
        for body, rest in zip(bodies, left, strict=True):
            if spans := body.spans(selector):
                if spans[0].end > body.start if before else spans[0].start < body.end:
                    return 0
                total += sum(at < spans[0].start if before else at >= spans[0].end for at in rest)
        return total

    best = max(selectors, key=gain, default=None)
    return best if best and gain(best) else None
