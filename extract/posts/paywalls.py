"""Whether the page around a post says that it shows only a part of it."""

import re
from collections.abc import Iterator
from itertools import islice

from selectolax.lexbor import LexborNode

from ...core.notices import LONGEST_NOTICE, ends_at_paywall
from ..html.class_names import lineage, siblings
from ..html.document import Document
from ..rules.apply import find_body
from ..rules.model import SiteRules

_NOT_FREE = re.compile(rb'isAccessibleForFree\\?"(?: ?: ?| content=)\\?"?[Ff]alse')
_LONGEST_PREVIEW = 2500  # a paid post that is longer than this was probably served whole
_LEVELS, _SIBLINGS = 3, 4
# As the platforms and the common membership plug-ins name their boxes.
_MARKED = """:is(div, aside, section):is(
    [class~=paywall], [class*=upgrade-cta], [class*=unauthorized], [class*=restriction-message],
    [class*=content_message], [class*=subscriber-paywall], [class*=locked-content-message])"""
_HIDDEN = "[hidden], [style*='display:none'], [style*='display: none']"


def shows_paywall(document: Document, rules: SiteRules, text: str, *, logged_in: bool = False) -> bool:
    """Markup calls a paid post paid even when it is served whole, so after a login only a box counts."""
    if not logged_in and len(text) < _LONGEST_PREVIEW and _is_marked_as_paid(document):
        return True
    found = find_body(document.tree, rules.body)
    return found is not None and any(map(_is_paywall, _boxes_near(found[1])))


def _is_marked_as_paid(document: Document) -> bool:
    """A post's own text may quote such markup."""
    if not _NOT_FREE.search(document.source):
        return False
    nodes = document.tree.css("script, meta[itemprop], meta[property], meta[name]")
    return any(_NOT_FREE.search((node.html or "").encode()) for node in nodes)


def _is_paywall(box: LexborNode) -> bool:
    text = box.text(separator="\n").strip()
    # Sites also give such a class to the paid text itself, which is longer.
    return ends_at_paywall(text) or (box.css_matches(_MARKED) and 0 < len(text) <= LONGEST_NOTICE)


def _boxes_near(body: LexborNode) -> Iterator[LexborNode]:
    """Visible boxes inside the body or just after it, except lists of other posts."""
    boxes = body.css(f"{_MARKED}, aside")
    for above in islice(lineage(body), _LEVELS):
        boxes += islice((node for node in siblings(above, "next") if node.is_element_node), _SIBLINGS)
    for box in boxes:
        is_shown = box.tag not in ("script", "style", "template") and not box.css_matches(_HIDDEN)
        if is_shown and box.css_first("article, time, li") is None:
            yield box
