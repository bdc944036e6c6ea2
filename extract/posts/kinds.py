"""Choosing the rules for a page, on a blog whose kinds of post or themes have different templates."""

from dataclasses import replace
from typing import TypeVar

from ..html.document import Document
from ..rules.apply import find_body
from ..rules.model import FIELDS, LEARNED, BodyRule, FieldRule, SiteRules
from .url_shapes import matching_shape

_Rule = TypeVar("_Rule", BodyRule, FieldRule)
_OF_THE_WHOLE_SITE = ("home", "comments_in_feed_only", "decimal_mark", "fields")


def rules_for(document: Document, rules: SiteRules) -> SiteRules:
    """Those of the page's kind of post, beneath any that the curator wrote; or else `rules` themselves."""
    if (kind := kind_of(document, rules)) is None:
        return rules
    picks = {
        name: _beneath(rules.picks.get(name, ()), kind.picks.get(name, ()))
        for name in FIELDS
        if name in rules.picks or name not in rules.declared  # an empty list turns a field's rules off
    }
    written = rules.declared.intersection(["date_order", "use_canonical", "usual_author", "author_names"])
    return replace(
        replace(kind, usual_author=kind.usual_author or rules.usual_author),
        site_names=(*kind.site_names, *rules.site_names),
        body=_beneath(rules.body, kind.body),
        picks={name: found for name, found in picks.items() if found},
        comments=rules.comments if "comments" in rules.declared else kind.comments or rules.comments,
        declared=rules.declared,
        **{name: getattr(rules, name) for name in (*_OF_THE_WHOLE_SITE, *written)},
    )


def kind_of(document: Document, rules: SiteRules) -> SiteRules | None:
    return next((kind for kind in rules.kinds if is_of_kind(document, kind)), None)


def is_of_kind(document: Document, kind: SiteRules) -> bool:
    if not matching_shape(document.url, kind.post_urls) or find_body(document.tree, kind.body) is None:
        return False
    return sum(document.tree.css_first(mark) is not None for mark in kind.post_marks) * 2 >= len(
        kind.post_marks
    )


def _beneath(main: tuple[_Rule, ...], own: tuple[_Rule, ...]) -> tuple[_Rule, ...]:
    return *(rule for rule in main if rule.origin != LEARNED), *own
