"""Learning what the template puts inside a post's element, and what it puts after it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from selectolax.lexbor import LexborNode

from ..body.extent import followers, name_of
from ..body.template import has_trait, labels_in
from ..body.texts import has_sentence, lists_teasers, opens_comments, plain_words
from ..html.class_names import names_comments, names_of, names_surroundings
from ..html.selectors import Costed, own_selectors, place_of
from ..rules.model import TRAITS, BodyRule, TemplatePart
from ..words import words
from .alignment import Sample, Span

_DEEPEST = 3
_LONGEST_PREAMBLE = 60
_WRAPPERS = frozenset(["div", "section", "article", "main", "header", "footer", "td", "span", "font"])
# A subheading that recurs, such as "Introduction", is the author's and not boilerplate.
_SUBHEADINGS = frozenset(["h2", "h3", "h4", "h5", "h6"])
_BOXES = frozenset(["div", "section", "aside"])
_FOLLOWERS, _MOST_FOLLOWERS = 3, 6
_NEARLY_ALL = 0.8
_MOST_WORDS = 1000


@dataclass(slots=True)
class _Body:
    sample: Sample
    span: Span
    start: int  # the first piece that is the author's
    end: int  # the piece after the author's last
    is_in_feed: bool  # the whole post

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
    parts = {name: part for name in usable if (part := _inner_part(name, bodies, whole))}
    usable = {name: usable[name] for name in parts}
    remove = _cover(usable, bodies, left)
    edges = [name for name in sorted(usable, key=usable.__getitem__) if ":nth" not in name]
    start, end = (_edge(edges, bodies, left, before) for before in (True, False))
    template = tuple(parts[name] for name in dict.fromkeys((*remove, start, end)) if name)
    return BodyRule(selector, remove, start, end, template=template, followed_by=_followed_by(bodies))


def _described(selector: str, found: Sequence[tuple[Sample, LexborNode]]) -> TemplatePart:
    """What all these nodes have in common. One page cannot show which words are the template's."""
    labels = set.intersection(*(set(labels_in(node)) for _, node in found))
    entries = [sample.entry for sample, _ in found]
    values = {" ".join(words(each or "")) for e in entries for each in (e.title, e.author, *e.tags)} - {""}
    labels = {label for label in labels if not any(f" {value} " in f" {label} " for value in values)}
    if labels and len({id(sample) for sample, _ in found}) > 1:
        return TemplatePart(selector, says=max(sorted(labels), key=len))
    has = tuple(trait for trait in TRAITS if all(has_trait(node, trait) for _, node in found))
    longest = max(plain_words([node], _MOST_WORDS) for _, node in found)
    return TemplatePart(selector, has=has, words=None if "comments" in has else 2 * longest + 4)


def _inner_part(selector: str, bodies: Sequence[_Body], whole: bool) -> TemplatePart | None:
    """None if nothing but their name sets the selector's matches apart from the author's writing."""
    spans = [(body, span) for body in bodies for span in body.spans(selector) if span.start < span.end]
    part = _described(selector, [(body.sample, span.node) for body, span in spans])
    is_first = all(span.start <= body.start for body, span in spans)
    is_last = all(span.end >= body.end for body, span in spans)
    if not (part.says or is_first or is_last):
        return None
    if not (part.says or is_first or whole or "comments" in part.has):
        # The feed does not show where these posts end.
        own = [s for body, s in spans if _has_own_sentence(body.sample, s) and not lists_teasers(s.node)]
        if any(not names_comments(names_of(span.node)) or "number" not in part.has for span in own):
            return None
    many = not part.says and len(spans) > len({id(body) for body, _ in spans})
    return replace(part, at="start" if is_first else "end" if is_last else None, many=many)


def _has_own_sentence(sample: Sample, span: Span) -> bool:
    pieces = sample.pieces[span.start : span.end]
    is_unrepeated = any(p.kind in ("own", "apart") and not p.linked and len(p.words) >= 8 for p in pieces)
    return is_unrepeated and has_sentence(span.node)


def _followed_by(bodies: Sequence[_Body]) -> tuple[TemplatePart, ...]:
    """The first things of the template's after the body, at which a body that spills over must end."""
    groups: dict[tuple[str, int], list[tuple[Sample, LexborNode]]] = defaultdict(list)
    for body in bodies:
        after = (each.node for each in islice(followers(body.span.node), 200))
        seen: Counter[str] = Counter()
        for node in islice((n for n in after if not _is_writing(body.sample, n)), _FOLLOWERS):
            seen[name := name_of(node)] += 1
            groups[name, seen[name]].append((body.sample, node))
            if opens_comments(node):
                break
    usual = [(name, found) for (name, _), found in groups.items() if len(found) >= min(2, len(bodies))]
    parts = (_described(name, found) for name, found in usual)
    known = (part for at, part in enumerate(parts) if _stands_out(part, is_first=at == 0))
    return tuple(dict.fromkeys(known))[:_MOST_FOLLOWERS]


def _stands_out(part: TemplatePart, is_first: bool) -> bool:
    """A plain <p> or <div> looks like any of the author's, so it counts only right after the body."""
    return bool(part.says or (part.select and (is_first or part.has or not part.select.isalnum())))


def _is_writing(sample: Sample, node: LexborNode) -> bool:
    """Whether a node after the body's element goes on with the post."""
    if (span := sample.spans.get(node.mem_id)) is None or span.start == span.end:
        return False
    tally = sample.inside(span)
    if sample.pieces[span.start].kind != "own":
        return tally.matched > sum(tally) / 2 and has_sentence(node)
    return tally.matched + tally.own > sum(tally) / 2


def _locate_writing(sample: Sample, span: Span, whole: bool) -> _Body:
    pieces = sample.pieces
    inside = range(span.start, span.end)
    matched = [at for at in inside if pieces[at].matched and pieces[at].kind != "title"]
    sure = [at for at in matched if pieces[at].kind == "own"] or matched
    own = [at for at in inside if pieces[at].kind == "own" and pieces[at].words and not pieces[at].linked]
    if not sure and not own:
        return _Body(sample, span, span.start, span.end, whole)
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
    return _Body(sample, span, start, end + 1, whole)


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
    tally, node = body.sample.inside(span), span.node
    if (node.tag in _SUBHEADINGS and not tally.title) or node.css_matches("pre"):
        return False
    if _is_repeated_widget(body.sample, span):
        return True
    is_at_an_end = span.start - body.span.start < 20 or body.span.end - span.end < 20
    # Authors repeat lines too. So a box amid the text must be absent from the feed, or ask for a click.
    is_inset = node.tag in _BOXES and (body.is_in_feed or node.css_matches("a, form"))
    is_mostly = tally.matched <= 3 and tally.other + tally.title > 2 * (tally.own + tally.matched)
    return is_mostly and (is_at_an_end or is_inset)


def _is_repeated_widget(sample: Sample, span: Span) -> bool:
    """Whether it is named as a widget and has only links and repeated words, even if the feed has it."""
    if span.node.tag not in _BOXES or not names_surroundings(names_of(span.node)):
        return False
    return {p.kind for p in sample.pieces[span.start : span.end] if p.words and not p.linked} == {"template"}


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
            is_before = len(bodies) > 1 and span.end <= body.start
            is_preamble = is_before and cost < 5 and span.node.css_first("img") is None
            own += 0 if is_preamble else tally.own + tally.linked / (2 if cost < 5 else 1)
            other += tally.other + tally.title + is_preamble + _is_repeated_widget(body.sample, span)
    needed = len(bodies) * (_NEARLY_ALL if cost >= 5 or selector[:2] in _SUBHEADINGS else 0.3)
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
        is_usual = sum(bool(body.spans(selector)) for body in bodies) >= _NEARLY_ALL * len(bodies)
        for body, rest in zip(bodies, left, strict=True):
            if spans := body.spans(selector):
                if spans[0].end > body.start if before else spans[0].start < body.end:
                    return 0
                # A mark that only some posts have, with prose after it, is where the feed's text breaks off.
                if (
                    not (before or is_usual)
                    and body.sample.tally(spans[0].end, body.span.end).own > _LONGEST_PREAMBLE
                ):
                    return 0
                total += sum(at < spans[0].start if before else at >= spans[0].end for at in rest)
        return total

    best = max(selectors, key=gain, default=None)
    return best if best and gain(best) else None
