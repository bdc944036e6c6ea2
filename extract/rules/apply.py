"""Applying rules to a page."""

import re
from collections.abc import Iterator, Sequence

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ...core.patterns import replaced, search
from ...core.text import one_line
from ..html.matching import elements, first_element, is_xpath, matches
from ..html.render import text_line
from .model import BodyRule, CleanupStep, FieldRule


def picked(tree: LexborHTMLParser, pick: FieldRule, separator: str = "") -> Iterator[str]:
    """The value of each element that the rule matches and that has one."""
    if is_xpath(pick.select):
        yield from filter(None, (value_of(found, pick, separator) for found in matches(tree, pick.select)))
    # Most callers want one value, and the search for the first match stops early.
    elif (first := tree.css_first(pick.select)) is not None:
        if value := value_of(first, pick, separator):
            yield value
        yield from filter(None, (value_of(node, pick, separator) for node in tree.css(pick.select)[1:]))


def value_of(found: LexborNode | str, pick: FieldRule, separator: str = "") -> str:
    value = written_value(found, pick, separator)
    if pick.clean:
        value = cleaned(value, pick.clean)
    return kept_by(pick.pattern, value) if pick.pattern else value


def written_value(found: LexborNode | str, pick: FieldRule, separator: str = "") -> str:
    if isinstance(found, str):
        return one_line(found)
    if pick.attribute:
        return one_line(found.attributes.get(pick.attribute) or "")
    return visible_text(found, pick.without, separator)


def kept_by(pattern: str, value: str) -> str:
    match = search(pattern, value)
    return (match[1 if match.re.groups else 0] or "").strip() if match else ""


def cleaned(value: str, steps: Sequence[CleanupStep]) -> str:
    for step in steps:
        sought = step.remove or step.replace or step.before or step.after or ""
        is_plain = not sought.startswith("re:")
        expression, by = re.escape(sought) if is_plain else sought[3:], step.by or ""
        if step.case:
            value = getattr(value, step.case)()
        elif step.remove or step.replace:
            value = value.replace(sought, by) if is_plain else replaced(expression, by, value)
        elif match := search(expression, value):
            value = value[: match.start()] if step.before else value[match.end() :]
        value = re.sub(" +", " ", value).strip()
    return value


def visible_text(node: LexborNode, without: str | None = None, separator: str = "") -> str:
    left_out = {inner.mem_id for inner in elements(node, without)} if without else ()
    return text_line(node, left_out, separator)


def find_body(tree: LexborHTMLParser, rules: Sequence[BodyRule]) -> tuple[BodyRule, LexborNode] | None:
    for rule in rules:
        if (node := first_element(tree, rule.select)) is not None:
            return rule, node
    return None
