"""Telling a blog's themes apart. A web archive has each page in the theme of the day that it was copied."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import TypeVar

from selectolax.lexbor import LexborNode

from ...core.text import one_line
from ..html.document import Document
from ..html.selectors import own_selectors
from ..metadata.language import declared_language
from ..metadata.markup import Markup
from ..posts.fields import Cleaner
from ..posts.kinds import is_of_kind
from ..posts.url_shapes import learn_shapes
from ..rules.apply import find_body
from ..rules.model import SiteRules
from ..words import letters
from .inferred_entries import infer_entries
from .rules import MOST_MARKS, Samples, learn_rules, usual_names
from .teasers import Teaser

_Item = TypeVar("_Item")
Layout = frozenset[tuple[str, ...]]

_DEPTH = 4  # deep enough for headers and sidebars, and seldom for what a post or its comments hold
_BOXES = frozenset(["div", "table", "td", "header", "footer", "main", "article", "section", "nav", "aside"])
CLOSELY, FAIRLY = 0.75, 0.5  # how alike two posts of one theme are, and a post and a listing
_MOST_LAYOUTS = 100  # that a page is compared with


def layout_of(page: Document) -> Layout:
    """The ways down to the page's outermost boxes."""
    return frozenset(_paths(page.tree.body)) if page.tree.body else frozenset()


def _paths(body: LexborNode) -> Iterator[tuple[str, ...]]:
    waiting: list[tuple[LexborNode, tuple[str, ...]]] = [(body, ())]
    while waiting:
        parent, above = waiting.pop()
        for child in parent.iter():
            if child.tag not in _BOXES:
                waiting.append((child, above))
                continue
            yield (path := (*above, _name(child)))
            if len(path) < _DEPTH:
                waiting.append((child, path))


def _name(node: LexborNode) -> str:
    """A class comes before an id, which may be made from a heading of the post."""
    return min(own_selectors(node), key=lambda selector: "#" in selector, default=node.tag or "")


def are_alike(one: Layout, other: Layout, share: float = CLOSELY) -> bool:
    """By the share of the smaller that the other has too, since a long post adds boxes of its own."""
    return len(one & other) >= share * min(len(one), len(other)) if one and other else one == other


def by_layout(items: Iterable[tuple[_Item, Layout]]) -> list[list[_Item]]:
    """The largest group first."""
    groups: dict[Layout, list[_Item]] = {}
    for item, layout in items:
        first = next((first for first in islice(groups, _MOST_LAYOUTS) if are_alike(layout, first)), layout)
        groups.setdefault(first, []).append(item)
    return sorted(groups.values(), key=len, reverse=True)


def in_commonest_theme(samples: Sequence[tuple[_Item, Document]]) -> list[tuple[_Item, Document]]:
    return next(iter(by_layout((sample, layout_of(sample[1])) for sample in samples)), [])


def can_read(page: Document, rules: SiteRules) -> bool:
    """Whether the rules find the body, and the title or the date. A post may lack one of those."""
    if rules.body and find_body(page.tree, rules.body) is None:
        return False
    cleaner = Cleaner(page.url, declared_language(page.tree), rules.date_order)
    names = [name for name in ("title", "published") if name in rules.picks]
    return not names or any(cleaner.by_rule(name, page, rules) for name in names)


def entries_without_feed(pages: Sequence[Document], home: Document | None) -> Samples:
    """No listing may be left to name these posts, so a heading that only one page has stands in for that."""
    headings = [_headings_in_title(page) for page in pages]
    seen = Counter(text for texts in headings for text in texts)
    titles = [max((text for text in texts if seen[text] == 1), key=len, default="") for texts in headings]
    sighted = [(Teaser(page.url, title), page) for page, title in zip(pages, titles, strict=True)]
    return infer_entries(sighted, home)


def _headings_in_title(page: Document) -> list[str]:
    in_tab = letters(Markup(page, None).page_title)
    texts = dict.fromkeys(one_line(node.text()) for node in page.tree.css("h1, h2, h3, h4"))
    return [text for text in texts if letters(text) and letters(text) in in_tab]


def learn_theme(
    samples: Samples, home: Document | None, rivals: Sequence[Document], urls: Sequence[str]
) -> SiteRules | None:
    """The rules of a kind that has the posts at `urls`. None if it cannot be told from the `rivals`."""
    kind = learn_rules(samples, home) if samples else None
    if kind is None or not kind.body:
        return None
    pages = [page for _, page in samples]
    marks = dict.fromkeys([*kind.post_marks, *usual_names(map(_names_on, pages))])
    own = (mark for mark in marks if all(rival.tree.css_first(mark) is None for rival in rivals))
    kind = replace(kind, post_urls=learn_shapes(urls), post_marks=tuple(islice(own, MOST_MARKS)))
    return None if any(is_of_kind(rival, kind) for rival in rivals) else kind


def _names_on(page: Document) -> list[str]:
    return [_name(node) for node in page.tree.css("body :is([class], [id])")]
