"""What a rules file may say."""

import re
from typing import Any

from selectolax.lexbor import LexborHTMLParser, SelectolaxError

from ...core.patterns import mistake_in
from ..html.matching import ITSELF, compiled, is_xpath, matches
from .toml_checks import (
    Check,
    MistakeError,
    Place,
    checked,
    count_from,
    flag,
    list_of,
    name_of,
    one_of,
    share,
    table,
    text,
    text_or_empty,
)
from .vocabulary import FIELDS, MARKUP_KINDS, TYPES

# With the words that may stand before a bracket.
_XPATH_FUNCTIONS = frozenset(
    "and or div mod text node comment last position count id local-name name string concat starts-with "  # noqa: SIM905
    "contains substring-before substring-after substring string-length normalize-space translate boolean "
    "not true false lang number sum floor ceiling round".split()
)
# Pasted from a web page or a word processor, they look like spaces or like nothing.
_ODD_SPACE = re.compile(r"""((?<!\\)"(?:\\.|[^"\\\n])*"|'[^'\n]*')|[\xa0\u200b\u202f\u3000\ufeff]""")


def check_rules(source: str, filename: str) -> dict[str, Any]:
    return checked(_ODD_SPACE.sub(lambda found: found[1] or " ", source), filename, _FILE)


def _css(value: Any, place: Place) -> str:
    try:
        LexborHTMLParser("").css_first(text(value, place).strip())
    except SelectolaxError:
        raise MistakeError(place, f"{value!r} is not a CSS selector. {_css_remedy(value)}") from None
    return value.strip()


def _css_remedy(selector: str) -> str:
    if is_xpath(selector):
        return "XPath cannot be used for this key"
    if re.search("::(text|attr)", selector):
        return 'Select the element alone; for an attribute, add `attribute = "href"`'
    if ":contains(" in selector:
        return 'Write :lexbor-contains("text") in place of :contains'
    return "Write one such as 'div.entry', or XPath that begins with / or ./"


def _selector(value: Any, place: Place) -> str:
    if not is_xpath(text(value, place)):
        return _css(value, place)
    unquoted = re.sub(r"'[^']*'|\"[^\"]*\"", "", value)
    called = re.findall(r"([a-z][\w-]{0,60})\s*\(", unquoted)
    unknown = [name for name in called if name not in _XPATH_FUNCTIONS]
    if unknown := unknown + re.findall(r"\$\w+|\b\w+:(?!:)\w+|namespace::", unquoted):
        raise MistakeError(place, f"`{unknown[0]}` cannot be used in XPath here. Keep to plain XPath 1.0")
    try:
        compiled(value)
        matches(LexborHTMLParser("<p>"), value)
    except Exception as error:  # lxml's own classes would have it imported for every file
        raise MistakeError(
            place, f"{value!r} is not XPath ({error}). Check its brackets and quotes"
        ) from None
    return value.strip()


def _element_selector(value: Any, place: Place) -> str:
    if is_xpath(selector := _selector(value, place)) and re.search(
        r"(@[\w-]+|text\(\))$|^[a-z-]+\(", selector
    ):
        raise MistakeError(
            place, f"{value!r} gives text, and `{name_of(place)}` needs elements. End it at one"
        )
    return selector


def _pattern(value: Any, place: Place) -> str:
    if mistake := mistake_in(text(value, place)):
        raise MistakeError(place, f"{value!r} is not a regular expression ({mistake}). Correct it")
    if "\b" in value:
        raise MistakeError(place, "between double quotes, \\b is a backspace. Use 'single quotes'")
    return value


def _sought(value: Any, place: Place) -> str:
    if text(value, place).startswith("re:"):
        _pattern(value[3:], place)
    return value


def _step(value: Any, place: Place) -> dict[str, str]:
    actions = dict.fromkeys(("remove", "replace", "before", "after"), _sought)
    step = table({**actions, "by": text_or_empty, "case": one_of("lower", "upper", "title")})(
        value if isinstance(value, dict) else {}, place
    )
    if len(step.keys() - {"by"}) != 1 or ("replace" in step) != ("by" in step):
        examples = '{ remove = "£" }, { replace = "&", by = "and" } or { case = "lower" }'
        raise MistakeError(place, f"each step of `clean` does one thing. Write steps such as {examples}")
    if step.get("replace", "").startswith("re:") and (mistake := mistake_in(step["replace"][3:], step["by"])):
        raise MistakeError((*place, "by"), f"`by` does not suit `replace` ({mistake}). Correct it")
    return step


def _fingerprint(value: Any, place: Place) -> str:
    if not re.fullmatch("[0-9a-f]{8}", str(value)):
        advice = "stands under [as_learned], where it has no effect. Move it above the first [heading]"
        raise MistakeError(place, f"`{name_of(place)}` {advice}")
    return value


def _typed_in(value: Any, place: Place) -> str:
    return str(value) if type(value) is int else text_or_empty(value, place)


def _cell_field(value: Any, place: Place) -> dict[str, Any]:
    return {"select": ITSELF} | table({**_FIELD, "column": text}, "select", "column")(value, place)


def _fields(pick: Check) -> Check:
    """A line added at the end of a file falls under the last heading, and would pass for a field."""

    def field(value: Any, place: Place) -> Any:
        name = name_of(place)
        is_setting = not isinstance(value, list | dict)
        is_usual = place[0] == "fields" and name in ("body", *FIELDS)
        if is_usual or (is_setting and name in ("date_order", "decimal_mark", "records_only")):
            raise MistakeError(place, f"`{name}` is no field of your own. Move it above the first [heading]")
        if is_setting and place[0] == "records" and name in ("max_pages", "header_rows"):
            raise MistakeError(place, f"`{name}` is no field. Move it up, under [records.{place[1]}]")
        return list_of(pick)(value, place)

    return table(field)


def _record_set(value: Any, place: Place) -> dict[str, Any]:
    is_table = isinstance(value, dict) and "table" in value
    found = table(_RECORDS | (_OF_TABLES if is_table else {}), "select", "table")(value, place)
    if is_table and "select" in found:
        raise MistakeError((*place, "select"), "records come from `select` or from `table`. Remove one")
    if not (is_table or found.get("fields") or "follow" in found):
        advice = f"these records have no field. Name some under [records.{name_of(place)}.fields]"
        raise MistakeError(place, advice)
    for name in found.get("follow", {}).get("fields", {}).keys() & found.get("fields", {}).keys():
        raise MistakeError((*place, "follow", "fields", name), f"`{name}` is named twice. Rename one")
    return found


_PLAIN_PICK = {
    "select": _css,
    "attribute": text,
    "without": _element_selector,
    "clean": list_of(_step),
    "pattern": _pattern,
}
_PICK = {**_PLAIN_PICK, "select": _selector, "split": text, "required": flag}
_FIELD = {**_PICK, "type": one_of(*TYPES), "many": flag}
_BODY = {
    "select": _element_selector,
    "remove": list_of(_element_selector),
    "starts_after": _element_selector,
    "ends_before": _element_selector,
    "required": flag,
}
_DATE_ORDER = one_of("dmy", "mdy", "ymd")
_COMMENTS = {
    "select": _css,
    "text": _css,
    "remove": list_of(_css),
    "author": table(_PLAIN_PICK, "select"),
    "published": table(_PLAIN_PICK, "select"),
    "date_order": _DATE_ORDER,
}
_CUSTOM_FIELDS = _fields(table(_FIELD, "select"))
_RECORDS = {
    "select": _element_selector,
    "table": _element_selector,
    "fields": _CUSTOM_FIELDS,
    "start": list_of(text),
    "pages": list_of(_sought),
    "form": table({"select": _element_selector, "values": table(list_of(_typed_in))}, "select"),
    "next": _selector,
    "max_pages": count_from(1),
    "follow": table({"select": _selector, "fields": _CUSTOM_FIELDS}, "select"),
}
_OF_TABLES = {"header_rows": count_from(0), "fields": _fields(_cell_field)}

_FILE = table(
    {
        "home": text,
        "site_names": list_of(text),
        "listing_pages": list_of(text),
        "post_urls": list_of(text),
        "post_marks": list_of(_css),
        "posts_have": list_of(one_of("date", "title", "one body")),
        "ignored_classes": list_of(text),
        "absent_markup": list_of(one_of(*MARKUP_KINDS)),
        "use_canonical": flag,
        "comments_in_feed_only": flag,
        "date_order": _DATE_ORDER,
        "decimal_mark": one_of(".", ","),
        "records_only": flag,
        "usual_author": text,
        "learned_from": list_of(text),
        "taught_from": list_of(text),
        "fit": share,
        "body": list_of(table(_BODY, "select")),
        **dict.fromkeys(FIELDS, list_of(table(_PICK, "select"))),
        "comments": table(_COMMENTS, "select"),
        "fields": _CUSTOM_FIELDS,
        "records": table(_record_set),
        "author_names": table(text),
        "trust": table(dict.fromkeys(FIELDS, table(share))),
        "as_learned": table(_fingerprint),
    }
)
