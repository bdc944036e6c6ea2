"""Learning where a template puts the title, author, date and tags."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from selectolax.lexbor import LexborNode

from ..html.class_names import lineage, names_comments, names_of
from ..html.selectors import best_candidate, own_selectors, selectors_for
from ..metadata.authors import adds_authors, are_same, first_named
from ..metadata.dates import date_on_page, depends_on_order, order_shown, same_day
from ..metadata.publication import same_instant
from ..posts.fields import picked_authors
from ..rules.apply import picked, value_of, visible_text
from ..rules.model import FieldRule
from ..words import letters, normal_tag
from .alignment import Sample

# Each candidate is tried on every page, so a few pages are enough to propose them.
_PROPOSING_PAGES = 4
_MOST_PLACES = 6
_MOST_TAG_RULES = 50
_TELLING_NAMES = {
    "title": re.compile(r"title|headline|p-name|\bh1\b", re.IGNORECASE),
    "author": re.compile(r"author|byline|creator|vcard|\bfn\b|user|posted|submitted|autor|auteur", re.I),
    "published": re.compile(r"publish|creat|posted|issued", re.IGNORECASE),
}
_REVISED = re.compile(r"updat|modif|edited|lastmod|revis", re.IGNORECASE)
_HEADINGS = ("h1", "h2", "h3", "h4")
_ORDERS = ("dmy", "mdy", "ymd")
_DATE_ATTRIBUTES = ("datetime", "content", "title", "data-time", "data-date", "data-timestamp")

Page = tuple[Sample, LexborNode | None]  # with its body
Candidates = dict[FieldRule, float]
Judge = Callable[[Sample, str], float]


def learn_title(pages: Sequence[Page]) -> tuple[FieldRule, ...]:
    def judge(sample: Sample, value: str) -> float:
        title = sample.entry.title or ""
        return 1 if value == title else 0.995 * (letters(value) == letters(title))

    titled = [page for page in pages if page[0].entry.title]
    candidates = propose(titled, "title", _title_places)
    untitled = [sample for sample, _ in pages if not sample.entry.title]
    quiet = {p: cost for p, cost in candidates.items() if not any(_first(s, p) for s in untitled)}
    return _best(quiet, [sample for sample, _ in titled], judge)


def learn_author(pages: Sequence[Page]) -> tuple[FieldRule, ...]:
    def judge(sample: Sample, value: str) -> float:
        told = (sample.entry.author or "",)
        # A feed may name only the first of joint authors.
        return are_same((value,), told) or adds_authors((value,), told)

    def read(sample: Sample, rule: FieldRule) -> str:
        return " and ".join(picked_authors(sample.document, rule))

    signed = [page for page in pages if page[0].entry.author]
    # With a single author, the name in the masthead matches too, so require a place near the body.
    alone = len({sample.entry.author for sample, _ in signed}) == 1
    candidates = propose(signed, "author", _author_places, must_be_near=alone)
    return _best(candidates, [sample for sample, _ in signed], judge, read)


def learn_date(pages: Sequence[Page]) -> tuple[tuple[FieldRule, ...], str | None]:
    """The field rules, and the order in which the blog writes day and month."""
    dated = [page for page in pages if page[0].entry.published]
    samples = [sample for sample, _ in dated]
    rules = _best(propose(dated, "published", date_places), samples, _best_date_score, _first_date)
    texts = [(sample, _first_date(sample, rule)) for sample in samples for rule in rules]
    scores = {order: sum(_date_score(*text, order) for text in texts) for order in _ORDERS}
    order = max(scores, key=scores.__getitem__)
    if scores[order] > min(scores.values()):
        return rules, order
    # Dates such as 25/03/2020 read alike in every order, but show which one the blog uses.
    return rules, next(filter(None, (order_shown(text) for _, text in texts)), None)


def learn_tags(pages: Sequence[Page]) -> tuple[FieldRule, ...]:
    """Categories and tags often stand in separate lists, so rules are added as long as they find more."""
    tagged = [page for page in pages if page[0].entry.tags]
    wanted = {(n, normal_tag(tag)) for n, (sample, _) in enumerate(tagged) for tag in sample.entry.tags}
    proposed = propose(tagged, "tags", _tag_places)
    candidates = {rule: cost for rule, cost in proposed.items() if not rule.select.endswith(")")}
    trees = [sample.document.tree for sample, _ in tagged]
    found = {
        rule: {(n, normal_tag(tag)) for n, tree in enumerate(trees) for tag in picked(tree, rule)}
        for rule in sorted(candidates, key=candidates.__getitem__)[:_MOST_TAG_RULES]
    }
    exact = [rule for rule, tags in found.items() if tags and len(tags & wanted) >= 0.9 * len(tags)]
    rules: list[FieldRule] = []
    while exact and len(rules) < 3:
        best = max(exact, key=lambda rule: (len(found[rule] & wanted), -candidates[rule]))
        if not found[best] & wanted:
            break
        rules.append(best)
        wanted -= found[best]
    return tuple(rules)


def _first(sample: Sample, rule: FieldRule) -> str:
    return next(picked(sample.document.tree, rule), "")


def _first_date(sample: Sample, rule: FieldRule) -> str:
    return next(picked(sample.document.tree, rule, " "), "")


def _best(
    candidates: Candidates,
    samples: Sequence[Sample],
    judge: Judge,
    read: Callable[[Sample, FieldRule], str] = _first,
) -> tuple[FieldRule, ...]:
    """The rule that agrees most with the feed, and a second for the pages where that finds nothing."""

    def score(rule: FieldRule, sample: Sample) -> float:
        value = read(sample, rule)
        if not value:
            return 0
        merit = judge(sample, value)
        return merit - 0.005 * (len(sample.document.tree.css(rule.select)) > 1) if merit else -0.5

    rules: list[FieldRule] = []
    while samples and len(rules) < 2 and (best := best_candidate(candidates, samples, score)):
        scores = [score(best, sample) for sample in samples]
        if sum(each > 0 for each in scores) < 2 * sum(each < 0 for each in scores):
            break
        rules.append(best)
        samples = [sample for sample, each in zip(samples, scores, strict=True) if each == 0]
    return tuple(rules)


def propose(
    pages: Sequence[Page],
    name: str,
    places: Callable[[Sample], Iterator[tuple[LexborNode, FieldRule]]],
    must_be_near: bool = False,
) -> Candidates:
    """Rules for the places that show the feed's value. Those near the body, or aptly named, cost less."""
    candidates: Candidates = {}
    for sample, body in _one_of_each_template(pages):
        around = {node.mem_id: steps for steps, node in enumerate(lineage(body))}
        found = [(_remoteness(node, around), node, rule) for node, rule in places(sample)]
        for remoteness, node, rule in sorted(found, key=lambda place: place[0])[:_MOST_PLACES]:
            near = list(islice(lineage(node), 3))
            context = " ".join(f"{n.tag} {n.attributes}" for n in near[:2] if n.mem_id not in around)
            is_apt = name in _TELLING_NAMES and bool(_TELLING_NAMES[name].search(context))
            if remoteness > 20 or (must_be_near and _is_site_wide(node, around, is_apt)):
                continue
            extra = remoteness + 2 * bool(rule.pattern) + bool(rule.without) - 3 * is_apt
            if name == "published" and not is_apt and _REVISED.search(f"{context} {node.text()[:20]}"):
                extra += 20
            if name == "title" and not any(n.tag in _HEADINGS for n in near):
                extra += 8
            for selector, cost in selectors_for(node).items():
                candidates.setdefault(replace(rule, select=selector), cost + extra)
    return candidates


def _one_of_each_template(pages: Sequence[Page]) -> list[Page]:
    kinds = {body and f"{body.tag} {body.attributes.get('class')}": (s, body) for s, body in pages}
    chosen = [*list(kinds.values())[:_PROPOSING_PAGES], *pages[:: max(1, len(pages) // 2)]]
    return list({id(page[0]): page for page in chosen}.values())


def _remoteness(node: LexborNode, around: dict[int, int]) -> float:
    """How many levels above the body the element's branch joins it. High for an element among comments."""
    if node.tag == "meta":
        return 6
    for ancestor in lineage(node):
        if ancestor.mem_id in around:
            return min(around[ancestor.mem_id], 6)
        if ancestor.tag != "body" and names_comments(names_of(ancestor)):
            return 99
    return 3


def _is_site_wide(node: LexborNode, around: dict[int, int], is_apt: bool) -> bool:
    if node.tag == "meta" or node.attributes.get("href") == "/":
        return True
    joint = next((ancestor for ancestor in lineage(node) if ancestor.mem_id in around), None)
    if joint is None or is_apt:
        return not is_apt
    return around[joint.mem_id] > 3 or node.tag in ("h1", "h2")


def _title_places(sample: Sample) -> Iterator[tuple[LexborNode, FieldRule]]:
    wanted = letters(sample.entry.title or "")
    for node, text in sample.short_elements:
        if text == wanted:
            yield node, FieldRule("")
        elif wanted in text and node.tag in ("h1", "h2", "h3"):
            for inner in node.iter():
                for without in list(own_selectors(inner))[:1] or [inner.tag or ""]:
                    if without.partition(".")[0].isalnum() and letters(visible_text(node, without)) == wanted:
                        yield node, FieldRule("", without=without)


def _author_places(sample: Sample) -> Iterator[tuple[LexborNode, FieldRule]]:
    author = sample.entry.author or ""
    wanted, first = letters(author), letters(first_named(author))
    for node, text in sample.short_elements:
        if first in text and (
            are_same((shown := visible_text(node),), (author,)) or letters(shown) == first == text
        ):
            yield node, FieldRule("")
        elif wanted in text and author in node.text(deep=False):
            before, _, after = visible_text(node).partition(author)
            pattern = f"{pattern_beside(before, True)}(.+?){pattern_beside(after, False)}"
            yield node, FieldRule("", pattern=pattern)


def pattern_beside(text: str, is_before: bool) -> str:
    """A pattern for the one word or sign beside a value."""
    tokens = re.findall(r"\d+|[^\W\d]+[:：]?|\S", text)
    if not tokens:
        return "^" if is_before else "$"
    token = tokens[-1 if is_before else 0]
    pattern = r"\d" if token.isdigit() else re.escape(token)
    if is_before:
        return pattern + " " * text.endswith(" ")
    return " " * text.startswith(" ") + pattern + " " * text.lstrip().startswith(f"{token} ")


def _date_score(sample: Sample, text: str, order: str) -> float:
    found = date_on_page(text, sample.document.url, order, sample.language)
    wanted = sample.entry.published or ""
    if not found or not same_day(found, wanted):
        return 0
    return (
        1 if found == wanted or same_instant(found, wanted) else 0.99 if found[:10] == wanted[:10] else 0.985
    )


def _best_date_score(sample: Sample, text: str) -> float:
    orders = _ORDERS if depends_on_order(text) else _ORDERS[:1]
    return max(_date_score(sample, text, order) for order in orders) if len(text) < 400 else 0


def date_places(sample: Sample) -> Iterator[tuple[LexborNode, FieldRule]]:
    for name in _DATE_ATTRIBUTES:
        for node in sample.document.tree.css(f"[{name}]"):
            rule = FieldRule("", attribute=name)
            if len(value := value_of(node, rule)) < 80 and _best_date_score(sample, value):
                yield node, rule
    numbered = (node for node, text in sample.short_elements if re.search(r"\d", text))
    showing = [node for node in numbered if _best_date_score(sample, visible_text(node, separator=" "))]
    # Keep the innermost elements. An outer one may hold a second date on another page.
    outer = {node.parent.mem_id for node in showing if node.parent is not None}
    yield from ((node, FieldRule("")) for node in showing if node.mem_id not in outer)


def _tag_places(sample: Sample) -> Iterator[tuple[LexborNode, FieldRule]]:
    wanted = {letters(tag) for tag in sample.entry.tags if tag != sample.entry.author}
    return ((node, FieldRule("")) for node, text in sample.short_elements if text in wanted)
