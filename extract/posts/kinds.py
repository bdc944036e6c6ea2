"""Choosing the rules for a page, on a blog whose kinds of post have different templates."""

from ..html.document import Document
from ..rules.model import SiteRules


def rules_for(document: Document, rules: SiteRules) -> SiteRules:
    return rules
