"""The CSS selectors that could stand for an element on other pages of its site."""

import re
from collections.abc import Callable, Sequence
from itertools import islice
from typing import TypeVar

from selectolax.lexbor import LexborNode

from .class_names import lineage, siblings

_PLAIN = re.compile(r"-?[A-Za-z_][\w-]*", re.ASCII)
# Numbers and terms that belong to one post.
_OF_ONE_POST = re.compile(
    r"(^|[-_])\d{2,}$|\d{4}|^(tag|category|format|author)-(?!name|link|list|info|meta|card|bio)"
)
_LAYOUT = re.compile(
    r"^(col|span|grid|[mp][trblxy]?|w|h|max|text|is|d|flex|pull|float)-|^(clearfix|row|clear)$"
)
_HASHED = re.compile(r"^(css|sc|jsx|svelte|astro)-|[A-Za-z]\d+[A-Za-z]|_(?:[^\W\d_]|-)*\d")
_MODULE_CLASS = re.compile(r"([A-Za-z][\w-]*[A-Za-z](?:_{2,3}|--))(?=[\w-]{0,7}[\dA-Z])[\w-]{5,8}")
_TERM_FOLDER = re.compile(r"/(tags?|tagged|categor(y|ies)|label|topics?|authors?)/")
_COST_WEIGHT = 0.003
_SEMANTIC_ATTRIBUTES = ("itemprop", "property", "rel", "role", "data-testid")
_LANDMARKS = frozenset(["article", "main", "body", "header", "footer", "time", "h1", "title", "address"])

# A selector comes with a cost: the higher, the likelier it is to break on a page that has not been seen.
Costed = dict[str, float]
Candidate = TypeVar("Candidate")
Page = TypeVar("Page")


def best_candidate(
    costs: dict[Candidate, float], pages: Sequence[Page], score: Callable[[Candidate, Page], float]
) -> Candidate | None:
    """The candidate with the highest mean score, of at most 1, less its cost; None if none scores above 0.

    The cheapest are tried first, and each is dropped as soon as it can no longer win.
    """
    best, to_beat, lowest = None, 0.0, min(costs.values(), default=0)
    for candidate in sorted(costs, key=costs.__getitem__):
        merit = 1 - _COST_WEIGHT * (costs[candidate] - lowest)
        for page in pages:
            if merit <= to_beat:
                break
            merit -= (1 - score(candidate, page)) / len(pages)
        if merit > to_beat + 1e-9:
            best, to_beat = candidate, merit
    return best


def own_selectors(node: LexborNode) -> Costed:
    """Selectors made of the element's id, classes and attributes."""
    tag, attributes = _tag(node), node.attributes
    found: Costed = {}
    if is_reusable(identifier := attributes.get("id") or ""):
        found[f"{tag}#{identifier}"] = _cost(identifier)
    classes = [name for name in (attributes.get("class") or "").split() if is_reusable(name)][:6]
    for name in classes:
        found[f"{tag}.{name}"] = _cost(name)
        if module := _MODULE_CLASS.fullmatch(name):
            found[f'{tag}[class*="{module[1]}"]'] = 1.1
    if len(classes) > 1:
        found[".".join([tag, *classes])] = 1 + max(map(_cost, classes))
    for name in (*_SEMANTIC_ATTRIBUTES, *(["name"] if tag == "meta" else [])):
        if re.fullmatch(r"[\w:. -]+", value := attributes.get(name) or ""):
            found[f'{tag}[{name}="{value}"]'] = 1
    if tag == "a" and (folder := _TERM_FOLDER.search(attributes.get("href") or "")):
        found[f'a[href*="{folder[0]}"]'] = 1.5
    return found


def selectors_for(node: LexborNode) -> Costed:
    """The element's own selectors, and those that start from a near ancestor."""
    tag = _tag(node)
    named = own_selectors(node)
    found = {**named, tag: 3 if tag in _LANDMARKS else 14}
    steps = dict(sorted(named.items(), key=lambda item: item[1])[:3])
    steps[tag] = 2 if tag in _LANDMARKS else 2.5
    placed, between, anchors = f"{tag}:nth-of-type({place_of(node)})", "", 0
    for depth, ancestor in enumerate(islice(lineage(node.parent), 24)):
        starts = own_selectors(ancestor)
        if ancestor.tag in _LANDMARKS:
            starts[_tag(ancestor)] = 1.5
        for start, cost in sorted(starts.items(), key=lambda item: item[1])[:3]:
            for step, step_cost in steps.items():
                found.setdefault(f"{start} > {between}{step}", cost + step_cost + depth / 2)
                if depth and (step != tag or tag in _LANDMARKS):
                    found.setdefault(f"{start} {step}", cost + step_cost + 0.2)
            found.setdefault(f"{start} > {between}{placed}", cost + 4 + depth / 2)
        if (anchors := anchors + bool(starts)) == 3:
            break
        place = place_of(ancestor)
        between = f"{_tag(ancestor)}{f':nth-of-type({place})' if place > 1 else ''} > {between}"
    return found


def place_of(node: LexborNode, side: str = "prev") -> int:
    """The element's position among siblings with the same tag, counted from one side."""
    tag = node.tag
    return 1 + sum(sibling.tag == tag for sibling in siblings(node, side))


def is_reusable(name: str) -> bool:
    return bool(_PLAIN.fullmatch(name)) and not _OF_ONE_POST.search(name)


def _tag(node: LexborNode) -> str:
    return node.tag if node.tag and _PLAIN.fullmatch(node.tag) else "*"


def _cost(name: str) -> float:
    if _HASHED.search(name) or _MODULE_CLASS.fullmatch(name):
        return 4
    return 3 if _LAYOUT.search(name) else 1
