"""Learning which element holds a post's text, and which boilerplate inside it to leave out."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from statistics import median

from selectolax.lexbor import LexborNode

from ..html.class_names import names_body, names_of
from ..html.selectors import Costed, best_candidate, own_selectors, place_of, selectors_for
from ..rules.model import BodyRule
from .alignment import Sample, Span, Tally

_MOST_TEMPLATES = 3
# Unlikely bodies. One paragraph may be the whole of each short post in the feed, but not of older posts.
_PART_TAGS = "p a img pre ul ol li blockquote figure em i b strong h1 h2 h3 h4 tr tbody"
_PARTS_OF_A_BODY = frozenset(_PART_TAGS.split())
_SERVED = 0.7

Scores = dict[int, float]
_DEEPEST = 3
_LONGEST_PREAMBLE = 60
_WRAPPERS = frozenset(["div", "section", "article", "main", "header", "footer", "td", "span", "font"])
# A subheading that recurs, such as "Introduction", is the author's and not boilerplate.
_SUBHEADINGS = frozenset(["h2", "h3", "h4", "h5", "h6"])


def learn_body(samples: Sequence[Sample]) -> tuple[BodyRule, ...]:
    """A rule for each template: the best selector, then the best for the posts that it failed on."""
    waiting = _scored(samples, whole=False)
    if whole := _carries_whole_posts(waiting):
        waiting = _scored(samples, whole=True)
    rules: list[BodyRule] = []
    served: list[Sample] = []
    while len(rules) < _MOST_TEMPLATES and (selector := best_selector(waiting)):
        fits = [sample for sample, scores in waiting if _score(selector, sample, scores) >= _SERVED]
        if not fits:
            break
        rule = with_boilerplate(selector, fits, whole)
        # If an earlier rule matches these pages too, this one goes first, unless it would take its pages.
        is_safe = all(sample.document.tree.css_first(selector) is None for sample in served)
        shadowed = any(sample.document.tree.css_first(r.select) is not None for r in rules for sample in fits)
        if not shadowed:
            rules.append(rule)
        elif is_safe and (len(fits) > 1 or _is_lost(rules, fits[0])):
            rules.insert(0, rule)
        served += fits
        waiting = [pair for pair in waiting if all(pair[0] is not sample for sample in fits)]
    return tuple(rules)


def _is_lost(rules: list[BodyRule], sample: Sample) -> bool:
    """Whether the rules so far miss over half of the entry's text."""
    nodes = (sample.document.tree.css_first(rule.select) for rule in rules)
    span = next((sample.spans.get(node.mem_id) for node in nodes if node is not None), None)
    return span is None or sample.inside(span).matched < sample.entry_weight / 2


def _scored(samples: Sequence[Sample], whole: bool) -> list[tuple[Sample, Scores]]:
    return [(sample, scores) for sample in samples if (scores := score_elements(sample, whole))]


def _carries_whole_posts(scored: Sequence[tuple[Sample, Scores]]) -> bool:
    shares = []
    for sample, scores in scored:
        best = sample.inside(sample.spans[max(scores, key=scores.__getitem__)])
        shares.append(0 if sample.cut_short else best.matched / (best.matched + best.own or 1))
    return bool(shares) and median(shares) > 0.75 and min(shares) > 0.2


def score_elements(sample: Sample, whole: bool) -> Scores:
    """How well each candidate element matches the post's body. The best scores 1."""
    page = sample.tally(0, len(sample.pieces))
    found = min(page.matched, sample.entry_weight)
    is_on_page = found * 2 >= sample.entry_weight > 0
    if whole and is_on_page:
        measure = partial(_like_entry, found)
    else:
        measure = partial(_like_prose, found if is_on_page else 0, page)
    scores = {}
    innermost = {(span.start, span.end): key for key, span in sample.spans.items() if _can_be_body(span)}
    for key, span in sample.spans.items():
        if span.start < span.end and (score := measure(sample.inside(span))) > 0.1:
            scores[key] = score * _prior(span, innermost.get((span.start, span.end)) == key)
    best = max(scores.values(), default=1)
    return {key: score / best for key, score in scores.items()}


def _like_entry(found: int, tally: Tally) -> float:
    return 2 * min(tally.matched, found) / (sum(tally) + found) * _apart_from_title(tally)


def _like_prose(found: int, page: Tally, tally: Tally) -> float:
    """For feeds of excerpts: prefer an element with the excerpt and the rest of the page's own prose."""
    excerpt = min(tally.matched, found)
    prose = excerpt + tally.own
    if not prose:
        return 0
    recall = prose / (found + page.own)
    precision = prose / (prose + tally.other + tally.title + tally.linked / 4)
    # A summary written by hand may stand under the heading, outside the body.
    anchored = 0.85 + 0.15 * excerpt / found if found else 1
    return 2 * recall * precision / (recall + precision) * anchored * _apart_from_title(tally)


def _apart_from_title(tally: Tally) -> float:
    return 0.85 if tally.title else 1


def _can_be_body(span: Span) -> bool:
    return span.node.tag not in _PARTS_OF_A_BODY


def _prior(span: Span, is_innermost: bool) -> float:
    node = span.node
    if names_body(names_of(node)) or "articleBody" in (node.attributes.get("itemprop") or ""):
        return 1.08
    if not _can_be_body(span):
        return 0.8
    return 1 if is_innermost else 0.99


def _score(selector: str, sample: Sample, scores: Scores) -> float:
    node = sample.document.tree.css_first(selector)
    return 0 if node is None else scores.get(node.mem_id, 0)


def best_selector(scored: Sequence[tuple[Sample, Scores]], suits: Callable[[str], bool] = bool) -> str | None:
    candidates: Costed = {}
    for sample, scores in scored:
        for key in sorted(scores, key=scores.__getitem__, reverse=True)[:4]:
            candidates |= selectors_for(sample.spans[key].node)

    def score(selector: str, page: tuple[Sample, Scores]) -> float:
        # Cubed, so that an exact rule for each template beats one loose rule for all.
        found = _score(selector, *page) ** 3
        return found and found - 0.03 * (len(page[0].document.tree.css(selector)) > 1)

    return best_candidate({name: 2 * cost for name, cost in candidates.items() if suits(name)}, scored, score)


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
