"""The ways in which a page could be giving a value: an element, and how to read the value out of it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from selectolax.lexbor import LexborNode

from ...core.models.blogs import FeedEntry
from ...core.urls import web_url
from ..html.class_names import lineage, siblings
from ..html.selectors import Costed, own_selectors
from ..learn.alignment import Sample
from ..learn.fields import date_places, pattern_beside
from ..metadata.dates import date_on_page, parse_date
from ..metadata.language import declared_language
from ..rules.apply import value_of, visible_text
from ..rules.model import CleanupStep, FieldRule
from ..rules.values import url_in
from .finding import ELLIPSIS, Example, NotTaught, SearchableText, as_typed, folded, is_same, part_of, quote

Place = tuple[LexborNode, FieldRule]  # the rule has no selector yet

ORDERS = ("dmy", "mdy", "ymd")
_NUMBER = r"\d+(?:[.,]\d+)*"
_LONGEST_DATE, _LONGEST_LABEL = 40, 40


@dataclass(frozen=True, slots=True)
class Wanted:
    """An example's value, and the places where its page has it."""

    text: str
    type: str
    places: list[Place]

    def is_met_by(self, value: Any) -> bool:
        if not isinstance(value, str):
            return False
        return value[:10] == self.text[:10] if self.type == "date" else is_same(value, self.text)


def find(name: str, example: Example, page: SearchableText, date_order: str | None) -> Wanted:
    clicked = page.clicked(example)
    text = as_typed(example.text)
    if clicked is not None and not text:
        text = visible_text(clicked, separator=" " * (name == "published")) or url_in(clicked)
    if not text:
        raise NotTaught(f"The example of {name} is empty. Give the text that the page shows.")
    wanted = _as_date(name, text, page, date_order) or _as_url(text, page) or _as_text(name, text, page)
    if clicked is not None:
        near = {node.mem_id for node in (*lineage(clicked), *clicked.css("*"))}
        wanted = replace(wanted, places=[place for place in wanted.places if place[0].mem_id in near])
    if not wanted.places:
        raise page.not_found(name, text)
    return wanted


def _as_date(name: str, text: str, page: SearchableText, order: str | None) -> Wanted | None:
    if name != "published" and (name in ("title", "author", "tags") or len(text) > _LONGEST_DATE):
        return None
    language = declared_language(page.document.tree)
    readings = {parse_date(text, each, language) for each in ([order] if order else ORDERS)} - {None}
    if len(readings) == 1 and (day := readings.pop()) and (name == "published" or not text.isdecimal()):
        sample = Sample(FeedEntry(url=None, published=day), page.document, language, page.pieces, page.spans)
        if places := [(node, replace(pick, type="date")) for node, pick in _on_the_day(sample, day)]:
            return Wanted(day, "date", places)
        return Wanted(text, "date", []) if name == "published" else None
    if name == "published":
        problem = "could be more than one day" if readings else "is not a whole date"
        raise NotTaught(f"“{quote(text)}” {problem}. Write it as 2024-03-31, however the page shows it.")
    return None


def _on_the_day(sample: Sample, day: str) -> Iterator[Place]:
    """Places with exactly this day. The learner also accepts the next day, for feeds in other time zones."""
    for node, pick in date_places(sample):
        text, url = value_of(node, pick, " "), sample.document.url
        if any((date_on_page(text, url, order, sample.language) or "")[:10] == day[:10] for order in ORDERS):
            yield node, pick


def _as_url(text: str, page: SearchableText) -> Wanted | None:
    if not re.fullmatch(r"(https?://|/)\S+|\S+\.(jpe?g|png|gif|svg|webp)", text):
        return None
    base = page.document.base
    url, nodes = web_url(text, base), page.document.tree.css("a[href], img")
    places = [(node, FieldRule("", type="url")) for node in nodes if web_url(url_in(node), base) == url]
    return Wanted(url, "url", places) if url and places else None


def _as_text(name: str, text: str, page: SearchableText) -> Wanted:
    if name == "title" and (whole := _whole_heading(text, page)):
        text = whole
    holders = [*page.holding(text), *(page.document.tree.css("title") if name == "title" else ())]
    places = [(node, pick) for node in holders for pick in _ways(name, node, text)]
    places = places or [(node, FieldRule("", attribute=each)) for node, each in page.in_attributes(text)]
    return Wanted(text, "text", places)


def _whole_heading(text: str, page: SearchableText) -> str | None:
    """The title that a curator gave only the first words of."""
    opening, is_cut = folded(text), bool(ELLIPSIS.search(text[-6:]))
    holders = sorted(page.holding(text), key=lambda node: (not _is_heading(node), len(node.text())))
    shown = [(node, visible_text(node)) for node in holders]
    if any(is_same(whole, text) for _, whole in shown):
        return None
    for node, whole in shown:
        is_mid_phrase = _is_heading(node) and not any(_ways("title", node, text))
        if folded(whole).startswith(opening) and (is_cut or is_mid_phrase):
            return whole
    return None


def _is_heading(node: LexborNode) -> bool:
    return node.tag in ("h1", "h2", "h3")


def _ways(name: str, node: LexborNode, text: str) -> Iterator[FieldRule]:
    shown = visible_text(node)
    if is_same(shown, text):
        yield FieldRule("")
        return
    for inner in node.iter():
        without = next(iter(own_selectors(inner)), inner.tag or "")
        if re.match(r"[a-z\d]+($|[.#\[])", without) and is_same(visible_text(node, without), text):
            yield FieldRule("", without=without)
    if not (around := part_of(shown, text)) or not part_of(node.text(deep=False), text):
        return
    before, after = around
    if name == "title":
        # Use clean-up steps: unlike a pattern, they keep a title that lacks the separator.
        marks = re.search(r"\s{0,9}[^\w\s]{1,20}\s*$|^$", before), re.match(r"\s*[^\w\s]+\s*|$", after)
        if marks[0] and marks[1]:
            steps = CleanupStep(after=marks[0][0] or None), CleanupStep(before=marks[1][0] or None)
            yield FieldRule("", clean=tuple(step for step in steps if step != CleanupStep()))
        return
    value = _NUMBER if re.fullmatch(_NUMBER, text) else ".+?"
    yield FieldRule("", pattern=f"{pattern_beside(before, True)}({value}){pattern_beside(after, False)}")


def labelled(node: LexborNode) -> Costed:
    """XPath for the element after a label, as in a list of terms or a table of facts."""
    label = next((before for before in siblings(node, "prev") if before.is_element_node), None)
    if label is None or not (text := visible_text(label)) or len(text) > _LONGEST_LABEL or '"' in text:
        return {}
    if label.tag not in ("dt", "th") and not text.endswith((":", "：")):
        return {}
    if not f"{label.tag}{node.tag}".isalnum():
        return {}
    return {f'.//{label.tag}[normalize-space()="{text}"]/following-sibling::{node.tag}[1]': 0.5}
