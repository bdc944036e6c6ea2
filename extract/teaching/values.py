"""Choosing the rule for a title, an author, a date, tags or a custom field."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ..html.selectors import best_candidate
from ..learn.alignment import Sample
from ..learn.fields import Page, propose
from ..metadata.dates import order_shown, same_day
from ..rules.apply import picked
from ..rules.model import FieldRule, SiteRules
from ..rules.values import ValueReader
from .finding import Example, NotTaught, SearchableText, as_typed, folded, is_same, quote
from .places import ORDERS, Wanted, find, labelled

_TAG_MARKS = ",;|·、，"


def first_value(picks: Sequence[FieldRule], sample: Sample, rules: SiteRules) -> Any:
    return ValueReader(sample.document, rules).value(picks)


def teach_value(
    name: str, wanted: Wanted, page: Page, others: Sequence[Sample], rules: SiteRules
) -> tuple[FieldRule, str | None]:
    """Of the rules that give the example, the one that does best on the other pages; and the date order.

    Each of `others` carries the value that the learned rules read, if they were right on the example.
    """
    sample = page[0]
    proposed = _proposed(name, wanted, page)
    for order in [rules.date_order, *(ORDERS if wanted.type == "date" else ())]:
        ordered = replace(rules, date_order=order)
        meeting = (pick for pick in proposed if wanted.is_met_by(first_value([pick], sample, ordered)))
        if right := {pick: proposed[pick] for pick in meeting}:
            break
    else:
        raise NotTaught(
            f"The {name} “{quote(wanted.text)}” is on the page, but no rule singles it out. "
            "Try another page, or write the rule by hand."
        )

    def score(pick: FieldRule, other: Sample) -> float:
        return _merit(name, first_value([pick], other, ordered), wanted, other)

    best = best_candidate(right, others, score) or min(right, key=right.__getitem__)
    if wanted.type == "date" and not order:
        texts = (text for each in (sample, *others) for text in picked(each.document.tree, best, " "))
        order = next(filter(None, map(order_shown, texts)), None)
    return best, order


def _proposed(name: str, wanted: Wanted, page: Page) -> dict[FieldRule, float]:
    candidates: dict[FieldRule, float] = {}
    for place in wanted.places[:12]:  # one at a time, since the learner keeps only those nearest the body
        node, pick = place
        found = propose([page], name, lambda _, place=place: iter([place]))
        found |= {replace(pick, select=path): cost for path, cost in labelled(node).items()}
        # Prefer the visible text, which the curator saw, to <title>.
        extra = 10 * (node.tag == "title") + 2 * len(pick.clean)
        candidates = {each: cost + extra for each, cost in found.items()} | candidates
    return candidates


def _merit(name: str, value: Any, wanted: Wanted, other: Sample) -> float:
    if not value:
        return 0.3
    known = getattr(other.entry, name) if name in ("title", "author", "published") else None
    if known and (same_day(value, known) if name == "published" else is_same(value, known)):
        return 1
    if name in ("title", "published") and wanted.is_met_by(value):
        return 0  # it is part of the template, or of a list of the latest posts
    if name == "title":
        head = other.document.tree.css_first("title")
        return 0.9 if head and folded(value) in folded(head.text()) else 0.6
    return 0.4 if len(value) > 60 + 5 * len(wanted.text) else 0.7 if known else 1


def teach_tags(
    example: Example, text: SearchableText, page: Page, others: Sequence[Sample], rules: SiteRules
) -> tuple[FieldRule, ...]:
    """One tag of a list stands for the rest. Tags from several lists get a rule for each."""
    clicked = text.clicked(example)
    shown = clicked and (", ".join(link.text() for link in clicked.css("a")) or clicked.text())
    typed = example.text or shown or ""
    waiting = [tag for part in re.split(f"[{_TAG_MARKS}]", as_typed(typed)) if (tag := part.strip(" #"))]
    picks: list[FieldRule] = []
    for tag in waiting or [""]:
        if not any(_has(first_value([pick], page[0], rules), tag) for pick in picks):
            wanted = find("tags", replace(example, text=tag), text, None)
            picks.append(_tag_pick(wanted, waiting, page, others, rules))
    return tuple(picks)


def _has(tags: list[str] | None, tag: str) -> bool:
    return any(is_same(each, tag) for each in tags or ())


def _tag_pick(
    wanted: Wanted, tags: list[str], page: Page, others: Sequence[Sample], rules: SiteRules
) -> FieldRule:
    costs: dict[FieldRule, float] = {}
    for pick, cost in _proposed("tags", wanted, page).items():
        whole = _unlabelled(replace(pick, pattern=None, many=True), page[0])
        for way in [replace(whole, split=mark) for mark in (None, *(_TAG_MARKS if pick.pattern else ""))]:
            found = [] if way.select.endswith(")") else first_value([way], page[0], rules)
            if _has(found, wanted.text):
                strays = sum(not _has(tags, each) for each in found)
                missed = sum(not _has(found, each) for each in tags)
                costs.setdefault(way, cost + 4 * strays + 10 * missed + bool(way.split))
    if not costs:
        raise NotTaught(f"The tag “{quote(wanted.text)}” is in no list of tags. Try another page.")
    cheapest = {pick: costs[pick] for pick in sorted(costs, key=costs.__getitem__)[:30]}

    def score(pick: FieldRule, other: Sample) -> float:
        found = first_value([pick], other, rules)
        return 0.9 if not found or found == first_value([pick], page[0], rules) else 1

    return best_candidate(cheapest, others, score) or next(iter(cheapest))


def _unlabelled(pick: FieldRule, sample: Sample) -> FieldRule:
    """A list in one run of text may begin with a label, as “Filed under:” is."""
    text = next(picked(sample.document.tree, pick), "")
    return replace(pick, pattern=r"^(?:[^:]*:)?(.+)") if re.match(r"[^:,]+: ", text) else pick
