"""Adding newly taught rules to those that a site has already."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from ..html.document import Document
from ..html.matching import first_element
from ..rules.model import FieldRule, FieldRules, SiteRules
from ..rules.values import ValueReader

Block = TypeVar("Block")

_MOST_PAGES = 6


def merged(old: SiteRules, new: SiteRules, document: Document, *, keep_all: bool = False) -> SiteRules:
    """A new rule takes the place of the one that read `document`, or else follows those for other templates.

    With `keep_all`, the old rule stays after the new one, since earlier captures still need it.
    """
    reader = ValueReader(document, new)

    def joined(
        blocks: tuple[Block, ...], fresh: tuple[Block, ...], reads: Callable[[Block], bool]
    ) -> tuple[Block, ...]:
        if not fresh:
            return blocks
        at = next((at for at, block in enumerate(blocks) if reads(block)), len(blocks))
        return tuple(dict.fromkeys((*blocks[:at], *fresh, *blocks[at + (not keep_all) :])))

    def has_value(pick: FieldRule) -> bool:
        return reader.value([pick]) is not None

    def each(before: FieldRules, after: FieldRules) -> FieldRules:
        return before | {name: joined(before.get(name, ()), own, has_value) for name, own in after.items()}

    return replace(
        old,
        body=joined(old.body, new.body, lambda rule: first_element(document.tree, rule.select) is not None),
        picks=each(old.picks, new.picks),
        fields=each(old.fields, new.fields),
        records=old.records | new.records,
        date_order=new.date_order or old.date_order,
        taught_from=tuple(dict.fromkeys((*new.taught_from, *old.taught_from)))[:_MOST_PAGES],
    )
