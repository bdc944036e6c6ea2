"""Learning which element holds a post's text, and which boilerplate inside it to leave out."""

from collections.abc import Callable, Sequence
from functools import partial
from statistics import median

from selectolax.lexbor import LexborNode

from ..html.class_names import names_body, names_of
from ..html.selectors import Costed, best_candidate, selectors_for
from ..rules.model import BodyRule
from .alignment import Sample, Span, Tally
from .boilerplate import with_boilerplate

_MOST_TEMPLATES = 3
# Unlikely bodies. One paragraph may be the whole of each short post in the feed, but not of older posts.
_PART_TAGS = "p a img pre ul ol li blockquote figure em i b strong h1 h2 h3 h4 tr tbody"
_PARTS_OF_A_BODY = frozenset(_PART_TAGS.split())
_SERVED = 0.7
_LONGEST_CAPTION = 60  # words

Scores = dict[int, float]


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
    innermost = {(span.start, span.end): key for key, span in sample.spans.items() if can_be_body(span.node)}
    pictures = [at for at, piece in enumerate(sample.pieces) if piece.matched and not piece.words]
    is_photo_post = bool(pictures) and page.matched + page.own <= _LONGEST_CAPTION
    for key, span in sample.spans.items():
        lacks_photo = is_photo_post and not any(span.start <= at < span.end for at in pictures)
        if span.node.tag in ("img", "figcaption") or lacks_photo:
            continue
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


def can_be_body(node: LexborNode) -> bool:
    return node.tag not in _PARTS_OF_A_BODY


def _prior(span: Span, is_innermost: bool) -> float:
    node = span.node
    if names_body(names_of(node)) or "articleBody" in (node.attributes.get("itemprop") or ""):
        return 1.08
    if not can_be_body(node):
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
