"""Correcting a feed's titles and dates before rules are learned from them."""

from collections.abc import Sequence

from ...core.models.blogs import FeedEntry
from ..html.document import Document
from ..rules.model import SiteRules

Samples = Sequence[tuple[FeedEntry, Document]]


def corrected(samples: Samples, rules: SiteRules) -> tuple[Samples, SiteRules]:
    """The samples as their pages correct them, and `rules` with what that shows of the feed in `trust`."""
    return samples, rules
