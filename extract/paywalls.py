"""Whether the page around a post says that it shows only a part of it."""

import re
from collections.abc import Iterator
from itertools import islice

from selectolax.lexbor import LexborNode

from ..core.notices import ends_at_paywall
from .document import Document
from .engine import find_body
from .names import lineage
from .rules import SiteRules

_NOT_FREE = re.compile(rb'isAccessibleForFree\\?"(?: ?: ?| content=)\\?"?[Ff]alse')
_LONGEST_PREVIEW = 2500  # a paid post that is longer than this was probably served whole
_LEVELS, _SIBLINGS = 3, 4
_HIDDEN = "[hidden], [style*='display:none'], [style*='display: none']"


def shows_paywall(document: Document, rules: SiteRules, text: str) -> bool:
    if len(text) < _LONGEST_PREVIEW and _NOT_FREE.search(document.source):
        return True
    found = find_body(document.tree, rules.body)
    return found is not None and any(
        ends_at_paywall(node.text(separator="\n")) for node in _boxes_near(found[1])
    )


def _boxes_near(body: LexborNode) -> Iterator[LexborNode]:
    """What follows the body, and what in it a rule may have removed. Lists of other posts are not its own."""
    boxes = body.css("[class*=paywall], [class*=upgrade], aside")
    for above in islice(lineage(body), _LEVELS):
        boxes += islice(_following(above), _SIBLINGS)
    for box in boxes:
        is_shown = box.tag not in ("script", "style", "template") and not box.css_matches(_HIDDEN)
        if is_shown and box.css_first("article, time, li") is None:
            yield box


def _following(node: LexborNode) -> Iterator[LexborNode]:
    after = node.next
    while after is not None:
        if after.is_element_node:
            yield after
        after = after.next
