"""Learning where a theme puts comments, from comment feeds or from what its pages repeat."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean
from urllib.parse import urlsplit

from selectolax.lexbor import LexborNode

from ...core.models.blogs import FeedEntry
from ...core.text import one_line
from ...core.urls import web_url
from ..html.class_names import lineage, names_body, names_of
from ..html.document import Document
from ..html.selectors import Costed, best_candidate, own_selectors, place_of, selectors_for
from ..metadata.language import declared_language
from ..rules.model import CommentRule, FieldRule
from ..words import words
from .matching import Known, PageLetters, Sighting, agreement, share_found
from .reading import Found, as_comments, by_rule, by_shape, date_order_of, without_rule

# These classes differ from comment to comment, so a selector that uses them would miss some.
_OF_ONE_COMMENT = re.compile(r"[.-](even|odd|alt|depth|level|thread-|parent|first|last|by|admin|new)|:nth-")
_MOST_KNOWN = 10  # of each page
_GOOD_ENOUGH = 0.8
_LONGEST_NAME = 4  # words


@dataclass(slots=True)
class _Page:
    document: Document
    known: list[Known]
    found: list[Found]
    sightings: list[Sighting] = field(default_factory=list)

    @property
    def items(self) -> list[LexborNode]:
        return [each.item.node for each in self.found if not each.is_ping] or [s.item for s in self.sightings]


def learn_comment_rule(samples: Sequence[tuple[Document, Sequence[FeedEntry]]]) -> CommentRule | None:
    """Learn from post pages, each with any entries that a comment feed has for it. None if no rule fits."""
    pages = [_study(document, entries) for document, entries in samples]
    if not any(page.items for page in pages):
        _find_repeats(pages)
    items = [node for page in pages for node in page.items[:2]]
    select = best_candidate(_item_selectors(items[:8]), pages, _fit) if items else None
    if select is None or fmean(_fit(select, page) for page in pages if page.items) < _GOOD_ENOUGH:
        return None
    rule = CommentRule(select)
    found = [each for page in pages for each in by_rule(page.document, rule) if not each.is_ping]
    rule = replace(rule, remove=_labels(found[:30]), date_order=date_order_of(found))
    return _with_parts(rule, [page for page in pages if page.sightings])


def _study(document: Document, entries: Sequence[FeedEntry]) -> _Page:
    """Find a page's comments by markup. They are dropped if they miss half of those in the feed."""
    page = _Page(document, [], without_rule(document))
    if entries and (body := document.tree.body) is not None:
        text = PageLetters(body, declared_language(document.tree))
        for known in map(Known.of, entries[:_MOST_KNOWN]):
            if sighting := text.sight(known):
                page.known.append(known)
                page.sightings.append(sighting)
    if page.known and share_found(page.known, as_comments(page.found, document, None)) <= 0.5:
        page.found = []
    return page


def _find_repeats(pages: Sequence[_Page]) -> None:
    """On pages with a form, take signed and dated blocks as comments, unless they may be something else."""
    pages = [page for page in pages if page.document.tree.css_first("textarea") is not None]
    shown = [by_shape(page.document, page.document.tree.css("body")) for page in pages]
    if len(pages) > 2 and len(set(map(len, shown))) == 1:
        return  # a theme's list of other posts has the same length everywhere
    seen = Counter(text for found in shown for text in {each.parts.text for each in found})
    for page, found in zip(pages, shown, strict=True):
        doubtful = sum(seen[each.parts.text] > 1 or _is_of_a_post(each, page.document) for each in found)
        if len({each.parts.author for each in found}) > 1 and doubtful * 3 < len(found):
            page.found = found


def _is_of_a_post(found: Found, document: Document) -> bool:
    """Whether a block is part of this post, a quotation, or a teaser with a title or a link to another."""
    if any(names_body(names_of(node)) for node in lineage(found.item.node.parent)):
        return True
    if any(node.tag in ("blockquote", "figure") for node in lineage(found.item.node)):
        return True
    if len(words(found.parts.author or "")) > _LONGEST_NAME:
        return True
    host = urlsplit(document.url).netloc
    links = (link.attributes.get("href") or "#" for link in found.item.root.css("a[href]"))
    urls = (web_url(href, document.base) for href in links if "#" not in href and "?" not in href)
    return any(url and urlsplit(url).netloc == host for url in urls)


def _item_selectors(items: Iterable[LexborNode]) -> Costed:
    costs: Costed = {}
    for node in items:
        for selector, cost in selectors_for(node).items():
            if node.id and selector.endswith(f"#{node.id}"):
                continue
            # Penalize child selectors, since replies may lie deeper than the comments seen so far.
            costs[selector] = cost + 3 * selector.count(">") + 20 * bool(_OF_ONE_COMMENT.search(selector))
        if numbered := re.fullmatch(r"([A-Za-z_-]+)\d+", node.id or ""):
            costs[f'{node.tag}[id^="{numbered[1]}"]'] = 1.2 if len(numbered[1]) > 2 else 4
    return costs


def _fit(select: str, page: _Page) -> float:
    """How well the selector finds the page's comments and nothing else."""
    items, matches = page.items, page.document.tree.css(select)
    wanted = {node.mem_id for node in items}
    spare = {each.item.node.mem_id for each in page.found if each.is_ping}
    others = [node for node in matches if node.mem_id not in wanted and node.mem_id not in spare]
    if not page.found:
        # A feed lists only some comments, so other matches of the same structure are not mistakes.
        others = [node for node in others if not _is_like_any(node, items)]
    hits = len(wanted.intersection(node.mem_id for node in matches))
    return 2 * hits / (len(wanted) + hits + len(others)) if wanted else 1 - 0.2 * bool(others)


def _is_like_any(node: LexborNode, items: Sequence[LexborNode]) -> bool:
    def opening(element: LexborNode) -> list[tuple[str | None, str | None]]:
        return [(child.tag, child.attributes.get("class")) for child in element.iter()][:1]

    return any(opening(node) == opening(item) for item in items)


def _with_parts(rule: CommentRule, pages: Sequence[_Page]) -> CommentRule:
    """Add a selector for a part only where it brings the comments closer to the feed."""
    if not pages:
        return rule
    sightings = [sighting for page in pages for sighting in page.sightings][:6]
    marks = _marks(rule, pages)
    for part, changes in ((1, _author_rules), (2, _date_rules), (0, _text_rules)):
        for change in dict.fromkeys(changes(rule, sightings)):
            if marks[part] > 0.97:
                break
            tried = _marks(change, pages)
            if sum(tried) > sum(marks) + 0.02:
                rule, marks = change, tried
    return rule


def _marks(rule: CommentRule, pages: Sequence[_Page]) -> list[float]:
    """The mean agreement of texts, of authors and of dates."""
    rows = []
    for page in pages:
        comments = as_comments(by_rule(page.document, rule), page.document, rule.date_order)
        rows += agreement(page.known, comments)
    return [fmean(column) for column in zip(*rows, strict=True)]


def _author_rules(rule: CommentRule, sightings: Sequence[Sighting]) -> Iterator[CommentRule]:
    for select in _part_selectors((each.author, each.item) for each in sightings):
        yield replace(rule, author=FieldRule(select))


def _date_rules(rule: CommentRule, sightings: Sequence[Sighting]) -> Iterator[CommentRule]:
    for order in ("dmy", "mdy", "ymd"):
        yield replace(rule, date_order=order)
    for select in _part_selectors((each.date, each.item) for each in sightings):
        yield replace(rule, published=FieldRule(select))
    for node in sightings[0].item.css("*"):
        for name, value in node.attributes.items():
            if name not in ("id", "href", "src", "class") and re.search(r"\d{4}", value or ""):
                yield replace(rule, published=FieldRule(f"{node.tag}[{name}]", attribute=name))


def _text_rules(rule: CommentRule, sightings: Sequence[Sighting]) -> Iterator[CommentRule]:
    # Use a plain paragraph's parent, since a longer comment has several paragraphs.
    texts = (
        (each.text.parent if each.text.tag == "p" and not each.text.attributes else each.text, each.item)
        for each in sightings
    )
    for select in _part_selectors(texts):
        yield replace(rule, text=select)


def _labels(found: Sequence[Found]) -> tuple[str, ...]:
    """Selectors of elements whose words end up in the text of every comment, such as a button's label."""
    if len({each.parts.author for each in found}) < 2:
        return ()
    shared = set.intersection(*(set(_labels_in(each)) for each in found))
    return tuple(sorted({select for select, _ in shared}))


def _labels_in(found: Found) -> Iterator[tuple[str, str]]:
    for node in found.item.root.css("[class]"):
        text = one_line(node.text())
        if text and text != found.parts.text and text in found.parts.text and (costs := own_selectors(node)):
            yield min(costs, key=costs.__getitem__), re.sub(r"\d+", "0", text)


def _part_selectors(parts: Iterable[tuple[LexborNode | None, LexborNode]]) -> list[str]:
    """For each part and its comment, selectors of the part and of the element around it."""
    costs: Costed = {}
    for part, item in parts:
        for step, node in enumerate(list(lineage(part))[:2]):
            if node.mem_id == item.mem_id or node.parent is None:
                break
            placed = f"{node.tag}:nth-of-type({place_of(node)})"
            inside = {f"{start} > {placed}": 6.0 for start in own_selectors(node.parent)}
            found = own_selectors(node) | inside | {str(node.tag): 5.0, placed: 7.0}
            costs |= {select: cost + step / 2 for select, cost in found.items()}
    return sorted(costs, key=costs.__getitem__)[:12]
