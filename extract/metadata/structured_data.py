"""Everything that extruct finds on a page. It is slow, so it runs on few pages."""

from html import escape
from typing import Any

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ..html.class_names import lineage, outermost
from ..html.document import Document
from .markup import MarkupValues, is_article, objects, schema_fields

_MICROFORMAT_ROOTS = (
    ".h-entry, .hentry, .h-card, .vcard, .h-event, .vevent, .h-review, .hreview, .h-recipe, .hrecipe"
)
_ROOT_CLASSES = frozenset(_MICROFORMAT_ROOTS.replace(".", "").split(", "))
_OF_OLD_ENTRY = (
    f":is({_MICROFORMAT_ROOTS}, [class^=h-], [class*=' h-'], .adr, .geo, .hproduct, [rel~=tag],"
    " [rel~=bookmark], .entry-title, .entry-summary, .entry-content, .published, .updated, .author,"
    " .category)"
)
_PROPERTIES = "[rel~=tag], .vcard, .h-card, .p-category, .u-photo, .u-in-reply-to, .dt-published, .published"
_IN_COMMENTS = ":is([class*=comment i], [id*=comment i]) :is(.p-author, .author, .dt-published, .published)"
_MOST_ITEMS, _MOST_COPIES, _MOST_REFERENCES = 1000, 5000, 4


def has_readable_microdata(tree: LexborHTMLParser) -> bool:
    """Many `itemref`s keep extruct busy for minutes. Deep items overflow its stack, and leave it locked."""
    items = tree.css("[itemscope]")
    references = sum(len((item.attrs.get("itemref") or "").split()) for item in items)
    if not 0 < len(items) <= _MOST_ITEMS or references > _MOST_REFERENCES:
        return False
    # An item is copied for each name of each item around it. One more for each also bounds the depth.
    copies: dict[int, int] = {}
    for item in items:
        outer = next((copies[node.mem_id] for node in lineage(item.parent) if node.mem_id in copies), 1)
        copies[item.mem_id] = outer * (1 + max(len((item.attrs.get("itemprop") or "").split()), 1))
    return max(copies.values()) <= _MOST_COPIES


def raw_markup(document: Document) -> dict[str, Any]:
    """extruct's items by syntax. A syntax that is broken is skipped."""
    import extruct

    items = extruct.extract(
        document.source,
        base_url=document.base,
        encoding="UTF-8",
        syntaxes=["json-ld", "opengraph", *(["microdata"] if has_readable_microdata(document.tree) else [])],
        errors="ignore",
    )
    # Only the parts of the page that hold microformats are parsed for them, since that is slow.
    if fragments := "".join(map(_with_plain_content, outermost(document.tree.css(_MICROFORMAT_ROOTS)))):
        items |= extruct.extract(fragments, base_url=document.base, syntaxes=["microformat"], errors="ignore")
    return {syntax: found for syntax, found in items.items() if found}


def markup_values_in(items: dict[str, Any], document: Document) -> MarkupValues:
    """The fields of the page's article or entry, if it has just one."""
    claims: MarkupValues = {}
    articles = [item for item in items.get("microdata", ()) if is_article(item.get("type"))]
    if len(articles) == 1:
        properties = articles[0].get("properties", {})
        if people := objects(properties.get("author")):
            properties = {**properties, "author": [person.get("properties") for person in people]}
        claims["microdata"] = schema_fields(properties, [])
    entries = [it["properties"] for it in items.get("microformat", ()) if "h-entry" in it.get("type", ())]
    # The parser gives the entry its comments' authors and dates, unless the comments are entries too.
    if len(entries) == 1 and document.tree.css_first(_IN_COMMENTS) is None:
        names = {"author": "author", "published": "published", "tags": "category"}
        claims["microformats"] = {
            field: list(map(_plain, entries[0].get(name, ()))) for field, name in names.items()
        }
    return claims


def _with_plain_content(root: LexborNode) -> str:
    """The element's HTML with the post's body as plain text: the parser would copy each tag many times."""
    html = _without_padding(root).html or ""
    for content in root.css(".e-content, .entry-content"):
        if content.css_first(_PROPERTIES) is None and (inner := content.inner_html):
            html = html.replace(inner, escape(content.text()), 1)
    return html


def _without_padding(root: LexborNode) -> LexborNode:
    """A copy of an `hentry` without the elements that hold no property, which slow the parser down."""
    if _ROOT_CLASSES.intersection((root.attributes.get("class") or "").split()) != {"hentry"}:
        return root
    waiting = [copy := root.clone()]
    while waiting:
        for node in list(waiting.pop().iter()):
            if (first := node.css_first(_OF_OLD_ENTRY)) is None:
                node.decompose()
            elif first.mem_id != node.mem_id:
                waiting.append(node)
    return copy


def _plain(value: Any) -> str:
    if isinstance(value, dict):
        return _plain(next(iter(value.get("properties", {}).get("name", ())), value.get("value", "")))
    return str(value)
