"""Rules for repeated records, from the fields of one of them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice

from selectolax.lexbor import LexborNode

from ...core.urls import path_of
from ..html.class_names import lineage
from ..html.document import Document
from ..html.matching import ITSELF, elements
from ..html.selectors import Costed, best_candidate, own_selectors, place_of, selectors_for
from ..rules.apply import visible_text
from ..rules.declared_records import link_at
from ..rules.model import FieldRule, FieldRules, RecordRule, SiteRules
from ..rules.values import ValueReader, typed_for
from .finding import Example, SearchableText
from .posts import teach_posts
from .values import ORDERS, Place, Wanted, find, labelled

_PARTS_OF_A_RECORD = frozenset(["td", "th", "dt", "dd", "span", "b", "i", "em", "strong", "time", "img"])
_MOST_STARTS, _MOST_LEVELS, _MOST_TRIED = 8, 4, 40
_ALIKE = 0.4
_NEXT = re.compile(
    r"\W*(next|older|more|weiter|suivante?|siguiente)( page| posts| results)?\W*", re.IGNORECASE
)


def teach_records(
    document: Document, examples: Mapping[str, Example], rules: SiteRules
) -> tuple[RecordRule, str | None] | None:
    """The rule and the date order, or None if what holds the examples has nothing like it on the page."""
    text = SearchableText(document)
    wanted = {name: find(name, example, text, rules.date_order) for name, example in examples.items()}
    for holder in _holders(list(wanted.values())):
        for record in islice(lineage(holder), _MOST_LEVELS):
            if _is_a_part(record) or len(alike := _alike(record, wanted)) < 2:
                continue
            for order in dict.fromkeys([rules.date_order, *ORDERS]):
                reader = ValueReader(document, replace(rules, date_order=order))
                if fields := _fields(wanted, record, alike, reader):
                    selector = _record_selector(document, record, alike)
                    return RecordRule(select=selector, fields=fields, next=next_link(document)), order
    return None


def teach_page_record(
    document: Document, examples: Mapping[str, Example], others: Sequence[Document], rules: SiteRules
) -> tuple[RecordRule, str | None]:
    """For pages that are one record each, and whose URLs are shaped like this one's."""
    taught = teach_posts(document, examples, others, rules)
    usual = {name: tuple(typed_for(name, pick) for pick in picks) for name, picks in taught.picks.items()}
    fields = usual | taught.fields | {"body": tuple(FieldRule(rule.select) for rule in taught.body)}
    folder, _, last = path_of(document.url).rstrip("/").rpartition("/")
    steps = [r"\d+" if step.isdecimal() else re.escape(step) for step in folder.split("/")]
    ending = rf"{re.escape(last)}/?\?" if "?" in document.url else "[^/?]+/?$"
    pages = f"re:^https?://[^/]+{'/'.join(steps)}/{ending}"
    rule = RecordRule(select="body", pages=(pages,), fields={name: fields[name] for name in examples})
    return rule, taught.date_order


def _holders(wanted: Sequence[Wanted]) -> list[LexborNode]:
    """The elements that hold every example, the deepest first."""
    around = [{above.mem_id for node, _ in each.places for above in lineage(node)} for each in wanted]
    starts = min((each.places for each in wanted), key=len)[:_MOST_STARTS]
    found = {}
    for node, _ in starts:
        holder = next(above for above in lineage(node) if all(above.mem_id in keys for keys in around))
        found[holder.mem_id] = holder
    return sorted(found.values(), key=lambda node: -len(list(lineage(node))))


def _is_a_part(node: LexborNode) -> bool:
    """Whether the element is too small to be a record. A link can be one only if it holds elements."""
    return node.tag in _PARTS_OF_A_RECORD or (node.tag == "a" and not any(True for _ in node.iter()))


def _alike(record: LexborNode, wanted: Mapping[str, Wanted]) -> list[LexborNode]:
    """Elements with the same tag path as the record and similar descendants."""

    def path(node: LexborNode) -> list[str | None]:
        return [above.tag for above in lineage(node)]

    def parts(node: LexborNode) -> set[str]:
        inner = node.css("*")
        return {each.tag or "" for each in inner} | {s for each in inner for s in _names(each)}

    if any(_labels(node, record) for each in wanted.values() for node, _ in each.places):
        return []
    own_path, own_parts, around = path(record), parts(record), _names(record.parent)
    return [
        node
        for node in record.parser.tags(record.tag or "")
        if path(node) == own_path
        and _names(node.parent) == around
        and len((theirs := parts(node)) & own_parts) >= _ALIKE * len(theirs | own_parts)
    ]


def _labels(node: LexborNode, record: LexborNode) -> bool:
    """Whether the would-be record is one line of a table of facts: a label and its value."""
    is_child = node.parent is not None and node.parent.mem_id == record.mem_id
    return is_child and len(list(record.iter())) == 2 and bool(labelled(node))


def _names(node: LexborNode | None) -> set[str]:
    selectors = own_selectors(node) if node and node.is_element_node else ()
    return {selector for selector in selectors if "#" not in selector}


def _record_selector(document: Document, record: LexborNode, alike: Sequence[LexborNode]) -> str:
    keys, costs = {node.mem_id for node in alike}, selectors_for(record)

    def score(selector: str, page: Document) -> float:
        found = {node.mem_id for node in elements(page.tree, selector)}
        return len(found & keys) / len(found | keys) * (record.mem_id in found)

    return best_candidate(costs, [document], score) or record.tag or ""


def _fields(
    wanted: Mapping[str, Wanted], record: LexborNode, alike: Sequence[LexborNode], reader: ValueReader
) -> FieldRules | None:
    fields: FieldRules = {}
    tried = alike[:: 1 + len(alike) // _MOST_TRIED]
    for name, value in wanted.items():
        proposed = _picks(value.places, record)
        costs = {pick: cost for pick, cost in proposed if value.is_met_by(reader.value([pick], record))}
        best = best_candidate(costs, tried, lambda pick, node: reader.value([pick], node) is not None)
        if best is None:
            return None
        is_in_all = all(reader.value([best], node) is not None for node in tried)
        fields[name] = (replace(best, required=is_in_all),)
    return fields


def _picks(places: Sequence[Place], record: LexborNode) -> Iterator[tuple[FieldRule, float]]:
    for node, pick in places:
        steps = list(lineage(node))
        if (depth := next((n for n, s in enumerate(steps) if s.mem_id == record.mem_id), None)) is None:
            continue
        path = "".join(f"/{step.tag}[{place_of(step)}]" for step in reversed(steps[:depth]))
        named: Costed = {**own_selectors(node), **labelled(node), node.tag or "": 3} if depth else {}
        selectors = named | ({ITSELF + path: 4 + depth} if re.fullmatch(r"[\w/\[\]]*", path) else {})
        extra = 3 * bool(pick.pattern) + bool(pick.without)
        yield from ((replace(pick, select=name), cost + extra) for name, cost in selectors.items())


def next_link(document: Document) -> str | None:
    candidates = ["a[rel~=next]", "link[rel~=next]"]
    texts = (visible_text(link) for link in document.tree.css("a[href]"))
    candidates += [
        f'//a[normalize-space()="{text}"]' for text in texts if _NEXT.fullmatch(text) and '"' not in text
    ]
    # "More" under each record leads to its details.
    once = (name for name in candidates if len(elements(document.tree, name)) in (1, 2))
    return next((name for name in once if link_at(document, document.tree, name)), None)
